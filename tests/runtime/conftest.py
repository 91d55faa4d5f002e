"""Runs the runtime's C tests, and scripts in a process of their own."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from stand_in_driver import SOURCES

from pragmacc.runtime import library

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def clean_environment():
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ACC_", "PRAGMACC_", "PYTHONUNBUFFERED"))
    }


@pytest.fixture(scope="session")
def run(build, stand_in, clean_environment):
    """Run a case of c/. With SANITIZE=thread or the like, the runtime is built into the cases."""
    if sanitizer := os.environ.get("SANITIZE"):
        flags = ["-O1", f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all"]
        runtime = [*flags, *SOURCES.glob("*.c")]
    else:
        runtime = [library.PATH, f"-Wl,-rpath,{library.PATH.parent}"]
    program = build("cases", *sorted((HERE / "c").glob("*.c")), *runtime, "-lm", "-ldl")

    def run_case(name, device, **more):
        settings = {
            "ACC_DEVICE_TYPE": device,
            "ACC_NUM_CORES": "4",
            "TSAN_OPTIONS": "atexit_sleep_ms=0",
        }
        environment = clean_environment | stand_in | settings | more
        return subprocess.run(
            [program, name], env=environment, capture_output=True, text=True, timeout=120
        )

    return run_case


@pytest.fixture
def python(clean_environment):
    """Run a script in a new process, since settings are read once, and return what it prints."""

    def run(script, **settings):
        prelude = "from pragmacc.runtime import cuda, devices, library\n"
        result = subprocess.run(
            [sys.executable, "-c", prelude + textwrap.dedent(script)],
            env=clean_environment | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
