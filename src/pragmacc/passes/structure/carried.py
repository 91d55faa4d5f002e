"""Adding to and pruning the values that control flow hands on."""

from collections import defaultdict
from collections.abc import Iterator

from xdsl.dialects import llvm, scf, ub
from xdsl.ir import Attribute, Block, Operation, OpResult, SSAValue, SSAValues

from pragmacc.analysis.slots import Sender, Slot, slots_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, defined_in, erase
from pragmacc.ir.types import is_number, is_pointer
from pragmacc.passes.structure.edges import (
    edge_starts,
    edge_values,
    has_known_branches,
    is_graph,
    last_of,
    set_edge_values,
)

_CALCULATIONS = ("arith.", "math.", "complex.", "ub.", "llvm.mlir.zero")


def add_results(op: Operation, types: list[Attribute]) -> list[SSAValue]:
    added: list[OpResult] = [
        OpResult(type, op, index) for index, type in enumerate(types, len(op.results))
    ]
    op.results = SSAValues([*op.results, *added])
    return list(added)


def add_arguments(block: Block, types: list[Attribute]) -> list[SSAValue]:
    return [block.insert_arg(type, len(block.args)) for type in types]


def add_operands(op: Operation, values: list[SSAValue]) -> None:
    op.operands = [*op.operands, *values]


def placeholder(b: Builder, type: Attribute) -> SSAValue:
    """The value of a variable that was never set: zero, for a type that has one."""
    if is_number(type):
        return b(0, type).ssa
    if is_pointer(type):
        return b.emit(llvm.ZeroOp.build(result_types=[type])).ssa
    return b.emit(ub.PoisonOp(type)).ssa


def prune_carried(root: Operation) -> None:
    """Stops handing on values that never change or that nobody reads; drops their arithmetic."""
    ops = all_ops(root)
    slots = [slot for op in ops[1:] for slot in slots_of(op)]
    slots += [slot for op in ops for slot in slots_of_blocks(op)]
    _forward_unchanged(slots)
    live = _live_values(ops, slots)
    remove_slots([slot for slot in slots if live.isdisjoint(slot.receivers)])
    for op in ops[1:]:
        if op.name.startswith(_CALCULATIONS) and live.isdisjoint(op.results):
            op.operands = []
    for op in ops[1:]:
        if op.name.startswith(_CALCULATIONS) and live.isdisjoint(op.results):
            erase(op)


def slots_of_blocks(op: Operation) -> Iterator[Slot]:
    for region in op.regions:
        if not is_graph(region) or not has_known_branches(region):
            continue
        incoming: dict[Block, list[Sender]] = defaultdict(list)
        for branch in map(last_of, region.blocks):
            for target, start in zip(branch.successors, edge_starts(branch), strict=True):
                incoming[target].append((branch, start))
        for block, edges in incoming.items():
            for index, argument in enumerate(block.args):
                yield Slot([argument], [(branch, start + index) for branch, start in edges], None)


def _forward_unchanged(slots: list[Slot]) -> None:
    sent_to = {sender: slot for slot in slots for sender in slot.senders}
    pending = list(slots)
    while pending:
        slot = pending.pop()
        sent = {_sent(slot, sender) for sender in slot.senders}.difference(slot.receivers)
        if len(sent) != 1:
            continue
        (value,) = sent
        if slot.scope is not None and defined_in(value, slot.scope):
            continue
        for receiver in slot.receivers:
            uses = [(use.operation, use.index) for use in receiver.uses]
            pending += [sent_to[use] for use in uses if use in sent_to]
            receiver.replace_all_uses_with(value)


def _sent(slot: Slot, sender: Sender) -> SSAValue:
    """Looks through the second half of an `scf.while`, where a value comes back by a new name."""
    op, index = sender
    value = op.operands[index]
    if isinstance(loop := slot.scope, scf.WhileOp) and value.owner is loop.after_region.block:
        position = loop.after_region.block.args.index(value)
        return last_of(loop.before_region.block).operands[position + 1]
    return value


def _live_values(ops: list[Operation], slots: list[Slot]) -> set[SSAValue]:
    senders = {sender for slot in slots for sender in slot.senders}
    received_by = {receiver: slot for slot in slots for receiver in slot.receivers}
    pending = [
        value
        for op in ops
        if not op.name.startswith(_CALCULATIONS)
        for index, value in enumerate(op.operands)
        if (op, index) not in senders
    ]
    live: set[SSAValue] = set()
    while pending:
        if (value := pending.pop()) in live:
            continue
        live.add(value)
        if value in received_by:
            pending += [op.operands[index] for op, index in received_by[value].senders]
        elif isinstance(owner := value.owner, Operation) and owner.name.startswith(_CALCULATIONS):
            pending += owner.operands
    return live


def remove_slots(slots: list[Slot]) -> None:
    dropped: dict[Operation, set[int]] = defaultdict(set)
    for slot in slots:
        for op, index in slot.senders:
            dropped[op].add(index)
    for op, indices in dropped.items():
        if op.successors:
            edges = zip(edge_starts(op), edge_values(op), strict=True)
            kept = [
                [value for index, value in enumerate(values, start) if index not in indices]
                for start, values in edges
            ]
            set_edge_values(op, kept)
        else:
            op.operands = [value for index, value in enumerate(op.operands) if index not in indices]
    gone = {receiver for slot in slots for receiver in slot.receivers}
    for owner in {receiver.owner for receiver in gone}:
        if isinstance(owner, Block):
            for argument in reversed([each for each in owner.args if each in gone]):
                owner.erase_arg(argument, safe_erase=False)
        else:
            owner.results = SSAValues(result for result in owner.results if result not in gone)
            for index, result in enumerate(owner.results):
                result.index = index
