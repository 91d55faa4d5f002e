"""The ops that name memory: declarations, descriptors, sections, elements and components."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xdsl.ir import OpResult, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.fortran import fir, types
from pragmacc.frontends.fortran.code import Code, LazyRule
from pragmacc.frontends.fortran.places import Dim, Place, Thing, null
from pragmacc.frontends.fortran.types import (
    Array,
    Box,
    Character,
    Number,
    Record,
    Type,
    Untranslatable,
    target_of,
    type_of,
)
from pragmacc.ir import attributes
from pragmacc.ir.builder import Value
from pragmacc.ir.values import integer_of

_SHAPES = {
    "fir.shape": (slice(0), slice(None)),
    "fir.shift": (slice(None), slice(0)),
    "fir.shape_shift": (slice(0, None, 2), slice(1, None, 2)),
}
"""Which operands are lower bounds, and which are extents."""


def _same(code: Code, result: OpResult) -> Thing:
    return code.get(fir.viewed(result) or result.op.operands[0])


def array_of(
    code: Code, array: SSAValue, shape: Sequence[SSAValue], size: Value | None = None
) -> Place:
    """Bounds start at one unless the shape says otherwise, whatever a descriptor holds."""
    b, place, type = code.b, code.place(array), target_of(array)
    place = replace(place, size=size or place.size)
    lowers, extents = list[Value](), list[Value]()
    if shape:
        if (op := fir.made_by(shape[0], *_SHAPES)) is None:
            raise Untranslatable("a shape that is chosen while it runs")
        lowers, extents = ([*map(code.index, op.operands[x])] for x in _SHAPES[fir.name_of(op)])
    is_box = isinstance(type_of(array), Box)
    if extents and is_box:
        place = _reshaped(code, place, extents)
    elif extents:
        place = place.shaped(b, extents, types.element_of(type))
    elif not is_box and isinstance(type, Array):
        place = place.shaped(b, [b(each or 0) for each in type.extents], type.element)
    return place.from_bounds(lowers or [b(1)] * len(place.dims))


def _reshaped(code: Code, place: Place, extents: Sequence[Value]) -> Place:
    """As a pointer assignment with bounds does it: the first stride stays."""
    place = place.in_bytes(code.b)
    dims = [Dim(code.b(1), extents[0], place.dims[0].step)]
    for extent in extents[1:]:
        dims.append(Dim(code.b(1), extent, code.b(dims[-1].step) * dims[-1].extent))
    return replace(place, dims=tuple(dims))


def _declare(code: Code, result: OpResult) -> Thing:
    (variable,), shape, lengths, *_ = fir.groups(result.op)
    element = types.element_of(target_of(variable))
    if isinstance(element, Character) and lengths:
        return array_of(code, variable, shape, code.index(lengths[0]) * element.kind)
    return array_of(code, variable, shape) if shape else code.get(variable)


def _box(code: Code, result: OpResult) -> Thing:
    (variable,), shape, sliced, *_ = fir.groups(result.op)
    if not sliced:
        return array_of(code, variable, shape)
    b, place = code.b, array_of(code, variable, shape)
    triples, fields = _slice(sliced[0])
    firsts, dims = list[Value](), list[Dim]()
    for dim, (first, last, step) in zip(place.dims, triples, strict=True):
        firsts.append(code.index(first) - dim.lower)
        if not fir.made_by(last, "fir.undefined"):
            stride = code.index(step)
            extent = b.max((code.index(last) - code.index(first) + stride) / stride, 0)
            dims.append(Dim(b(1), extent, stride * dim.step, dim.axis))
    place = replace(place.moved(b, firsts), dims=tuple(dims))
    return _inside(code, place, types.element_of(target_of(variable)), iter(fields))


def _slice(value: SSAValue) -> tuple[list[Sequence[SSAValue]], Sequence[SSAValue]]:
    """Each dimension's first, last and step, and the way into each element."""
    op = fir.made_by(value, "fir.slice")
    if op is None or fir.groups(op)[2]:
        raise Untranslatable("character operations")
    triples, fields, _ = fir.groups(op)
    return [triples[start : start + 3] for start in range(0, len(triples), 3)], fields


