"""How long a user waits, beside Numba: for a first result, for one from the cache, and for a call.

A first result is timed from the start of a new process, so imports count; "first call" leaves
them out. "Next function" is the first call of a second function in the process that compiled one.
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

def since_start(run):
    run()
    print(time.monotonic() - float(sys.argv[2]))

def alone(run):
    print(timeit.timeit(run, "import gc; gc.enable()", number=1))

def calls(function):
    timer = timeit.Timer("f(a, b, c)", globals={"f": function, **globals()})
    print(min(timer.repeat(20, 5000)) / 5000)

a, b, c = np.ones((3, 16))
eval(sys.argv[1])
"""

FIGURES = [
    # What is run, whether the cache is warm, and the unit.
    ("first result, triad", "since_start(run_triad)", False, "ms"),
    ("first result, stencil", "since_start(run_relax)", False, "ms"),
    ("first call, triad", "alone(run_triad)", False, "ms"),
    ("first call, stencil", "alone(run_relax)", False, "ms"),
    ("next function, stencil", "run_triad(), alone(run_relax)", False, "ms"),
    ("from the cache, triad", "since_start(run_triad)", True, "ms"),
    ("from the cache, stencil", "since_start(run_relax)", True, "ms"),
    ("call, three arrays", "calls(first)", True, "ns"),
    ("call, with a parallel loop", "calls(triad)", True, "ns"),
]
UNITS = {"ms": 1e3, "ns": 1e9}


def seconds(script, action, cache):
    environment = os.environ | {"PRAGMACC_CACHE_DIR": cache, "NUMBA_CACHE_DIR": cache}
    command = [sys.executable, script, action, str(time.monotonic())]
    return float(subprocess.check_output(command, env=environment))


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
