"""Each way of reshaping a nest, against plain Python. The numbers are small and whole, so that
every order of operations gives the same result."""

import os
import random

import numpy as np
import pytest
from on_devices import use
from other_cpus import with_registers

import pragmacc as acc
from pragmacc.backends.cpu import KNOWN_CPUS

SEEDS = range(int(os.environ.get("PRAGMACC_TEST_SEEDS", "4")))
CPUS = os.environ.get("PRAGMACC_TEST_CPUS", "x86-64-v4").split()
SHAPES = [(0, 3, 2), (1, 1, 1), (5, 9, 0), (2, 40, 3), (7, 35, 19), (133, 10, 2), (3, 2100, 9)]


def product(c, a, b):
    for i in acc.parallel_loop(c.shape[0]):
        for j in acc.loop(c.shape[1]):
            total = c[i, j]
            for k in range(1, b.shape[0]):
                total += a[i, k] * b[k, j]
            c[i, j] = total


def product_in_place(c, a, b):
    for i in acc.parallel_loop(c.shape[0], collapse=2):
        for j in range(c.shape[1]):
            for k in range(b.shape[0]):
                c[i, j] += a[i, k] * b[k, j]


def distances(c, a, b):
    rows = b.T.copy()
    for i in acc.parallel_loop(c.shape[0]):
        for j in acc.loop(c.shape[1]):
            total = 0.0
            for k in range(a.shape[1]):
                total += abs(a[i, k] - rows[j, k])
            c[i, j] = total


def nearest(c, a, b):
    points = b.T.copy()
    for j in acc.parallel_loop(len(points)):
        least = 1e9
        for i in range(len(a)):
            distance = 0.0
            for k in range(a.shape[1]):
                distance += (points[j, k] - a[i, k]) ** 2
            least = min(least, distance)
            c[i, j] = least


def row_sums(c, a, b):
    for i in acc.parallel_loop(len(c)):
        total = 0.0
        for j in acc.loop(c.shape[1]):
            total += c[i, j] * b[-1, j]
        a[i, 0] = total


def running_sums(c, a, b):
    before = c.copy()
    for i in acc.parallel_loop(len(c)):
        total = 0.0
        if i % 5 != 2:
            for j in range(1, c.shape[1]):
                total += before[i, j] * j - before[i, j - 1]
                c[i, j] = total


def window(c, a, b):
    before = c.copy()
    for i in acc.parallel_loop(1, c.shape[0] - 1):
        for j in acc.loop(c.shape[1] - 1):
            total = 0.0
            for u in range(-1, 2):
                for v in range(2):
                    total += before[i + u, j + v] * (u + 2 * v)
            c[i, j] = total


def two_histograms(c, a, b):
    counts, most = np.zeros(8), np.zeros(8)
    for i in acc.parallel_loop(c.shape[0], reduction={"+": counts, "max": most}):
        for j in acc.loop(c.shape[1]):
            place = int(c[i, j] * 3 + j) % 8
            counts[place] += 1
            if j != 4:
                counts[7 - place] += c[i, j]
            most[place] = max(most[place], i + j)
    c += (counts * np.arange(8) + most).sum()


def plain_inner_loops(c, a, b):
    for i in acc.parallel_loop(len(c)):
        for j in range(c.shape[1]):
            for k in range(len(b)):
                c[i, j] += a[i, k] * b[k, j]


