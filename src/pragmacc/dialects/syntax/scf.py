"""The syntax of the `scf` dialect."""

from __future__ import annotations

from xdsl.dialects import builtin, scf

from pragmacc.dialects.segments import integers
from pragmacc.dialects.text.forms import (
    Argument,
    Custom,
    Draft,
    Flag,
    Form,
    Optional,
    Part,
    View,
)
from pragmacc.dialects.text.parts import (
    ATTRS,
    INDEX,
    KEYWORD_ATTRS,
    Body,
    Results,
    Signature,
    name_arguments,
    read_assignments,
    write_assignments,
)
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer


def _read_for(reader: Reader, draft: Draft) -> None:
    names = [reader.use()]
    for before, bound in (("=", "lb"), ("to", "ub"), ("step", "step")):
        reader.need(before)
        draft.operands[bound] = [reader.use()]
    draft.types["res"] = []
    if reader.take("iter_args"):
        names += read_assignments(reader, draft, "iter_args")
        reader.need("->")
        draft.types["res"] = draft.types["iter_args"] = reader.result_types()
    draft.types["lb"] = [reader.parse_type() if reader.take(":") else INDEX]
    if len(names) != len(draft.types["res"]) + 1:
        message = "mismatch in number of loop-carried values and defined values"
        reader.raise_error(message, draft.start)
    name_arguments(draft, names, [*draft.types["lb"], *draft.types["res"]])


def _write_for(writer: Writer, view: View) -> str:
    index, *carried = view.op.regions[0].blocks[0].args
    lower, upper, step, *initial = view.op.operands
    text = f"{writer.value(index)} = {writer.value(lower)} to {writer.value(upper)}"
    text += f" step {writer.value(step)}"
    if carried:
        text += f" iter_args{write_assignments(writer, carried, initial)}"
        text += f" -> ({writer.types(view.types('res'))})"
    return text if index.type == INDEX else f"{text}  : {writer.text(index.type)}"


def _read_indices(reader: Reader, draft: Draft) -> None:
    draft.arguments = [Argument(name, INDEX) for name in reader.enclosed("()", reader.use)]


def _write_indices(writer: Writer, view: View) -> str:
    return f"({writer.values(view.op.regions[0].blocks[0].args)})"


def _read_while(reader: Reader, draft: Draft) -> None:
    names = read_assignments(reader, draft, "arguments") if reader.token.text == "(" else []
    reader.need(":")
    Signature("arguments", "res").read(reader, draft)
    name_arguments(draft, names, draft.types["arguments"])


def _write_while(writer: Writer, view: View) -> str:
    names, values = view.op.regions[0].blocks[0].args, view.values["arguments"]
    assignments = f" {write_assignments(writer, names, values)}" if names else ""
    return f"{assignments} : {writer.signature(view.types('arguments'), view.types('res'))}"


class _Reductions(Part):
    def read(self, reader: Reader, draft: Draft) -> None:
        if reader.token.text == "{":
            draft.regions += reader.several(reader.region)

    def write(self, writer: Writer, view: View) -> None:
        writer.write(" ")
        for index, region in enumerate(view.op.regions):
            writer.write(", " * bool(index))
            writer.region(region)


class _Cases(Part):
    properties = ("cases",)
    body = Body("default_region", implicit=scf.YieldOp)
    case = Body("case_regions", implicit=scf.YieldOp, shown=True)

    def read(self, reader: Reader, draft: Draft) -> None:
        cases: list[int] = []
        while reader.take("case"):
            cases.append(reader.integer(builtin.i64))
            self.case.read(reader, draft)
        reader.need("default")
        self.body.read(reader, draft)
        draft.regions.insert(0, draft.regions.pop())
        draft.properties["cases"] = builtin.DenseArrayBase.from_list(builtin.i64, cases)

    def write(self, writer: Writer, view: View) -> None:
        default, *regions = view.op.regions
        writer.write(" ")
        for case, region in zip(integers(view.op.properties["cases"]), regions, strict=True):
            writer.write(f"{writer.margin}case {case} ")
            self.case.write_region(writer, region)
        writer.write(f"{writer.margin}default ")
        self.body.write_region(writer, default)


FORMS = {
    "scf.for": Form(
        Flag(" unsigned", "unsignedCmp"),
        " ",
        Custom(_read_for, _write_for),
        " ",
        Body("body", named=True, implicit=scf.YieldOp),
        ATTRS,
        inherent=["unsignedCmp"],
        ub="lb",
        step="lb",
    ),
    "scf.if": Form(
        " %cond",
        Results("output", parenthesized=True),
        " ",
        Body("true_region", implicit=scf.YieldOp),
        Optional(" else ", Body("false_region", implicit=scf.YieldOp)),
        ATTRS,
        cond=builtin.i1,
    ),
    "scf.while": Form(
        Custom(_read_while, _write_while),
        " ",
        Body("before_region", named=True),
        " do ",
        Body("after_region"),
        KEYWORD_ATTRS,
    ),
    "scf.parallel": Form(
        " ",
        Custom(_read_indices, _write_indices),
        " = (%lowerBound) to (%upperBound) step (%step)",
        Optional(" init (%initVals)"),
        Results("res"),
        " ",
        Body("body", named=True, implicit=scf.ReduceOp.create, shown=True),
        ATTRS,
        lowerBound=INDEX,
        upperBound=INDEX,
        step=INDEX,
        initVals=lambda draft: draft.types["res"],
    ),
    "scf.reduce": Form(Optional("(%args : !args)"), _Reductions(), ATTRS),
    "scf.reduce.return": Form(" %result", ATTRS, " : !result"),
    "scf.execute_region": Form(
        Results("outs"),
        Flag(" no_inline", "no_inline"),
        " ",
        Body("region"),
        ATTRS,
        inherent=["no_inline"],
    ),
    "scf.index_switch": Form(" %arg", ATTRS, Optional(" -> !output"), _Cases(), arg=INDEX),
    "scf.condition": Form("(%condition)", ATTRS, Optional(" %args : !args"), condition=builtin.i1),
    "scf.yield": Form(ATTRS, Optional(" %arguments : !arguments")),
}
