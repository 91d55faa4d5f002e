"""Solves the heat equation in heat.mlir on `host` and on `multicore`, and times both."""

import argparse
import time
from pathlib import Path

import numpy as np

import pragmacc

SHADES = " .:-=+*#%@"


def plate_with_hot_edges(size):
    plate = np.zeros((size, size))
    plate[0, :] = 100.0
    plate[:, 0] = np.linspace(100.0, 0.0, size)
    return plate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--tolerance", type=float, default=1e-3)
    parser.add_argument("devices", nargs="*", default=["host", "multicore"])
    options = parser.parse_args()

    for device in options.devices:
        pragmacc.set_device_type(device)
        heat = pragmacc.load(Path(__file__).with_name("heat.mlir"))
        plate = plate_with_hot_edges(options.size)
        start = time.perf_counter()
        steps, change = heat.solve(plate, plate.copy(), options.tolerance)
        seconds = time.perf_counter() - start
        print(
            f"{device:<10} {steps} steps, last change {change:.2e}, "
            f"mean temperature {plate.mean():.6f}, in {seconds:.3f} s"
        )

    rows, columns = (np.linspace(0, options.size - 1, n).astype(int) for n in (12, 48))
    for row in plate[np.ix_(rows, columns)]:
        print("".join(SHADES[int(degrees / 100.1 * len(SHADES))] for degrees in row))


if __name__ == "__main__":
    main()
