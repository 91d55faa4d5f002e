"""What is known of 64-bit integers at a place in structured code, as polynomials that are not
negative. Their arithmetic is taken not to wrap, unless it has a huge constant factor.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xdsl.dialects import arith, memref, scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.polynomial import Polynomial, Symbol
from pragmacc.dialects import acc
from pragmacc.ir.editing import all_ops
from pragmacc.ir.types import as_memref, bit_width, is_integer, shape_of
from pragmacc.ir.values import defining_op, integer_of, predicate_of

System = list[Polynomial]
"""It holds if none of them is negative."""

_LARGEST_FACTOR = 1 << 31
_MOST_AXES = 100
_MOST_TERMS = 16
_MOST_STEPS = 300
_ARITHMETIC = {
    arith.AddiOp: Polynomial.__add__,
    arith.SubiOp: Polynomial.__sub__,
    arith.MuliOp: Polynomial.__mul__,
}
_OPPOSITES = {"eq": "ne", "ne": "eq", "slt": "sge", "sge": "slt", "sle": "sgt", "sgt": "sle"}


@dataclass(frozen=True, eq=False)
class Extent(Symbol):
    """Of an axis of its value, which is a memref."""

    axis: int


def _is_wide(value: SSAValue) -> bool:
    return is_integer(value.type) and bit_width(value.type) == 64


def latest(polynomial: Polynomial) -> Symbol | None:
    return max(polynomial.symbols, key=lambda symbol: symbol.number, default=None)


def counters_of(loop: Operation) -> list[tuple[SSAValue, SSAValue, SSAValue]] | None:
    """Each variable with its first value and its end, if the loop counts by ones."""
    if isinstance(loop, scf.ForOp) and loop.get_attr_or_prop("unsignedCmp") is None:
        controls = [(loop.lb, loop.ub, loop.step)]
    elif isinstance(loop, acc.LoopOp) and loop.step and not any(loop.inclusive):
        controls = list(zip(loop.lowerbound, loop.upperbound, loop.step, strict=True))
    else:
        return None
    if len(loop.regions[0].blocks) > 1 or any(integer_of(step) != 1 for *_, step in controls):
        return None
    variables = loop.regions[0].block.args
    return [(x, first, end) for x, (first, end, _) in zip(variables, controls, strict=False)]


class Integers:
    """For one function. A symbol has a greater number than those that it is computed from."""

    def __init__(self, function: Operation) -> None:
        self._numbers: dict[SSAValue, int] = {}
        for op in all_ops(function):
            blocks = [block for region in op.regions for block in region.blocks]
            for value in (*op.results, *(each for block in blocks for each in block.args)):
                self._number(value)
        self._polynomials: dict[SSAValue, Polynomial] = {}
        self._extents: dict[tuple[SSAValue, int], Polynomial] = {}
        self._known: dict[Block, Known] = {}

    def _number(self, value: SSAValue) -> int:
        """With room after it for the extents of an array."""
        return self._numbers.setdefault(value, len(self._numbers) * _MOST_AXES)

    def __getitem__(self, value: SSAValue) -> Polynomial:
        if value not in self._polynomials:
            found = self._taken_apart(value)
            if found is None or len(found.terms) > _MOST_TERMS:
                found = Polynomial.of(Symbol(self._number(value), value, 0))
            self._polynomials[value] = found
        return self._polynomials[value]

    def _taken_apart(self, value: SSAValue) -> Polynomial | None:
        if (known := integer_of(value)) is not None:
            return Polynomial.of(abs(known) if value.type == i1 else known)
        op = defining_op(value)
        if op is None or not _is_wide(value):
            return None
        if isinstance(op, arith.ExtSIOp | arith.IndexCastOp) and op.input.type != i1:
            return self[op.input]
        if isinstance(op, memref.DimOp) and (axis := integer_of(op.index)) is not None:
            return self._extent(op.source, axis)
        if type(op) not in _ARITHMETIC:
            return None
        result = _ARITHMETIC[type(op)](*map(self.__getitem__, op.operands))  # pyright: ignore[reportArgumentType]
        return result if all(abs(x) < _LARGEST_FACTOR for x in result.terms.values()) else None

    def _extent(self, array: SSAValue, axis: int) -> Polynomial:
        while isinstance(op := array.owner, memref.CastOp):
            array = op.source
        shape = shape_of(as_memref(array.type))
        if (fixed := shape[axis]) is not None:
            return Polynomial.of(fixed)
        if isinstance(op, memref.AllocOp | memref.AllocaOp):
            return self[op.dynamic_sizes[shape[:axis].count(None)]]
        if isinstance(op, memref.SubviewOp | memref.ReinterpretCastOp):
            return self[op.sizes[shape[:axis].count(None)]]
        own = Polynomial.of(Extent(self._number(array) + 1 + axis, array, 0, axis))
        return self._extents.setdefault((array, axis), own)

    def at(self, op: Operation) -> Known:
        """What the loops and branches around `op` imply."""
        block, around = op.parent, op.parent_op()
        if block is None or around is None:
            return Known(self, [])
        if block not in self._known:
            outer = self.at(around)
            self._known[block] = outer.given(self.entering(block, outer))
            for _, first, end in counters_of(around) or ():
                self._known[block] = self._known[block].given([self[end] - self[first] - 1])
        return self._known[block]

    def entering(self, block: Block, known: Known) -> System:
        """Exactly when an arm of an `scf.if`, or the body of a counted loop, runs."""
        around = block.parent_op()
        if isinstance(around, scf.IfOp):
            return self.truth(around.cond, block.parent is around.true_region, known)
        counters = (counters_of(around) if around else None) or ()
        return [
            p for x, low, end in counters for p in (self[x] - self[low], self[end] - 1 - self[x])
        ]

    def truth(self, condition: SSAValue, holds: bool, known: Known) -> System:
        """Exactly when a condition holds, or fails."""
        op = defining_op(condition)
        if isinstance(op, arith.XOrIOp) and integer_of(op.rhs):
            return self.truth(op.lhs, not holds, known)
        if parts := _all_needed(op, holds):
            first = self.truth(parts[0], holds, known)
            return first + self.truth(parts[1], holds, known.given(first))
        if isinstance(op, arith.CmpiOp) and op.lhs.type != i1:
            name = predicate_of(op)
            if exact := self._compared(name if holds else _OPPOSITES.get(name), op, known):
                return exact
        return [self[condition] - 1 if holds else self[condition] * -1]

    def _compared(self, name: str | None, op: arith.CmpiOp, known: Known) -> System | None:
        above = self[op.lhs] - self[op.rhs]
        below = above * -1
        if name == "ne":
            return next(([side - 1] for side in (above, below) if known.proves(side)), None)
        return {
            "eq": [above, below],
            **{"sge": [above], "sgt": [above - 1], "sle": [below], "slt": [below - 1]},
        }.get(name or "")

    def undivided(self, inequality: Polynomial) -> Polynomial:
        """The same condition, without a last term that is a quotient by a constant."""
        symbol = latest(inequality)
        op = symbol and defining_op(symbol.value)
        line = symbol and inequality.split(symbol)
        if not (op and line and line[0].constant in (1, -1) and (size := _constant_divisor(op))):
            return inequality
        slack = size - 1 if line[0].constant == -1 else 0
        return self.undivided(line[0] * self[op.operands[0]] + line[1] * size + slack)


def _constant_divisor(op: Operation) -> int | None:
    """Of a division that rounds down."""
    if not isinstance(op, arith.ShRSIOp | arith.FloorDivSIOp) or not _is_wide(op.result):
        return None
    number = integer_of(op.rhs) or 0
    if isinstance(op, arith.ShRSIOp):
        return 1 << number if number in range(1, 31) else None
    return number if number in range(1, _LARGEST_FACTOR) else None


def _all_needed(op: Operation | None, holds: bool) -> Sequence[SSAValue]:
    """The two sides of an `and` that holds, or of an `or` that fails."""
    if isinstance(op, arith.AndIOp if holds else arith.OrIOp):
        return op.operands
    if isinstance(op, arith.SelectOp):
        arms = op.operands[1:]
    elif isinstance(op, scf.IfOp) and len(op.results) == 1:
        arms = [end.operands[0] for region in op.regions if (end := region.block.last_op)]
    else:
        return ()
    rest, short = arms if holds else arms[::-1]
    return (op.cond, rest) if integer_of(short) == (0 if holds else -1) else ()


class Known:
    """Polynomials that are not negative, and what follows from them."""

    def __init__(self, integers: Integers, facts: System) -> None:
        self.integers, self.facts = integers, facts
        self._by_symbol: dict[Symbol | None, System] = {}
        for fact in facts:
            self._by_symbol.setdefault(latest(fact), []).append(fact)
        self._proven: dict[Polynomial, bool] = {}
        self._steps = [0]

    def given(self, facts: System) -> Known:
        known = Known(self.integers, self.facts + facts) if facts else self
        known._steps = self._steps
        return known

    def proves(self, goal: Polynomial) -> bool:
        """That it is not negative."""
        self._steps[0] = _MOST_STEPS
        return self._proves(goal)

    def _proves(self, goal: Polynomial) -> bool:
        """Replaces the latest symbol by one of its bounds, until a constant is left."""
        if (symbol := latest(goal)) is None:
            return (goal.constant or 0) >= 0
        if goal not in self._proven:
            self._steps[0] -= 1
            if self._steps[0] < 0 or (line := goal.split(symbol)) is None:
                return False
            facts = (*self._by_symbol.get(symbol, ()), *self._by_nature(symbol))
            found = any(self._follows(symbol, *line, fact) for fact in facts)
            self._proven[goal] = found or self._in_each_case(symbol, *line)
        return self._proven[goal]

    def _follows(
        self, symbol: Symbol, slope: Polynomial, rest: Polynomial, fact: Polynomial
    ) -> bool:
        if (line := fact.split(symbol)) is None:
            return False
        if line[0] == slope:
            return self._proves(rest - line[1])
        if not (factor := line[0].constant):
            return False
        size, times = abs(factor), slope * (1 if factor > 0 else -1)
        return self._proves(times) and self._proves(rest * size - times * line[1] + (size - 1))

    def _by_nature(self, symbol: Symbol) -> Iterator[Polynomial]:
        op, x, of = defining_op(symbol.value), Polynomial.of(symbol), self.integers
        if isinstance(symbol, Extent):
            yield x
        if isinstance(op, arith.ExtUIOp):
            yield from (x, x * -1 + ((1 << bit_width(op.input.type)) - 1))
        if isinstance(op, arith.AndIOp) and (mask := integer_of(op.rhs) or -1) >= 0:
            yield from (x, x * -1 + mask)
        if isinstance(op, arith.MaxSIOp | arith.MinSIOp):
            sign = 1 if isinstance(op, arith.MaxSIOp) else -1
            yield from ((x - of[each]) * sign for each in op.operands)
        if isinstance(op, arith.ShRSIOp) and (divisor := _constant_divisor(op)):
            yield from self._of_quotient(x, of[op.lhs], Polynomial.of(divisor))
        if isinstance(op, arith.FloorDivSIOp | arith.DivSIOp | arith.RemSIOp):
            dividend, divisor = of[op.lhs], of[op.rhs]
            if self._proves(divisor) and (
                isinstance(op, arith.FloorDivSIOp) or self._proves(dividend)
            ):
                is_rest = isinstance(op, arith.RemSIOp)
                yield from (
                    (x, divisor - 1 - x) if is_rest else self._of_quotient(x, dividend, divisor)
                )

    def _of_quotient(self, x: Polynomial, dividend: Polynomial, divisor: Polynomial) -> System:
        rest = dividend - x * divisor
        is_natural = divisor.constant is None and self._proves(dividend)
        return [rest, divisor - 1 - rest, *([x, dividend - x] if is_natural else [])]

    def _in_each_case(self, symbol: Symbol, slope: Polynomial, rest: Polynomial) -> bool:
        op, of = defining_op(symbol.value), self.integers
        if isinstance(op, arith.MaxSIOp | arith.MinSIOp):
            ahead = (of[op.lhs] - of[op.rhs]) * (1 if isinstance(op, arith.MaxSIOp) else -1)
            cases = [([ahead], op.lhs), ([ahead * -1 - 1], op.rhs)]
        elif isinstance(op, arith.SelectOp) and _is_wide(op.result):
            steps = self._steps[0]
            cases = [(of.truth(op.cond, x is op.lhs, self), x) for x in (op.lhs, op.rhs)]
            self._steps[0] = steps
        else:
            return False
        for facts, value in cases:
            own = [fact.split(symbol) for fact in self._by_symbol.get(symbol, ())]
            facts += [line[0] * of[value] + line[1] for line in own if line]
            is_void = any((each.constant or 0) < 0 for each in facts)
            if not is_void and not self.given(facts)._proves(slope * of[value] + rest):
                return False
        return True


def without(system: System, symbol: Symbol, known: Known) -> list[System] | None:
    """Systems of which one holds exactly if this one does for some value of `symbol`.

    It is Fourier and Motzkin's elimination, which is exact for integers where one of each pair of
    bounds has a slope of one. The first polynomial of each comes from the first of `system`.
    """
    sides: tuple[list[tuple[Polynomial, Polynomial, int]], ...] = ([], [])
    kept: list[tuple[int, Polynomial]] = []
    for number, each in enumerate(system):
        if (line := each.split(symbol)) is None:
            return None
        slope, rest = line
        if slope.constant == 0:
            kept.append((number, each))
        elif slope in system or known.proves(slope):
            sides[0].append((slope, rest, number))
        elif slope * -1 in system or known.proves(slope * -1):
            sides[1].append((slope * -1, rest, number))
        else:
            cases = [without([*system, slope * sign], symbol, known) for sign in (1, -1)]
            return None if None in cases else [x for case in cases for x in case or ()]
    for rise, low, first in sides[0]:
        for fall, high, second in sides[1]:
            if 1 not in (rise.constant, fall.constant):
                return None
            kept.append((min(first, second), rise * high + fall * low))
    ordered = dict.fromkeys(each for _, each in sorted(kept, key=lambda pair: pair[0]))
    if any((each.constant or 0) < 0 for each in ordered):
        return []
    return [[each for each in ordered if each.constant is None]]
