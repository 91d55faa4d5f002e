"""Takes things apart: attributes, subscripts and unpacking."""

from collections.abc import Sequence
from contextlib import suppress

from pragmacc.frontends.python import arrays, iteration, library, views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.numbers import as_index
from pragmacc.frontends.python.values import (
    ArrayLike,
    Items,
    Known,
    Scalar,
    Slice,
    Thing,
    View,
    describe,
)


def attribute(f: Frame, holder: Thing, name: str) -> Thing:
    if isinstance(holder, Known):
        with suppress(LookupError):
            return f.outside.follow(holder.value, ("attribute", name))
    if isinstance(holder, Items) and name in holder.fields:
        return holder.items[holder.fields.index(name)]
    if isinstance(holder, Scalar | ArrayLike):
        if name in library.ATTRIBUTES:
            return library.ATTRIBUTES[name](f.b, holder)
        known = ", ".join([*library.ATTRIBUTES, *(f"{each}()" for each in library.METHODS)])
        raise f.b.error(f"'{name}' is not supported on {describe(holder)}", f"these are: {known}")
    raise f.b.error(f"{describe(holder)} has no attribute '{name}'")


def subscript(f: Frame, holder: Thing, index: Thing, name: str) -> Thing:
    b = f.b
    if isinstance(holder, Items):
        return _of_tuple(b, holder.items, index, name)
    if isinstance(holder, ArrayLike):
        array = arrays.in_memory(b, holder)
        if isinstance(index, ArrayLike):
            return arrays.gathered(b, array, index, name)
        part, is_element = part_of(b, array, index, name)
        return views.load(b, part) if is_element else part
    key = index.constant if isinstance(index, Scalar) else getattr(index, "value", None)
    if isinstance(holder, Known) and isinstance(key, str | int):
        with suppress(LookupError):
            return f.outside.follow(holder.value, ("item", key))
        raise b.error(f"'{name}' has no item {key!r}")
    raise b.error(f"cannot index {describe(holder)} with {describe(index)}")


def part_of(b: Code, array: View, index: Thing, name: str) -> tuple[View, bool]:
    """And whether it is one element."""
    items = index.items if isinstance(index, Items) else (index,)
    part = views.subscripted(b, array, items, name)
    return part, not part.shape and all(isinstance(each, Scalar) for each in items)


def _of_tuple(b: Code, items: Sequence[Thing], index: Thing, name: str) -> Thing:
    if isinstance(index, Slice):
        given = (index.start, index.stop, index.step)
        if any(x and x.known is None for x in given) or (index.step and index.step.known == 0):
            raise b.error("a slice of a tuple must have constant bounds")
        return Items(tuple(items[slice(*(each and each.known for each in given))]))
    at = as_index(b, index, "an index")
    if at.known is not None or not items:
        if at.known is None or at.known not in range(-len(items), len(items)):
            raise b.error(f"this index is out of range for '{name}', a tuple of {len(items)}")
        return items[at.known]
    return iteration.pick(
        b, items, views.position(b, at, b(len(items)), "tuple index out of range")
    )


def unpacked(b: Code, thing: Thing, count: int | None = None) -> Sequence[Thing]:
    if isinstance(thing, ArrayLike) and thing.shape and count is not None:
        problem = f"this array does not have {count} items to unpack"
        arrays.require_equal(b, thing.shape[0], b(count), problem)
        rows = iteration.iterate(b, thing)
        return [rows.item(b(index)) for index in range(count)]
    if not isinstance(thing, Items) or count not in (None, len(thing.items)):
        raise b.error(f"cannot unpack {describe(thing)}" + (f" into {count}" if count else ""))
    return thing.items
