"""The built-in functions, and all the others that have a meaning in compiled code, by object.

Each entry takes the builder and then the arguments of the call.
"""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, cast

import numpy as np

from pragmacc.frontends.python import arrays, creation, iteration, mathematics, reductions
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import (
    WEAK,
    constant,
    convert,
    from_parts,
    holding,
    imaginary,
    integer,
    kind,
    real,
    value_of,
)
from pragmacc.frontends.python.operators import binary, extreme
from pragmacc.frontends.python.types import BOOL, COMPLEX, DTYPES, FLOAT, Number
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

Entry = Callable[..., Thing]
_Combine = Callable[[Code, Scalar, Scalar], Scalar]


def number(b: Code, thing: Thing) -> Scalar:
    """An array without dimensions counts as its element."""
    if isinstance(thing, ArrayLike) and not thing.shape:
        return arrays.formula(b, thing).element(())
    if not isinstance(thing, Scalar):
        advice = "use NumPy's function, or reduce the array" * isinstance(thing, ArrayLike)
        raise b.error(f"this needs a number, not {describe(thing)}", advice)
    return thing


def _named_like(entry: Entry, model: Callable[..., object]) -> Entry:
    """So that a call is checked against the signature of `model`."""
    cast(Any, entry).__signature__ = inspect.signature(model)
    return entry


def _of_numbers(function: mathematics.Function, type: Number | None) -> Entry:
    def call(b: Code, *given: Thing) -> Scalar:
        numbers = (number(b, each) for each in given)
        result = function(b, *(convert(b, each, type or each.type) for each in numbers))
        return mathematics.pythons(b, result)

    return _named_like(call, function)


def _of_arrays(function: mathematics.Function) -> Entry:
    def call(b: Code, *given: Thing) -> Thing:
        result = arrays.elementwise(b, function, *given)
        return (
            convert(b, result, Number(result.type.dtype)) if isinstance(result, Scalar) else result
        )

    return _named_like(call, function)


def _cast(type: Number) -> Entry:
    def call(b: Code, x: Thing | None = None, /) -> Thing:
        if isinstance(x, Known) and isinstance(x.value, str) and kind(type) == "f":
            try:
                x = constant(float(x.value))
            except ValueError as problem:
                raise b.error(str(problem)) from None
        if isinstance(x, ArrayLike) and not type.weak:
            return creation.converted(b, x, Known(type.dtype))
        return convert(b, number(b, x or constant(0)), type, checked=type.weak)

    return call


def _complex(b: Code, real: Thing, imag: Thing | None = None) -> Scalar:
    if imag is None:
        return convert(b, number(b, real), COMPLEX)
    parts = (value_of(b, number(b, each), FLOAT) for each in (real, imag))
    return Scalar(COMPLEX, from_parts(b, COMPLEX, *parts))


def _len(b: Code, x: Thing, /) -> Scalar:
    if isinstance(x, Items):
        return constant(len(x.items))
    if not isinstance(x, ArrayLike) or not x.shape:
        raise b.error(f"{describe(x)} has no len()")
    return integer(x.shape[0])


def _round(b: Code, number_: Thing, ndigits: Thing | None = None) -> Scalar:
    if ndigits is None:
        return mathematics.to_int("rint", b, number(b, number_))
    return mathematics.rounded(b, number(b, number_), number(b, ndigits))


def _fold(b: Code, combine: _Combine, iterable: Thing, start: Scalar | None) -> Scalar:
    """Without a start, the first item is the start."""
    if isinstance(iterable, Items) and (iterable.items or start):
        given = [number(b, each) for each in iterable.items]
        return reduce(partial(combine, b), [start, *given] if start else given)
    items = iteration.iterate(b, iterable)
    if start is None:
        b.require_early(items.lower < items.upper, "this sequence is empty")
        start = number(b, items.item(items.lower))
    first = start
    step = b.probe(lambda: combine(b, first, number(b, items.item(items.lower))))
    type = holding([first.type, step.type])
    with b.fold(items.lower, items.upper, 1, [value_of(b, first, type)]) as loop:
        so_far = combine(b, Scalar(type, loop.values[0]), number(b, items.item(loop.index)))
        loop.values = [value_of(b, so_far, type)]
    return Scalar(type, loop.values[0])


def _extreme(is_greatest: bool) -> Entry:
    def call(b: Code, first: Thing, /, *others: Thing) -> Scalar:
        given = Items((first, *others)) if others else first
        return _fold(b, partial(extreme, is_greatest), given, None)

    return call


def _sum(b: Code, iterable: Thing, /, start: Thing | None = None) -> Scalar:
    return _fold(b, partial(binary, ast.Add), iterable, number(b, start or constant(0)))


