"""Arrays in memory: their types, elements, slices and other views."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects import arith, memref
from xdsl.dialects.builtin import MemRefType, NoneAttr, StridedLayoutAttr
from xdsl.ir import SSAValue

from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import as_index, ir_type, value_of
from pragmacc.frontends.python.types import Array, Layout, Number
from pragmacc.frontends.python.values import (
    Axis,
    Known,
    Origins,
    Scalar,
    Slice,
    Thing,
    View,
    same,
)
from pragmacc.ir.builder import Value
from pragmacc.ir.descriptor import dense_strides
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import as_memref, memref_of, shape_of

_SMALL = 1 << 31
"""Sums of a few such numbers and an extent cannot wrap."""


def memref_type(type: Array) -> MemRefType:
    dense = memref_of(ir_type(Number(type.dtype)), [None for _ in range(type.rank)])
    if type.layout is Layout.DENSE:
        return dense
    unit = {Layout.ROWS: type.rank - 1, Layout.COLUMNS: 0}.get(type.layout)
    strides = [1 if axis == unit else None for axis in range(type.rank)]
    return MemRefType(dense.element_type, dense.shape, StridedLayoutAttr(strides, None))


def whole(
    b: Code, array: SSAValue, dtype: str, origins: Origins, shape: Sequence[Value] | None = None
) -> View:
    shape = b.shape(array) if shape is None else shape
    axes = tuple(Axis(b(0), b(1), axis) for axis in range(len(shape)))
    return View(dtype, tuple(shape), array, axes, origins, is_whole=True)


def typed(b: Code, array: SSAValue, type: Array, origins: Origins) -> View:
    shape = [b(1) if axis in type.ones else each for axis, each in enumerate(b.shape(array))]
    return whole(b, array, type.dtype, origins, shape)


def allocate(b: Code, dtype: str, shape: Sequence[Value]) -> View:
    shape = [b(0) if (each.known or 0) < 0 else each for each in shape]
    type = memref_of(ir_type(Number(dtype)), [each.known for each in shape])
    op = memref.AllocOp(b.ssa(each for each in shape if each.known is None), [], type)
    Mark.COLLECTED.put(b.insert(op))
    return whole(b, op.memref, dtype, frozenset([b.location]), shape)


# Elements


def _subscripts(view: View, indices: Sequence[Value]) -> list[Value]:
    return [
        axis.start if axis.follows is None else axis.start + indices[axis.follows] * axis.step
        for axis in view.axes
    ]


def load(b: Code, view: View, indices: Sequence[Value] = ()) -> Scalar:
    return Scalar(Number(view.dtype), b.load(view.memref, *_subscripts(view, indices)))


def store(b: Code, x: Scalar, view: View, indices: Sequence[Value] = ()) -> None:
    b.written |= view.origins
    b.store(value_of(b, x, Number(view.dtype)), view.memref, *_subscripts(view, indices))


def position(b: Code, index: Value, extent: Value, problem: str) -> Value:
    """Python's index as a count from zero. `check-subscripts` checks and simplifies it."""
    if index.known is not None and -(extent.known or 0) <= index.known < (extent.known or 0):
        return b(index.known % (extent.known or 1))
    wrapped = b.emit(arith.AddiOp(index.ssa, extent.ssa))
    op = arith.SelectOp(b.test("slt", index, 0).ssa, wrapped.ssa, index.ssa)
    Mark.SUBSCRIPT.put(op, problem if b.boundscheck else None)
    return b.emit(op)


# Views


def rearranged(view: View, shape: Sequence[Value], moves: Sequence[Axis]) -> View:
    """`moves` gives each old index in terms of the new ones."""
    axes: list[Axis] = []
    for axis in view.axes:
        if axis.follows is not None:
            move = moves[axis.follows]
            axis = Axis(axis.start + move.start * axis.step, move.step * axis.step, move.follows)
        axes.append(axis)
    is_whole = (
        view.is_whole
        and len(shape) == len(view.shape)
        and all(map(same, shape, view.shape))
        and all((x.start.known, x.step.known, x.follows) == (0, 1, n) for n, x in enumerate(axes))
    )
    return replace(view, shape=tuple(shape), axes=tuple(axes), is_whole=is_whole)


