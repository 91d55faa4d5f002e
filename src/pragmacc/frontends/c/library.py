"""The functions of the C library, and the compilers' built-in ones, that device code can call."""

import math as constants
from collections.abc import Callable
from typing import Any

from xdsl.dialects import arith, complex, math
from xdsl.dialects.builtin import IntegerType, i8

from pragmacc.dialects import extra
from pragmacc.frontends.c.types import Type
from pragmacc.frontends.c.values import Typed, of_parts
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.types import bit_width

_Rule = Callable[..., Value]
"""From a builder and the arguments to the result, which is then cast to the function's type."""


def _op(make: Callable[..., Any]) -> _Rule:
    def rule(b: Builder, *arguments: Value) -> Value:
        return b.emit(make(*b.ssa(arguments)))

    return rule


def _is_negative(b: Builder, x: Value) -> Value:
    return b.emit(arith.BitcastOp(x.ssa, IntegerType(bit_width(x.type)))) < 0


def _signed_infinity(b: Builder, x: Value) -> Value:
    return b.select(b.emit(extra.IsInfOp(x.ssa)), b.select(x < 0, -1, 1), 0)


def _classify(b: Builder, *arguments: Value) -> Value:
    nan, infinite, normal, subnormal, zero, x = arguments
    result = b.select(x.equals(0), zero, subnormal)
    for test, answer in (
        (extra.IsNormalOp, normal),
        (extra.IsInfOp, infinite),
        (extra.IsNaNOp, nan),
    ):
        result = b.select(b.emit(test(x.ssa)), answer, result)
    return result


def _difference(b: Builder, x: Value, y: Value) -> Value:
    return b.select(x <= y, 0, x - y)


def _first_set(b: Builder, x: Value) -> Value:
    return b.select(x.equals(0), 0, b.emit(math.CountTrailingZerosOp(x.ssa)) + 1)


def _first(_: Builder, x: Value, *hints: Value) -> Value:
    return x


def _quietly(predicate: str) -> _Rule:
    def rule(b: Builder, x: Value, y: Value) -> Value:
        return b.test(predicate, x, y)

    return rule


def _each(names: str, rule: _Rule) -> dict[str, _Rule]:
    return dict.fromkeys(names.split(), rule)


_PRECISIONS = ("", "f", "l")
_SAME_NAME = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf exp exp2 floor fma "
    "log log10 log1p log2 sin sinh sqrt tan tanh trunc"
)
_REAL: dict[str, _Rule] = {
    **{name: _op(getattr(math, f"{name.capitalize()}Op")) for name in _SAME_NAME.split()},
    **_each("round lround llround", _op(math.RoundOp)),
    **_each("rint lrint llrint nearbyint roundeven", _op(math.RoundEvenOp)),
    "copysign": _op(math.CopySignOp),
    "erfc": _op(extra.ErfcOp),
    "expm1": _op(math.ExpM1Op),
    "fabs": _op(math.AbsFOp),
    "fdim": _difference,
    "fmax": _op(arith.MaxnumfOp),
    "fmin": _op(arith.MinnumfOp),
    "fmod": _op(extra.RemfOp),
    "pow": _op(math.PowFOp),
    "signbit": _is_negative,
    **{
        f"c{name}": _op(getattr(complex, f"{name.capitalize()}Op"))
        for name in ("abs", "cos", "exp", "log", "pow", "sin", "sqrt", "tan", "tanh")
    },
    "carg": _op(complex.AngleOp),
    "cimag": _op(complex.ImOp),
    "conj": _op(complex.ConjOp),
    "creal": _op(complex.ReOp),
}
_BITS: dict[str, _Rule] = {
    "popcount": _op(math.CtPopOp),
    "clz": _op(math.CountLeadingZerosOp),
    "ctz": _op(math.CountTrailingZerosOp),
    "ffs": _first_set,
}
_RULES: dict[str, _Rule] = {
    **{name + suffix: rule for name, rule in _REAL.items() for suffix in _PRECISIONS},
    **{name + suffix: rule for name, rule in _BITS.items() for suffix in ("", "l", "ll")},
    **_each("abs labs llabs imaxabs", _op(math.AbsIOp)),
    **_each("expect assume_aligned", _first),
    "isnan": _op(extra.IsNaNOp),
    "isinf": _op(extra.IsInfOp),
    "isinf_sign": _signed_infinity,
    "isfinite": _op(extra.IsFiniteOp),
    "isnormal": _op(extra.IsNormalOp),
    "fpclassify": _classify,
    **{"isgreater": _quietly("ogt"), "isgreaterequal": _quietly("oge"), "isless": _quietly("olt")},
    **{
        "islessequal": _quietly("ole"),
        "islessgreater": _quietly("one"),
        "isunordered": _quietly("uno"),
    },
}
_CONSTANTS = {
    name + suffix: value
    for name, value in {
        "inf": constants.inf,
        "huge_val": constants.inf,
        "nan": constants.nan,
    }.items()
    for suffix in _PRECISIONS
}
_BYTES = {"memcpy": extra.MemcpyOp, "memmove": extra.MemmoveOp, "memset": extra.MemsetOp}
_PURE_CALLS = (
    "exp10 hypot ilogb j0 j1 jn ldexp lgamma logb nextafter remainder scalbn tgamma y0 y1 yn"
)
_LINKED_PURE = {name + suffix for name in _PURE_CALLS.split() for suffix in _PRECISIONS} | {
    "acc_on_device"
}
_LINKED = _LINKED_PURE | {
    *("malloc", "free"),
    *(name + suffix for name in ("frexp", "modf", "remquo", "sincos") for suffix in _PRECISIONS),
}
_ONLY_BUILT_IN = {
    *(name + suffix for name in ("popcount", "clz", "ctz") for suffix in ("", "l", "ll")),
    *("inf", "inff", "infl", "huge_val", "huge_valf", "huge_vall", "isinf_sign"),
    *("expect", "assume_aligned", "complex", "trap", "unreachable"),
}


def plain_name(name: str) -> str:
    """Empty for what is only a built-in with the prefix, and without it the user's own."""
    return "" if name in _ONLY_BUILT_IN else name.removeprefix("__builtin_")


def is_pure(name: str) -> bool:
    """Whether a call to it changes no memory that the program sees."""
    return any(plain_name(name) in each for each in (_RULES, _CONSTANTS, _LINKED_PURE))


def is_linked(name: str) -> bool:
    """Whether it stays a call, to a function that the device's libraries have."""
    return plain_name(name) in _LINKED


def expand(b: Builder, name: str, arguments: list[Typed], result: Type) -> Typed | None:
    """The ops for a call, if the function has some."""
    name, values = plain_name(name), [each.value for each in arguments]
    if name in _RULES:
        value = _RULES[name](b, *values)
        return Typed(b.cast(value, result.ir), result)
    if name in _CONSTANTS:
        return Typed(b(_CONSTANTS[name], result.ir), result)
    if name == "complex":
        return of_parts(b, values[0], values[1], result)
    if name in _BYTES:
        target, source, size = values
        b.insert(
            _BYTES[name](*b.ssa([target, b.cast(source, i8) if name == "memset" else source, size]))
        )
        return Typed(target, result)
    return None
