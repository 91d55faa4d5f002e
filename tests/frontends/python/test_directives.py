"""Directives in compiled functions, against plain Python on each device."""

import math

import numpy as np
import pytest

import pragmacc as acc

RANDOM = np.random.default_rng(7)


def test_reductions_are_inferred(agree):
    def f(a, k, flags):
        count, flagged, total, product, least, most = 0, 1, 0, 1.0, math.inf, 0
        bits, found, every, last = np.uint8(0), False, True, -1
        for i in acc.parallel_loop(len(a)):
            count += 1
            if a[i] > 1e9:
                count += 1
            if flags[i]:
                flagged += 1
                last = max(i, last)
            total = total + i
            product *= 2.0 if a[i] > 0.9 else 1.0
            if a[k[i]] < least:
                least = a[k[i]]
            most = max(most, k[i])
            bits ^= k[i]
            found = found or a[k[i]] > 0.5
            if a[i] < 0:
                every = False
        return count, flagged, total, product, least, int(most), bits, found, every, last

    k = RANDOM.permutation(30).astype(np.uint8)
    agree(f, RANDOM.random(30), k, k % 3 == 0, on="all")


def test_named_reductions_and_private_arrays(agree):
    def f(a, v, scratch, rows):
        top, z, t, shift = np.uint32(0), 0j, 0.0, 2
        for i in acc.parallel_loop(100, reduction={"+": (v, z), "max": top}, firstprivate=shift):
            v[i % 5] += 1
            z += complex(i, shift)
            top = max(top, np.uint32(i * 40_000_000))
        for i in acc.parallel_loop(len(a), gang=True, private=(scratch, t)):
            for j in acc.loop(10, vector=True):
                scratch[j] = j + 1
            t = 0.0
            for j in acc.loop(10, vector=True, reduction={"+": t}):
                t += scratch[9 - j]
            rows[i] = t
        return top, z, v.copy()

    def without_scratch(a, v, rows):
        return f(a, v, np.empty(10), rows)

    agree(without_scratch, np.zeros(4), np.zeros(5, np.int32), np.zeros(4), on="all")


def test_temporaries_and_sequential_loops_are_private(agree):
    def f(a, b, c, most):
        for i in acc.parallel_loop(len(a)):
            t = a[i] * 2
            if t > 1.5:
                continue
            for j in range(most):  # noqa: B007
                t = t * t + 0.3
                if t > 2:
                    break
            local = np.zeros(3)
            local[i % 3] = t
            row = c[i]
            row[:] = local * 2 + row
            b[i] = j + local.sum()

    agree(f, RANDOM.random(20), np.zeros(20), np.ones((20, 3)), 6, on="all")


def test_steps_of_any_sign(agree):
    def f(a, start, stop, step):
        for i in acc.parallel_loop(start, stop, step):
            a[i] += i

    for bounds in [(0, 9, 2), (8, -1, -3), (4, 4, 1), (5, 2, 1), (-4, 3, 1), (-1, -9, -2)]:
        agree(f, np.zeros(9), *bounds, on="all")
    assert agree(f, np.zeros(9), 0, 11, 5, on="all") is IndexError


def test_schedules(agree):
    def f(a, b, gangs):
        n, m = a.shape
        for i in acc.parallel_loop(n, collapse=2, num_gangs=gangs, vector_length=32):
            for j in range(m):
                a[i, j] += i * m + j
        for i in acc.parallel_loop(n, tile=(2, "*"), device_type={"nvidia": {"vector_length": 64}}):
            for j in acc.loop(a.shape[1]):
                b[j, i] = a[i, j]
        with acc.parallel(num_gangs=3, num_workers=2):
            for i in acc.loop(n, gang={"static": 1}):
                for j in acc.loop(m, worker=True, seq=False):
                    a[i, j] *= 2

    agree(f, np.ones((5, 7)), np.zeros((7, 5)), 4, on="all")


def test_kernels_and_serial_keep_the_order_that_matters(agree):
    def f(a, b, m):
        with acc.kernels():
            for i in range(1, len(a)):
                a[i] = a[i - 1] + 1
            b[1:] = b[:-1] + a[1:]
            m[:] = 2 * m + b[: m.shape[1]]
            total = np.sum(m * m) + np.dot(a, b)
            b[0] = total
        for i in acc.kernels_loop(len(a)):
            if a[i] > 3:
                break
            a[i] = -1
        found = 0
        for i in acc.serial_loop(len(a), copy=found):
            found = found * 2 + (a[i] > 0)
        return total, int(found)

    agree(f, np.zeros(9), np.arange(9.0), np.ones((3, 4)), on="all")


def test_an_array_from_a_construct_outlives_it(agree):
    def f(u, steps):
        for _ in range(steps):
            with acc.kernels():
                change = np.roll(u, 1) - u
                u = u + change / 2
        return u, change

    agree(f, np.arange(6.0), 3, on=["sim"])


def test_data_regions(agree):
    def f(a, b, whole, steps):
        total = 0.0
        with acc.data(copy=(a, b)), acc.data(copy=whole[:2, :2]):
            for step in range(steps):
                for i in acc.parallel_loop(1, len(a) - 1, present=(a, b)):
                    b[i] = a[i - 1] + a[i + 1]
                a, b = b, a
                if step == 3:
                    break
            for i in acc.parallel_loop(2):
                for j in acc.loop(2):
                    whole[i, j] = a[1 + i + j]
                    total += whole[i, j]
            if steps == 2:
                return -total
        return total

    for steps in (1, 2, 9):
        agree(f, np.arange(8.0), np.arange(8.0), np.zeros((3, 4)), steps, on="all")


