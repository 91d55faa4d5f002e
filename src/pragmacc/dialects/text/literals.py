"""Numbers between their text and their attributes, by MLIR's rules."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from xdsl.dialects import builtin
from xdsl.ir import Attribute

from pragmacc.dialects.text.verbatim import VerbatimAttr, is_too_wide

_MAX_DENSE_BYTES = 2**31
_DIGITS = {"f64": 17, "f32": 9, "f16": 5, "bf16": 4}
"""How many digits MLIR prints where six are too few."""


@dataclass
class LiteralError(Exception):
    message: str
    start: int


class Literal(NamedTuple):
    """A number as written, before its type is known."""

    text: str
    negative: bool
    start: int

    def value(self, type: Attribute) -> int | float:
        if isinstance(type, builtin.IntegerType | builtin.IndexType):
            return self._integer(type)  # pyright: ignore[reportUnknownArgumentType]
        if isinstance(type, builtin.AnyFloat):
            return self._float(type)
        raise LiteralError("numeric literal not valid for specified type", self.start)

    def _integer(self, type: builtin.IntegerType | builtin.IndexType) -> int:
        if self.text in ("true", "false"):
            if type != builtin.i1 or self.negative:
                raise LiteralError("expected i1 type for 'true' or 'false' values", self.start)
            return -(self.text == "true")
        if "." in self.text:
            raise LiteralError("floating point value not valid for specified type", self.start)
        fits = len(self.text) < 4000  # Python reads no more digits.
        value = int(self.text, 16 if "x" in self.text else 10) if fits else 0
        value = -value if self.negative else value
        if isinstance(type, builtin.IndexType):
            normal = value if -(2**63) <= value < 2**63 else None
        else:
            normal = type.normalized_value(value)
        if normal is None or not fits:
            raise LiteralError("integer constant out of range for attribute", self.start)
        return normal

    def _float(self, type: builtin.AnyFloat) -> float:
        if is_too_wide(type):
            raise LiteralError(f"this constant of type {type} is not supported", self.start)
        if "." in self.text:
            return _rounded(-float(self.text) if self.negative else float(self.text), type)
        if "x" not in self.text:
            message = "unexpected decimal integer literal for a floating point value"
            raise LiteralError(f"{message}; add a trailing dot", self.start)
        if self.negative:
            message = "hexadecimal float literal should not have a leading minus"
            raise LiteralError(message, self.start)
        bits = int(self.text, 16)
        if bits.bit_length() > type.bitwidth:
            raise LiteralError("hexadecimal float constant out of range for type", self.start)
        return next(type.iter_unpack(bits.to_bytes(type.compile_time_size, "little")))


def _rounded(value: float, type: builtin.AnyFloat) -> float:
    try:
        return type.round(value)
    except OverflowError:
        return math.copysign(math.inf, value)


def scalar_attribute(literal: Literal, type: Any) -> Attribute:
    if type is None:
        type = builtin.f64 if "." in literal.text else builtin.i64
    if isinstance(type, builtin.AnyFloat) and is_too_wide(type) and {".", "x"} & {*literal.text}:
        return VerbatimAttr(builtin.StringAttr("-" * literal.negative + literal.text), type)
    value = literal.value(type)
    if isinstance(value, int):
        return builtin.IntegerAttr[Any](value, type)
    return builtin.FloatAttr[Any](value, type)


def dense_attribute(given: Sequence[Literal] | str, type: Any, start: int) -> Attribute:
    """From one literal for each element or one for all, or from their bytes in hexadecimal."""
    element = type.element_type
    size, count = element.compile_time_size, math.prod(type.get_shape())
    if size * count > _MAX_DENSE_BYTES:
        raise LiteralError("a dense literal may hold at most 2 GiB", start)
    if isinstance(given, str):
        if not given.startswith("0x"):
            raise LiteralError("expected string containing hex digits starting with `0x`", start)
        data = bytes.fromhex(given[2:])
    else:
        part: Any = element.element_type if element.name == "complex" else element
        data = part.pack([each.value(part) for each in given])
    if len(data) not in (size, size * count):
        raise LiteralError(f"elements data size is invalid for provided type: {type}", start)
    data = data * count if len(data) == size else data
    return builtin.DenseIntOrFPElementsAttr[Any](type, builtin.BytesAttr(data))


def float_text(value: float, type: builtin.AnyFloat) -> str:
    """Six digits if they give the value back, else all its digits, else its bits."""
    if math.isfinite(value):
        short = f"{value:.5e}".replace("e", "0e")
        if _rounded(float(short), type) == value:
            return short
        if "." in (full := _all_digits(value, _DIGITS.get(type.name, 17))):
            return full
    return f"0x{type.pack((value,))[::-1].hex().upper()}"


def _all_digits(value: float, precision: int) -> str:
    mantissa, _, exponent = f"{abs(value):.{precision - 1}e}".partition("e")
    digits, lead = mantissa.replace(".", "").rstrip("0"), int(exponent)
    sign, zeros = "-" * (value < 0), lead + 1 - len(digits)
    if lead < -3 or zeros > 3 or (zeros >= 0 and lead >= precision):
        return f"{sign}{digits[0]}.{digits[1:] or '0'}E{lead:+}"
    if zeros >= 0:
        return sign + digits + "0" * zeros
    if lead < 0:
        return f"{sign}0.{'0' * (-lead - 1)}{digits}"
    return f"{sign}{digits[: lead + 1]}.{digits[lead + 1 :]}"
