"""Routines of other files, and the one runtime of a process."""

import shutil
import sys
from pathlib import Path

from building import output_of, run, write

from pragmacc.driver.toolchain.link import LIBRARY, RUNTIME

CALLER = """\
#pragma acc routine seq
int step(int);
int main(void) {
  int result;
#pragma acc serial copyout(result)
  result = step(4);
  return result;
}
"""
STEP = "#pragma acc routine seq\nint step(int x) { return x + 1; }\n"
ON_SIM = "-acc=sim"


def test_an_edited_routine_is_never_stale(cc):
    write(caller=CALLER, step=STEP)
    cc(ON_SIM, "-c", "-fPIC", "caller.c", "step.c")
    cc("-shared", "step.o", "-o", "libstep.so")
    cc("caller.o", "./libstep.so", "-Wl,--gc-sections", "-s", "-o", "shared")
    assert run("./shared").status == 5

    write(step=STEP.replace("+ 1", "* 2"))
    cc(ON_SIM, "-c", "-fPIC", "step.c")
    cc("-r", "caller.o", "step.o", "-o", "both.o")
    cc("both.o", "-Wl,--gc-sections")
    assert run("./a.out").status == 8
    cc("-shared", "step.o", "-o", "libstep.so")
    assert "step.c has changed since its routines were linked into caller.c" in run("./shared").err


def test_bind_names_a_routine_of_another_file(cc):
    bound = CALLER.replace("seq", 'seq bind("twice")').replace("(int);", "(int x) { return x; }")
    write(caller=bound, twice="#pragma acc routine seq\nint twice(int x) { return 2 * x; }\n")
    cc(ON_SIM, "-c", "twice.c")
    output_of("ar", "rcs", "libtwice.a", "twice.o")
    cc(ON_SIM, "caller.c", "-L.", "-ltwice")
    assert run("./a.out").status == 8


def test_routines_that_cannot_be_linked(cc, try_cc):
    write(caller=CALLER, plain="int step(int x) { return x; }\n", wide=STEP.replace("int", "long"))
    cc(ON_SIM, "-c", "caller.c", "plain.c", "wide.c")
    assert try_cc("caller.o", "plain.o").err.startswith(
        "caller.c:6:12: error: 'step' has no device code in the files of this program\n"
    )
    assert "is declared here with other types" in try_cc("caller.o", "wide.o").err
    assert not Path("a.out").exists()
    output_of("cc", "caller.o", "plain.o", LIBRARY, f"-Wl,-rpath,{RUNTIME}")
    assert "caller.c calls routines of other files, so pragmacc has to link" in run("./a.out").err


MAPPER = "void map(int *a) {\n#pragma acc enter data copyin(a[0:1])\n}\n"
READER = """\
int fetch(int *a) {
  int value;
#pragma acc serial present(a[0:1]) copyout(value)
  value = a[0];
  return value;
}
"""
LOADER = """\
#include <dlfcn.h>
#include <stdio.h>
void map(int *);
int lock, fail, acc_init;
int main(void) {
  int a = 6;
  map(&a);
  a = 0;
  void *library = dlopen("./libreader.so", RTLD_NOW | RTLD_LOCAL);
  printf("%d ", ((int (*)(int *))dlsym(library, "fetch"))(&a));
  dlclose(library);
  char line[4096];
  for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);) puts(line);
}
"""


def test_one_present_table_and_no_file_of_the_package(cc):
    write(mapper=MAPPER, reader=READER, loader=LOADER)
    for name in ("mapper", "reader"):
        cc(ON_SIM, "-shared", "-fPIC", f"{name}.c", "-o", f"lib{name}.so")
    cc("loader.c", "./libmapper.so")
    said = output_of("./a.out", PATH="/nowhere")
    assert said.startswith("6 ")
    assert "libreader.so" in said
    assert str(RUNTIME) not in said

    script = (
        "import ctypes; a = ctypes.c_int(6); ctypes.CDLL('./libmapper.so').map(ctypes.byref(a))\n"
        "a.value = 0; print(ctypes.CDLL('./libreader.so').fetch(ctypes.byref(a)))\n"
        "print(*{line.split(None, 5)[5] for line in open('/proc/self/maps') if 'libprag' in line})"
    )
    assert output_of(sys.executable, "-S", "-c", script) == f"6\n{LIBRARY}\n\n"
    beside = Path(shutil.copy(LIBRARY, ".")).resolve()
    assert output_of(sys.executable, "-S", "-c", script) == f"6\n{beside}\n\n"
