"""Follows a cloud of stars under their own gravity, and checks that its energy is conserved."""

import argparse
import math
import time

import numpy as np

import pragmacc as acc

SOFTENING = 0.05
"""Keeps the force finite when two stars meet."""


@acc.routine(seq=True)
def inverse_distance(dx, dy, dz):
    return 1.0 / math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING**2)


@acc.jit
def step(position, velocity, mass, dt):
    """One leapfrog step. A row of `position` or `velocity` holds one coordinate of every star."""
    with acc.kernels():
        position += 0.5 * dt * velocity
    for i in acc.parallel_loop(len(mass)):
        ax = ay = az = 0.0
        for j in range(len(mass)):
            dx = position[0, j] - position[0, i]
            dy = position[1, j] - position[1, i]
            dz = position[2, j] - position[2, i]
            pull = mass[j] * inverse_distance(dx, dy, dz) ** 3
            ax += pull * dx
            ay += pull * dy
            az += pull * dz
        velocity[0, i] += dt * ax
        velocity[1, i] += dt * ay
        velocity[2, i] += dt * az
    with acc.kernels():
        position += 0.5 * dt * velocity


@acc.jit
def energy(position, velocity, mass):
    total = 0.0
    for i in acc.parallel_loop(len(mass), reduction={"+": total}):
        total += 0.5 * mass[i] * (velocity[0, i] ** 2 + velocity[1, i] ** 2 + velocity[2, i] ** 2)
        for j in range(i):
            dx = position[0, j] - position[0, i]
            dy = position[1, j] - position[1, i]
            dz = position[2, j] - position[2, i]
            total -= mass[i] * mass[j] * inverse_distance(dx, dy, dz)
    return total


def cloud(stars):
    random = np.random.default_rng(1)
    position, velocity = random.normal(0, 1, (3, stars)), random.normal(0, 0.3, (3, stars))
    return position, velocity, np.full(stars, 1 / stars)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stars", type=int, default=2000)
    parser.add_argument("--steps", type=int, default=100)
    options = parser.parse_args()

    position, velocity, mass = cloud(options.stars)
    # The stars stay on the device from one call to the next.
    with acc.data(copy=(position, velocity), copyin=mass):
        before = energy(position, velocity, mass)
        step(position, velocity, mass, 0.0)  # compiles it
        start = time.perf_counter()
        for _ in range(options.steps):
            step(position, velocity, mass, 0.01)
        seconds = time.perf_counter() - start
        after = energy(position, velocity, mass)
    print(f"energy {before:.6f} before, {after:.6f} after {options.steps} steps")
    print(f"mean distance from the origin {np.linalg.norm(position, axis=0).mean():.6f}")
    print(f"in {seconds:.3f} s on {acc.get_device_type()}")


if __name__ == "__main__":
    main()
