"""Each pass that mlir-opt 22 has too gives its result, on each program of this folder.

Where it does not, the program has a line `// differs: PASS: WHY`, and WHY is a row of that pass's
table in docs/opt.md. Such a line fails the test once it is no longer true.
"""

import re
from difflib import unified_diff
from pathlib import Path

import pytest
from shell import execute, pragmacc
from upstream import run_tool

from pragmacc.passes.registry import PASSES

HERE = Path(__file__).parent
MARKER = "// -----\n"


def programs_in(file):
    parts = (HERE / file).read_text().split(MARKER)[1:]
    return {re.search(r"// program: (.*)", text)[1]: text for text in parts}


DIRECTIVES, PLAIN = programs_in("directives.mlir"), programs_in("plain.mlir")

FOR_ANY_IR = ["canonicalize", "cse", "offload-livein-value-canonicalization"]
FLAGS = [
    *FOR_ANY_IR,
    "acc-if-clause-lowering",
    "acc-implicit-data",
    "acc-implicit-data=enable-implicit-reduction-copy=false",
    "acc-implicit-declare",
    "acc-implicit-routine",
    "acc-implicit-routine=device-type=nvidia",
    "acc-legalize-serial",
    "acc-loop-tiling",
    "acc-loop-tiling=default-tile-size=4",
    "acc-specialize-for-device",
    "acc-specialize-for-host=enable-host-fallback=false",
    "acc-specialize-for-host=enable-host-fallback=true",
    "openacc-legalize-data-values=host-to-device=true",
    "openacc-legalize-data-values=apply-to-acc-data-construct=false",
    "openacc-legalize-data-values=host-to-device=false",
]
MOVING_CONSTANTS = ("acc-if-clause", "acc-legalize-serial", "acc-loop-tiling", "acc-specialize")


def programs_for(flag, *, differing):
    """A `differs` line names a pass with its options, or without them for all."""
    programs = DIRECTIVES | PLAIN if flag in FOR_ANY_IR else DIRECTIVES
    marks = f"// differs: {flag}: ", f"// differs: {flag.partition('=')[0]}: "
    return {name: x for name, x in programs.items() if any(map(x.count, marks)) == differing}


def ours(text, *flags):
    outcome = pragmacc("opt", "--split-input-file", "--acc-syntax=llvm22", *flags, stdin=text)
    assert outcome.status == 0, outcome.err
    return outcome.out


def theirs(text, *flags):
    return run_tool("mlir-opt-22", "--split-input-file", *flags, stdin=text)


def comparable(text, flag):
    """Where mlir-opt's pattern driver may have moved constants, they stand in their uses."""
    constants, lines = {}, []
    for line in text.splitlines():
        match = re.fullmatch(r" *(%\S+) = arith.constant (.*)", line)
        if match and flag.startswith(MOVING_CONSTANTS):
            constants[match[1]] = f"({match[2]})"
        else:
            lines.append(re.sub(r"%[\w-]+", lambda name: constants.get(name[0], name[0]), line))
    return lines


@pytest.mark.parametrize("flag", FLAGS)
def test_results_agree(flag):
    programs = programs_for(flag, differing=False)
    source = MARKER.join(programs.values())
    expected = theirs(source, f"--{flag}")
    # mlir-opt prints both results, which also shows that it accepts ours.
    found = theirs(ours(source, f"--{flag}"))
    differences = [
        line
        for name, x, y in zip(programs, expected.split(MARKER), found.split(MARKER), strict=True)
        for line in unified_diff(
            comparable(x, flag), comparable(y, flag), name, "ours", lineterm=""
        )
    ]
    assert not differences, "\n".join(differences)
    assert theirs(ours(expected)) == expected


@pytest.mark.parametrize(
    ("flag", "name"),
    [(flag, name) for flag in FLAGS for name in programs_for(flag, differing=True)],
)
def test_listed_difference_is_real(flag, name):
    text = programs_for(flag, differing=True)[name]
    found = theirs(ours(text, f"--{flag}"))
    expected = execute(["mlir-opt-22", f"--{flag}"], text).out
    assert comparable(found, flag) != comparable(expected, flag)


def test_every_shared_pass_is_compared():
    known = re.findall(r"^  --([\w-]+)", run_tool("mlir-opt-22", "--list-passes"), re.MULTILINE)
    shared = set(known) & set(PASSES) - {"inline"}
    assert shared == {flag.partition("=")[0] for flag in FLAGS}


def test_the_manual_gives_every_reason():
    manual = (HERE.parents[1] / "docs" / "opt.md").read_text()
    sections = dict(re.findall(r"^### `(.*)`$([^#]*)", manual, re.MULTILINE))
    text = "".join((DIRECTIVES | PLAIN).values())
    marks = re.findall(r"// differs: ([\w-]+)[^:]*: (.*)", text)
    assert marks
    assert [mark for mark in marks if f"| {mark[1]} |" not in sections[mark[0]]] == []
