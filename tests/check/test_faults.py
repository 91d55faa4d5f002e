"""Each fault is reported once, with its variable, element, lines and fix, in each language."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from building import run
from check import faults
from on_devices import use
from upstream import require

import pragmacc
from pragmacc.cli.main import main

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Expected:
    problem: str
    subject: str
    """With subscripts from zero, in Python's order."""
    fix: str = ""
    sites: int = 1


FAULTS = {
    "not_present": Expected("is not present", "'w'", "the nearest mapping is of 'a'"),
    "partly_present": Expected("is partly present", "'a'", "32 elements"),
    "pointer": Expected("not present: this writes", "s.p[0]", "data clause"),
    "bare_pointer": Expected("not present", "p[0]", "name 'p' in a data clause"),
    "position": Expected("race on", "'j'", "'seq'"),
    "carried": Expected("race on", "'s'", "'seq'"),
    "lost_flag": Expected("results discarded", "'found'", "'copy'"),
    "update": Expected("race on", "v[7]", "'atomic', or name 'v' in a 'reduction' clause", 2),
    "scratch": Expected("race on", "w[0]", "name 'w' in a 'private' clause"),
    "dependence": Expected("a dependence between iterations", "a[1]", "'seq'"),
    "antidependence": Expected("a dependence between iterations", "a[1]", "'seq'"),
    "sequential": Expected("a dependence between iterations", "g[0, 0, 1]", "'seq'"),
    "gangs": Expected("gangs do not wait", "a[11]", "a compute construct each"),
    "stale_array": Expected("stale data", "a[5]", "'update device'"),
    "stale_bound": Expected("stale data: this reads", "n", "'update device' for 'n'"),
    "uninitialized": Expected("never been written", "a[0]", "'copyin'"),
    "private_scalar": Expected("never been written", "'scale'", "'firstprivate'"),
    "section": Expected("outside the mapped section", "a[32]", "widen the section"),
    "mapped_twice": Expected("results discarded", "a[0]", "'finalize'"),
    "no_copyout": Expected("results discarded", "a[0]", "'copyout'"),
    "left_behind": Expected("results discarded", "a[0]", "'copyout'"),
    "holes": Expected("never been written", "b[0]", "'copy'"),
    "two_queues": Expected("missing wait", "a[0]", "'wait(1)'"),
    "unmapped_early": Expected("missing wait", "a[0]", "'wait(1)'"),
    "changed_early": Expected("missing wait", "'a'", "'wait'"),
    "unawaited": Expected("missing wait", "'a'", "'wait'"),
}


@cache
def marked_lines(file):
    """By the name of a case, and by `fault` or `other`."""
    lines = {}
    for number, line in enumerate((HERE / file).read_text().split("\n"), 1):
        if match := re.search(r"(?:#|//|!) ([\w, ]+): (fault|other|fault, other)$", line):
            for name in match[1].split(", "):
                lines.setdefault(name, {}).update(dict.fromkeys(match[2].split(", "), number))
    return lines


def spelt(subject, file):
    name, _, rest = subject.partition("[")
    name = name.replace(".", "%") if file.endswith(".f90") else name
    indices = rest.rstrip("]").split(", ")
    if not rest or file.endswith(".py"):
        return subject
    if file.endswith(".c"):
        return name + "".join(f"[{each}]" for each in indices)
    return f"{name}({', '.join(str(int(each) + 1) for each in reversed(indices))})"


def check_report(text, name, file):
    expected, lines = FAULTS[name], marked_lines(file)[name]
    error, *others = re.findall(r"^.*: error: .*", text, re.MULTILINE)
    assert 1 + len(others) == expected.sites, text
    assert f"{file}:{lines['fault']}:" in error, text
    assert expected.problem in error and spelt(expected.subject, file) in error, text
    assert expected.fix in text, text
    if "other" in lines:
        assert re.search(rf"{file}:{lines['other']}:\d+: note: ", text), text


@pytest.mark.parametrize("name", marked_lines("faults.py"))
def test_python(name, restore_device):
    use("check")
    for _ in range(2):
        with pytest.raises((pragmacc.CheckError, pragmacc.DataError)) as failure:
            getattr(faults, name)()
        assert failure.type is (pragmacc.DataError if "present" in name else pragmacc.CheckError)
        check_report(str(failure.value), name, "faults.py")


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    @cache
    def build(file):
        path = tmp_path_factory.mktemp("check") / "faults"
        command = ["cc"] if file.endswith(".c") else ["fc", "-J", str(path.parent)]
        assert not main([*command, "-acc=check", "-w", str(HERE / file), "-o", str(path)])
        return path

    return build


@pytest.mark.parametrize(
    ("file", "name"), [(x, name) for x in ("faults.c", "faults.f90") for name in marked_lines(x)]
)
def test_executable(file, name, executable):
    require("cc" if file.endswith(".c") else "flang-22")
    outcome = run(executable(file), name)
    assert outcome.status == 1, outcome.err
    text = re.sub(".*the kernel cannot go on.*", "", outcome.err)
    check_report(text, name, file)
