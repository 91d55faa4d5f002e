"""Finds the steady temperature of a plate with two hot edges, by Jacobi's iteration."""

import argparse
import time

import numpy as np

import pragmacc as acc

SHADES = " .:-=+*#%@"


@acc.jit
def relax(grid, new, tolerance):
    """Averages each point's neighbours until none changes by more than the tolerance."""
    n, m = grid.shape
    steps = 0
    change = tolerance + 1.0
    with acc.data(copy=grid, create=new):
        while change > tolerance:
            change = 0.0
            for i in acc.parallel_loop(1, n - 1, reduction={"max": change}):
                for j in acc.loop(1, m - 1):
                    around = grid[i - 1, j] + grid[i + 1, j] + grid[i, j - 1] + grid[i, j + 1]
                    new[i, j] = around / 4
                    change = max(change, abs(new[i, j] - grid[i, j]))
            with acc.kernels():
                grid[1:-1, 1:-1] = new[1:-1, 1:-1]
            steps += 1
    return steps


def plate_with_hot_edges(size):
    plate = np.zeros((size, size))
    plate[0, :] = 100.0
    plate[:, 0] = np.linspace(100.0, 0.0, size)
    return plate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--tolerance", type=float, default=1e-3)
    options = parser.parse_args()

    plate = plate_with_hot_edges(options.size)
    relax(plate.copy(), plate.copy(), 100.0)  # compiles it
    start = time.perf_counter()
    steps = relax(plate, np.empty_like(plate), options.tolerance)
    seconds = time.perf_counter() - start

    rows, columns = (np.linspace(0, options.size - 1, n).astype(int) for n in (12, 48))
    for row in plate[np.ix_(rows, columns)]:
        print("".join(SHADES[int(degrees / 100.1 * len(SHADES))] for degrees in row))
    print(f"mean temperature {plate.mean():.6f} after {steps} steps")
    print(f"in {seconds:.3f} s on {acc.get_device_type()}")


if __name__ == "__main__":
    main()
