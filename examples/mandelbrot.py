"""Draws the Mandelbrot set, and saves the picture as a PNG file."""

import argparse
import math
import struct
import time
import zlib
from pathlib import Path

import numpy as np

import pragmacc as acc

COLOURS = np.array([(0, 7, 60), (32, 107, 203), (237, 255, 255), (255, 170, 0), (90, 2, 30)])


@acc.routine(seq=True)
def escape_time(c, limit):
    """How long the orbit of c stays near, smoothed between whole steps; 0 if it never leaves."""
    z, steps = 0j, 0
    while steps < limit and z.real * z.real + z.imag * z.imag < 256.0:
        z = z * z + c
        steps += 1
    return steps + 3.0 - math.log2(math.log2(abs(z))) if steps < limit else 0.0


@acc.jit
def escape_times(centre, span, width, height, limit):
    times = np.empty((height, width))
    for row in acc.parallel_loop(height, copyout=times):
        for column in acc.loop(width):
            offset = complex(column - width / 2, height / 2 - row)
            times[row, column] = escape_time(centre + offset * (span / width), limit)
    return times


def coloured(times, limit):
    depth = np.log(np.maximum(times, 3) / 3) / np.log(limit / 3) * (len(COLOURS) - 1)
    channels = [np.interp(depth, range(len(COLOURS)), channel) for channel in COLOURS.T]
    return (np.dstack(channels) * (times > 0)[..., None]).astype(np.uint8)


def png(pixels):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, _ = pixels.shape
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [b"IHDR" + header, b"IDAT" + rows, b"IEND"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--limit", type=int, default=500)
    parser.add_argument("--output", type=Path, default=Path("mandelbrot.png"))
    options = parser.parse_args()

    escape_times(0j, 1.0, 1, 1, 1)  # compiles it
    start = time.perf_counter()
    times = escape_times(-0.7 + 0j, 3.2, options.width, options.width * 3 // 4, options.limit)
    seconds = time.perf_counter() - start
    options.output.write_bytes(png(coloured(times, options.limit)))
    print(f"{options.output}: the set's area is about {(times == 0).mean() * 3.2 * 2.4:.3f}")
    print(f"in {seconds:.3f} s on {acc.get_device_type()}")


if __name__ == "__main__":
    main()
