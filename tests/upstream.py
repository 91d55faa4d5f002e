"""Tools of other projects. A test that needs one is skipped without it, but not in CI."""

import os
import shutil

import pytest
from shell import execute


def require(*tools):
    for tool in tools:
        if shutil.which(tool) is None and os.environ.get("CI") != "true":
            pytest.skip(f"{tool} is not installed")


def run_tool(tool, *argv, stdin=""):
    """Answers with its output."""
    require(tool)
    outcome = execute([tool, *map(str, argv)], stdin)
    assert outcome.status == 0, outcome.err
    return outcome.out
