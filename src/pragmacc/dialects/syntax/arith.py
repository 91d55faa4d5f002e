"""The syntax of the `arith` dialect."""

from __future__ import annotations

from typing import Any

from xdsl.dialects import arith, builtin
from xdsl.ir import Attribute, TypedAttribute

from pragmacc.dialects.text.forms import (
    Custom,
    Draft,
    Flag,
    Form,
    Misspelt,
    Optional,
    Part,
    View,
    same,
)
from pragmacc.dialects.text.parts import ATTRS, Choice, Short, bools_for
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

FASTMATH = Optional(" fastmath", Short("fastmath", arith.FastMathFlagsAttr))
_OVERFLOW = Optional(" overflow", Short("overflowFlags", arith.IntegerOverflowAttr))
_ROUNDING = "to_nearest_even downward upward toward_zero to_nearest_away"


def _value_type(draft: Draft) -> Attribute:
    value = draft.properties["value"]
    if not isinstance(value, TypedAttribute):
        raise Misspelt("invalid kind of attribute specified")
    return value.get_type()


def _constant_name(op: Any) -> str:
    value, type = op.properties.get("value"), op.results[0].type
    if not isinstance(value, builtin.IntegerAttr):
        return "cst"
    if type == builtin.i1:
        return "true" if value.value.data else "false"
    return f"c{value.value.data}" + ("" if isinstance(type, builtin.IndexType) else f"_{type}")


def binary(*flags: Part, **options: Any) -> Form:
    return Form(" %lhs, %rhs", *flags, ATTRS, " : !result", lhs="result", rhs="result", **options)


def _cast(*flags: Part, **options: Any) -> Form:
    return Form(" %input", *flags, ATTRS, " : !input to !result", **options)


def _comparison(predicates: list[str], *flags: Part) -> Form:
    predicate = Choice("predicate", " ".join(predicates))
    parts = (" ", predicate, ", %lhs, %rhs", *flags, ATTRS, " : !lhs")
    return Form(*parts, rhs="lhs", result=bools_for("lhs"))


def _read_select_types(reader: Reader, draft: Draft) -> None:
    first = reader.parse_type()
    condition, result = (first, reader.parse_type()) if reader.take(",") else (builtin.i1, first)
    draft.types.update(cond=[condition], result=[result])


def _write_select_types(writer: Writer, view: View) -> str:
    condition = view.types("cond")
    return writer.types((condition if condition != [builtin.i1] else []) + view.types("result"))


FORMS: dict[str, Form] = {
    "arith.constant": Form(ATTRS, " #value", result=_value_type, names=_constant_name),
    **same("arith", "addi subi muli shli", binary(_OVERFLOW)),
    **same(
        "arith", "divui divsi shrui shrsi", binary(Flag(" exact", "isExact"), inherent=["isExact"])
    ),
    **same("arith", "floordivsi ceildivsi ceildivui remui remsi andi ori xori", binary()),
    **same("arith", "minsi maxsi minui maxui", binary()),
    **same("arith", "addf subf mulf divf remf minimumf minnumf maximumf maxnumf", binary(FASTMATH)),
    "arith.negf": Form(" %operand", FASTMATH, ATTRS, " : !result", operand="result"),
    "arith.addui_extended": Form(
        " %lhs, %rhs", ATTRS, " : !sum, !overflow", lhs="sum", rhs="sum", names="sum overflow"
    ),
    **same(
        "arith",
        "mului_extended mulsi_extended",
        Form(" %lhs, %rhs", ATTRS, " : !lhs", rhs="lhs", low="lhs", high="lhs", names="low high"),
    ),
    "arith.cmpi": _comparison(arith.CMPI_COMPARISON_OPERATIONS),
    "arith.cmpf": _comparison(arith.CMPF_COMPARISON_OPERATIONS, FASTMATH),
    "arith.select": Form(
        " %cond, %lhs, %rhs",
        ATTRS,
        " : ",
        Custom(_read_select_types, _write_select_types),
        lhs="result",
        rhs="result",
    ),
    **same("arith", "bitcast index_cast index_castui extsi extui", _cast()),
    **same("arith", "fptosi fptoui sitofp uitofp", _cast()),
    "arith.trunci": _cast(
        _OVERFLOW,
        inherent=["overflowFlags"],
        implied={"overflowFlags": arith.IntegerOverflowAttr("none")},
    ),
    "arith.extf": _cast(FASTMATH, inherent=["fastmath"]),
    "arith.truncf": _cast(
        Optional(" ", Choice("roundingmode", _ROUNDING, type=builtin.i32)),
        FASTMATH,
        inherent=["fastmath", "roundingmode"],
    ),
}
