"""Builds the stand-in for NVIDIA's driver, and other C that includes the runtime's headers."""

import os
import shlex
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

from pragmacc.runtime import library

STAND_IN = Path(__file__).parent / "runtime" / "libcuda"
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
    sources = STAND_IN.glob("*.c")
    path = build("libcuda.so.1", "-shared", "-fPIC", "-isystem", CUDA_HEADERS, *sources)
    return {"LD_LIBRARY_PATH": str(path.parent)}


def running_ptx(stand_in, ptxas):
    """That environment, with a compiler that lets the stand-in run kernels."""
    driver = Path(stand_in["LD_LIBRARY_PATH"], "libcuda.so.1")
    compiler = [sys.executable, "-IS", STAND_IN / "ptx_to_c.py", ptxas, driver]
    return stand_in | {"STAND_IN_COMPILER": shlex.join(map(str, compiler))}
