"""Times triad, dot product, a stencil and n-body on `nvidia`, beside hand-written CUDA.

Each runs once and many times over. The difference leaves out the copies to and from the GPU.
"""

import argparse
from functools import partial

from gpu.peer import Peer
from gpu.workloads import WORKLOADS, program
from timing import side_by_side

import pragmacc
from pragmacc.runtime import devices


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--size", type=int, default=1 << 26, help="elements of an array")
    parser.add_argument("--repeats", type=int, default=2000)
    options = parser.parse_args()
    pragmacc.set_device_type("nvidia")
    peer = Peer(devices.get_device_num())
    print(f"{devices.describe('nvidia')}; {options.size} elements")
    print(f"{'kernel':<8} {'pragmacc, us':>13} {'CUDA, us':>11} {'speed':>6}")
    for workload in WORKLOADS:
        more = max(options.repeats // (100 if workload.__name__ == "nbody" else 1), 1)
        rivals = [workload(each, options.size) for each in (program(workload), peer)]
        runs = [partial(rival, repeats) for rival in rivals for repeats in (1, 1 + more)]
        seconds = side_by_side(runs, options.rounds)
        mine, theirs = (1e6 * (seconds[n + 1] - seconds[n]) / more for n in (0, 2))
        print(f"{workload.__name__:<8} {mine:>13.1f} {theirs:>11.1f} {theirs / mine:>6.0%}")


if __name__ == "__main__":
    main()
