"""Runs several iterations of an outer independent loop inside the loop that is widened.

Where the inner loops load vectors that do not depend on the outer index, as the right-hand matrix
of a product does not, each load then serves several rows: a register tile. So it does where a
small window slides down an array, and the rows' windows overlap. Sequential loops keep their
order, since the copies of the body belong to different, independent iterations.
"""

import math
from collections.abc import Sequence

from xdsl.dialects import llvm, scf
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.effects import accesses, is_allocation, is_speculatable
from pragmacc.analysis.lanes import Lanes, affine_terms
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, body_ops, captures, clone_body, defined_in, find
from pragmacc.ir.marks import Mark
from pragmacc.passes.codegen.cpu_gangs import ROWS
from pragmacc.passes.codegen.regions import combiners
from pragmacc.passes.simd import costs
from pragmacc.passes.simd.nests import is_contiguous, is_loop

_LARGEST_WINDOW = 64


def around(loop: scf.ParallelOp, machine: costs.Machine) -> list[tuple[scf.ParallelOp, int]]:
    """The loops to widen in place of `loop`, and how many outer iterations each holds."""
    outer = loop.parent_op()
    if not isinstance(outer, scf.ParallelOp) or len(find(outer, scf.ParallelOp)) != 2:
        return [(loop, 1)]
    rows = _Rows(outer)
    if not rows.is_fused(loop) or not _gains(rows, Lanes(loop), machine):
        return [(loop, 1)]
    (tile,) = find(rows.unroll(), scf.ParallelOp)
    for window in filter(costs.is_short, find(tile, scf.ForOp)):
        Mark.UNROLLED.put(window)
    return [(tile, ROWS), (loop, 1)]


def inside(loop: scf.ParallelOp, machine: costs.Machine) -> int:
    """For independent loops right inside `loop`. Answers with how many iterations run at once."""
    lanes, count = Lanes(loop), 1
    for rows in [_Rows(op) for op in loop.body.block.ops if isinstance(op, scf.ParallelOp)]:
        if _gains(rows, lanes, machine):
            rows.unroll()
            count = ROWS
    return count


def _gains(rows: "_Rows", lanes: Lanes, machine: costs.Machine) -> bool:
    """Whether the rows share a vector that the innermost work loads, and their accumulators fit."""
    outer, loop = rows.outer, lanes.loop
    work = loop if outer.is_ancestor(loop) else outer
    inner = [op for op in all_ops(work.body) if is_loop(op)]
    if lanes.serial or lanes.divergent.intersection(inner) or find(work, llvm.AllocaOp):
        return False
    if costs.trips(outer) < ROWS or not all(map(rows.is_fused, inner)):
        return False
    carried = max(len(op.results) for op in (work, *inner))
    innermost = inner[-1] if inner else work
    loads = find(innermost, llvm.LoadOp)
    if inner and all(map(costs.is_short, inner)):
        slides = any(_slides(op.ptr, outer, inner[0]) and is_contiguous(lanes, op) for op in loads)
        fits = carried == 1 and math.prod(map(costs.trips, inner)) <= _LARGEST_WINDOW
        return slides and fits and machine.registers >= 32 and work is loop
    shared = [op for op in loads if rows.is_shared(op) and not lanes.is_uniform(op.ptr)]
    is_light = costs.vector_work(lanes, innermost) <= 6 * len(shared)
    fits = carried > 0 and 2 * ROWS * carried <= machine.registers
    return fits and is_light and not any(map(costs.is_short, inner))


def _slides(address: SSAValue, outer: Operation, window: Operation) -> bool:
    """Whether a row of the array is reached by the sum of these two loops' indices, so that
    neighbouring outer iterations read it at different steps of the window."""
    op, indices = address.owner, {loop.regions[0].block.args[0] for loop in (outer, window)}
    if not isinstance(op, Operation) or not defined_in(address, outer) or not is_speculatable(op):
        return False
    return indices <= _summands(address) or any(_slides(x, outer, window) for x in op.operands)


def _summands(value: SSAValue) -> set[SSAValue]:
    terms = affine_terms(value.owner) if isinstance(value.owner, Operation) else []
    return {value}.union(*(_summands(term) for term, factor in terms if abs(factor) == 1))


