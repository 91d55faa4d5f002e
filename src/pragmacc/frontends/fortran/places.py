"""What FIR's references and descriptors are while they are translated.

Neither becomes a value of the kernel language until it is stored or passed. So the subscripts of
an array, and of any section of it, reach the analyses as subscripts of one memref.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, Operation

from pragmacc.dialects import acc
from pragmacc.frontends.fortran import types
from pragmacc.frontends.fortran.types import Box, Reference, Type
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import address_of, size_of, unpack
from pragmacc.ir.types import INDEX, POINTER, is_memref, memref_of

_DIMS = 3
"""The word of a descriptor at which its lower bounds, extents and strides begin."""


@dataclass(frozen=True)
class Dim:
    lower: Value
    extent: Value
    step: Value
    """What one more in this dimension adds to a coordinate."""
    axis: int = 0
    """Which coordinate that is."""


@dataclass(frozen=True)
class Place:
    root: Value
    """A memref or a pointer."""
    at: tuple[Value, ...]
    """The coordinates of the first element: a memref's subscripts, or one offset in bytes."""
    dims: tuple[Dim, ...] = ()
    """Empty for a scalar, and for a reference whose shape is not known."""
    size: Value | None = None
    """Of an element in bytes, where its type may not tell."""

    @staticmethod
    def of(pointer: Value) -> Place:
        return Place(pointer, (pointer.builder(0),))

    @staticmethod
    def in_memref(array: Value, lowers: Sequence[Value], extents: Sequence[Value]) -> Place:
        """The whole of it. Its last subscript is Fortran's first."""
        b, axes = array.builder, reversed(range(len(extents)))
        dims = (Dim(x, n, b(1), axis) for x, n, axis in zip(lowers, extents, axes, strict=True))
        return Place(array, (b(0),) * len(extents), tuple(dims))

    @property
    def is_in_memref(self) -> bool:
        return is_memref(self.root.type)

    def _has_elements(self, type: Attribute) -> bool:
        return is_memref(self.root.type) and self.root.type.element_type == type

    def address(self, b: Builder) -> Value:
        if self.is_in_memref:
            return address_of(b, self.root, self.at)
        return b.advance(self.root, self.at[0])

    def in_bytes(self, b: Builder) -> Place:
        """The same, with a pointer for its root."""
        if not self.is_in_memref:
            return self
        array = unpack(b, self.root)
        strides = [each * size_of(b, array.element) for each in array.strides]
        dims = (Dim(x.lower, x.extent, strides[x.axis] * x.step) for x in self.dims)
        return Place(array.address(b, self.at), (b(0),), tuple(dims))

    def moved(self, b: Builder, counts: Sequence[Operand]) -> Place:
        """It starts so many elements further in each dimension."""
        at = list(map(b, self.at))
        for dim, count in zip(self.dims, counts, strict=True):
            at[dim.axis] += b(count) * dim.step
        return replace(self, at=tuple(at))

    def element(self, b: Builder, counts: Sequence[Operand]) -> Place:
        return replace(self.moved(b, counts), dims=())

    def part(self, b: Builder, offset: Operand) -> Place:
        """What lies so many bytes into each element."""
        whole = self.in_bytes(b)
        return Place(whole.root, (b(whole.at[0]) + offset,), whole.dims)

    def shaped(self, b: Builder, extents: Sequence[Value], element: Type) -> Place:
        """The contiguous memory from here on, as an array whose bounds start at one."""
        if self.is_in_memref and len(extents) == len(self.dims):
            pairs = list(zip(self.dims, extents, strict=True))
            if all(_is_same(dim.extent, extent) for dim, extent in pairs[:-1]):
                return replace(self, dims=tuple(replace(x, lower=b(1), extent=n) for x, n in pairs))
        dims: list[Dim] = []
        step = self.element_size(b, element)
        for extent in extents:
            step = step * dims[-1].extent if dims else step
            dims.append(Dim(b(1), extent, step))
        return replace(replace(self, dims=()).in_bytes(b), dims=tuple(dims), size=self.size)

    def element_size(self, b: Builder, element: Type) -> Value:
        if self.size is not None and not types.has_fixed_size(element):
            return b(self.size)
        return b(types.size_of(element))

    def from_bounds(self, lowers: Sequence[Value]) -> Place:
        dims = (replace(x, lower=lower) for x, lower in zip(self.dims, lowers, strict=True))
        return replace(self, dims=tuple(dims))

    def count(self, b: Builder) -> Value:
        return b.product(each.extent for each in self.dims)

    def load(self, b: Builder, type: Type) -> Thing:
        if isinstance(type, Box):
            return read_descriptor(b, self.address(b), type)
        if self._has_elements(types.stored(type)):
            return b.load(self.root, *self.at)
        value = b.load(self.address(b), type=types.stored(type))
        return Place.of(value) if isinstance(type, Reference) else value

    def store(self, b: Builder, thing: Thing, type: Type) -> None:
        if isinstance(type, Box):
            address = self.address(b)
            for word, value in zip(_words(type), flatten(b, thing, type), strict=True):
                b.store(b.cast(value, i64) if word else value, b.advance(address, word, i64))
            return
        (value,) = flatten(b, thing, type)
        if self._has_elements(value.type):
            b.store(value, self.root, *self.at)
        else:
            b.store(value, self.address(b))


