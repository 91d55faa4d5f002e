"""The `atomic` construct, on values. `x` is a pointer or a memref of rank zero.

An `if` clause that is false only permits a plain access, so the atomic one serves for both.
"""

from collections.abc import Callable
from typing import Literal

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, Block, Region, SSAValue

from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.types import is_memref, layout_of, memref_of

Update = Callable[[Value], Value]
"""From the old value to the new. Compute its other operands first: it may be run again."""


def atomic_read(b: Builder, x: SSAValue, type: Attribute) -> Value:
    seen = _temporary(b, x, type)
    b.insert(acc.AtomicReadOp(x, seen, type))
    return b.load(seen, type=type)


def atomic_write(b: Builder, x: SSAValue, value: SSAValue) -> None:
    b.insert(acc.AtomicWriteOp(x, value))


def atomic_update(b: Builder, x: SSAValue, type: Attribute, update: Update) -> None:
    body = Block(arg_types=[type])
    b.insert(acc.AtomicUpdateOp(x, Region(body)))
    with b.inside(body):
        b.insert(acc.YieldOp(update(b(body.args[0])).ssa))


def atomic_capture(
    b: Builder,
    x: SSAValue,
    type: Attribute,
    change: Update | SSAValue,
    wanted: Literal["old", "new"],
) -> Value:
    """Updates `x`, or writes a value to it, and answers with what it held before or holds after."""
    if not callable(change) and wanted == "new":
        atomic_write(b, x, change)
        return b(change)
    seen = _temporary(b, x, type)
    body = b.insert(acc.AtomicCaptureOp()).region.block
    with b.inside(body, body.last_op):
        if not callable(change):
            atomic_write(b, x, change)
        else:
            atomic_update(b, x, type, change)
    with b.inside(body, body.first_op if wanted == "old" else body.last_op):
        b.insert(acc.AtomicReadOp(x, seen, type))
    return b.load(seen, type=type)


def _temporary(b: Builder, like: SSAValue, type: Attribute) -> SSAValue:
    if is_memref(like.type):
        return b.alloca(memref_of(type)).ssa
    op = llvm.AllocaOp(b(1, i64).ssa, type, (layout_of(type) or (0, 8))[1])
    return b.emit(op).ssa
