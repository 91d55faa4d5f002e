"""The directives that the host runs: data regions, data movement, waits and device control."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, UnitAttr
from xdsl.ir import Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    opt_operand_def,
    opt_prop_def,
    region_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import RecursiveMemoryEffect

from pragmacc.dialects.acc.attributes import DefaultAttr, DeviceTypeAttr
from pragmacc.dialects.acc.base import (
    SEGMENTED,
    AccOp,
    AsyncByDevice,
    DeviceTypes,
    WaitByDevice,
    body_or,
    flag,
)
from pragmacc.dialects.acc.clauses import ASYNC, WAIT, Async, Wait
from pragmacc.dialects.acc.constructs import TerminatorOp
from pragmacc.dialects.acc.effects import (
    CURRENT_DEVICE,
    DIRECTIVE,
    DeclaredEffects,
    Effects,
    writes,
)
from pragmacc.dialects.acc.enums import Default, DeviceType
from pragmacc.dialects.acc.types import VARIABLE
from pragmacc.dialects.constraints import BOOL, INT_OR_INDEX


class _DataDirective(AccOp):
    EFFECTS: ClassVar[Effects] = DIRECTIVE

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects(), RecursiveMemoryEffect())


@irdl_op_definition
class DataOp(_DataDirective, AsyncByDevice, WaitByDevice):
    """The `data` construct: the host runs the body while its variables are on the device."""

    name = "acc.data"

    if_cond = opt_operand_def(BOOL)
    async_operands = var_operand_def(INT_OR_INDEX)
    wait_operands = var_operand_def(INT_OR_INDEX)
    data_clause_operands = var_operand_def(VARIABLE)
    default = opt_prop_def(DefaultAttr, prop_name="defaultAttr")
    region = region_def()

    def __init__(
        self,
        region: Region | None = None,
        *,
        data: Sequence[SSAValue] = (),
        if_: SSAValue | None = None,
        async_: Async | None = None,
        wait: Wait | None = None,
        default: Default | None = None,
    ) -> None:
        self._build(
            {"defaultAttr": DefaultAttr(default) if default else None},
            regions=[body_or(region, TerminatorOp())],
            if_cond=if_,
            data_clause_operands=data,
        )
        ASYNC.set(self, async_)
        WAIT.set(self, wait)


@irdl_op_definition
class HostDataOp(_DataDirective):
    """The `host_data` construct: the host runs the body with its variables' device addresses."""

    name = "acc.host_data"

    if_cond = opt_operand_def(BOOL)
    data_clause_operands = var_operand_def(VARIABLE)
    if_present = opt_prop_def(UnitAttr, prop_name="ifPresent")
    region = region_def()

    def __init__(
        self,
        region: Region | None = None,
        *,
        data: Sequence[SSAValue],
        if_: SSAValue | None = None,
        if_present: bool = False,
    ) -> None:
        self._build(
            {"ifPresent": flag(if_present)},
            regions=[body_or(region, TerminatorOp())],
            if_cond=if_,
            data_clause_operands=data,
        )


class _DynamicDataOp(_DataDirective):
    if_cond = opt_operand_def(BOOL)
    async_operand = opt_operand_def(INT_OR_INDEX)
    wait_devnum = opt_operand_def(INT_OR_INDEX)
    wait_operands = var_operand_def(INT_OR_INDEX)
    data_clause_operands = var_operand_def(VARIABLE)
    async_only = opt_prop_def(UnitAttr, prop_name="async")
    wait_only = opt_prop_def(UnitAttr, prop_name="wait")

    def __init__(
        self,
        data: Sequence[SSAValue],
        *,
        if_: SSAValue | None = None,
        async_: Async | None = None,
        wait: Wait | None = None,
    ) -> None:
        self._build(if_cond=if_, data_clause_operands=data)
        ASYNC.set(self, async_)
        WAIT.set(self, wait)


@irdl_op_definition
class EnterDataOp(_DynamicDataOp):
    """The `enter data` directive: its variables stay on the device until an `exit data`."""

    name = "acc.enter_data"


