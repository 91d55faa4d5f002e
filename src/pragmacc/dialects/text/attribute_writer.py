"""Prints types, attributes and locations: xDSL's printer, mended where it departs from MLIR's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

from xdsl.dialects import builtin
from xdsl.ir import Attribute
from xdsl.ir.affine import AffineBinaryOpExpr, AffineBinaryOpKind, AffineConstantExpr, AffineExpr
from xdsl.printer import Printer

from pragmacc.dialects.text.literals import float_text

_UNPRINTABLE = re.compile(rb'[^ -~]|["\\]')
_IDENTIFIER = re.compile(r"[a-zA-Z_][\w$.]*", re.ASCII)


def quoted(text: str | bytes) -> str:
    data = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
    escaped = _UNPRINTABLE.sub(lambda m: rb"\\" if m[0] == b"\\" else b"\\%02X" % m[0][0], data)
    return f'"{escaped.decode()}"'


def identifier(name: str) -> str:
    return name if _IDENTIFIER.fullmatch(name) else quoted(name)


def text_of(attribute: Attribute) -> str:
    """An attribute or type as MLIR prints it, for a message."""
    return AttributeWriter().text(attribute)


class AttributeWriter(Printer):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._texts: dict[int, tuple[Attribute, str]] = {}

    def write(self, text: str) -> None:
        self.pieces.append(text)

    def print_string(self, text: str, *, indent: int | None = None) -> None:
        self.pieces.append(text)

    def text(self, attribute: Attribute) -> str:
        if known := self._texts.get(id(attribute)):
            return known[1]
        if isinstance(cast(object, attribute), builtin.ArrayAttr):
            elements = cast(builtin.ArrayAttr, attribute).data
            text = f"[{', '.join(map(self.without_default_type, elements))}]"
        elif mended := _MENDED.get(attribute.name):
            text = mended(self, attribute)
        else:
            outer = self.pieces, self.printing_location
            self.pieces, self.printing_location = [], False
            super().print_attribute(attribute)
            text = "".join(self.pieces)
            self.pieces, self.printing_location = outer
        self._texts[id(attribute)] = attribute, text  # Kept alive, so that its id stays its own.
        return text

    def print_attribute(self, attribute: Attribute) -> None:
        self.pieces.append(self.text(attribute))

    def types(self, types: Iterable[Attribute]) -> str:
        return ", ".join(map(self.text, types))

    def result_types(self, types: Sequence[Attribute]) -> str:
        """What follows an arrow: one type alone, any other number in parentheses."""
        alone = len(types) == 1 and not isinstance(types[0], builtin.FunctionType)
        return self.types(types) if alone else f"({self.types(types)})"

    def signature(self, inputs: Iterable[Attribute], outputs: Sequence[Attribute]) -> str:
        return f"({self.types(inputs)}) -> {self.result_types(outputs)}"

    def dictionary(self, entries: Mapping[str, Attribute]) -> str:
        texts = (
            identifier(key)
            + ("" if isinstance(value, builtin.UnitAttr) else f" = {self.text(value)}")
            for key, value in sorted(entries.items(), key=lambda entry: entry[0])
        )
        return f"{{{', '.join(texts)}}}"

    def without_default_type(self, attribute: Attribute) -> str:
        """As an array's element or a memory space, where `i64` and `f64` go without saying."""
        text = self.text(attribute)
        if attribute.name in ("integer", "float") and not text.startswith("0x"):
            return text.removesuffix(" : i64").removesuffix(" : f64")
        return text

    def print_attr_dict(self, attr_dict: Mapping[str, Attribute]) -> None:
        self.write(self.dictionary(attr_dict))

    def print_float(self, value: float, type: builtin.AnyFloat) -> None:
        self.write(float_text(value, type))

    def print_string_literal(self, string: str) -> None:
        self.write(quoted(string))

    def print_bytes_literal(self, bytestring: bytes) -> None:
        self.write(quoted(bytestring))


def _memref(writer: AttributeWriter, type: Any) -> str:
    ranked = type.name == "memref"
    sizes = [each if each >= 0 else "?" for each in type.get_shape()] if ranked else ["*"]
    extras = (type.layout, type.memory_space) if ranked else (type.memory_space,)
    parts = [
        "".join(f"{size}x" for size in sizes) + writer.text(type.element_type),
        *(writer.without_default_type(each) for each in extras if each != builtin.NoneAttr()),
    ]
    return f"memref<{', '.join(parts)}>"


