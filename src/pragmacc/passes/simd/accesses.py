"""Loads and stores for several lanes: whole vectors where the lanes' elements lie close together,
and else gathers and scatters."""

from collections.abc import Iterable
from contextlib import nullcontext

from xdsl.dialects import llvm, vector
from xdsl.dialects.builtin import DenseArrayBase, VectorType, i1, i64
from xdsl.ir import Attribute, Operation

from pragmacc.analysis.lanes import size_in_memory
from pragmacc.dialects import extra
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import view
from pragmacc.ir.types import lane_type, memref_of
from pragmacc.ir.values import integer_of
from pragmacc.passes.simd import costs
from pragmacc.passes.simd.nests import Access, moved_value
from pragmacc.passes.simd.values import Wide


def widen_access(w: Wide, op: Access) -> None:
    b, stored = w.b, w.vector(op.value) if isinstance(op, llvm.StoreOp) else None
    element, mask = moved_value(op).type, w.mask
    size, stride = size_in_memory(element), w.lanes.stride(op.ptr)
    spacing = costs.close_spacing(w.lanes, op)
    if op.ptr in w.lanes.private and stride == size and mask is w.iterations:
        mask = None
    if stride == size and stored and mask is None and op.ptr not in w.lanes.private:
        loaded = _store_in_order(w, b(w.scalar(op.ptr)), stored)
    elif stride == size:
        loaded = _move(b, b(w.scalar(op.ptr)), w.type(element), stored, mask)
    elif stride == -size:
        start, order = b.advance(w.scalar(op.ptr), (1 - w.width) * size), range(w.width)[::-1]
        stored, mask = (each and _shuffle(b, each, order) for each in (stored, mask))
        loaded = _move(b, start, w.type(element), stored, mask)
        loaded = loaded and _shuffle(b, loaded, order)
    elif spacing and (stored is None or w.machine.has_masks):
        loaded = _move_spaced(w, b(w.scalar(op.ptr)), element, spacing, stored)
    else:
        loaded = _move_scattered(w, op, stored)
    w.bind(op.results, [loaded] if loaded else [])


def _store_in_order(w: Wide, start: Value, stored: Value) -> None:
    """A register at a time. LLVM would shuffle them, and unaligned stores that do not ascend cost
    Intel's cores a quarter of their memory bandwidth."""
    b, element = w.b, lane_type(stored.type)
    size = size_in_memory(element)
    count = min(w.machine.register_bytes // size, w.width)
    for first in range(0, w.width, count):
        part = stored if count == w.width else _shuffle(b, stored, range(first, first + count))
        b.insert(llvm.StoreOp(part.ssa, b.advance(start, first * size).ssa, size))


def _move(
    b: Builder, start: Value, type: VectorType, stored: Value | None, mask: Value | None
) -> Value | None:
    """Stores a vector if it is given one, and else loads one."""
    element = lane_type(type)
    if mask is None:
        if stored is None:
            return b.emit(llvm.LoadOp(start.ssa, type, size_in_memory(element)))
        b.insert(llvm.StoreOp(stored.ssa, start.ssa, size_in_memory(element)))
        return None
    place = view(b, start, memref_of(element, [None]), type.get_shape()).ssa, b.ssa([0]), mask.ssa
    if stored is None:
        return b.emit(vector.MaskedLoadOp(*place, b(0, type).ssa, type))
    b.insert(vector.MaskedStoreOp(*place, stored.ssa))
    return None


def _move_spaced(
    w: Wide, start: Value, element: Attribute, spacing: int, stored: Value | None
) -> Value | None:
    """What lies between two lanes' elements may be read, but not written."""
    b, count = w.b, spacing * (w.width - 1) + 1
    owners = [place // spacing if place % spacing == 0 else w.width for place in range(count)]
    mask = None
    if w.mask is not None or stored is not None:
        mask = _shuffle(b, w.mask or w.splat(True, i1), owners, w.splat(False, i1))
    spread = stored and _shuffle(b, stored, [place // spacing for place in range(count)])
    loaded = _move(b, start, VectorType(element, [count]), spread, mask)
    return loaded and _shuffle(b, loaded, range(0, count, spacing))


def _move_scattered(w: Wide, op: Access, stored: Value | None) -> Value | None:
    b, element = w.b, moved_value(op).type
    base, offsets = w.addresses(op.ptr, size_in_memory(element))
    array, mask = view(b, base, memref_of(element, [None]), [0]), w.mask or w.splat(True, i1)
    places = array.ssa, b.ssa([0]), offsets.ssa, mask.ssa
    if stored is None:
        return b.emit(extra.GatherOp(*places, w.splat(0, element).ssa))
    b.insert(extra.ScatterOp(*places, stored.ssa))
    return None


def move_tile(w: Wide, copy: Operation) -> None:
    """Each square of the tile has a row for each of as many lanes."""
    b, is_read = w.b, copy.operands[0] in w.lanes.private
    tile, row = copy.operands[:2] if is_read else copy.operands[1::-1]
    assert isinstance(tile.owner, llvm.AllocaOp)
    element, side = tile.owner.properties["elem_type"], integer_of(tile.owner.size) or 1
    type, size = VectorType(element, [side]), size_in_memory(element)
    base, offsets = w.addresses(row, size)
    if is_read and w.mask is not None:
        # An idle lane reads the row of one that runs.
        taken = w.reduce("maxsi", b.select(w.mask, offsets, -(1 << 63)))
        offsets = b.select(w.mask, offsets, taken)

    def lane(values: Value, number: Value) -> Value:
        return b.emit(vector.ExtractOp(values.ssa, [number.ssa], lane_type(values.type)))

    def square(group: Value) -> None:
        rows = [b.advance(base, lane(offsets, group + n), element) for n in range(side)]
        columns = [b.advance(w.scalar(tile), group + n * w.width, element) for n in range(side)]
        sources, targets = (rows, columns) if is_read else (columns, rows)
        turned = _transposed(b, [b.emit(llvm.LoadOp(start.ssa, type, size)) for start in sources])
        for n, (start, values) in enumerate(zip(targets, turned, strict=True)):
            with b.when(is_read or w.mask is None or lane(w.mask, group + n)):
                b.insert(llvm.StoreOp(values.ssa, start.ssa, size))

    with nullcontext(b(0)) if w.width == side else b.loop(0, w.width, side) as group:
        square(group)


def _transposed(b: Builder, rows: list[Value]) -> list[Value]:
    """Each round exchanges the corners of squares that are twice as large."""
    side = len(rows)
    for half in (1 << power for power in range(side.bit_length() - 1)):
        low = [side + n - half if n & half else n for n in range(side)]
        high = [side + n if n & half else n + half for n in range(side)]
        rows = [
            _shuffle(b, rows[n & ~half], high if n & half else low, rows[n | half])
            for n in range(side)
        ]
    return rows


def _shuffle(b: Builder, values: Value, order: Iterable[int], more: Value | None = None) -> Value:
    """The lanes of `more` are numbered after those of `values`."""
    lanes = DenseArrayBase.from_list(i64, list(order))
    type = VectorType(lane_type(values.type), [len(lanes)])
    return b.emit(vector.ShuffleOp(values.ssa, (more or values).ssa, lanes, result_type=type))
