"""Runs the C tests in c/. With SANITIZE=thread or the like, the runtime is built into them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from pragmacc.runtime import library

SOURCES = sorted(Path(__file__).with_name("c").glob("*.c"))
SANITIZER = os.environ.get("SANITIZE")
CASES = [
    (name, device)
    for source in SOURCES
    for name, devices in re.findall(r'^TEST\((\w+),\s+"(.*?)"\)', source.read_text(), re.MULTILINE)
    for device in devices.split()
]


@pytest.fixture(scope="module")
def run(build, stand_in, clean_environment):
    if SANITIZER:
        flags = ["-O1", f"-fsanitize={SANITIZER}", "-fno-sanitize-recover=all"]
        runtime = [*flags, *library.PATH.with_name("c").glob("*.c")]
    else:
        runtime = [library.PATH, f"-Wl,-rpath,{library.PATH.parent}"]
    program = build("cases", *SOURCES, *runtime, "-lm", "-ldl")

    def run_case(name, device):
        settings = {
            "ACC_DEVICE_TYPE": device,
            "ACC_NUM_CORES": "4",
            "TSAN_OPTIONS": "atexit_sleep_ms=0",
        }
        environment = clean_environment | stand_in | settings
        return subprocess.run(
            [program, name], env=environment, capture_output=True, text=True, timeout=120
        )

    return run_case


@pytest.mark.parametrize(("name", "device"), CASES)
def test_case(run, name, device):
    if SANITIZER and name.startswith("forks") and device != "nvidia":
        pytest.skip("a sanitizer's own locks do not survive a fork of several threads")
    result = run(name, device)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("device", ["multicore", "sim", "nvidia"])
@pytest.mark.parametrize("name", ["fault_outside_a_call", "fault_that_nobody_waits_for"])
def test_an_error_without_a_caller_ends_the_process(run, name, device):
    result = run(name, device)
    assert (result.returncode, result.stderr) == (1, "a.c:7:1: error: out of range\n")
