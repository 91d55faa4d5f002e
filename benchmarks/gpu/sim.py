"""Counts the threads that `sim` runs in a second, in kernels where each has one element.

Triad's threads never wait. The dot product's each take part in five shuffles and two barriers.
"""

import argparse
import os
from functools import partial

from gpu.workloads import dot, program, triad
from timing import machine, side_by_side

import pragmacc

THREADS = 1024 * 128
"""Few enough that the launch has a thread for each element."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--repeats", type=int, default=10)
    options = parser.parse_args()
    pragmacc.set_device_type("sim")
    print(f"{machine()}, {len(os.sched_getaffinity(0))} cores")
    for workload in (triad, dot):
        run = partial(workload(program(workload), THREADS), options.repeats)
        (seconds,) = side_by_side([run], options.rounds)
        rate = THREADS * options.repeats / seconds
        print(f"{workload.__name__:<8} {rate / 1e6:>7.1f} million threads a second")


if __name__ == "__main__":
    main()
