"""Removes what no effect of the program depends on: ops, and values carried round loops."""

from collections.abc import Iterator

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, OpResult, SSAValue

from pragmacc.analysis.effects import own_accesses
from pragmacc.analysis.slots import Slot, slots_of
from pragmacc.dialects import acc
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.editing import all_ops, ancestors, is_erased, symbol_name, terminator
from pragmacc.passes.structure.carried import remove_slots, slots_of_blocks

# These directives do nothing but give their results and run their bodies.
_PASSIVE = {
    "acc.cache",
    "acc.compute_region",
    "acc.deviceptr",
    "acc.getdeviceptr",
    "acc.use_device",
}
_LOOPS = {"acc.loop", "scf.for", "scf.parallel", "scf.while"}


def is_essential(op: Operation) -> bool:
    """Whether it must stay for its own sake, whatever is inside it and whoever uses it."""
    if op.name in _PASSIVE:
        return False
    writes = any(access.writes for access in own_accesses(op))
    return writes or symbol_name(op) is not None or is_governed(op)


def is_governed(op: Operation) -> bool:
    """Whether it is a loop that an `acc.loop` without variables of its own speaks of."""
    if op.name not in _LOOPS:
        return False
    around = (each for each in ancestors(op) if each.name in _LOOPS)
    for depth, loop in enumerate(around):
        if isinstance(loop, acc.LoopOp):
            collapsed = max(acc.COLLAPSE.entries(loop).values(), default=1)
            return loop.is_container and depth < collapsed
    return False


def _slots(op: Operation) -> Iterator[Slot]:
    yield from slots_of(op)
    yield from slots_of_blocks(op)
    if isinstance(op, acc.ComputeRegionOp):
        yield from (Slot([each], [(op, each.index)], op) for each in op.input_arguments)


def _needed(ops: list[Operation], slots: list[Slot]) -> set[Operation | SSAValue]:
    slot_to = {value: each for each in slots for value in each.receivers}
    handed_on = {sender for each in slots for sender in each.senders}
    needed: set[Operation | SSAValue] = set()
    pending: list[Operation | SSAValue] = [ops[0], *filter(is_essential, ops)]
    while pending:
        item = pending.pop()
        if item in needed:
            continue
        needed.add(item)
        if isinstance(item, Operation):
            pending += [x for i, x in enumerate(item.operands) if (item, i) not in handed_on]
            pending += filter(None, [item.parent_op()])
            for region in item.regions:
                pending += filter(None, map(terminator, region.blocks))
            continue
        if isinstance(item, OpResult):
            pending.append(item.op)
        if slot := slot_to.get(item):
            pending += slot.receivers
            pending += [sender.operands[i] for sender, i in slot.senders]
    return needed


def _drop_inputs(op: acc.ComputeRegionOp, needed: set[Operation | SSAValue]) -> None:
    arguments = op.input_arguments
    set_operands(op, "input_args", [op.operand_for(each) for each in arguments if each in needed])
    for argument in reversed(arguments):
        if argument not in needed:
            op.body.erase_arg(argument, safe_erase=False)


def remove_dead_code(module: ModuleOp) -> bool:
    """Answers whether there was any."""
    ops = all_ops(module)
    slots = [(op, slot) for op in ops if op.regions for slot in _slots(op)]
    needed = _needed(ops, [slot for _, slot in slots])
    dead = [op for op in ops if op not in needed]
    for op in dead:
        if not is_erased(op):
            op.detach()
            op.drop_all_references()
    unused = [slot for op, slot in slots if op in needed and slot.receivers[0] not in needed]
    kernels = {each.scope for each in unused if isinstance(each.scope, acc.ComputeRegionOp)}
    for kernel in kernels:
        _drop_inputs(kernel, needed)
    remove_slots([each for each in unused if each.scope not in kernels])
    return bool(dead or unused)
