"""Things as flat lists of IR values, as variables hold them and functions pass them."""

from collections.abc import Iterator, Set
from dataclasses import replace

from xdsl.ir import Attribute

from pragmacc.frontends.python import views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import holding, ir_type, kind, value_of
from pragmacc.frontends.python.types import NONE, Array, Layout, Number, Static, Tuple, Type, leaves
from pragmacc.frontends.python.values import Items, Known, Origins, Scalar, Thing, View, describe
from pragmacc.ir.builder import Value


def held_type(b: Code, thing: Thing) -> Type:
    match thing:
        case Scalar():
            return thing.type
        case View():
            return views.type_of(thing)
        case Items(items, fields):
            return Tuple(tuple(held_type(b, each) for each in items), fields)
        case Known(value) if type(value).__hash__ is not None:
            return Static(value)
        case _:
            raise b.error(
                f"{describe(thing)} cannot be kept or passed here", "use it where it is made"
            )


def joined(b: Code, types: Set[Type], subject: str) -> Type:
    """The one type that holds values of all these."""
    if len(types) == 1:
        return next(iter(types))
    numbers = [each for each in types if isinstance(each, Number)]
    arrays = [each for each in types if isinstance(each, Array)]
    tuples = [each for each in types if isinstance(each, Tuple)]
    if len(numbers) == len(types):
        type = holding(numbers)
        if kind(type) != "f" or any(kind(each) == "f" for each in numbers):
            return type
    if len(arrays) == len(types) and len({(each.dtype, each.rank) for each in arrays}) == 1:
        has_rows = all(each.layout in (Layout.DENSE, Layout.ROWS) for each in arrays)
        layouts = {each.layout for each in arrays}
        layout = layouts.pop() if len(layouts) == 1 else Layout.ROWS if has_rows else Layout.STRIDED
        ones = tuple(axis for axis in arrays[0].ones if all(axis in each.ones for each in arrays))
        return replace(arrays[0], layout=layout, ones=ones)
    if len(tuples) == len(types) and len({len(each.items) for each in tuples}) == 1:
        columns = zip(*(each.items for each in tuples), strict=True)
        fields = {each.fields for each in tuples}
        items = tuple(joined(b, set(column), subject) for column in columns)
        return Tuple(items, fields.pop() if len(fields) == 1 else ())
    advice = "use a value of the other type instead of None" if NONE in types else None
    listed = " and ".join(sorted(set(map(str, types))))
    raise b.error(f"{subject} must have one type, not {listed}", advice)


def ir_types(type: Type) -> list[Attribute]:
    return [ir_type(x) if isinstance(x, Number) else views.memref_type(x) for x in leaves(type)]


def flattened(b: Code, thing: Thing, type: Type) -> list[Value]:
    """`type` must hold it."""
    match thing, type:
        case Scalar(), Number():
            return [value_of(b, thing, type)]
        case View(), Array():
            return [b(views.as_memref_of(b, thing, type))]
        case Items(), Tuple():
            pairs = zip(thing.items, type.items, strict=True)
            return [value for item, own in pairs for value in flattened(b, item, own)]
        case _:
            return []


def rebuilt(b: Code, type: Type, values: Iterator[Value], origins: Origins) -> Thing:
    match type:
        case Number():
            return Scalar(type, next(values))
        case Array():
            return views.typed(b, next(values).ssa, type, origins)
        case Tuple(items, fields):
            return Items(tuple(rebuilt(b, each, values, origins) for each in items), fields)
        case Static(value):
            return Known(value)


def parts_of(thing: Thing) -> Iterator[Scalar | View]:
    """One for each of the `leaves` of its type."""
    if isinstance(thing, Items):
        for item in thing.items:
            yield from parts_of(item)
    elif isinstance(thing, Scalar | View):
        yield thing


def origins_of(thing: Thing) -> Origins:
    return Origins().union(*(each.origins for each in parts_of(thing) if isinstance(each, View)))