def carried_along_rows(c, a, b):
    for i in acc.parallel_loop(len(c)):
        for j in range(1, c.shape[1]):
            c[i, j] += c[i, j - 1]
        count, mixed = 0, 1
        for j in range(c.shape[1]):
            count += int(c[i, j]) & 3
        for j in range(c.shape[1]):
            mixed = (mixed * 3 + j) & 255
            c[i, j // 2] = mixed + count


def breaking(c, a, b):
    for i in acc.parallel_loop(len(c)):
        for j in acc.loop(c.shape[1]):
            x, y, k = c[i, j], 1.0, -1
            for k in range(j % 9):
                x += k
                if x > 14:
                    break
                if x == 5:
                    continue
                y += x
                if y > 25:
                    y = -y
                    break
            c[i, j] = 100 * y + k


def two_walks(c, a, b):
    for j in acc.parallel_loop(b.shape[1]):
        total, scale, count = 1.0, b[0, j], 0
        for k in range(len(b)):
            total += b[k, j]
            count += b[k, j] > 3
        shift = total * 2 + count
        for i in range(1, len(c)):
            c[i, j] += c[i - 1, j] + shift * scale
        b[0, j] = total


def transposition(c, a, b):
    turned = c.T.copy()
    for i in acc.parallel_loop(c.shape[0]):
        for j in acc.loop(c.shape[1]):
            c[i, j] += turned[j, i] * j


def interleaved(c, a, b):
    flat = c.reshape(c.size)
    for i in acc.parallel_loop(len(flat) // 3):
        if flat[3 * i] > 2:
            flat[3 * i + 1] = flat[3 * i + 2] - i
        flat[3 * i] += 1


def complex_orbits(c, a, b):
    z = (b[0] + 1j * b[-1]).copy()
    total = 1j
    for j in acc.parallel_loop(len(z)):
        w = z[j]
        while abs(w.real) + abs(w.imag) < 40:
            w = w * (1 + 1j) + 1 if w.real > 0 else w + 3
        z[j] = w
        total += w
    b[0] = z.real
    b[-1] = z.imag + total.real - total.imag


# A nest, whether it needs rows in `b`, and what the compiler should say of it.
NESTS = [
    (product, False, "4 iterations of another loop at once, reading packed copies"),
    (product_in_place, False, "4 iterations of another loop at once, reading packed copies"),
    (distances, False, "reading packed copies"),
    (nearest, False, "reading packed copies"),
    (row_sums, True, "4 iterations of another loop at once"),
    (running_sums, False, "vectorized with 8 lanes"),
    (window, False, "4 iterations of another loop at once"),
    (two_histograms, False, ""),
    (plain_inner_loops, False, "4 iterations of another loop at once, reading packed copies"),
    (carried_along_rows, False, "vectorized with"),
    (breaking, False, "vectorized with"),
    (two_walks, True, "blocked for the cache, 8 at a time"),
    (transposition, False, "blocked for the cache, 16 at a time"),
    (interleaved, False, "vectorized with"),
    (complex_orbits, True, "vectorized with"),
]


def agree(compiled, plain, arrays):
    ours, theirs = ([array.copy() for array in arrays] for _ in range(2))
    compiled(*ours), plain(*theirs)
    for found, expected in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(
    ("nest", "needs_rows", "remark"), NESTS, ids=[n[0].__name__ for n in NESTS]
)
def test_nest(nest, needs_rows, remark, cpu, restore_device, monkeypatch):
    use("multicore")
    with_registers(monkeypatch, cpu)
    compiled, numbers = acc.jit(nest), np.random.default_rng(0)
    for n, m, p in SHAPES:
        shapes = (n, m), (n, p or needs_rows), (p or needs_rows, m)
        arrays = [numbers.integers(0, 8, [*map(int, shape)]).astype(float) for shape in shapes]
        agree(compiled, nest, arrays)
    if cpu == "x86-64-v4":
        assert remark in compiled.explain(*arrays)


def test_a_scalar_loop_takes_subscripts_from_either_end_and_checks_them(restore_device):
    @acc.jit
    def tally(counts, places):
        total = 0
        for i in acc.parallel_loop(len(places), reduction={"+": (counts, total)}):
            counts[places[i]] += 1
            total += places[i]
        return total

    use("multicore")
    for length in (0, 3, 4, 9, 5003):
        counts, places = np.zeros(5, int), np.random.default_rng(0).integers(-5, 5, length)
        assert tally(counts, places) == places.sum()
        assert counts.tolist() == np.bincount(places % 5, minlength=5).tolist()
    for place, outside in [(1, 5), (2, -6), (-1, 5)]:
        places = np.zeros(7, int)
        places[place] = outside
        with pytest.raises(IndexError):
            tally(counts, places)


def test_a_walk_too_long_to_pack(restore_device):
    use("multicore")
    numbers = np.random.default_rng(0)
    c, a, b = (numbers.integers(0, 8, s).astype(float) for s in [(5, 20), (5, 17000), (17000, 20)])
    expected = c + a[:, 1:] @ b[1:]
    acc.jit(product)(c, a, b)
    np.testing.assert_array_equal(c, expected)


def subscript(generator):
    """An index into `n` elements, with kinks."""
    x = generator.choice(["j", "j + v", "j - 2 * v", "2 * j", "j + s", "j - s + v", "n - j"])
    inside = [
        f"({x}) % n",
        f"({x} + n - 1) % n",
        f"min(max({x}, 0), n - 1)",
        f"({x} if {x} < n else 1) % n",
        f"(0 if {x} == 3 else {x}) % n",
        f"(({x}) // (s + 1) + ({x}) % (s + 1)) % n",
        f"({x}) % n - n",
        f"max(min({x}, n - 1), -n)",
    ]
    return generator.choice(inside)


@pytest.mark.parametrize("seed", SEEDS)
def test_subscripts_with_kinks(seed, restore_device, monkeypatch, tmp_path):
    use("multicore")
    generator = random.Random(seed)
    with_registers(monkeypatch, generator.choice(list(KNOWN_CPUS)))
    loop = """
    for j in acc.parallel_loop(-2, len(out) - 2):
        for v in range(-1, 2):
            out[j + 2] += a[{}] * (v + 2) - a[{}]
        total += out[j + 2]"""
    loops = "".join(loop.format(subscript(generator), subscript(generator)) for _ in range(3))
    text = f"def run(out, a):\n    n, s, total = len(a), int(a[0]), 0{loops}\n    a[0] = total\n"
    (path := tmp_path / "kinks.py").write_text(text)
    exec(compile(text, path, "exec"), names := {"acc": acc})
    compiled, numbers = acc.jit(names["run"]), np.random.default_rng(seed)
    for count, n in [(0, 2), (5, 2), (70, 70), (150, 41), (90, 200)]:
        agree(compiled, names["run"], [np.zeros(count, int), numbers.integers(0, 60, n)])
