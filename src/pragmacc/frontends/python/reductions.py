"""NumPy's functions that reduce an array, or its axes, and its products of arrays."""

import ast
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pragmacc.frontends.python import arrays, mathematics
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import (
    constant,
    convert,
    integer,
    is_true,
    kind,
    part_of,
    promote,
    value_of,
)
from pragmacc.frontends.python.operators import binary, compare, is_nan
from pragmacc.frontends.python.types import Number
from pragmacc.frontends.python.values import (
    ArrayLike,
    Constant,
    Formula,
    Items,
    Known,
    Scalar,
    Thing,
)
from pragmacc.ir.builder import Value

_Indices = Sequence[Value]
_Element = Callable[[_Indices], Scalar]
_Reduce = Callable[[Code, Number, _Indices, _Element], Scalar]
"""From elements of a type, over these extents, to one number."""

_BOOL, _INT64 = Number("bool"), Number("int64")


def _fold(
    b: Code, extents: _Indices, start: _Indices, step: Callable[[_Indices, _Indices], _Indices]
) -> _Indices:
    """`step` takes the indices and the values so far."""
    if not extents:
        return step([], start)
    with b.fold(0, extents[0], 1, start) as loop:
        inner = _fold(b, extents[1:], loop.values, lambda at, x: step([loop.index, *at], x))
        loop.values = list(inner)
    return loop.values


def _wide(type: Number) -> Number:
    """Sums of float32 are made in float64, which is as exact as NumPy's sums by pairs."""
    widest = {"u": "uint64", "f": "float64", "c": "complex128"}
    return Number(widest.get(kind(type), "int64"))


@dataclass(frozen=True)
class _Total:
    combine: Callable[[Code, Scalar, Scalar], Scalar]
    start: Callable[[Number], Constant]
    accumulator: Callable[[Number], Number]
    needs_elements: bool = False

    def __call__(self, b: Code, type: Number, extents: _Indices, element: _Element) -> Scalar:
        kept = self.accumulator(type)
        if self.needs_elements:
            _require_elements(b, extents)

        def step(at: _Indices, so_far: _Indices) -> _Indices:
            x = convert(b, element(at), kept)
            return [value_of(b, self.combine(b, Scalar(kept, so_far[0]), x))]

        start = value_of(b, constant(self.start(kept)), kept)
        total = Scalar(kept, _fold(b, extents, [start], step)[0])
        return convert(b, total, type) if kind(kept) in "fc" else total


def _require_elements(b: Code, extents: _Indices) -> None:
    for extent in extents:
        b.require_early(extent > 0, "an empty array has no least or greatest element")


def _furthest(sign: int, type: Number) -> Constant:
    if kind(type) in "fc":
        return sign * math.inf
    if kind(type) == "b":
        return sign > 0
    return mathematics.limits(type)[sign > 0]


def _extreme(function: Callable[[Code, Scalar, Scalar], Scalar], sign: int) -> _Total:
    return _Total(function, partial(_furthest, -sign), lambda type: type, needs_elements=True)


_sum = _Total(partial(binary, ast.Add), lambda _: 0, _wide)


def _mean(b: Code, type: Number, extents: _Indices, element: _Element) -> Scalar:
    result = type if kind(type) in "fc" else Number("float64")
    total = _sum(b, _wide(result), extents, element)
    return convert(b, binary(ast.Div, b, total, integer(b.product(extents))), result)


def _variance(b: Code, type: Number, extents: _Indices, element: _Element) -> Scalar:
    wide = promote(type, Number("float64"))
    mean = _mean(b, wide, extents, element)

    def square(at: _Indices) -> Scalar:
        return _square(b, binary(ast.Sub, b, convert(b, element(at), wide), mean))

    return convert(b, _mean(b, Number("float64"), extents, square), _real(type))


def _deviation(b: Code, type: Number, extents: _Indices, element: _Element) -> Scalar:
    return mathematics.square_root(b, _variance(b, type, extents, element))


def _square(b: Code, x: Scalar) -> Scalar:
    size = mathematics.absolute(b, convert(b, x, promote(x.type, Number("float64"))))
    return binary(ast.Mult, b, size, size)


def _real(type: Number) -> Number:
    return part_of(type) if kind(type) in "fc" else Number("float64")


def _count(b: Code, type: Number, extents: _Indices, element: _Element) -> Scalar:
    return _sum(b, _BOOL, extents, lambda at: convert(b, element(at), _BOOL))


def _norm(b: Code, type: Number, extents: _Indices, element: _Element) -> Scalar:
    total = _sum(b, Number("float64"), extents, lambda at: _square(b, element(at)))
    return convert(b, mathematics.square_root(b, total), _real(type))


