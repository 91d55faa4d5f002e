"""The exponentials, and the hyperbolic and error functions that are made of them.

With x = n ln 2 + r and |r| <= ln 2 / 2, exp x is 2^n (1 + expm1 r), and expm1 r is a polynomial.
"""

import math

from pragmacc.backends.llvm.elementary.code import Vector, select
from pragmacc.backends.llvm.elementary.coefficients import ERF, ERFC, EXPM1, LN2
from pragmacc.backends.llvm.elementary.floats import (
    at_most,
    clamp,
    exact_product,
    fma,
    horner,
    nearest,
    polynomial,
    power_of_two,
    scale,
    with_sign,
)


def saturation(x: Vector) -> float:
    """Beyond plus or minus this, exp is infinite or zero."""
    return (x.format.bias + x.format.precision + 1) * math.log(2)


def ln2_terms(x: Vector) -> list[float]:
    """Two, of which the first can be multiplied by any exponent without rounding."""
    return x.format.split(LN2, x.format.precision - x.format.exponent_bits)


def _reduce(x: Vector) -> tuple[Vector, Vector]:
    """n and r."""
    (n, _), (high, low) = nearest(x, 1 / math.log(2)), ln2_terms(x)
    return n, fma(n, -low, fma(n, -high, x))


def _small_exp(r: Vector) -> Vector:
    return horner(r, [1, 1, polynomial(r, EXPM1)])


def _small_expm1(r: Vector) -> Vector:
    return fma(r * r, polynomial(r, EXPM1), r)


def _moderate_expm1(x: Vector) -> Vector:
    """For an x whose 2^n is normal."""
    n, r = _reduce(x)
    power = power_of_two(n)
    return fma(power, _small_expm1(r), power - 1)


def long_exp(x: Vector, x_low: Vector) -> tuple[Vector, Vector]:
    """n and e, with exp(x + x_low) = 2^n (1 + e)."""
    (n, _), (high, low) = nearest(x, 1 / math.log(2)), ln2_terms(x)
    r_high, r_low = fma(n, -high, x), fma(n, -low, x_low)
    r = r_high + r_low
    return n, r_high + fma(r * r, polynomial(r, EXPM1), r_low)


def exp(x: Vector) -> Vector:
    n, r = _reduce(clamp(x, -saturation(x), saturation(x)))
    return scale(_small_exp(r), n)


def exp2(x: Vector) -> Vector:
    limit = saturation(x) / math.log(2)
    x = clamp(x, -limit, limit)
    n, _ = nearest(x, 1)
    return scale(_small_exp((x - n) * math.log(2)), n)


def expm1(x: Vector) -> Vector:
    """Computes half of it, since 2^n overflows a little before the result does."""
    n, r = _reduce(clamp(x, -40, (x.format.bias + 1.25) * math.log(2)))
    power = power_of_two(n - 1)
    half = fma(power, _small_expm1(r), power - 0.5)
    return select(abs(x) < 2.0**-x.format.precision, x, half + half)


def _hyperbolic(x: Vector, sign: int) -> Vector:
    """(exp |x| + sign exp -|x|) / 2, from the even and the odd terms of the polynomial."""
    n, r = _reduce(at_most(abs(x), saturation(x)))
    square, terms = r * r, EXPM1[x.format.name]
    cosh_less_one = square * horner(square, terms[::2])
    sinh = fma(square * r, horner(square, terms[1::2]), r)
    mirror = power_of_two(at_most(n, 32) * -2)
    even, odd = (1 + mirror, 1 - mirror)[::sign]
    return scale(fma(odd, sinh, fma(even, cosh_less_one, even)), n - 1)


def sinh(x: Vector) -> Vector:
    return with_sign(_hyperbolic(x, -1), x)


def cosh(x: Vector) -> Vector:
    return _hyperbolic(x, 1)


def tanh(x: Vector) -> Vector:
    a = at_most(abs(x), 20)
    e = _moderate_expm1(a + a)
    return with_sign(e / (e + 2), x)


def erf(x: Vector) -> Vector:
    a = at_most(abs(x), {"float": 4, "double": 6}[x.format.name])
    return with_sign(_moderate_expm1(-fma(a, polynomial(a, ERF), a)), x)


def erfc(x: Vector) -> Vector:
    """exp(-a^2) (1 + p) / (1 + 2a), where p is small. The square must not be rounded."""
    a = at_most(abs(x), math.sqrt(saturation(x)))
    v = a / (a + 3)
    p = v * polynomial(v - 0.5, ERFC)
    n, e = long_exp(*exact_product(-a, a))
    tail = scale((fma(e, p, p) + e + 1) / fma(a, 2, 1), n)
    return select(x < 0, 2 - tail, tail)
