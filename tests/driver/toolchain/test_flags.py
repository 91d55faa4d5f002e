"""The flags that build systems pass."""

import platform
import sys
from pathlib import Path

import pytest
from building import output_of, run, write
from shell import pragmacc
from upstream import require

SUM = """\
#include <stdio.h>
#include "size.h"
#define PARALLEL_SUM(x) _Pragma("acc parallel loop reduction(+:total) copyin(a[0:SIZE])") x
int main(void) {
  int a[SIZE], total = 0;
  for (int i = 0; i < SIZE; i++) a[i] = i * STEP;
#pragma acc set default_async(QUEUE)
  PARALLEL_SUM(for (int i = 0; i < SIZE; i++) total += a[i];)
  printf("%d %d\\n", total, _OPENACC);
  return 0;
}
"""
RESULT = f"{3 * sum(range(10))} 202211\n"
FLAGS = ("-acc=host", "-I", "head ers", "-DSTEP=3")

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86's features")


@pytest.fixture(autouse=True)
def sources(cc):
    Path("head ers").mkdir()
    Path("head ers/size.h").write_text("#define SIZE 10\n#define QUEUE (SIZE / 2)\n")
    write(sum=SUM, plain="int main(void) { return _OPENACC != 202211; }\n")


@pytest.mark.parametrize("host", ["gcc", "clang-22"])
def test_each_step_alone(cc, monkeypatch, host):
    require(host)
    monkeypatch.setenv("PRAGMACC_HOST_CC", host)
    strict = ("-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-O2", "-g")
    cc(*FLAGS, "-E", "sum.c", "-o", "sum.i")
    assert "copyin(a[0:10])" in Path("sum.i").read_text()
    cc("-acc=host", "-S", "sum.i")
    cc("-c", "sum.s")
    cc("sum.o", "-o", "stepped")
    cc(*FLAGS, *strict, "-fopenacc", "-flto", "sum.c", "-lm", "-L.", "-Wl,--gc-sections", "-s")
    assert output_of("./stepped") == output_of("./a.out") == RESULT


def test_response_files_and_static_linking(cc, try_cc):
    Path("inner").write_text("-I 'head ers'\r\n\"-DSTEP=1 * 3\"\r\n")
    Path("outer").write_text("@inner -acc=host sum.c -static -osum")
    assert try_cc("@outer").status == 0
    assert output_of("./sum") == RESULT


@pytest.mark.parametrize(
    "flags", [("-MD",), ("-MMD", "-MP", "-o", "out.put.o"), ("-MD", "-MF", "x.d", "-MT", "goal")]
)
def test_dependencies_are_as_the_host_compiler_writes_them(cc, flags):
    cc(*FLAGS, *flags, "-c", "sum.c")
    (file,) = Path().glob("*.d")
    ours = file.read_text()
    file.unlink()
    output_of("cc", *FLAGS[1:], "-D_OPENACC", *flags, "-c", "sum.c")
    assert ours == file.read_text()


def test_only_dependencies_or_only_errors(cc):
    assert cc(*FLAGS, "-MM", "sum.c") == "sum.o: sum.c head\\ ers/size.h\n"
    cc(*FLAGS, "-fsyntax-only", "sum.c")
    assert not list(Path().glob("*.o"))


def test_a_file_without_directives_imports_no_compiler():
    script = (
        "import sys; from pragmacc.cli.main import main\n"
        "print(main(['cc', 'plain.c']), {'xdsl', 'llvmlite', 'numpy', 'clang'} & {*sys.modules})"
    )
    assert output_of(sys.executable, "-c", script) == "0 set()\n"
    output_of("./a.out")


def test_questions(cc):
    assert cc("--version").startswith("pragmacc cc ")
    assert cc("--version").endswith(output_of("cc", "--version"))
    assert cc("-dumpmachine") == output_of("cc", "-dumpmachine")
    assert Path(cc("-print-file-name=libpragmacc.so").strip()).is_file()
    assert "-Minfo=accel" in cc("--help")


def test_remarks(try_cc):
    said = try_cc(*FLAGS, "-acc=multicore,sim", "-Minfo=accel", "-c", "sum.c").err.splitlines()
    assert all(each.startswith("sum.c:8:") for each in said)
    assert any(" remark: this loop runs" in each for each in said)
    assert any("loop vectorized" in each and each.endswith("[multicore]") for each in said)


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["a.cpp"], "a.cpp: this is C++, and pragmacc cc compiles only C"),
        (["-xc++", "plain.c"], "plain.c: this is C++"),
        (["a.f90"], "a.f90: this is Fortran"),
        (["-acc=tpu", "plain.c"], "unknown device 'tpu' in -acc"),
        (["plain.c", "-o"], "'-o' needs a value after it"),
        (["-c", "sum.c", "plain.c", "-o", "x.o"], "'-o' with '-c' takes one source file"),
        (["-c", "sum.c", "-o", "./sum.c"], "'./sum.c' is an input"),
        (["-c", "sum.c"], "size.h"),
        (["--no-such-flag", "plain.c"], "no-such-flag"),
    ],
)
def test_refusals(try_cc, argv, message):
    outcome = try_cc(*argv)
    assert outcome.status == 1
    assert message in outcome.err


def test_a_missing_host_compiler(try_cc, monkeypatch):
    monkeypatch.setenv("PRAGMACC_HOST_CC", "no-such-cc")
    assert "there is no host compiler 'no-such-cc'" in try_cc("plain.c").err


AXPY = """\
void axpy(int n, double a, double *x, double *y) {
#pragma acc parallel loop copyin(x[0:n]) copy(y[0:n])
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
"""


@on_x86
def test_march_and_contraction(cc):
    write(axpy=AXPY)

    def assembly(*flags):
        return cc("-acc=multicore", "-S", "axpy.c", "-o", "-", *flags)

    haswell = assembly("-march=haswell")
    assert "vfmadd" in haswell
    assert "%ymm" in haswell
    assert "%zmm" not in haswell
    assert "vfmadd" not in assembly("-march=haswell", "-ffp-contract=off")
    assert "%ymm" not in assembly("-march=x86-64")


@on_x86
def test_a_lesser_cpu(cc):
    """No CPU has both AMD's FMA4 and AVX-512."""
    write(axpy=AXPY)
    cc("-acc=host", "-march=skylake-avx512", "-mfma4", "-c", "axpy.c")
    cc("plain.c", "axpy.o")
    outcome = run("./a.out")
    assert outcome.status == 1
    assert outcome.err.startswith("pragmacc: error: axpy.c was compiled for a CPU with ")


def test_run_and_emit(capfd, monkeypatch, restore_device):
    monkeypatch.setenv("ACC_DEVICE_TYPE", "host")
    write(
        one="""\
#include <stdio.h>
int main(int count, char **words) {
  int a[1] = {1};
#pragma acc serial copyin(a)
  a[0] = 2;
  printf("%s %d", words[1], a[0]);
  return count;
}
"""
    )
    assert pragmacc("run", "one.c", "--device", "sim", "--", "-x", "y").status == 3
    assert capfd.readouterr().out == "-x 1"
    assert "acc.copyin" in pragmacc("emit", "one.c", "--stage", "acc").out
    assert "it has no directives" in pragmacc("emit", "plain.c", "--stage", "acc").err
