"""Powers and the cube root."""

import math
from fractions import Fraction

from pragmacc.backends.llvm.elementary.code import Vector, intrinsic, select
from pragmacc.backends.llvm.elementary.coefficients import CBRT, LONG_ATANH
from pragmacc.backends.llvm.elementary.exponentials import ln2_terms, long_exp, saturation
from pragmacc.backends.llvm.elementary.floats import (
    clamp,
    decompose,
    exact_product,
    exact_sum,
    flip_sign,
    fma,
    horner,
    nearest,
    polynomial,
    power_of_two,
    residual,
    scale,
    sign_bit,
    with_sign,
)


def _long_log(x: Vector) -> tuple[Vector, Vector]:
    """log x as a sum of two, since exp magnifies its error by up to the range of the exponent.

    It is k ln 2 + 2 (s + s^3 w), with w = 1/3 + s^2 P(s^2), and the rounding of each step is kept.
    """
    k, m = decompose(x)
    f, inverse = m - 1, 1 / (m + 1)
    s = f * inverse
    s_low = residual(-s, f, fma(s, 2, -f)) * inverse
    square, square_low = exact_product(s, s)
    cube, cube_low = exact_product(square, s)
    third, third_low = x.format.split(Fraction(1, 3), x.format.precision)
    w, w_low = exact_sum(x.like(third), fma(square, polynomial(square, LONG_ATANH), third_low))
    term, low = exact_product(cube, w)
    low = fma(fma(square_low, s, cube_low), w, fma(cube, w_low, low))
    low = fma(s_low, horner(square, [1, 1, 1]), low)  # by the slope of atanh
    atanh, atanh_low = exact_sum(s, term)
    ln2, ln2_low = ln2_terms(x)
    high, high_low = exact_sum(k * ln2, atanh + atanh)
    low = fma(low + atanh_low, 2, fma(k, ln2_low, high_low))
    return select(abs(k) < math.inf, high, k), low


def pow(x: Vector, y: Vector) -> Vector:
    a, limit = abs(x), saturation(x)
    log, log_low = _long_log(a)
    z, z_low = exact_product(y, log)
    z_low = select(abs(z) < limit, fma(y, log_low, z_low), 0)
    n, e = long_exp(select(y.equals(0) | a.equals(1), 0, clamp(z, -limit, limit)), z_low)
    magnitude = scale(e + 1, n)
    is_whole, is_even = (intrinsic("trunc", each).equals(each) for each in (y, y * 0.5))
    signed = select(is_even, magnitude, flip_sign(magnitude, sign_bit(x)))
    return select(is_whole, signed, select((x < 0) & (x > -math.inf), math.nan, magnitude))


SHORT_EXPONENTS = frozenset((-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4))
"""Those whose products and roots stay in the bound, and overflow no sooner than the result."""


def short_pow(x: Vector, exponent: float) -> Vector:
    if exponent % 1:
        x = select(x.equals(-math.inf), math.inf, x + 0.0)  # A fractional power has no sign.
        whole, root = math.trunc(exponent), intrinsic("sqrt", x)
        power = short_pow(x, whole) if whole else x.like(1)
        return power * root if exponent > 0 else power / root
    if exponent < 0:
        return short_pow(1 / x, -exponent)
    return x if exponent == 1 else short_pow(x, exponent // 2) * short_pow(x, -(-exponent // 2))


def cbrt(x: Vector) -> Vector:
    """With |x| = 8^n 2^j m, a guess at the root of 2^j m, and one step of Halley's method."""
    k, m = decompose(abs(x))
    n, _ = nearest(k, 1 / 3)
    j = fma(n, -3, k)
    up, down = 2 ** (1 / 3), 2 ** (-1 / 3)
    guess = polynomial(m, CBRT) * horner(j, [1, (up - down) / 2, (up + down) / 2 - 1])
    cube = m * power_of_two(j)
    excess = residual(guess * guess, guess, cube)
    root = fma(-guess, excess / fma(cube, 3, excess + excess), guess)
    return select(abs(k) < math.inf, with_sign(root * power_of_two(n), x), x)
