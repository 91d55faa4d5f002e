"""Array expressions, which fuse into the loop that stores or reduces them."""

import ast
from collections.abc import Callable, Sequence

import numpy as np

from pragmacc.frontends.python import views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import as_index, constant, convert, is_true, kind, promote
from pragmacc.frontends.python.operators import binary, choose
from pragmacc.frontends.python.storage import parts_of
from pragmacc.frontends.python.types import Number
from pragmacc.frontends.python.values import (
    ArrayLike,
    Axis,
    Formula,
    Items,
    Origins,
    Scalar,
    Thing,
    View,
    describe,
    same,
)
from pragmacc.ir.builder import Value

_MISMATCH = "the shapes of these arrays differ; index with None to repeat one along an axis"


def formula(b: Code, array: ArrayLike) -> Formula:
    if isinstance(array, Formula):
        return array
    return Formula(array.dtype, array.shape, lambda at: views.load(b, array, at), (array,))


def as_array(b: Code, thing: Thing) -> ArrayLike:
    if isinstance(thing, Items):
        return from_items(b, thing, common_type(thing))
    if not isinstance(thing, ArrayLike):
        raise b.error(f"this needs an array, not {describe(thing)}")
    return thing


def memory_of(array: ArrayLike) -> Origins:
    """All that it may read."""
    if isinstance(array, View):
        return array.origins
    return array.scans.union(*(each.origins for each in array.reads))


def elementwise(b: Code, function: Callable[..., Scalar], *operands: Thing) -> Scalar | Formula:
    """`function(b, ...)` of numbers, or of each element of arrays."""
    scalars: dict[int, Scalar] = {}
    arrays: dict[int, ArrayLike] = {}
    for place, operand in enumerate(operands):
        if isinstance(operand, Scalar):
            scalars[place] = operand
        elif not isinstance(operand, ArrayLike):
            advice = "make an array of it with np.array()" if isinstance(operand, Items) else None
            raise b.error(f"this needs numbers or arrays, not {describe(operand)}", advice)
        elif operand.shape:
            arrays[place] = operand
        else:
            scalars[place] = formula(b, operand).element(())
    if not arrays:
        return function(b, *scalars.values())
    shape, location = _common_shape(b, [each.shape for each in arrays.values()]), b.location
    spread = {place: formula(b, broadcast(b, each, shape)) for place, each in arrays.items()}

    def element(indices: Sequence[Value]) -> Scalar:
        given = scalars | {place: each.element(indices) for place, each in spread.items()}
        outer, b.location = b.location, location
        result = function(b, *(given[place] for place in sorted(given)))
        b.location = outer
        return convert(b, result, Number(result.type.dtype))

    def sample(dtype: str) -> Scalar:
        return convert(b, constant(1), Number(dtype))

    samples = scalars | {place: sample(each.dtype) for place, each in spread.items()}
    dtype = b.probe(lambda: function(b, *(samples[x] for x in sorted(samples)))).type.dtype
    reads = tuple(view for each in spread.values() for view in each.reads)
    return Formula(
        dtype, shape, element, reads, Origins().union(*(x.scans for x in spread.values()))
    )


def _common_shape(b: Code, shapes: Sequence[Sequence[Value]]) -> tuple[Value, ...]:
    common: list[Value] = []
    for axis in range(-max(map(len, shapes)), 0):
        extents = [shape[axis] for shape in shapes if len(shape) >= -axis]
        common.append(min(extents, key=lambda each: (each.known == 1, _is_thin(b, each))))
    return tuple(common)


def _is_thin(b: Code, extent: Value) -> bool:
    return extent.known == 1 or (extent.known is None and extent.ssa in b.thin)


def require_equal(b: Code, first: Value, second: Value, problem: str) -> None:
    if not same(first, second):
        b.require_early(first.equals(second), problem)


def broadcast(b: Code, array: ArrayLike, shape: Sequence[Value]) -> ArrayLike:
    """It repeats along the axes that it lacks, and those that are known to have one element."""
    moves: list[Axis] = []
    for axis, extent in enumerate(array.shape, len(shape) - len(array.shape)):
        repeats = axis < 0 or (_is_thin(b, extent) and not same(extent, shape[axis]))
        if repeats and axis >= 0:
            b.require_early(extent.equals(1) | shape[axis].equals(0), _MISMATCH)
        else:
            require_equal(b, extent, b(1) if repeats else shape[axis], _MISMATCH)
        moves.append(Axis(b(0), b(1), None if repeats else axis))
    if [each.follows for each in moves] == list(range(len(shape))):
        return array
    if isinstance(array, View) or array.scans:
        return views.rearranged(
            copied(b, array) if isinstance(array, Formula) else array, shape, moves
        )

    def element(indices: Sequence[Value]) -> Scalar:
        return array.element([x.start if x.follows is None else indices[x.follows] for x in moves])

    reads = tuple(views.rearranged(each, shape, moves) for each in array.reads)
    return Formula(array.dtype, tuple(shape), element, reads)


