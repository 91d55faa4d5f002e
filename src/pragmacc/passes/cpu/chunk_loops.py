"""Shares out the loops of a region whose gangs have one thread each.

Each gang takes one run of consecutive iterations, which keeps caches and prefetchers useful. A
loop whose iterations share no memory is marked for SIMD, and a floating-point reduction may be
reordered, so that it can have several accumulators.

    scf.parallel (%i) = (%c0) to (%n) step (%c1) { ... } {acc.par_dims = [block_x, thread_x]}

becomes

    scf.for %i = %first_of_gang to %first_of_next_gang step %c1 { ... } {pragmacc.simd}
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.storage import GANGS, dims_of, private_to
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import defined_in, erase, find, inline_region, replace
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import (
    Launch,
    iteration,
    reduce,
    split_index,
    start_values,
    trip_counts,
)
from pragmacc.passes.cpu.accumulators import loosen

_ALIGNED = 32
"""A long run is a multiple of this, so that only the last gang has a remainder."""


@dataclass(frozen=True)
class ChunkLoops(Pass):
    name = "acc-chunk-loops"

    simd: bool = True
    """Whether iterations of a parallel loop may run side by side, rather than in order."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for region in find(module, acc.ComputeRegionOp):
            launch = Launch(region)
            if launch.has_threads:
                continue
            for op in find(region, acc.PredicateRegionOp):
                inline_region(op.region, Builder.before(op))
                erase(op)
            loops = find(region, scf.ParallelOp)
            marked = [self.simd and _shares_nothing(loop) for loop in loops]
            for loop, simd in zip(reversed(loops), reversed(marked), strict=True):
                loosen(loop)
                replace(loop, _share(Builder.before(loop), launch, loop, simd))


def _shares_nothing(loop: scf.ParallelOp) -> bool:
    """Iterations are independent but for private storage, which is one copy for them all here.
    A write to one fixed place is no reason to trust the loop either."""
    for access in accesses(loop):
        op, reference = access.op, access.reference
        if not access.writes or reference is None:
            continue
        place = op.operands[list(op.operands).index(reference) :]
        if private_to(reference) is not None or not any(defined_in(each, loop) for each in place):
            return False
    return True


def _share(b: Builder, launch: Launch, loop: scf.ParallelOp, simd: bool) -> list[Value]:
    counts, start = trip_counts(b, loop), start_values(b, launch, loop)
    first, end = _run(b, launch, loop, b.product(counts))
    if len(counts) == 1:
        return _row(b, loop, [], first, end, start, simd)
    length = b.max(counts[-1], 1)
    with b.fold(first / length, b.ceil_div(end, length), 1, start) as rows:
        before = rows.index * length
        left, right = b.max(first - before, 0), b.min(end - before, length)
        outer = split_index(b, rows.index, counts[:-1])
        rows.values = _row(b, loop, outer, left, right, rows.values, simd)
    return rows.values


def _run(b: Builder, launch: Launch, loop: scf.ParallelOp, total: Value) -> tuple[Value, Value]:
    """The running gang's first iteration, and the one after its last."""
    dims = launch.wide(dims_of(loop) & {*GANGS})
    if not dims:
        return b(0), total
    gangs, gang = launch.size(b, dims), launch.position(b, dims)
    unit = b.select(total >= gangs * (8 * _ALIGNED), _ALIGNED, 1)
    units = b.ceil_div(total, unit)
    each, more = units / gangs, units % gangs
    first, end = (b.min((n * each + b.min(n, more)) * unit, total) for n in (gang, gang + 1))
    return first, end


def _row(
    b: Builder,
    loop: scf.ParallelOp,
    outer: Sequence[Value],
    first: Value,
    end: Value,
    start: Sequence[Operand],
    simd: bool,
) -> list[Value]:
    with b.fold(first, end, 1, start) as row:
        row.values = reduce(b, loop, row.values, iteration(b, loop, [*outer, row.index]))
        if simd:
            Mark.SIMD.put(b.block.parent_op() or loop)
    return row.values
