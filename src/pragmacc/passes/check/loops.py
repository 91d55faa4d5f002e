"""Tells the runtime of the `check` device where each iteration of an independent loop begins.

That is any loop with a level or with `pragmacc.independent`, unless the compiler has proved it.
An open number of gangs becomes four, so that what gangs do to each other shows in small runs too.
Private storage gets `pragmacc.watched`, which keeps it in memory, if it is an array, if lanes may
race on it, or if it may be read before it is written. A region whose threads take turns on fibers
is left alone.

    scf.parallel (%i) = ... {               func.call @pragmacc_check_enter(%site, %has_lanes)
      ...                             =>    scf.parallel (%i) = ... {
    } {acc.par_dims = [thread_x]}             func.call @pragmacc_check_next() ... }
                                            func.call @pragmacc_check_leave()
"""

from dataclasses import dataclass

from xdsl.dialects import llvm, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.effects import own_accesses
from pragmacc.analysis.levels import PROVEN
from pragmacc.analysis.liveness import Liveness
from pragmacc.analysis.memory import final_uses
from pragmacc.analysis.storage import GANGS, THREADS, dims_around, dims_of
from pragmacc.analysis.threads import tells_threads_apart
from pragmacc.analysis.variables import allocated_scalar
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import ancestors, defined_in, enclosing, find
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Runtime

_GANGS = 4


@dataclass(frozen=True)
class MarkIterations(Pass):
    name = "check-mark-iterations"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for region in find(module, acc.ComputeRegionOp):
            asked = {dim for dim, width in region.widths.items() if width.launch_arg}
            if asked & THREADS and tells_threads_apart(region):
                continue
            _open_gangs(region)
            _watch_storage(region)
            for loop in filter(_is_checked, find(region, scf.ParallelOp)):
                b = Builder.before(loop)
                enter = runtime.do(b, "check_enter", runtime.site(b), int(_has_lanes(loop)))
                if dims_of(loop) & {*GANGS}:
                    Mark.GANG_LOOP.put(enter)
                runtime.do(Builder.at_start(loop.body.block, loop), "check_next")
                runtime.do(Builder.after(loop), "check_leave")


def _is_checked(op: Operation) -> bool:
    is_independent = bool(dims_of(op)) or Mark.INDEPENDENT.on(op)
    return isinstance(op, scf.ParallelOp) and is_independent and PROVEN not in op.attributes


def _has_lanes(loop: Operation) -> bool:
    """The iterations that one gang gets of a gang loop may share that gang's own storage."""
    return not dims_of(loop) or bool(dims_of(loop) & THREADS)


def _open_gangs(region: acc.ComputeRegionOp) -> None:
    """A loop that gives a result may need to have one gang, which is for a later pass to say."""
    if any(loop.results for loop in find(region, scf.ParallelOp)):
        return
    b, widths = Builder.before(region), list(region.launch_args)
    for dim, width in region.widths.items():
        if dim in GANGS and not width.launch_arg:
            fixed = b.insert(acc.ParWidthOp(dim, b(_GANGS).ssa))
            widths[widths.index(width.output)] = fixed.output
    set_operands(region, "launch_args", widths)


def _watch_storage(region: acc.ComputeRegionOp) -> None:
    liveness = Liveness(region)
    for op in find(region, memref.AllocaOp | llvm.AllocaOp | memref.AllocOp):
        if dims_of(op) & THREADS - dims_around(op) or enclosing(op, acc.ReductionInitOp):
            continue
        home = op.parent_region()
        assert home is not None
        is_exposed = liveness.flow(home).exposed & liveness.bit(op.results[0])
        if allocated_scalar(op) is None or is_exposed or _lanes_write(op):
            Mark.WATCHED.put(op)


def _lanes_write(allocation: Operation) -> bool:
    variable = allocation.results[0]
    return any(
        _is_checked(loop) and _has_lanes(loop) and not defined_in(variable, loop)
        for use in final_uses(variable)
        for access in own_accesses(use.operation)
        if access.writes and access.reference is use.operation.operands[use.index]
        for loop in ancestors(use.operation)
    )
