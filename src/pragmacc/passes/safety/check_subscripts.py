"""Checks the subscripts of a language that counts negative ones from the end.

A front end writes such a subscript as a `select` with the mark `pragmacc.subscript`.

An index that is provably in range is not checked. One that is a polynomial in the counters of
loops, under conditions that are too, is checked before the outermost such loop, for exactly the
iterations that will run. Any other is checked in place.

The `select` goes if the index's sign is known. If a test before a loop can tell that it is never
negative, the loop gets two versions, and only the second keeps the `select` and a check.

An assertion with the mark `pragmacc.early` moves out in the same way. No check leaves a loop that
has an assertion with the mark `pragmacc.explicit`. A floor division whose signs are known becomes
cheaper on the way.

    scf.for %i = %c0 to %n step %c1 {                   cf.assert %n_is_at_most_size, "..."
      %j = arith.select %negative, %wrapped, %i    =>   scf.for %i = %c0 to %n step %c1 {
               {pragmacc.subscript = "..."}               memref.load %a[%i]
      memref.load %a[%j]
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import arith, cf, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.inequalities import Integers, System
from pragmacc.analysis.polynomial import Polynomial
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, ancestors, defined_in, erase, replace
from pragmacc.ir.marks import Mark
from pragmacc.ir.values import defining_op
from pragmacc.passes.base import Pass
from pragmacc.passes.parallelism.versions import version
from pragmacc.passes.safety.foresight import Foreseen, Foresight, Tests
from pragmacc.passes.structure.carried import prune_carried

_Loop = scf.ForOp | scf.WhileOp | acc.LoopOp


@dataclass(frozen=True)
class CheckSubscripts(Pass):
    name: ClassVar[str] = "check-subscripts"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for function in module.ops:
            ops = all_ops(function)
            if any(Mark.SUBSCRIPT.on(op) or Mark.EARLY.on(op) for op in ops):
                _Checker(function, report).run(ops)
                prune_carried(function)


@dataclass(frozen=True)
class _Check:
    """It fails if the system holds."""

    system: System
    origin: Operation
    message: str
    fault: str

    @property
    def margin(self) -> int:
        return self.system[0].terms.get((), 0) if self.system else 0


class _Checker:
    """All is decided first, since what is known of the code holds only while that stays."""

    def __init__(self, function: Operation, report: Report) -> None:
        self.report, self.integers = report, Integers(function)
        self.foresight = Foresight(self.integers, function)
        self.checks: dict[Operation, dict[tuple[Polynomial, ...], _Check]] = defaultdict(dict)
        """Those to make before each op. Of several that differ by a constant, the strictest."""
        self.hopes: dict[Operation, dict[arith.SelectOp, list[System]]] = defaultdict(dict)
        """For each op that is to have two versions, when each subscript in it may be negative."""
        self.fallbacks: dict[arith.SelectOp, Operation | None] = {}
        """The checks that only the second version needs."""
        self.spent: list[Operation] = []

    def run(self, ops: list[Operation]) -> None:
        for op in ops:
            if isinstance(op, arith.SelectOp) and Mark.SUBSCRIPT.on(op):
                self._subscript(op)
            elif isinstance(op, cf.AssertOp) and Mark.EARLY.on(op):
                self._assertion(op)
        quotients = [(op, self._span(op)) for op in ops if isinstance(op, arith.FloorDivSIOp)]
        places = [op for op in ops if op in self.checks or op in self.hopes]
        tests = {place: self._test(place) for place in places}
        for op, span in quotients:
            _simplify(op, span)
        for op in self.spent:
            erase(op)
        for place in (each for each in places if each in self.hopes):
            version(place, tests[place].ssa)
            for op in self.hopes[place]:
                if check := self.fallbacks.get(op):
                    erase(check)
                replace(op, [op.rhs])

    def _subscript(self, op: arith.SelectOp) -> None:
        message, wrapped = Mark.SUBSCRIPT.text(op), defining_op(op.lhs)
        del op.attributes[Mark.SUBSCRIPT]
        assert isinstance(wrapped, arith.AddiOp)
        index, extent = map(self.integers.__getitem__, wrapped.operands)
        known = self.integers.at(op)
        is_natural, is_negative = known.proves(index), known.proves(index * -1 - 1)
        hope = None if is_natural or is_negative else self._hope(op, index)
        if message:
            faults = [index - extent] + ([] if is_natural or hope else [index * -1 - 1 - extent])
            open_faults = (each for each in faults if not known.proves(each * -1 - 1))
            foreseen = [self.foresight.of(op, [each]) for each in open_faults]
            if None in foreseen or hope:
                b = Builder.after(op)
                b.require(b.test("ult", op.result, wrapped.rhs), message, "INDEX")
                if None not in foreseen:
                    self.fallbacks[op] = b.next_op and b.next_op.prev_op
                elif any(isinstance(each, acc.LoopOp) for each in ancestors(op)):
                    self.report.remark(position_of(op), "this index is checked in each iteration")
            for each in filter(None, () if None in foreseen else foreseen):
                self._check_ahead(each, op, message, "INDEX")
        if hope:
            self.hopes[hope.place][op] = hope.systems
        elif is_natural or is_negative:
            replace(op, [op.rhs if is_natural else op.lhs])

    def _hope(self, op: arith.SelectOp, index: Polynomial) -> Foreseen | None:
        """When it will be negative, unless that is always, or the `select` costs little because it
        is the same in every iteration of the innermost loops."""
        loops = [each for each in ancestors(op) if isinstance(each, _Loop)]
        inner = [each for each in loops if each is loops[0] or isinstance(each, acc.LoopOp)]
        varies = any(defined_in(each.value, loop) for loop in inner for each in index.symbols)
        negative = self.foresight.of(op, [index * -1 - 1], is_costly=True) if varies else None
        reached = negative and self.foresight.of(op, [], until=negative.place)
        is_certain = negative and reached and any(x in negative.systems for x in reached.systems)
        return None if is_certain else negative

    def _assertion(self, op: cf.AssertOp) -> None:
        known = self.integers.at(op)
        if all(map(known.proves, self.integers.truth(op.arg, True, known))):
            self.spent.append(op)
        elif foreseen := self.foresight.of(op, self.integers.truth(op.arg, False, known)):
            self._check_ahead(foreseen, op, op.msg.data, Mark.FAULT.text(op) or "ASSERTION")
            self.spent.append(op)

    def _check_ahead(self, foreseen: Foreseen, origin: Operation, message: str, fault: str) -> None:
        checks = self.checks[foreseen.place]
        for system in foreseen.systems:
            check = _Check(system, origin, message, fault)
            key = (*(each - check.margin for each in system[:1]), *system[1:])
            if key not in checks or check.margin > checks[key].margin:
                checks[key] = check

    def _test(self, place: Operation) -> Value:
        """Makes the checks before it. Answers whether its hopes come true."""
        tests = Tests(place)
        for check in self.checks.get(place, {}).values():
            tests.b.location = check.origin.location
            tests.b.require(tests.none_holds([check.system]), check.message, check.fault)
        return tests.none_holds([x for each in self.hopes.get(place, {}).values() for x in each])

    def _span(self, op: arith.FloorDivSIOp) -> tuple[bool, bool]:
        """Whether the quotient is not negative, and whether it is -1, 0 or 1."""
        known, dividend, divisor = (
            self.integers.at(op),
            self.integers[op.lhs],
            self.integers[op.rhs],
        )
        is_near = all(map(known.proves, (dividend + divisor, divisor * 2 - 1 - dividend)))
        return known.proves(dividend) and known.proves(divisor), is_near


def _simplify(op: arith.FloorDivSIOp, span: tuple[bool, bool]) -> None:
    b, (is_natural, is_near) = Builder.before(op), span
    if is_near:
        below = (
            b(0, op.result.type)
            if is_natural
            else b.select(b(op.lhs) < 0, b(-1, op.result.type), 0)
        )
        replace(op, [b.select(b(op.lhs) >= op.rhs, 1, below)])
    elif is_natural:
        replace(op, [b.emit(arith.DivUIOp(op.lhs, op.rhs))])
