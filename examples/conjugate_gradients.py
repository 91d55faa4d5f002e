"""Solves Poisson's equation on a square by conjugate gradients, with a matrix in sparse rows."""

import argparse
import time
from typing import NamedTuple

import numpy as np

import pragmacc as acc


class Sparse(NamedTuple):
    """Row i has `values[k]` in `columns[k]`, for k from `starts[i]` up to `starts[i + 1]`."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


@acc.jit
def multiply(matrix, x, product):
    starts, columns, values = matrix
    for i in acc.parallel_loop(len(product)):
        total = 0.0
        for k in range(starts[i], starts[i + 1]):
            total += values[k] * x[columns[k]]
        product[i] = total


@acc.jit
def dot(x, y):
    total = 0.0
    for i in acc.parallel_loop(len(x)):
        total += x[i] * y[i]
    return total


@acc.jit
def solve(matrix, b, tolerance=1e-8):
    """For a symmetric, positive definite matrix. Answers with x and the number of steps."""
    starts, columns, values = matrix
    x, product = np.zeros_like(b), np.empty_like(b)
    residual, direction = b.copy(), b.copy()
    steps = 0
    with acc.data(copyin=(starts, columns, values, residual, direction), create=product, copy=x):
        error = dot(residual, residual)
        enough = tolerance**2 * error
        while error > enough and steps < len(b):
            multiply(matrix, direction, product)
            length = error / dot(direction, product)
            for i in acc.parallel_loop(len(b)):
                x[i] += length * direction[i]
                residual[i] -= length * product[i]
            last_error, error = error, dot(residual, residual)
            with acc.kernels():
                direction[:] = residual + error / last_error * direction
            steps += 1
    return x, steps


def laplacian(side):
    """The five-point stencil on a square grid, with zeros around it."""
    points = np.pad(np.arange(side * side).reshape(side, side), 1, constant_values=-1)
    shifts = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)]
    columns = np.stack([points[i : i + side, j : j + side].ravel() for i, j in shifts], axis=1)
    values, inside = np.broadcast_to([-1.0, -1.0, 4.0, -1.0, -1.0], columns.shape), columns >= 0
    starts = np.concatenate([[0], inside.sum(axis=1).cumsum()])
    return Sparse(starts, columns[inside].astype(np.int32), values[inside])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=300)
    side = parser.parse_args().side

    matrix, load = laplacian(side), np.full(side * side, 1 / (side + 1) ** 2)
    solve(matrix, load, tolerance=1.0)  # compiles it
    start = time.perf_counter()
    height, steps = solve(matrix, load)
    seconds = time.perf_counter() - start
    print(f"a membrane under an even load sags by {height.max():.6f}, found in {steps} steps")
    print(f"in {seconds:.3f} s on {acc.get_device_type()}")


if __name__ == "__main__":
    main()
