"""Frees what a `while` loop of a kernel hands to its next iteration from the tests that end it.

A loop with a `break` chooses each carried value by whether it leaves. The next iteration only sees
the choice made for staying. Without the choice, a counter is the same in every SIMD lane.

    %k = arith.select %leaves, %old, %next
    scf.condition(%stays) %k

becomes, if nothing reads `%k` after the loop and `%stays` rules out `%leaves`,

    scf.condition(%stays) %next
"""

from dataclasses import dataclass

from xdsl.dialects import arith, gpu, scf
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import OpResult, SSAValue

from pragmacc.diagnostics import Report
from pragmacc.ir.editing import defined_in, find
from pragmacc.ir.values import defining_op, integer_of, predicate_of
from pragmacc.passes.base import Pass
from pragmacc.passes.simd.nests import as_selects, is_choice

_TRUE, _FALSE = -1, 0
_Facts = dict[SSAValue, int]


@dataclass(frozen=True)
class SimplifyExits(Pass):
    name = "simplify-exits"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            for loop in find(launch, scf.WhileOp):
                for branch in filter(is_choice, reversed(find(loop.before_region, scf.IfOp))):
                    as_selects(branch)
                end, facts = loop.before_region.block.last_op, _Facts()
                assert end is not None
                _learn(facts, end.operands[0], _TRUE)
                for number, result in enumerate(loop.results, 1):
                    if result.first_use is None:
                        end.operands[number] = _given(facts, end.operands[number], True)


def _arms(value: SSAValue) -> tuple[SSAValue, list[SSAValue]] | None:
    """If it is chosen: the condition, and what it is if that holds and if not."""
    op = value.owner
    if isinstance(op, arith.SelectOp):
        return op.cond, [op.lhs, op.rhs]
    if isinstance(op, scf.IfOp) and isinstance(value, OpResult):
        ends = filter(None, (region.block.last_op for region in op.regions))
        return op.cond, [end.operands[value.index] for end in ends]
    return None


def _learn(facts: _Facts, value: SSAValue, number: int) -> None:
    """Adds that `value` is `number`, and what follows from it."""
    facts[value], op = number, defining_op(value)
    if choice := _arms(value):
        condition, arms = choice
        possible = [integer_of(arm) in (None, number) for arm in arms]
        if sum(possible) == 1:
            _learn(facts, condition, _TRUE if possible[0] else _FALSE)
            _learn(facts, arms[possible[1]], number)
    elif isinstance(op, arith.CmpiOp) and (other := integer_of(op.rhs)) is not None:
        if predicate_of(op) == ("eq" if number else "ne"):
            _learn(facts, op.lhs, other)
    elif isinstance(op, arith.XOrIOp) and (other := integer_of(op.rhs)) is not None:
        _learn(facts, op.lhs, number ^ other)
    elif value.type == i1 and isinstance(op, arith.AndIOp if number else arith.OrIOp):
        for operand in op.operands:
            _learn(facts, operand, number)


def _given(facts: _Facts, value: SSAValue, may_change: bool) -> SSAValue:
    """A simpler value that is equal where the facts hold. It changes a branch that gives the value
    only if no other use could see that."""
    choice = _arms(value)
    if choice is None or choice[0] not in facts or not isinstance(value, OpResult):
        return value
    side, may_change = int(facts[choice[0]] == _FALSE), may_change and value.has_one_use()
    simpler = _given(facts, choice[1][side], may_change)
    if not defined_in(simpler, value.op):
        return simpler
    if may_change and (end := value.op.regions[side].block.last_op):
        end.operands[value.index] = simpler
    return value