def subscripted(b: Code, view: View, items: Sequence[Thing], name: str) -> View:
    """`view[items]`. An element is a view without dimensions."""
    rank, given = len(view.shape), sum(not isinstance(each, Known) for each in items)
    if given > rank:
        raise b.error(f"'{name}' has {rank} dimension{'s' * (rank != 1)}, but {given} are indexed")
    dots = [n for n, each in enumerate(items) if isinstance(each, Known) and each.value is ...]
    split = dots[0] if dots else len(items)
    shape: list[Value] = []
    moves: list[Axis] = []
    for item in (*items[:split], *[Slice()] * (rank - given), *items[split + 1 :]):
        if isinstance(item, Known) and item.value is None:
            shape.append(b(1))
        elif isinstance(item, Slice):
            start, step, length = clipped(b, item, view.shape[len(moves)])
            moves.append(Axis(start, step, len(shape)))
            shape.append(length)
        elif isinstance(item, Scalar) and item.type.dtype == "bool":
            raise b.error("a bool is not an index", "convert it with int()")
        else:
            index = as_index(b, item, "an index")
            problem = f"index is out of bounds for axis {len(moves)} of '{name}'"
            moves.append(Axis(position(b, index, view.shape[len(moves)], problem), b(1), None))
    return rearranged(view, shape, moves)


def row(b: Code, view: View, index: Value) -> View:
    """`view[index]`, for an index that is known to be in range."""
    others = (Axis(b(0), b(1), axis) for axis in range(len(view.shape) - 1))
    return rearranged(view, view.shape[1:], [Axis(index, b(1), None), *others])


def transposed(b: Code, view: View, order: Sequence[int]) -> View:
    moves = [Axis(b(0), b(1), order.index(axis)) for axis in range(len(order))]
    return rearranged(view, [view.shape[axis] for axis in order], moves)


def clipped(b: Code, given: Slice, extent: Value) -> tuple[Value, Value, Value]:
    """A slice's first index, step and length. The first of an empty one may be out of range."""
    step = b(1) if given.step is None else given.step
    b.require(step.differs(0), "slice step cannot be zero", "VALUE")
    rises = step > 0
    lowest, highest = b.select(rises, 0, -1), extent - b.select(rises, 0, 1)

    def bound(x: Value | None, is_start: bool) -> Value:
        if x is None:
            return b.select(rises, *((lowest, highest) if is_start else (highest, lowest)))
        if x.known is None:
            return b.select(x < 0, b.max(x + extent, lowest), b.min(x, highest))
        if rises.known and abs(x.known) < _SMALL and (x.known >= 0) == is_start:
            return x if is_start else x + extent
        return b.min(x, highest) if x.known >= 0 else b.max(x + extent, lowest)

    start = bound(given.start, True)
    length = steps_between(b, start, bound(given.stop, False), step)
    length = length if same(length, extent) else b.max(length, 0)
    if length.known is None and step.known == 1 and _holds_one(b, given):
        b.thin.add(length.ssa)
    return start, step, length


def _holds_one(b: Code, given: Slice) -> bool:
    """As `k : k + 1` and `-1:` do, unless they are out of range."""
    start = given.start or b(0)
    return same(given.stop, start + 1) if given.stop else start.known == -1


