"""Python's operators on vectors, which write LLVM's text as they go.

Nothing here carries a fast-math flag, so LLVM rounds each step as it is written.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction


@dataclass(frozen=True)
class Format:
    """A binary floating-point format."""

    name: str
    width: int
    precision: int
    packing: str

    @property
    def fraction_bits(self) -> int:
        return self.precision - 1

    @property
    def exponent_bits(self) -> int:
        return self.width - self.precision

    @property
    def bias(self) -> int:
        return 2 ** (self.exponent_bits - 1) - 1

    def rounded(self, number: float) -> float:
        return struct.unpack(self.packing, struct.pack(self.packing, number))[0]

    def split(self, number: Fraction, *lengths: int) -> list[float]:
        """Terms that add up to `number`: one of each length in bits, and then the rest."""
        terms: list[float] = []
        for length in (*lengths, self.precision):
            unit = Fraction(2) ** (math.frexp(number)[1] - length)
            terms.append(float(round(number / unit) * unit))
            number -= Fraction(terms[-1])
        return terms


FLOAT, DOUBLE = Format("float", 32, 24, "f"), Format("double", 64, 53, "d")


@dataclass
class Code:
    """The body of one function."""

    format: Format
    lanes: int
    features: frozenset[str]
    """Of the CPU, by LLVM's names."""
    needs: dict[str, str]
    """The text that defines each symbol of the module."""
    lines: list[str] = field(default_factory=list[str])

    @property
    def has_fma(self) -> bool:
        return not self.features.isdisjoint(("fma", "neon"))

    def emit(self, element: str, text: str, lanes: int | None = None) -> Vector:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return Vector(self, element, lanes or self.lanes, name)

    def define(
        self, name: str, function: Callable[..., Vector], *, lanes: int, arity: int = 1
    ) -> str:
        """The symbol of another function, which the module defines once and LLVM inlines."""
        symbol = f"@vector.{name}.{lanes}.{self.format.name}"
        if symbol not in self.needs:
            code = replace(self, lanes=lanes, lines=[])
            parameters = [Vector(code, self.format.name, lanes, f"%x{i}") for i in range(arity)]
            result = function(*parameters)
            head = f"{result.type} {symbol}({', '.join(map(str, parameters))})"
            body = "\n  ".join(["entry:", *code.lines, f"ret {result}"])
            self.needs[symbol] = f"define internal {head} alwaysinline nounwind {{\n{body}\n}}"
        return symbol

    def constant(self, number: float) -> Vector:
        digits = struct.pack(">d", self.format.rounded(number)).hex()
        return Vector(self, self.format.name, self.lanes, f"splat ({self.format.name} 0x{digits})")


def _operator(for_floats: str, for_integers: str = "") -> Callable[[Vector, Operand], Vector]:
    def apply(left: Vector, right: Operand) -> Vector:
        instruction = for_floats if left.is_float else for_integers
        element = "i1" if "cmp" in instruction else left.element
        return left.code.emit(element, f"{instruction} {left}, {left.like(right).name}")

    return apply


@dataclass(frozen=True)
class Vector:
    """Floats, their bits, or a mask. A comparison with NaN is false."""

    code: Code
    element: str
    lanes: int
    name: str

    @property
    def type(self) -> str:
        return f"<{self.lanes} x {self.element}>"

    @property
    def format(self) -> Format:
        return self.code.format

    @property
    def is_float(self) -> bool:
        return self.element == self.format.name

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    def like(self, other: Operand) -> Vector:
        if isinstance(other, Vector):
            return other
        if self.is_float:
            return self.code.constant(other)
        return Vector(self.code, self.element, self.lanes, f"splat ({self.element} {other})")

    __add__ = __radd__ = _operator("fadd", "add")
    __sub__ = _operator("fsub", "sub")
    __mul__ = __rmul__ = _operator("fmul")
    __truediv__ = _operator("fdiv")
    __and__ = _operator("", "and")
    __or__ = _operator("", "or")
    __xor__ = _operator("", "xor")
    __lshift__ = _operator("", "shl")
    __rshift__ = _operator("", "lshr")
    __lt__ = _operator("fcmp olt", "icmp slt")
    __gt__ = _operator("fcmp ogt", "icmp sgt")
    equals = _operator("fcmp oeq", "icmp eq")

    def __rsub__(self, other: float) -> Vector:
        return self.like(other) - self

    def __rtruediv__(self, other: float) -> Vector:
        return self.like(other) / self

    def __neg__(self) -> Vector:
        return self.code.emit(self.element, f"fneg {self}")

    def __invert__(self) -> Vector:
        return self ^ -1

    def __abs__(self) -> Vector:
        return intrinsic("fabs", self)

    def bits(self) -> Vector:
        return self._cast(f"i{self.format.width}")

    def as_float(self) -> Vector:
        return self._cast(self.format.name)

    def _cast(self, element: str) -> Vector:
        return self.code.emit(element, f"bitcast {self} to <{self.lanes} x {element}>")

    def shuffle(self, lanes: range, following: Vector | None = None) -> Vector:
        """These lanes of the vector and the one that follows it, which is zeros by default."""
        second = following or f"{self.type} zeroinitializer"
        listed = ", ".join(f"i32 {min(lane, 2 * self.lanes - 1)}" for lane in lanes)
        text = f"shufflevector {self}, {second}, <{len(lanes)} x i32> <{listed}>"
        return self.code.emit(self.element, text, len(lanes))


Operand = Vector | float


def intrinsic(name: str, first: Vector, *others: Operand) -> Vector:
    arguments = ", ".join(str(first.like(each)) for each in (first, *others))
    symbol = f"@llvm.{name}.v{first.lanes}f{first.format.width}"
    return first.code.emit(first.element, f"call {first.type} {symbol}({arguments})")


def select(mask: Vector, chosen: Operand, otherwise: Operand) -> Vector:
    code = mask.code
    yes, no = (x if isinstance(x, Vector) else code.constant(x) for x in (chosen, otherwise))
    return code.emit(yes.element, f"select {mask}, {yes}, {no}")
