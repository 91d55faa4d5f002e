"""Faulty programs. `test_faults.py` has what to expect of each; a comment marks the lines."""

import numpy as np

import pragmacc as acc

N = 48


def arrays():
    return np.arange(N, dtype=float), np.zeros(N)


@acc.jit
def _doubled(w):
    for i in acc.parallel_loop(N, present=w):  # not_present: fault
        w[i] *= 2


def not_present():
    w, a = arrays()
    with acc.data(copyin=a):  # not_present: other
        _doubled(w)


def partly_present():
    a, _ = arrays()
    with acc.data(copyin=a[:32]):  # partly_present: other
        acc.enter_data(copyin=a)  # partly_present: fault


@acc.jit
def _histogram(v, k):
    for i in acc.parallel_loop(N):
        j = k[i]
        v[j] += 1  # update: fault, other
        v[i] += 1


def update():
    _histogram(np.zeros(N), np.full(N, 7))


@acc.jit
def _smoothed(a, b, w):
    for i in acc.parallel_loop(N):
        for k in range(4):
            w[k] = a[i] * k  # scratch: fault
        b[i] = w[0] + w[3]  # scratch: other


def scratch():
    _smoothed(*arrays(), np.zeros(4))


@acc.jit
def _running(a):
    for i in acc.parallel_loop(1, N):
        a[i] = a[i - 1] + 1  # dependence: fault, other


def dependence():
    _running(np.zeros(N))


@acc.jit
def _shifted(a):
    for i in acc.parallel_loop(N - 1):
        a[i] = a[i + 1]  # antidependence: fault, other


def antidependence():
    _shifted(arrays()[0])


@acc.jit
def _innermost(g):
    for i in acc.parallel_loop(4, gang=True):
        for j in acc.loop(4, vector=True):
            for k in acc.loop(1, 4):
                g[i, j, k] = g[i, j, k - 1] + 1  # sequential: fault, other


def sequential():
    _innermost(np.zeros((4, 4, 4)))


@acc.jit
def _two_loops(a, b):
    with acc.parallel():
        for i in acc.loop(N):
            a[i] = i + 1  # gangs: other
        for i in acc.loop(N):
            b[i] = a[i - 1] if i else 0.0  # gangs: fault


def gangs():
    _two_loops(np.zeros(N), np.zeros(N))


@acc.jit
def _copied(a, b):
    for i in acc.parallel_loop(N):
        b[i] = a[i]  # stale_array, uninitialized, section: fault


def stale_array():
    a, b = arrays()
    with acc.data(copyin=a):  # stale_array: other
        a[5] = -1
        _copied(a, b)


@acc.jit
def _filled(b, n):
    for i in acc.parallel_loop(N, present=n):
        if i < n[0]:  # stale_bound: fault
            b[i] = 1


def stale_bound():
    n = np.array([8])
    with acc.data(copyin=n):  # stale_bound: other
        n[0] = 16
        _filled(np.zeros(N), n)


def uninitialized():
    a, b = arrays()
    with acc.data(create=a):  # uninitialized: other
        _copied(a, b)


def section():
    a, b = arrays()
    with acc.data(copyin=a[:32]):  # section: other
        _copied(a, b)


@acc.jit
def _incremented(a):
    for i in acc.parallel_loop(N):
        a[i] += 1  # mapped_twice, no_copyout: other


def mapped_twice():
    a, _ = arrays()
    acc.enter_data(copyin=a)
    acc.enter_data(copyin=a)
    _incremented(a)
    acc.exit_data(copyout=a)
    acc.exit_data(delete=a)  # mapped_twice: fault


def no_copyout():
    a, _ = arrays()
    with acc.data(copyin=a):  # no_copyout: fault
        _incremented(a)


@acc.jit
def _interior(b):
    for i in acc.parallel_loop(1, N - 1, copyout=b):  # holes: fault, other
        b[i] = i


def holes():
    _interior(np.zeros(N))


@acc.jit
def _two_queues(a, b):
    with acc.data(copy=(a, b)):
        for i in acc.parallel_loop(N, async_=1):
            a[i] = 2 * i + 1  # two_queues: other
        for i in acc.parallel_loop(N, async_=2):
            b[i] = a[i]  # two_queues: fault
        acc.wait()


def two_queues():
    _two_queues(*arrays())


@acc.jit
def _queued(a, b):
    for i in acc.parallel_loop(N, async_=1):
        b[i] = a[i]  # unmapped_early: other


def unmapped_early():
    a, b = arrays()
    with acc.data(copyout=b):
        acc.enter_data(copyin=a)
        _queued(a, b)
        acc.exit_data(delete=a, async_=2)  # unmapped_early: fault
        acc.wait()


def changed_early():
    a, _ = arrays()
    with acc.data(create=a):
        acc.update(device=a, async_=1)  # changed_early: fault
        a[3] = -1
        acc.wait(1)
