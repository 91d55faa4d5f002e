"""Recognizes code that changes a variable one element at a time: `x[i] = f(x[i], ...)`.

A combiner of that form can be made atomic, or be applied across threads, element by element.
"""

from dataclasses import dataclass

from xdsl.dialects import llvm, memref
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_pure
from pragmacc.analysis.memory import final_uses
from pragmacc.ir.editing import captures

Load = memref.LoadOp | llvm.LoadOp
Store = memref.StoreOp | llvm.StoreOp


@dataclass(frozen=True)
class Update:
    load: Operation
    store: Operation
    formula: list[Operation]
    """The pure ops of their block that compute the stored value, in order."""
    inputs: list[SSAValue]
    """What else of that block the formula reads, such as other loads."""


def updates_of(variable: SSAValue, scope: Operation) -> list[Update] | None:
    """Everything that the ops inside `scope` do to `variable`, if it is all of that form."""
    inside = [use.operation for use in final_uses(variable) if scope.is_ancestor(use.operation)]
    accesses = set(inside) - {scope}
    updates: list[Update] = []
    for store in [op for op in inside if isinstance(op, Store)]:
        update = _update_ending_in(store, accesses)
        if update is None:
            return None
        updates.append(update)
    return updates if len(accesses) == 2 * len({update.load for update in updates}) else None


def _update_ending_in(store: Operation, accesses: set[Operation]) -> Update | None:
    value, *place = store.operands
    formula: list[Operation] = []
    inputs: list[SSAValue] = []
    needed, op = {value}, store.prev_op
    while op is not None:
        if used := [result for result in op.results if result in needed]:
            if is_pure(op):
                formula.insert(0, op)
                needed.update(op.operands, captures(op))
            else:
                inputs += used
        op = op.prev_op
    loads = [each.owner for each in inputs if each.owner in accesses]
    if len(loads) != 1 or not isinstance(load := loads[0], Load) or list(load.operands) != place:
        return None
    dependents: list[Operation] = [load]
    members = {store, *formula}
    for each in dependents:
        for use in (use for result in each.results for use in result.uses):
            user = store.parent and store.parent.find_ancestor_op_in_block(use.operation)
            if user is None or user not in members:
                return None
            if user not in dependents:
                dependents.append(user)
    return Update(load, store, formula, [each for each in inputs if each.owner is not load])
