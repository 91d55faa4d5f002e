"""Lets lanes that each walk along a row of their own read and write it without gathers.

The walk goes a few elements at a time, and these pass through a small private array. Lanes' private
arrays are interleaved, so filling them is a transposition: one vector from each row, shuffled. The
walk keeps its order, as a sum along each row must.
"""

from xdsl.dialects import llvm, scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.lanes import Lanes, size_in_memory
from pragmacc.dialects import extra
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import find
from pragmacc.ir.marks import Mark
from pragmacc.ir.values import integer_of
from pragmacc.passes.simd.nests import (
    Access,
    are_apart,
    index_of,
    is_contiguous,
    is_plain,
    lanes_of,
    moved_value,
    outside,
)

_SHORTEST_WALK = 6


def along_rows(lanes: Lanes) -> list[Access]:
    """The accesses that can go through tiles."""
    return [op for walk in find(lanes.loop.body, scf.ForOp) for op in _along_rows(lanes, walk)]


def _along_rows(lanes: Lanes, walk: scf.ForOp) -> list[Access]:
    found = [
        op
        for op in walk.body.block.ops
        if isinstance(op, Access) and is_plain(op) and op.ptr not in lanes.private
        if not lanes.is_uniform(op.ptr) and not is_contiguous(lanes, op)
    ]
    index, is_short = index_of(walk), (integer_of(walk.ub) or _SHORTEST_WALK) < _SHORTEST_WALK
    if not found or is_short or walk in lanes.divergent or not lanes.is_uniform(index):
        return []
    along, addresses = lanes_of(walk), outside(walk, given={index: index})
    return [
        op
        for op in found
        if along and along.stride(op.ptr) == size_in_memory(moved_value(op).type)
        if addresses.knows(op.ptr) and _is_alone(lanes, op, walk)
    ]


def _is_alone(lanes: Lanes, op: Access, walk: Operation) -> bool:
    """Whether it can happen a few iterations early, or late."""
    return all(
        other.op is op or other.reference in lanes.private or are_apart(other.reference, op.ptr)
        for other in accesses(walk)
        if other.writes or isinstance(op, llvm.StoreOp)
    )


def stage(lanes: Lanes, side: int) -> bool:
    """Rewrites the loop for tiles of `side` elements. False if it has no use for any."""
    walks = {walk: _along_rows(lanes, walk) for walk in find(lanes.loop.body, scf.ForOp)}
    for walk, moves in walks.items():
        if moves:
            _stage(walk, moves, side)
    return any(walks.values())


def _stage(walk: scf.ForOp, moves: list[Access], side: int) -> None:
    b, index, (lower, upper, step, *start) = Builder.before(walk), index_of(walk), walk.operands
    tiles = [b.emit(llvm.AllocaOp(b(side, i64).ssa, moved_value(op).type)) for op in moves]
    with b.fold(lower, upper, side, start) as outer:
        first, addresses = outer.index, outside(walk, b, {index: outer.index.ssa})
        count = b.min(b(upper) - first, side)
        rows = [addresses[op.ptr] for op in moves]
        for op, tile, row in zip(moves, tiles, rows, strict=True):
            if isinstance(op, llvm.LoadOp):
                _copy(b, op, tile, row, count)
        walk.operands = b.ssa([first, first + count, step, *outer.values])
        results = outer.index.ssa.owner.parent_op()
        assert results is not None
        for old, new in zip(walk.results, results.results, strict=True):
            old.replace_all_uses_with(new)
        outer.values = [*map(b, b.place(walk).results)]
        for op, tile, row in zip(moves, tiles, rows, strict=True):
            if isinstance(op, llvm.StoreOp):
                _copy(b, op, row, tile, count)
    for op, tile in zip(moves, tiles, strict=True):
        b, element = Builder.before(op), moved_value(op).type
        op.operands[-1] = b.advance(tile, b(index) - first, element).ssa


def _copy(b: Builder, op: Access, target: Value, source: Value, count: Value) -> None:
    bytes = b.cast(count, i64) * size_in_memory(moved_value(op).type)
    Mark.TILE.put(b.insert(extra.MemcpyOp(target.ssa, source.ssa, bytes.ssa)))
