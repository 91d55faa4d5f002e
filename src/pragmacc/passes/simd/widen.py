"""Runs neighbouring iterations of an independent loop as the lanes of SIMD registers.

OpenACC says that the iterations are independent (3.3, section 2.9.7), so any such loop may be
widened, with the branches and sequential loops inside it, and without asking what may alias. Of
the independent loops in a nest, the one is widened that makes the nest cheapest, which is mostly a
matter of strides. Iterations that are left over take the same code under a mask, so an element's
bits do not depend on where it falls. Every `scf.parallel` then is an `scf.for`.

    scf.parallel (%i) = (%lb) to (%ub) step (%c1) { %x = llvm.load %address : f64 ... }

becomes

    scf.for %i = %lb to %whole step %c16 { %x = llvm.load %address : vector<16xf64> ... }
    scf.for %i = %whole to %ub step %c4 { %x = vector.maskedload ... : vector<4xf64> ... }
"""

from dataclasses import dataclass

from xdsl.dialects import gpu, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.lanes import CannotWiden, Lanes
from pragmacc.diagnostics import Report
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, find, replace
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.sequential_loops import run_in_order
from pragmacc.passes.simd import costs, jam, scalar, tiles
from pragmacc.passes.simd.accumulators import Accumulators
from pragmacc.passes.simd.body import widen_block
from pragmacc.passes.simd.nests import counts_by_one
from pragmacc.passes.simd.panels import pack, panels
from pragmacc.passes.simd.values import Wide


@dataclass(frozen=True)
class WidenLoops(Pass):
    name = "widen-loops"

    register_bytes: int = 32
    """The size of a vector register: 16 for NEON, 32 for AVX2, 64 for AVX-512."""
    registers: int = 16
    """How many of them there are."""
    slow_gathers: bool = False
    """Whether a gather takes longer than loading its elements one by one."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        machine = costs.Machine(self.register_bytes, self.registers, self.slow_gathers)
        for loop in reversed(find(module, scf.ParallelOp)):
            if not counts_by_one(loop):
                run_in_order(loop)
        for launch in find(module, gpu.LaunchOp):
            for loop in _choose(launch, machine, report)[1]:
                if panels(Lanes(loop)):
                    _widen_packed(loop, machine, report)
                    continue
                _order_inside(loop)
                for each, rows in jam.around(loop, machine):
                    _widen(each, machine, rows, report)
            for loop in reversed(find(launch, scf.ParallelOp)):
                scalar.tighten(loop)
        _order_inside(module)


def _order_inside(op: Operation) -> None:
    for loop in reversed(find(op.regions[0], scf.ParallelOp)):
        run_in_order(loop)


def _choose(
    op: Operation, machine: costs.Machine, report: Report
) -> tuple[float, list[scf.ParallelOp]]:
    """The least cost of an op, and the loops to widen for it."""
    cost, chosen = 0.0, list[scf.ParallelOp]()
    for inner in (each for region in op.regions for block in region.blocks for each in block.ops):
        inner_cost, loops = _choose(inner, machine, report)
        cost += inner_cost
        chosen += loops
    cost = costs.scalar_cost(op, cost) if not chosen else costs.trips(op) * cost
    if not isinstance(op, scf.ParallelOp):
        return cost, chosen
    try:
        own = costs.widened_cost(Lanes(op), machine)
        reason = "it would need gathers or masks that cost more than SIMD gains"
    except CannotWiden as obstacle:
        own, reason = cost, str(obstacle)
    if own < _MARGIN * cost:
        return own, [op]
    if not chosen:
        report.remark(position_of(op), f"loop not vectorized: {reason}")
    return cost, chosen


_MARGIN = 0.9
"""An outer loop must be clearly cheaper: an inner one walks through memory in order."""


def _widen(loop: scf.ParallelOp, machine: costs.Machine, rows: int, report: Report) -> None:
    """One register's width is enough where shuffles bound the loop, as with tiles, and all there is
    room for where the rows of a window stay in registers."""
    lanes, b = Lanes(loop), Builder.before(loop)
    narrow = costs.lanes_per_register(lanes, machine)
    wide = narrow * costs.registers_per_value(lanes, machine)
    lower, upper = b(loop.lowerBound[0]), b(loop.upperBound[0])
    totals = [*map(b, loop.initVals)]
    if any(map(Mark.UNROLLED.on, loop.body.block.ops)):
        wide = narrow
    if _stage_tiles(lanes, machine):
        lanes, wide = Lanes(loop), narrow
    else:
        whole = lower + (b.max(upper - lower, 0) & -wide)
        totals, lower = (
            _run(Wide(b, lanes, wide, machine), lower, whole, totals, masked=False),
            whole,
        )
    totals = _run(Wide(b, lanes, narrow, machine), lower, upper, totals, masked=True)
    report.remark(position_of(loop), _vectorized(wide, rows))
    replace(loop, totals)


def _stage_tiles(lanes: Lanes, machine: costs.Machine) -> bool:
    return tiles.stage(lanes, min(costs.lanes_per_register(lanes, machine), tiles.LONGEST_SIDE))


def _widen_packed(loop: scf.ParallelOp, machine: costs.Machine, report: Report) -> None:
    """Panels need no masks, so the wide form takes every iteration. The narrow one is for when
    they would be too large, or there is but one register's worth to do."""
    packed = Builder.before(loop).place(loop.clone())
    applies, rows = pack(Lanes(packed)), jam.inside(packed, machine)
    _order_inside(packed)
    _order_inside(loop)
    _stage_tiles(Lanes(packed), machine)
    lanes, b = Lanes(packed), Builder.before(loop)
    narrow = costs.lanes_per_register(lanes, machine)
    wide = narrow * costs.registers_per_value(lanes, machine)
    lower, upper = b(loop.lowerBound[0]), b(loop.upperBound[0])
    whole = b.select(b(applies) & (upper - lower > narrow), upper, lower)
    totals = _run(
        Wide(b, lanes, wide, machine), lower, whole, [*map(b, loop.initVals)], masked=True
    )
    totals = _run(Wide(b, Lanes(loop), narrow, machine), whole, upper, totals, masked=True)
    report.remark(position_of(loop), _vectorized(wide, rows) + ", reading packed copies")
    erase(packed)
    replace(loop, totals)


def _vectorized(width: int, rows: int) -> str:
    jammed = f", for {rows} iterations of another loop at once" if rows > 1 else ""
    return f"loop vectorized with {width} lanes{jammed}"


def _run(w: Wide, lower: Value, upper: Value, totals: list[Value], *, masked: bool) -> list[Value]:
    b, loop = w.b, w.lanes.loop
    assert isinstance(loop, scf.ParallelOp)
    left = upper - lower
    if left.known is not None and left.known <= 0:
        return totals
    accumulators = Accumulators(w, loop)
    with b.fold(lower, upper, w.width, accumulators.start(totals)) as run:
        w.scalars[loop.body.block.args[0]] = run.index.ssa
        w.iterations = w.first_lanes(upper - run.index) if masked else None
        with w.scope(w.iterations):
            run.values = accumulators.add(run.values, widen_block(w, loop.body.block))
    return accumulators.finish(totals, run.values)
