"""Python's operators on numbers, with the results that NumPy 2 gives."""

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from xdsl.dialects import arith, complex, math
from xdsl.dialects.builtin import i1

from pragmacc.dialects import extra
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import (
    bits,
    boolean,
    constant,
    convert,
    holding,
    is_true,
    kind,
    promote,
    value_of,
)
from pragmacc.frontends.python.types import BOOL, FLOAT, INT, Number
from pragmacc.frontends.python.values import Scalar
from pragmacc.ir.builder import Value

_Rule = Callable[[Code, Number, Value, Value], Value]
_MOST_FACTORS = 16
"""A power with a constant exponent up to this is multiplied out."""


def _plain(name: str, on_truths: str | None = None) -> _Rule:
    return lambda b, type, x, y: b.apply(on_truths if on_truths and x.type == i1 else name, x, y)


def _shift_for(divisor: Value) -> int | None:
    """The power of two that it is, if any."""
    number = divisor.known or 0
    return number.bit_length() - 1 if number > 0 and number.bit_count() == 1 else None


def _floor_divide(b: Code, type: Number, x: Value, y: Value) -> Value:
    if kind(type) == "f":
        return _float_divmod(b, x, y)[0]
    if kind(type) == "u":
        return b.op(arith.DivUIOp, x, y)
    return b.op(arith.FloorDivSIOp, x, y) if (shift := _shift_for(y)) is None else x >> shift


def _remainder(b: Code, type: Number, x: Value, y: Value) -> Value:
    if kind(type) == "f":
        return _float_divmod(b, x, y)[1]
    if kind(type) == "u":
        return b.op(arith.RemUIOp, x, y)
    return x - _floor_divide(b, type, x, y) * y if _shift_for(y) is None else x & (y - 1)


def _float_divmod(b: Code, x: Value, y: Value) -> tuple[Value, Value]:
    """The remainder is exact, and the quotient is the whole number that goes with it."""
    zero, rest = b(0, x.type), b.op(extra.RemfOp, x, y)
    is_over = rest.differs(0) & ((y < 0) ^ (rest < 0))
    near = (x - rest) / y - b.select(is_over, b(1, x.type), zero)
    quotient = b.select(near.equals(0), b.op(math.CopySignOp, zero, x / y), _nearest(b, near))
    rest = b.select(rest.equals(0), b.op(math.CopySignOp, zero, y), rest)
    return b.select(y.equals(0), x / y, quotient), b.select(is_over, rest + y, rest)


def _nearest(b: Code, x: Value) -> Value:
    below = b.op(math.FloorOp, x)
    return b.select(x - below > 0.5, below + 1, below)


def _shift(is_left: bool, b: Code, type: Number, x: Value, y: Value) -> Value:
    """All bits are shifted out by a count beyond the width."""
    width = bits(type)
    if type.weak:
        b.require(y >= 0, "negative shift count", "VALUE")
    fits = b.test("ult", y, width) if y.known is None else b(0 <= y.known < width, i1)
    if not is_left and kind(type) == "i":
        return x >> b.select(fits, y, width - 1)
    return b.select(fits, x << y if is_left else b.op(arith.ShRUIOp, x, y), 0)


def _power(b: Code, type: Number, x: Value, y: Value) -> Value:
    if kind(type) in "fc":
        return b.op(math.PowFOp if kind(type) == "f" else complex.PowOp, x, y)
    if kind(type) == "i":
        b.require(y >= 0, "an integer cannot be raised to a negative power", "VALUE")
        return b.op(math.IPowIOp, x, y)
    wide = (b.cast(each, b(0).type, unsigned=True) for each in (x, y))
    return b.cast(b.op(math.IPowIOp, *wide), x.type)


@dataclass(frozen=True)
class _Binary:
    symbol: str
    fold: str
    """Its name in `operator`."""
    kinds: str
    rule: _Rule


