"""The halo exchanges of examples/, under mpirun, beside the same steps in NumPy."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from building import output_of
from upstream import require

EXAMPLES = Path(__file__).parents[2] / "examples"
BIN = Path(sys.executable).parent
DEVICES = ("multicore", "sim", "check")


@pytest.fixture(autouse=True)
def mpich(tmp_path, monkeypatch):
    """Debian gives MPICH's library another name than mpi4py's wheel asks for."""
    require("mpichversion", "mpicc", "mpirun")
    library = output_of("mpicc", "-print-file-name=libmpich.so.12").strip()
    (tmp_path / "libmpi.so.12").symlink_to(library)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")


@pytest.fixture(scope="module")
def expected():
    grid = np.zeros((62, 62))
    grid[0], grid[:, 0] = 100, 50
    for _ in range(200):
        grid[1:-1, 1:-1] = (grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]) / 4
    return f"mean temperature {grid[1:-1, 1:-1].mean():.9f}\n"


@pytest.mark.parametrize("device", DEVICES)
def test_python_ranks_fill_one_empty_cache(device, expected, tmp_path):
    settings = {"device": device, "PRAGMACC_CACHE_DIR": tmp_path, "PRAGMACC_SIM_DEVICES": "2"}
    for ranks in "21":
        command = ("mpirun", "-n", ranks, sys.executable, EXAMPLES / "halo.py")
        assert output_of(*command, **settings) == expected


def test_c_through_the_wrapper(expected, tmp_path):
    program, flags = tmp_path / "halo", ["-O2", f"-acc={','.join(DEVICES)}"]
    output_of("mpicc", *flags, EXAMPLES / "halo.c", "-o", program, MPICH_CC=BIN / "pragmacc-cc")
    for device in DEVICES:
        for ranks in "12":
            assert output_of("mpirun", "-n", ranks, program, device=device) == expected


def test_ranks_divide_the_cores():
    listed = output_of("mpirun", "-n", "2", BIN / "pragmacc", "devices")
    assert listed.count(f" {max(len(os.sched_getaffinity(0)) // 2, 1)} thread") == 2
