"""Runs the C tests in c/."""

import os
import re
from pathlib import Path

import pytest

SOURCES = sorted(Path(__file__).with_name("c").glob("*.c"))
CASES = [
    (name, device)
    for source in SOURCES
    for name, devices in re.findall(r'^TEST\((\w+),\s+"(.*?)"\)', source.read_text(), re.MULTILINE)
    for device in devices.split()
]


@pytest.mark.parametrize(("name", "device"), CASES)
def test_case(run, name, device):
    if "SANITIZE" in os.environ and name.startswith("forks") and device != "nvidia":
        pytest.skip("a sanitizer's own locks do not survive a fork of several threads")
    result = run(name, device)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("device", ["multicore", "sim", "nvidia"])
@pytest.mark.parametrize("name", ["fault_outside_a_call", "fault_that_nobody_waits_for"])
def test_an_error_without_a_caller_ends_the_process(run, name, device):
    result = run(name, device)
    assert (result.returncode, result.stderr) == (1, "a.c:7:1: error: out of range\n")
