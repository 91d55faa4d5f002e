"""Control flow, variables, tuples and calls, against plain Python."""

from collections import namedtuple
from types import SimpleNamespace

import numpy as np
import pytest

import pragmacc as acc

Point = namedtuple("Point", "x y")
SETTINGS = SimpleNamespace(scale=2.5, modes={"fast": 3})
NEIGHBOURS = ((0, 1), (1, 0), (-1, 0))
WEIGHTS = np.array([0.25, 0.5, 0.25])


def test_jumps(agree):
    def f(a, target):
        skipped = 0
        for i in range(a.shape[0]):
            for j in range(a.shape[1]):
                if a[i, j] < 0:
                    skipped += 1
                    continue
                if a[i, j] == target:
                    return i, j, skipped
                if a[i, j] > 50:
                    break
            else:
                skipped += 100
        k = 0
        while True:
            k += 3
            if k % 2:
                continue
            if k > target:
                break
        while k > 0:
            k -= 5
        else:
            k *= 2
        return -1, k, skipped

    a = np.array([[1, -2, 3], [99, 7, 5], [-1, 7, 8]])
    for target in (3, 7, 5, 40):
        agree(f, a, target)


def test_ranges_and_other_iterables(agree):
    def f(a, start, stop, step):
        h = 0
        for i in range(start, stop, step):
            h = h * 3 + i
        for i in reversed(range(start, stop, 2)):
            h = h * 3 + i
        for i in range(stop, start, -3):
            h = h * 2 - i
        for n, (x, row) in enumerate(zip(a[0], a.T, strict=True), 5):
            h += n * x + row[-1]
        for dx, dy in NEIGHBOURS:
            h = h * 2 + dx - dy
        for i, j in np.ndindex(a.shape):
            h += i * a[i, j] - j
        for k in [2, 7]:
            h -= k
        return h, sum(x * x for x in a[1]), max(a[0]), any(x > 4 for x in a[1]), all(a[0])

    a = np.arange(6).reshape(2, 3)
    for bounds in [(0, 7, 1), (7, -2, -2), (3, 3, 5), (-5, 6, 4), (2, 9, -1)]:
        agree(f, a, *bounds)
    assert agree(f, a, 0, 5, 0) is ValueError


def test_conditions(agree):
    def f(a, i, x):
        safe = 0 <= i < len(a) and a[i] > 1
        picked = a[i] if -len(a) <= i < len(a) else -1.0
        if (twice := 2 * i) > 4 or not x:
            picked += twice
        return safe, picked, i or 7, x and 2.5, i in (1, 5), i not in [2], a.shape == (i,)

    for i in (-9, -1, 0, 1, 3, 5):
        agree(f, np.array([1.0, 2.0, 3.0]), i, i / 4)


def test_a_name_may_change_its_type_between_uses(agree):
    def f(n, a, out=None):
        if out is None:
            out = np.zeros(n)
        i = n - 1
        out[i] = a[0] if a.ndim == 1 else a[0, 0]
        n = n / 2
        i = (n, n)
        return out, i

    agree(f, 3, np.ones(2))
    agree(f, 3, np.ones((2, 2)), np.ones(4))


def test_a_variable_that_is_assigned_later_in_the_loop(agree):
    def f(a):
        for i in range(len(a)):
            if i > 0:
                a[i] += previous  # noqa: F821
            previous = a[i] * 2  # noqa: F841
        return i

    agree(f, np.ones(4, np.float32))
    assert agree(f, np.ones(0, np.float32)) is UnboundLocalError


def test_tuples(agree):
    def f(p, k, a):
        x, y = p
        x, y = y, x + y
        first, *rest = a.shape
        (u, v), w = a[0, :2], Point(y=k, x=2.0)
        state = (0, 1.5)
        for _ in range(3):
            state = (state[0] + 1, state[1] * 2)
        a[0, 0], a[0, 1] = a[0, 1], a[0, 0]
        return x, y, p.x, first, rest[0], u, v, w.y, state, (1, 2.5, 4.0)[k] * 1.0, (*p, 1)[::-1]

    for k in (1, -1):
        agree(f, Point(1.5, 2.0), k, np.arange(6.0).reshape(2, 3))
    assert agree(f, Point(1.5, 2.0), 3, np.ones((2, 3))) is IndexError


def test_assert_and_raise(agree):
    def f(n):
        assert n != 1, "not one"
        if n == 2:
            raise ValueError("not two")
        if n > 3:
            return n
        raise NotImplementedError

    assert [agree(f, n) for n in (1, 2, 3, 4)] == [
        AssertionError,
        ValueError,
        NotImplementedError,
        4,
    ]
    with pytest.raises(ValueError, match=r"test_statements.py:\d+:13: error: not two\n +raise"):
        acc.jit(f)(2)


@acc.jit
def scaled(x, by=2, *, plus=0.5):
    return x * by + plus


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    if n == 0:
        return True
    return is_odd(n - 1)


def is_odd(n):
    if n != 0:
        return is_even(n - 1)
    return False


def quicksort(a):
    if len(a) < 2:
        return
    last = 0
    for i in range(1, len(a)):
        if a[i] < a[0]:
            last += 1
            a[i], a[last] = a[last], a[i]
    a[0], a[last] = a[last], a[0]
    quicksort(a[:last])
    quicksort(a[last + 1 :])


def test_calls_and_recursion(agree):
    def apply(function, *values):
        return function(*values)

    def f(a, n):
        quicksort(a)
        return scaled(n), scaled(a[0], plus=1, by=n), apply(fibonacci, n), is_even(n), scaled(a)

    agree(f, np.random.default_rng(0).random(40, np.float32), 11)


def test_globals_and_closures(agree):
    shift = 3

    def smooth(a, i):
        return sum(WEIGHTS[k] * a[i + k - 1] for k in range(3))

    def f(a):
        return smooth(a, 1) * SETTINGS.scale + shift + SETTINGS.modes["fast"] + WEIGHTS.sum()

    agree(f, np.arange(4.0))
    agree(lambda x, größe: x * größe + shift, 2, 4.5)
