"""A memref as an address, an offset, sizes and strides.

`unpack` and `pack` go between the two forms with `builtin.unrealized_conversion_cast`, so a pass
can work on addresses while the code around it still has memrefs.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    IntegerType,
    MemRefType,
    NoneAttr,
    UnrealizedConversionCastOp,
    i1,
    i8,
    i64,
)
from xdsl.ir import Attribute

from pragmacc.diagnostics import error
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.types import (
    INDEX,
    POINTER,
    as_memref,
    is_complex,
    is_memref,
    layout_of,
    shape_of,
)


@dataclass(frozen=True)
class Descriptor:
    """The offset and the strides count elements."""

    element: Attribute
    base: Value
    offset: Value
    sizes: Sequence[Value]
    strides: Sequence[Value]

    @staticmethod
    def dense(b: Builder, element: Attribute, base: Operand, sizes: Sequence[Value]) -> Descriptor:
        return Descriptor(element, b(base), b(0), sizes, dense_strides(b, sizes))

    def address(self, b: Builder, indices: Sequence[Operand] = ()) -> Value:
        """Of an element; without indices, of the first."""
        position = b(self.offset)
        for index, stride in zip(indices, self.strides, strict=False):
            position += b(index) * stride
        return b.advance(self.base, position, stored_type(self.element))

    @property
    def members(self) -> list[Value]:
        return [self.base, self.offset, *self.sizes, *self.strides]


def stored_type(type: Attribute) -> Attribute:
    """The LLVM type that memory has for a value of `type`. A truth value takes a byte."""
    if is_memref(type):
        return llvm.LLVMStructType.from_type_list([*map(stored_type, member_types(type))])
    if is_complex(type):
        return llvm.LLVMStructType.from_type_list([type.element_type] * 2)
    return i8 if type == i1 else i64 if type == INDEX else signless(type)


def signless(type: Attribute) -> Attribute:
    """`i32` for `si32` and `ui32`, on which no op computes. Any other type is its own."""
    return IntegerType(type.bitwidth) if isinstance(type, IntegerType) else type


def read(b: Builder, address: Operand, type: Attribute) -> Value:
    """A value of any type, through a pointer."""
    stored = b.load(address, type=stored_type(type))
    if type in (i1, INDEX):
        return stored.differs(0) if type == i1 else b.cast(stored, type)
    return stored if stored.type == type else convert(b, [stored], [type])[0]


def write(b: Builder, value: Operand, address: Operand) -> None:
    source = b(value)
    type = stored_type(source.type)
    if source.type in (i1, INDEX):
        source = b.cast(source, type)
    b.store(source if source.type == type else convert(b, [source], [type])[0], address)


def size_of(b: Builder, type: Attribute) -> int:
    layout = layout_of(type)
    if layout is None:
        raise error(b.position, f"values of type '{type}' cannot be kept in memory")
    return layout[0]


def dense_strides(b: Builder, sizes: Sequence[Value]) -> list[Value]:
    strides = [b(1)] if sizes else []
    for size in reversed(sizes[1:]):
        strides.insert(0, strides[0] * size)
    return strides


def extents(b: Builder, type: MemRefType, dynamic: Sequence[Operand]) -> list[Value]:
    """The type's shape, with these values where it leaves an extent open."""
    given = iter(dynamic)
    return [b(next(given) if extent is None else extent) for extent in shape_of(type)]


def arrangement(
    b: Builder, type: MemRefType, base: Operand, dynamic: Sequence[Operand]
) -> tuple[Descriptor, Value]:
    """Where the elements of a new memref lie, and for how many its block needs room.

    The type's fixed strides stay. The others pack the rest closely around them.
    """
    sizes, fixed = extents(b, type, dynamic), type.get_strides()
    if isinstance(type.layout, NoneAttr) or fixed is None:
        return Descriptor.dense(b, type.element_type, base, sizes), b.product(sizes)
    below, above, strides = b(0), b(0), [b(each or 0) for each in fixed]
    for axis in sorted(range(len(sizes)), key=lambda axis: (fixed[axis] is None, -axis)):
        stride = fixed[axis]
        if stride is None:
            strides[axis] = below + above + 1
        reach = b.max(sizes[axis] - 1, 0) * strides[axis]
        below, above = (below - reach, above) if (stride or 0) < 0 else (below, above + reach)
    offset = below if (given := type.get_offset()) is None else b(given)
    return Descriptor(type.element_type, b(base), offset, sizes, strides), offset + above + 1


def member_types(type: MemRefType) -> list[Attribute]:
    return [POINTER, *[INDEX] * (1 + 2 * type.get_num_dims())]


def convert(b: Builder, values: Sequence[Operand], types: Sequence[Attribute]) -> list[Value]:
    """The same bits under other types."""
    op = b.insert(UnrealizedConversionCastOp.get(b.ssa(values), types))
    return [b(result) for result in op.results]


def pack(b: Builder, descriptor: Descriptor, type: Attribute) -> Value:
    return convert(b, descriptor.members, [type])[0]


def unpack(b: Builder, array: Operand) -> Descriptor:
    """What the type says of sizes and strides becomes constants."""
    value = b(array).ssa
    type, source = as_memref(value.type), value.owner
    if isinstance(source, UnrealizedConversionCastOp) and len(source.inputs) > 1:
        members = [b(member) for member in source.inputs]
    else:
        members = convert(b, [value], member_types(type))
    return from_members(b, type, members)


def from_members(b: Builder, type: MemRefType, members: Sequence[Value]) -> Descriptor:
    def prefer(known: Sequence[int | None], values: Sequence[Value]) -> list[Value]:
        return [value if n is None else b(n) for n, value in zip(known, values, strict=True)]

    base, offset, *rest = members
    rank = type.get_num_dims()
    sizes = prefer(shape_of(type), rest[:rank])
    if isinstance(type.layout, NoneAttr):
        return Descriptor.dense(b, type.element_type, base, sizes)
    strides = type.get_strides()
    if strides is None:
        raise error(b.position, f"the layout of '{type}' is not strided")
    (offset,) = prefer([type.get_offset()], [offset])
    return Descriptor(type.element_type, base, offset, sizes, prefer(strides, rest[rank:]))


def members_address(b: Builder, unranked: Operand) -> Value:
    """A memref without a rank is that rank and the address of its members."""
    return convert(b, [unranked], [i64, POINTER])[1]


def base_of(b: Builder, array: Operand) -> Value:
    """Where the block of a memref begins, with or without a rank."""
    if is_memref(b(array).type):
        return unpack(b, array).base
    return b.load(members_address(b, array), type=POINTER)


def address_of(b: Builder, reference: Operand, indices: Sequence[Operand] = ()) -> Value:
    """Of an element of a memref; a pointer is its own address."""
    value = b(reference)
    return unpack(b, value).address(b, indices) if is_memref(value.type) else value


def view(b: Builder, address: Operand, type: Attribute, dynamic: Sequence[Operand] = ()) -> Value:
    """The memory at `address` as a new memref of this type, or as a pointer."""
    if not is_memref(type):
        return b(address)
    return pack(b, arrangement(b, type, address, dynamic)[0], type)
