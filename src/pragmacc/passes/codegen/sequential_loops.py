"""Turns each `scf.parallel` that is spread over nothing into `scf.for`, and checks the rest.

A loop runs in order if it is `sequential`, names no dimension, or stands outside every compute
region. So does a loop over threads inside a `predicate_region`, where only one thread is left.
No OpenACC level is `thread_z`, whose width is always 1. The loops that remain must nest as
OpenACC 3.3, section 2.9 says: gangs, then workers, then vector lanes.

    scf.parallel (%i) = (%lb) to (%ub) step (%s) { ... } {acc.par_dims = #acc<par_dims[sequential]>}

becomes

    scf.for %i = %lb to %ub step %s { ... }
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.storage import GANGS, THREADS, VECTOR, dims_around, dims_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import enclosing, find, move_body, replace
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import in_order, reduce


@dataclass(frozen=True)
class LowerSequentialLoops(Pass):
    name = "acc-lower-sequential-loops"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for loop in find(module, scf.ParallelOp):
            dims = dims_of(loop) & {*GANGS, *THREADS}
            if enclosing(loop, acc.PredicateRegionOp):
                dims -= THREADS
            if not dims or not enclosing(loop, acc.ComputeRegionOp):
                run_in_order(loop)
                continue
            acc.set_par_dims(loop, in_order(dims))
            outer = dims_around(loop)
            if dims & outer or VECTOR in outer or (outer & THREADS and dims - THREADS):
                report.error(
                    position_of(loop),
                    f"a loop over {', '.join(in_order(dims))} cannot be inside "
                    f"a loop over {', '.join(in_order(outer))}",
                )


def run_in_order(loop: scf.ParallelOp) -> None:
    replace(loop, _nest(Builder.before(loop), loop, [], loop.initVals))


def _nest(
    b: Builder, loop: scf.ParallelOp, indices: list[Value], start: Sequence[Operand]
) -> list[Value]:
    depth = len(indices)
    if depth == len(loop.step):
        return reduce(b, loop, start, move_body(loop.body.block, b, indices))
    with b.fold(loop.lowerBound[depth], loop.upperBound[depth], loop.step[depth], start) as level:
        level.values = _nest(b, loop, [*indices, level.index], level.values)
    return level.values
