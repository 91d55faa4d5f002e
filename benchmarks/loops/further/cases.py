"""Loops that the compiler was not tuned for: the inputs of each, and its result by NumPy."""

import numpy as np
from loops.case import Case


def distances(random, scale):
    n = int(1000 * scale)
    x, y = random.random((n, 20)), random.random((n, 20))
    arguments = np.ones((n, n)), x, y
    return Case((n, n, 20), arguments, lambda: np.linalg.norm(x[:, None] - y, axis=2))


def kepler(random, scale):
    n = int(200_000 * scale**2)
    anomaly, eccentricity = random.uniform(0, 6, n), random.uniform(0, 0.7, n)
    mean = anomaly - eccentricity * np.sin(anomaly)
    return Case((n,), (np.ones(n), mean, eccentricity), lambda: anomaly)


def softmax(random, scale):
    n = int(1000 * scale)
    x = random.normal(size=(n, n)).astype(np.float32)

    def expected():
        return np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)

    return Case((n, n), (np.ones_like(x), x), expected, tolerance=1e-6)


def tridiagonal(random, scale):
    n, m = 64, int(8000 * scale**2)
    x, diagonal = random.random((n, m)), 3 + random.random((n, m))
    right = diagonal * x
    right[1:] -= x[:-1]
    right[:-1] -= x[1:]
    return Case((n, m), (np.ones((n, m)), np.ones((n, m)), diagonal, right), lambda: x)


def life(random, scale):
    n = int(2000 * scale)
    old = random.integers(0, 2, (n, n), np.uint8)

    def expected():
        around = sum(np.roll(old, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)) - old
        return (around == 3) | ((around == 2) & (old == 1))

    return Case((n, n), (np.ones_like(old), old), expected)


def rotate(random, scale):
    n, angle = int(1000 * scale), 0.3
    image = random.random((n, n))

    def expected():
        i, j = np.indices((n, n)) - n / 2
        y = np.cos(angle) * i - np.sin(angle) * j + n / 2
        x = np.sin(angle) * i + np.cos(angle) * j + n / 2
        inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < n - 1)
        p, q = (np.clip(each, 0, n - 2).astype(int) for each in (y, x))
        top = image[p, q] + (x - q) * (image[p, q + 1] - image[p, q])
        bottom = image[p + 1, q] + (x - q) * (image[p + 1, q + 1] - image[p + 1, q])
        return np.where(inside, top + (y - p) * (bottom - top), 0)

    return Case((n,), (np.ones((n, n)), image, angle), expected)


def periodogram(random, scale):
    n = int(1000 * scale)
    frequency, time, signal = random.uniform(0, 50, n), random.uniform(0, 10, n), random.random(n)

    def expected():
        return abs((signal * np.exp(1j * np.outer(frequency, time))).sum(axis=1)) ** 2

    return Case((n, n), (np.ones(n), frequency, time, signal), expected)


def column_variance(random, scale):
    n = int(1000 * scale)
    x = random.random((n, n))
    return Case((n, n), (np.ones(n), x), lambda: x.var(axis=0))


def interpolate(random, scale):
    n, m = int(300_000 * scale**2), 1000
    knots, values = np.cumsum(0.1 + random.random(m)), random.random(m)
    x = random.uniform(knots[0], knots[-1], n)
    return Case((n, m), (np.ones(n), x, knots, values), lambda: np.interp(x, knots, values))


def pair_energy(random, scale):
    n, side = int(2000 * scale), 12.0
    position = random.uniform(0, side, (n, 3))

    def expected():
        i, j = np.triu_indices(n, 1)
        apart = position[i] - position[j]
        squared = ((apart - side * np.rint(apart / side)) ** 2).sum(axis=1)
        inverse = (squared[squared < 9] + 0.5) ** -3.0
        return (4 * inverse * (inverse - 1)).sum()

    return Case((n,), (position, side), expected)
