"""The values that `scf` ops hand on: their results, and the arguments of their loops."""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

Choice = scf.IfOp | scf.IndexSwitchOp | scf.ExecuteRegionOp
"""Runs one of its regions once, and gives what that yields."""

Sender = tuple[Operation, int]
"""An operand, by its op and its index."""


@dataclass(eq=False)
class Slot:
    """One value that is handed on: the names that it arrives under, and where it is sent from."""

    receivers: list[SSAValue]
    senders: list[Sender]
    scope: Operation | None
    """The op whose regions hide what they define from some receiver."""


def exits_of(op: Operation) -> list[Operation]:
    """The terminators that leave the regions of `op`."""
    ends = [block.last_op for region in op.regions for block in region.blocks]
    return [end for end in ends if end is not None and not end.successors]


def slots_of(op: Operation) -> Iterator[Slot]:
    if isinstance(op, Choice) and op.results:
        exits = [end for end in exits_of(op) if isinstance(end, scf.YieldOp)]
        for index, result in enumerate(op.results):
            yield Slot([result], [(end, index) for end in exits], op)
    elif isinstance(op, scf.ForOp) and op.results:
        (end,), arguments = exits_of(op), op.body.block.args
        for index, result in enumerate(op.results):
            yield Slot([arguments[index + 1], result], [(op, index + 3), (end, index)], op)
    elif isinstance(op, scf.WhileOp):
        test, end = exits_of(op)
        for index, argument in enumerate(op.before_region.block.args):
            yield Slot([argument], [(op, index), (end, index)], op)
        for index, result in enumerate(op.results):
            yield Slot([op.after_region.block.args[index], result], [(test, index + 1)], op)
