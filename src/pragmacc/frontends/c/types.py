"""C's types, with their layout and the IR type that holds each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ComplexType, IntegerType, f16, f32, f64
from xdsl.ir import Attribute, SSAValue

from pragmacc.ir.types import F80, POINTER


@dataclass(frozen=True)
class Type:
    @property
    def size(self) -> int | None:
        """In bytes; None if it is not known when compiling."""
        return None

    @property
    def alignment(self) -> int:
        return self.size or 1

    @property
    def ir(self) -> Attribute:
        raise NotImplementedError


@dataclass(frozen=True)
class Void(Type):
    """Also the type of a function. Pointers to either step by bytes."""

    is_function: bool = False


@dataclass(frozen=True)
class Unsupported(Type):
    """Device code can point at it, and a clause can copy it."""

    spelling: str
    bytes: int | None

    @property
    def size(self) -> int | None:
        return self.bytes

    @property
    def ir(self) -> Attribute:
        return _words(self.bytes or 0, 1)


@dataclass(frozen=True)
class Scalar(Type):
    @property
    def spelling(self) -> str:
        """A C type with this representation."""
        raise NotImplementedError


@dataclass(frozen=True)
class Int(Scalar):
    bits: int
    signed: bool = True
    is_bool: bool = False

    @property
    def size(self) -> int:
        return self.bits // 8

    @property
    def ir(self) -> Attribute:
        return IntegerType(self.bits)

    @property
    def spelling(self) -> str:
        name = {8: "char", 16: "short", 32: "int", 64: "long", 128: "__int128"}[self.bits]
        return "_Bool" if self.is_bool else f"{'un' * (not self.signed)}signed {name}"


@dataclass(frozen=True)
class Float(Scalar):
    bits: int

    @property
    def size(self) -> int:
        return 16 if self.bits == 80 else self.bits // 8

    @property
    def ir(self) -> Attribute:
        return {16: f16, 32: f32, 64: f64, 80: F80}[self.bits]

    @property
    def spelling(self) -> str:
        return {16: "_Float16", 32: "float", 64: "double", 80: "long double"}[self.bits]


@dataclass(frozen=True)
class Complex(Scalar):
    part: Float

    @property
    def size(self) -> int:
        return 2 * self.part.size

    @property
    def alignment(self) -> int:
        return self.part.size

    @property
    def ir(self) -> Attribute:
        return ComplexType(self.part.ir)  # pyright: ignore[reportArgumentType, reportUnknownVariableType]

    @property
    def spelling(self) -> str:
        return f"_Complex {self.part.spelling}"


@dataclass(frozen=True)
class Pointer(Scalar):
    element: Type

    @property
    def size(self) -> int:
        return 8

    @property
    def ir(self) -> Attribute:
        return POINTER

    @property
    def spelling(self) -> str:
        return "const volatile void *"


@dataclass(frozen=True)
class Array(Type):
    element: Type
    length: int | None
    is_variable: bool = False
    """Whether an expression gives its length at run time."""
    cells: SSAValue | None = None
    """Where its size is not constant: how many times `cell_of` it holds, once that is known."""

    @property
    def size(self) -> int | None:
        each = self.element.size
        return None if self.length is None or each is None else self.length * each

    @property
    def alignment(self) -> int:
        return self.element.alignment

    @property
    def ir(self) -> Attribute:
        return llvm.LLVMArrayType(self.length or 0, self.element.ir)


@dataclass(frozen=True)
class Field:
    name: str
    """Empty for padding bits, and for a member whose own members count as the record's."""
    type: Type
    bit_offset: int
    bit_width: int | None

    @property
    def offset(self) -> int:
        return self.bit_offset // 8


@dataclass(frozen=True)
class Record(Type):
    """A structure or a union. Members are reached by their offsets, so the IR type has none."""

    spelling: str
    is_union: bool
    bytes: int | None
    align: int
    offset: int
    """Where the text defines it."""
    read_fields: Callable[[], list[Field]] = field(repr=False, compare=False)

    @cached_property
    def fields(self) -> list[Field]:
        return self.read_fields()

    @property
    def size(self) -> int | None:
        return self.bytes

    @property
    def alignment(self) -> int:
        return self.align

    @property
    def ir(self) -> Attribute:
        return _words(self.bytes or 0, min(self.align, 8))

    def path_to(self, name: str) -> list[Field]:
        """The member, after the anonymous ones that it is inside; empty if there is none."""
        for each in self.fields:
            if each.name == name:
                return [each]
            if (
                not each.name
                and isinstance(each.type, Record)
                and (rest := each.type.path_to(name))
            ):
                return [each, *rest]
        return []


VOID, BOOL, INT, LONG, SIZE = Void(), Int(8, False, True), Int(32), Int(64), Int(64, False)
DOUBLE, LONG_DOUBLE = Float(64), Float(80)


def _words(size: int, word: int) -> Attribute:
    return llvm.LLVMStructType.from_type_list(
        [llvm.LLVMArrayType(size // word, IntegerType(8 * word))]
    )


def cell_of(type: Type) -> Type:
    """The largest part of an array whose size is constant; any other type is its own."""
    return cell_of(type.element) if isinstance(type, Array) and type.size is None else type


def innermost(type: Type) -> Type:
    return innermost(type.element) if isinstance(type, Array) else type


def is_variably_modified(type: Type) -> bool:
    if isinstance(type, Array) and type.is_variable:
        return True
    return isinstance(type, Array | Pointer) and is_variably_modified(type.element)


def promoted(type: Type) -> Type:
    return INT if isinstance(type, Int) and type.bits < 32 else type


def common(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions (C17 6.3.1.8)."""
    both = (promoted(left), promoted(right))
    reals = [each.part if isinstance(each, Complex) else each for each in both]
    if floats := [each for each in reals if isinstance(each, Float)]:
        real = max(floats, key=lambda each: each.bits)
        return Complex(real) if any(isinstance(each, Complex) for each in both) else real
    return max(both, key=lambda each: (each.size, isinstance(each, Int) and not each.signed))
