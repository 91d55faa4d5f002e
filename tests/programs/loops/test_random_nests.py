"""Random nests under `kernels`, compiled for each device, give plain Python's results."""

import numpy as np
import pytest
from random_nests import CALLS, SIZE, Nests, memory

import pragmacc


def check(seed, calls):
    nests = Nests(seed, scalars=seed % 3 > 0)
    program, python = pragmacc.loads(nests.mlir()), nests.python()
    for shift, n, m in calls:
        expected, actual = np.array(memory(seed)), np.array(memory(seed))
        wanted = python(expected[:SIZE], expected[shift : shift + SIZE], 300, 600, n, m)
        s, t = np.array(300), np.array(600)
        u = program.f(actual[:SIZE], actual[shift : shift + SIZE], s, t, n, m)
        assert (s, t, u) == wanted and (actual == expected).all(), (shift, n, m)


@pytest.mark.parametrize("seed", range(1000, 1004))
def test_random_nests(seed, device):
    """With separate memory, arguments that partly overlap cannot both be mapped."""
    is_shared = device in ("host", "multicore")
    check(seed, [call for call in CALLS if is_shared or call[0] in (0, SIZE)])
