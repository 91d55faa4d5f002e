"""OpenACC's reduction operators: the one table of their identities and meanings.

An operator is named as in `#acc.reduction_operator`. Integers are signed, and the logical
operators take any number that is not zero as true and give 0 or 1.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects import arith, complex
from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute

from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.types import bit_width, is_complex, is_float, is_integer, is_number

_Combine = Callable[[Builder, Value, Value], Value]


@dataclass(frozen=True)
class _Operator:
    applies_to: Callable[[Attribute], bool]
    identity: Callable[[Attribute], int | float]
    combine: _Combine


def _is_real(type: Attribute) -> bool:
    return is_integer(type) or is_float(type)


def _least(type: Attribute) -> int | float:
    if is_float(type):
        return -math.inf
    return 0 if type == i1 else -(1 << (bit_width(type) - 1))


def _greatest(type: Attribute) -> int | float:
    if is_float(type):
        return math.inf
    return 1 if type == i1 else (1 << (bit_width(type) - 1)) - 1


def _max(b: Builder, x: Value, y: Value) -> Value:
    return x | y if x.type == i1 else b.max(x, y)


def _min(b: Builder, x: Value, y: Value) -> Value:
    return x & y if x.type == i1 else b.min(x, y)


def _maximum(b: Builder, x: Value, y: Value) -> Value:
    return b.emit(arith.MaximumfOp(x.ssa, y.ssa)) if is_float(x.type) else _max(b, x, y)


def _minimum(b: Builder, x: Value, y: Value) -> Value:
    return b.emit(arith.MinimumfOp(x.ssa, y.ssa)) if is_float(x.type) else _min(b, x, y)


def _unsigned(identity: int, op: type[arith.MaxUIOp | arith.MinUIOp]) -> _Operator:
    return _Operator(is_integer, lambda _: identity, lambda b, x, y: b.emit(op(x.ssa, y.ssa)))


def _logical(identity: bool, on_truths: Callable[[Value, Value], Value]) -> _Operator:
    def truth(b: Builder, x: Value) -> Value:
        if is_complex(x.type):
            return b.emit(complex.NotEqualOp(x.ssa, b(0, x.type).ssa))
        return x if x.type == i1 else x.differs(0)

    def combine(b: Builder, x: Value, y: Value) -> Value:
        result = on_truths(truth(b, x), truth(b, y))
        if is_complex(x.type):
            return b.select(result, b(1, x.type), 0)
        return b.cast(result, x.type)

    return _Operator(is_number, lambda _: int(identity), combine)


_OPERATORS = {
    "add": _Operator(is_number, lambda _: 0, lambda _, x, y: x + y),
    "mul": _Operator(is_number, lambda _: 1, lambda _, x, y: x * y),
    "max": _Operator(_is_real, _least, _max),
    "min": _Operator(_is_real, _greatest, _min),
    "maxnum": _Operator(_is_real, _least, _max),
    "minnum": _Operator(_is_real, _greatest, _min),
    "maximum": _Operator(_is_real, _least, _maximum),
    "minimum": _Operator(_is_real, _greatest, _minimum),
    "umax": _unsigned(0, arith.MaxUIOp),
    "umin": _unsigned(-1, arith.MinUIOp),
    "iand": _Operator(is_integer, lambda _: -1, lambda _, x, y: x & y),
    "ior": _Operator(is_integer, lambda _: 0, lambda _, x, y: x | y),
    "xor": _Operator(is_integer, lambda _: 0, lambda _, x, y: x ^ y),
    "land": _logical(True, lambda x, y: x & y),
    "lor": _logical(False, lambda x, y: x | y),
    "eqv": _logical(True, lambda x, y: x.equals(y)),
    "neqv": _logical(False, lambda x, y: x ^ y),
}
_OPERATORS.update({f"{x}f": _OPERATORS[x] for x in ("maxnum", "minnum", "maximum", "minimum")})


def applies(operator: str, type: Attribute) -> bool:
    """Whether the operator has a meaning of its own for this type. `none` never has."""
    return operator in _OPERATORS and _OPERATORS[operator].applies_to(type)


def named_by_vector_kind(kind: str) -> str:
    """The operator that the `vector` and `gpu` dialects call by this name."""
    others = {"and": "iand", "or": "ior", "minsi": "min", "maxsi": "max"}
    others |= {"minui": "umin", "maxui": "umax"}
    return others.get(kind, kind.removesuffix("f"))


def identity(b: Builder, operator: str, type: Attribute) -> Value:
    return b(_OPERATORS[operator].identity(type), type)


def combine(b: Builder, operator: str, left: Operand, right: Operand) -> Value:
    return _OPERATORS[operator].combine(b, b(left), b(right))