def _dense(writer: AttributeWriter, dense: Any) -> str:
    element, data = dense.type.element_type, dense.data.data
    size = element.compile_time_size

    def number(value: Any, type: Any = element) -> str:
        if type.name == "complex":
            return f"({number(value[0], type.element_type)},{number(value[1], type.element_type)})"
        if isinstance(type, builtin.AnyFloat):
            return float_text(value, type)
        return str(bool(value)).lower() if type == builtin.i1 else str(value)

    if not data:
        body = ""
    elif data == data[:size] * (len(data) // size):
        body = number(element.unpack(data[:size], 1)[0])
    elif len(data) > 100 * size and element != builtin.i1:
        body = f'"0x{data.hex().upper()}"'
    else:
        rows = [number(value) for value in dense.get_values()]
        for length in reversed(dense.type.get_shape()):
            rows = [f"[{', '.join(rows[at : at + length])}]" for at in range(0, len(rows), length)]
        body = rows[0]
    return f"dense<{body}> : {writer.text(dense.type)}"


def _affine(term: AffineExpr, *, factor: bool = False) -> str:
    if not isinstance(term, AffineBinaryOpExpr):
        return str(term)
    left, right = term.lhs, term.rhs
    if term.kind is not AffineBinaryOpKind.Add:
        text = f"{_affine(left, factor=True)} {term.kind.get_token()} {_affine(right, factor=True)}"
    elif isinstance(right, AffineConstantExpr) and right.value < 0:
        text = f"{_affine(left)} - {-right.value}"
    else:
        text = f"{_affine(left)} + {_affine(right)}"
    return f"({text})" if factor else text


def _affine_map(_: AttributeWriter, attribute: Any) -> str:
    map = attribute.data
    dims = ", ".join(f"d{each}" for each in range(map.num_dims))
    symbols = ", ".join(f"s{each}" for each in range(map.num_symbols))
    results = ", ".join(_affine(each) for each in map.results)
    return f"affine_map<({dims}){f'[{symbols}]' if symbols else ''} -> ({results})>"


def _bare(writer: AttributeWriter, location: Attribute) -> str:
    return writer.text(location)[len("loc(") : -1]


def _fused(writer: AttributeWriter, fused: Any) -> str:
    metadata = "" if fused.metadata == builtin.NoneAttr() else f"<{writer.text(fused.metadata)}>"
    return f"loc(fused{metadata}[{', '.join(_bare(writer, each) for each in fused.locations)}])"


def _named(writer: AttributeWriter, named: Any) -> str:
    unknown = isinstance(named.location, builtin.NoneAttr | builtin.UnknownLoc)
    return (
        f"loc({quoted(named.desc.data)}{'' if unknown else f'({_bare(writer, named.location)})'})"
    )


def llvm_member(writer: AttributeWriter, type: Attribute) -> str:
    """Inside a type of the llvm dialect, another needs no prefix."""
    text = writer.text(type)
    return text if isinstance(type, builtin.UnregisteredAttr) else text.removeprefix("!llvm.")


def _llvm_struct(writer: AttributeWriter, struct: Any) -> str:
    name = f"{quoted(struct.struct_name.data)}, " if struct.struct_name.data else ""
    return f"!llvm.struct<{name}({', '.join(llvm_member(writer, each) for each in struct.types)})>"


def _llvm_function(writer: AttributeWriter, type: Any) -> str:
    inputs = [llvm_member(writer, each) for each in type.inputs] + ["..."] * type.is_variadic
    return f"!llvm.func<{llvm_member(writer, type.output)} ({', '.join(inputs)})>"


def _overflow(_: AttributeWriter, flags: Any) -> str:
    return f"#{flags.name}<{', '.join(sorted(each.value for each in flags.data)) or 'none'}>"


_MENDED: dict[str, Callable[[AttributeWriter, Any], str]] = {
    "memref": _memref,
    "unranked_memref": _memref,
    "dense": _dense,
    "builtin.verbatim": lambda w, constant: f"{constant.text.data} : {w.text(constant.type)}",
    "affine_map": _affine_map,
    "builtin.fused_loc": _fused,
    "builtin.name_loc": _named,
    "builtin.callsite_loc": lambda w, site: (
        f"loc(callsite({_bare(w, site.callee)} at {_bare(w, site.caller)}))"
    ),
    "arith.overflow": _overflow,
    "llvm.overflow": _overflow,
    "llvm.linkage": lambda _, linkage: f"#llvm.linkage<{linkage.linkage.data}>",
    "llvm.struct": _llvm_struct,
    "llvm.func": _llvm_function,
    "llvm.array": lambda w, array: f"!llvm.array<{array.size.data} x {llvm_member(w, array.type)}>",
}