@irdl_op_definition
class ExitDataOp(_DynamicDataOp):
    """The `exit data` directive. With `finalize` it undoes every `enter data`, not only one."""

    name = "acc.exit_data"

    finalize = opt_prop_def(UnitAttr)

    def __init__(
        self,
        data: Sequence[SSAValue],
        *,
        if_: SSAValue | None = None,
        async_: Async | None = None,
        wait: Wait | None = None,
        finalize: bool = False,
    ) -> None:
        super().__init__(data, if_=if_, async_=async_, wait=wait)
        self.finalize = flag(finalize)


@irdl_op_definition
class UpdateOp(_DataDirective, AsyncByDevice, WaitByDevice):
    """The `update` directive. With `ifPresent` it skips variables that are not on the device."""

    name = "acc.update"

    if_cond = opt_operand_def(BOOL)
    async_operands = var_operand_def(INT_OR_INDEX)
    wait_operands = var_operand_def(INT_OR_INDEX)
    data_clause_operands = var_operand_def(VARIABLE)
    if_present = opt_prop_def(UnitAttr, prop_name="ifPresent")

    def __init__(
        self,
        data: Sequence[SSAValue],
        *,
        if_: SSAValue | None = None,
        async_: Async | None = None,
        wait: Wait | None = None,
        if_present: bool = False,
    ) -> None:
        self._build({"ifPresent": flag(if_present)}, if_cond=if_, data_clause_operands=data)
        ASYNC.set(self, async_)
        WAIT.set(self, wait)


@irdl_op_definition
class WaitOp(AccOp):
    """The `wait` directive: the host, or with `async` a queue, waits for some queues or all."""

    name = "acc.wait"

    wait_operands = var_operand_def(INT_OR_INDEX)
    async_operand = opt_operand_def(INT_OR_INDEX)
    wait_devnum = opt_operand_def(INT_OR_INDEX)
    if_cond = opt_operand_def(BOOL)
    async_only = opt_prop_def(UnitAttr, prop_name="async")

    irdl_options = SEGMENTED

    def __init__(
        self, wait: Wait | None = None, *, async_: Async | None = None, if_: SSAValue | None = None
    ) -> None:
        self._build(if_cond=if_)
        WAIT.set(self, wait)
        ASYNC.set(self, async_)


class _DeviceLifetimeOp(AccOp):
    device_num = opt_operand_def(INT_OR_INDEX)
    if_cond = opt_operand_def(BOOL)
    device_types = opt_prop_def(DeviceTypes)

    irdl_options = SEGMENTED

    def __init__(
        self,
        device_types: Sequence[DeviceType] = (),
        *,
        device_num: SSAValue | None = None,
        if_: SSAValue | None = None,
    ) -> None:
        devices = ArrayAttr(map(DeviceTypeAttr, device_types)) if device_types else None
        self._build({"device_types": devices}, device_num=device_num, if_cond=if_)


@irdl_op_definition
class InitOp(_DeviceLifetimeOp):
    """The `init` directive: starts devices now, so that the first construct need not."""

    name = "acc.init"


@irdl_op_definition
class ShutdownOp(_DeviceLifetimeOp):
    """The `shutdown` directive: stops devices and releases what the runtime holds on them."""

    name = "acc.shutdown"


@irdl_op_definition
class SetOp(AccOp):
    """The `set` directive: chooses the current device or the default queue."""

    name = "acc.set"
    EFFECTS: ClassVar[Effects] = writes(CURRENT_DEVICE)

    default_async = opt_operand_def(INT_OR_INDEX)
    device_num = opt_operand_def(INT_OR_INDEX)
    if_cond = opt_operand_def(BOOL)
    device_type = opt_prop_def(DeviceTypeAttr)

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects())

    def __init__(
        self,
        device_type: DeviceType | None = None,
        *,
        default_async: SSAValue | None = None,
        device_num: SSAValue | None = None,
        if_: SSAValue | None = None,
    ) -> None:
        self._build(
            {"device_type": DeviceTypeAttr(device_type) if device_type else None},
            default_async=default_async,
            device_num=device_num,
            if_cond=if_,
        )
