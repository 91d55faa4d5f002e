"""What has been released stays. Add to `public_interface.txt`, and never take from it."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from shell import pragmacc as command

import pragmacc
from pragmacc.cli.main import COMMANDS
from pragmacc.driver.toolchain.fortran import interfaces
from pragmacc.passes.registry import PASSES

HERE, PACKAGE = Path(__file__).parent, Path(pragmacc.__file__).parent


def python_names():
    for name in pragmacc.__all__:
        value = getattr(pragmacc, name)
        yield f"python {name}"
        if not isinstance(value, type):
            parameters = inspect.signature(value).parameters.values()
            for number, each in enumerate(parameters):
                place = f" at {number}" * (each.kind <= each.POSITIONAL_OR_KEYWORD)
                yield f"python {name}({each.name}){place}"


def commands():
    for name in COMMANDS:
        yield f"command {name}"
        for flag in re.findall(
            r"^  (?:-\w, )?(-[\w-]+)", command(name, "--help").out, re.MULTILINE
        ):
            if flag.lstrip("-") not in PASSES:
                yield f"command {name} {flag}"


def other_names():
    sources = "".join(x.read_text() for x in PACKAGE.rglob("*") if x.suffix in (".py", ".c"))
    found = {
        "variable": re.findall(r'"((?:PRAGM)?ACC_[A-Z_]+)"', sources),
        "pass": PASSES,
        "c": re.findall(r"\bacc_\w+", (PACKAGE / "runtime/include/openacc.h").read_text()),
        "fortran": re.findall(r"(?<!')\bacc_\w+", interfaces.header()),
    }
    return [f"{kind} {name}" for kind, names in found.items() for name in names]


def interface():
    return {*python_names(), *commands(), *other_names()} - {"variable PRAGMACC_CHECK_LOG"}


def test_nothing_has_gone_and_nothing_has_come_unnoticed():
    assert interface() == set((HERE / "public_interface.txt").read_text().splitlines())


@pytest.mark.parametrize("path", sorted((HERE / "stored").glob("*.mlir")), ids=lambda x: x.name)
def test_mlir_that_a_release_has_printed_still_runs(path):
    plate = np.zeros((3, 3))
    plate[0] = 100.0
    steps, change = pragmacc.load(path).solve(plate, plate.copy(), 1e-3)
    assert (plate[1, 1], change) == (25, 0) and steps == 2
