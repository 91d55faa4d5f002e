"""The syntax of the codegen ops."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Operation

from pragmacc.dialects import acc
from pragmacc.dialects.segments import SIZES, integers
from pragmacc.dialects.syntax.acc_clauses import EVERY_DEVICE, ByDevice, Plain
from pragmacc.dialects.syntax.acc_spelling import ClauseForm, Spelling
from pragmacc.dialects.text.forms import (
    AnyOrder,
    Draft,
    Form,
    Misspelt,
    Optional,
    Part,
    Property,
    Use,
    View,
)
from pragmacc.dialects.text.parts import (
    INDEX,
    Body,
    Results,
    Short,
    Signature,
    name_arguments,
    read_assignments,
    write_assignments,
)
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

OPERATOR = Short("reductionOperator", acc.ReductionOperatorAttr)
_NO_DEVICE_TYPE = (
    "a kernel environment is for one device: its 'async' and 'wait' take no device type"
)
_ARRAYS = {*acc.ASYNC.properties, *acc.WAIT.properties}


class _QueueClause(Plain):
    """`async` or `wait` on an environment, which is also read as LLVM 22 spells it."""

    def __init__(self, clause: Any, operands: str, spelling: Spelling) -> None:
        super().__init__(clause.keyword, operands, clause.bare)
        self.by_device, self.llvm22 = ByDevice(clause), spelling.name == "llvm22"

    def read(self, reader: Reader, draft: Draft) -> None:
        if self.keyword == "wait" and not reader.is_ahead(r"wait\s*\(\s*[\[{]"):
            return super().read(reader, draft)
        start = reader.pos
        group, *others = self.by_device.read_groups(reader, draft)
        if others or group.device is not acc.DeviceType.NONE:
            reader.raise_error(_NO_DEVICE_TYPE, start)
        if not group.operands:
            draft.properties[self.properties[0]] = builtin.UnitAttr()
            return None
        read_into = self.by_device.clause.operands
        uses, types = draft.operands.pop(read_into), draft.types.pop(read_into)
        for index, (use, type) in enumerate(zip(uses, types, strict=True)):
            draft.add("wait_devnum" if index < group.has_devnum else self.operands, use, type)
        return None

    def write(self, writer: Writer, view: View) -> None:
        (self.by_device if self.llvm22 else super()).write(writer, view)


class _EnvironmentForm(ClauseForm):
    """Between this op's four groups of operands and LLVM 22's three with their arrays."""

    def __init__(self, spelling: Spelling) -> None:
        clauses = AnyOrder(
            " dataOperands(%data_clause_operands : !data_clause_operands)",
            _QueueClause(acc.ASYNC, "async_operand", spelling),
            spelling.only(spelling.name != "llvm22", " wait_devnum(%wait_devnum : !wait_devnum)"),
            _QueueClause(acc.WAIT, "wait_operands", spelling),
        )
        super().__init__(clauses, " ", Body("region", single=True), spelling.dictionary())

    def adopt(self, entries: Mapping[str, Attribute]) -> Mapping[str, Attribute]:
        entries = super().adopt(entries)
        arrays: dict[str, Any] = {
            name: value
            for name, value in entries.items()
            if name in _ARRAYS and not isinstance(value, builtin.UnitAttr)
        }
        adopted = {name: value for name, value in entries.items() if name not in arrays}
        for name, array in arrays.items():
            if name.endswith(("Only", "DeviceType")) and array != EVERY_DEVICE:
                raise Misspelt(_NO_DEVICE_TYPE)
            if name.endswith("Only"):
                adopted[name] = builtin.UnitAttr()
        sizes: Any = entries.get(SIZES)
        if getattr(sizes, "elt_type", None) == builtin.i32 and len(sizes) == 3:
            data, queue, waits = integers(sizes)
            devnum = int(arrays.get("hasWaitDevnum") == _HAS_DEVNUM)
            adopted[SIZES] = _sizes(data, queue, devnum, waits - devnum)
        return adopted

    def generic_properties(self, op: Operation) -> dict[str, Attribute]:
        if not self.llvm22:
            return super().generic_properties(op)
        data, queue, devnum, waits = integers(op.properties[SIZES])
        layouts = (clause.layout(clause.groups(op)) for clause in (acc.ASYNC, acc.WAIT))
        arrays = {name: array for layout in layouts for name, array in layout.items()}
        return arrays | {SIZES: _sizes(data, queue, devnum + waits)}


_HAS_DEVNUM = builtin.ArrayAttr([builtin.BoolAttr.from_bool(True)])


def _sizes(*sizes: int) -> Attribute:
    return builtin.DenseArrayBase.from_list(builtin.i32, sizes)


class _Captures(Part):
    """`stream(%s : T) launch(%width = %w) ins(%inside = %outside) : (types)`."""

    def read(self, reader: Reader, draft: Draft) -> None:
        names: dict[str, list[Use]] = {}
        while (word := reader.token.text) in ("stream", "launch", "ins") and word not in names:
            reader.advance()
            if word == "stream":
                names[word] = []
                reader.typed_uses(draft, "stream")
            elif word == "launch":
                names[word] = read_assignments(reader, draft, "launch_args")
            else:
                names[word] = read_assignments(reader, draft, "input_args")
                reader.need(":")
                draft.types["input_args"] = reader.enclosed("()", reader.parse_type)
        launch, ins = names.get("launch", []), names.get("ins", [])
        types = [INDEX] * len(launch) + list(draft.types.get("input_args", ()))
        name_arguments(draft, launch + ins, types)

    def write(self, writer: Writer, view: View) -> None:
        launch, ins, stream = (view.values[n] for n in ("launch_args", "input_args", "stream"))
        names = view.op.regions[0].blocks[0].args
        if stream:
            writer.write(f" stream({writer.listed(stream)})")
        if launch:
            writer.write(f" launch{write_assignments(writer, names[: len(launch)], launch)}")
        if ins:
            writer.write(f" ins{write_assignments(writer, names[len(launch) :], ins)}")
            writer.write(f" : ({writer.types(view.types('input_args'))})")


def forms(spelling: Spelling) -> dict[str, Form]:
    attrs, par_dims = spelling.dictionary(), spelling.strict(" par_dims(#par_dims)")
    body = Body("region", implicit=acc.YieldOp)
    return {
        "acc.kernel_environment": _EnvironmentForm(spelling),
        "acc.par_width": Form(
            Optional(" %launch_arg"),
            spelling.strict(" par_dim(#par_dim)"),
            attrs,
            launch_arg=INDEX,
            output=INDEX,
        ),
        "acc.compute_region": Form(
            _Captures(),
            Results("outputs"),
            " ",
            Body("region", named=True, implicit=acc.YieldOp, shown=True),
            spelling.properties(),
            attrs,
            launch_args=INDEX,
        ),
        "acc.predicate_region": Form(" ", Body("region"), attrs),
        "acc.privatize": Form(
            Optional("(%dynamic_sizes)"),
            spelling.older(" [#par_dims]"),
            par_dims,
            attrs,
            " : ",
            Signature("dynamic_sizes", "result"),
        ),
        "acc.private_local": Form(" %privatized", attrs, " : ", Signature("privatized", "output")),
        "acc.unwrap_private": Form(" %handle", attrs, " : !handle to !result"),
        "acc.reduction_init": Form(" %var ", OPERATOR, " : !result ", body, attrs, var="result"),
        "acc.reduction_accumulate": Form(
            " %value to %memref ", OPERATOR, par_dims, " : !value -> !memref", attrs
        ),
        "acc.reduction_combine": Form(
            " %src_memref into %dest_memref ",
            OPERATOR,
            spelling.strict(" par_dims(", Property(acc.ParDimsAttr.name), ")"),
            " : !dest_memref",
            attrs,
            src_memref="dest_memref",
        ),
        "acc.reduction_combine_region": Form(
            " %src_var into %dest_var : !src_var ", body, attrs, dest_var="src_var"
        ),
    }
