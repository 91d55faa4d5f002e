"""From what a clause names in C, such as `a[0:n][0:m]`, to the memory that it is."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import i8, i64
from xdsl.ir import Attribute

from pragmacc.diagnostics import error, note
from pragmacc.frontends.c import values
from pragmacc.frontends.c.places import Memory, Place
from pragmacc.frontends.c.pragmas import Expression, Range, Reference
from pragmacc.frontends.c.types import Array, Int, Pointer, Type, Void, innermost
from pragmacc.frontends.c.values import Typed
from pragmacc.frontends.directives import Section, Variable
from pragmacc.ir.builder import Builder, Value

Numbers = Callable[[Expression], Value]
"""Evaluates an integer, in 64 bits."""


def _element(type: Type) -> Attribute:
    """A pointer counts as an integer, since a `varType` that is a pointer says nothing."""
    type = innermost(type)
    return i8 if isinstance(type, Void) else i64 if isinstance(type, Pointer) else type.ir


def _element_size(type: Type) -> int:
    return innermost(type).size or 1


@dataclass(frozen=True)
class _Dimension:
    first: Value
    length: Value
    element: Type


@dataclass(frozen=True)
class Extent:
    """What one pointer or array reaches. If that is pointers, `rest` is what each reaches."""

    reference: Reference
    address: Value
    type: Type
    dimensions: tuple[_Dimension, ...]
    rest: tuple[Range, ...]

    @staticmethod
    def of(b: Builder, base: Place, reference: Reference, number: Numbers) -> "Extent":
        type, at, ranges = base.type, reference.base.position, list(reference.ranges)
        if not ranges:
            if not isinstance(base, Memory):
                raise error(at, f"'{reference}' is not a variable that has an address")
            if type.size is None and (not isinstance(type, Array) or type.cells is None):
                raise error(at, f"the size of '{reference}' is not known", note("name a section"))
            return Extent(reference, base.address, type, (), ())
        dimensions: list[_Dimension] = []
        while ranges and not (dimensions and isinstance(type, Pointer)):
            if not isinstance(type, Array | Pointer):
                raise error(at, f"'{reference}' has fewer dimensions than its section")
            given = ranges.pop(0)
            first = number(given.first) if given.first else b(0, i64)
            length = number(given.length) if given.length else _length(b, type, reference) - first
            if (length.known or 0) < 0:
                raise error(at, f"this section of '{reference}' has a negative length")
            if (
                isinstance(type, Array)
                and type.length
                and (first.known or 0) + (length.known or 0) > type.length
            ):
                raise error(
                    at, f"this section reaches beyond the {type.length} elements of '{reference}'"
                )
            dimensions.append(_Dimension(first, length, type := type.element))
        return Extent(reference, base.load(b).value, type, tuple(dimensions), tuple(ranges))

    def variable(self, b: Builder, *, is_flat: bool = False) -> Variable:
        """`is_flat` asks for one dimension, from the first element to the last."""
        base, element = self.reference.base, innermost(self.type)
        variable = Variable(
            base.text,
            self.address.ssa,
            base.position,
            pointee=_element(self.type),
            unsigned=isinstance(element, Int) and not element.signed,
        )
        if not self.dimensions and not isinstance(self.type, Array):
            return variable
        size = _element_size(self.type)
        inner = values.bytes_in(b, self.type) / size
        if not self.dimensions:
            return replace(variable, sections=(Section(0, inner.ssa),))
        *outer, last = self.dimensions
        first, length = last.first * inner, last.length * inner
        strides = [values.bytes_in(b, each.element) for each in outer]
        if is_flat or not outer:
            for each, stride in zip(outer, strides, strict=True):
                first += each.first * (stride / size)
                length += (each.length - 1) * (stride / size)
            return replace(variable, sections=(Section(first.ssa, length.ssa),))
        rows = (
            Section(x.first.ssa, x.length.ssa, y.ssa) for x, y in zip(outer, strides, strict=True)
        )
        return replace(variable, sections=(*rows, Section(first.ssa, length.ssa, size)))

    @contextmanager
    def each_pointer(self, b: Builder) -> Generator[Memory]:
        with ExitStack() as nest:
            address = self.address
            for each in self.dimensions:
                index = nest.enter_context(b.loop(each.first, each.first + each.length))
                address = values.advance(b, Typed(address, Pointer(each.element)), index).value
            yield Memory(self.type, address)


def _length(b: Builder, type: Array | Pointer, reference: Reference) -> Value:
    if isinstance(type, Array) and type.length is not None:
        return b(type.length, i64)
    if isinstance(type, Array) and type.cells is not None:
        return values.cells_in(b, type) / b.max(values.cells_in(b, type.element), 1)
    message = f"this section needs a length, since that of '{reference}' is not known"
    raise error(reference.base.position, message, note(f"write {reference}[first:length]"))


def is_deep(type: Type, ranges: Sequence[Range]) -> bool:
    """Whether the section goes through pointers that it holds."""
    for _ in ranges[1:]:
        type = type.element if isinstance(type, Array | Pointer) else type
        if isinstance(type, Pointer):
            return True
    return False
