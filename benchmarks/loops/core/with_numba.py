"""The same loops for Numba. The harness compiles each with and without `fastmath`."""

import math

import numpy as np
from numba import get_num_threads, parallel_chunksize, prange


def triad(a, b, c, s):
    for i in prange(len(a)):
        a[i] = b[i] + s * c[i]


def dot(a, b):
    total = 0.0
    for i in prange(len(a)):
        total += a[i] * b[i]
    return total


def jacobi(new, old):
    n, m = old.shape
    change = 0.0
    for i in prange(1, n - 1):
        row = 0.0
        for j in range(1, m - 1):
            new[i, j] = 0.25 * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1])
            row = max(row, abs(new[i, j] - old[i, j]))
        change = max(change, row)
    return change


def stencil_3d(new, u):
    n, m, p = u.shape
    for i in prange(1, n - 1):
        for j in range(1, m - 1):
            for k in range(1, p - 1):
                around = u[i - 1, j, k] + u[i + 1, j, k] + u[i, j - 1, k] + u[i, j + 1, k]
                new[i, j, k] = 0.4 * u[i, j, k] + 0.1 * (around + u[i, j, k - 1] + u[i, j, k + 1])


def matrix_product(c, a, b):
    for i in prange(c.shape[0]):
        for j in range(c.shape[1]):
            total = 0.0
            for k in range(a.shape[1]):
                total += a[i, k] * b[k, j]
            c[i, j] = total


def transposed_product(y, a, x):
    for j in prange(a.shape[1]):
        total = 0.0
        for i in range(a.shape[0]):
            total += a[i, j] * x[i]
        y[j] = total


def convolution(out, image, weights):
    for i in prange(out.shape[0]):
        for j in range(out.shape[1]):
            total = 0.0
            for u in range(5):
                for v in range(5):
                    total += image[i + u, j + v] * weights[u, v]
            out[i, j] = total


def n_body(pull, x, y, z, mass):
    for i in prange(len(x)):
        ax = ay = az = 0.0
        for j in range(len(x)):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            squared = dx * dx + dy * dy + dz * dz + 1e-3
            scale = mass[j] / (squared * math.sqrt(squared))
            ax += dx * scale
            ay += dy * scale
            az += dz * scale
        pull[0, i], pull[1, i], pull[2, i] = ax, ay, az


def black_scholes(call, price, strike, years, rate, volatility):
    for i in prange(len(call)):
        spread = volatility * math.sqrt(years[i])
        d1 = (math.log(price[i] / strike[i]) + (rate + 0.5 * volatility**2) * years[i]) / spread
        d2 = d1 - spread
        n1 = 0.5 + 0.5 * math.erf(d1 * math.sqrt(0.5))
        n2 = 0.5 + 0.5 * math.erf(d2 * math.sqrt(0.5))
        call[i] = price[i] * n1 - strike[i] * math.exp(-rate * years[i]) * n2


def mandelbrot(counts, most):
    n, m = counts.shape
    with parallel_chunksize(8):
        for i in prange(n):
            for j in range(m):
                cx, cy = -2.0 + 2.5 * j / m, -1.25 + 2.5 * i / n
                x = y = 0.0
                count = 0
                while count < most and x * x + y * y <= 4.0:
                    x, y = x * x - y * y + cx, 2.0 * x * y + cy
                    count += 1
                counts[i, j] = count


def histogram(counts, x):
    bins = len(counts)
    threads = get_num_threads()
    parts = np.zeros((threads, bins), counts.dtype)
    for thread in prange(threads):
        for value in x[thread * len(x) // threads : (thread + 1) * len(x) // threads]:
            parts[thread, int(value * bins)] += 1
    counts[:] = parts.sum(axis=0)


def sparse_product(y, starts, columns, values, x):
    for i in prange(len(y)):
        total = 0.0
        for k in range(starts[i], starts[i + 1]):
            total += values[k] * x[columns[k]]
        y[i] = total


def k_means(nearest, points, centres):
    for i in prange(len(points)):
        least, best = math.inf, 0
        for c in range(len(centres)):
            distance = 0.0
            for d in range(points.shape[1]):
                distance += (points[i, d] - centres[c, d]) ** 2
            if distance < least:
                least, best = distance, c
        nearest[i] = best


def triangular(y, lower, x):
    with parallel_chunksize(32):
        for i in prange(len(y)):
            total = 0.0
            for j in range(i + 1):
                total += lower[i, j] * x[j]
            y[i] = total


def short_steps(u, v, steps):
    n = len(u)
    for _ in range(steps):
        for i in prange(1, n - 1):
            v[i] = u[i] + 0.25 * (u[i - 1] - 2.0 * u[i] + u[i + 1])
        for i in prange(1, n - 1):
            u[i] = v[i] + 0.25 * (v[i - 1] - 2.0 * v[i] + v[i + 1])
