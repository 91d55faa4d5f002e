"""The inputs of each loop, and its result by NumPy. `scale` shrinks them, for a quick check."""

import math

import numpy as np
from loops.case import Case
from numpy.lib.stride_tricks import sliding_window_view


def triad(random, scale):
    n = int(12_000_000 * scale**2)
    a, b, c = np.ones(n), random.random(n), random.random(n)
    return Case((n,), (a, b, c, 3.0), lambda: b + 3.0 * c, read=(b, c), written=(a,))


def dot(random, scale):
    n = int(16_000_000 * scale**2)
    a, b = random.random(n), random.random(n)
    return Case((n,), (a, b), lambda: (a * b).sum(), read=(a, b))


def jacobi(random, scale):
    n = int(1000 * scale)
    old = random.random((n, n))

    def expected():
        mean = (old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]) / 4
        return abs(mean - old[1:-1, 1:-1]).max()

    return Case((n, n), (old.copy(), old), expected)


def stencil_3d(random, scale):
    n = int(250 * scale)
    u = random.random((n, n, n))
    new = u.copy()

    def expected():
        result, inner = u.copy(), (slice(1, -1),) * 3
        around = sum(np.roll(u, shift, axis) for axis in range(3) for shift in (1, -1))
        result[inner] = (0.4 * u + 0.1 * around)[inner]
        return result

    return Case((n, n, n), (new, u), expected, read=(u,), written=(new,))


def matrix_product(random, scale):
    n = int(600 * scale)
    a, b = random.random((n, n)), random.random((n, n))
    return Case((n, n, n), (np.ones((n, n)), a, b), lambda: np.einsum("ik,kj->ij", a, b))


def transposed_product(random, scale):
    n = int(5000 * scale)
    a, x = random.random((n, n)), random.random(n)
    return Case((n, n), (np.ones(n), a, x), lambda: np.einsum("ij,i->j", a, x), read=(a,))


def convolution(random, scale):
    n = int(1000 * scale)
    image, weights = random.random((n + 4, n + 4)), random.random((5, 5))
    windows = sliding_window_view(image, (5, 5))
    arguments = np.ones((n, n)), image, weights
    return Case((n, n), arguments, lambda: np.einsum("ijuv,uv->ij", windows, weights))


def n_body(random, scale):
    n = int(3000 * scale)
    place, mass = random.random((3, n)), random.random(n)

    def pull_on(i):
        apart = place - place[:, i, None]
        return (apart * mass / ((apart**2).sum(axis=0) + 1e-3) ** 1.5).sum(axis=1)

    arguments = np.ones((3, n)), *place, mass
    return Case((n,), arguments, lambda: np.array([pull_on(i) for i in range(n)]).T)


def black_scholes(random, scale):
    n, rate, volatility = int(500_000 * scale**2), 0.02, 0.3
    price, strike = random.uniform(10, 50, (2, n))
    years = random.uniform(0.25, 5, n)

    def expected():
        normal = np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2)
        spread = volatility * np.sqrt(years)
        d1 = (np.log(price / strike) + (rate + volatility**2 / 2) * years) / spread
        return price * normal(d1) - strike * np.exp(-rate * years) * normal(d1 - spread)

    return Case((n,), (np.ones(n), price, strike, years, rate, volatility), expected)


def mandelbrot(random, scale):
    n, most = int(600 * scale), 200

    def expected():
        c = (-2.0 + 2.5 * np.arange(n) / n) + 1j * (-1.25 + 2.5 * np.arange(n) / n)[:, None]
        z, counts = np.zeros_like(c), np.zeros((n, n), int)
        for _ in range(most):
            inside = abs(z) <= 2
            counts += inside
            z[inside] = z[inside] ** 2 + c[inside]
        return counts

    return Case((n, n), (np.ones((n, n), np.int32), most), expected, odd_ones=0.002)


def histogram(random, scale):
    n, bins = int(4_000_000 * scale**2), 256
    x = random.random(n)
    arguments = np.ones(bins, np.int64), x
    return Case((bins, n), arguments, lambda: np.bincount((x * bins).astype(int), minlength=bins))


def sparse_product(random, scale):
    n = int(200_000 * scale**2)
    rows = np.repeat(np.arange(n), random.integers(5, 28, n))
    starts = np.searchsorted(rows, np.arange(n + 1)).astype(np.int32)
    columns = ((rows + random.integers(-2000, 2000, len(rows))) % n).astype(np.int32)
    values, x = random.random(len(rows)), random.random(n)
    arguments = np.ones(n), starts, columns, values, x
    return Case((n,), arguments, lambda: np.bincount(rows, values * x[columns]))


def k_means(random, scale):
    n, count, dims = int(50_000 * scale**2), 32, 16
    points, centres = random.random((n, dims)), random.random((count, dims))

    def expected():
        return np.argmin([((points - centre) ** 2).sum(axis=1) for centre in centres], axis=0)

    return Case((n, count, dims), (np.ones(n, np.int32), points, centres), expected)


def triangular(random, scale):
    n = int(2000 * scale)
    lower, x = random.random((n, n)), random.random(n)
    return Case((n,), (np.ones(n), lower, x), lambda: (np.tril(lower) * x).sum(axis=1))


def short_steps(random, scale):
    n, steps = 2000, int(1000 * scale)
    u = random.random(n)

    def expected():
        w = u.copy()
        for _ in range(2 * steps):
            w[1:-1] += 0.25 * (w[:-2] - 2.0 * w[1:-1] + w[2:])
        return w

    return Case((n,), (u, u.copy(), steps), expected)
