"""The rules of the `memref` dialect's casts and views.

What a type says of sizes, strides and offset is what later stages compute with, so each must
follow from the op. `None` stands for a number known only at run time.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from xdsl.dialects import builtin

from pragmacc.dialects.constraints import INDEX, MEMREF, Kind
from pragmacc.dialects.rules.checking import Check, Rule, shown, typed
from pragmacc.dialects.segments import integers

Number = int | None

ANY_MEMREF = Kind(
    "ranked or unranked memref of any type values",
    lambda type: type.name in ("memref", "unranked_memref"),
)


def _known(numbers: Iterable[int]) -> list[Number]:
    return [None if each == builtin.DYNAMIC_INDEX else each for each in numbers]


def sizes_of(type: Any) -> list[Number]:
    return _known(type.get_shape())


def _product(numbers: Iterable[Number]) -> Number:
    factors = list(numbers)
    known = [each for each in factors if each is not None]
    return prod(known) if len(known) == len(factors) or 0 in known else None


def compatible(first: Sequence[Number], second: Sequence[Number]) -> bool:
    """Whether they can be equal at run time."""
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and all(a is None or b is None or a == b for a, b in pairs)


class _Layout(NamedTuple):
    sizes: list[Number]
    strides: list[Number]
    offset: Number


def _layout(check: Check, name: str) -> _Layout:
    check.kind(name, MEMREF)
    type = check.type(name)
    sizes = sizes_of(type)
    if isinstance(type.layout, builtin.NoneAttr):
        inner = [size or None for size in sizes]
        return _Layout(sizes, [_product(inner[each + 1 :]) for each in range(len(sizes))], 0)
    if not isinstance(type.layout, builtin.StridedLayoutAttr):
        check.fail(f"needs a layout written as strided<...>, but got {shown(type)}")
    return _Layout(sizes, list(type.layout.get_strides()), type.layout.get_offset())


def _same_memory(check: Check, source: str, result: str = "result") -> None:
    check.kind(source, ANY_MEMREF)
    check.kind(result, ANY_MEMREF)
    before, after = check.type(source), check.type(result)
    for what, field in (("element types", "element_type"), ("memory spaces", "memory_space")):
        if getattr(before, field) != getattr(after, field):
            check.fail(f"different {what} specified for source type {shown(before)} and result")


def _mixed(check: Check, name: str, rank: int) -> list[Number]:
    """The entries of a list of constants and operands."""
    check.kind(name, INDEX)
    static = check.property(f"static_{name}")
    check.require(static.elt_type == builtin.i64, f"expects 'static_{name}' of type i64")
    numbers = _known(integers(static))
    if len(numbers) != rank:
        check.fail(f"expected {rank} {name.removesuffix('s')} values, got {len(numbers)}")
    if numbers.count(None) != len(check.values[name]):
        check.fail(f"expected {numbers.count(None)} dynamic {name.removesuffix('s')} values")
    if name != "strides" and any(each is not None and each < 0 for each in numbers):
        check.fail(f"expected {name} to be non-negative")
    return numbers


def _cast(check: Check) -> None:
    typed(source=ANY_MEMREF, dest=ANY_MEMREF)(check)
    before, after = check.type("source"), check.type("dest")
    ranked = MEMREF.holds(before), MEMREF.holds(after)
    fits = any(ranked) and before.element_type == after.element_type
    fits = fits and before.memory_space == after.memory_space
    if fits and all(ranked) and before != after:
        a, b = _layout(check, "source"), _layout(check, "dest")
        fits = compatible(a.sizes, b.sizes) and compatible([a.offset], [b.offset])
        pairs = zip(a.sizes, b.sizes, a.strides, b.strides, strict=False)
        fits = fits and all(1 in (m, n) or compatible([s], [t]) for m, n, s, t in pairs)
    if not fits:
        types = f"operand type {shown(before)} and result type {shown(after)}"
        check.fail(f"{types} are cast incompatible")


def _memory_space_cast(check: Check) -> None:
    typed(source=ANY_MEMREF, dest=ANY_MEMREF)(check)
    before, after = check.type("source"), check.type("dest")
    if before.parameters[:-1] != after.parameters[:-1]:
        types = f"operand type {shown(before)} and result type {shown(after)}"
        check.fail(f"{types} are cast incompatible")


def _subview(check: Check) -> None:
    _same_memory(check, "source")
    source, result = _layout(check, "source"), _layout(check, "result")
    offsets, sizes, steps = (
        _mixed(check, name, len(source.sizes)) for name in ("offsets", "sizes", "strides")
    )
    strides = [_product(pair) for pair in zip(steps, source.strides, strict=True)]
    terms = [source.offset, *map(_product, zip(offsets, source.strides, strict=True))]
    offset = None if None in terms else sum(term or 0 for term in terms)
    wanted = builtin.MemRefType(
        check.type("source").element_type,
        [builtin.DYNAMIC_INDEX if size is None else size for size in sizes],
        builtin.StridedLayoutAttr(strides, offset),
    )
    expected = f"expected result type to be {shown(wanted)} or a rank-reduced version."
    check.require(
        _reduces([(n, n) for n in sizes], result.sizes), f"{expected} (mismatch of result sizes)"
    )
    whole = [(size, (size, stride)) for size, stride in zip(sizes, strides, strict=True)]
    check.require(
        result.offset == offset
        and _reduces(whole, list(zip(result.sizes, result.strides, strict=True))),
        f"{expected} (mismatch of result layout)",
    )
    for index, entries in enumerate(zip(source.sizes, offsets, sizes, steps, strict=True)):
        extent, first, size, step = entries
        if extent is not None and first is not None and size:
            last = first + (size - 1) * (step or 0)
            if first >= extent or not 0 <= last < extent:
                check.fail(f"slice along dimension {index} runs out-of-bounds: {last} >= {extent}")


def _reduces(whole: Sequence[tuple[Number, object]], part: Sequence[object]) -> bool:
    """Whether `part` is the second items of `whole`, less some whose size, the first, is 1."""
    places = {0}
    for size, item in whole:
        kept = {place + 1 for place in places if place < len(part) and part[place] == item}
        places = kept | places if size == 1 else kept
    return len(part) in places


def _reinterpret_cast(check: Check) -> None:
    _same_memory(check, "source")
    result = _layout(check, "result")
    rank = len(result.sizes)
    for name, claimed, count in (
        ("offsets", [result.offset], 1),
        ("sizes", result.sizes, rank),
        ("strides", result.strides, rank),
    ):
        for given, number in zip(_mixed(check, name, count), claimed, strict=True):
            if number is not None and number != given:
                wanted = "dynamic" if given is None else given
                check.fail(f"expected result type with {name[:-1]} = {wanted} instead of {number}")


def _view(check: Check) -> None:
    typed(source=MEMREF, result=MEMREF, byte_shift=INDEX, sizes=INDEX)(check)
    source, result = check.type("source"), check.type("result")
    check.require(
        source.element_type == builtin.i8 and source.get_num_dims() == 1,
        "operand #0 must be 1D memref of 8-bit signless integer values",
    )
    for type, role in ((source, "base"), (result, "result")):
        plain = isinstance(type.layout, builtin.NoneAttr)
        check.require(plain, f"unsupported map for {role} memref type {shown(type)}")
    check.require(source.memory_space == result.memory_space, "different memory spaces specified")
    fits = len(check.values["sizes"]) == sizes_of(result).count(None)
    check.require(fits, f"incorrect number of size operands for type {shown(result)}")


def _reshape(narrow: str, wide: str) -> Rule:
    def rule(check: Check) -> None:
        _same_memory(check, "src")
        few, many = _layout(check, narrow), _layout(check, wide)
        groups: list[list[int]] = [
            [each.value.data for each in group] for group in check.property("reassociation")
        ]
        check.require(len(groups) == len(few.sizes), "invalid number of reassociation groups")
        flat = [dim for group in groups for dim in group]
        contiguous = flat == list(range(len(many.sizes))) and all(groups)
        to_scalar = not groups and set(many.sizes) <= {1}
        check.require(contiguous or to_scalar, "reassociation indices must be contiguous")
        check.require(few.offset == many.offset, "expected the result to keep the source's offset")
        for group, size, stride in zip(groups, few.sizes, few.strides, strict=True):
            sizes = [many.sizes[dim] for dim in group]
            message = (
                "collapsed dim size must equal reassociation group size, or be dynamic with it"
            )
            check.require(size == (None if None in sizes else _product(sizes)), message)
            inner = stride
            for dim in (dim for dim in reversed(group) if many.sizes[dim] != 1):
                message = "invalid source layout map or collapsing non-contiguous dims"
                check.require(compatible([inner], [many.strides[dim]]), message)
                inner = _product([many.strides[dim], many.sizes[dim]])
        if wide == "result":
            sizes = _mixed(check, "output_shape", len(many.sizes))
            check.require(compatible(sizes, many.sizes), "invalid output shape provided")

    return rule


def _transpose(check: Check) -> None:
    _same_memory(check, "source")
    source, result = _layout(check, "source"), _layout(check, "result")
    map, rank = check.property("permutation").data, len(source.sizes)
    order = [getattr(each, "position", -1) for each in map.results]
    check.require(
        map.num_dims == rank and not map.num_symbols and sorted(order) == list(range(rank)),
        "expected a permutation map of same rank as the input",
    )
    wanted = [source.sizes[dim] for dim in order], [source.strides[dim] for dim in order]
    message = "result type is not equivalent to the canonical transposed input type"
    check.require(result == (*wanted, source.offset), message)


def _metadata(check: Check) -> None:
    rank, type = len(_layout(check, "source").sizes), check.type("source")
    base = builtin.MemRefType(type.element_type, [], memory_space=type.memory_space)
    wanted = [base, *[builtin.IndexType()] * (1 + 2 * rank)]
    check.match(
        check.op.result_types, wanted, "has result types that do not follow from its operand"
    )


VIEW_RULES: dict[str, Rule] = {
    "memref.cast": _cast,
    "memref.memory_space_cast": _memory_space_cast,
    "memref.subview": _subview,
    "memref.reinterpret_cast": _reinterpret_cast,
    "memref.view": _view,
    "memref.collapse_shape": _reshape("result", "src"),
    "memref.expand_shape": _reshape("src", "result"),
    "memref.transpose": _transpose,
    "memref.extract_strided_metadata": _metadata,
}
