"""Programs as a scientist would write them, against plain Python."""

import math
from typing import NamedTuple

import numpy as np

import pragmacc as acc

RANDOM = np.random.default_rng(11)
CPU, GPU = ["multicore"], ["sim"]

VELOCITIES = np.array(
    [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
)
SHARES = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4)


def lattice_boltzmann(f, steps: int, omega: float = 1.2):
    """D2Q9 on a torus."""
    nx, ny, _ = f.shape
    g = np.empty_like(f)
    with acc.data(copy=(f, g), copyin=(VELOCITIES, SHARES)):
        for _ in range(steps):
            for x in acc.parallel_loop(nx, collapse=2):
                for y in acc.loop(ny):
                    rho: float = f[x, y].sum()
                    ux = np.dot(f[x, y], VELOCITIES[:, 0]) / rho
                    uy = np.dot(f[x, y], VELOCITIES[:, 1]) / rho
                    for q, (cx, cy) in enumerate(VELOCITIES):
                        cu = 3 * (cx * ux + cy * uy)
                        eq = rho * SHARES[q] * (1 + cu + cu**2 / 2 - 1.5 * (ux**2 + uy**2))
                        g[(x + cx) % nx, (y + cy) % ny, q] = f[x, y, q] + omega * (eq - f[x, y, q])
            f, g = g, f
    return f


def test_lattice_boltzmann(agree):
    agree(lattice_boltzmann, 1 + RANDOM.random((4, 5, 9)), 3, on=GPU, tolerance=100)


class Sparse(NamedTuple):
    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def times(matrix, x):
    y = np.zeros(len(matrix.starts) - 1)
    for row in acc.parallel_loop(y.size):
        for k in range(matrix.starts[row], matrix.starts[row + 1]):
            y[row] += matrix.values[k] * x[matrix.columns[k]]
    return y


def conjugate_gradients(matrix, b, tolerance=1e-10):
    x = np.zeros_like(b)
    r = b - times(matrix, x)
    p, old = r.copy(), r @ r
    for iteration in range(100):
        q = times(matrix, p)
        alpha = old / (p @ q)
        x += alpha * p
        r = r - alpha * q
        new = r @ r
        if np.sqrt(new) < tolerance:
            return x, iteration
        p, old = r + new / old * p, new
    raise RuntimeError(f"no convergence after {iteration} iterations")


def test_conjugate_gradients(agree):
    dense = 4 * np.eye(12) - np.eye(12, k=1) - np.eye(12, k=-1)
    rows, columns = np.nonzero(dense)
    starts = np.searchsorted(rows, np.arange(13)).astype(np.int32)
    matrix = Sparse(starts, columns.astype(np.int32), dense[rows, columns])
    agree(conjugate_gradients, matrix, RANDOM.random(12), on=CPU, tolerance=1e4)


def lennard_jones(positions, box, cutoff):
    forces, energy = np.zeros_like(positions), 0.0
    for i in acc.parallel_loop(len(positions)):
        for j in range(len(positions)):
            if i == j:
                continue
            d = positions[i] - positions[j]
            d -= box * np.round(d / box)
            r2 = np.sum(d**2)
            if r2 < cutoff**2:
                forces[i] += 24 * (2 / r2**7 - 1 / r2**4) * d
                energy += 2 * (r2**-6 - r2**-3)
    return forces, energy


def test_lennard_jones(agree):
    agree(lennard_jones, 4 * RANDOM.random((9, 3)), 4.0, 2.0, on=CPU + GPU, tolerance=1e3)


def lu(a):
    a, order = a.copy(), np.arange(len(a))
    for k in range(len(a) - 1):
        pivot = k + np.argmax(np.abs(a[k:, k]))
        if a[pivot, k] == 0:
            raise ValueError("singular")
        a[k], a[pivot] = a[pivot].copy(), a[k].copy()
        order[k], order[pivot] = order[pivot], order[k]
        for i in acc.parallel_loop(k + 1, len(a)):
            a[i, k] /= a[k, k]
            a[i, k + 1 :] -= a[i, k] * a[k, k + 1 :]
    return a, order


def test_lu(agree):
    agree(lu, RANDOM.random((6, 6)), on=GPU)
    assert agree(lu, np.zeros((6, 6)), on=GPU) is ValueError


def xorshift(state):
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    state ^= state << np.uint64(17)
    return state, (state >> 11) / 2**53


def monte_carlo(paths, bins):
    hits, histogram = 0, np.zeros(bins, dtype=np.int64)
    for path in acc.parallel_loop(paths, reduction={"+": histogram}):
        state = np.uint64(path + 1) * np.uint64(0x9E3779B97F4A7C15)
        while True:
            state, x = xorshift(state)
            state, y = xorshift(state)
            if x * x + y * y < 1:
                break
        hits += x > y
        histogram[min(int(math.hypot(x, y) * bins), bins - 1)] += 1
    return hits, histogram


def test_monte_carlo(agree):
    agree(monte_carlo, 200, 5, on=CPU + GPU)


