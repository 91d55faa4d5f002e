"""Folds of `memref` ops."""

from xdsl.dialects import memref
from xdsl.ir import Operation

from pragmacc.ir.builder import Operand
from pragmacc.ir.editing import erase
from pragmacc.ir.types import as_memref, is_memref, shape_of
from pragmacc.ir.values import integer_of, users


def _fold_dim(op: memref.DimOp) -> Operand | None:
    source, axis = op.source, integer_of(op.index)
    if axis is None or not is_memref(source.type):
        return None
    shape, maker = shape_of(source.type), source.owner
    if not 0 <= axis < len(shape):
        return None
    if shape[axis] is not None:
        return shape[axis]
    if isinstance(maker, memref.AllocOp | memref.AllocaOp):
        return maker.dynamic_sizes[shape[:axis].count(None)]
    if isinstance(maker, memref.SubviewOp | memref.ViewOp) and len(maker.sizes) == shape.count(
        None
    ):
        return maker.sizes[shape[:axis].count(None)]
    if isinstance(maker, memref.CastOp) and is_memref(maker.source.type):
        op.operands[0] = maker.source
        return op.result
    return None


def _fold_rank(op: memref.RankOp) -> Operand | None:
    return len(shape_of(as_memref(op.source.type))) if is_memref(op.source.type) else None


def _fold_cast(op: memref.CastOp) -> Operand | None:
    return op.source if op.source.type == op.dest.type else None


def _drop_unread(op: Operation) -> bool:
    """Memory that is only written and freed."""
    memory = op.results[0]
    if not all(
        use.index == 1
        if isinstance(use.operation, memref.StoreOp)
        else isinstance(use.operation, memref.DeallocOp)
        for use in memory.uses
    ):
        return False
    for each in [*users(memory), op]:
        erase(each)
    return True


FOLDS = {"memref.dim": _fold_dim, "memref.rank": _fold_rank, "memref.cast": _fold_cast}
REWRITES = {"memref.alloc": _drop_unread, "memref.alloca": _drop_unread}
