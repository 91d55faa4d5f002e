"""What `make gpu-check` runs, on the stand-in driver. That has ptxas assemble each module for sm_80
and sm_90, and then runs the PTX itself.

For a long run, name the tests: PRAGMACC_TEST_ON_STAND_IN="tests/running tests/passes/gpu"
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stand_in_driver import running_ptx

from pragmacc.runtime import cuda

ROOT = Path(__file__).parents[2]
CHOSEN = os.environ.get("PRAGMACC_TEST_ON_STAND_IN") or (
    "tests/programs/test_programs.py tests/passes/gpu"
)


@pytest.fixture
def run(stand_in):
    def on_stand_in(*arguments, ptxas, cwd=ROOT):
        settings = running_ptx(stand_in, ptxas) | {
            "STAND_IN_BYTES": str(2 << 30),
            "PRAGMACC_TEST_GPU": "1",
        }
        environment = {"PRAGMACC_TEST_SEEDS": "1:4"} | os.environ | settings
        result = subprocess.run(
            [sys.executable, "-m", *arguments],
            env=environment,
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return on_stand_in


@pytest.mark.parametrize("tests", CHOSEN.split())
def test_the_ptx_passes_the_tests(tests, run):
    # With --capture=sys, the stand-in's last words are not lost.
    flags = ["--capture=sys", "--tb=short", "-p", "no:cacheprovider", "-m", "on_gpu"]
    assert " passed" in run("pytest", "--quiet", *flags, tests, ptxas=cuda.ptxas())


@pytest.mark.skipif(not shutil.which("nvcc"), reason="the benchmark's peer needs the CUDA toolkit")
def test_the_benchmark_and_its_peer_agree_with_numpy(run):
    flags = ["--size=70000", "--rounds=1", "--repeats=1"]
    table = run("gpu.cuda", *flags, ptxas=shutil.which("ptxas"), cwd=ROOT / "benchmarks")
    assert [row.split()[0] for row in table.splitlines()[2:]] == [
        "triad",
        "dot",
        "stencil",
        "nbody",
    ]
