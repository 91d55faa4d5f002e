"""The `declare` and `routine` directives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, UnitAttr
from xdsl.ir import Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import IsolatedFromAbove, RecursiveMemoryEffect, SymbolOpInterface

from pragmacc.dialects.acc.base import SEGMENTED, AccOp, DeviceTypes, body_or, flag
from pragmacc.dialects.acc.clauses import BIND, ROUTINE_LEVEL
from pragmacc.dialects.acc.constructs import TerminatorOp
from pragmacc.dialects.acc.effects import CONSTRUCT, DIRECTIVE, DeclaredEffects, Effects, writes
from pragmacc.dialects.acc.enums import ParLevel
from pragmacc.dialects.acc.types import VARIABLE, DeclareTokenType


@irdl_op_definition
class DeclareEnterOp(AccOp):
    """Starts the data region that a `declare` implies, which need not be a region of the IR."""

    name = "acc.declare_enter"
    EFFECTS: ClassVar[Effects] = DIRECTIVE

    data_clause_operands = var_operand_def(VARIABLE)
    token = result_def(DeclareTokenType)

    traits = traits_def(DeclaredEffects())

    def __init__(self, data: Sequence[SSAValue]) -> None:
        self._build(data_clause_operands=data, results=[DeclareTokenType()])


@irdl_op_definition
class DeclareExitOp(AccOp):
    """Ends the data region of a `declare`. One `acc.declare_enter` may have several exits."""

    name = "acc.declare_exit"
    EFFECTS: ClassVar[Effects] = DIRECTIVE

    token = opt_operand_def(DeclareTokenType)
    data_clause_operands = var_operand_def(VARIABLE)

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects())

    def __init__(self, token: SSAValue | None = None, data: Sequence[SSAValue] = ()) -> None:
        self._build(token=token, data_clause_operands=data)


@irdl_op_definition
class DeclareOp(AccOp):
    """The data region of a `declare`, where it can be a region of the IR."""

    name = "acc.declare"
    EFFECTS: ClassVar[Effects] = writes(CONSTRUCT)

    data_clause_operands = var_operand_def(VARIABLE)
    region = region_def()

    traits = traits_def(DeclaredEffects(), RecursiveMemoryEffect())

    def __init__(self, region: Region | None = None, *, data: Sequence[SSAValue]) -> None:
        self._build(data_clause_operands=data, regions=[body_or(region, TerminatorOp())])


class GlobalActionOp(AccOp):
    """Code that runs once for the program, for a `declare` on a global."""

    sym_name = prop_def(StringAttr)
    region = region_def()

    traits = traits_def(IsolatedFromAbove(), SymbolOpInterface())

    def __init__(self, name: str, region: Region | None = None) -> None:
        self._build({"sym_name": StringAttr(name)}, regions=[body_or(region, TerminatorOp())])


@irdl_op_definition
class GlobalConstructorOp(GlobalActionOp):
    """Runs before the program, to put declared globals on the device."""

    name = "acc.global_ctor"


@irdl_op_definition
class GlobalDestructorOp(GlobalActionOp):
    """Runs after the program, to take declared globals off the device."""

    name = "acc.global_dtor"


@irdl_op_definition
class RoutineOp(AccOp):
    """The `routine` directive: a function may be called on the device, at a level it names.

    The function points back here with an `acc.routine_info` attribute.
    """

    name = "acc.routine"

    sym_name = prop_def(StringAttr)
    func_name = prop_def(SymbolRefAttr)
    bind_symbols = opt_prop_def(ArrayAttr[SymbolRefAttr], prop_name="bindIdName")
    bind_strings = opt_prop_def(ArrayAttr[StringAttr], prop_name="bindStrName")
    bind_symbol_devices = opt_prop_def(DeviceTypes, prop_name="bindIdNameDeviceType")
    bind_string_devices = opt_prop_def(DeviceTypes, prop_name="bindStrNameDeviceType")
    worker = opt_prop_def(DeviceTypes)
    vector = opt_prop_def(DeviceTypes)
    seq = opt_prop_def(DeviceTypes)
    nohost = opt_prop_def(UnitAttr)
    implicit = opt_prop_def(UnitAttr)
    gang = opt_prop_def(DeviceTypes)
    gang_dims = opt_prop_def(ArrayAttr[IntegerAttr], prop_name="gangDim")
    gang_dim_devices = opt_prop_def(DeviceTypes, prop_name="gangDimDeviceType")

    traits = traits_def(IsolatedFromAbove(), SymbolOpInterface())

    def __init__(
        self,
        name: str,
        function: str,
        *,
        level: ParLevel | None = None,
        bind: SymbolRefAttr | StringAttr | None = None,
        nohost: bool = False,
        implicit: bool = False,
    ) -> None:
        self._build(
            {
                "sym_name": StringAttr(name),
                "func_name": SymbolRefAttr(function),
                "nohost": flag(nohost),
                "implicit": flag(implicit),
            }
        )
        ROUTINE_LEVEL.set(self, level)
        BIND.set(self, bind)
