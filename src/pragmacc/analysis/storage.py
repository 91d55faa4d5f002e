"""Who has a copy of a piece of memory, in a compute region.

Every allocation in a region is private to a gang. It is also private to each thread dimension of
the loops around it, and to those that an `acc.par_dims` on it, or on a view of it, names.
"""

import math

from xdsl.dialects import llvm, scf
from xdsl.dialects.builtin import NoneAttr
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_allocation
from pragmacc.analysis.memory import is_view
from pragmacc.dialects import acc
from pragmacc.dialects.acc import ParDim
from pragmacc.ir.editing import ancestors
from pragmacc.ir.types import is_memref, layout_of, shape_of
from pragmacc.ir.values import integer_of

Dims = frozenset[ParDim]

STACK_BYTES = 16 * 1024
"""The most that one variable may take of a stack."""

GANGS = (ParDim.BLOCK_X, ParDim.BLOCK_Y, ParDim.BLOCK_Z)
VECTOR, WORKER = ParDim.THREAD_X, ParDim.THREAD_Y
THREADS: Dims = frozenset((VECTOR, WORKER))


def dims_of(op: Operation) -> Dims:
    return frozenset(acc.par_dims(op) or ()) - {ParDim.SEQUENTIAL}


def dims_around(op: Operation) -> Dims:
    """The dimensions that the loops around `op` are spread over."""
    loops = (each for each in ancestors(op) if isinstance(each, scf.ParallelOp))
    return frozenset(dim for loop in loops for dim in dims_of(loop))


def is_thread_loop(op: Operation) -> bool:
    return isinstance(op, scf.ParallelOp) and bool(dims_of(op) & THREADS)


def private_to(reference: SSAValue) -> Dims | None:
    """The thread dimensions along which this memory has copies; None if gangs share it."""
    while isinstance(op := reference.owner, Operation):
        is_fresh = is_allocation(op) or isinstance(op, acc.ReductionInitOp)
        if is_fresh or (acc.par_dims(op) is not None and not op.regions):
            return (dims_of(op) | dims_around(op)) & THREADS
        if not is_view(op):
            break
        reference = op.operands[0]
    return None


def bytes_of(allocation: Operation) -> int | None:
    """The size of what an op allocates, if it is fixed and has no gaps."""
    type = allocation.results[0].type
    if isinstance(allocation, llvm.AllocaOp):
        counts, layout = (
            [integer_of(allocation.size)],
            layout_of(allocation.properties["elem_type"]),
        )
    elif is_memref(type) and isinstance(type.layout, NoneAttr):
        counts, layout = shape_of(type), layout_of(type.element_type)
    else:
        return None
    known = [count for count in counts if count is not None]
    return layout[0] * math.prod(known) if layout and len(known) == len(counts) else None
