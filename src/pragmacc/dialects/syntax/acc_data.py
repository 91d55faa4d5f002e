"""The syntax of data clauses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.ir import Attribute, SSAValue

from pragmacc.dialects import acc, registry
from pragmacc.dialects.constraints import is_unregistered
from pragmacc.dialects.syntax.acc_clauses import ByDevice
from pragmacc.dialects.syntax.acc_spelling import ClauseForm, Spelling
from pragmacc.dialects.text.forms import (
    AnyOrder,
    Draft,
    Form,
    Part,
    View,
    same,
)
from pragmacc.dialects.text.parts import Short
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

BOUNDS = acc.DataBoundsType()


def _is_mappable(value: SSAValue, var_type: Attribute | None) -> bool:
    """A value of an unknown dialect is the variable itself, not a pointer, if it has its type."""
    return is_unregistered(value.type) and value.type == var_type


class _AccVariable(Part):
    """`accPtr(%a : T)`, or `accVar` for a mappable one."""

    def read(self, reader: Reader, draft: Draft) -> None:
        if not reader.take("accPtr"):
            reader.need("accVar")
        reader.need("(")
        reader.typed_use(draft, "acc_var")
        reader.need(")")

    def write(self, writer: Writer, view: View) -> None:
        (value,) = view.values["acc_var"]
        entry = value.owner
        mappable = isinstance(entry, acc.DataEntryOp) and _is_mappable(value, entry.var_type)
        writer.write(f" {'accVar' if mappable else 'accPtr'}({writer.typed(value)})")


class _Variable(Part):
    """`varPtr(%a : T) varType(U)`, or `var` for a mappable one. `U` is left out if `T` says it."""

    properties = ("varType",)

    def read(self, reader: Reader, draft: Draft) -> None:
        if not (pointer := reader.take("varPtr")):
            reader.need("var")
        reader.need("(")
        reader.typed_use(draft, "var")
        reader.need(")")
        (type,) = draft.types["var"]
        if reader.take("varType"):
            reader.need("(")
            draft.properties["varType"] = reader.parse_type()
            reader.need(")")
        elif pointer and is_unregistered(type):
            draft.properties["varType"] = reader.type_in(type.value.data) or type
        else:
            draft.properties["varType"] = acc.default_var_type(type)

    def write(self, writer: Writer, view: View) -> None:
        (value,), var_type = view.values["var"], view.property("varType")
        type, mappable = value.type, _is_mappable(value, var_type)
        writer.write(f" {'var' if mappable else 'varPtr'}({writer.typed(value)})")
        if is_unregistered(type):
            implied = mappable or type.value.data == writer.text(var_type)
        else:
            implied = var_type == acc.pointee_type(type)
        if not implied:
            writer.write(f" varType({writer.text(var_type)})")


class _KeyedModifiers(Part):
    """`<modifiers = [always, zero]>` or `<modifiers = "always,zero">`, which are only read."""

    def read(self, reader: Reader, draft: Draft) -> None:
        for token in ("<", "modifiers", "="):
            reader.need(token)
        start = reader.pos
        if (text := reader.parse_optional_str_literal()) is None:
            text = ",".join(reader.enclosed("[]", reader.parse_identifier))
        flags = acc.Modifier.NONE
        for word in text.split(","):
            if (flag := acc.Modifier.__members__.get(word.strip().upper())) is None:
                reader.raise_error(f"'{word}' is not a modifier", start)
            flags |= flag
        draft.properties["modifiers"] = acc.ModifierAttr(flags)
        reader.need(">")

    def write(self, writer: Writer, view: View) -> None:
        pass

    def is_next(self, reader: Reader) -> bool:
        return reader.is_ahead(r"<\s*modifiers\b")


class _DataForm(ClauseForm):
    def default(self, op: Any, name: str) -> Attribute | None:
        if name == "dataClause":
            return acc.DataClauseAttr(op.CLAUSES[0])
        return super().default(op, name)


def _described(spelling: Spelling) -> Sequence[Part]:
    return (
        spelling.strict(" dataClause(", Short("dataClause", acc.DataClauseAttr), ")"),
        spelling.strict(" structured(#structured)"),
        spelling.strict(" implicit(#implicit)"),
        spelling.strict(" name(#name)"),
        _KeyedModifiers(),
    )


def forms(spelling: Spelling) -> dict[str, Form]:
    bounds, queue = " bounds(%bounds)", ByDevice(acc.ASYNC)
    described, attrs = _described(spelling), spelling.dictionary()
    ending = (AnyOrder(*described), spelling.properties(), attrs)
    by_base = {
        acc.DataEntryOp: _DataForm(
            _Variable(),
            AnyOrder(
                " varPtrPtr(%var_ptr_ptr : !var_ptr_ptr)",
                *(bounds, queue, " recipe(#recipe)", *described),
            ),
            spelling.properties(),
            " -> !acc_var",
            attrs,
            bounds=BOUNDS,
        ),
        acc.CopyBackOp: _DataForm(
            _AccVariable(), AnyOrder(bounds, queue), " to", _Variable(), *ending, bounds=BOUNDS
        ),
        acc.ReleaseOp: _DataForm(_AccVariable(), AnyOrder(bounds, queue), *ending, bounds=BOUNDS),
    }
    return {
        **{
            op.name: form
            for op in registry.dialect("acc").operations
            for base, form in by_base.items()
            if issubclass(op, base)
        },
        "acc.bounds": Form(
            AnyOrder(
                *(f" {n}(%{n} : !{n})" for n in ("lowerbound", "upperbound", "extent", "stride")),
                " startIdx(%start_idx : !start_idx)",
                spelling.strict(" strideInBytes(#strideInBytes)"),
            ),
            spelling.properties(),
            attrs,
            result=BOUNDS,
        ),
        **same(
            "acc",
            "get_lowerbound get_upperbound get_stride get_extent",
            Form(" %bounds", attrs, " : (!bounds) -> !result"),
        ),
    }
