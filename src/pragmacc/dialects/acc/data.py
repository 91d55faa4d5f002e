"""Data clauses. A clause is an entry op before its construct and often an exit op after it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from xdsl.dialects.builtin import BoolAttr, IndexType, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, SSAValue, TypeAttribute
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import NoMemoryEffect

from pragmacc.dialects.acc.attributes import DataClauseAttr, ModifierAttr
from pragmacc.dialects.acc.base import SEGMENTED, AccOp, AsyncByDevice
from pragmacc.dialects.acc.clauses import ASYNC, Async
from pragmacc.dialects.acc.effects import (
    COUNTS,
    DeclaredEffects,
    Effects,
    reads,
    writes,
)
from pragmacc.dialects.acc.enums import DataClause, Modifier
from pragmacc.dialects.acc.types import BOUNDS, POINTER, VARIABLE, DataBoundsType, pointee_type
from pragmacc.dialects.constraints import INDEX, INT_OR_INDEX

if TYPE_CHECKING:
    from xdsl.irdl import VarOperand

_FALSE, _TRUE = BoolAttr.from_bool(False), BoolAttr.from_bool(True)


@irdl_op_definition
class DataBoundsOp(AccOp):
    """The section of one dimension that a data clause names. It needs an extent or an upper bound.

    Bounds count from zero and the upper one is inclusive; `startIdx` is the source language's
    first index. The stride is in elements unless `strideInBytes`. A data op lists its bounds from
    the innermost dimension outwards.
    """

    name = "acc.bounds"

    lowerbound = opt_operand_def(INT_OR_INDEX)
    upperbound = opt_operand_def(INT_OR_INDEX)
    extent = opt_operand_def(INT_OR_INDEX)
    stride = opt_operand_def(INT_OR_INDEX)
    start_idx = opt_operand_def(INT_OR_INDEX)
    stride_in_bytes = prop_def(BoolAttr, _FALSE, prop_name="strideInBytes")
    result = result_def(BOUNDS)

    irdl_options = SEGMENTED
    traits = traits_def(NoMemoryEffect())

    def __init__(
        self,
        *,
        lowerbound: SSAValue | None = None,
        upperbound: SSAValue | None = None,
        extent: SSAValue | None = None,
        stride: SSAValue | None = None,
        start_idx: SSAValue | None = None,
        stride_in_bytes: bool = False,
    ) -> None:
        super().__init__(
            operands=[lowerbound, upperbound, extent, stride, start_idx],
            properties={"strideInBytes": BoolAttr.from_bool(stride_in_bytes)},
            result_types=[DataBoundsType()],
        )


class BoundsAccessorOp(AccOp):
    """Reads one number of an `acc.bounds`, as a recipe does with the bounds that it is given."""

    bounds = operand_def(BOUNDS)
    result = result_def(INDEX)

    traits = traits_def(NoMemoryEffect())

    def __init__(self, bounds: SSAValue) -> None:
        self._build(bounds=bounds, results=[IndexType()])


@irdl_op_definition
class GetLowerboundOp(BoundsAccessorOp):
    """The first index of a section; zero if it gives none."""

    name = "acc.get_lowerbound"


@irdl_op_definition
class GetUpperboundOp(BoundsAccessorOp):
    """The last index of a section, worked out from the extent if it gives none."""

    name = "acc.get_upperbound"


@irdl_op_definition
class GetStrideOp(BoundsAccessorOp):
    """The stride of a section; one if it gives none."""

    name = "acc.get_stride"


@irdl_op_definition
class GetExtentOp(BoundsAccessorOp):
    """The length of a section, worked out from its bounds if it gives none."""

    name = "acc.get_extent"


class DataClauseOp(AsyncByDevice):
    """A data entry or exit op."""

    CLAUSES: ClassVar[tuple[DataClause, ...]]
    """The clauses that this op can be part of. The first is its own."""
    MODIFIERS: ClassVar[Modifier] = Modifier.NONE
    """The modifiers that it may have."""
    EFFECTS: ClassVar[Effects]

    data_clause = prop_def(DataClauseAttr, prop_name="dataClause")
    structured = prop_def(BoolAttr, _TRUE)
    implicit = prop_def(BoolAttr, _FALSE)
    modifiers = prop_def(ModifierAttr, ModifierAttr(Modifier.NONE))
    var_name = opt_prop_def(StringAttr, prop_name="name")

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects())

    if TYPE_CHECKING:
        bounds: VarOperand

    def __post_init__(self) -> None:
        self.properties.setdefault("dataClause", DataClauseAttr(self.CLAUSES[0]))
        super().__post_init__()

    @property
    def clause(self) -> DataClause:
        return self.data_clause.data

    def has_modifier(self, modifier: Modifier) -> bool:
        """Whether the op has it, be it as a modifier or as a clause like `acc_create_zero`."""
        return modifier in self.modifiers.data | _IMPLIED.get(self.clause, Modifier.NONE)


_IMPLIED = {
    DataClause.COPYIN_READONLY: Modifier.READONLY,
    DataClause.CACHE_READONLY: Modifier.READONLY,
    DataClause.COPYOUT_ZERO: Modifier.ZERO,
    DataClause.CREATE_ZERO: Modifier.ZERO,
}


def default_var_type(type: Attribute) -> Attribute:
    """The `varType` of a variable whose op gives none."""
    pointee = pointee_type(type)
    return type if pointee is None else pointee


def _properties(
    clause: DataClause | None, name: str | None, structured: bool, implicit: bool, flags: Modifier
) -> dict[str, Attribute | None]:
    return {
        "dataClause": DataClauseAttr(clause) if clause else None,
        "name": None if name is None else StringAttr(name),
        "structured": BoolAttr.from_bool(structured),
        "implicit": BoolAttr.from_bool(implicit),
        "modifiers": ModifierAttr(flags),
    }


class DataEntryOp(DataClauseOp):
    """Takes the host's `var` and gives `acc_var`, the same variable as the device sees it."""

    var = operand_def(VARIABLE)
    var_ptr_ptr = opt_operand_def(POINTER)
    bounds = var_operand_def(BOUNDS)
    async_operands = var_operand_def(INT_OR_INDEX)
    var_type = prop_def(TypeAttribute, prop_name="varType")
    recipe = opt_prop_def(SymbolRefAttr)
    acc_var = result_def(VARIABLE)

    def __init__(
        self,
        var: SSAValue,
        *,
        clause: DataClause | None = None,
        name: str | None = None,
        bounds: Sequence[SSAValue] = (),
        structured: bool = True,
        implicit: bool = False,
        modifiers: Modifier = Modifier.NONE,
        recipe: str | SymbolRefAttr | None = None,
        async_: Async | None = None,
        var_type: Attribute | None = None,
        var_ptr_ptr: SSAValue | None = None,
    ) -> None:
        properties = _properties(clause, name, structured, implicit, modifiers)
        properties["varType"] = default_var_type(var.type) if var_type is None else var_type
        properties["recipe"] = SymbolRefAttr(recipe) if isinstance(recipe, str) else recipe
        self._build(properties, var=var, var_ptr_ptr=var_ptr_ptr, bounds=bounds, results=[var.type])
        ASYNC.set(self, async_)


