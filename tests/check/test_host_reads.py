"""What plain Python does with an array that the device has changed and used, but not sent back."""

import runpy

import pytest
from on_devices import use

import pragmacc

PROGRAM = """
import numpy as np
import pragmacc as acc

@acc.jit
def work(a, first):
    for i in acc.parallel_loop(first, len(a)):
        a[i] += 1
    total = 0.0
    for i in acc.parallel_loop(len(a)):
        total += a[i]
    return total

def main(a, first):
    with acc.data(copyin=a):
        {before}
        work(a, first)
        {inside}
    {after}

def other(a):
    return a.sum()

main(np.zeros(8), {first})
"""


@pytest.fixture
def checked(tmp_path, restore_device):
    def run(before="pass", inside="pass", after="pass", first=0):
        use("check")
        path = tmp_path / "program.py"
        path.write_text(PROGRAM.format(before=before, inside=inside, after=after, first=first))
        try:
            runpy.run_path(str(path))
        except pragmacc.CheckError as error:
            return str(error)
        return ""

    return run


@pytest.mark.parametrize(
    "code", ["a.sum()", "print(a)", "np.linalg.norm(a)", "a[2] * 2", "len(a); a == 1", "f'{a}'"]
)
@pytest.mark.parametrize(("place", "line"), [("inside", 18), ("after", 19)])
def test_a_read_is_reported(checked, code, place, line):
    (note,) = [x for x in checked(**{place: code}).splitlines() if "the host reads it here" in x]
    assert f"program.py:{line}:" in note and "name 'a' in a 'copy'" in note


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"before": "a.sum()"},
        {"inside": "acc.update(self=a); a.sum()"},
        {"after": "print(a.shape, len(a), a is None)"},
        {"after": "a[:] = 0; a.sum()"},
        {"after": "a.fill(0); a.sum()"},
        {"after": "a = np.zeros_like(a); a.sum()"},
        {"after": "print(a[0])", "first": 1},
    ],
    ids=str,
)
def test_working_storage_is_not(checked, parts):
    assert checked(**parts) == ""
