"""FIR's types, read from their text, and what the kernel language has for them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    ComplexType,
    Float80Type,
    Float128Type,
    IntegerType,
    UnregisteredAttr,
    bf16,
    f16,
    f32,
    f64,
    i8,
    i32,
    i64,
)
from xdsl.ir import Attribute, SSAValue

from pragmacc.ir.types import INDEX, POINTER, layout_of, round_up


class Untranslatable(Exception):
    """Says what device code cannot have. Whoever knows the line turns it into an error."""


@dataclass(frozen=True)
class Number:
    """A logical is the integer of its size."""

    ir: Attribute
    is_logical: bool = False


@dataclass(frozen=True)
class Character:
    kind: int
    length: int | None


@dataclass(frozen=True)
class Array:
    element: Type
    extents: tuple[int | None, ...]
    """In Fortran's order: the first varies fastest."""


@dataclass(frozen=True)
class Record:
    """A derived type or a tuple. Where a type points at itself, it has no fields."""

    names: tuple[str, ...]
    fields: tuple[Type, ...]


@dataclass(frozen=True)
class Reference:
    kind: str
    """`heap` for an allocatable, `ptr` for a pointer, and else `ref`."""
    target: Type


@dataclass(frozen=True)
class Box:
    """A descriptor."""

    kind: str
    """As for a `Reference`."""
    target: Type
    is_polymorphic: bool


@dataclass(frozen=True)
class Opaque:
    text: str


Type = Number | Character | Array | Record | Reference | Box | Opaque

_FLOATS = {"f16": f16, "bf16": bf16, "f32": f32, "f64": f64}
_NAMED = {**_FLOATS, "f80": Float80Type(), "f128": Float128Type(), "index": INDEX}
_REFERENCES = {"!fir.ref": "ref", "!fir.llvm_ptr": "ref", "!fir.ptr": "ptr", "!fir.heap": "heap"}
_DELIMITER = re.compile(r"->|[<>(){},]")
_EXTENTS = re.compile(r"(?:(?:\d+|\?)x)*")


def text_of(type: Attribute) -> str:
    if isinstance(type, UnregisteredAttr):
        name, body = type.attr_name.data, type.value.data
        return f"!{name}<{body}>" if body else f"!{name}"
    return str(type)


def type_of(value: SSAValue) -> Type:
    return read(value.type)


def read(type: Attribute) -> Type:
    return _read(text_of(type))


@cache
def _read(text: str) -> Type:
    name, _, body = text.strip().partition("<")
    body = body[:-1]
    if name in _NAMED:
        return Number(_NAMED[name])
    if width := re.fullmatch(r"u?i(\d+)", name):
        return Number(IntegerType(int(width[1])))
    if name in _REFERENCES:
        return Reference(_REFERENCES[name], _read(_split(body)[0]))
    match name:
        case "complex" if body in _FLOATS:
            return Number(ComplexType(_FLOATS[body]))
        case "!fir.logical":
            return Number(IntegerType(8 * int(body)), is_logical=True)
        case "!fir.char":
            kind, length = [*body.split(","), "1"][:2]
            return Character(int(kind), _extent(length))
        case "!fir.array" if (shape := _EXTENTS.match(body)) and shape[0]:
            extents = tuple(map(_extent, shape[0].split("x")[:-1]))
            return Array(_read(body[shape.end() :]), extents)
        case "!fir.box" | "!fir.class":
            inner = _read(_split(body)[0])
            inner = inner if isinstance(inner, Reference) else Reference("ref", inner)
            return Box(inner.kind, inner.target, name == "!fir.class")
        case "!fir.type":
            members = [x.split(":", 1) for x in _split(body.partition("{")[2][:-1]) if x]
            return Record(tuple(x for x, _ in members), tuple(_read(x) for _, x in members))
        case "tuple":
            fields = tuple(map(_read, _split(body)))
            return Record(tuple(map(str, range(len(fields)))), fields)
        case _:
            return Opaque(text)


def _extent(text: str) -> int | None:
    return None if "?" in text else int(text)


def _split(text: str) -> list[str]:
    """At the commas that no brackets enclose."""
    parts: list[str] = []
    depth = start = 0
    for each in _DELIMITER.finditer(text):
        depth += (each[0] in "<({") - (each[0] in ">)}")
        if each[0] == "," and not depth:
            parts.append(text[start : each.start()])
            start = each.end()
    return [*parts, text[start:]]


def is_address(value: SSAValue) -> bool:
    return isinstance(type_of(value), Reference | Box)


def target_of(value: SSAValue) -> Type:
    """What a reference or a descriptor leads to."""
    type = type_of(value)
    if not isinstance(type, Reference | Box):
        raise Untranslatable(_called(type))
    return type.target


def element_of(type: Type) -> Type:
    return type.element if isinstance(type, Array) else type


def rank_of(type: Type) -> int:
    return len(type.extents) if isinstance(type, Array) else 0


def holds_allocatable(type: Type) -> bool:
    element = element_of(type)
    if isinstance(element, Record):
        return any(map(holds_allocatable, element.fields))
    return isinstance(element, Box) and element.kind == "heap"


def has_fixed_size(type: Type) -> bool:
    if isinstance(type, Array):
        return None not in type.extents and has_fixed_size(type.element)
    return not isinstance(type, Opaque) and (not isinstance(type, Character) or bool(type.length))


def stored(type: Type) -> Attribute:
    """The type of the kernel language that has the same layout in memory."""
    match type:
        case Number():
            return type.ir
        case Reference():
            return POINTER
        case Opaque() if type.text.startswith("!fir.boxproc"):
            return POINTER
        case Character() if type.length is not None:
            return llvm.LLVMArrayType(type.length * type.kind, i8)
        case Record():
            return llvm.LLVMStructType.from_type_list([*map(stored, type.fields)])
        case Array() if None not in type.extents:
            result = stored(type.element)
            for extent in type.extents:
                result = llvm.LLVMArrayType(extent or 0, result)
            return result
        case Box():
            # The standard's CFI_cdesc_t. flang adds two words for a derived type.
            has_addendum = type.is_polymorphic or isinstance(element_of(type.target), Record)
            words = llvm.LLVMArrayType(3 * rank_of(type.target) + 2 * has_addendum, i64)
            return llvm.LLVMStructType.from_type_list([POINTER, i64, i32, i32, words])
        case _:
            raise Untranslatable(_called(type))


def _called(type: Type) -> str:
    if isinstance(type, Character) or (isinstance(type, Opaque) and "char" in type.text):
        return "character operations"
    if isinstance(type, Array):
        return "an array of unknown size as a value"
    return f"values of type '{type.text if isinstance(type, Opaque) else type}'"


def layout(type: Type) -> tuple[int, int]:
    """Size and alignment in bytes."""
    found = layout_of(stored(type))
    assert found is not None
    return found


def size_of(type: Type) -> int:
    return layout(type)[0]


def offset_of(record: Record, field: int) -> int:
    start = size = 0
    for each in record.fields[: field + 1]:
        start, size = round_up(start + size, layout(each)[1]), size_of(each)
    return start
