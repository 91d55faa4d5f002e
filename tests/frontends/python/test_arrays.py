"""Views, array expressions and allocation, against NumPy."""

import ctypes
import itertools

import numpy as np
import pytest

import pragmacc as acc

RANDOM = np.random.default_rng(5)


def test_every_slice(agree):
    def f(a, start, stop, step):
        dynamic = a[start:stop:step], a[start:], a[:stop], a[::step], a[start:stop:-1]
        return dynamic, a[1:-1], a[-2:], a[:3], a[::-2], a[4:1:-1], a[7:], a[-9:-1:3]

    for size, start, stop in itertools.product(
        (0, 1, 5), (-7, -2, 0, 3, 2**63 - 1), (-7, -1, 2, 9)
    ):
        for step in (1, 2, -1, -3):
            agree(f, np.arange(size), start, stop, step)
    assert agree(f, np.arange(3), 0, 1, 0) is ValueError


@pytest.mark.parametrize("layout", [lambda a: a, np.asfortranarray, lambda a: a[::-1, :, ::2]])
def test_views_write_through(agree, layout):
    def f(a, i):
        plane = a[i]
        plane[1:, -1] = -1
        plane.T[0, ::2] += 100
        a[..., 1][0] = 7, 8, 9
        column = a[:, None, 2, 0]
        column[-1, 0] = 55
        return plane, a.transpose(2, 0, 1)[1], column, a.shape, a.size, a.ndim, len(plane[0])

    for i in (1, -2):
        agree(f, lambda i=i: (layout(np.arange(24).reshape(2, 3, 4)), i))
    assert agree(f, lambda: (layout(np.arange(24).reshape(2, 3, 4)), 2)) is IndexError


def test_expressions_broadcast_and_keep_types(agree):
    def f(a, x, k):
        a[1:-1] = 2.0 * a[1:-1] - x / 3
        a *= np.sqrt(np.abs(x))[None, :]
        a[a > 0.5] = 0.25
        a[a < 0] *= np.max([2, -1])
        np.add(a[0], 1, out=a[1])
        mixed = np.where(k > 1, x, -x) + k, x[k], (k % 2 == 0) & ~(x < 0), -k * 2, x.astype(np.int8)
        return (
            mixed,
            x[:, None] * x,
            np.outer(k, k),
            np.maximum(a, 0.1).T,
            a - a[:, :1].copy()[:, 0, None],
        )

    a, x = RANDOM.random((4, 3), np.float32), RANDOM.normal(size=3).astype(np.float32)
    agree(f, a, x, np.array([2, -1, 0], np.int16))
    assert agree(f, a, x[:2], np.array([0, 1], np.int16)) is ValueError
    assert agree(f, a, x, np.array([0, 3, 1], np.int16)) is IndexError


def test_axes_of_one_element_broadcast(agree):
    def f(a, column, row, k):
        a += column * row
        rolled = np.roll(a, k, axis=1), np.roll(a + 1, (1, -k), (0, 1)), np.roll(a[0], 5)
        return a - a[:, k : k + 1], a[-1:] * a, row + column, rolled

    for k in (0, 2):
        agree(f, RANDOM.random((2, 3)), RANDOM.random((2, 1)), RANDOM.random((1, 3)), k)


def bump(a):
    a += 1
    return a