_Names = dict[SSAValue, SSAValue]


class _Rows:
    """Knows which values of the outer loop's body differ between its iterations."""

    def __init__(self, outer: scf.ParallelOp) -> None:
        self.outer = outer
        self.own: set[SSAValue] = {outer.body.block.args[0]}
        for op in all_ops(outer.body):
            if self.is_fused(op):
                self.own.update(op.results, op.regions[0].block.args[1:])
            elif not self.is_shared(op):
                self.own.update(op.results, *(b.args for r in op.regions for b in r.blocks))

    def is_fused(self, op: Operation) -> bool:
        """Whether it is a loop that runs alike for every row."""
        return isinstance(op, scf.ForOp | scf.ParallelOp) and self.own.isdisjoint(op.operands[:3])

    def is_shared(self, op: Operation) -> bool:
        """Whether one copy of it serves all rows."""
        if not self.own.isdisjoint([*op.operands, *captures(op)]) or is_allocation(op):
            return False
        return not any(access.writes for access in accesses(op))

    def unroll(self) -> Block:
        """Leaves the outer loop only the iterations that fill no tile. Answers with a tile."""
        outer, b = self.outer, Builder.before(self.outer)
        lower, upper = b(outer.lowerBound[0]), b(outer.upperBound[0])
        whole = lower + (b.max(upper - lower, 0) & -ROWS)
        with b.fold(lower, whole, ROWS, outer.initVals) as tiles:
            index: SSAValue = outer.body.block.args[0]
            names: list[_Names] = [{index: (tiles.index + row).ssa} for row in range(ROWS)]
            for parts in self.copy(b, outer.body.block, names):
                pairs = zip(combiners(outer), tiles.values, parts, strict=True)
                tiles.values = [b(clone_body(region, b, [x, y])[0]) for region, x, y in pairs]
            tile = b.block
        outer.operands = [whole.ssa, *outer.operands[1:3], *b.ssa(tiles.values)]
        return tile

    def copy(self, b: Builder, block: Block, names: Sequence[_Names]) -> list[list[SSAValue]]:
        """Builds the block for each row, and answers with what each yields."""
        for op in body_ops(block):
            if self.is_fused(op):
                self._fuse(b, op, names)
            elif self.is_shared(op):
                results = b.place(op.clone(names[0])).results
                for row in names:
                    row.update(zip(op.results, results, strict=True))
            else:
                for row in names:
                    b.place(op.clone(row))
        yielded = block.last_op.operands if block.last_op else ()
        return [[row.get(value, value) for value in yielded] for row in names]

    def _fuse(self, b: Builder, op: Operation, names: Sequence[_Names]) -> None:
        old, count = op.regions[0].block, len(op.results)
        lower, upper, step = (names[0].get(value, value) for value in op.operands[:3])
        start = [row.get(value, value) for row in names for value in op.operands[3:]]
        carried = [value.type for value in start] if isinstance(op, scf.ForOp) else []
        body = Block(arg_types=[lower.type, *carried])
        if isinstance(op, scf.ForOp):
            fused = b.insert(scf.ForOp(lower, upper, step, start, body))
        else:
            fused = b.insert(scf.ParallelOp([lower], [upper], [step], Region(body), start))
        fused.location = op.location
        for number, row in enumerate(names):
            own = body.args[1 + number * count :][:count]
            row.update(zip(old.args, (body.args[0], *own), strict=True))
        with b.inside(body):
            parts = [value for row in self.copy(b, old, names) for value in row]
            assert old.last_op is not None
            regions = [region for row in names for region in _regions_of(old.last_op, row)]
            b.insert(
                scf.YieldOp(*parts) if isinstance(op, scf.ForOp) else scf.ReduceOp(parts, regions)
            )
        for number, row in enumerate(names):
            row.update(zip(op.results, fused.results[number * count :], strict=False))


def _regions_of(op: Operation, names: _Names) -> list[Region]:
    copies = [Region() for _ in op.regions]
    for region, copy in zip(op.regions, copies, strict=True):
        region.clone_into(copy, value_mapper=names)
    return copies