def steps_between(b: Code, start: Value, stop: Value, step: Value) -> Value:
    """The length of a `range`, or less than zero for an empty one."""
    if step.known in (1, -1):
        return stop - start if step.known == 1 else start - stop
    reach = stop - start - b.select(step > 0, 1, -1)
    if reach.known is not None and step.known:
        return b(reach.known // step.known + 1)
    if (step.known or 0) < 0:
        reach, step = start - stop - 1, -step
    return b.op(arith.FloorDivSIOp, reach, step) + 1


# Memrefs


def type_of(view: View) -> Array:
    rank, type = len(view.shape), as_memref(view.memref.type)
    strides = _known_strides(type)
    units = {
        axis.follows
        for axis, stride in zip(view.axes, strides, strict=True)
        if stride == 1 and axis.step.known == 1
    }
    if view.is_whole and isinstance(type.layout, NoneAttr):
        layout = Layout.DENSE
    else:
        layout = Layout.ROWS if rank - 1 in units else Layout.COLUMNS if 0 in units else None
    ones = tuple(axis for axis, extent in enumerate(view.shape) if extent.known == 1)
    return Array(view.dtype, rank, layout or Layout.STRIDED, ones=ones)


def _known_strides(type: MemRefType) -> list[int | None]:
    if isinstance(type.layout, StridedLayoutAttr):
        return list(type.layout.get_strides())
    strides: list[int | None] = [1]
    for extent in reversed(shape_of(type)):
        strides.insert(0, strides[0] * extent if strides[0] and extent else None)
    return strides[1:]


def as_memref_of(b: Code, view: View, type: Array) -> SSAValue:
    array, wanted = detached(b, view).memref, memref_type(type)
    return array if array.type == wanted else b.emit(memref.CastOp.get(array, wanted)).ssa


def detached(b: Code, view: View) -> View:
    """The same elements, as all of a memref of their own."""
    if view.is_whole:
        return view
    followed = [axis.follows for axis in view.axes if axis.follows is not None]
    if followed != list(range(len(view.shape))) or not view.axes:
        offset, strides = _placement(b, view)
        return _placed(b, view, offset, view.shape, strides, type_of(view).layout)
    source = as_memref(view.memref.type)
    steps = [1 if axis.step.known == 1 else axis.step.ssa for axis in view.axes]
    strides = [
        stride if step == 1 else None
        for axis, step, stride in zip(view.axes, steps, _known_strides(source), strict=True)
        if axis.follows is not None
    ]
    shape = memref_of(source.element_type, [None for _ in strides]).shape
    op = memref.SubviewOp.get(
        view.memref,
        [axis.start.ssa for axis in view.axes],
        [1 if axis.follows is None else view.shape[axis.follows].ssa for axis in view.axes],
        steps,
        MemRefType(source.element_type, shape, StridedLayoutAttr(strides, None)),
    )
    return whole(b, b.emit(op).ssa, view.dtype, view.origins, view.shape)


def _placement(b: Code, view: View) -> tuple[Value, list[Value]]:
    """Its offset and strides."""
    parts = b.insert(memref.ExtractStridedMetaDataOp(view.memref))
    offset, strides = b(parts.offset), [b(0)] * len(view.shape)
    for axis, stride in zip(view.axes, parts.strides, strict=True):
        offset += axis.start * stride
        if axis.follows is not None:
            strides[axis.follows] += axis.step * stride
    return offset, strides


def _placed(
    b: Code,
    view: View,
    offset: Value,
    shape: Sequence[Value],
    strides: Sequence[Value],
    layout: Layout,
) -> View:
    type = memref_type(Array(view.dtype, len(shape), layout))
    steps = [known or each.ssa for known, each in zip(_known_strides(type), strides, strict=True)]
    start = 0 if layout is Layout.DENSE else offset.ssa
    op = memref.ReinterpretCastOp.from_dynamic(view.memref, [start], b.ssa(shape), steps, type)
    return whole(b, b.emit(op).ssa, view.dtype, view.origins, shape)


def reshaped(b: Code, view: View, shape: Sequence[Value]) -> View:
    """Never a copy, which NumPy makes of some arrays that are not contiguous."""
    layout, strides = type_of(view).layout, dense_strides(b, shape)
    if layout is Layout.DENSE:
        return _placed(b, view, b(0), shape, strides, layout)
    offset, old = _placement(b, view)
    if len(old) == 1 and layout is Layout.STRIDED:
        return _placed(b, view, offset, shape, [old[0] * each for each in strides], layout)
    for extent, actual, dense in zip(view.shape, old, dense_strides(b, view.shape), strict=True):
        is_dense = (extent <= 1) | actual.equals(dense)
        b.require(is_dense, "only a contiguous array can be reshaped; copy() it first", "VALUE")
    return _placed(b, view, offset, shape, strides, Layout.ROWS if shape else Layout.STRIDED)


def reaches_in_step(source: View, target: View) -> bool:
    """Whether an element of `source` is in `target` only at the same indices, if at all."""
    if source.memref is not target.memref:
        return source.origins.isdisjoint(target.origins)
    return all(
        x.follows == y.follows
        and (x.follows is None or (same(x.start, y.start) and same(x.step, y.step)))
        for x, y in zip(source.axes, target.axes, strict=True)
    )