def _truths(op: type[ast.operator], b: Code, iterable: Thing, /) -> Scalar:
    def combine(b: Code, so_far: Scalar, x: Scalar) -> Scalar:
        return binary(op, b, so_far, convert(b, x, BOOL))

    return _fold(b, combine, iterable, constant(op is ast.BitAnd))


def _item(b: Code, x: Thing, /) -> Scalar:
    return mathematics.pythons(b, number(b, x))


def _norm(b: Code, x: Thing, *, axis: Thing | None = None, keepdims: Thing | None = None) -> Thing:
    return reductions.reduce("norm", b, x, axis, keepdims=keepdims)


def _weakly(function: mathematics.Function) -> Entry:
    """For a function of Python's, which leaves its numbers as they are."""

    def call(b: Code, *given: Thing) -> Thing:
        return arrays.elementwise(b, function, *given)

    return _named_like(call, function)


def _divmod(b: Code, x: Thing, y: Thing, /) -> Items:
    pair = number(b, x), number(b, y)
    return Items(tuple(binary(op, b, *pair) for op in (ast.FloorDiv, ast.Mod)))


def _limits(function: Callable[[Any], object]) -> Entry:
    def call(b: Code, dtype: Thing, /) -> Known:
        try:
            return Known(function(creation.dtype_from(b, dtype).dtype))
        except ValueError as problem:
            raise b.error(str(problem)) from None

    return call


def _part(function: Callable[[Code, Scalar], Scalar]) -> Entry:
    def part(b: Code, x: Thing, /) -> Thing:
        if isinstance(x, ArrayLike) and kind(Number(x.dtype)) != "c" and function is real:
            return x
        result = arrays.elementwise(b, function, x)
        is_view = isinstance(x, View) and kind(Number(x.dtype)) == "c"
        return replace(result, is_view=True) if is_view and isinstance(result, Formula) else result

    return part


def _shape(thing: Thing) -> Sequence[Any]:
    return thing.shape if isinstance(thing, ArrayLike) else ()


def _dtype(thing: Scalar | ArrayLike) -> np.dtype[Any]:
    return np.dtype(thing.type.dtype if isinstance(thing, Scalar) else thing.dtype)


ATTRIBUTES: dict[str, Callable[[Code, Any], Thing]] = {
    "shape": lambda b, a: Items(tuple(map(integer, _shape(a)))),
    "ndim": lambda b, a: constant(len(_shape(a))),
    "size": lambda b, a: integer(b.product(_shape(a))),
    "dtype": lambda b, a: Known(_dtype(a)),
    "itemsize": lambda b, a: constant(_dtype(a).itemsize),
    "T": creation.transpose,
    "real": _part(real),
    "imag": _part(imaginary),
}
"""Of numbers and arrays."""

_REDUCTIONS = {name: partial(reductions.reduce, name) for name in reductions.REDUCTIONS}
del _REDUCTIONS["norm"]

FUNCTIONS: dict[object, Entry] = {
    **{key: _of_numbers(*entry) for key, entry in mathematics.PYTHON.items()},
    **{key: _of_arrays(function) for key, function in mathematics.NUMPY.items()},
    **{np.dtype(name).type: _cast(Number(name)) for name in DTYPES},
    **{python: _cast(type) for python, type in WEAK.items()},
    **{getattr(np, name): entry for name, entry in (creation.FUNCTIONS | _REDUCTIONS).items()},
    **{getattr(np, name): ATTRIBUTES[name] for name in ("shape", "ndim", "size", "real", "imag")},
    np.amax: _REDUCTIONS["max"],
    np.amin: _REDUCTIONS["min"],
    np.linalg.norm: _norm,
    np.dot: reductions.dot,
    np.matmul: reductions.matrix_product,
    np.ndindex: iteration.each_index,
    np.finfo: _limits(np.finfo),
    np.iinfo: _limits(np.iinfo),
    np.dtype: _limits(np.dtype),
    range: iteration.counting,
    enumerate: iteration.enumerated,
    zip: iteration.zipped,
    reversed: iteration.backwards,
    complex: _complex,
    len: _len,
    abs: _weakly(mathematics.absolute),
    pow: _weakly(partial(binary, ast.Pow)),
    round: _round,
    divmod: _divmod,
    max: _extreme(True),
    min: _extreme(False),
    sum: _sum,
    any: partial(_truths, ast.BitOr),
    all: partial(_truths, ast.BitAnd),
}

METHODS: dict[str, Entry] = {
    **creation.METHODS,
    **{name: entry for name, entry in _REDUCTIONS.items() if hasattr(np.ndarray, name)},
    **{name: FUNCTIONS[getattr(np, name)] for name in ("dot", "clip", "round")},
    **dict.fromkeys(("conj", "conjugate"), _weakly(mathematics.conjugate)),
    "item": _item,
}
"""Of numbers and arrays."""
