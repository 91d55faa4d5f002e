"""Runs an independent loop in pieces, inside each of which its subscripts are affine.

A subscript that wraps round, is clamped or is the quotient of the index would need a division and a
gather for every element. Yet it steps evenly, apart from a few kinks. So each piece of the loop
ends at the next kink, and inside it the subscript is its value at the start plus a multiple of the
distance gone. Near a boundary a piece may be one iteration, for which that always holds.

    scf.parallel (%j) = (%c0) to (%n) { a[(%j + 1) % %n] }

becomes

    scf.while (%first = %c0) { scf.parallel (%j) = (%first) to (%kink) {
      a[(%first + 1) % %n + (%j - %first)]
    } }
"""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.dialects import arith, gpu, llvm, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.effects import is_division, is_pure
from pragmacc.analysis.lanes import affine_terms, weighted_sum
from pragmacc.diagnostics import Report
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import defined_in, find, replace
from pragmacc.ir.types import INDEX, bit_width, is_integer
from pragmacc.ir.values import defining_op, integer_of, predicate_of
from pragmacc.passes.base import Pass
from pragmacc.passes.recomputing import Recomputer
from pragmacc.passes.simd.nests import as_selects, counts_by_one, index_of, is_choice, outside

_STEEPEST = 4
_LEAST_PERIOD = 64
"""With a greater stride, or a constant divisor below this, pieces would be too short."""
_QUOTIENTS = ("arith.divsi", "arith.divui", "arith.floordivsi")
_REMAINDERS = ("arith.remsi", "arith.remui")
_CLAMPS = {"arith.minsi": "slt", "arith.maxsi": "sgt"}
_ENDLESS = 1 << 62


@dataclass(frozen=True)
class SplitAtKinks(Pass):
    name = "split-at-kinks"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            for loop in find(launch, scf.ParallelOp):
                is_innermost = not find(loop.body, scf.ParallelOp)
                if is_innermost and counts_by_one(loop) and (slopes := _Slopes(launch, loop)).kinks:
                    _split(loop, slopes)


class _Slopes:
    """By how much each subscript grows from one iteration to the next, between kinks."""

    def __init__(self, launch: gpu.LaunchOp, loop: scf.ParallelOp) -> None:
        self.launch, self.loop, self.fixed = launch, loop, outside(loop)
        self._slopes: dict[SSAValue, int | None] = {index_of(loop): 1}
        self.kinks: list[Operation] = []
        subscripts = memref.LoadOp | memref.StoreOp | llvm.GEPOp
        for op in find(loop, subscripts):
            for value in op.operands[1 + isinstance(op, memref.StoreOp) :]:
                self._search(value, set())

    def _search(self, value: SSAValue, seen: set[SSAValue]) -> None:
        op = defining_op(value)
        if isinstance(op, scf.IfOp) and defined_in(value, self.loop) and is_choice(op):
            op = defining_op(value := as_selects(op)[op.results.index(value)])
        if op is None or value in seen or not defined_in(value, self.loop):
            return
        seen.add(value)
        if op.name.startswith("arith."):
            for operand in list(op.operands):
                self._search(operand, seen)
            self.of(value)

    def of(self, value: SSAValue) -> int | None:
        """None unless its least and greatest value can be told at the start of a piece."""
        if value not in self._slopes:
            self._slopes[value] = self._find(value)
        return self._slopes[value]

    def _find(self, value: SSAValue) -> int | None:
        if not is_integer(value.type) or bit_width(value.type) < 32:
            return None
        if self.fixed.knows(value):
            return 0
        if (op := defining_op(value)) is None:
            inner = value.owner.parent_op()
            is_index = isinstance(inner, scf.ForOp) and value is index_of(inner)
            return 0 if is_index and inner and self.fixed.knows(*inner.operands[:2]) else None
        if terms := affine_terms(op):
            return weighted_sum((self.of(operand), factor) for operand, factor in terms)
        if isinstance(op, arith.MuliOp):
            is_scaled = any(self.fixed.knows(each) for each in op.operands)
            return 0 if is_scaled and [*map(self.of, op.operands)] == [0, 0] else None
        slope = self._quotient(op) if is_division(op) else self._choice(op)
        if slope is not None:
            self.kinks.append(op)
        return slope

    def _quotient(self, op: Operation) -> int | None:
        slope, divisor = self.of(op.operands[0]) or 0, op.operands[1]
        is_long = (integer_of(divisor) or _LEAST_PERIOD) >= _LEAST_PERIOD
        if not (0 < slope <= _STEEPEST and is_long and self.fixed.knows(divisor)):
            return None
        return 0 if op.name in _QUOTIENTS else slope if op.name in _REMAINDERS else None

    def _choice(self, op: Operation) -> int | None:
        """If one arm stands still, it must be a bound of the whole loop, and so be taken seldom."""
        if (choice := _Choice.of(op)) is None:
            return None
        left, right, *arms = map(self.of, (choice.left, choice.right, *choice.arms))
        if left is None or right is None or left == right or None in arms:
            return None
        if arms[0] == arms[1]:
            return arms[0]
        bound = choice.right if left else choice.left
        return arms[0] or arms[1] if 0 in arms and outside(self.launch).knows(bound) else None


