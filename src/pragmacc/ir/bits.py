"""A value as the integer, or the 64-bit words, that its bytes make."""

from collections.abc import Sequence

from xdsl.dialects import arith, llvm
from xdsl.dialects.builtin import IntegerType, i64
from xdsl.ir import Attribute

from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import read, signless, size_of, write
from pragmacc.ir.types import is_float, is_integer, is_pointer


def fits_a_word(b: Builder, type: Attribute) -> bool:
    is_plain = (is_integer(type) and signless(type) == type) or is_float(type) or is_pointer(type)
    return is_plain and size_of(b, type) <= 8


def to_bits(b: Builder, value: Operand) -> Value:
    """An integer, float or pointer as an integer of its size in memory."""
    source = b(value)
    type = IntegerType(8 * size_of(b, source.type))
    if is_pointer(source.type):
        return b.emit(llvm.PtrToIntOp(source.ssa, i64))
    if is_float(source.type):
        return b.emit(arith.BitcastOp(source.ssa, type))
    return b.cast(source, type, unsigned=True)


def from_bits(b: Builder, bits: Operand, type: Attribute) -> Value:
    if is_pointer(type):
        return b.emit(llvm.IntToPtrOp(b(bits).ssa))
    return b.emit(arith.BitcastOp(b(bits).ssa, type)) if is_float(type) else b.cast(bits, type)


def to_words(b: Builder, value: Operand) -> list[Value]:
    """Any value. One of several words goes through a stack slot, which LLVM removes again."""
    if fits_a_word(b, b(value).type):
        return [b.cast(to_bits(b, value), i64, unsigned=True)]
    count = b.ceil_div(size_of(b, b(value).type), 8).known or 0
    cell = slots(b, [0] * count)
    write(b, value, cell)
    return [b.load(b.advance(cell, index, i64), type=i64) for index in range(count)]


def from_words(b: Builder, words: Sequence[Operand], type: Attribute) -> Value:
    if fits_a_word(b, type):
        return from_bits(b, b.cast(words[0], IntegerType(8 * size_of(b, type))), type)
    return read(b, slots(b, words), type)


def slots(b: Builder, values: Sequence[Operand]) -> Value:
    """The address of a structure on the stack, with each value in the low bytes of a word."""
    start = b.emit(llvm.AllocaOp(b(len(values), i64).ssa, i64, 16))
    for index, value in enumerate(values):
        write(b, value, b.advance(start, index, i64))
    return start
