"""LLVM's own tools, as oracles. A test that needs one is skipped without it, but not in CI."""

import os
import shutil

import pytest
from shell import execute


def run_tool(tool, *argv, stdin=""):
    """Answers with its output."""
    if shutil.which(tool) is None and os.environ.get("CI") != "true":
        pytest.skip(f"{tool} is not installed")
    outcome = execute([tool, *map(str, argv)], stdin)
    assert outcome.status == 0, outcome.err
    return outcome.out
