"""Each C or Fortran program prints on every device what gcc's or flang's build of it prints, which
ignores the directives. `check` finds nothing in it."""

from pathlib import Path

import pytest
from building import output_of

HERE = Path(__file__).parent
PROGRAMS = sorted([*HERE.glob("c/*.c"), *HERE.glob("fortran/*.f90")])
PROGRAMS += [HERE.parents[1] / "examples" / name for name in ("heat.c", "heat.f90")]
FLAGS = ["-ffp-contract=off", "-w", "-lm"]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_program(path, request):
    theirs, command = ("gcc", "cc") if path.suffix == ".c" else ("flang-22", "fc")
    ours = request.getfixturevalue(command)
    output_of(theirs, path, "-o", "serial", *FLAGS)
    expected = output_of("./serial")
    assert expected
    ours("-acc=multicore,sim,check", path, "-o", "ours", *FLAGS)
    for device in ("host", "multicore", "sim", "check"):
        assert output_of("./ours", device=device) == expected, device
