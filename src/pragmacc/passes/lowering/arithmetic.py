"""Writes the arithmetic that LLVM has no instruction for in terms of what it has.

That is complex numbers, division that rounds up or down, integer powers, and a few more.

    %z = complex.add %x, %y : complex<f64>

becomes

    %re = arith.addf %x_re, %y_re : f64
    %im = arith.addf %x_im, %y_im : f64
    %z = complex.create %re, %im : complex<f64>
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.dialects import arith, math
from xdsl.dialects.builtin import IntegerType, ModuleOp
from xdsl.ir import Attribute

from pragmacc.diagnostics import Report
from pragmacc.dialects import extra
from pragmacc.ir.bits import from_words, to_words
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, replace
from pragmacc.ir.types import INDEX, bit_width, is_vector, lane_type, with_lanes_of
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering import complex_numbers


@dataclass(frozen=True)
class ExpandArithmetic(Pass):
    name = "expand-arithmetic"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in all_ops(module):
            if op.name in _RULES:
                b = Builder.before(op)
                results = _RULES[op.name](b, *map(b, op.operands))
                replace(op, [results] if isinstance(results, Value) else results)
            elif op.name in _CONVERSIONS:
                b = Builder.before(op)
                replace(op, [_CONVERSIONS[op.name](b, b(op.operands[0]), op.results[0].type)])


def _rounded_quotient(direction: int) -> Callable[[Builder, Value, Value], Value]:
    def divide(b: Builder, x: Value, y: Value) -> Value:
        quotient, same_sign = x / y, (x ^ y) >= 0
        is_short = (quotient * y).differs(x) & (same_sign if direction > 0 else ~same_sign)
        return b.select(is_short, quotient + direction, quotient)

    return divide


def _ceil_unsigned(b: Builder, x: Value, y: Value) -> Value:
    return b.select(x.equals(0), x, b.emit(arith.DivUIOp((x - 1).ssa, y.ssa)) + 1)


def _power(b: Builder, base: Value, exponent: Value) -> Value:
    """`base ** abs(exponent)`, by squaring."""
    magnitude = b.emit(math.AbsIOp(exponent.ssa))
    lane = lane_type(exponent.type)
    bits = b(bit_width(lane), lane)
    if not is_vector(exponent.type):
        bits -= b.emit(math.CountLeadingZerosOp(magnitude.ssa))
    with b.fold(0, bits, 1, [b(1, base.type), base]) as loop:
        result, square = loop.values
        is_set = ((magnitude >> loop.index) & 1).differs(0)
        loop.values = [b.select(is_set, result * square, result), square * square]
    return loop.values[0]


def _float_power(b: Builder, base: Value, exponent: Value) -> Value:
    power = _power(b, base, exponent)
    return b.select(exponent < 0, b(1, base.type) / power, power)


def _integer_power(b: Builder, base: Value, exponent: Value) -> Value:
    vanishes = (exponent < 0) & base.differs(1) & base.differs(-1)
    return b.select(vanishes, 0, _power(b, base, exponent))


def _wide_product(unsigned: bool) -> Callable[[Builder, Value, Value], list[Value]]:
    def multiply(b: Builder, x: Value, y: Value) -> list[Value]:
        bits = bit_width(lane_type(x.type))
        wide = with_lanes_of(x.type, IntegerType(2 * bits))
        left, right = (b.cast(each, wide, unsigned=unsigned) for each in (x, y))
        return [x * y, b.cast((left * right) >> bits, x.type)]

    return multiply


def _sum_and_carry(b: Builder, x: Value, y: Value) -> list[Value]:
    total = x + y
    return [total, b.test("ult", total, x)]


def _reciprocal_root(b: Builder, x: Value) -> Value:
    return b(1, x.type) / b.emit(math.SqrtOp(x.ssa))


def _clamp(b: Builder, x: Value, least: Value, greatest: Value) -> Value:
    return b.emit(arith.MaximumfOp(b.emit(arith.MinimumfOp(x.ssa, greatest.ssa)).ssa, least.ssa))


def _same_bits(b: Builder, x: Value, type: Attribute) -> Value:
    return from_words(b, to_words(b, x), type)


def _first_lanes(b: Builder, count: Value, type: Attribute) -> Value:
    return b.emit(extra.StepOp.build(result_types=[with_lanes_of(type, INDEX)])) < count


_RULES: dict[str, Callable[..., Value | Sequence[Value]]] = {
    "arith.floordivsi": _rounded_quotient(-1),
    "arith.ceildivsi": _rounded_quotient(+1),
    "arith.ceildivui": _ceil_unsigned,
    "arith.addui_extended": _sum_and_carry,
    "arith.mulsi_extended": _wide_product(unsigned=False),
    "arith.mului_extended": _wide_product(unsigned=True),
    "math.fpowi": _float_power,
    "math.ipowi": _integer_power,
    "math.rsqrt": _reciprocal_root,
    "math.clampf": _clamp,
    **complex_numbers.RULES,
}
_CONVERSIONS = {"complex.bitcast": _same_bits, "vector.create_mask": _first_lanes}
"""These need the type of their result."""
