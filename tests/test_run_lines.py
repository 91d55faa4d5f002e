"""The harness for RUN lines fails where it should."""

import pytest
from run_lines import check_file


def outcome(tmp_path, *lines):
    path = tmp_path / "with space.mlir"
    path.write_text("".join(f"// {line}\n" for line in lines))
    return check_file(path)


@pytest.mark.parametrize(
    "lines",
    [
        ["RUN: echo 'a|b' | filecheck %s", "CHECK: a|b"],
        ["RUN: echo one \\", "RUN: two | filecheck %s --check-prefix=X", "X: one two"],
        ["RUN: echo one > %t", "RUN: filecheck %s < %t", "CHECK: one"],
        ["RUN: not cat %S/absent 2>&1 | filecheck %s", "CHECK: absent"],
    ],
)
def test_passes(tmp_path, lines):
    assert outcome(tmp_path, *lines) is None


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["RUN: echo one | filecheck %s", "CHECK: two"], "exit status 1"),
        (["RUN: echo one | filecheck %s"], "No check strings"),
        (["RUN: false | filecheck %s --allow-empty", "CHECK-NOT: x"], "$ false"),
        (["RUN: not echo one | filecheck %s", "CHECK: one"], "$ not echo"),
        (["RUN: echo one"], "no RUN line checks anything"),
        (["RUN: pragmacc opt %s --verify-diagnostics"], "no RUN line checks anything"),
        (["CHECK: one"], "no RUN line checks anything"),
    ],
)
def test_fails(tmp_path, lines, reason):
    assert reason in outcome(tmp_path, *lines)
