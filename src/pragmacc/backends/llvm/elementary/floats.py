"""The steps that the functions are made of. Only these differ from one CPU to another."""

import math
from collections.abc import Mapping, Sequence

from pragmacc.backends.llvm.elementary.code import Operand, Vector, intrinsic, select


def fma(a: Vector, b: Operand, c: Operand) -> Vector:
    """a b + c, rounded once where the CPU can and twice elsewhere."""
    return intrinsic("fma", a, b, c) if a.code.has_fma else a * b + c


def residual(a: Vector, b: Operand, c: Vector) -> Vector:
    """a b - c where the two nearly cancel. No CPU rounds the product first."""
    if a.code.has_fma:
        return fma(a, b, -c)
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(a.like(b))
    return a_high * b_high - c + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(x: Vector) -> tuple[Vector, Vector]:
    high = (x.bits() & -(1 << (x.format.precision + 1) // 2)).as_float()
    return high, x - high


def exact_product(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """The rounded product, and what rounding took from it."""
    product = a * b
    return product, residual(a, b, product)


def exact_sum(larger: Vector, smaller: Vector) -> tuple[Vector, Vector]:
    """The rounded sum, and what rounding took from it."""
    total = larger + smaller
    return total, larger - total + smaller


def horner(x: Vector, terms: Sequence[Operand]) -> Vector:
    total = x.like(terms[-1])
    for term in reversed(terms[:-1]):
        total = fma(x, total, term)
    return total


def polynomial(x: Vector, table: Mapping[str, Sequence[float]]) -> Vector:
    """A long one takes its small terms in two chains, which the CPU runs side by side."""
    terms = table[x.format.name]
    if len(terms) < 11:
        return horner(x, terms)
    square = x * x
    tail = fma(horner(square, terms[3::2]), x, horner(square, terms[2::2]))
    return horner(x, [*terms[:2], tail])


def at_most(x: Vector, limit: float) -> Vector:
    """NaN stays, here and in `clamp`."""
    return select(x > limit, limit, x)


def clamp(x: Vector, least: float, greatest: float) -> Vector:
    return at_most(select(x < least, least, x), greatest)


def sign_bit(x: Vector) -> Vector:
    return x.bits() & -(1 << x.format.width - 1)


def flip_sign(x: Vector, bit: Vector) -> Vector:
    return (x.bits() ^ bit).as_float()


def with_sign(magnitude: Vector, of: Vector) -> Vector:
    return intrinsic("copysign", magnitude, of)


def _shifter(x: Vector) -> float:
    """Added to a small number, it rounds that to an integer, which the sum's low bits hold."""
    return 1.5 * 2**x.format.fraction_bits


def nearest(x: Vector, factor: float) -> tuple[Vector, Vector]:
    """The integer nearest to x factor: as a float, and in the low bits of an integer."""
    shifted = fma(x, factor, _shifter(x))
    return shifted - _shifter(x), shifted.bits()


def power_of_two(n: Vector) -> Vector:
    """For a whole n that is the exponent of a normal number."""
    return ((n + (_shifter(n) + n.format.bias)).bits() << n.format.fraction_bits).as_float()


def scale(x: Vector, n: Vector) -> Vector:
    """x 2^n, rounded once. The whole number n may reach well into overflow and underflow."""
    if "avx512f" in x.code.features:
        return _avx512("scalef", [x, n])
    both = (n + (_shifter(n) + 2 * n.format.bias)).bits()
    half, shift = both >> 1, n.format.fraction_bits
    return x * (half << shift).as_float() * ((both - half) << shift).as_float()


def decompose(x: Vector) -> tuple[Vector, Vector]:
    """k and m in [3/4, 3/2), with x = 2^k m.

    Where log x is infinite, k is the same and m is in range. Where it is NaN, k or m is.
    """
    if "avx512f" in x.code.features:
        m = _avx512("getmant", [x], "i32 15, ")  # 15: this range, and NaN for a negative x
        return _avx512("getexp", [x]) - _avx512("getexp", [m]), m
    format, three_quarters = x.format, x.like(0.75).bits()
    is_tiny = x < 2.0 ** (1 - format.bias)
    bits = select(is_tiny, x * 2.0**format.precision, x).bits()
    bits += x.like(1.0).bits() - three_quarters
    m = ((bits & (1 << format.fraction_bits) - 1) + three_quarters).as_float()
    shifted = ((bits >> format.fraction_bits) | x.like(_shifter(x)).bits()).as_float()
    offset = _shifter(x) + format.bias
    k = shifted - select(is_tiny, offset + format.precision, offset)
    k = select(x > 0, k, select(x.equals(0), -math.inf, math.nan))
    return select(x.equals(math.inf), x, k), m


def _avx512(instruction: str, operands: list[Vector], immediate: str = "") -> Vector:
    """The instruction takes exactly one register, so other widths are halved or padded."""
    first = operands[0]
    lanes, register = first.lanes, 512 // first.format.width
    if lanes == register:
        symbol = f"@llvm.x86.avx512.mask.{instruction}.p{'s' if register == 16 else 'd'}.512"
        unmasked = f"{first.type} zeroinitializer, i{register} -1, i32 4"
        call = f"call {first.type} {symbol}({', '.join(map(str, operands))}, {immediate}{unmasked})"
        return first.code.emit(first.element, call, register)
    size = max(1 << (lanes - 1).bit_length() - 1, register) if lanes > 1 else register
    parts = [
        _avx512(instruction, [x.shuffle(range(start, start + size)) for x in operands], immediate)
        for start in range(0, lanes, size)
    ]
    return parts[0].shuffle(range(lanes), *parts[1:])
