"""What holds across numbers of threads and kinds of CPU, on the loops of the benchmark."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from on_devices import use
from upstream import require

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"

SUMS = """
import numpy as np, pragmacc as acc

@acc.jit
def sums(a, rows):
    total = 0.0
    for i in acc.parallel_loop(len(a)):
        row = 0.0
        for j in acc.loop(a.shape[1]):
            row += a[i, j]
        rows[i] = row
        total += row * row
    for i in acc.parallel_loop(len(a)):
        for j in range(a.shape[1]):
            rows[i] += np.sin(a[i, j])
    return total

a, rows = np.random.default_rng(0).normal(size=(3001, 203)), np.zeros(3001)
total = sums(a, rows)
assert np.isclose(total, (a.sum(axis=1) ** 2).sum())
assert np.allclose(rows, (a + np.sin(a)).sum(axis=1))
print(total.hex(), rows.tobytes().hex())
"""


def test_the_bits_do_not_depend_on_the_number_of_threads(tmp_path):
    (script := tmp_path / "sums.py").write_text(SUMS)

    def printed(cores):
        settings = os.environ | {"ACC_DEVICE_TYPE": "multicore", "ACC_NUM_CORES": cores}
        return subprocess.check_output([sys.executable, script], env=settings)

    assert len({printed(cores) for cores in ("1", "2", "7", "64")}) == 1


@pytest.fixture
def benchmark(monkeypatch, restore_device):
    use("multicore")
    monkeypatch.syspath_prepend(BENCHMARKS)
    from loops.core import cases, with_pragmacc

    return lambda name: (
        getattr(with_pragmacc, name),
        getattr(cases, name)(np.random.default_rng(0), 0.03),
    )


@pytest.mark.parametrize("name", ["matrix_product", "convolution", "black_scholes", "k_means"])
def test_code_for_neon(name, benchmark, monkeypatch):
    monkeypatch.setenv("PRAGMACC_CPU", "armv8-a")
    function, case = benchmark(name)
    assert "fmla\tv" in function.ir(*case.arguments, stage="asm")


def test_the_benchmark_checks_and_times_its_rivals(tmp_path):
    require("clang-22")
    command = [sys.executable, BENCHMARKS / "suite.py", "dot", "--scale", "0.02", "--rounds", "1"]
    rivals = ["--rivals", "pragmacc C", "gcc", "clang", "--chart", tmp_path / "chart.svg"]
    table = subprocess.check_output([*command, *rivals], text=True)
    assert "| dot |" in table
    assert "OpenMP" in (tmp_path / "chart.svg").read_text()