def test_overlap_reads_before_it_writes(agree):
    def f(a, b, m):
        a[1:] = a[:-1] + b[1:]
        a[:] = a[::-1]
        b += b[0]
        m[:] = m.T
        m -= m[0]
        m[1] = m[0] * m[1] + m[:, 1]
        m[0] = m @ m[0]
        a[:2], b[:2] = b[:2] + 0, a[:2] + 0
        return (a * 2) + bump(a)

    m = np.arange(9.0).reshape(3, 3)
    agree(f, np.arange(5.0), np.ones(5), m)
    agree(f, lambda: (a := np.arange(6.0), a, m.copy()))
    agree(f, lambda: ((a := np.arange(6.0))[1:], a[:-1], m.copy()))


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_reductions(agree, dtype):
    def f(a, x):
        whole = (
            a.sum(),
            np.prod(x),
            a.min(),
            np.max(a + 1),
            a.mean(),
            a.std(),
            np.var(x),
            a.argmax(),
            np.argmin(x),
        )
        tests = (a > 3).any(), np.all(a), np.count_nonzero(a > 2), np.linalg.norm(a), (a > 2).sum()
        axes = a.sum(axis=0), a.max(-1), a / a.sum(1, keepdims=True), a.argmin(axis=0)
        return whole, tests, axes, x @ x, a @ x, np.dot(a, a.T), x.dot(a.T), (a + 1) @ (a.T * 2)

    a = RANDOM.integers(1, 9, (4, 3)).astype(dtype)
    agree(f, a, a[0], tolerance=2)
    assert agree(f, a[:0], a[0]) is ValueError


def test_nan_in_reductions(agree):
    agree(
        lambda a: (a.max(), np.min(a), a.argmax(), max(a), min(a)),
        np.array([1, np.nan, 3, -np.inf]),
    )


def test_creation(agree):
    def f(a, n):
        e = np.empty((n, 2), dtype=a.dtype)
        e.fill(3)
        like = np.zeros_like(a), np.ones_like(a, np.int8), np.full_like(a, 2.5), np.eye(n)
        ranges = np.arange(n), np.arange(1, n, 0.5), np.arange(n, 0, -2), np.linspace(0, 1, n)
        listed = np.array([[1, n], [2.5, 4]]), np.array((a[0], a[1])), np.zeros(n, bool)
        shapes = a.reshape(3, -1), a[1].reshape((1, 3)), a.T.flatten(), a.ravel()[::2]
        return e, np.full((2, n), 7), np.ones(n, "complex64"), like, ranges, listed, shapes

    for n in (0, 1, 4):
        agree(f, np.arange(6, dtype=np.float32).reshape(2, 3), n)
    assert agree(f, np.ones((2, 3), np.float32), -1) is ValueError
    assert agree(f, np.ones((2, 3), np.float32), 2**62) is ValueError


def test_arrays_of_complex_numbers_truths_and_no_dimensions(agree):
    def f(z, flags, cell):
        z[1:] *= z[:-1].conj()
        flags[0] = not flags[1]
        cell[()] += z[0].real
        return abs(z) * z.imag, z.sum(), z.real, flags ^ True, cell * 2

    agree(f, np.array([1 + 2j, 3j, -4]), np.array([True, True]), np.array(1.5), tolerance=2)


def doubled(a, fail):
    fresh = a * 2
    assert not fail
    return fresh[1:], a


def churn(x, steps, fail):
    old = x
    for step in range(steps):
        scratch = np.zeros(len(x) + step % 2)
        old, x = x, x + scratch[0] + 1
        tail, same = doubled(x, fail and step == steps - 1)
        if step % 3 == 0:
            x = same - tail[0] / 4
    return x, old


class _Heap(ctypes.Structure):
    _fields_ = [(f"field{n}", ctypes.c_size_t) for n in range(10)]


def bytes_in_use():
    (mallinfo := ctypes.CDLL(None).mallinfo2).restype = _Heap
    heap = mallinfo()
    return heap.field4 + heap.field7


def test_arrays_are_freed_also_on_errors(agree):
    for steps in (0, 1, 7):
        agree(churn, np.arange(4.0), steps, False)
    compiled, x = acc.jit(churn), np.zeros(100_000)
    compiled(x, 1, False)
    before = bytes_in_use()
    compiled(x, 20, False)
    with pytest.raises(AssertionError):
        compiled(x, 20, True)
    assert bytes_in_use() - before < x.nbytes / 2
