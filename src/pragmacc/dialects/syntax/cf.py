"""The syntax of the `cf` dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Block, SSAValue

from pragmacc.dialects.segments import integers
from pragmacc.dialects.text.forms import (
    Custom,
    Draft,
    Form,
    Optional,
    Seq,
    View,
)
from pragmacc.dialects.text.parts import ATTRS
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer


def _target(block: str, operands: str) -> Seq:
    return Seq(f" ^{block}", Optional(f"(%{operands} : !{operands})"))


BRANCH = Form(_target("successor", "arguments"), ATTRS)
CONDITIONAL_BRANCH = Form(
    " %cond,",
    _target("then_block", "then_arguments"),
    ",",
    _target("else_block", "else_arguments"),
    ATTRS,
    cond=builtin.i1,
)


def _read_cases(reader: Reader, draft: Draft) -> None:
    type: Any = draft.types["flag"][0]
    if type.name != "integer_type" or type.bitwidth > 64:
        reader.raise_error("expected a flag of an integer type of up to 64 bits", draft.start)

    def target(operands: str) -> int:
        reader.need(":")
        draft.successors.append(reader.successor())
        return reader.typed_uses(draft, operands) if reader.token.text == "(" else 0

    reader.need("default")
    target("default_operands")
    values: list[int] = []
    counts: list[int] = []
    while reader.take(","):
        values.append(reader.integer(type))
        counts.append(target("case_operands"))
    draft.properties["case_operand_segments"] = builtin.DenseArrayBase.from_list(
        builtin.i32, counts
    )
    if values:
        vector = builtin.VectorType[builtin.IntegerType](type, [len(values)])
        draft.properties["case_values"] = builtin.DenseIntOrFPElementsAttr.from_list(vector, values)


def _write_cases(writer: Writer, view: View) -> str:
    def target(block: Block, operands: Sequence[SSAValue]) -> str:
        return writer.block_name(block) + (f"({writer.listed(operands)})" if operands else "")

    default, *blocks = view.op.successors
    lines = [f"default: {target(default, view.values['default_operands'])}"]
    cases, start = view.property("case_values"), 0
    counts = integers(view.op.properties["case_operand_segments"])
    for value, block, count in zip(
        cases.get_values() if cases else (), blocks, counts, strict=True
    ):
        unsigned = value % 2**cases.type.element_type.bitwidth
        lines.append(f"{unsigned}: {target(block, view.values['case_operands'][start:][:count])}")
        start += count
    return ",".join(f"{writer.margin}  {line}" for line in lines) + writer.margin


FORMS = {
    "cf.assert": Form(" %arg, #msg", ATTRS, arg=builtin.i1),
    "cf.br": BRANCH,
    "cf.cond_br": CONDITIONAL_BRANCH,
    "cf.switch": Form(
        " %flag : !flag, [",
        Custom(_read_cases, _write_cases, "case_values", "case_operand_segments"),
        "]",
        ATTRS,
    ),
}
