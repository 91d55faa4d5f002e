"""Arrays whose indices need more than 32 bits, and those that no machine can hold."""

import numpy as np
import pytest

import pragmacc as acc

SIZE = 2**31 + 4099


@acc.jit
def mark_and_count(data, first):
    for i in acc.parallel_loop(first, len(data)):
        data[i] += 1
    total, last = 0, -1
    for i in acc.parallel_loop(len(data)):
        total += data[i]
    for i in acc.parallel_loop(0, len(data), 4097):
        if data[i]:
            last = max(last, i)
    return total, last, data[-1]


@pytest.mark.parametrize("device", ["host", "multicore"])
def test_more_elements_than_31_bits_count(device):
    acc.set_device_type(device)
    data, first = np.zeros(SIZE, np.uint8), 2**31 - 100  # Pages that are only read take no memory.
    data[5], data[-1] = 3, 7
    assert mark_and_count(data, first) == (3 + 7 + 4199, (SIZE - 1) // 4097 * 4097, 8)
    assert data[first - 1 : first + 1].tolist() == [0, 1] and data[first:-1].all()


@acc.jit
def too_much(n, x):
    work = np.empty(n)
    work[0] = 1.0
    for i in acc.parallel_loop(len(x)):
        x[i] = work[0]


@pytest.mark.parametrize("device", ["multicore", "sim"])
def test_an_allocation_that_fails_names_its_line_and_the_function_still_works(device):
    acc.set_device_type(device)
    x = np.zeros(3)
    with pytest.raises(MemoryError, match=rf"{8 * 2**50} bytes\n +work = np.empty\(n\)"):
        too_much(2**50, x)
    too_much(4, x)
    assert x.tolist() == [1, 1, 1]