def _place_of(
    beyond: type[ast.cmpop], b: Code, type: Number, extents: _Indices, element: _Element
) -> Scalar:
    """The first NaN, or else the first of the least or the greatest."""

    def step(at: _Indices, so_far: _Indices) -> _Indices:
        x, best, flat = element(at), Scalar(type, so_far[0]), b(0)
        for index, extent in zip(at, extents, strict=True):
            flat = flat * extent + index
        wins = is_true(b, compare(beyond, b, x, best)) | (is_nan(b, x) & ~is_nan(b, best))
        return [b.select(wins, value_of(b, x), so_far[0]), b.select(wins, flat, so_far[1])]

    _require_elements(b, extents)
    start = value_of(b, constant(_furthest(1 if beyond is ast.Lt else -1, type)), type)
    return convert(b, integer(_fold(b, extents, [start, b(0)], step)[1]), _INT64)


REDUCTIONS: dict[str, _Reduce] = {
    "sum": _sum,
    "prod": _Total(partial(binary, ast.Mult), lambda _: 1, _wide),
    "max": _extreme(mathematics.maximum, 1),
    "min": _extreme(mathematics.minimum, -1),
    "any": _Total(partial(binary, ast.BitOr), lambda _: False, lambda _: _BOOL),
    "all": _Total(partial(binary, ast.BitAnd), lambda _: True, lambda _: _BOOL),
    "mean": _mean,
    "var": _variance,
    "std": _deviation,
    "count_nonzero": _count,
    "norm": _norm,
    "argmax": partial(_place_of, ast.Gt),
    "argmin": partial(_place_of, ast.Lt),
}


def reduce(
    name: str, b: Code, a: Thing, axis: Thing | None = None, *, keepdims: Thing | None = None
) -> Scalar | Formula:
    array = arrays.formula(b, arrays.as_array(b, a))
    rank, type = len(array.shape), Number(array.dtype)
    gone = list(range(rank)) if axis is None or _is_none(axis) else sorted(axes_from(b, axis, rank))
    if keepdims and not (isinstance(keepdims, Scalar) and keepdims.constant is not None):
        raise b.error("keepdims must be a constant")
    keeps = isinstance(keepdims, Scalar) and bool(keepdims.constant)
    kept = [each for each in range(rank) if keeps or each not in gone]

    def element(outer: _Indices) -> Scalar:
        def inner(at: _Indices) -> Scalar:
            indices = dict(zip([*kept, *gone], [*outer, *at], strict=True))
            return array.element([indices[each] for each in range(rank)])

        return REDUCTIONS[name](b, type, [array.shape[each] for each in gone], inner)

    shape = tuple(b(1) if each in gone else array.shape[each] for each in kept)
    return _scanning(b, shape, element, array)


def _is_none(thing: Thing) -> bool:
    return isinstance(thing, Known) and thing.value is None


def axes_from(b: Code, given: Thing, rank: int) -> list[int]:
    """An axis, or a tuple of them."""
    listed = given.items if isinstance(given, Items) else [given]
    axes = [each.constant if isinstance(each, Scalar) else None for each in listed]
    valid = [each % rank for each in axes if isinstance(each, int) and -rank <= each < rank]
    if len(set(valid)) < len(axes):
        raise b.error(f"an axis must be a constant from {-rank} to {rank - 1}, and come once")
    return valid


def _scanning(b: Code, shape: _Indices, element: _Element, *read: ArrayLike) -> Scalar | Formula:
    if not shape:
        return element([])
    dtype = b.probe(lambda: element([b(0)] * len(shape))).type.dtype
    scans = frozenset([b.location]).union(*map(arrays.memory_of, read))
    return Formula(dtype, tuple(shape), element, (), scans)


def matrix_product(b: Code, first: Thing, second: Thing, /) -> Scalar | Formula:
    operands = [arrays.as_array(b, each) for each in (first, second)]
    if not all(len(each.shape) in (1, 2) for each in operands):
        raise b.error("this product takes arrays of one or two dimensions")
    rows, columns = operands[0].shape[:-1], operands[1].shape[1:]
    x, y = (
        arrays.formula(
            b, arrays.copied(b, each) if is_reread and isinstance(each, Formula) else each
        )
        for each, is_reread in zip(operands, (columns, rows), strict=True)
    )
    problem = "the inner dimensions of this product differ"
    arrays.require_equal(b, x.shape[-1], y.shape[0], problem)
    type = promote(Number(x.dtype), Number(y.dtype))

    def element(outer: _Indices) -> Scalar:
        def term(at: _Indices) -> Scalar:
            left, right = (
                x.element([*outer[: len(rows)], *at]),
                y.element([*at, *outer[len(rows) :]]),
            )
            return binary(ast.Mult, b, left, right)

        return convert(b, _sum(b, type, y.shape[:1], term), type)

    return _scanning(b, (*rows, *columns), element, x, y)


def dot(b: Code, first: Thing, second: Thing, /) -> Scalar | Formula:
    if isinstance(first, Scalar) or isinstance(second, Scalar):
        return arrays.elementwise(b, partial(binary, ast.Mult), first, second)
    return matrix_product(b, first, second)
