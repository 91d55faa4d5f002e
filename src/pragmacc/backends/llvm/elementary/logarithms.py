"""The logarithms, and the inverse hyperbolic functions that are made of them.

With x = 2^k (1 + f) and s = f / (2 + f), log x is k ln 2 + 2 atanh s, and atanh s is a polynomial.
"""

import math
from fractions import Fraction

from pragmacc.backends.llvm.elementary.code import Vector, intrinsic, select
from pragmacc.backends.llvm.elementary.coefficients import ATANH, LN2, LOG10_2
from pragmacc.backends.llvm.elementary.floats import decompose, fma, horner, power_of_two, with_sign

_HUGE = 2.0**28
"""From here on, a square does not notice 1."""


def _small_log1p(f: Vector) -> Vector:
    """2s is f - s f, which leaves the rounding of s to a small term."""
    s = f / (f + 2)
    square = s * s
    series = horner(square, [2 * term for term in ATANH[f.format.name]])
    return fma(s, fma(square, series, -f), f)


def log(x: Vector) -> Vector:
    k, m = decompose(x)
    return fma(k, math.log(2), _small_log1p(m - 1))


def log2(x: Vector) -> Vector:
    k, m = decompose(x)
    return fma(_small_log1p(m - 1), 1 / math.log(2), k)


def log10(x: Vector) -> Vector:
    """Takes log10 2 in two terms, so that a power of ten gives a whole number."""
    k, m = decompose(x)
    high = Fraction(math.floor(LOG10_2 * 4096), 4096)
    small = fma(_small_log1p(m - 1), float(LOG10_2 / LN2), k * float(LOG10_2 - high))
    return fma(k, float(high), small)


def _log1p(x: Vector, is_doubled: Vector | None = None) -> Vector:
    """Where the rounding of 1 + x would show, f comes from x itself."""
    k, m = decompose(x + 1)
    power = power_of_two(-k)
    f = select(abs(k) < 2, fma(x, power, power - 1), m - 1)
    if is_doubled:
        k = select(is_doubled, k + 1, k)
    return fma(k, math.log(2), _small_log1p(f))


def log1p(x: Vector) -> Vector:
    return with_sign(_log1p(x), x)


def asinh(x: Vector) -> Vector:
    """log1p(a + h), h = sqrt(a^2 + 1) - 1. A small h gets its digits back as (a^2 - h^2) / 2."""
    a = abs(x)
    h = intrinsic("sqrt", fma(a, a, 1)) - 1
    total = select(a < 1, fma(fma(-h, h, a * a), 0.5, a), a + h)
    is_huge = a > _HUGE
    return with_sign(_log1p(select(is_huge, a - 1, total), is_huge), x)


def acosh(x: Vector) -> Vector:
    d, is_huge = select(x < 1, math.nan, x - 1), x > _HUGE
    return _log1p(select(is_huge, d, d + intrinsic("sqrt", fma(d, d, d + d))), is_huge)


def atanh(x: Vector) -> Vector:
    a = abs(x)
    return with_sign(_log1p((a + a) / (1 - a)) * 0.5, x)