_BINARY: dict[type[ast.operator], _Binary] = {
    ast.Add: _Binary("+", "add", "biufc", _plain("+", "|")),
    ast.Sub: _Binary("-", "sub", "iufc", _plain("-")),
    ast.Mult: _Binary("*", "mul", "biufc", _plain("*", "&")),
    ast.Div: _Binary("/", "truediv", "fc", _plain("/")),
    ast.FloorDiv: _Binary("//", "floordiv", "iuf", _floor_divide),
    ast.Mod: _Binary("%", "mod", "iuf", _remainder),
    ast.Pow: _Binary("**", "pow", "iufc", _power),
    ast.LShift: _Binary("<<", "lshift", "iu", partial(_shift, True)),
    ast.RShift: _Binary(">>", "rshift", "iu", partial(_shift, False)),
    ast.BitAnd: _Binary("&", "and_", "biu", _plain("&")),
    ast.BitOr: _Binary("|", "or_", "biu", _plain("|")),
    ast.BitXor: _Binary("^", "xor", "biu", _plain("^")),
}


def binary(op: type[ast.operator], b: Code, x: Scalar, y: Scalar) -> Scalar:
    if op not in _BINARY:
        raise b.error("'@' needs two arrays")
    rule, type = _BINARY[op], promote(x.type, y.type)
    if type.weak and x.constant is not None and y.constant is not None:
        is_huge = op in (ast.Pow, ast.LShift) and type == INT and abs(y.constant) > 1024
        # What Python refuses is left to the rules below, and to the time that it runs.
        with suppress(ArithmeticError, TypeError, ValueError):
            folded = None if is_huge else constant(getattr(operator, rule.fold)(x.value, y.value))
            if folded and (kind(folded.type) != "c" or kind(type) == "c"):
                return folded
    if op is ast.Div and kind(type) in "biu":
        if type.weak:
            b.require(is_true(b, y), "division by zero", "ZERO_DIVISION")
        type = Number("float64", type.weak)
    elif type == BOOL and rule.symbol not in "&|^":
        type = INT
    elif kind(type) == "b" and "b" not in rule.kinds and op is not ast.Sub:
        type = Number("int8")
    if kind(type) not in rule.kinds:
        mixes_signs = {kind(x.type), kind(y.type)} == {"i", "u"}
        advice = "NumPy makes float64 of these; convert one to the other's type" * mixes_signs
        raise b.error(f"'{rule.symbol}' does not apply to {x.type} and {y.type}", advice)
    if op is ast.Pow and (power := _constant_power(b, type, x, y)):
        return power
    return Scalar(type, rule.rule(b, type, value_of(b, x, type), value_of(b, y, type)))


def _constant_power(b: Code, type: Number, x: Scalar, y: Scalar) -> Scalar | None:
    exponent = y.constant
    if exponent == 0.5 and kind(type) == "f":
        return Scalar(type, b.op(math.SqrtOp, value_of(b, x, type)))
    if exponent not in range(-_MOST_FACTORS, _MOST_FACTORS + 1) or kind(y.type) == "c":
        return None
    count = int(exponent.real) if exponent else 0
    type = FLOAT if count < 0 and type == INT else type
    if count < 0 and kind(type) in "iu":
        return None
    base, one = value_of(b, x, type), value_of(b, constant(1), type)
    power = base if count else one
    for digit in f"{abs(count):b}"[1:]:
        power = power * power * base if digit == "1" else power * power
    return Scalar(type, one / power if count < 0 else power)


def negative(b: Code, x: Scalar) -> Scalar:
    x = positive(b, x)
    if x.type.weak and x.constant is not None:
        return constant(-x.constant)
    value = value_of(b, x)
    return Scalar(x.type, b.op(complex.NegOp, value) if kind(x.type) == "c" else -value)


def positive(b: Code, x: Scalar) -> Scalar:
    if x.type == Number("bool"):
        raise b.error("NumPy's bool has no sign", "negate it with 'not', or convert it with int()")
    return convert(b, x, INT) if x.type == BOOL else x


