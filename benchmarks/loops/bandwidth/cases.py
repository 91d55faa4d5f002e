"""The inputs of the sweeps that measure bandwidth."""

import numpy as np
from loops.case import Case


def read_all(random, scale):
    a = random.integers(0, 100, int(32_000_000 * scale**2))
    return Case((len(a),), (a,), a.sum, read=(a,))


def copy_all(random, scale):
    a = random.random(int(16_000_000 * scale**2))
    copy = np.ones_like(a)
    return Case((len(a),), (copy, a), lambda: 2 * a, read=(a,), written=(copy,))
