"""The trigonometric functions and their inverses.

sin, cos and tan start alike, from |x| = n pi/2 + r with |r| <= pi/4. sin and cos both take both
polynomials, so LLVM finds nearly all of the second in the first when they share an argument.
"""

import math
from collections.abc import Callable

from pragmacc.backends.llvm.elementary.code import Vector, intrinsic, select
from pragmacc.backends.llvm.elementary.coefficients import ASIN, ATAN, COS, COT, HALF_PI, SIN
from pragmacc.backends.llvm.elementary.far_angles import Finish, with_far_lanes
from pragmacc.backends.llvm.elementary.floats import (
    exact_sum,
    flip_sign,
    fma,
    nearest,
    polynomial,
    sign_bit,
    with_sign,
)


def _reach(x: Vector) -> int:
    """`_reduce` is accurate up to 2 to this power, even next to a multiple of pi/2."""
    with_fma, without = {"float": (18, 10), "double": (40, 20)}[x.format.name]
    return with_fma if x.code.has_fma else without


def _reduce(x: Vector) -> tuple[Vector, Vector]:
    """n, in the low bits of an integer, and r."""
    r, precision = abs(x), x.format.precision
    n, quadrant = nearest(r, 2 / math.pi)
    if x.code.has_fma:
        for term in x.format.split(HALF_PI, precision, precision):
            r = fma(n, -term, r)
        return quadrant, r
    first, second, third, rest = x.format.split(HALF_PI, *[precision - _reach(x)] * 3)
    r, low = exact_sum(r - n * first, n * -second)
    r, lower = exact_sum(r, n * -third)
    return quadrant, r + (low + lower - n * rest)


def _odd_series(x: Vector, square: Vector, table: dict[str, tuple[float, ...]]) -> Vector:
    return fma(x * square, polynomial(square, table), x)


def _sine(quadrant: Vector, r: Vector) -> Vector:
    """sin(quadrant pi/2 + r)."""
    square, is_even = r * r, (quadrant & 1).equals(0)
    sine, cosine = _odd_series(r, square, SIN), fma(square, polynomial(square, COS), 1)
    value = select(is_even, sine, cosine)
    return flip_sign(value, sign_bit((quadrant << r.format.width - 2).as_float()))


def _periodic(finish: Finish) -> Callable[[Vector], Vector]:
    def function(x: Vector) -> Vector:
        near = finish(x, *_reduce(x))
        return with_far_lanes(finish.__name__, finish, x, abs(x) > 2.0 ** _reach(x), near)

    return function


@_periodic
def sin(x: Vector, quadrant: Vector, r: Vector) -> Vector:
    return flip_sign(_sine(quadrant, r), sign_bit(x))


@_periodic
def cos(x: Vector, quadrant: Vector, r: Vector) -> Vector:
    return _sine(quadrant + 1, r)


@_periodic
def tan(x: Vector, quadrant: Vector, r: Vector) -> Vector:
    """r / (r cot r), or minus its inverse in an odd quadrant."""
    square, is_even = r * r, (quadrant & 1).equals(0)
    r_cot = fma(square, polynomial(square, COT), 1)
    return flip_sign(select(is_even, r, -r_cot) / select(is_even, r_cot, r), sign_bit(x))


def _arc(x: Vector) -> tuple[Vector, Vector]:
    """Whether |x| < 1/2. If so asin |x|, and if not half of acos |x|."""
    a = abs(x)
    is_small = a < 0.5
    square = select(is_small, a * a, fma(a, -0.5, 0.5))
    return is_small, _odd_series(select(is_small, a, intrinsic("sqrt", square)), square, ASIN)


def asin(x: Vector) -> Vector:
    is_small, arc = _arc(x)
    return with_sign(select(is_small, arc, fma(arc, -2, math.pi / 2)), x)


def acos(x: Vector) -> Vector:
    is_small, arc = _arc(x)
    arc = with_sign(arc, x)
    return select(is_small, math.pi / 2 - arc, fma(arc, 2, select(x < 0, math.pi, 0)))


def _angle(slope: Vector, is_steep: Vector) -> Vector:
    """atan of a slope in [0, 1], which is measured from the vertical where it is steep."""
    angle = _odd_series(slope, slope * slope, ATAN)
    return select(is_steep, math.pi / 2 - angle, angle)


def atan(x: Vector) -> Vector:
    a = abs(x)
    is_steep = a > 1
    return with_sign(_angle(select(is_steep, 1 / a, a), is_steep), x)


def atan2(y: Vector, x: Vector) -> Vector:
    rise, run = abs(y), abs(x)
    is_steep = rise > run
    slope = select(is_steep, run, rise) / select(is_steep, rise, run)
    slope = select(rise.equals(run), select(run.equals(0), 0, 1), slope)  # 0 / 0 and inf / inf
    angle = _angle(slope, is_steep)
    return with_sign(select(x.bits() < 0, math.pi - angle, angle), y)
