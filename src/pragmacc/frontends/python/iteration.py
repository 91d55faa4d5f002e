"""What a `for` loop can go through. Each is a counted loop, and a way from the count to an item."""

from collections.abc import Sequence
from functools import reduce

from pragmacc.frontends.python import arrays, views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import as_index, integer, is_true
from pragmacc.frontends.python.storage import flattened, held_type, joined, origins_of, rebuilt
from pragmacc.frontends.python.values import (
    ArrayLike,
    Items,
    Iteration,
    Scalar,
    Thing,
    describe,
)
from pragmacc.ir.builder import Value

_MOST_CHOICES = 64


def iterate(b: Code, thing: Thing) -> Iteration:
    if isinstance(thing, Iteration):
        return thing
    if isinstance(thing, Items) and thing.items:
        return Iteration(b(0), b(len(thing.items)), lambda at: pick(b, thing.items, at))
    if isinstance(thing, ArrayLike) and thing.shape:
        array = arrays.in_memory(b, thing)

        def item(at: Value) -> Thing:
            part = views.row(b, array, at)
            return part if part.shape else views.load(b, part)

        return Iteration(b(0), array.shape[0], item)
    raise b.error(f"cannot loop over {describe(thing)}", "loop over a range, an array or a tuple")


def pick(b: Code, items: Sequence[Thing], index: Value) -> Thing:
    """`items[index]`, for an index that is in range."""
    if len(items) > _MOST_CHOICES:
        raise b.error(f"a tuple of {len(items)} needs a constant index", "make an array of it")
    type = joined(b, {held_type(b, each) for each in items}, "the items of this tuple")
    first, *others = (flattened(b, each, type) for each in items)
    for number, other in enumerate(others, 1):
        pairs = zip(other, first, strict=True)
        first = [b.select(index.equals(number), new, old) for new, old in pairs]
    return rebuilt(b, type, iter(first), origins_of(Items(tuple(items))))


def counting(
    b: Code, first: Thing, second: Thing | None = None, third: Thing | None = None, /
) -> Iteration:
    """`range`. A step other than one counts the iterations, and computes its item from that."""
    given = [as_index(b, each, "an argument of range()") for each in (first, second, third) if each]
    start, stop, step = [b(0), *given, b(1)] if len(given) == 1 else [*given, b(1)][:3]
    if step.known == 1:
        return Iteration(start, stop, integer)
    b.require(step.differs(0), "range() arg 3 must not be zero", "VALUE")
    count = views.steps_between(b, start, stop, step)
    return Iteration(b(0), count, lambda at: integer(start + at * step))


def enumerated(b: Code, iterable: Thing, start: Thing | None = None) -> Iteration:
    inner = iterate(b, iterable)
    shift = (as_index(b, start, "the start") if start else b(0)) - inner.lower
    return Iteration(
        inner.lower, inner.upper, lambda at: Items((integer(at + shift), inner.item(at)))
    )


def zipped(b: Code, first: Thing, /, *others: Thing, strict: Thing | None = None) -> Iteration:
    parts = [iterate(b, each) for each in (first, *others)]
    counts = [each.upper - each.lower for each in parts]
    count = reduce(b.min, counts)
    if isinstance(strict, Scalar) and (is_strict := is_true(b, strict)).known != 0:
        are_even = reduce(b.max, counts) <= b.max(count, 0)
        b.require_early(are_even | ~is_strict, "the arguments of zip() differ in length")
    return Iteration(b(0), count, lambda at: Items(tuple(x.item(at + x.lower) for x in parts)))


def backwards(b: Code, sequence: Thing, /) -> Iteration:
    inner = iterate(b, sequence)
    return Iteration(b(0), inner.upper - inner.lower, lambda at: inner.item(inner.upper - 1 - at))


def each_index(b: Code, first: Thing, /, *others: Thing) -> Iteration:
    """`np.ndindex`."""
    shape = [
        b.max(x, 0) for x in arrays.shape_from(b, Items((first, *others)) if others else first)
    ]

    def item(at: Value) -> Thing:
        indices: list[Thing] = []
        for extent in reversed(shape[1:]):
            indices.insert(0, integer(at % extent))
            at /= extent
        return Items((integer(at), *indices)[: len(shape)])

    return Iteration(b(0), b.product(shape), item)
