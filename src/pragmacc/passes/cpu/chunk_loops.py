"""Shares out the loops of a region whose gangs have one thread each.

Each gang takes one run of consecutive iterations, which keeps caches and prefetchers useful. That
run stays an `scf.parallel`, now of one dimension and over nothing, if its iterations can be SIMD
lanes; otherwise it becomes an `scf.for`.

    scf.parallel (%i) = (%c0) to (%n) step (%c1) { ... } {acc.par_dims = [block_x, thread_x]}

becomes

    scf.parallel (%i) = (%first_of_gang) to (%first_of_next_gang) step (%c1) { ... }
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region

from pragmacc.analysis.storage import GANGS, VECTOR, dims_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, find, inline_region, replace
from pragmacc.ir.types import INDEX
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.cpu_gangs import LANES, ROWS
from pragmacc.passes.codegen.regions import (
    Launch,
    exponent_below,
    iteration,
    split_index,
    start_values,
    trip_counts,
)
from pragmacc.passes.codegen.sequential_loops import run_in_order
from pragmacc.passes.cpu.sharing import make_lanes_safe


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
            independent = [self.simd and make_lanes_safe(loop) for loop in loops]
            for loop, stays_parallel in zip(reversed(loops), reversed(independent), strict=True):
                nest = _share(launch, loop)
                for each in () if stays_parallel else reversed(nest):
                    run_in_order(each)


def _share(launch: Launch, loop: scf.ParallelOp) -> list[scf.ParallelOp]:
    """Replaces the loop by the running gang's part of it: whole rows, unless there are more gangs
    than rows. Answers with the independent loops of that part, the outer one first."""
    b, dims = Builder.before(loop), launch.wide(dims_of(loop) & {*GANGS})
    *outer, length = trip_counts(b, loop)
    totals = start_values(b, launch, loop)
    gangs, gang = launch.size(b, dims), launch.position(b, dims)
    if not outer:
        run = _run(b, length, gangs, gang, LANES if VECTOR in dims_of(loop) else ROWS)
        nest = [_row(b, loop, [], run, totals)]
        replace(loop, nest[0].results)
        return nest
    count = b.product(outer)
    beside = b.max(gangs / b.max(count, 1), 1)
    rows, run = (
        _run(b, count, gangs / beside, gang / beside, ROWS),
        _run(b, length, beside, gang % beside, LANES),
    )
    if totals:
        with b.fold(*rows, 1, totals) as each:
            nest = [_row(b, loop, split_index(b, each.index, outer), run, each.values)]
            each.values = [*map(b, nest[0].results)]
        replace(loop, each.values)
        return nest
    nest = [_loop(b, rows, [])]
    with b.inside(body := nest[0].body.block):
        nest.append(_row(b, loop, split_index(b, b(body.args[0]), outer), run, []))
        b.insert(scf.ReduceOp())
    erase(loop)
    return nest


def _run(b: Builder, total: Value, gangs: Value, gang: Value, most: int) -> tuple[Value, Value]:
    """A gang's first iteration, and the one after its last. A run is a multiple of a power of two
    up to `most`, so that only the last has a remainder."""
    if gangs.known == 1 and gang.known == 0:
        return b(0), total
    gangs = b.max(gangs, 1)
    shift = exponent_below(b, total / gangs >> 1, most)
    units = (total - 1 >> shift) + 1
    each, more = units / gangs, units % gangs
    first, end = (b.min((n * each + n * more / gangs) << shift, total) for n in (gang, gang + 1))
    return first, end


def _loop(b: Builder, run: tuple[Value, Value], start: Sequence[Value]) -> scf.ParallelOp:
    lower, upper, step = b.ssa([*run, 1])
    body = Region(Block(arg_types=[INDEX]))
    return b.insert(scf.ParallelOp([lower], [upper], [step], body, b.ssa(start)))


def _row(
    b: Builder,
    loop: scf.ParallelOp,
    outer: Sequence[Value],
    run: tuple[Value, Value],
    start: Sequence[Value],
) -> scf.ParallelOp:
    row, end = _loop(b, run, start), loop.body.block.last_op
    assert end is not None
    with b.inside(row.body.block):
        iteration(b, loop, [*outer, b(row.body.block.args[0])])
        b.place(end)
    return row
