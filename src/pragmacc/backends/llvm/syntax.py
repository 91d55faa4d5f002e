"""How LLVM spells types, names and constants."""

import struct

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    f32,
    f64,
)
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from pragmacc.ir.types import bit_width, is_complex, is_integer, is_memref, is_pointer, is_vector
from pragmacc.ir.values import wrap


class Untranslatable(Exception):
    """Says what LLVM has no counterpart for. The translation adds the place."""


_NAMED_TYPES = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "function": "ptr",
    "llvm.void": "void",
    "gpu.async.token": "i64",
    "unranked_memref": "{i64, ptr}",
}


def type_text(type: Attribute) -> str:
    """A memref is its base address, offset, sizes and strides; one without a rank is its rank
    and the address of those. A stream's token is the number of its queue."""
    if is_integer(type):
        return f"i{bit_width(type)}"
    if is_pointer(type):
        return "ptr"
    if is_memref(type):
        return "{ptr, i64" + ", i64" * 2 * type.get_num_dims() + "}"
    if is_complex(type):
        return "{{{0}, {0}}}".format(type_text(type.element_type))
    if is_vector(type) and type.get_num_dims() == 1 and not type.get_num_scalable_dims():
        return f"<{type.get_shape()[0]} x {type_text(type.element_type)}>"
    if isinstance(type, llvm.LLVMArrayType):
        return f"[{type.size.data} x {type_text(type.type)}]"
    if isinstance(type, llvm.LLVMStructType):
        return "{" + ", ".join(map(type_text, type.types)) + "}"
    if type.name in _NAMED_TYPES:
        return _NAMED_TYPES[type.name]
    raise Untranslatable(f"values of type '{type}' are not supported")


def type_suffix(type: Attribute) -> str:
    """As in the names of intrinsics: `f64`, `v8i32`."""
    if is_vector(type):
        return f"v{type.get_shape()[0]}{type_suffix(type.element_type)}"
    return type_text(type) if is_integer(type) else type.name


_ESCAPES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:02X}"
    for byte in range(256)
]


def quoted(data: bytes | str) -> str:
    raw = data.encode(errors="surrogateescape") if isinstance(data, str) else data
    return '"' + "".join(map(_ESCAPES.__getitem__, raw)) + '"'


def number_text(value: object, type: Attribute) -> str:
    if is_complex(type):
        assert isa(value, tuple[float, float])
        return _members([(part, type.element_type) for part in value], "{}")
    assert isinstance(value, int | float)
    if is_integer(type):
        return str(wrap(int(value), bit_width(type)))
    if type in (f32, f64):
        return "0x" + struct.pack(">d", value).hex().upper()
    if type_text(type) == "half":
        return "0xH" + struct.pack(">e", value).hex().upper()
    return "0xR" + struct.pack(">f", value)[:2].hex().upper()


def constant_text(value: Attribute, type: Attribute) -> str:
    if isa(value, IntegerAttr) or isa(value, FloatAttr):
        return number_text(value.value.data, type)
    if isa(value, ArrayAttr[FloatAttr]) and is_complex(type):
        return number_text(tuple(part.value.data for part in value), type)
    if isinstance(value, StringAttr | BytesAttr):
        return "c" + quoted(value.data)
    if isa(value, DenseIntOrFPElementsAttr):
        return _elements(list(value.get_values()), type)
    raise Untranslatable(f"the constant '{value}' is not supported")


def _elements(values: list[object], type: Attribute) -> str:
    if is_vector(type):
        return _members([(value, type.element_type) for value in values], "<>")
    if not isinstance(type, llvm.LLVMArrayType):
        return number_text(values[0], type)
    step = len(values) // max(type.size.data, 1)
    rows = [values[index * step : (index + 1) * step] for index in range(type.size.data)]
    return "[" + ", ".join(f"{type_text(type.type)} {_elements(r, type.type)}" for r in rows) + "]"


def _members(members: list[tuple[object, Attribute]], brackets: str) -> str:
    listed = ", ".join(f"{type_text(type)} {number_text(value, type)}" for value, type in members)
    return brackets[0] + listed + brackets[1]
