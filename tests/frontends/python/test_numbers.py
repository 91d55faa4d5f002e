"""Operators and functions of numbers, against NumPy and `math`."""

import cmath
import math

import numpy as np
import pytest

INF, NAN = math.inf, math.nan
FLOATS = [0.0, -0.0, 1.0, -1.0, 2.5, -7.25, 0.1, 1e30, -3.0, INF, -INF, NAN]


def integer_operators(x, y):
    order = x < y, x <= y, x == y, x != y, x > y, x >= y, x < 300, y > -1
    return x + y, x - y, x * y, x / y, x // y, x % y, x & y, x | y, x ^ y, ~x, -y, abs(x), order


@pytest.mark.parametrize(
    "types",
    [("int8", "uint8"), ("uint16", "uint32"), ("int64", "int32"), ("uint64", "uint64")],
    ids="-".join,
)
def test_integers_wrap_and_round_down(agree, types):
    samples = [
        [np.dtype(t).type(x) for x in (np.iinfo(t).max, np.iinfo(t).min or 9, 7, 2)]
        + [np.dtype(t).type(x) for x in (-7, -1) if t[0] == "i"]
        for t in types
    ]
    for x in samples[0]:
        for y in samples[1]:
            agree(integer_operators, x, y)


def test_pythons_integers(agree):
    def f(x, y):
        powers = x**2, x**0, 2**-2, abs(x) ** abs(y), (-1) ** abs(y), x << 3, x >> 1, x >> 70
        return integer_operators(x, y), powers, x // 4, x % 8, x // -3, divmod(x, y), True + True

    for x in (-9, 0, 5, 12):
        for y in (-4, 3, 12):
            agree(f, x, y)
    assert agree(f, 5, 0) is ZeroDivisionError


def test_signed_and_unsigned_compare_by_value(agree):
    def f(u, s, k, small):
        return u < s, u == s, s <= u, u > k, small == k, small < k, k >= small

    for u in (0, 5, 2**63, 2**64 - 1):
        for s in (-1, 5, 2**63 - 1):
            agree(f, np.uint64(u), np.int64(s), s, np.uint8(255))


def test_shifts_beyond_the_width(agree):
    def f(x, u, n):
        return x << n, x >> n, u << np.uint8(n), u >> np.uint8(n)

    for n in (0, 3, 7, 8, 31, 32, 100):
        agree(f, np.int32(-12345), np.uint8(201), np.int32(n))


@pytest.mark.parametrize("type", [np.float32, np.float64])
def test_floats_keep_their_precision_and_special_values(agree, type):
    def f(x, y):
        signs = np.copysign(1, x % y) if x % y == x % y else type(0), np.sign(x), -x
        extremes = max(x, y), min(x, y), np.maximum(x, y), np.fmin(x, y), np.clip(x, -1, 2)
        tests = np.isnan(x), np.isinf(x), np.isfinite(x), x == y, x != y, x < y, not x
        return x + y, 2.0 * x, x / y, x // y, x % y, x**2, 1 - x, signs, extremes, tests

    for x in FLOATS:
        for y in FLOATS:
            agree(f, type(x), type(y))


def test_promotion(agree):
    def f(b, i8, u16, i64, f32, c64, k, x):
        weak = i8 + k, u16 * 2, f32 * x, f32 + k, c64 * x, f32 * 1j, i8 * x, b + k, b * x, k / 2
        strong = b + b, b * b, b + i8, i8 + u16, u16 + f32, i64 + f32, i64 * c64, i8 / i8, ~b
        return weak, strong, np.sqrt(u16), np.sqrt(k), np.float32(x), np.uint8(i64), b // b

    arrays = [np.bool_(1), np.int8(-3), np.uint16(9), np.int64(300), np.float32(0.1)]
    agree(f, *arrays, np.complex64(1 + 2j), 4, 0.3, tolerance=1)


def test_math(agree):
    def f(x, y):
        return (
            (math.sin(x), math.cos(x), math.tan(x), math.asin(x), math.acos(x), math.atan(x)),
            (math.sinh(x), math.cosh(x), math.tanh(x), math.asinh(x), math.acosh(y)),
            (math.atanh(x), math.exp(x), math.expm1(x), math.log(y), math.log(y, 3)),
            (math.log2(y), math.log10(y), math.log1p(y), math.sqrt(y), math.cbrt(x)),
            (math.erf(x), math.erfc(x), math.atan2(x, y), math.hypot(x, y), math.pow(y, x)),
            (math.fabs(x), math.fmod(y, x), math.copysign(y, x), math.degrees(x), math.radians(x)),
            (math.floor(x * 9), math.ceil(x * 9), math.trunc(float(x) * 9), round(y), int(x * 9)),
            (math.isnan(x), math.isinf(x), math.isfinite(x), math.pi, math.tau, float("inf")),
            (np.exp(x), np.arctan2(x, y), np.hypot(x, y), np.floor(x), np.rint(y), np.square(x)),
            (x**3, y**0.5, y**-2, y**x, round(x, 2), np.finfo(np.float32).eps, bool(x), float(y)),
        )

    agree(f, -0.375, 2.5, tolerance=8)
    agree(f, np.float32(0.625), np.float32(3.5), tolerance=8)


def test_whole_number_functions(agree):
    def f(n, m):
        return math.gcd(n, m), math.isqrt(abs(n)), min(n, m, 4), max((n, m)), np.fmod(n, 7)

    for n, m in [(12, 18), (0, 5), (-49, 21), (2**62 - 1, 3), ((2**31 + 1) ** 2 - 1, 0)]:
        agree(f, n, m)


@pytest.mark.parametrize("type", [complex, np.complex64])
def test_complex(agree, type):
    def f(z, w):
        parts = z.real, z.imag, z.conjugate(), abs(z), complex(z.imag, 2), z == w, z != 0
        functions = cmath.exp(z), cmath.sqrt(w), cmath.phase(z), np.exp(z), np.angle(w)
        return z + w, z - 1, z * w, z / w, -z, z**2, z**w, 2j * z, parts, functions

    agree(f, type(0.5 - 1.5j), type(-2 + 0.25j), tolerance=16)


def test_what_raises(agree):
    def f(which, n, x):
        if which == 0:
            return n % (n - 3)
        if which == 1:
            return int(x)
        if which == 2:
            return 1 << -n
        return np.int64(2) ** -n

    assert agree(f, 0, 3, 0.0) is ZeroDivisionError
    assert [agree(f, which, 3, NAN) for which in (1, 2, 3)] == [ValueError] * 3


def test_a_variable_is_as_wide_as_what_it_accumulates():
    import pragmacc as acc

    @acc.jit
    def totals(bytes, singles):
        count, total = 0, 0.0
        for i in range(len(bytes)):
            count += bytes[i]
            total += singles[i]
        return count, total

    count, total = totals(np.full(10, 200, np.uint8), np.full(10, 0.5, np.float32))
    assert (count, total, type(total)) == (2000, 5.0, np.float32)
