"""A source beyond the limits is refused at its line, and a deep one within them runs."""

import sys
from pathlib import Path

import pytest
from building import run, write
from upstream import require

import pragmacc
from pragmacc.limits import MOST_CHARACTERS


def chain(test, joint, length):
    return joint.join(test.format(n) for n in range(length))


def in_c(body):
    loop = "#pragma acc parallel loop\nfor (int i = 0; i < 9; i++) {"
    return f"int main(void) {{ int a[9] = {{0}};\n{loop}\n{body}\n}}\nreturn a[3]; }}\n"


def in_python(body):
    function = f"@acc.jit\ndef f(a):\n for i in acc.parallel_loop(9):\n  {body}\n"
    return f"import numpy, pragmacc as acc\n{function}f(a := numpy.zeros(9))\nexit(int(a[3]))\n"


def in_fortran(body):
    return f"integer a(0:8)\n!$acc parallel loop\ndo i = 0, 8\n{body}\nend do\ncall exit(a(3))\nend"


SOURCES = {
    "branches.c": lambda n: in_c(chain("if (i * 35 == {0}) a[i] = {0};", "\nelse ", n)),
    "sum.c": lambda n: in_c(f"a[i] = i * 35 + {chain('i', ' + ', n)} - i * {n};"),
    "branches.py": lambda n: in_python(chain("if i * 35 == {0}: a[i] = {0}", "\n  el", n)),
    "sum.py": lambda n: in_python(f"a[i] = i * 35 + {chain('i', ' + ', n)} - i * {n}"),
    "branches.f90": lambda n: in_fortran(
        chain("if (i * 35 == {0}) then\na(i) = {0}", "\nelse ", n) + "\nend if"
    ),
}


@pytest.fixture
def outcome(tmp_path):
    def run_source(name, length):
        require("flang-22" if name.endswith(".f90") else "cc")
        (tmp_path / name).write_text(SOURCES[name](length))
        return run(sys.executable, "-m", "pragmacc", "run", tmp_path / name, device="host")

    return run_source


@pytest.mark.parametrize("name", SOURCES)
def test_within(name, outcome):
    found = outcome(name, 400 if "sum" in name else 110)
    assert (found.status, found.err) == (105, "")


@pytest.mark.parametrize(
    ("name", "length"),
    [
        *((name, 1100 if "sum" in name else 210) for name in SOURCES),
        *((name, 20_000) for name in ("branches.c", "sum.c")),
    ],
)
def test_beyond(name, length, outcome):
    found = outcome(name, length)
    assert found.status == 1 and f"{name}:" in found.err and "nested more than" in found.err
    assert "Traceback" not in found.err and len(found.err) < 1000


def test_a_huge_source(try_cc):
    with pytest.raises(pragmacc.CompileError, match="more than the 64 MiB"):
        pragmacc.loads(" " * (MOST_CHARACTERS + 1))
    write(huge="#pragma acc routine seq\n" + " " * MOST_CHARACTERS)
    assert "more than the 64 MiB" in try_cc("-c", Path("huge.c").rename("huge.i")).err
