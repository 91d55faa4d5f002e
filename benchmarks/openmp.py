"""Times triad, dot product and a stencil from MLIR on `multicore`, beside the same loops in C."""

import argparse
import ctypes
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from timing import machine, side_by_side

import pragmacc

KERNELS = Path(__file__).with_name("kernels")
FLAGS = ["-O3", "-march=native", "-fopenmp"]
ELEMENTS_A_RUN = 200_000_000


def build_peer(folder):
    library = Path(folder, "openmp.so")
    subprocess.run(
        ["gcc", *FLAGS, "-shared", "-fPIC", KERNELS / "openmp.c", "-o", library], check=True
    )
    peer = ctypes.CDLL(library)
    peer.dot.restype = peer.stencil.restype = ctypes.c_double
    return peer


def c_arguments(*values):
    def convert(value):
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return ctypes.c_double(value) if isinstance(value, float) else ctypes.c_long(value)

    return [convert(value) for value in values]


def triad(ours, peer, size, random):
    a, b, c = np.zeros(size), random.random(size), random.random(size)
    rivals = (
        lambda repeats: ours.triad(a, b, c, 3.0, repeats),
        lambda repeats: peer.triad(*c_arguments(a, b, c, size, 3.0, repeats)),
    )
    for rival in rivals:
        a[:] = 0
        rival(1)
        np.testing.assert_allclose(a, b + 3.0 * c)
    return rivals


def dot(ours, peer, size, random):
    a, b = random.random(size), random.random(size)
    rivals = (
        lambda repeats: ours.dot(a, b, repeats),
        lambda repeats: peer.dot(*c_arguments(a, b, size, repeats)),
    )
    for rival in rivals:
        np.testing.assert_allclose(rival(1), (a * b).sum())
    return rivals


def stencil(ours, peer, size, random):
    side = round(size**0.5)
    start = random.random((side, side))
    steps = [start]
    for _ in range(2):
        old, new = steps[-1], steps[-1].copy()
        new[1:-1, 1:-1] = (old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]) / 4
        steps.append(new)
    a, b = start.copy(), start.copy()
    rivals = (
        lambda repeats: ours.stencil(a, b, (repeats + 1) // 2),
        lambda repeats: peer.stencil(*c_arguments(a, b, side, side, (repeats + 1) // 2)),
    )
    for rival in rivals:
        a[:] = start
        np.testing.assert_allclose(rival(1), abs(steps[2] - steps[1]).max())
        np.testing.assert_allclose(a, steps[2])
    return rivals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--sizes", type=int, nargs="+", default=[25_000, 500_000, 16_000_000])
    options = parser.parse_args()
    pragmacc.set_device_type("multicore")
    print(f"{machine()}, {len(os.sched_getaffinity(0))} cores; the peer is gcc {' '.join(FLAGS)}")
    print(f"{'kernel':<8} {'elements':>10} {'pragmacc, us':>13} {'OpenMP, us':>11} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as folder:
        peer = build_peer(folder)
    for kernel in (triad, dot, stencil):
        ours = pragmacc.load(KERNELS / f"{kernel.__name__}.mlir")
        for size in options.sizes:
            repeats = 2 * max(ELEMENTS_A_RUN // size // 2, 1)
            rivals = kernel(ours, peer, size, np.random.default_rng(0))
            runs = [lambda rival=rival, repeats=repeats: rival(repeats) for rival in rivals]
            mine, theirs = (1e6 * each / repeats for each in side_by_side(runs, options.rounds))
            times = f"{mine:>13.1f} {theirs:>11.1f} {mine / theirs:>6.2f}"
            print(f"{kernel.__name__:<8} {size:>10} {times}")


if __name__ == "__main__":
    main()
