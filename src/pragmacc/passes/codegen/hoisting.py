"""Computes a value of a kernel somewhere else: on the host, or inside an op that captures it."""

from collections.abc import Callable

from xdsl.dialects import gpu
from xdsl.ir import BlockArgument, Operation, SSAValue

from pragmacc.analysis.effects import is_pure, is_speculatable
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import captures, defined_in, substitute
from pragmacc.ir.values import defining_op
from pragmacc.passes.recomputing import Recomputer


class Host(Recomputer):
    """The values of a compute region or a `gpu.launch` that are known before it starts."""

    def __init__(self, kernel: Operation, b: Builder | None = None) -> None:
        super().__init__(b or Builder.before(kernel), self._outside, self._can_repeat)
        self.kernel = kernel

    def _outside(self, value: SSAValue) -> SSAValue | None:
        kernel = self.kernel
        if not defined_in(value, kernel):
            return value
        if not isinstance(value, BlockArgument) or value.block is not kernel.regions[0].first_block:
            return None
        if isinstance(kernel, gpu.LaunchOp):
            return launch_sizes(kernel)[value.index - 6] if 6 <= value.index < 12 else None
        operand = kernel.operands[value.index]
        return operand.owner.launch_arg if isinstance(operand.owner, acc.ParWidthOp) else operand

    def _can_repeat(self, op: Operation) -> bool:
        always_runs = op.parent is self.kernel.regions[0].first_block
        return not op.regions and is_pure(op) if always_runs else is_speculatable(op)


def launch_sizes(launch: gpu.LaunchOp) -> list[SSAValue]:
    """The grid's three, then the block's."""
    first = len(launch.asyncDependencies)
    return list(launch.operands[first : first + 6])


def sink_captures(op: Operation, wanted: Callable[[SSAValue], bool]) -> None:
    """Recomputes at the start of `op`'s region each pure value that it captures and that is
    `wanted`, and so on for what those are computed from."""
    b = Builder.at_start(op.regions[0].blocks[0], op)
    copies: dict[SSAValue, SSAValue] = {}

    def copy(value: SSAValue) -> None:
        source = defining_op(value)
        if value in copies or source is None or source.regions:
            return
        if is_pure(source) and wanted(value):
            for operand in source.operands:
                copy(operand)
            b.place(source.clone(copies))

    for value in captures(op):
        copy(value)
    substitute(op, copies)
