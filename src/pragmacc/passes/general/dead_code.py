"""Removes what no effect of the program depends on: ops, and values carried round loops."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects import cf, scf
from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, i32
from xdsl.ir import Block, BlockArgument, Operation, OpResult, Region, SSAValue, SSAValues

from pragmacc.analysis.effects import own_accesses
from pragmacc.dialects import acc
from pragmacc.dialects.segments import SIZES
from pragmacc.ir.editing import all_ops, is_erased, symbol_name, terminator

# These directives do nothing but give their results and run their bodies.
_PASSIVE = {
    "acc.cache",
    "acc.compute_region",
    "acc.deviceptr",
    "acc.getdeviceptr",
    "acc.use_device",
}


def is_essential(op: Operation) -> bool:
    """Whether it must stay for its own sake, whatever is inside it and whoever uses it."""
    if op.name in _PASSIVE:
        return False
    return any(access.writes for access in own_accesses(op)) or symbol_name(op) is not None


@dataclass
class _Channel:
    """Operands that are only handed on, and the values that receive them. All stay or all go."""

    receivers: list[SSAValue]
    senders: list[tuple[Operation, int]]


def _yields(region: Region) -> list[Operation]:
    return [block.last_op for block in region.blocks if isinstance(block.last_op, scf.YieldOp)]


def _end(region: Region) -> Operation:
    end = region.block.last_op
    assert end is not None
    return end


def _channels(op: Operation) -> Iterator[_Channel]:
    match op:
        case scf.IfOp() | scf.IndexSwitchOp() | scf.ExecuteRegionOp():
            ends = [end for region in op.regions for end in _yields(region)]
            for i, result in enumerate(op.results):
                yield _Channel([result], [(end, i) for end in ends])
        case scf.ForOp():
            arguments, end = op.body.block.args, _end(op.body)
            for i, result in enumerate(op.results):
                yield _Channel([result, arguments[1 + i]], [(op, 3 + i), (end, i)])
        case scf.WhileOp():
            before, after = op.regions
            for i, argument in enumerate(before.block.args):
                yield _Channel([argument], [(op, i), (_end(after), i)])
            for i, argument in enumerate(after.block.args):
                yield _Channel([op.results[i], argument], [(_end(before), 1 + i)])
        case acc.ComputeRegionOp():
            for argument in op.input_arguments:
                yield _Channel([argument], [(op, argument.index)])
        case _:
            pass
    for region in op.regions:
        for block in region.blocks:
            if block.args and block is not region.first_block:
                yield from _block_channels(block)


def _block_channels(block: Block) -> Iterator[_Channel]:
    starts: list[tuple[Operation, int]] = []
    for use in block.uses:
        if isinstance(branch := use.operation, cf.BranchOp):
            starts.append((branch, 0))
        elif isinstance(branch, cf.ConditionalBranchOp):
            starts.append((branch, 1 + use.index * len(branch.then_arguments)))
        else:
            return
    for i, argument in enumerate(block.args):
        yield _Channel([argument], [(branch, start + i) for branch, start in starts])


def _needed(ops: list[Operation], channels: list[_Channel]) -> set[Operation | SSAValue]:
    channel_to = {value: each for each in channels for value in each.receivers}
    handed_on = {sender for each in channels for sender in each.senders}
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
        if channel := channel_to.get(item):
            pending += channel.receivers
            pending += [sender.operands[i] for sender, i in channel.senders]
    return needed


def _drop_operands(op: Operation, gone: set[int]) -> None:
    if isinstance(sizes := op.properties.get(SIZES), DenseArrayBase):
        kept, start = list[int](), 0
        for size in map(int, sizes.get_values()):  # pyright: ignore
            kept.append(sum(i not in gone for i in range(start, start + size)))
            start += size
        op.properties[SIZES] = DenseArrayBase.from_list(i32, kept)
    op.operands = [value for i, value in enumerate(op.operands) if i not in gone]


def _close(channels: list[_Channel]) -> None:
    operands: defaultdict[Operation, set[int]] = defaultdict(set)
    for each in channels:
        for sender, index in each.senders:
            operands[sender].add(index)
    for sender, gone in operands.items():
        _drop_operands(sender, gone)
    receivers = dict.fromkeys(value for each in channels for value in each.receivers)
    for value in reversed(receivers):
        if isinstance(value, BlockArgument):
            value.block.erase_arg(value)
    for op in {value.op for value in receivers if isinstance(value, OpResult)}:
        op.results = SSAValues(result for result in op.results if result not in receivers)
        for index, result in enumerate(op.results):
            result.index = index


def remove_dead_code(module: ModuleOp) -> bool:
    """Answers whether there was any."""
    ops = all_ops(module)
    channels = {op: list(_channels(op)) for op in ops if op.regions}
    needed = _needed(ops, [each for group in channels.values() for each in group])
    dead = [op for op in ops if op not in needed]
    for op in dead:
        if not is_erased(op):
            op.detach()
            op.drop_all_references()
    unused = [
        each
        for op, group in channels.items()
        for each in group
        if op in needed and each.receivers[0] not in needed
    ]
    _close(unused)
    return bool(dead or unused)
