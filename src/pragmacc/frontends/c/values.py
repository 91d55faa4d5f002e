"""C's values in IR: conversions (C17 6.3) and operators (6.5)."""

import ctypes
from dataclasses import dataclass

from xdsl.dialects import arith, complex, llvm
from xdsl.dialects.builtin import IntegerType, i1, i8, i64

from pragmacc.diagnostics import error, note
from pragmacc.frontends.c import types
from pragmacc.frontends.c.types import (
    Array,
    Complex,
    Float,
    Int,
    Pointer,
    Record,
    Type,
    Unsupported,
    Void,
    cell_of,
)
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.types import POINTER

COMPARISONS = {"<": "ult", "<=": "ule", ">": "ugt", ">=": "uge", "==": "eq", "!=": "ne"}
_UNSIGNED = {"/": arith.DivUIOp, "%": arith.RemUIOp, ">>": arith.ShRUIOp}
_NEVER_WRAPPING = {"+": arith.AddiOp, "-": arith.SubiOp, "*": arith.MuliOp}
_NSW = arith.IntegerOverflowAttr([arith.IntegerOverflowFlag.NSW])


@dataclass(frozen=True)
class Typed:
    """The value of a structure is the address of memory that holds it."""

    value: Value
    type: Type
    wide: Value | None = None
    """The same integer in 64 bits, if that is at hand."""


def nothing(b: Builder) -> Typed:
    return Typed(b(0), types.VOID)


def require_supported(b: Builder, type: Type) -> None:
    if isinstance(type, Unsupported):
        advice = [note("use double")] if "long double" in type.spelling else []
        raise error(b.position, f"device code cannot compute with '{type.spelling}'", *advice)


def number(b: Builder, value: int | float, type: Type) -> Typed:
    require_supported(b, type)
    return Typed(b(value, type.ir), type)


class _LongDouble(ctypes.c_longdouble):
    """ctypes rounds a result of its own class to a Python float, but not one of a subclass."""


def long_double(b: Builder, literal: str) -> Typed:
    """With all its bits, where libclang would give the nearest `double`."""
    read = ctypes.CFUNCTYPE(_LongDouble, ctypes.c_char_p, ctypes.c_void_p)(
        ("strtold", ctypes.CDLL(None))
    )
    bits = int.from_bytes(bytes(read(literal.encode(), None))[:10], "little")
    type = types.LONG_DOUBLE
    return Typed(b.emit(arith.BitcastOp(b(bits, IntegerType(80)).ssa, type.ir)), type)


def from_truth(b: Builder, truth: Value) -> Typed:
    return Typed(b.cast(truth, types.INT.ir), types.INT)


def truth_of(b: Builder, x: Typed) -> Value:
    owner = x.value.ssa.owner if x.value.known is None else None
    if isinstance(owner, arith.ExtUIOp) and owner.input.type == i1:
        return b(owner.input)
    return compare(b, "!=", x, convert(b, number(b, 0, types.INT), x.type))


def widened(b: Builder, x: Typed) -> Value:
    """An integer or an address in 64 bits."""
    if isinstance(x.type, Pointer):
        return b.emit(llvm.PtrToIntOp(x.value.ssa, i64))
    assert isinstance(x.type, Int), x.type
    return x.wide or b.cast(x.value, i64, unsigned=not x.type.signed)


def parts(b: Builder, x: Typed) -> tuple[Value, Value]:
    if isinstance(x.type, Complex):
        return b.emit(complex.ReOp(x.value.ssa)), b.emit(complex.ImOp(x.value.ssa))
    return x.value, b(0, x.value.type)


def of_parts(b: Builder, real: Value, imaginary: Value, type: Type) -> Typed:
    return Typed(b.emit(complex.CreateOp(real.ssa, imaginary.ssa, type.ir)), type)  # pyright: ignore[reportArgumentType]


def convert(b: Builder, x: Typed, to: Type) -> Typed:
    """libclang gives a parameter its type before it decays, so an array stands for a pointer."""
    require_supported(b, to)
    if isinstance(to, Void):
        return nothing(b)
    if isinstance(x.type, Void):
        raise error(b.position, "this has no value in device code")
    if x.type == to or isinstance(to, Record | Array):
        return x
    if to == types.BOOL:
        return Typed(b.cast(truth_of(b, x), i8), to)
    match x.type, to:
        case Pointer(), Pointer():
            return Typed(x.value, to)
        case Pointer(), _:
            return convert(b, Typed(widened(b, x), types.SIZE), to)
        case _, Pointer() if x.value.known == 0:
            return Typed(b.emit(llvm.ZeroOp(result_types=[POINTER])), to)
        case _, Pointer():
            return Typed(b.emit(llvm.IntToPtrOp(widened(b, x).ssa)), to)
        case Complex(), Complex():
            real, imaginary = (b.cast(each, to.part.ir) for each in parts(b, x))
            return of_parts(b, real, imaginary, to)
        case Complex(), _:
            return convert(b, Typed(parts(b, x)[0], x.type.part), to)
        case _, Complex():
            return of_parts(b, *parts(b, convert(b, x, to.part)), to)
        case Int(), Int(bits=64):
            return Typed(widened(b, x), to)
        case _:
            integer = x.type if isinstance(x.type, Int) else to
            unsigned = isinstance(integer, Int) and not integer.signed
            return Typed(b.cast(x.value, to.ir, unsigned=unsigned), to)


