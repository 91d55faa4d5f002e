"""Finds the edges in a stream of video frames. Two queues take turns, so that one frame is copied
while another is worked on."""

import argparse
import time

import numpy as np

import pragmacc as acc

LEVELS = 16


@acc.jit
def find_edges(frame, edges, counts, queue):
    """Also counts the pixels of each strength."""
    n, m = edges.shape
    for i in acc.parallel_loop(n, present=(frame, edges, counts), async_=queue):
        for j in acc.loop(m):
            across, down = frame[i, j + 1] - frame[i, j], frame[i + 1, j] - frame[i, j]
            edges[i, j] = np.sqrt(across * across + down * down)
            with acc.atomic():
                counts[min(int(edges[i, j] * LEVELS), LEVELS - 1)] += 1


def film(frame, number):
    """A ring that grows."""
    y, x = np.indices(frame.shape) / len(frame) - 0.5
    frame[:] = np.exp(-((40 * np.hypot(x, y) - 4 - number % 12) ** 2))


def process(size, length):
    """Answers with each frame's mean strength of edges, and the counts over all frames."""
    frames, edges = np.zeros((2, size + 1, size + 1)), np.zeros((2, size, size))
    counts, means = np.zeros(LEVELS, np.int64), []
    with acc.data(create=(frames, edges), copy=counts):
        for number in range(length + 2):
            queue = number % 2
            acc.wait(queue)
            if number >= 2:
                means.append(edges[queue].mean())
            if number < length:
                film(frames[queue], number)
                acc.update(device=frames[queue], async_=queue)
                find_edges(frames[queue], edges[queue], counts, queue)
                acc.update(self=edges[queue], async_=queue)
    return means, counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=400)
    parser.add_argument("--frames", type=int, default=24)
    options = parser.parse_args()

    process(4, 1)  # compiles it
    start = time.perf_counter()
    means, counts = process(options.size, options.frames)
    seconds = time.perf_counter() - start
    print(f"edges have a mean strength of {np.mean(means):.6f}")
    print("pixels by strength:", *counts)
    print(f"in {seconds:.3f} s on {acc.get_device_type()}")


if __name__ == "__main__":
    main()
