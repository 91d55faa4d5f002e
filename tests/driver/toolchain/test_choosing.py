"""How an executable picks among the devices that it was compiled for."""

import pytest
from building import output_of, run, write

from pragmacc.runtime import devices

WHERE = """\
#include <openacc.h>
#include <stdio.h>
int start = 7;
#pragma acc declare copyin(start)
#pragma acc routine seq
static int is_on(acc_device_t type, int depth) {
  return depth ? is_on(type, depth - 1) : acc_on_device(type);
}
static void where(int offload) {
  int seen[4];
#pragma acc parallel num_gangs(1) copyout(seen) if(offload)
  {
    seen[0] = acc_on_device(acc_device_host);
    seen[1] = acc_on_device(acc_device_multicore);
    seen[2] = is_on(acc_device_not_host, 3);
    seen[3] = start;
  }
  printf("%d:%d%d%d%d ", acc_get_device_type(), seen[0], seen[1], seen[2], seen[3]);
}
int main(int count, char **words) {
  where(1);
  if (count == 1) return 0;
  acc_set_device_type(acc_device_nvidia);
  where(1), where(0);
  start = 8;
  where(1);
#pragma acc shutdown
  where(1);
#pragma acc set device_type(host)
  where(1);
#pragma acc init device_type(multicore)
  where(1);
}
"""
ON = {"host": "2:1007 ", "multicore": "3:1107 ", "sim": "5:0017 "}

without_a_gpu = pytest.mark.skipif(not devices.why_unavailable("nvidia"), reason="there is a GPU")


def test_the_environment_and_the_program_choose(cc):
    write(where=WHERE)
    cc("-acc=multicore,sim", "where.c")
    assert {name: output_of("./a.out", device=name) for name in ON} == ON
    steps = "3:1107 5:0017 5:1007 5:0017 5:0018 2:1008 3:1108 "
    assert output_of("./a.out", "switch") == steps


def test_only_the_devices_that_every_file_has(cc):
    write(where=WHERE, other="void f(void) {\n#pragma acc wait\n}\n")
    cc("-acc=multicore,sim", "-c", "where.c")
    cc("-acc=sim", "where.o", "other.c")
    assert output_of("./a.out") == ON["sim"]
    outcome = run("./a.out", device="multicore")
    assert (outcome.status, outcome.out) == (1, "")
    assert "device 'multicore' cannot run: other.c was compiled without it" in outcome.err


@without_a_gpu
def test_a_program_for_the_gpu_alone_says_that_it_has_none(cc):
    write(where=WHERE)
    cc("-acc=gpu", "where.c")
    outcome = run("./a.out")
    assert outcome.out == ON["host"]
    assert outcome.err.startswith("pragmacc: warning: running on 'host', since 'nvidia' cannot run")
    assert "error: device 'nvidia' cannot run" in run("./a.out", "switch").err


def test_what_a_gpu_cannot_do_is_an_error_only_if_it_was_asked_for(try_cc):
    write(
        host="""\
volatile long double seven = 7;
int main(void) {
  int number;
#pragma acc serial copyout(number)
  number = seven;
  return number;
}
"""
    )
    refusal, warning = try_cc("-acc=gpu", "host.c"), try_cc("host.c")
    assert (refusal.status, warning.status) == (1, 0)
    message = "this kernel does something that a GPU has no instruction for"
    assert refusal.err.startswith(f"host.c:4:13: error: {message}")
    assert warning.err.startswith(f"host.c:4:13: warning: {message}")
    assert run("./a.out").status == 7


def test_device_type_clauses_get_code_of_their_own(cc):
    write(
        gangs="""\
int main(void) {
  int gangs = 0;
#pragma acc parallel reduction(+:gangs) num_gangs(2) device_type(nvidia) num_gangs(3) \\
    device_type(multicore) num_gangs(4)
  gangs++;
  return gangs;
}
"""
    )
    cc("-acc=multicore,sim", "gangs.c")
    assert [run("./a.out", device=each).status for each in ("host", "sim", "multicore")] == [
        2,
        3,
        4,
    ]


def test_zero_on_shared_memory_is_not_ignored_silently(try_cc):
    write(zero="int main(void) {\nint a[2];\n#pragma acc serial copyout(zero: a)\na[0]++;\n}\n")
    assert "warning: 'zero' has no effect" in try_cc("-acc=multicore", "zero.c").err
    assert not try_cc("-acc=sim", "zero.c").err
