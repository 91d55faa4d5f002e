"""Facts about the types of the kernel language."""

import math
from collections.abc import Sequence
from typing import TypeGuard

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AnyFloat,
    ComplexType,
    Float80Type,
    IndexType,
    IntegerType,
    MemRefType,
    UnrankedMemRefType,
    VectorType,
)
from xdsl.ir import Attribute

INDEX = IndexType()
POINTER = llvm.LLVMPointerType()
F80 = Float80Type()
"""C's `long double` on x86-64, the only machine that has it. xDSL has no constants of it."""


def is_integer(type: Attribute) -> TypeGuard[IntegerType | IndexType]:
    return isinstance(type, IntegerType | IndexType)


def is_float(type: Attribute) -> TypeGuard[AnyFloat]:
    return isinstance(type, AnyFloat)


def is_complex(type: Attribute) -> TypeGuard[ComplexType]:
    return isinstance(type, ComplexType)


def is_vector(type: Attribute) -> TypeGuard[VectorType]:
    return isinstance(type, VectorType)


def lane_type(type: Attribute) -> Attribute:
    """A vector's element; any other type is its own."""
    return type.element_type if is_vector(type) else type


def with_lanes_of(pattern: Attribute, element: Attribute) -> Attribute:
    return VectorType(element, pattern.get_shape()) if is_vector(pattern) else element


def is_number(type: Attribute) -> bool:
    return is_integer(type) or is_float(type) or is_complex(type)


def is_memref(type: Attribute) -> TypeGuard[MemRefType]:
    """A memref of known rank."""
    return isinstance(type, MemRefType)


def is_pointer(type: Attribute) -> TypeGuard[llvm.LLVMPointerType]:
    return isinstance(type, llvm.LLVMPointerType)


def is_reference(type: Attribute) -> bool:
    """Whether a value of this type points at memory."""
    return isinstance(type, MemRefType | UnrankedMemRefType | llvm.LLVMPointerType)


def as_memref(type: Attribute) -> MemRefType:
    assert is_memref(type), type
    return type


def shape_of(type: MemRefType) -> list[int | None]:
    """The extents, with None for each that is known only at run time."""
    return [None if extent == DYNAMIC_INDEX else extent for extent in type.get_shape()]


def memref_of(element: Attribute, shape: Sequence[int | None] = ()) -> MemRefType:
    return MemRefType(element, [DYNAMIC_INDEX if each is None else each for each in shape])


def bit_width(type: Attribute) -> int:
    """Of an integer or a float. `index` has 64 bits."""
    if isinstance(type, IndexType):
        return 64
    assert isinstance(type, IntegerType | AnyFloat), type
    return type.bitwidth


def layout_of(type: Attribute) -> tuple[int, int] | None:
    """Size and alignment in bytes, as C has them on 64-bit machines; None if it has no layout."""
    if is_integer(type) or is_float(type):
        size = _power_of_two_above(math.ceil(bit_width(type) / 8))
        return size, min(size, 16)
    if is_pointer(type):
        return 8, 8
    if is_memref(type):
        return 8 * (2 + 2 * type.get_num_dims()), 8
    if is_complex(type) and (part := layout_of(type.element_type)):
        return 2 * part[0], part[1]
    if is_vector(type) and (lane := layout_of(type.element_type)):
        size = _power_of_two_above(lane[0] * math.prod(type.get_shape()))
        return size, size
    if isinstance(type, llvm.LLVMArrayType) and (element := layout_of(type.type)):
        return element[0] * type.size.data, element[1]
    if isinstance(type, llvm.LLVMStructType):
        size, alignment = 0, 1
        for member in type.types:
            if (field := layout_of(member)) is None:
                return None
            size = round_up(size, field[1]) + field[0]
            alignment = max(alignment, field[1])
        return round_up(size, alignment), alignment
    return None


def round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


def _power_of_two_above(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()
