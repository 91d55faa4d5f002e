"""The loops in Python, for pragmacc. Bounds checks are on."""

import math

import pragmacc as acc


@acc.jit
def triad(a, b, c, s):
    for i in acc.parallel_loop(len(a)):
        a[i] = b[i] + s * c[i]


@acc.jit
def dot(a, b):
    total = 0.0
    for i in acc.parallel_loop(len(a)):
        total += a[i] * b[i]
    return total


@acc.jit
def jacobi(new, old):
    n, m = old.shape
    change = 0.0
    for i in acc.parallel_loop(1, n - 1):
        for j in acc.loop(1, m - 1):
            new[i, j] = 0.25 * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1])
            change = max(change, abs(new[i, j] - old[i, j]))
    return change


@acc.jit
def stencil_3d(new, u):
    n, m, p = u.shape
    for i in acc.parallel_loop(1, n - 1):
        for j in acc.loop(1, m - 1):
            for k in acc.loop(1, p - 1):
                around = u[i - 1, j, k] + u[i + 1, j, k] + u[i, j - 1, k] + u[i, j + 1, k]
                new[i, j, k] = 0.4 * u[i, j, k] + 0.1 * (around + u[i, j, k - 1] + u[i, j, k + 1])


@acc.jit
def matrix_product(c, a, b):
    for i in acc.parallel_loop(c.shape[0]):
        for j in acc.loop(c.shape[1]):
            total = 0.0
            for k in range(a.shape[1]):
                total += a[i, k] * b[k, j]
            c[i, j] = total


@acc.jit
def transposed_product(y, a, x):
    for j in acc.parallel_loop(a.shape[1]):
        total = 0.0
        for i in range(a.shape[0]):
            total += a[i, j] * x[i]
        y[j] = total


@acc.jit
def convolution(out, image, weights):
    for i in acc.parallel_loop(out.shape[0]):
        for j in acc.loop(out.shape[1]):
            total = 0.0
            for u in range(5):
                for v in range(5):
                    total += image[i + u, j + v] * weights[u, v]
            out[i, j] = total


@acc.jit
def n_body(pull, x, y, z, mass):
    for i in acc.parallel_loop(len(x)):
        ax = ay = az = 0.0
        for j in range(len(x)):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            squared = dx * dx + dy * dy + dz * dz + 1e-3
            scale = mass[j] / (squared * math.sqrt(squared))
            ax += dx * scale
            ay += dy * scale
            az += dz * scale
        pull[0, i], pull[1, i], pull[2, i] = ax, ay, az


@acc.jit
def black_scholes(call, price, strike, years, rate, volatility):
    for i in acc.parallel_loop(len(call)):
        spread = volatility * math.sqrt(years[i])
        d1 = (math.log(price[i] / strike[i]) + (rate + 0.5 * volatility**2) * years[i]) / spread
        d2 = d1 - spread
        n1 = 0.5 + 0.5 * math.erf(d1 * math.sqrt(0.5))
        n2 = 0.5 + 0.5 * math.erf(d2 * math.sqrt(0.5))
        call[i] = price[i] * n1 - strike[i] * math.exp(-rate * years[i]) * n2


@acc.jit
def mandelbrot(counts, most):
    n, m = counts.shape
    for i in acc.parallel_loop(n):
        for j in acc.loop(m):
            cx, cy = -2.0 + 2.5 * j / m, -1.25 + 2.5 * i / n
            x = y = 0.0
            count = 0
            while count < most and x * x + y * y <= 4.0:
                x, y = x * x - y * y + cx, 2.0 * x * y + cy
                count += 1
            counts[i, j] = count


@acc.jit
def histogram(counts, x):
    bins = len(counts)
    counts[:] = 0
    for i in acc.parallel_loop(len(x), reduction={"+": counts}):
        counts[int(x[i] * bins)] += 1


@acc.jit
def sparse_product(y, starts, columns, values, x):
    for i in acc.parallel_loop(len(y)):
        total = 0.0
        for k in acc.loop(starts[i], starts[i + 1]):
            total += values[k] * x[columns[k]]
        y[i] = total


@acc.jit
def k_means(nearest, points, centres):
    for i in acc.parallel_loop(len(points)):
        least, best = math.inf, 0
        for c in range(len(centres)):
            distance = 0.0
            for d in range(points.shape[1]):
                distance += (points[i, d] - centres[c, d]) ** 2
            if distance < least:
                least, best = distance, c
        nearest[i] = best


@acc.jit
def triangular(y, lower, x):
    for i in acc.parallel_loop(len(y)):
        total = 0.0
        for j in acc.loop(i + 1):
            total += lower[i, j] * x[j]
        y[i] = total


@acc.jit
def short_steps(u, v, steps):
    n = len(u)
    for _ in range(steps):
        for i in acc.parallel_loop(1, n - 1):
            v[i] = u[i] + 0.25 * (u[i - 1] - 2.0 * u[i] + u[i + 1])
        for i in acc.parallel_loop(1, n - 1):
            u[i] = v[i] + 0.25 * (v[i - 1] - 2.0 * v[i] + v[i + 1])
