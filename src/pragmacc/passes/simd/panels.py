"""Copies what a widened loop reads again and again into storage of each lane's own.

Say the loop holds one that repeats, and that holds a walk which reads the same elements every time
round: a column in a matrix product, or a point's coordinates for each centre of k-means. Lanes'
private arrays are interleaved, so the copies make a dense panel. Gathers, or loads that are a row
apart, then happen once, and the walk reads whole vectors in the order of memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects import cf, llvm, scf
from xdsl.dialects.builtin import i1, i64

from pragmacc.analysis.lanes import Lanes, size_in_memory
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import find, replace
from pragmacc.ir.types import INDEX
from pragmacc.passes.simd.nests import (
    Counted,
    counts_by_one,
    index_of,
    is_contiguous,
    may_change,
    outside,
)

_MOST_LANE_BYTES = 128 * 1024
"""Larger panels would not stay in any cache."""


@dataclass(frozen=True)
class Panel:
    repeating: Counted
    walk: Counted
    load: llvm.LoadOp


def panels(lanes: Lanes) -> list[Panel]:
    return [
        panel
        for repeating in _counted_in(lanes, lanes.loop)
        for walk in _counted_in(lanes, repeating)
        if not find(repeating, cf.AssertOp)
        for load in walk.body.block.ops
        if isinstance(load, llvm.LoadOp) and _gains(lanes, panel := Panel(repeating, walk, load))
    ]


def _counted_in(lanes: Lanes, parent: Counted) -> Iterator[Counted]:
    """The loops right inside `parent` whose bounds are known before the widened loop."""
    invariant = outside(lanes.loop)
    for op in parent.body.block.ops:
        if isinstance(op, Counted) and counts_by_one(op) and invariant.knows(*op.operands[:2]):
            yield op


def _gains(lanes: Lanes, panel: Panel) -> bool:
    """What every iteration of an independent loop reads, none of them writes."""
    load, index = panel.load, index_of(panel.walk)
    if lanes.is_uniform(load.ptr) or load.ptr in lanes.private or load in lanes.serial:
        return False
    if not outside(panel.repeating, given={index: index}).knows(load.ptr):
        return False
    if isinstance(panel.repeating, scf.ParallelOp):
        return True
    return not is_contiguous(lanes, load) and not may_change(panel.repeating, load.ptr)


def pack(lanes: Lanes) -> Value:
    """Rewrites the loop. Answers with the condition under which it may run in this form."""
    invariant = outside(lanes.loop)
    before, applies, bytes = invariant.b, invariant.b(True, i1), invariant.b(0)

    def trips(loop: Counted) -> Value:
        lower, upper = (before.cast(invariant[value], INDEX) for value in loop.operands[:2])
        return before.max(upper - lower, 0)

    for panel in panels(lanes):
        length, element = trips(panel.walk), panel.load.dereferenced_value.type
        applies &= (trips(panel.repeating) >= 2) & (length <= _MOST_LANE_BYTES)
        bytes += length * size_in_memory(element)
        _copy(
            panel,
            before.cast(before.min(length, _MOST_LANE_BYTES), i64),
            invariant[panel.walk.operands[0]],
        )
    return applies & (bytes <= _MOST_LANE_BYTES)


def _copy(panel: Panel, length: Value, lower: Value) -> None:
    load, element = panel.load, panel.load.dereferenced_value.type
    b = Builder.before(panel.repeating, load)
    copies = b.emit(llvm.AllocaOp(length.ssa, element))
    with b.loop(0, b.cast(length, lower.type)) as step:
        address = outside(panel.repeating, b, {index_of(panel.walk): (step + lower).ssa})[load.ptr]
        b.store(b.load(address, type=element), b.advance(copies, step, element))
    b = Builder.before(load)
    place = b.advance(copies, b(index_of(panel.walk)) - lower, element)
    replace(load, [b.load(place, type=element)])
