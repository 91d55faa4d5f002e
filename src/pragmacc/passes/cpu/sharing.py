"""Whether the iterations of a gang's loop can be SIMD lanes, given the memory that they share."""

import math

from xdsl.dialects import llvm, memref, scf
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.memory import is_allocated, root_of
from pragmacc.analysis.storage import GANGS, STACK_BYTES, bytes_of, dims_of, private_to
from pragmacc.analysis.updates import Update, updates_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import defined_in, find
from pragmacc.ir.marks import Mark

_COMMUTING = ("add", "mul", "and", "or", "xor", "min", "max")


def make_lanes_safe(loop: scf.ParallelOp) -> bool:
    """False if it cannot be done.

    Private storage from outside the loop may be one copy for all its iterations here, and so is
    storage too large for the stack. Lanes can take turns with it if they only accumulate into it,
    as a histogram does. A write to one fixed place is no reason for trust either.
    """
    allocations = find(loop, memref.AllocaOp | llvm.AllocaOp)
    if any((bytes_of(op) or math.inf) > STACK_BYTES for op in allocations):
        return False
    shared: dict[SSAValue, None] = {}
    for access in accesses(loop):
        op, reference = access.op, access.reference
        if not access.writes or reference is None or _is_made_in(loop, reference):
            continue
        copies, place = private_to(reference), op.operands[list(op.operands).index(reference) :]
        if copies is not None and dims_of(loop) & {*copies, *GANGS}:
            shared[root_of(reference)] = None
        elif "atomic" not in op.name and not any(defined_in(each, loop) for each in place):
            return False
    updates = [_accumulations(variable, loop) for variable in shared]
    if not all(updates):
        return False
    for update in (update for each in updates for update in each):
        _isolate(update)
    return True


def _is_made_in(loop: scf.ParallelOp, reference: SSAValue) -> bool:
    return is_allocated(root_of(reference)) and defined_in(root_of(reference), loop)


def _accumulations(variable: SSAValue, loop: scf.ParallelOp) -> list[Update]:
    """All that the loop does with the variable, if the order of it is free; else nothing."""
    updates = updates_of(variable, loop) or []
    steps = [_step(update) for update in updates]
    names = {step and step.name for step in steps}
    loads = {update.load for update in updates}
    is_free = len(names) == 1 and None not in names
    return updates if is_free and not any(loads & _between(each) for each in updates) else []


def _step(update: Update) -> Operation | None:
    """The one op that combines the old element with something else."""
    old, op = update.load.results[0], update.store.operands[0].owner
    if not isinstance(op, Operation) or not op.name.removeprefix("arith.").startswith(_COMMUTING):
        return None
    return (
        op if [use.operation for use in old.uses] == [op] and op.results[0].has_one_use() else None
    )


def _between(update: Update) -> set[Operation]:
    ops, op = set[Operation](), update.load.next_op
    while op is not None and op is not update.store:
        ops.update(op.walk())
        op = op.next_op
    return ops


def _isolate(update: Update) -> None:
    holder, step = update.store.parent_op(), _step(update)
    if step is None or (holder is not None and Mark.IN_TURN.on(holder)):
        return
    b, body = Builder.before(update.store), Block()
    Mark.IN_TURN.put(b.insert(scf.ExecuteRegionOp([], Region(body))))
    b = Builder.at_end(body, update.store)
    for op in (update.load, step, update.store):
        b.place(op)
    b.insert(scf.YieldOp())
