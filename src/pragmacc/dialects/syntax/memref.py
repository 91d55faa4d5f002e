"""The syntax of the `memref` dialect."""

from __future__ import annotations

from typing import Any

from xdsl.dialects import builtin, memref

from pragmacc.dialects.constraints import is_memref
from pragmacc.dialects.extra.memref import AtomicRMWKind
from pragmacc.dialects.text.attribute_writer import text_of
from pragmacc.dialects.text.forms import (
    Custom,
    Draft,
    Flag,
    Form,
    Optional,
    Property,
    View,
)
from pragmacc.dialects.text.parts import ATTRS, INDEX, Body, Choice, Mixed, Results, element_of
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

_ELEMENT = element_of("memref")
_OFFSETS, _SIZES, _STRIDES = (Mixed(n, f"static_{n}") for n in ("offsets", "sizes", "strides"))
_INDICES: dict[str, Any] = {"offsets": INDEX, "sizes": INDEX, "strides": INDEX}


def _allocation(name: str) -> Form:
    return Form(
        "(%dynamic_sizes)",
        Optional("[%symbol_operands]"),
        ATTRS,
        " : !memref",
        dynamic_sizes=INDEX,
        symbol_operands=INDEX,
        names=name,
    )


class _Visibility(Property):
    def is_next(self, reader: Reader) -> bool:
        return reader.token.text[:1] == '"'


def _read_contents(reader: Reader, draft: Draft) -> None:
    start, type = reader.pos, reader.parse_type()
    if not is_memref(type) or min(type.get_shape(), default=0) < 0:
        reader.raise_error(f"type should be static shaped memref, but got '{type}'", start)
    draft.properties["type"] = type
    if not reader.take("="):
        return
    if reader.take("uninitialized"):
        draft.properties["initial_value"] = builtin.UnitAttr()
        return
    reader.need("dense", " or 'uninitialized' as the initial value")
    tensor = builtin.TensorType(type.element_type, type.get_shape())
    draft.properties["initial_value"] = reader.guarded(
        lambda: reader.parse_dense_int_or_fp_elements_attr(tensor), "initial value"
    )


def _write_contents(writer: Writer, view: View) -> str:
    type, value = writer.text(view.property("type")), view.property("initial_value")
    if value is None:
        return type
    if isinstance(value, builtin.UnitAttr):
        return f"{type} = uninitialized"
    return f"{type} = {writer.text(value).rpartition(' : ')[0]}"


def _read_alignment(reader: Reader, draft: Draft) -> None:
    draft.properties["alignment"] = builtin.IntegerAttr(reader.integer(builtin.i32), builtin.i32)


def _read_permutation(reader: Reader, draft: Draft) -> None:
    permutation = reader.guarded(reader.parse_affine_map, "permutation")
    draft.properties["permutation"] = builtin.AffineMapAttr(permutation)


def _write_permutation(_: Writer, view: View) -> str:
    return text_of(view.property("permutation"))[len("affine_map<") : -1]


def _read_metadata_types(reader: Reader, draft: Draft) -> None:
    types = reader.several(reader.parse_type)
    draft.types.update(base_buffer=types[:1], offset=types[1:2], sizes=types[2:])


def _metadata_names(op: Any) -> str:
    rank = len(op.results) // 2 - 1
    return f"base_buffer offset sizes:{rank} strides:{rank}"


FORMS: dict[str, Form] = {
    "memref.load": Form(
        " %memref[%indices]",
        ATTRS,
        " : !memref",
        indices=INDEX,
        res=_ELEMENT,
        inherent=["alignment"],
    ),
    "memref.store": Form(
        " %value, %memref[%indices]",
        ATTRS,
        " : !memref",
        indices=INDEX,
        value=_ELEMENT,
        inherent=["alignment"],
    ),
    "memref.alloc": _allocation("alloc"),
    "memref.alloca": _allocation("alloca"),
    "memref.dealloc": Form(" %memref", ATTRS, " : !memref"),
    "memref.alloca_scope": Form(
        " ",
        Results("res", parenthesized=True),
        " ",
        Body("scope", implicit=memref.AllocaScopeReturnOp.create),
        ATTRS,
    ),
    "memref.alloca_scope.return": Form(ATTRS, Optional(" %ops : !ops")),
    "memref.assume_alignment": Form(
        " %memref, ",
        Custom(_read_alignment, lambda _, v: str(v.property("alignment").value.data), "alignment"),
        ATTRS,
        " : !memref",
        result="memref",
        names="assume_align",
    ),
    "memref.atomic_rmw": Form(
        " ",
        Choice("kind", Choice.spellings(AtomicRMWKind)),
        " %value, %memref[%indices]",
        ATTRS,
        " : (!value, !memref) -> !result",
        indices=INDEX,
    ),
    "memref.generic_atomic_rmw": Form(
        " %memref[%indices] : !memref ", Body("body"), ATTRS, indices=INDEX, result=_ELEMENT
    ),
    "memref.atomic_yield": Form(" %value", ATTRS, " : !value"),
    "memref.copy": Form(" %source, %destination", ATTRS, " : !source to !destination"),
    "memref.cast": Form(" %source", ATTRS, " : !source to !dest", names="cast"),
    "memref.memory_space_cast": Form(
        " %source", ATTRS, " : !source to !dest", names="memspacecast"
    ),
    "memref.global": Form(
        Optional(" ", _Visibility("sym_visibility")),
        Flag(" constant", "constant"),
        " @sym_name : ",
        Custom(_read_contents, _write_contents, "type", "initial_value"),
        ATTRS,
        defaults={"sym_visibility": builtin.StringAttr("public")},
    ),
    "memref.get_global": Form(" #name : !memref", ATTRS),
    "memref.dim": Form(ATTRS, " %source, %index : !source", index=INDEX, result=INDEX, names="dim"),
    "memref.rank": Form(" %source", ATTRS, " : !source", rank=INDEX),
    "memref.extract_aligned_pointer_as_index": Form(
        " %source : !source -> !aligned_pointer", ATTRS, names="intptr"
    ),
    "memref.extract_strided_metadata": Form(
        " %source : !source -> ",
        Custom(_read_metadata_types, lambda writer, view: writer.types(view.op.result_types)),
        ATTRS,
        names=_metadata_names,
    ),
    "memref.subview": Form(
        *(" %source", _OFFSETS, " ", _SIZES, " ", _STRIDES, ATTRS, " : !source to !result"),
        names="subview",
        **_INDICES,
    ),
    "memref.reinterpret_cast": Form(
        *(" %source to offset: ", _OFFSETS, ", sizes: ", _SIZES, ", strides: ", _STRIDES),
        *(ATTRS, " : !source to !result"),
        names="reinterpret_cast",
        **_INDICES,
    ),
    "memref.view": Form(
        " %source[%byte_shift][%sizes]",
        ATTRS,
        " : !source to !result",
        byte_shift=INDEX,
        sizes=INDEX,
        names="view",
    ),
    "memref.collapse_shape": Form(
        " %src #reassociation", ATTRS, " : !src into !result", names="collapse_shape"
    ),
    "memref.expand_shape": Form(
        " %src #reassociation output_shape ",
        Mixed("output_shape", "static_output_shape"),
        ATTRS,
        " : !src into !result",
        output_shape=INDEX,
        names="expand_shape",
    ),
    "memref.transpose": Form(
        " %source ",
        Custom(_read_permutation, _write_permutation, "permutation"),
        ATTRS,
        " : !source to !result",
        names="transpose",
    ),
}