@dataclass(frozen=True)
class Fixed:
    """A scalar variable that is only read, and so needs no memory."""

    value: Value


Thing = Value | Place | Fixed
"""What a value of FIR is translated to."""


def _is_same(first: Value, second: Value) -> bool:
    if first.known is not None or second.known is not None:
        return first.known == second.known
    return first.ssa is second.ssa


def null(b: Builder) -> Value:
    return b.emit(llvm.ZeroOp(result_types=[POINTER]))


def as_integer(b: Builder, pointer: Operand) -> Value:
    return b.emit(llvm.PtrToIntOp(b(pointer).ssa, i64))


def allocate(
    b: Builder, type: Type, extents: Sequence[Value] = (), name: str | None = None
) -> Place:
    """On the stack. `extents` are an array's, all of them."""
    element = types.element_of(type)
    count = b.cast(b.product(extents), i64)
    if count.known is None and len(extents) > 1 and isinstance(element, types.Number):
        array = b.alloca(memref_of(element.ir, [None] * len(extents)), extents[::-1])
        acc.set_variable_name(cast(Operation, array.ssa.owner), name)
        return Place.in_memref(array, [b(1)] * len(extents), extents)
    op = b.insert(llvm.AllocaOp(count.ssa, types.stored(element), types.layout(element)[1]))
    acc.set_variable_name(op, name)
    return Place.of(b(op.res)).shaped(b, extents, element)


def flat_types(type: Type) -> list[Attribute]:
    """A descriptor is passed as an address, and each dimension's bound, extent and stride."""
    if isinstance(type, Box):
        return [POINTER, *[INDEX] * (3 * types.rank_of(type.target))]
    return [types.stored(type)]


def flatten(b: Builder, thing: Thing, type: Type) -> list[Value]:
    assert not isinstance(thing, Fixed)
    if isinstance(thing, Value):
        return [thing]
    if not isinstance(type, Box):
        return [thing.address(b)]
    place = thing.in_bytes(b)
    numbers = [b(each) for x in place.dims for each in (x.lower, x.extent, x.step)]
    return [place.address(b), *(numbers or [b(0)] * (3 * types.rank_of(type.target)))]


def unflatten(values: Iterator[Value], type: Type) -> Thing:
    """Takes as many values as `flatten` gives."""
    first = next(values)
    if not isinstance(type, Reference | Box):
        return first
    rank = types.rank_of(type.target) if isinstance(type, Box) else 0
    dims = tuple(Dim(next(values), next(values), next(values)) for _ in range(rank))
    return replace(Place.of(first), dims=dims)


def _words(type: Box) -> list[int]:
    return [0, *range(_DIMS, _DIMS + 3 * types.rank_of(type.target))]


def read_descriptor(b: Builder, address: Value, type: Box) -> Place:
    def number(word: int) -> Value:
        return b.cast(b.load(b.advance(address, word, i64), type=i64), INDEX)

    values = [b.load(address, type=POINTER), *map(number, _words(type)[1:])]
    place = unflatten(iter(values), type)
    assert isinstance(place, Place)
    is_open = type.is_polymorphic or not types.has_fixed_size(types.element_of(type.target))
    return replace(place, size=number(1)) if is_open else place
