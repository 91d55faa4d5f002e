"""The clauses that list variables, and the attributes that this dialect puts on any op."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from pragmacc.dialects.acc.attributes import ParDimsAttr, VarNameAttr
from pragmacc.dialects.acc.data import DataEntryOp
from pragmacc.dialects.acc.enums import ParDim
from pragmacc.dialects.segments import operands_named, set_operands


@dataclass(frozen=True)
class VariableClause:
    """A list of variables, on whichever op has it. On an op that cannot have it, it is empty."""

    keyword: str
    operands: str

    def get(self, op: Operation) -> tuple[SSAValue, ...]:
        return operands_named(op, self.operands)

    def entry_ops(self, op: Operation) -> list[DataEntryOp]:
        return [each.owner for each in self.get(op) if isinstance(each.owner, DataEntryOp)]

    def set(self, op: Operation, values: Iterable[SSAValue]) -> None:
        set_operands(op, self.operands, tuple(values))

    def add(self, op: Operation, *values: SSAValue) -> None:
        self.set(op, self.get(op) + values)

    def remove(self, op: Operation, *values: SSAValue) -> None:
        gone = set(values)
        self.set(op, (each for each in self.get(op) if each not in gone))

    def clear(self, op: Operation) -> None:
        if self.get(op):
            self.set(op, ())


DATA = VariableClause("dataOperands", "data_clause_operands")
PRIVATE = VariableClause("private", "private_operands")
FIRSTPRIVATE = VariableClause("firstprivate", "firstprivate_operands")
REDUCTION = VariableClause("reduction", "reduction_operands")
CACHE = VariableClause("cache", "cache_operands")


def if_condition(op: Operation) -> SSAValue | None:
    """The operand of the `if` clause of any directive."""
    return getattr(op, "if_cond", None)


def set_if_condition(op: Operation, condition: SSAValue | None) -> None:
    set_operands(op, "if_cond", [condition] if condition else [])


def set_self_condition(op: Operation, condition: SSAValue | None) -> None:
    """Replace the `self` clause of a compute construct, be it bare or with a condition."""
    op.properties.pop("selfAttr", None)
    set_operands(op, "self_cond", [condition] if condition else [])


def par_dims(op: Operation) -> tuple[ParDim, ...] | None:
    """The dimensions of an op: its own `par_dims`, or the `acc.par_dims` that any op may carry."""
    dims = op.properties.get("par_dims") or op.attributes.get(ParDimsAttr.name)
    return dims.data if isinstance(dims, ParDimsAttr) else None


def set_par_dims(op: Operation, dims: Iterable[ParDim] | None) -> None:
    """Write what `par_dims` reads; `None` removes it."""
    own = op.name in ("acc.privatize", "acc.reduction_accumulate")
    where, name = (op.properties, "par_dims") if own else (op.attributes, ParDimsAttr.name)
    if dims is None:
        where.pop(name, None)
    else:
        where[name] = ParDimsAttr(dims)


def variable_name(value: SSAValue) -> str | None:
    """What the source calls this value, going by `acc.var_name` or a data clause's `name`."""
    while isinstance(value, OpResult):
        op = value.op
        if isinstance(name := op.attributes.get(VarNameAttr.name), VarNameAttr):
            return name.data
        if not isinstance(op, DataEntryOp):
            break
        if op.var_name:
            return op.var_name.data
        value = op.var
    if isinstance(value, BlockArgument) and value.block.prev_block is None:
        listed = getattr(value.block.parent_op(), "arg_attrs", None)
        name = listed.data[value.index].data.get(VarNameAttr.name) if listed else None
        return name.data if isinstance(name, VarNameAttr) else None
    return None


def set_variable_name(op: Operation, name: str | None) -> None:
    """Say which source variable `op` defines; `None` leaves it as it is."""
    if name:
        op.attributes[VarNameAttr.name] = VarNameAttr(name)
