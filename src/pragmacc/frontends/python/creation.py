"""NumPy's functions that make an array or another view of one. Each has NumPy's signature."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from xdsl.dialects.builtin import f64

from pragmacc.frontends.python import arrays, views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.mathematics import to_int
from pragmacc.frontends.python.numbers import (
    as_index,
    boolean,
    constant,
    convert,
    integer,
    kind,
    promote,
    real,
    value_of,
)
from pragmacc.frontends.python.operators import binary, choose
from pragmacc.frontends.python.reductions import axes_from
from pragmacc.frontends.python.types import DTYPES, FLOAT, Number
from pragmacc.frontends.python.values import (
    ArrayLike,
    Formula,
    Items,
    Known,
    Scalar,
    Thing,
    View,
    describe,
)
from pragmacc.ir.builder import Value

_FLOAT64 = Number("float64")
_Given = Thing | None


def dtype_from(b: Code, thing: _Given, default: Number = _FLOAT64) -> Number:
    if thing is None or (isinstance(thing, Known) and thing.value is None):
        return Number(default.dtype)
    try:
        name = np.dtype(cast(Any, thing.value)).name if isinstance(thing, Known) else None
    except TypeError:
        name = None
    if name not in DTYPES:
        raise b.error(f"{describe(thing)} is not a supported dtype", f"use {', '.join(DTYPES)}")
    return Number(name)


def _extents(b: Code, shape: Thing) -> list[Value]:
    """Their product is taken in floating point, where it cannot wrap round to a small number."""
    extents, size = arrays.shape_from(b, shape), 1.0
    for extent in extents:
        b.require_early(extent >= 0, "negative dimensions are not allowed")
        size = (b.cast(extent, f64) if extent.known is None else extent.known) * size
    b.require_early(size < 2.0**58, "this array is too big")
    return extents


def _number(b: Code, thing: Thing) -> Scalar:
    if not isinstance(thing, Scalar):
        raise b.error(f"this needs a number, not {describe(thing)}")
    return thing


def _filled(b: Code, shape: Sequence[Value], type: Number, value: Thing) -> Formula:
    x = convert(b, _number(b, value), type)
    return Formula(type.dtype, tuple(shape), lambda _: x)


def _empty(b: Code, shape: Thing, dtype: _Given = None) -> View:
    return views.allocate(b, dtype_from(b, dtype).dtype, _extents(b, shape))


def _full(b: Code, shape: Thing, fill_value: Thing, dtype: _Given = None) -> Formula:
    type = dtype_from(b, dtype, _number(b, fill_value).type)
    return _filled(b, _extents(b, shape), type, fill_value)


def _empty_like(b: Code, prototype: Thing, dtype: _Given = None) -> View:
    model = arrays.as_array(b, prototype)
    return views.allocate(b, dtype_from(b, dtype, Number(model.dtype)).dtype, model.shape)


def _full_like(b: Code, a: Thing, fill_value: Thing, dtype: _Given = None) -> Formula:
    model = arrays.as_array(b, a)
    return _filled(b, model.shape, dtype_from(b, dtype, Number(model.dtype)), fill_value)


def _all_of(number: float, b: Code, shape: Thing, dtype: _Given = None) -> Formula:
    return _full(b, shape, constant(number), dtype)


def _all_like(number: float, b: Code, a: Thing, dtype: _Given = None) -> Formula:
    return _full_like(b, a, constant(number), dtype)


def _eye(b: Code, N: Thing, M: _Given = None, *, dtype: _Given = None) -> Formula:
    type, shape = dtype_from(b, dtype), tuple(_extents(b, Items((N, M or N))))
    return Formula(type.dtype, shape, lambda at: convert(b, boolean(at[0].equals(at[1])), type))


def _arange(
    b: Code, first: Thing, second: _Given = None, /, step: _Given = None, dtype: _Given = None
) -> Formula:
    given = (first, second) if second else (constant(0), first)
    start, stop, stride = (_number(b, each) for each in (*given, step or constant(1)))
    type = promote(Number("int64"), start.type, stop.type, stride.type)
    start, stop, stride = (convert(b, each, type) for each in (start, stop, stride))
    b.require(value_of(b, stride).differs(0), "division by zero", "ZERO_DIVISION")
    if kind(type) == "f":
        span = binary(ast.Div, b, binary(ast.Sub, b, stop, start), stride)
        count = as_index(b, to_int("ceil", b, span), "")
        stride = binary(ast.Sub, b, binary(ast.Add, b, start, stride), start)
    else:
        count = views.steps_between(b, *(as_index(b, x, "a bound") for x in (start, stop, stride)))
    result = dtype_from(b, dtype, type)

    def element(at: Sequence[Value]) -> Scalar:
        offset = binary(ast.Mult, b, integer(at[0]), stride)
        return convert(b, binary(ast.Add, b, start, offset), result)

    return Formula(result.dtype, tuple(_extents(b, integer(b.max(count, 0)))), element)


def _linspace(
    b: Code, start: Thing, stop: Thing, num: _Given = None, endpoint: _Given = None
) -> Formula:
    ends = [_number(b, each) for each in (start, stop)]
    type = Number(promote(FLOAT, *(each.type for each in ends)).dtype)
    first, last = (convert(b, each, type) for each in ends)
    (count,) = _extents(b, _number(b, num or constant(50)))
    is_closed = value_of(b, _number(b, endpoint or constant(True)), Number("bool")) & (count > 1)
    gaps = integer(b.select(is_closed, count - 1, count))
    step = binary(ast.Div, b, binary(ast.Sub, b, last, first), gaps)

    def element(at: Sequence[Value]) -> Scalar:
        x = binary(ast.Add, b, binary(ast.Mult, b, integer(at[0]), step), first)
        return choose(b, is_closed & at[0].equals(count - 1), last, x, type)

    return Formula(type.dtype, (count,), element)


def converted(b: Code, a: Thing, dtype: _Given = None) -> Formula:
    """A new array, as `astype` and `copy` give."""
    source = arrays.formula(b, arrays.as_array(b, a))
    type = dtype_from(b, dtype, Number(source.dtype))

    def element(at: Sequence[Value]) -> Scalar:
        x = source.element(at)
        return convert(b, x if kind(type) in "bc" else real(b, x), type)

    return replace(source, dtype=type.dtype, element=element, is_view=False)


def _array(b: Code, object: Thing, dtype: _Given = None) -> ArrayLike:
    if isinstance(object, Scalar):
        return _full(b, Items(()), object, dtype)
    if not isinstance(object, Items):
        return converted(b, object, dtype)
    return arrays.from_items(b, object, dtype_from(b, dtype, arrays.common_type(object)))


def _asarray(b: Code, a: Thing, dtype: _Given = None) -> ArrayLike:
    if isinstance(a, ArrayLike) and dtype_from(b, dtype, Number(a.dtype)).dtype == a.dtype:
        return a
    return _array(b, a, dtype)


def reshape(b: Code, a: Thing, shape: Thing, /, *others: Thing) -> View:
    array = arrays.in_memory(b, arrays.as_array(b, a))
    given = arrays.shape_from(b, Items((shape, *others)) if others else shape)
    size, problem = b.product(array.shape), "the new shape does not hold this array's elements"
    rest = b.product(each for each in given if each.known != -1)
    extents = [size / b.max(rest, 1) if each.known == -1 else each for each in given]
    _extents(b, Items(tuple(map(integer, extents))))
    arrays.require_equal(b, b.product(extents), size, problem)
    return views.reshaped(b, array, extents)


def _ravel(b: Code, a: Thing) -> View:
    array = arrays.in_memory(b, arrays.as_array(b, a))
    return views.reshaped(b, array, [b.product(array.shape)])


def _copy(b: Code, a: Thing) -> Formula:
    return converted(b, a)


def _flatten(b: Code, a: Thing) -> View:
    return _ravel(b, converted(b, a))


def transpose(b: Code, a: Thing, axes: _Given = None, /, *others: Thing) -> View:
    array = arrays.in_memory(b, arrays.as_array(b, a))
    rank, given = len(array.shape), axes and (Items((axes, *others)) if others else axes)
    order = axes_from(b, given, rank) if given else range(rank)[::-1]
    if len(order) != rank:
        raise b.error(f"this array needs an order of {rank} axes")
    return views.transposed(b, array, order)


def _outer(b: Code, first: Thing, second: Thing, /) -> Thing:
    column = views.subscripted(b, _ravel(b, first), [Known(...), Known(None)], "")
    return arrays.elementwise(b, partial(binary, ast.Mult), column, _ravel(b, second))


def _roll(b: Code, a: Thing, shift: Thing, axis: _Given = None) -> Formula:
    source = arrays.formula(b, arrays.as_array(b, a))
    rank = len(source.shape)
    if axis is None and rank != 1:
        raise b.error("roll() needs an axis for this array")
    axes, shifts = axes_from(b, axis or constant(0), rank), arrays.shape_from(b, shift)
    if len(shifts) not in (1, len(axes)):
        raise b.error("roll() needs one shift, or one for each axis")
    by_axis = {
        each: value_of(b, binary(ast.Mod, b, integer(by), integer(b.max(source.shape[each], 1))))
        for each, by in zip(axes, shifts * len(axes), strict=False)
    }

    def element(at: Sequence[Value]) -> Scalar:
        moved = list(at)
        for each, by in by_axis.items():
            moved[each] = b.select(at[each] < by, at[each] + source.shape[each], at[each]) - by
        return source.element(moved)

    return Formula(source.dtype, source.shape, element, (), arrays.memory_of(source))


def _fill(b: Code, a: Thing, value: Thing, /) -> Known:
    arrays.assign(b, arrays.destination(b, a), _number(b, value))
    return Known(None)


def _copyto(b: Code, dst: Thing, src: Thing) -> Known:
    arrays.assign(b, arrays.destination(b, dst), src)
    return Known(None)


FUNCTIONS: dict[str, Callable[..., Thing]] = {
    "empty": _empty,
    "zeros": partial(_all_of, 0.0),
    "ones": partial(_all_of, 1.0),
    "full": _full,
    "empty_like": _empty_like,
    "zeros_like": partial(_all_like, 0.0),
    "ones_like": partial(_all_like, 1.0),
    "full_like": _full_like,
    "eye": _eye,
    "arange": _arange,
    "linspace": _linspace,
    "array": _array,
    "asarray": _asarray,
    "copy": _copy,
    "copyto": _copyto,
    "reshape": reshape,
    "ravel": _ravel,
    "transpose": transpose,
    "outer": _outer,
    "roll": _roll,
}
METHODS: dict[str, Callable[..., Thing]] = {
    **{name: FUNCTIONS[name] for name in ("copy", "reshape", "ravel", "transpose")},
    "astype": converted,
    "flatten": _flatten,
    "fill": _fill,
}
