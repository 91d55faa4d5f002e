"""Folds of `arith` and `complex` ops. Each is exact, and leaves undefined cases as they are."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xdsl.dialects import arith, complex
from xdsl.dialects.builtin import FloatAttr, IntegerAttr, bf16, f16, f32, f64, i1, i64
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from pragmacc.ir.builder import Builder, Operand
from pragmacc.ir.types import bit_width, is_integer
from pragmacc.ir.values import defining_op, integer_of, predicate_of, wrap

Fold = Callable[[Any], Operand | None]
"""Answers with what replaces the op's result, with that result if it changed the op, or None."""


def _unsigned(number: int, bits: int) -> int:
    return number % (1 << bits)


def _truncated(x: int, y: int) -> int:
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def _ceiling(x: int, y: int) -> int:
    return -(-x // y)


@dataclass(frozen=True)
class _Integers:
    compute: Callable[[int, int], int]
    neutral: int | None = None
    """`x op neutral` is `x`."""
    absorbing: tuple[int, int] | None = None
    """`x op first` is the second."""
    unsigned: bool = False


_INTEGERS = {
    "arith.addi": _Integers(int.__add__, 0),
    "arith.subi": _Integers(int.__sub__, 0),
    "arith.muli": _Integers(int.__mul__, 1, (0, 0)),
    "arith.divsi": _Integers(_truncated, 1),
    "arith.divui": _Integers(int.__floordiv__, 1, unsigned=True),
    "arith.floordivsi": _Integers(int.__floordiv__, 1),
    "arith.ceildivsi": _Integers(_ceiling, 1),
    "arith.ceildivui": _Integers(_ceiling, 1, unsigned=True),
    "arith.remsi": _Integers(lambda x, y: x - _truncated(x, y) * y, None, (1, 0)),
    "arith.remui": _Integers(int.__mod__, None, (1, 0), unsigned=True),
    "arith.andi": _Integers(int.__and__, -1, (0, 0)),
    "arith.ori": _Integers(int.__or__, 0, (-1, -1)),
    "arith.xori": _Integers(int.__xor__, 0),
    "arith.shli": _Integers(int.__lshift__, 0),
    "arith.shrsi": _Integers(int.__rshift__, 0),
    "arith.shrui": _Integers(int.__rshift__, 0, unsigned=True),
    "arith.minsi": _Integers(min),
    "arith.maxsi": _Integers(max),
    "arith.minui": _Integers(min, -1, (0, 0), unsigned=True),
    "arith.maxui": _Integers(max, 0, (-1, -1), unsigned=True),
}
_SHIFTS = {"arith.shli", "arith.shrsi", "arith.shrui"}
_IDEMPOTENT = {f"arith.{name}" for name in ("andi", "ori", "minsi", "maxsi", "minui", "maxui")}
_SELF_CANCELLING = {"arith.subi", "arith.xori"}
COMMUTATIVE = {
    *_IDEMPOTENT,
    *(f"arith.{name}" for name in ("addi", "muli", "xori", "addf", "mulf")),
    *(f"arith.{name}" for name in ("minimumf", "maximumf", "minnumf", "maxnumf")),
}

# On floats: how to compute each, and the right operand that changes nothing, with its sign.
_FLOATS: dict[str, tuple[Callable[[float, float], float], float]] = {
    "arith.addf": (operator.add, -0.0),
    "arith.subf": (operator.sub, 0.0),
    "arith.mulf": (operator.mul, 1.0),
    "arith.divf": (lambda x, y: x / y, 1.0),
}

# Computing in double and rounding once more gives these types their correctly rounded result.
_FOLDED_FLOATS = (f64, f32, f16, bf16)

_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def _float_of(value: SSAValue) -> float | None:
    """The value of a float constant that is not NaN, whose payload we could not keep."""
    op = value.owner
    if isinstance(op, arith.ConstantOp) and isa(op.value, FloatAttr):
        number = op.value.value.data
        return number if value.type in _FOLDED_FLOATS and not math.isnan(number) else None
    return None


def negation_of(value: SSAValue) -> SSAValue | None:
    """The value that this is the bitwise complement of."""
    op = value.owner
    return op.lhs if isinstance(op, arith.XOrIOp) and integer_of(op.rhs) == -1 else None


def _move_constant_right(op: Operation) -> Operand | None:
    left, right = op.operands
    if isinstance(left.owner, arith.ConstantOp) and not isinstance(right.owner, arith.ConstantOp):
        op.operands = right, left
        return op.results[0]
    return None


def _fold_integers(op: Operation) -> Operand | None:
    left, right = op.operands
    if not is_integer(left.type):
        return None
    moved = _move_constant_right(op) if op.name in COMMUTATIVE else None
    left, right = op.operands
    rule, bits = _INTEGERS[op.name], bit_width(left.type)
    x, y = integer_of(left), integer_of(right)
    if y is None:
        return _cancel(op)
    if rule.neutral is not None and y == wrap(rule.neutral, bits):
        return left
    if rule.absorbing is not None and y == wrap(rule.absorbing[0], bits):
        return rule.absorbing[1]
    if x is None:
        return _gather_constants(op, y) or moved
    if op.name in _SHIFTS and not 0 <= y < bits:
        return None
    try:
        if rule.unsigned:
            return rule.compute(_unsigned(x, bits), _unsigned(y, bits))
        return rule.compute(x, y)
    except ZeroDivisionError:
        return None


def _cancel(op: Operation) -> Operand | None:
    """`x - x`, `x & x`, `(x + y) - y` and `(x - y) + y`."""
    left, right = op.operands
    if left is right and op.name in _IDEMPOTENT:
        return left
    if left is right and op.name in _SELF_CANCELLING:
        return 0
    if isinstance(op, arith.SubiOp) and isinstance(total := left.owner, arith.AddiOp):
        return total.lhs if total.rhs is right else total.rhs if total.lhs is right else None
    if isinstance(op, arith.AddiOp):
        for first, second in ((left, right), (right, left)):
            if isinstance(first.owner, arith.SubiOp) and first.owner.rhs is second:
                return first.owner.lhs
    return None


def _gather_constants(op: Operation, y: int) -> Operand | None:
    """`(x op c1) op c2` as one op, without the overflow flags, and `not` of a comparison."""
    inner, b = defining_op(op.operands[0]), Builder.before(op)
    if isinstance(inner, arith.CmpiOp) and isinstance(op, arith.XOrIOp):
        return b.emit(arith.CmpiOp(inner.lhs, inner.rhs, _predicate(inner, _NEGATED)))
    if inner is None or inner.name not in _INTEGERS:
        return None
    x, known = b(inner.operands[0]), integer_of(inner.operands[1])
    match known, inner.name, op.name:
        case int(c), "arith.addi", "arith.addi":
            return x + (c + y)
        case int(c), "arith.addi", "arith.subi":
            return x + (c - y)
        case int(c), "arith.subi", "arith.addi":
            return x + (y - c)
        case int(c), "arith.subi", "arith.subi":
            return x - (c + y)
        case int(c), "arith.muli", "arith.muli":
            return x * (c * y)
        case int(c), "arith.xori", "arith.xori" if c == y:
            return x
        case _:
            return None


def _fold_floats(op: Operation) -> Operand | None:
    moved = _move_constant_right(op) if op.name in COMMUTATIVE else None
    compute, neutral = _FLOATS[op.name]
    left, right = op.operands
    x, y = _float_of(left), _float_of(right)
    if y is None:
        return moved
    if y.hex() == neutral.hex():
        return left
    if x is None or (y == 0 and isinstance(op, arith.DivfOp)):
        return moved
    result = compute(x, y)
    return None if math.isnan(result) else result


def _fold_negation(op: arith.NegfOp) -> Operand | None:
    if isinstance(op.operand.owner, arith.NegfOp):
        return op.operand.owner.operand
    x = _float_of(op.operand)
    return None if x is None else -x


def _predicate(op: arith.CmpiOp, change: dict[str, str] | None = None) -> str:
    """Such as `slt`; the last two letters are the relation, which `change` maps to another."""
    name = predicate_of(op)
    return name[:-2] + change[name[-2:]] if change else name


def _fold_integer_comparison(op: arith.CmpiOp) -> Operand | None:
    if not is_integer(op.lhs.type):
        return None
    name, bits = _predicate(op), bit_width(op.lhs.type)
    holds = _RELATIONS[name[-2:]]
    x, y = integer_of(op.lhs), integer_of(op.rhs)
    if op.lhs is op.rhs:
        return holds(0, 0)
    if x is not None and y is not None:
        return holds(_unsigned(x, bits), _unsigned(y, bits)) if name[0] == "u" else holds(x, y)
    if x is not None:
        mirrored = arith.CMPI_COMPARISON_OPERATIONS.index(_predicate(op, _MIRRORED))
        op.properties["predicate"] = IntegerAttr(mirrored, i64)
        op.operands = op.rhs, op.lhs
        return op.result
    widened = op.lhs.owner
    if name == "ne" and y == 0 and isinstance(widened, arith.ExtUIOp | arith.ExtSIOp):
        return widened.input if widened.input.type == i1 else None
    return None


def _fold_float_comparison(op: arith.CmpfOp) -> Operand | None:
    x, y = _float_of(op.lhs), _float_of(op.rhs)
    if x is None or y is None:
        return None
    name = arith.CMPF_COMPARISON_OPERATIONS[op.predicate.value.data]
    return _RELATIONS[name[1:]](x, y) if name[1:] in _RELATIONS else name in ("true", "ord")


def _fold_select(op: arith.SelectOp) -> Operand | None:
    if (known := integer_of(op.cond)) is not None:
        return op.lhs if known else op.rhs
    if op.lhs is op.rhs:
        return op.lhs
    if (opposite := negation_of(op.cond)) is not None:
        op.operands = opposite, op.rhs, op.lhs
        return op.result
    if op.result.type == i1:
        arms = integer_of(op.lhs), integer_of(op.rhs)
        return (
            op.cond
            if arms == (-1, 0)
            else ~Builder.before(op)(op.cond)
            if arms == (0, -1)
            else None
        )
    return None


_ZERO_EXTENDING = {"arith.extui", "arith.index_castui", "arith.uitofp"}
_INDEX_CASTS = {"arith.index_cast", "arith.index_castui"}
_EXTENSIONS = {"arith.extsi", "arith.extui"}


def _integer_source(op: Operation) -> int | None:
    source = op.operands[0]
    x = integer_of(source)
    return _unsigned(x, bit_width(source.type)) if x and op.name in _ZERO_EXTENDING else x


def _fold_integer_cast(op: Operation) -> Operand | None:
    if (x := _integer_source(op)) is not None:
        return x
    result, inner = op.results[0], defining_op(op.operands[0])
    if inner is None or not is_integer(result.type):
        return None
    if op.name in _EXTENSIONS and inner.name == op.name:
        op.operands = inner.operands
        return result
    undoes = inner.name in _INDEX_CASTS if op.name in _INDEX_CASTS else inner.name in _EXTENSIONS
    if undoes and inner.operands[0].type == result.type:
        # Going there and back changes nothing only if no bits are lost on the way.
        fits = bit_width(inner.results[0].type) >= bit_width(result.type)
        return inner.operands[0] if fits else None
    return None


def _fold_to_float(op: Operation) -> Operand | None:
    x = _integer_source(op)
    exact_as_double = x is not None and abs(x) <= 2**53
    return x if exact_as_double and op.results[0].type in _FOLDED_FLOATS else None


def _fold_to_integer(op: arith.FPToSIOp | arith.FPToUIOp) -> Operand | None:
    x = _float_of(op.input)
    if x is None or math.isinf(x):
        return None
    fit = wrap if isinstance(op, arith.FPToSIOp) else _unsigned
    return int(x) if fit(int(x), bit_width(op.result.type)) == int(x) else None


def _fold_float_cast(op: arith.ExtFOp | arith.TruncFOp) -> Operand | None:
    x = _float_of(op.input)
    target = next((each for each in _FOLDED_FLOATS if each == op.result.type), None)
    return x if x is not None and target and FloatAttr(x, target).value.data == x else None


def _fold_part(op: complex.ReOp | complex.ImOp) -> Operand | None:
    whole = op.operands[0].owner
    if isinstance(whole, complex.CreateOp):
        return whole.operands[isinstance(op, complex.ImOp)]
    return None


FOLDS: dict[str, Fold] = {
    **dict.fromkeys(COMMUTATIVE, _move_constant_right),
    **dict.fromkeys(_INTEGERS, _fold_integers),
    **dict.fromkeys(_FLOATS, _fold_floats),
    **dict.fromkeys([*_INDEX_CASTS, *_EXTENSIONS, "arith.trunci"], _fold_integer_cast),
    "arith.negf": _fold_negation,
    "arith.cmpi": _fold_integer_comparison,
    "arith.cmpf": _fold_float_comparison,
    "arith.select": _fold_select,
    "arith.sitofp": _fold_to_float,
    "arith.uitofp": _fold_to_float,
    "arith.fptosi": _fold_to_integer,
    "arith.fptoui": _fold_to_integer,
    "arith.extf": _fold_float_cast,
    "arith.truncf": _fold_float_cast,
    "complex.re": _fold_part,
    "complex.im": _fold_part,
}