def copied(b: Code, array: ArrayLike) -> View:
    copy = views.allocate(b, array.dtype, array.shape)
    _fill(b, copy, formula(b, array))
    return copy


def in_memory(b: Code, array: ArrayLike) -> View:
    if isinstance(array, Formula) and array.is_view:
        message = "the real or imaginary part of an array cannot be a variable or be indexed"
        raise b.error(message, "index the array first, or copy() the part")
    return array if isinstance(array, View) else copied(b, array)


def destination(b: Code, thing: Thing) -> View:
    if not isinstance(thing, ArrayLike):
        raise b.error(f"this needs an array to write to, not {describe(thing)}")
    return in_memory(b, thing)


def settled(b: Code, thing: Thing) -> Thing:
    """What later changes to memory leave as it is."""
    return in_memory(b, thing) if isinstance(thing, Formula) else thing


def assign(b: Code, target: View, source: Thing) -> None:
    """`target[...] = source`. Like NumPy, it reads all of `source` before it writes."""
    if isinstance(source, Items):
        source = from_items(b, source, Number(target.dtype))
    if isinstance(source, Scalar):
        x = convert(b, source, Number(target.dtype), checked=True)
        _fill(b, target, Formula(target.dtype, target.shape, lambda _: x))
        return
    array = formula(b, broadcast(b, as_array(b, source), target.shape))
    is_safe = all(views.reaches_in_step(each, target) for each in array.reads)
    if not is_safe or not array.scans.isdisjoint(target.origins):
        array = formula(b, copied(b, array))
    _fill(b, target, array)


def update(b: Code, target: View, result: Thing) -> None:
    """For an operator in place, or `out=`: NumPy lets neither lose the kind of its result."""
    dtype = result.type.dtype if isinstance(result, Scalar) else as_array(b, result).dtype
    if not np.can_cast(dtype, target.dtype, "same_kind"):
        raise b.error(f"an array of {target.dtype} cannot take this result, which is of {dtype}")
    assign(b, target, result)


def _fill(b: Code, target: View, source: Formula) -> None:
    with b.loops(target.shape) as indices:
        views.store(b, source.element(indices), target, indices)


def assign_where(
    b: Code, target: View, mask: ArrayLike, source: Thing, op: ast.operator | None = None
) -> None:
    """`target[mask] = source`, or the same with an operator in place."""
    if not isinstance(source, Scalar) or len(mask.shape) != len(target.shape):
        advice = "write a[...] = np.where(mask, x, a)"
        raise b.error("a mask must have the array's shape, and be assigned one number", advice)
    x = source if op else convert(b, source, Number(target.dtype), checked=True)

    def pick(b: Code, chosen: Scalar, old: Scalar) -> Scalar:
        new = binary(type(op), b, old, x) if op else x
        return choose(b, is_true(b, chosen), new, old, promote(new.type, old.type))

    update(b, target, elementwise(b, pick, mask, target))


def gathered(b: Code, source: View, indices: ArrayLike, name: str) -> Formula:
    """`source[indices]`, for an array of integers."""
    if kind(Number(indices.dtype)) not in "iu" or not source.shape:
        advice = "use np.where(), or a loop" if indices.dtype == "bool" else None
        raise b.error(f"cannot select from '{name}' by an array of {indices.dtype}", advice)
    chosen, rank = formula(b, indices), len(indices.shape)

    def element(at: Sequence[Value]) -> Scalar:
        return views.load(
            b, views.subscripted(b, source, [chosen.element(at[:rank])], name), at[rank:]
        )

    shape = (*indices.shape, *source.shape[1:])
    return Formula(source.dtype, shape, element, (), source.origins | memory_of(indices))


def common_type(items: Items) -> Number:
    dtypes = [x.dtype if isinstance(x, View) else x.type.dtype for x in parts_of(items)]
    return promote(*map(Number, dtypes or ["float64"]))


def from_items(b: Code, items: Items, type: Number) -> View:
    """An array of the numbers in nested tuples."""
    shape: list[Value] = []
    first: Thing = items
    while isinstance(first, Items):
        shape.append(b(len(first.items)))
        first = first.items[0] if first.items else constant(0)
    array = views.allocate(b, type.dtype, [*shape, *getattr(first, "shape", ())])

    def put(target: View, thing: Thing) -> None:
        if isinstance(thing, Items) and target.shape and target.shape[0].known == len(thing.items):
            for index, item in enumerate(thing.items):
                put(views.row(b, target, b(index)), item)
        elif isinstance(thing, Items) or len(getattr(thing, "shape", ())) != len(target.shape):
            raise b.error("the rows of this array differ in length")
        else:
            assign(b, target, thing)

    put(array, items)
    return array


def shape_from(b: Code, thing: Thing) -> list[Value]:
    """An extent, or a tuple of them."""
    given = thing.items if isinstance(thing, Items) else [thing]
    return [as_index(b, each, "an extent") for each in given]
