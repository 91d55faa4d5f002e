"""How long a user waits, beside Numba: for a first result, for one from the cache, and for a call.

Each of the first two is the time of a whole new process, from its start to its end, so imports
count. "Next function" is the first call of a second function in the process that compiled one.
It needs the `bench` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import machine

HEADERS = {
    "pragmacc": "from pragmacc import jit, parallel_loop\nserial = jit",
    "Numba": "from numba import njit, prange as parallel_loop\n"
    "jit, serial = njit(parallel=True, cache=True), njit",
}

PROGRAM = """
import sys, time, timeit
import numpy as np

@jit
def triad(a, b, c):
    for i in parallel_loop(len(a)):
        a[i] = b[i] + 2.0 * c[i]

@jit
def relax(grid, new):
    n, m = grid.shape
    change = 0.0
    for i in parallel_loop(1, n - 1):
        for j in range(1, m - 1):
            new[i, j] = (grid[i - 1, j] + grid[i + 1, j] + grid[i, j - 1] + grid[i, j + 1]) / 4
            change = max(change, abs(new[i, j] - grid[i, j]))
    return change

@serial
def first(a, b, c):
    a[0] = b[0] + c[0]

def run_triad():
    triad(a, b, c)
    assert a[-1] == 3.0

def run_relax():
    assert relax(np.eye(8), np.eye(8)) == 1.0

def next_function():
    run_triad()
    print(timeit.timeit(run_relax, number=1))

def calls(function):
    timer = timeit.Timer("f(a, b, c)", globals={"f": function, **globals()})
    print(min(timer.repeat(20, 5000)) / 5000)

a, b, c = np.ones((3, 16))
eval(sys.argv[1])
"""

FIGURES = [
    # What is run, whether the cache is warm, and the unit.
    ("first result, triad", "run_triad()", False, "ms"),
    ("first result, stencil", "run_relax()", False, "ms"),
    ("next function, stencil", "next_function()", False, "ms"),
    ("from the cache, triad", "run_triad()", True, "ms"),
    ("from the cache, stencil", "run_relax()", True, "ms"),
    ("call, three arrays", "calls(first)", True, "ns"),
    ("call, with a parallel loop", "calls(triad)", True, "ns"),
]
UNITS = {"ms": 1e3, "ns": 1e9}


def seconds(script, action, cache):
    """What the process prints, or else how long it takes."""
    settings = {"PRAGMACC_CACHE_DIR": cache, "NUMBA_CACHE_DIR": cache}
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, script, action], env=os.environ | settings)
    return float(printed or time.perf_counter() - start)


def measure(scripts, action, is_warm, rounds, folder):
    """The rivals take turns, so a slow spell hits them both."""
    warm = tempfile.mkdtemp(dir=folder)
    times = [
        [
            seconds(each, action, warm if is_warm else tempfile.mkdtemp(dir=folder))
            for each in scripts
        ]
        for _ in range(rounds + is_warm)
    ]
    return [statistics.median(column) for column in zip(*times[is_warm:], strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    print(f"{machine()}, {len(os.sched_getaffinity(0))} cores, median of {rounds} processes\n")
    print("| | pragmacc | Numba | Ratio |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        scripts = [Path(folder, f"with_{name}.py") for name in HEADERS]
        for script, header in zip(scripts, HEADERS.values(), strict=True):
            script.write_text(header + PROGRAM)
        for title, action, is_warm, unit in FIGURES:
            ours, theirs = measure(scripts, action, is_warm, rounds, folder)
            shown = " | ".join(f"{each * UNITS[unit]:.0f} {unit}" for each in (ours, theirs))
            print(f"| {title} | {shown} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
