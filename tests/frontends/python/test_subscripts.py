"""Indices raise exactly when Python's do, and cost nothing in loops where they can be foreseen."""

import itertools
import re

import numpy as np
import pytest

import pragmacc as acc


def test_exactly_the_accesses_that_run_are_checked(agree):
    def f(a, which, n, k):
        total = 0
        if which == 0:
            for i in range(n):
                for j in range(i):
                    total += a[i + j + k]
        elif which == 1:
            for i in range(n):
                if i > k and i != n - 1:
                    total += a[i - k]
        elif which == 2:
            for i in range(-2, n, 3):
                total += a[i * k]
        elif which == 3:
            for i in range(n):
                for _ in range(k - i):
                    total += a[2 * i - 1]
        elif which == 4:
            for i in range(n):
                if i == k:
                    break
                total += a[i]
        elif which == 5:
            for i in range(n):
                total += a[(i + k) % n] + a[(i - 1) % n] + a[i // 2] + a[min(max(i - k, 0), 4)]
        else:
            for i in range(n):
                assert i < k
                total += a[i]
        return np.int64(total)

    for case in itertools.product(range(7), range(-1, 9), range(-7, 8)):
        agree(f, 10 ** np.arange(5), *case)


def test_huge_indices_do_not_wrap_into_range(agree):
    def f(a, n, scale, shift):
        for i in range(n):
            a[i * scale + shift] = 1

    compiled = acc.jit(f)
    for arguments in [(5, 2**62, 0), (9, 1, 2**63 - 4), (2**61 + 1, 8, 0), (3, -(2**63), 1)]:
        with pytest.raises(IndexError):
            compiled(np.zeros(4), *arguments)


def test_an_index_from_data_writes_nothing_outside(device):
    @acc.jit
    def scatter(a, where):
        for i in acc.parallel_loop(len(where)):
            a[where[i]] = 1

    whole = np.zeros(12)
    scatter(whole[4:8], np.array([0, -1]))
    for bad in (4, -5):
        with pytest.raises(IndexError, match=r"out of bounds for axis 0 of 'a'\n +a\[where"):
            scatter(whole[4:8], np.array([0, bad] * 20))
    assert list(np.flatnonzero(whole)) == [4, 7]


def kernels_of(function, *arguments):
    """The text of each compute construct."""
    acc.set_device_type("multicore")
    text = function.ir(*arguments, stage="acc")
    return [each[0] for each in re.finditer(r"(?ms)^( *)acc\.parallel .*?^\1}", text)]


def is_clean(text):
    return "cf.assert" not in text and "arith.select" not in text


def element(row, k):
    return row[k]


def test_affine_indices_leave_nothing_in_the_loop(restore_device):
    @acc.jit
    def f(out, a, flat, n, m, r):
        for i in acc.parallel_loop(r, n - r):
            for j in acc.loop(m):
                total = flat[i * m + j] + flat[-1 - j] + a[n - 1 - i, j // 2] + element(a[i], j)
                for d in range(-r, r + 1):
                    total += a[i + d, j]
                if j > 0:
                    total += a[i, j - 1]
                out[i, j] = total

    a = np.zeros((4, 4))
    assert is_clean(kernels_of(f, a.copy(), a, np.zeros(16), 4, 4, 1)[0])


def test_only_an_unknown_sign_makes_a_second_version(restore_device):
    @acc.jit
    def f(a, b, low):
        for i in acc.parallel_loop(len(a)):
            a[i] = b[i - 1]
        for i in acc.parallel_loop(low, len(a)):
            a[i] = b[i]

    periodic, hopeful, general = kernels_of(f, np.zeros(4), np.zeros(4), 0)
    assert is_clean(hopeful) and not is_clean(general) and "cf.assert" not in periodic


def test_boundscheck_false_still_counts_from_the_end(restore_device):
    @acc.jit(boundscheck=False)
    def f(a, where):
        return a[where[0]]

    assert f(np.arange(5), np.array([-2])) == 3
    assert "cf.assert" not in f.ir(np.arange(5), np.array([-2]), stage="acc")
