"""Builds the runtime's C tests and the stand-in for NVIDIA's driver."""

import os
import subprocess
import sys
import textwrap
from importlib.metadata import distribution
from pathlib import Path

import pytest

from pragmacc.runtime import library

HERE = Path(__file__).parent
SOURCES = library.PATH.with_name("c")
CUDA_HEADERS = distribution("nvidia-cuda-runtime-cu12").locate_file("nvidia/cuda_runtime/include")


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compile C into a file of this name, in a folder of its own."""

    def compile_c(name, *arguments):
        output = tmp_path_factory.mktemp("c") / name
        flags = ["-std=c11", "-D_GNU_SOURCE", "-g", "-Wall", "-Wextra", "-Werror", "-pthread"]
        command = [os.environ.get("CC", "cc"), *flags, f"-I{SOURCES}", *arguments, "-o", output]
        subprocess.run(command, check=True)
        return output

    return compile_c


@pytest.fixture(scope="session")
def stand_in(build):
    """The environment in which libcuda.so.1 is the stand-in."""
    sources = (HERE / "libcuda").glob("*.c")
    path = build("libcuda.so.1", "-shared", "-fPIC", "-isystem", CUDA_HEADERS, *sources)
    return {"LD_LIBRARY_PATH": str(path.parent)}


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
