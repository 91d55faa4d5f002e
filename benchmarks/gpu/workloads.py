"""Each takes a program and a number of elements, checks the program against NumPy, and answers with
a function that runs it so many times."""

from pathlib import Path

import numpy as np

import pragmacc


def program(workload):
    return pragmacc.load(Path(__file__).parents[1] / "kernels" / f"{workload.__name__}.mlir")


def random(*shape, dtype=np.float64):
    return np.random.default_rng(0).random(shape, dtype)


def triad(rival, size):
    a, b, c = random(3, size)
    rival.triad(a, b, c, 3.0, 1)
    np.testing.assert_allclose(a, b + 3.0 * c)
    return lambda repeats: rival.triad(a, b, c, 3.0, repeats)


def dot(rival, size):
    a, b = random(2, size)
    np.testing.assert_allclose(rival.dot(a, b, 1), a @ b)
    return lambda repeats: rival.dot(a, b, repeats)


def stencil(rival, size):
    side = round(size**0.5)
    steps = [random(side, side)]
    for _ in range(2):
        old, new = steps[-1], steps[-1].copy()
        new[1:-1, 1:-1] = (old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]) / 4
        steps.append(new)
    a, b = steps[0], steps[0].copy()
    np.testing.assert_allclose(rival.stencil(a, b, 1), abs(steps[2] - steps[1]).max())
    np.testing.assert_allclose(a, steps[2])
    return lambda repeats: rival.stencil(a, b, repeats)


def nbody(rival, size):
    """It has a body for every 256 elements."""
    bodies, pulls = random(2, max(size // 256, 1), 4, dtype=np.float32)
    rival.nbody(bodies, pulls, 1)
    for i in range(0, len(bodies), max(len(bodies) // 16, 1)):
        apart = bodies[:, :3].astype(float) - bodies[i, :3]
        strength = bodies[:, 3] / ((apart**2).sum(axis=1) + 0.01) ** 1.5
        np.testing.assert_allclose(pulls[i, :3], strength @ apart, atol=1e-3 * strength.sum())
    return lambda repeats: rival.nbody(bodies, pulls, repeats)


WORKLOADS = triad, dot, stencil, nbody
