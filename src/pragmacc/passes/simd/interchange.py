"""Exchanges two nested independent loops, a block of the outer one at a time, where that reuses
what is in the cache.

That is so if an inner sequential loop reads the same elements for every outer iteration, as a
matrix product reads a column: `widen-loops` can then pack them once for the block. It is also so if
the inner loop crosses the rows that the outer one runs along, as in a transposition.

    scf.parallel (%i) = (%c0) to (%n) { scf.parallel (%j) = (%c0) to (%m) { ... } }

becomes

    scf.for %first = %c0 to %n step %c128 {
      scf.parallel (%j) = (%c0) to (%m) { scf.parallel (%i) = (%first) to (%end) { ... } }
    }
"""

from dataclasses import dataclass

from xdsl.dialects import gpu, llvm, scf
from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.effects import is_pure
from pragmacc.diagnostics import Report
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import body_ops, enclosing, erase, find, is_erased, move_body
from pragmacc.passes.base import Pass
from pragmacc.passes.simd import costs
from pragmacc.passes.simd.nests import (
    Access,
    Counted,
    counts_by_one,
    independent,
    index_of,
    is_contiguous,
    lanes_of,
    outside,
)

_REUSING_ROWS = 128
"""Enough that packing costs a few per cent."""
_CROSSING_ROWS = 16
"""Enough for whole cache lines, and so few that a line of each stays in the first cache."""


@dataclass(frozen=True)
class InterchangeLoops(Pass):
    name = "interchange-loops"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for inner in reversed(find(module, scf.ParallelOp)):
            outer = inner.parent_op()
            if is_erased(inner) or not isinstance(outer, scf.ParallelOp):
                continue
            if _is_rectangle(outer, inner) and (rows := _block_size(outer, inner)):
                report.remark(position_of(outer), f"loop blocked for the cache, {rows} at a time")
                _exchange(outer, inner, rows)


def _is_rectangle(outer: scf.ParallelOp, inner: scf.ParallelOp) -> bool:
    loops = outer, inner
    if any(loop.results or not counts_by_one(loop) or costs.is_short(loop) for loop in loops):
        return False
    return (
        enclosing(outer, gpu.LaunchOp) is not None
        and all(op is inner or is_pure(op) for op in body_ops(outer.body.block))
        and outside(outer).knows(*inner.operands)
    )


def _block_size(outer: scf.ParallelOp, inner: scf.ParallelOp) -> int:
    """Zero if nothing is gained."""
    if (along := lanes_of(inner)) is None:
        return 0
    for walk in (op for op in inner.body.block.ops if isinstance(op, Counted)):
        invariant = outside(outer, given={index_of(each): index_of(each) for each in (inner, walk)})
        loads = (op for op in walk.body.block.ops if isinstance(op, llvm.LoadOp))
        is_shared = any(invariant.knows(op.ptr) and not along.is_uniform(op.ptr) for op in loads)
        if is_shared and outside(outer).knows(*walk.operands[:3]):
            return _REUSING_ROWS
    crossing = [
        op
        for op in inner.body.block.ops
        if isinstance(op, Access) and not along.is_uniform(op.ptr) and not is_contiguous(along, op)
    ]
    across = lanes_of(outer) if crossing else None
    return _CROSSING_ROWS if across and any(is_contiguous(across, op) for op in crossing) else 0


def _exchange(outer: scf.ParallelOp, inner: scf.ParallelOp, rows: int) -> None:
    b, bounds = Builder.before(outer), outside(outer)
    lower, upper = (bounds[value] for value in inner.operands[:2])
    with b.loop(outer.lowerBound[0], outer.upperBound[0], rows) as first:
        end = b.min(first + rows, outer.upperBound[0])
        b.location = inner.location
        with independent(b, lower, upper) as column:
            b.location = outer.location
            with independent(b, first, end) as row:
                move_body(outer.body.block, b, [row])
                move_body(inner.body.block, Builder.before(inner), [column])
    erase(inner)
    erase(outer)
