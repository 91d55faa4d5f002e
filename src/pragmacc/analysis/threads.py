"""Whether a compute region can tell its threads apart.

Most regions cannot: their result is the same if one thread of a gang does all its work, which is
how a CPU runs them, in SIMD. The others need real threads. They keep a thread's private storage
from one loop to the next, look at all its copies, or reduce one value of each thread.
"""

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_allocation
from pragmacc.analysis.memory import final_uses
from pragmacc.analysis.storage import (
    THREADS,
    VECTOR,
    dims_around,
    dims_of,
    is_thread_loop,
    private_to,
)
from pragmacc.analysis.updates import Load, Store
from pragmacc.dialects import acc
from pragmacc.ir.editing import all_ops, ancestors
from pragmacc.ir.values import users


def tells_threads_apart(region: acc.ComputeRegionOp) -> bool:
    for op in all_ops(region):
        if op.name.startswith("gpu."):
            return True
        if isinstance(op, acc.ReductionAccumulateOp) and unreduced_dims(op):
            return True
        is_own = is_allocation(op) and not isinstance(op, acc.PrivatizeOp)
        if is_own and dims_of(op) & THREADS - dims_around(op) and not _is_scratch([*op.results]):
            return True
    handles = [
        v for op in all_ops(region) for v in op.operands if isinstance(v.type, acc.PrivateType)
    ]
    return any(_is_watched(handle, region) for handle in dict.fromkeys(handles))


def unreduced_dims(op: acc.ReductionAccumulateOp) -> frozenset[acc.ParDim]:
    """The thread dimensions in which each thread still brings a value of its own.

    A loop over a dimension, around the op or behind its value, has dealt with that dimension.
    An iteration of a vector loop is one thread's, whether or not a worker loop is around it.
    """
    around = dims_around(op)
    dims = dims_of(op) & THREADS - (THREADS if VECTOR in around else around)
    is_alone = any(isinstance(each, acc.PredicateRegionOp) for each in ancestors(op))
    return frozenset() if is_alone or _is_reduced(op.value) else dims


def _is_reduced(value: SSAValue) -> bool:
    """Whether it comes from a parallel loop's result or from a gang's own variable."""
    seen, pending, found = {value}, [value], False
    while pending:
        op = pending.pop().owner
        if not isinstance(op, Operation):
            continue
        if isinstance(op, Load):
            copies = private_to(op.operands[0])
            if copies is not None and copies - dims_around(op):
                return False
            found |= copies is not None
        elif isinstance(op, scf.ParallelOp):
            found = True
        else:
            inputs = {each for inner in all_ops(op) for each in inner.operands} - seen
            seen |= inputs
            pending += inputs
    return found


def _is_watched(handle: SSAValue, region: acc.ComputeRegionOp) -> bool:
    source = handle.owner
    if source is region.body:
        outer = region.operands[region.body.args.index(handle)]
        if len(users(outer)) > 1:
            return True
        source = outer.owner
    ops = users(handle)
    locals = [op for op in ops if isinstance(op, acc.PrivateLocalOp)]
    given = dims_of(source) if isinstance(source, Operation) else None
    dims = given or {dim for op in locals for dim in dims_around(op)}
    is_unwrapped = len(locals) < len(ops)
    return bool(THREADS & dims) and (is_unwrapped or not _is_scratch([op.output for op in locals]))


def _is_scratch(references: list[SSAValue]) -> bool:
    """Whether it is used in one thread loop only, or else only as the target of an accumulation."""
    ops = [use.operation for reference in references for use in final_uses(reference)]
    loops = {next(filter(is_thread_loop, reversed(list(ancestors(op)))), None) for op in ops}
    if len(loops) == 1 and None not in loops:
        return True
    return not any(
        isinstance(op, Load | Store) and dims_around(op) & THREADS for op in ops
    ) and any(isinstance(op, acc.ReductionAccumulateOp) for op in ops)