def test_unstructured_data_and_queues(agree):
    def f(a, n):
        b, scale = np.empty_like(a), 2.0
        acc.enter_data(copyin=(a, scale), create=b[:n], async_=1)
        for i in acc.parallel_loop(n, async_=1, default="present"):
            b[i] = a[i] * scale
        for i in acc.parallel_loop(n, async_=2, wait=1, if_=True):
            a[i] += b[i]
        acc.update(self=b[:n], async_=2)
        acc.wait(1, 2)
        acc.exit_data(copyout=a, delete=(b[:n], scale), finalize=True)
        acc.wait()
        return b[:n].sum()

    agree(f, np.arange(8.0), 5, on="all")


def test_clauses_really_move_data(restore_device):
    @acc.jit
    def f(kept, returned, strided):
        with acc.serial(copyin=kept, copyout=returned[1:3], copy=strided[::2]):
            kept[0] = returned[1] = returned[2] = strided[2] = 5

    acc.set_device_type("sim")
    kept, returned, strided = np.zeros((3, 4))
    f(kept, returned, strided)
    assert [list(x) for x in (kept, returned, strided)] == [[0] * 4, [0, 5, 5, 0], [0, 0, 5, 0]]


def test_atomics(agree):
    def f(keys, counts, top, chosen, z):
        cursor, total = 0, 0
        for i in acc.parallel_loop(len(keys), copy=cursor):
            with acc.atomic():
                counts[keys[i], 0] += 1
            with acc.atomic():
                top[0] = max(top[0], keys[i] * 0.5)
            with acc.atomic():
                total = keys[i] + total
            with acc.atomic():
                z[0] -= 1j
            with acc.atomic():
                top[1] = 7
            with acc.atomic():
                seen = top[2]
            if keys[i] > seen:
                with acc.atomic():
                    slot = cursor
                    cursor += 1
                chosen[slot] = keys[i]
        return cursor, int(total), chosen.sum()

    def g(keys, counts, top, z):
        return f(keys, counts, top, np.zeros(len(keys)), z)

    keys, counts = RANDOM.integers(0, 4, 50), np.zeros((4, 2), np.int32)
    agree(g, keys, counts, np.array([0, 0, 1.0]), np.zeros(1, complex), on="all")


@acc.routine(vector=True)
def row_total(row):
    total = 0.0
    for j in acc.loop(len(row), vector=True):
        total += row[j]
    return total


@acc.routine
def clamp(x, low=0.0, high=1.0):
    if x < low:
        return low
    return min(x, high)


def cross(u, v):
    return np.array(
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    )


def test_routines(agree):
    def f(a, out):
        for i in acc.parallel_loop(len(a), gang=True):
            out[i] = clamp(row_total(a[i]), high=9.0)
        for i in acc.parallel_loop(len(a)):
            out[i] += cross(a[i], a[0])[1]

    agree(f, RANDOM.integers(-4, 9, (6, 3)).astype(float), np.zeros(6), on="all")


def test_overlapping_arguments_give_plain_pythons_result(agree, monkeypatch):
    monkeypatch.delenv("PRAGMACC_TEST_DEVICES", raising=False)

    def f(a, b):
        for i in acc.parallel_loop(1, len(a)):
            a[i] = b[i - 1] + 1

    def g(a):
        f(a, a)
        f(a[1:], a[:-1])

    for make in (lambda a: (a, a), lambda a: (a[1:], a[:-1]), lambda a: (a[:-1], a[1:])):
        agree(f, lambda make=make: make(np.zeros(5000)), on=["multicore"])
    agree(g, np.zeros(5000), on=["multicore"])


def test_overlapping_views_on_separate_memory_need_their_array_mapped(restore_device):
    @acc.jit
    def f(a, b):
        for i in acc.parallel_loop(len(a)):
            a[i] = b[i] + 1

    acc.set_device_type("sim")
    whole = np.zeros(9)
    with pytest.raises(acc.DataError, match="partly present"):
        f(whole[1:], whole[:-1])
    with acc.data(copy=whole):
        f(whole[1:], whole[:-1])
    assert whole.tolist() == list(range(9))


def test_missing_data_is_named(restore_device):
    @acc.jit
    def f(w_1):
        for i in acc.parallel_loop(len(w_1), default="present"):
            w_1[i] = 0

    acc.set_device_type("sim")
    with pytest.raises(acc.DataError, match=r"test_directives.py:\d+:\d+: error: 'w_1' is not"):
        f(np.zeros(3))


def test_conditions_sections_and_clauses_of_a_construct(agree):
    def f(a, v, n, is_offloaded):
        total, weights = 0.0, np.ones(4)
        with acc.data(copyin=n, copy=a, if_=is_offloaded):
            with acc.parallel(reduction={"+": total}, firstprivate=weights, self=not is_offloaded):
                for i in acc.loop(n):
                    total += a[i] * weights[1]
            with acc.host_data(use_device=a, if_present=True):
                pass
        for i in acc.parallel_loop(n, reduction={"+": v[1:3]}):
            v[1 + i % 2] += 1
        return total

    for is_offloaded in (True, False):
        agree(f, np.arange(5.0), np.zeros(4), 5, is_offloaded, on=["sim"])
