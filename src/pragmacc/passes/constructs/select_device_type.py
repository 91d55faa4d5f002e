"""Keeps each clause as it applies to one device type, so that later passes see no others.

A clause after `device_type` replaces the default clause of the same name on the devices that it
lists, and `device_type(*)` lists those that the directive does not name (OpenACC 3.3, section
2.4). A directive is all its ops: a construct, its data clauses and its combined loop. Of a `seq`
and a `gang`, `worker` or `vector`, the one that names the device counts.

    acc.parallel num_workers(%a : i32, %b : i32 [#acc.device_type<nvidia>])
    // device-type=nvidia:  acc.parallel num_workers(%b : i32)
"""

from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.ir.editing import enclosing, find
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass

_NONE = acc.DeviceType.NONE
_LEVELS: tuple[acc.Clause[Any], ...] = (acc.GANG, acc.WORKER, acc.VECTOR)
_SIZES = (acc.NUM_GANGS, acc.NUM_WORKERS, acc.VECTOR_LENGTH)
_OF_LOOPS: tuple[acc.Clause[Any], ...] = (*_LEVELS, acc.TILE, acc.COLLAPSE, acc.LOOP_MODE)
_OF_ROUTINES: tuple[acc.Clause[Any], ...] = (acc.BIND, acc.ROUTINE_LEVEL)
_OF_OTHERS: tuple[acc.Clause[Any], ...] = (acc.ASYNC, acc.WAIT, *_SIZES)


@dataclass(frozen=True)
class SelectDeviceType(Pass):
    name = "acc-select-device-type"

    device_type: str = "none"
    """`host`, `multicore`, `nvidia` or `radeon`. With `none`, only the default clauses stay."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        if self.device_type not in list(acc.DeviceType):
            known = ", ".join(acc.DeviceType)
            raise error(None, f"unknown device type '{self.device_type}': expected one of {known}")
        device = acc.DeviceType(self.device_type)
        named = {op: each for op in find(module, acc.AccOp) if (each := acc.named_devices(op))}
        naming = {_directive_of(op) for op, devices in named.items() if device in devices}
        for op, devices in named.items():
            if devices != {_NONE}:
                is_named_elsewhere = device not in devices and _directive_of(op) in naming
                _select(op, _NONE if is_named_elsewhere else device)


def _directive_of(op: Operation) -> Operation:
    if isinstance(op, acc.LoopOp) and op.combined:
        return enclosing(op, acc.ComputeConstruct) or op
    entry = op.acc_var.owner if isinstance(op, acc.DataExitOp) else op
    if isinstance(entry, acc.DataEntryOp):
        takers = (each for each in users(entry.acc_var) if each.parent is entry.parent)
        return next((each for each in takers if acc.DATA.get(each)), op)
    return op


def _select(op: Operation, device: acc.DeviceType) -> None:
    clauses = _OF_ROUTINES if isinstance(op, acc.RoutineOp) else _OF_OTHERS
    clauses = _OF_LOOPS if isinstance(op, acc.LoopOp) else clauses
    values = [clause.get(op, device) for clause in clauses]
    own = acc.applicable(op, device)[0]
    has_own_level = isinstance(op, acc.LoopOp) and any(own in each.entries(op) for each in _LEVELS)
    for clause, value in zip(clauses, values, strict=True):
        clause.remove(op)
        clause.set(op, value)
    if isinstance(op, acc.LoopOp) and acc.LOOP_MODE.get(op) is acc.LoopMode.SEQ:
        if has_own_level:
            acc.LOOP_MODE.remove(op)
            is_auto = op.mode() is acc.LoopMode.AUTO
            acc.LOOP_MODE.set(op, acc.LoopMode.AUTO if is_auto else acc.LoopMode.INDEPENDENT)
        else:
            run_in_order(op)


def run_in_order(loop: acc.LoopOp) -> None:
    for clause in (*_LEVELS, acc.LOOP_MODE):
        clause.remove(loop)
    acc.LOOP_MODE.set(loop, acc.LoopMode.SEQ)