@dataclass(frozen=True)
class _Choice:
    predicate: str
    left: SSAValue
    right: SSAValue
    arms: tuple[SSAValue, ...]

    @staticmethod
    def of(op: Operation) -> _Choice | None:
        if op.name in _CLAMPS:
            return _Choice(_CLAMPS[op.name], op.operands[0], op.operands[1], tuple(op.operands))
        if isinstance(op, arith.SelectOp) and isinstance(test := op.cond.owner, arith.CmpiOp):
            predicate = predicate_of(test)
            if not predicate.startswith("u"):
                return _Choice(predicate, test.lhs, test.rhs, (op.lhs, op.rhs))
        return None


_Span = tuple[Value, Value]


class _Piece:
    """Builds the length of the piece that starts at `first`.

    A value's span is its least and its greatest in that iteration, over any inner loops. Once the
    length has come out as 1, what follows may be nonsense.
    """

    def __init__(self, slopes: _Slopes, b: Builder, first: Value) -> None:
        self.slopes, self.b, self.fixed = slopes, b, outside(slopes.loop, b)
        self._spans: dict[SSAValue, _Span] = {index_of(slopes.loop): (first, first)}
        self.length = b(_ENDLESS)
        for kink in slopes.kinks:
            self.span(kink.results[0])

    def span(self, value: SSAValue) -> _Span:
        if value not in self._spans:
            self._spans[value] = self._find(value)
        return self._spans[value]

    def _find(self, value: SSAValue) -> _Span:
        b, op = self.b, defining_op(value)
        if self.fixed.knows(value):
            only = b.cast(self.fixed[value], INDEX)
            return only, only
        if op is None:
            inner = value.owner.parent_op()
            assert isinstance(inner, scf.ForOp)
            return self.span(inner.lb)[0], self.span(inner.ub)[0] - 1
        if isinstance(op, arith.ExtSIOp | arith.IndexCastOp) and bit_width(op.input.type) < 64:
            return self._unwrapped(op.input)
        if terms := affine_terms(op):
            return self._sum(terms)
        if isinstance(op, arith.MuliOp):
            scale, other = op.operands[:: 1 if self.fixed.knows(op.lhs) else -1]
            x, y = (end * self.span(scale)[0] for end in self.span(other))
            return b.min(x, y), b.max(x, y)
        return self._quotient(op) if is_division(op) else self._choice(op)

    def _sum(self, terms: list[tuple[SSAValue, int]]) -> _Span:
        low = high = self.b(0)
        for operand, factor in terms:
            least, greatest = self.span(operand)[:: 1 if factor > 0 else -1]
            low, high = low + least * factor, high + greatest * factor
        return low, high

    def _ends(self, distance: Value, slope: int) -> None:
        """Where something that grows by `slope` has gone this far."""
        b = self.b
        self.length = b.min(self.length, b.ceil_div(b.min(b.max(distance, 1), _ENDLESS), slope))

    def _unwrapped(self, value: SSAValue) -> _Span:
        """Its span. The piece ends before it leaves the range of its type."""
        (low, high), slope = self.span(value), self.slopes.of(value) or 0
        limit = 1 << min(bit_width(value.type) - 1, 61)
        fits = (low >= -limit) & (high < limit)
        room = limit - high if slope > 0 else low + limit if slope else _ENDLESS
        self._ends(self.b.select(fits, room, 0), abs(slope) or 1)
        return low, high

    def _quotient(self, op: Operation) -> _Span:
        b, (low, high) = self.b, self._unwrapped(op.operands[0])
        divisor = self.span(op.operands[1])[0]
        is_usual = divisor > 0 if op.name == "arith.floordivsi" else (divisor > 0) & (low >= 0)
        quotient = b.emit(arith.FloorDivSIOp(low.ssa, b.max(divisor, 1).ssa))
        start = quotient * divisor
        room = b.select(is_usual, start + divisor - high, 0)
        self._ends(room, self.slopes.of(op.operands[0]) or 1)
        return (quotient, quotient) if op.name in _QUOTIENTS else (low - start, high - start)

    def _choice(self, op: Operation) -> _Span:
        b, choice, slope_of = self.b, _Choice.of(op), self.slopes.of
        assert choice is not None
        left, right = self._unwrapped(choice.left), self._unwrapped(choice.right)
        low, high = left[0] - right[1], left[1] - right[0]
        slope = (slope_of(choice.left) or 0) - (slope_of(choice.right) or 0)
        behind, ahead = (low, -high) if slope > 0 else (-high, low)
        room, holds = b.select(behind > 0, _ENDLESS, ahead), b.test(choice.predicate, low, 0)
        for arm, is_taken in zip(choice.arms, (holds, ~holds), strict=True):
            if slope_of(arm) != slope_of(op.results[0]):
                room = b.select(is_taken, 0, room)
        self._ends(room, abs(slope))
        x, y = map(self.span, choice.arms)
        return b.select(holds, x[0], y[0]), b.select(holds, x[1], y[1])


