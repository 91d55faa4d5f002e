"""The same loops for Numba. The harness compiles each with and without `fastmath`."""

import math

import numpy as np
from numba import parallel_chunksize, prange


def distances(out, x, y):
    for i in prange(len(x)):
        for j in range(len(y)):
            total = 0.0
            for k in range(x.shape[1]):
                total += (x[i, k] - y[j, k]) ** 2
            out[i, j] = math.sqrt(total)


def kepler(anomaly, mean, eccentricity):
    for i in prange(len(mean)):
        x, step = mean[i], 1.0
        while abs(step) > 1e-12:
            error = x - eccentricity[i] * math.sin(x) - mean[i]
            step = error / (1 - eccentricity[i] * math.cos(x))
            x -= step
        anomaly[i] = x


def softmax(out, x):
    n, m = x.shape
    for i in prange(n):
        largest, total = x[i, 0], np.float32(0)
        for j in range(m):
            largest = max(largest, x[i, j])
        for j in range(m):
            out[i, j] = np.exp(x[i, j] - largest)
            total += out[i, j]
        for j in range(m):
            out[i, j] /= total


def tridiagonal(x, factor, diagonal, right):
    n, m = x.shape
    for j in prange(m):
        factor[0, j] = 1 / diagonal[0, j]
        x[0, j] = right[0, j] * factor[0, j]
        for i in range(1, n):
            factor[i, j] = 1 / (diagonal[i, j] - factor[i - 1, j])
            x[i, j] = (right[i, j] + x[i - 1, j]) * factor[i, j]
        for i in range(n - 2, -1, -1):
            x[i, j] += factor[i, j] * x[i + 1, j]


def life(new, old):
    n, m = old.shape
    for i in prange(n):
        for j in range(m):
            up, down, left, right = (i + n - 1) % n, (i + 1) % n, (j + m - 1) % m, (j + 1) % m
            around = old[up, left] + old[up, j] + old[up, right] + old[i, left] + old[i, right]
            around += old[down, left] + old[down, j] + old[down, right]
            new[i, j] = around == 3 or (around == 2 and old[i, j] == 1)


def rotate(out, image, angle):
    n, cos, sin = len(image), math.cos(angle), math.sin(angle)
    for i in prange(n):
        for j in range(n):
            y = cos * (i - n / 2) - sin * (j - n / 2) + n / 2
            x = sin * (i - n / 2) + cos * (j - n / 2) + n / 2
            if 0 <= y < n - 1 and 0 <= x < n - 1:
                p, q = int(y), int(x)
                top = image[p, q] + (x - q) * (image[p, q + 1] - image[p, q])
                bottom = image[p + 1, q] + (x - q) * (image[p + 1, q + 1] - image[p + 1, q])
                out[i, j] = top + (y - p) * (bottom - top)
            else:
                out[i, j] = 0.0


def periodogram(power, frequency, time, signal):
    for i in prange(len(power)):
        real, imaginary = 0.0, 0.0
        for k in range(len(time)):
            real += signal[k] * math.cos(frequency[i] * time[k])
            imaginary += signal[k] * math.sin(frequency[i] * time[k])
        power[i] = real * real + imaginary * imaginary


def column_variance(out, x):
    n, m = x.shape
    for j in prange(m):
        mean, total = 0.0, 0.0
        for i in range(n):
            mean += x[i, j]
        mean /= n
        for i in range(n):
            total += (x[i, j] - mean) ** 2
        out[j] = total / n


def interpolate(out, x, knots, values):
    for i in prange(len(x)):
        low, high = 0, len(knots) - 1
        while high - low > 1:
            middle = (low + high) // 2
            if knots[middle] <= x[i]:
                low = middle
            else:
                high = middle
        share = (x[i] - knots[low]) / (knots[high] - knots[low])
        out[i] = values[low] + share * (values[high] - values[low])


def pair_energy(position, side):
    energy = 0.0
    with parallel_chunksize(16):
        for i in prange(len(position)):
            for j in range(i):
                squared = 0.0
                for k in range(3):
                    apart = position[i, k] - position[j, k]
                    squared += (apart - side * np.rint(apart / side)) ** 2
                if squared < 9:
                    inverse = 1 / (squared + 0.5) ** 3
                    energy += 4 * inverse * (inverse - 1)
    return energy