def fft(x):
    n = len(x)
    if n == 1:
        return x.astype(np.complex128)
    even, odd = fft(x[::2]), fft(x[1::2])
    out = np.empty(n, np.complex128)
    with acc.kernels():
        turned = np.exp(-2j * np.pi * np.arange(n // 2) / n) * odd
        out[: n // 2] = even + turned
        out[n // 2 :] = even - turned
    return out


def test_fft(agree):
    x = RANDOM.random(16)
    np.testing.assert_allclose(agree(fft, x, on=GPU, tolerance=100), np.fft.fft(x))


def life(board, generations):
    n, m = board.shape
    for _ in range(generations):
        new = np.empty((n, m), dtype=board.dtype)
        for i in acc.parallel_loop(n):
            for j in acc.loop(m):
                near = -int(board[i, j])
                for di in (-1, 0, 1):
                    for dj in (-1, 0, 1):
                        near += board[(i + di) % n, (j + dj) % m]
                new[i, j] = near == 3 or (board[i, j] and near == 2)
        board = new
    return board


def test_life(agree):
    agree(life, RANDOM.random((7, 9)) < 0.4, 3, on=CPU)


def wave(u, previous, speed, steps):
    following = np.zeros_like(u)
    with acc.kernels():
        for _ in range(steps):
            around = u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1]
            following[1:-1, 1:-1] = 2 * u[1:-1, 1:-1] - previous[1:-1, 1:-1] + speed**2 * around
            following[0, :] = following[-1, :] = 0
            previous[:] = u
            u[:] = following
    return np.abs(u).max()


def test_wave(agree):
    u = RANDOM.random((6, 7), np.float32)
    agree(wave, u, u.copy(), 0.3, 4, on=CPU + GPU)


def softmax_layer(x, weights, bias):
    with acc.kernels():
        z = np.maximum(x @ weights + bias, 0)
        e = np.exp(z - z.max(axis=1, keepdims=True))
        x = e / e.sum(axis=1)[:, np.newaxis]
        x = x * 2
    return x, z


def test_softmax_layer(agree):
    shapes = (5, 4), (4, 3), 3
    agree(softmax_layer, *(RANDOM.random(each, np.float32) for each in shapes), on=GPU, tolerance=8)


def thomas(lower, diagonal, upper, rhs):
    """One tridiagonal system for each row of `rhs`."""
    n = rhs.shape[1]
    for system in acc.parallel_loop(rhs.shape[0]):
        c, d = np.empty(n), rhs[system]
        c[0], d[0] = upper[0] / diagonal[0], d[0] / diagonal[0]
        for i in range(1, n):
            m = diagonal[i] - lower[i] * c[i - 1]
            c[i], d[i] = upper[i] / m, (d[i] - lower[i] * d[i - 1]) / m
        for i in range(n - 2, -1, -1):
            d[i] -= c[i] * d[i + 1]


def test_thomas(agree):
    lower, diagonal, upper = RANDOM.random((3, 6))
    agree(thomas, lower, diagonal + 3, upper, RANDOM.random((9, 6)), on=CPU + GPU)


def lorenz(state, sigma=10.0, rho=28.0, beta=8 / 3):
    x, y, z = state
    return sigma * (y - x), x * (rho - z) - y, x * y - beta * z


def ensemble(slope, states, dt, steps):
    for member in acc.parallel_loop(len(states)):
        s = states[member, 0], states[member, 1], states[member, 2]
        for _ in range(steps):
            k = slope(s)
            k = slope((s[0] + dt / 2 * k[0], s[1] + dt / 2 * k[1], s[2] + dt / 2 * k[2]))
            s = s[0] + dt * k[0], s[1] + dt * k[1], s[2] + dt * k[2]
        states[member] = s


def test_ensemble(agree):
    agree(ensemble, lorenz, RANDOM.random((11, 3)), 0.01, 5, on=CPU)


def median_filter(image, radius):
    out = np.zeros(image.shape, image.dtype)
    for i in acc.parallel_loop(image.shape[0]):
        window = np.empty((2 * radius + 1) ** 2, image.dtype)
        for j in range(image.shape[1]):
            count = 0
            for row in image[max(i - radius, 0) : i + radius + 1]:
                for value in row[max(j - radius, 0) : j + radius + 1]:
                    at = count
                    while at > 0 and window[at - 1] > value:
                        window[at] = window[at - 1]
                        at -= 1
                    window[at] = value
                    count += 1
            out[i, j] = window[count // 2]
    return out


def test_median_filter(agree):
    agree(median_filter, RANDOM.integers(0, 256, (6, 5), np.uint8), 1, on=CPU + GPU)


def k_means(points, centres, rounds):
    for _ in range(rounds):
        sums, counts = np.zeros_like(centres), np.zeros((len(centres), 1))
        for i in acc.parallel_loop(len(points)):
            nearest = ((centres - points[i]) ** 2).sum(axis=1).argmin()
            for d in range(points.shape[1]):
                with acc.atomic():
                    sums[nearest, d] += points[i, d]
            with acc.atomic():
                counts[nearest, 0] += 1
        centres = sums / np.maximum(counts, 1)
    return centres


def test_k_means(agree):
    points = RANDOM.integers(0, 50, (30, 2)).astype(float)
    agree(k_means, points, points[:3].copy(), 2, on=CPU + GPU)