def _split(loop: scf.ParallelOp, slopes: _Slopes) -> None:
    b, upper, index = Builder.before(loop), loop.upperBound[0], index_of(loop)
    types = [INDEX, *loop.result_types]
    test, body = Block(arg_types=types), Block(arg_types=types)
    pieces = b.insert(
        scf.WhileOp([loop.lowerBound[0], *loop.initVals], types, Region(test), Region(body))
    )
    for result, total in zip(loop.results, pieces.results[1:], strict=True):
        result.replace_all_uses_with(total)
    with b.inside(test):
        b.insert(scf.ConditionOp((b(test.args[0]) < upper).ssa, *test.args))
    with b.inside(body):
        first = b(body.args[0])
        end = first + b.min(_Piece(slopes, b, first).length, b(upper) - first)
        set_operands(loop, "lowerBound", [first.ssa])
        set_operands(loop, "upperBound", [end.ssa])
        set_operands(loop, "initVals", body.args[1:])
        b.insert(scf.YieldOp(end.ssa, *b.place(loop).results))

    def at_start(value: SSAValue) -> SSAValue | None:
        is_given = defining_op(value) is None or not defined_in(value, loop)
        return first.ssa if value is index else value if is_given else None

    straight: list[Value] = []
    for kink in slopes.kinks:
        b, result = Builder.before(kink), kink.results[0]
        gone = b.cast((b(index) - first) * (slopes.of(result) or 0), result.type)
        straight.append(Recomputer(b, at_start, is_pure)[result] + gone)
    for kink, value in zip(slopes.kinks, straight, strict=True):
        replace(kink, [value])