def cells_in(b: Builder, type: Type) -> Value:
    """How many times `cell_of` it a type holds."""
    if not isinstance(type, Array) or type.size is not None:
        return b(1, i64)
    if type.cells is None:
        advice = note("declare the array or the pointer with its lengths, not through a typedef")
        raise error(b.position, "the size of this array is not known here", advice)
    return b(type.cells)


def bytes_in(b: Builder, type: Type) -> Value:
    return cells_in(b, type) * (1 if isinstance(type, Void) else cell_of(type).size or 0)


def advance(b: Builder, pointer: Typed, count: Value) -> Typed:
    assert isinstance(pointer.type, Pointer)
    element = pointer.type.element
    cell = i8 if isinstance(element, Void) else cell_of(element).ir
    cells = without_wrapping(b, "*", count, cells_in(b, element))
    return Typed(b.advance(pointer.value, cells, cell), pointer.type)


def without_wrapping(b: Builder, operator: str, x: Value, y: Value) -> Value:
    """Signed overflow is undefined, and saying so lets loops be counted and addresses be linear."""
    is_trivial = y.known == int(operator == "*") or (x.known is not None and y.known is not None)
    if is_trivial or operator not in _NEVER_WRAPPING:
        return b.apply(operator, x, y)
    return b.emit(_NEVER_WRAPPING[operator](x.ssa, y.ssa, overflow=_NSW))


def compare(b: Builder, operator: str, x: Typed, y: Typed) -> Value:
    if isinstance(x.type, Pointer) or isinstance(y.type, Pointer):
        return b.test(COMPARISONS[operator], widened(b, x), widened(b, y))
    type = x.type if x.type == y.type else types.common(x.type, y.type)
    left, right = convert(b, x, type).value, convert(b, y, type).value
    if isinstance(type, Complex):
        return b.emit(
            (complex.EqualOp if operator == "==" else complex.NotEqualOp)(left.ssa, right.ssa)
        )
    if isinstance(type, Int) and not type.signed and operator not in ("==", "!="):
        return b.test(COMPARISONS[operator], left, right)
    return b.compare(operator, left, right)


def operand_types(operator: str, left: Type, right: Type) -> tuple[Type, Type]:
    """What an arithmetic operator converts its operands to. A real stays one beside a complex."""
    if isinstance(left, Pointer) or isinstance(right, Pointer):
        return left, right
    type = types.promoted(left) if operator in ("<<", ">>") else types.common(left, right)
    if isinstance(type, Complex) and operator in "*/" and not isinstance(right, Complex):
        return type, type.part
    return type, type


def arithmetic(b: Builder, operator: str, x: Typed, y: Typed, *, wraps: bool = False) -> Typed:
    if (
        operator in "+*"
        and isinstance(y.type, Pointer | Complex)
        and type(x.type) is not type(y.type)
    ):
        x, y = y, x
    if isinstance(x.type, Pointer):
        if isinstance(y.type, Pointer):
            return Typed((widened(b, x) - widened(b, y)) / bytes_in(b, x.type.element), types.LONG)
        return advance(b, x, widened(b, y) if operator == "+" else -widened(b, y))
    kind, other = operand_types(operator, x.type, y.type)
    x, y = convert(b, x, kind), convert(b, y, other)
    if isinstance(kind, Complex) and isinstance(other, Float):
        real, imaginary = (b.apply(operator, each, y.value) for each in parts(b, x))
        return of_parts(b, real, imaginary, kind)
    if isinstance(kind, Int) and not kind.signed and operator in _UNSIGNED:
        return Typed(b.emit(_UNSIGNED[operator](x.value.ssa, y.value.ssa)), kind)
    if isinstance(kind, Int) and kind.signed and not wraps:
        return Typed(without_wrapping(b, operator, x.value, y.value), kind)
    return Typed(b.apply(operator, x.value, y.value), kind)


def negate(b: Builder, x: Typed) -> Typed:
    is_complex = isinstance(x.type, Complex)
    return Typed(b.emit(complex.NegOp(x.value.ssa)) if is_complex else -x.value, x.type)


def complement(b: Builder, x: Typed) -> Typed:
    is_complex = isinstance(x.type, Complex)
    return Typed(b.emit(complex.ConjOp(x.value.ssa)) if is_complex else ~x.value, x.type)