class DataExitOp(DataClauseOp):
    """Ends the use of `acc_var`, the result of a data entry op."""

    if TYPE_CHECKING:
        acc_var: SSAValue

    def __init__(
        self,
        acc_var: SSAValue,
        var: SSAValue | None = None,
        *,
        clause: DataClause | None = None,
        name: str | None = None,
        bounds: Sequence[SSAValue] = (),
        structured: bool = True,
        implicit: bool = False,
        modifiers: Modifier = Modifier.NONE,
        async_: Async | None = None,
        var_type: Attribute | None = None,
    ) -> None:
        """`var` is where the data goes back to, for the ops that copy."""
        properties = _properties(clause, name, structured, implicit, modifiers)
        if var is not None:
            properties["varType"] = default_var_type(var.type) if var_type is None else var_type
        self._build(properties, acc_var=acc_var, var=var, bounds=bounds)
        ASYNC.set(self, async_)

    @classmethod
    def ending(cls, entry: DataEntryOp) -> Self:
        """The exit op for `entry`, with its clause, name, bounds, modifiers and queues."""
        op = cls(
            entry.acc_var,
            entry.var if issubclass(cls, CopyBackOp) else None,
            clause=entry.clause if entry.clause in cls.CLAUSES else None,
            name=entry.var_name.data if entry.var_name else None,
            bounds=entry.bounds,
            structured=bool(entry.structured),
            implicit=bool(entry.implicit),
            modifiers=entry.modifiers.data & cls.MODIFIERS,
            var_type=entry.var_type,
        )
        ASYNC.copy(entry, op)
        op.location = entry.location
        return op


class CopyBackOp(DataExitOp):
    """A data exit op that writes to the host's `var`."""

    EFFECTS: ClassVar[Effects] = COUNTS + reads("acc_var") + writes("var")

    acc_var = operand_def(VARIABLE)
    var = operand_def(VARIABLE)
    bounds = var_operand_def(BOUNDS)
    async_operands = var_operand_def(INT_OR_INDEX)
    var_type = prop_def(TypeAttribute, prop_name="varType")


class ReleaseOp(DataExitOp):
    """A data exit op that copies nothing."""

    EFFECTS: ClassVar[Effects] = COUNTS + reads("acc_var")

    acc_var = operand_def(VARIABLE)
    bounds = var_operand_def(BOUNDS)
    async_operands = var_operand_def(INT_OR_INDEX)
