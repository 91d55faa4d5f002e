"""Lets lanes that each walk along a row of their own read and write it without gathers.

The walk goes a few elements at a time, and these pass through a small private array. Lanes' private
arrays are interleaved, so filling them is a transposition: one vector from each row, shuffled. The
walk keeps its order, as a sum along each row must.
"""

from xdsl.dialects import llvm, scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.lanes import Lanes, size_in_memory
from pragmacc.dialects import extra
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, find
from pragmacc.ir.marks import Mark
from pragmacc.ir.values import integer_of
from pragmacc.passes.simd.nests import (
    Access,
    Counted,
    are_apart,
    index_of,
    is_contiguous,
    is_innermost,
    is_plain,
    lanes_of,
    moved_value,
    outside,
)

LONGEST_SIDE = 8


def along_rows(lanes: Lanes) -> list[Access]:
    """The accesses that can go through tiles."""
    walks = (op for op in all_ops(lanes.loop.body) if isinstance(op, Counted))
    return [op for walk in walks for op in _along_rows(lanes, walk)]


def _along_rows(lanes: Lanes, walk: Counted) -> list[Access]:
    found = [
        op
        for op in walk.body.block.ops
        if isinstance(op, Access) and is_plain(op) and op.ptr not in lanes.private
        if not lanes.is_uniform(op.ptr) and not is_contiguous(lanes, op)
    ]
    index, is_short = index_of(walk), (integer_of(walk.operands[1]) or LONGEST_SIDE) < LONGEST_SIDE
    if not found or is_short or walk in lanes.divergent or not lanes.is_uniform(index):
        return []
    if not is_innermost(walk):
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
    walks = {op: _along_rows(lanes, op) for op in find(lanes.loop.body, scf.ForOp)}
    for walk, moves in walks.items():
        if moves:
            _stage(walk, moves, side)
    return any(walks.values())


def _stage(walk: scf.ForOp, moves: list[Access], side: int) -> None:
    """The steps that fill no tile stay with the old walk."""
    b, (lower, upper, step, *start) = Builder.before(walk), walk.operands
    tiles = [b.emit(llvm.AllocaOp(b(side, i64).ssa, moved_value(op).type)) for op in moves]
    whole = b(lower) + (b.max(b(upper) - lower, 0) & -side)
    with b.fold(lower, whole, side, start) as outer:
        addresses = outside(walk, b, {index_of(walk): outer.index.ssa})
        copies = [(op, tile, addresses[op.ptr]) for op, tile in zip(moves, tiles, strict=True)]
        for op, tile, row in copies:
            if isinstance(op, llvm.LoadOp):
                _copy(b, op, tile, row, side)
        with b.fold(b(0, lower.type), side, 1, outer.values) as inner:
            places = {
                op: b.advance(tile, inner.index, moved_value(op).type) for op, tile, _ in copies
            }
            given = b.ssa([outer.index + inner.index, *inner.values])
            names = dict[SSAValue, SSAValue](zip(walk.body.block.args, given, strict=True))
            *ops, end = walk.body.block.ops
            for op in ops:
                copy = b.place(op.clone(names))
                if isinstance(op, Access) and op in places:
                    copy.operands[len(op.operands) - 1] = places[op].ssa
            inner.values = [b(names.get(value, value)) for value in end.operands]
        outer.values = inner.values
        for op, tile, row in copies:
            if isinstance(op, llvm.StoreOp):
                _copy(b, op, row, tile, side)
    walk.operands = b.ssa([whole, upper, step, *outer.values])


def _copy(b: Builder, op: Access, target: Value, source: Value, count: int) -> None:
    bytes = b(count * size_in_memory(moved_value(op).type), i64)
    Mark.TILE.put(b.insert(extra.MemcpyOp(target.ssa, source.ssa, bytes.ssa)))
