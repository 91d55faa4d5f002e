"""Shares out each parallel loop among blocks and threads, and makes predicates into branches.

Neighbouring threads take neighbouring iterations, and each strides by the whole width, so any
launch covers any loop. A loop's reductions go across lanes by shuffles and across warps through
shared memory, after which every thread of the gang, or of the worker, has the total.

    scf.parallel (%i) = (%c0) to (%n) step (%c1) { ... } {acc.par_dims = [block_x, thread_x]}

becomes

    scf.for %i = %block_times_width_plus_thread to %n step %blocks_times_width { ... }
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import gpu, scf
from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.storage import THREADS, VECTOR, WORKER, dims_around, dims_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, find, inline_region, replace
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import (
    Launch,
    iteration,
    reduce,
    split_index,
    start_values,
    trip_counts,
)
from pragmacc.passes.gpu.collectives import Threads, only_if
from pragmacc.passes.runtime_calls import Runtime


@dataclass(frozen=True)
class DistributeLoops(Pass):
    name = "acc-distribute-loops"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for region in find(module, acc.ComputeRegionOp):
            launch = Launch(region)
            for op in find(region, acc.PredicateRegionOp | gpu.BarrierOp):
                b = Builder.before(op)
                if isinstance(op, acc.PredicateRegionOp):
                    with b.when(launch.position(b, dims_of(op)).equals(0)):
                        inline_region(op.region, b)
                    erase(op)
                elif dims_of(op):
                    lanes = _threads(runtime, b, launch).own_worker()
                    runtime.do(b, "warp_barrier", runtime.site(b), lanes)
                    erase(op)
            for loop in filter(dims_of, reversed(find(region, scf.ParallelOp))):
                replace(loop, _distribute(runtime, launch, loop))


def _distribute(runtime: Runtime, launch: Launch, loop: scf.ParallelOp) -> list[Value]:
    b, dims = Builder.before(loop), launch.wide(dims_of(loop))
    threads, around = dims & THREADS, launch.wide(dims_around(loop))
    counts, start = trip_counts(b, loop), start_values(b, launch, loop)
    total, first = b.product(counts), launch.position(b, dims)
    # Outside every worker loop, a vector loop is the first worker's.
    idle = launch.wide([WORKER] if VECTOR in dims_of(loop) else []) - dims - around
    is_shared_out = bool(loop.results and (threads or idle))
    if idle:
        first = b.select(launch.position(b, idle).equals(0), first, total)
    with b.fold(first, total, launch.size(b, dims), start) as strides:
        values = [*map(b, iteration(b, loop, split_index(b, strides.index, counts)))]
        if is_shared_out:
            # A thread's part begins with its first value, so the loop's own counts once.
            is_later, so_far = strides.index.differs(first), strides.values
            strides.values = only_if(b, is_later, values, lambda: reduce(b, loop, so_far, values))
        else:
            strides.values = reduce(b, loop, strides.values, values)
    if not is_shared_out:
        return strides.values

    def combine(left: Sequence[Value], right: Sequence[Value]) -> list[Value]:
        return reduce(b, loop, left, right)

    size, block = launch.size(b, threads), _threads(runtime, b, launch)
    count = b.min(total - launch.position(b, dims - threads) * size, size)
    if WORKER in around:
        totals = block.reduce_worker(strides.values, count, combine)
    else:
        apart = 1 if VECTOR in dims_of(loop) else block.width
        totals = block.reduce_block(strides.values, count, combine, apart)
    return only_if(b, count > 0, start, lambda: combine(start, totals))


def _threads(runtime: Runtime, b: Builder, launch: Launch) -> Threads:
    return Threads(runtime, b, [launch.fixed(VECTOR), launch.fixed(WORKER), 1])
