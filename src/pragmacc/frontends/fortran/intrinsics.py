"""The functions that flang calls for intrinsic procedures: the C library's, LLVM's and its own."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from xdsl.dialects import arith, complex, math
from xdsl.dialects.builtin import IntegerType, f32, i32

from pragmacc.dialects import extra
from pragmacc.frontends.fortran.code import Code
from pragmacc.frontends.fortran.numbers import complex_power, of_parts, parts
from pragmacc.ir.builder import Value
from pragmacc.ir.types import bit_width

Formula = Callable[..., Value]
"""From the code and the arguments to the result, which is then cast to the function's type."""


def _op(make: Callable[..., Any]) -> Formula:
    def formula(code: Code, *arguments: Value) -> Value:
        return code.b.emit(make(*code.b.ssa(arguments)))

    return formula


def _library(code: Code, name: str, x: Value, *others: Value) -> Value:
    """A function of the C library, in the precision of `x`."""
    name += "f" * (x.type == f32)
    return code.program.call(code.b, name, code.b.ssa([x, *others]), [x.type])[0]


def _quotient(code: Code, a: Value, b: Value, c: Value, d: Value) -> Value:
    return of_parts(code.b, a, b) / of_parts(code.b, c, d)


def _turned(formula: Formula, *, back: bool) -> Formula:
    """A hyperbolic function by the circular one: `f(i z)`, divided by `i` if `back`."""

    def hyperbolic(code: Code, z: Value) -> Value:
        x, y = parts(code.b, z)
        x, y = parts(code.b, result := formula(code, of_parts(code.b, -y, x)))
        return of_parts(code.b, y, -x) if back else result

    return hyperbolic


def _mod(code: Code, x: Value, y: Value) -> Value:
    return code.b.emit(extra.RemfOp(x.ssa, y.ssa))


def _modulo(code: Code, x: Value, y: Value) -> Value:
    rest = _mod(code, x, y)
    return code.b.select(rest.differs(0) & ((rest < 0) ^ (y < 0)), rest + y, rest)


def _exponent(code: Code, x: Value) -> Value:
    return code.b.select(x.equals(0), 0, code.b.cast(_library(code, "logb", x), i32) + 1)


def _scale(code: Code, x: Value, power: Value) -> Value:
    return _library(code, "ldexp", x, code.b.cast(code.b.min(code.b.max(power, -9999), 9999), i32))


def _fraction(code: Code, x: Value) -> Value:
    return _scale(code, x, -_exponent(code, x))


def _digits(x: Value) -> int:
    return 24 if x.type == f32 else 53


def _spacing(code: Code, x: Value) -> Value:
    least = -126 if x.type == f32 else -1022
    power = code.b.select(x.equals(0), least, code.b.max(_exponent(code, x) - _digits(x), least))
    return _scale(code, code.b(1, x.type), power)


def _reciprocal_spacing(code: Code, x: Value) -> Value:
    return code.b.emit(math.AbsFOp(_fraction(code, x).ssa)) * 2.0 ** _digits(x)


def _set_exponent(code: Code, x: Value, power: Value) -> Value:
    return _scale(code, _fraction(code, x), power)


def _power(code: Code, z: Value, exponent: Value) -> Value:
    return complex_power(code.b, z, exponent)


_REAL = {
    **{"acos": math.AcosOp, "asin": math.AsinOp, "atan": math.AtanOp, "atan2": math.Atan2Op},
    **{"acosh": math.AcoshOp, "asinh": math.AsinhOp, "atanh": math.AtanhOp, "erf": math.ErfOp},
    **{"sinh": math.SinhOp, "cosh": math.CoshOp, "erfc": extra.ErfcOp, "fmod": extra.RemfOp},
    **{"round": math.RoundOp, "lround": math.RoundOp, "trunc": math.TruncOp},
    **{"floor": math.FloorOp, "ceil": math.CeilOp, "copysign": math.CopySignOp, "fma": math.FmaOp},
    **{"cabs": complex.AbsOp, "cexp": complex.ExpOp, "clog": complex.LogOp, "cpow": complex.PowOp},
    **{"csin": complex.SinOp, "ccos": complex.CosOp, "ctan": complex.TanOp},
    **{"csqrt": complex.SqrtOp, "ctanh": complex.TanhOp},
}
_FORMULAS: dict[str, Formula] = {
    **{name: _op(make) for name, make in _REAL.items()},
    **dict.fromkeys(("__divsc3", "__divdc3"), _quotient),
    **dict.fromkeys(("cpowi", "cpowk", "zpowi", "zpowk"), _power),
    "ccosh": _turned(_op(complex.CosOp), back=False),
    "csinh": _turned(_op(complex.SinOp), back=True),
    "Exponent": _exponent,
    "Fraction": _fraction,
    "ModReal": _mod,
    "ModuloReal": _modulo,
    "RRSpacing": _reciprocal_spacing,
    "Scale": _scale,
    "SetExponent": _set_exponent,
    "Spacing": _spacing,
}
_LINKED = re.compile(r"(hypot|tgamma|lgamma|[jy][01n])f?")
_DECORATED = re.compile(r"llvm\.(\w+?)\..*|_FortranA(\D+)(?:[48](?:_\d+)?)?|(.*?)f?")

_CLASSES: Sequence[tuple[int, int]] = (
    (0x3, 0x3),
    (0x4, 0x200),
    (0x8, 0x100),
    (0x10, 0x80),
    (0x20, 0x40),
)
"""LLVM's bits for NaN, infinity, normal, subnormal and zero: negative, then positive."""


def formula_of(symbol: str) -> Formula | None:
    match = _DECORATED.fullmatch(symbol)
    return _FORMULAS.get(symbol) or _FORMULAS.get((match and match[match.lastindex or 0]) or "")


def is_linked(symbol: str) -> bool:
    """Whether it stays a call, of a function that every device's library has."""
    return _LINKED.fullmatch(symbol) is not None


def is_in_class(code: Code, x: Value, mask: int) -> Value:
    """What the tests of `ieee_arithmetic` come to."""
    b = code.b
    is_negative = b.emit(arith.BitcastOp(x.ssa, IntegerType(bit_width(x.type)))) < 0
    nan, infinite, normal = (b.emit(each(x.ssa)) for each in _TESTS)
    zero = x.equals(0)
    answer = zero & False
    for test, bits in zip(
        (nan, infinite, normal, ~(nan | infinite | normal | zero), zero), _CLASSES, strict=True
    ):
        negative, positive = (b(bool(mask & each), test.type) for each in bits)
        answer |= test & ((is_negative & negative) | (~is_negative & positive))
    return answer


_TESTS = extra.IsNaNOp, extra.IsInfOp, extra.IsNormalOp