def invert(b: Code, x: Scalar) -> Scalar:
    if kind(x.type) in "fc":
        raise b.error(f"'~' does not apply to {x.type}")
    if x.type.weak:
        return binary(ast.BitXor, b, x, constant(-1))
    return Scalar(x.type, ~value_of(b, x))


_COMPARISONS: dict[type[ast.cmpop], tuple[str, Callable[[Any, Any], bool], str]] = {
    ast.Lt: ("<", operator.lt, "ult"),
    ast.LtE: ("<=", operator.le, "ule"),
    ast.Gt: (">", operator.gt, "ugt"),
    ast.GtE: (">=", operator.ge, "uge"),
    ast.Eq: ("==", operator.eq, "eq"),
    ast.NotEq: ("!=", operator.ne, "ne"),
}


def compare(op: type[ast.cmpop], b: Code, x: Scalar, y: Scalar) -> Scalar:
    """Integers compare by their values, whatever their types."""
    (symbol, fold, unsigned), type = _COMPARISONS[op], promote(x.type, y.type)
    result = Number("bool", type.weak)
    if kind(type) == "c":
        if op not in (ast.Eq, ast.NotEq):
            raise b.error("complex numbers have no order", "compare their abs(), or their .real")
        test = complex.EqualOp if op is ast.Eq else complex.NotEqualOp
        return Scalar(result, b.op(test, value_of(b, x, type), value_of(b, y, type), type=i1))
    are_whole = kind(x.type) != "f" and kind(y.type) != "f"
    if x.constant is not None and y.constant is not None and (are_whole or type.weak):
        return Scalar(result, fold(x.constant, y.constant))
    negatives: list[tuple[Value, bool]] = []
    if are_whole and (kind(type) == "f" or not all(_fits(b, each, type) for each in (x, y))):
        type = Number("uint64" if "uint64" in (x.type.dtype, y.type.dtype) else "int64")
        for each, outcome in ((x, fold(-1, 0)), (y, fold(0, -1))):
            if kind(type) == "u" and kind(each.type) == "i":
                negatives.append((is_true(b, compare(ast.Lt, b, each, constant(0))), outcome))
    left, right = value_of(b, x, type), value_of(b, y, type)
    holds = b.test(unsigned, left, right) if kind(type) in "bu" else b.compare(symbol, left, right)
    for is_negative, outcome in negatives:
        holds = b.select(is_negative, outcome, holds)
    return boolean(holds, result)


def _fits(b: Code, x: Scalar, type: Number) -> bool:
    if x.type != INT or type.dtype == "int64":
        return True
    return x.constant is not None and convert(b, x, type).constant == x.constant


def extreme(is_greatest: bool, b: Code, x: Scalar, y: Scalar) -> Scalar:
    """Python's `max` and `min`, which keep the first unless the second is beyond it."""
    type = holding([x.type, y.type])
    if kind(type) in "iu" and (x.constant is None or y.constant is None):
        left, right = value_of(b, x, type), value_of(b, y, type)
        if kind(type) == "u":
            return Scalar(type, b.op(arith.MaxUIOp if is_greatest else arith.MinUIOp, left, right))
        return Scalar(type, b.apply("max" if is_greatest else "min", left, right))
    if kind(type) == "b":
        return binary(ast.BitOr if is_greatest else ast.BitAnd, b, x, y)
    x, y = convert(b, x, type), convert(b, y, type)
    return choose(b, is_true(b, compare(ast.Gt if is_greatest else ast.Lt, b, y, x)), y, x, type)


def choose(b: Code, condition: Value, x: Scalar, y: Scalar, type: Number) -> Scalar:
    if condition.known is not None:
        return convert(b, x if condition.known else y, type)
    return Scalar(type, b.select(condition, value_of(b, x, type), value_of(b, y, type)))


def is_nan(b: Code, x: Scalar) -> Value:
    return b.emit(extra.IsNaNOp(value_of(b, x).ssa)) if kind(x.type) == "f" else b(0, i1)
