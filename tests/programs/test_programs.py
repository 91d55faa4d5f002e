import re
from functools import cache
from pathlib import Path

import pytest
from on_devices import runnable
from shell import execute

import pragmacc
from pragmacc.driver.program import Source, Versions

HERE = Path(__file__).parent
PROGRAMS = sorted(HERE.rglob("*.mlir"))
FAULTS = (pragmacc.Error, AssertionError, IndexError, ZeroDivisionError, ValueError, MemoryError)


@cache
def compiled(path, device):
    return Versions(Source.read(path))


def setting(text, name):
    return re.findall(rf"^\s*// {name}: (.*)$", text, re.MULTILINE)


def run(path, device):
    has_state = "mlir.global" in path.read_text() or "memref.global" in path.read_text()
    program = Versions(Source.read(path)) if has_state else compiled(path, device)
    result = program.call(program.signatures["main"], ())
    program.stop()
    return result


def cases():
    for path in PROGRAMS:
        only = " ".join(setting(path.read_text(), "DEVICES")).split()
        for each in runnable():
            if not only or each.partition("-")[0] in only:
                yield pytest.param(path, each, id=f"{path.relative_to(HERE)}-{each}")


@pytest.mark.parametrize(("path", "device"), list(cases()), indirect=["device"])
def test_program(path, device, capfd):
    text = path.read_text()
    if messages := setting(text, "FAILS"):
        with pytest.raises(FAULTS) as failure:
            run(path, device)
        for message in messages:
            assert message in str(failure.value)
        return
    assert "cf.assert" in text or "CHECK" in text or "@main() -> i" in text, "it checks nothing"
    assert not run(path, device)
    if "// CHECK" in text:
        outcome = execute(["filecheck", str(path)], capfd.readouterr().out)
        assert outcome.status == 0, outcome.err
