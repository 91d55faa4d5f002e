"""What an lvalue designates, and how it is read and written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

from xdsl.dialects import llvm
from xdsl.dialects.builtin import IntegerType, UnitAttr, i64

from pragmacc.diagnostics import error
from pragmacc.dialects import acc
from pragmacc.frontends.c.types import (
    Array,
    Field,
    Int,
    Pointer,
    Record,
    Scalar,
    Type,
    cell_of,
    innermost,
)
from pragmacc.frontends.c.values import (
    Typed,
    cells_in,
    convert,
    number,
    of_parts,
    parts,
    require_supported,
)
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.marks import Mark

_MOST_UNROLLED = 32
"""An aggregate with more scalars is copied by a loop."""


@dataclass(frozen=True)
class Place(ABC):
    type: Type

    @abstractmethod
    def load(self, b: Builder) -> Typed: ...

    def store(self, b: Builder, x: Typed) -> None:
        """`x` has the place's type."""
        raise error(b.position, "this cannot be changed here")


@dataclass(frozen=True)
class Fixed(Place):
    """A variable that does not change where it is in scope, and so needs no memory."""

    value: Typed

    def load(self, b: Builder) -> Typed:
        return self.value


def fixed(value: Typed) -> Fixed:
    return Fixed(value.type, value)


@dataclass(frozen=True)
class Memory(Place):
    address: Value
    is_packed: bool = False
    is_volatile: bool = False

    def load(self, b: Builder) -> Typed:
        require_supported(b, self.type)
        if isinstance(self.type, Array):
            return Typed(self.address, Pointer(self.type.element))
        if not isinstance(self.type, Scalar):
            return Typed(self.address, self.type)
        op = llvm.LoadOp(self.address.ssa, self.type.ir, 1 if self.is_packed else None)
        if self.is_volatile:
            op.properties["volatile_"] = UnitAttr()
        return Typed(b.emit(op), self.type)

    def store(self, b: Builder, x: Typed) -> None:
        if isinstance(self.type, Scalar):
            alignment = 1 if self.is_packed else None
            b.insert(llvm.StoreOp(x.value.ssa, self.address.ssa, alignment, 0, self.is_volatile))
            return
        source = Memory(self.type, x.value, self.is_packed)
        for offset, piece in _pieces(b, self.type):
            self.part(b, offset, piece).store(b, _moved(source.part(b, offset, piece).load(b)))

    def clear(self, b: Builder) -> None:
        for offset, piece in _pieces(b, self.type):
            self.part(b, offset, piece).store(b, convert(b, number(b, 0, Int(32)), piece))

    def part(self, b: Builder, offset: Value | int, type: Type) -> "Memory":
        return replace(self, type=type, address=b.advance(self.address, offset))

    def member(self, b: Builder, field: Field) -> Place:
        if field.bit_width is not None:
            return BitField(field.type, self, field.bit_offset, field.bit_width)
        natural = field.type.alignment
        is_packed = self.is_packed or self.type.alignment < natural or field.offset % natural != 0
        return replace(self.part(b, field.offset, field.type), is_packed=is_packed)


def _moved(loaded: Typed) -> Typed:
    """It may be padding, or a member that was never set."""
    if isinstance(op := loaded.value.ssa.owner, llvm.LoadOp):
        Mark.MOVED.put(op)
    return loaded


def _scalars(type: Type, offset: int) -> Iterator[tuple[int, Type | None]]:
    """None stands for bytes that have no one type."""
    if isinstance(type, Array):
        for index in range(type.length or 0):
            yield from _scalars(type.element, offset + index * (type.element.size or 0))
    elif isinstance(type, Record) and not type.is_union:
        for field in type.fields:
            is_plain = field.bit_width is None and field.type.alignment <= type.alignment
            yield from _scalars(field.type, offset + field.offset) if is_plain else [(0, None)]
    else:
        yield offset, type if isinstance(type, Scalar) else None


def _pieces(b: Builder, type: Type) -> Iterator[tuple[Value | int, Type]]:
    """Offsets and types that cover an object. The caller's code may come to be in a loop."""
    scalars = [each for each, _ in zip(_scalars(type, 0), range(_MOST_UNROLLED + 1), strict=False)]
    if len(scalars) <= _MOST_UNROLLED and all(piece for _, piece in scalars):
        yield from ((offset, piece) for offset, piece in scalars if piece)
        return
    piece = innermost(type)
    piece = piece if isinstance(piece, Scalar) else Int(8 * min(type.alignment, 8))
    with b.loop(b(0, i64), type.size or 0, piece.size or 1) as offset:
        yield offset, piece


@dataclass(frozen=True)
class BitField(Place):
    """It is read and written by bytes, so as not to touch those of other members."""

    record: Memory
    first: int
    width: int

    def _bytes(self, b: Builder) -> Iterator[tuple[Memory, int]]:
        """Each, with the place of its lowest bit in the field."""
        for byte in range(self.first // 8, (self.first + self.width + 7) // 8):
            yield self.record.part(b, byte, Int(8, False)), 8 * byte - self.first

    def load(self, b: Builder) -> Typed:
        assert isinstance(self.type, Int)
        bits = b(0, i64)
        for byte, shift in self._bytes(b):
            bits |= _shifted(b.cast(byte.load(b).value, i64, unsigned=True), shift)
        spare = 64 - self.width
        bits = (bits << spare) >> spare if self.type.signed else bits & (1 << self.width) - 1
        return Typed(b.cast(bits, self.type.ir), self.type)

    def store(self, b: Builder, x: Typed) -> None:
        bits, i8 = b.cast(x.value, i64), IntegerType(8)
        for byte, shift in self._bytes(b):
            ones = (1 << self.width) - 1
            mask = (ones >> shift if shift > 0 else ones << -shift) & 0xFF
            new = (_moved(byte.load(b)).value & ~mask) | (b.cast(_shifted(bits, -shift), i8) & mask)
            byte.store(b, Typed(new, byte.type))


def _shifted(bits: Value, left: int) -> Value:
    return bits << left if left >= 0 else bits >> -left


@dataclass(frozen=True)
class ComplexPart(Place):
    """`__real__` or `__imag__` of another place."""

    whole: Place
    index: int

    def load(self, b: Builder) -> Typed:
        return Typed(parts(b, self.whole.load(b))[self.index], self.type)

    def store(self, b: Builder, x: Typed) -> None:
        both = list(parts(b, self.whole.load(b)))
        both[self.index] = x.value
        self.whole.store(b, of_parts(b, both[0], both[1], self.whole.type))


def allocate(b: Builder, type: Type, name: str | None = None) -> Memory:
    op = b.insert(llvm.AllocaOp(cells_in(b, type).ssa, cell_of(type).ir, type.alignment))
    acc.set_variable_name(op, name)
    return Memory(type, b(op.res))