def _element(code: Code, result: OpResult) -> Thing:
    (array,), shape, sliced, indices, _ = fir.groups(result.op)
    place = array_of(code, array, shape)
    counts = [code.index(x) - dim.lower for x, dim in zip(indices, place.dims, strict=True)]
    triples, fields = _slice(sliced[0]) if sliced else ([], ())
    for axis, (first, last, step) in enumerate(triples):
        if not fir.made_by(last, "fir.undefined"):
            start = code.index(first) - place.dims[axis].lower
            counts[axis] = counts[axis] * code.index(step) + start
    element = types.element_of(target_of(array))
    return _inside(code, place.element(code.b, counts), element, iter(fields))


def _coordinate(code: Code, result: OpResult) -> Thing:
    whole, *operands = result.op.operands
    fields = attributes.numbers(result.op, "field_indices") or [fir.COMPUTED_FIELD] * len(operands)
    steps = (operands.pop(0) if each == fir.COMPUTED_FIELD else each for each in fields)
    place, type = code.place(whole), target_of(whole)
    if isinstance(type, Array):
        place = array_of(code, whole, ())
        counts = [_count(code, next(steps)) for _ in place.dims]
        place, type = place.element(code.b, counts), type.element
    return _inside(code, place, type, steps)


def _count(code: Code, step: SSAValue | int) -> Value:
    return code.b(step) if isinstance(step, int) else code.index(step)


def _inside(code: Code, place: Place, type: Type, steps: Iterator[SSAValue | int]) -> Place:
    """Follows fields, subscripts from zero, and the choice of a complex number's part."""
    b = code.b
    for step in steps:
        if isinstance(type, Record):
            field = _field(type, step)
            offset, type = b(types.offset_of(type, field)), type.fields[field]
        elif isinstance(type, Array):
            offset, size = _count(code, step), 1
            for extent in type.extents[:-1]:
                size *= extent or 0
                offset += _count(code, next(steps)) * size
            offset, type = offset * types.size_of(type.element), type.element
        elif isinstance(type, Number):
            offset = _count(code, step) * (types.size_of(type) // 2)
        else:
            raise Untranslatable("character operations")
        place = place.part(b, offset)
    return place


def _field(record: Record, step: SSAValue | int) -> int:
    if isinstance(step, int):
        return step
    op = fir.made_by(step, "fir.field_index")
    name = attributes.text(op, "field_id") if op else str(integer_of(fir.without_converts(step)))
    return record.names.index(name or "")


def _dimension(code: Code, result: OpResult) -> Thing:
    b, (box, axis) = code.b, result.op.operands
    place, chosen = code.place(box), code.index(axis)
    dims = (place.in_bytes(b) if result.index == 2 else place).dims
    numbers = [b((each.lower, each.extent, each.step)[result.index]) for each in dims] or [b(0)]
    answer = numbers[0]
    for number, each in enumerate(numbers[1:], 1):
        answer = b.select(chosen.equals(number), each, answer)
    return answer


def _element_size(code: Code, result: OpResult) -> Thing:
    (box,) = result.op.operands
    size = code.place(box).element_size(code.b, types.element_of(target_of(box)))
    return code.b.cast(size, result.type)


def _nothing(code: Code, result: OpResult) -> Thing:
    type = type_of(result)
    if not types.is_address(result):
        return code.b(0, types.stored(type if isinstance(type, Number) else target_of(result)))
    rank = types.rank_of(type.target) if isinstance(type, Box) else 0
    return replace(Place.of(null(code.b)), dims=(Dim(code.b(1), code.b(0), code.b(0)),) * rank)


def _unused(code: Code, result: OpResult) -> Thing:
    """Their users read them from FIR."""
    raise Untranslatable(f"this use of '{fir.name_of(result.op)}'")


_CLAUSES = (x for x in vars(acc).values() if isinstance(x, type) and issubclass(x, acc.DataEntryOp))
LAZY: dict[str, LazyRule] = {
    **dict.fromkeys((x.name for x in _CLAUSES if hasattr(x, "name")), _same),
    **dict.fromkeys(("fir.box_addr", "fir.if", "fir.volatile_cast"), _same),
    **dict.fromkeys(("fir.embox", "fir.rebox"), _box),
    **dict.fromkeys(("fir.absent", "fir.undefined", "fir.zero_bits"), _nothing),
    **dict.fromkeys((*_SHAPES, "fir.slice", "fir.field_index", "fir.dummy_scope"), _unused),
    **dict.fromkeys(("acc.bounds", "llvm.intr.stacksave"), _unused),
    "fir.array_coor": _element,
    "fir.assumed_size_extent": lambda code, _: code.b(-1),
    "fir.box_dims": _dimension,
    "fir.box_elesize": _element_size,
    "fir.coordinate_of": _coordinate,
    "fir.declare": _declare,
}
