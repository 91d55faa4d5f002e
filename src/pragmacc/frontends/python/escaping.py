"""Lets an array that a compute construct makes be used after it, by making it beforehand."""

from xdsl.dialects import memref
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_speculatable
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import defined_in
from pragmacc.ir.marks import Mark


def move_before(construct: Operation, value: SSAValue) -> bool:
    """Moves out the allocations and the arithmetic that it comes from, if those are all."""
    op = value.owner
    if not defined_in(value, construct):
        return True
    if not isinstance(op, Operation) or op.parent_op() is not construct or Mark.SUBSCRIPT.on(op):
        return False
    is_movable = isinstance(op, memref.AllocOp) or is_speculatable(op)
    if not is_movable or not all(move_before(construct, each) for each in op.operands):
        return False
    Builder.before(construct).place(op)
    return True
