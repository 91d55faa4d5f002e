"""The types of numbers: how they combine, as in NumPy 2, and how one becomes another."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from xdsl.dialects import complex as complex_ops
from xdsl.dialects import math
from xdsl.dialects.builtin import ComplexType, IntegerType, f32, f64, i1, i64
from xdsl.ir import Attribute

from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.types import BOOL, COMPLEX, FLOAT, INT, Number
from pragmacc.frontends.python.values import Constant, Scalar, Thing, describe
from pragmacc.ir.builder import Value
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import wrap

WEAK: dict[type, Number] = {bool: BOOL, int: INT, float: FLOAT, complex: COMPLEX}
_PYTHONS = {"b": bool, "i": int, "u": int, "f": float, "c": complex}
_LIMIT = 2.0**63


def kind(type: Number) -> str:
    """NumPy's letter: b, i, u, f or c."""
    return type.dtype[0]


def bits(type: Number) -> int:
    return 8 * np.dtype(type.dtype).itemsize


def part_of(type: Number) -> Number:
    """The type of its real part."""
    return Number(f"float{bits(type) // 2}", type.weak) if kind(type) == "c" else type


@cache
def ir_type(type: Number) -> Attribute:
    """Python's `int` is `index`, so that loop counters and subscripts need no casts."""
    if kind(type) in "fc":
        part = f32 if part_of(type).dtype == "float32" else f64
        return part if kind(type) == "f" else ComplexType(part)
    return INDEX if type == INT else i1 if kind(type) == "b" else IntegerType(bits(type))


@cache
def promote(*types: Number) -> Number:
    """The type in which an operator combines them."""
    samples = (_PYTHONS[kind(each)]() if each.weak else np.dtype(each.dtype) for each in types)
    return Number(np.result_type(*samples).name, all(each.weak for each in types))


def holding(types: Iterable[Number]) -> Number:
    """The type of a variable that is given each. Python's `int` keeps an integer 64 bits wide."""
    given = tuple(types)
    type = promote(*given)
    return Number("int64") if INT in given and kind(type) in "iu" and bits(type) < 64 else type


def inexact(type: Number) -> Number:
    """The type in which NumPy takes its square root, but float32 for NumPy's float16."""
    return promote(Number(type.dtype), Number("float32"))


def constant(value: Constant) -> Scalar:
    return Scalar(next(type for python, type in WEAK.items() if isinstance(value, python)), value)


def integer(value: Value) -> Scalar:
    """An `index` as Python's `int`."""
    return Scalar(INT, value if value.known is None else value.known)


def value_of(b: Code, x: Scalar, type: Number | None = None) -> Value:
    """`x` in IR, converted to `type` if one is given."""
    x = convert(b, x, type or x.type)
    if isinstance(x.value, Value):
        return x.value
    if isinstance(x.value, complex):
        parts = (b(each, ir_type(part_of(x.type))) for each in (x.value.real, x.value.imag))
        return from_parts(b, x.type, *parts)
    if x.type == INT and wrap(int(x.value), 64) != x.value:
        advice = "write it as np.uint64(...)" if 0 < x.value < 1 << 64 else "write it as a float"
        raise b.error(f"{x.value} does not fit the 64 bits that a Python int has here", advice)
    return b(x.value, ir_type(x.type))


def as_index(b: Code, x: Thing, role: str) -> Value:
    if not isinstance(x, Scalar) or kind(x.type) in "fc":
        advice = "use // to divide, or convert it with int()" if isinstance(x, Scalar) else None
        raise b.error(f"{role} must be an integer, not {describe(x)}", advice)
    return value_of(b, x, INT)


def from_parts(b: Code, type: Number, real: Value, imaginary: Value) -> Value:
    return b.op(complex_ops.CreateOp, real, imaginary, type=ir_type(type))


def real(b: Code, x: Scalar) -> Scalar:
    return _part(b, x, complex_ops.ReOp) if kind(x.type) == "c" else x


def imaginary(b: Code, x: Scalar) -> Scalar:
    return _part(b, x, complex_ops.ImOp) if kind(x.type) == "c" else convert(b, constant(0), x.type)


def _part(b: Code, x: Scalar, op: type[complex_ops.ReOp | complex_ops.ImOp]) -> Scalar:
    type = part_of(x.type)
    return Scalar(type, b.op(op, value_of(b, x), type=ir_type(type)))


def is_true(b: Code, x: Scalar) -> Value:
    if x.constant is not None:
        return b(bool(x.constant), i1)
    if kind(x.type) == "c":
        return is_true(b, real(b, x)) | is_true(b, imaginary(b, x))
    return value_of(b, x) if kind(x.type) == "b" else value_of(b, x).differs(0)


def boolean(value: Value, type: Number = BOOL) -> Scalar:
    return Scalar(type, value if value.known is None else bool(value.known))


def convert(b: Code, x: Scalar, type: Number, *, checked: bool = False) -> Scalar:
    """Integers wrap. A float that no integer can hold raises ValueError if it is `checked`."""
    before, after = kind(x.type), kind(type)
    if x.type == type:
        return x
    if after == "b":
        return boolean(is_true(b, x), type)
    if before == "c" and after != "c":
        raise b.error(f"a complex number cannot become {type}", "take its .real, or its abs()")
    if x.constant is not None and (before != "f" or after in "fc" or abs(x.constant) < _LIMIT):
        return Scalar(type, _converted(x.constant, type))
    if ir_type(x.type) == ir_type(type):
        return Scalar(type, x.value)
    if after == "c":
        parts = (value_of(b, part(b, x), part_of(type)) for part in (real, imaginary))
        return Scalar(type, from_parts(b, type, *parts))
    value = value_of(b, x)
    if before == "f" and after != "f":
        value = _truncated(b, value, type.dtype == "uint64", checked and b.boundscheck)
    return Scalar(type, b.cast(value, ir_type(type), unsigned=before == "u"))


def _converted(value: Constant, type: Number) -> Constant:
    if kind(type) in "fc":
        with np.errstate(over="ignore"):
            return np.dtype(type.dtype).type(value).item()
    assert not isinstance(value, complex)
    return int(value) % (1 << bits(type)) if kind(type) == "u" else wrap(int(value), bits(type))


def _truncated(b: Code, x: Value, is_unsigned: bool, checked: bool) -> Value:
    """LLVM leaves it undefined outside the integers' range, which could defeat a bounds check."""
    greatest = _LIMIT * (1 + is_unsigned) * (1 - 2.0 ** (-24 if x.type == f32 else -53))
    if checked:
        fits = b.op(math.AbsFOp, x) <= greatest
        b.require(fits, "cannot convert NaN, infinity or a huge float to an integer", "VALUE")
    else:
        x = b.min(b.max(x, -_LIMIT), greatest)
    if is_unsigned:
        return b.select(x < 0, b.cast(x, i64), b.cast(x, i64, unsigned=True))
    return b.cast(x, i64)
