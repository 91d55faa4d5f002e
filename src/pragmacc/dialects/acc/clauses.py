"""The table of clauses that may follow a `device_type`, through which they are read and written.

if queue := acc.ASYNC.get(op, DeviceType.NVIDIA): ...
acc.VECTOR.set(loop, acc.Level(width))
acc.WAIT.remove(op)
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import (
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    i64,
)
from xdsl.ir import Attribute, SSAValue

from pragmacc.dialects.acc.clause_layout import AttributeClause, Group, OperandClause, Slot
from pragmacc.dialects.acc.enums import DeviceType, GangArgType, LoopMode, ParLevel


@dataclass(frozen=True)
class Async:
    """`async(queue)`, or without a queue the default one."""

    queue: SSAValue | None = None


@dataclass(frozen=True)
class Wait:
    """`wait(devnum: d: queues)`, or without queues all of them."""

    queues: tuple[SSAValue, ...] = ()
    devnum: SSAValue | None = None


@dataclass(frozen=True)
class Gang:
    """`gang` on a loop, with the arguments that were given."""

    num: SSAValue | None = None
    dim: SSAValue | None = None
    static: SSAValue | None = None


@dataclass(frozen=True)
class Level:
    """`worker` or `vector` on a loop, with its size if one was given."""

    size: SSAValue | None = None


def _first(group: Group) -> SSAValue | None:
    return group.operands[0] if group.operands else None


def _given(*values: SSAValue | None) -> tuple[SSAValue, ...]:
    return tuple(value for value in values if value is not None)


def _encode_gang(device: DeviceType, gang: Gang) -> Group:
    values = (gang.num, gang.dim, gang.static)
    roles = tuple(role for role, value in zip(GangArgType, values, strict=True) if value)
    return Group(device, _given(*values), roles=roles)


def _sizes(keyword: str, operands: str, prefix: str) -> OperandClause[tuple[SSAValue, ...]]:
    return OperandClause(
        keyword,
        operands,
        f"{prefix}DeviceType",
        lambda group: group.operands,
        lambda device, values: Group(device, tuple(values)),
        segments=f"{prefix}Segments",
    )


def _size(keyword: str, prefix: str) -> OperandClause[SSAValue]:
    return OperandClause(
        keyword,
        keyword,
        f"{prefix}DeviceType",
        lambda group: group.operands[0],
        lambda device, value: Group(device, (value,)),
    )


def _level(keyword: str, operands: str, prefix: str) -> OperandClause[Level]:
    return OperandClause(
        keyword,
        operands,
        f"{prefix}DeviceType",
        lambda group: Level(_first(group)),
        lambda device, level: Group(device, _given(level.size)),
        bare=keyword,
    )


def _integers(devices: str, values: str) -> Slot[int]:
    return Slot(devices, values, None, lambda n: n.value.data, lambda n: IntegerAttr(n, i64))


def _names(prefix: str, kind: type[Attribute]) -> Slot[SymbolRefAttr | StringAttr]:
    return Slot(
        f"{prefix}DeviceType", prefix, None, lambda n: n, lambda n: n if type(n) is kind else None
    )


ASYNC = OperandClause[Async](
    "async",
    "async_operands",
    "asyncOperandsDeviceType",
    lambda group: Async(_first(group)),
    lambda device, clause: Group(device, _given(clause.queue)),
    bare="asyncOnly",
)
WAIT = OperandClause[Wait](
    "wait",
    "wait_operands",
    "waitOperandsDeviceType",
    lambda g: Wait(g.operands[g.has_devnum :], g.operands[0] if g.has_devnum else None),
    lambda device, w: Group(device, _given(w.devnum, *w.queues), w.devnum is not None),
    bare="waitOnly",
    segments="waitOperandsSegments",
    devnums="hasWaitDevnum",
)
NUM_GANGS = _sizes("num_gangs", "num_gangs", "numGangs")
"""One size for each of up to three dimensions."""
NUM_WORKERS = _size("num_workers", "numWorkers")
VECTOR_LENGTH = _size("vector_length", "vectorLength")
GANG = OperandClause[Gang](
    "gang",
    "gang_operands",
    "gangOperandsDeviceType",
    lambda g: Gang(**{role.lower(): v for role, v in zip(g.roles, g.operands, strict=False)}),
    _encode_gang,
    bare="gang",
    segments="gangOperandsSegments",
    roles="gangOperandsArgType",
)
WORKER = _level("worker", "worker_num_operands", "workerNumOperands")
VECTOR = _level("vector", "vector_operands", "vectorOperands")
TILE = _sizes("tile", "tile_operands", "tileOperands")
"""One size for each loop of the nest. A negative constant stands for `*`."""
COLLAPSE = AttributeClause("collapse", (_integers("collapseDeviceType", "collapse"),))
LOOP_MODE = AttributeClause[LoopMode](
    "mode",
    (
        Slot("seq", constant=LoopMode.SEQ),
        Slot("independent", constant=LoopMode.INDEPENDENT),
        Slot("auto_", constant=LoopMode.AUTO),
    ),
)
"""The mode as written. `LoopOp.mode` supplies the one that is implied."""
BIND = AttributeClause(
    "bind", (_names("bindIdName", SymbolRefAttr), _names("bindStrName", StringAttr))
)
"""What a routine is called on a device: another function, or a name to take as it is."""
ROUTINE_LEVEL = AttributeClause[ParLevel](
    "level",
    (
        Slot("seq", constant=ParLevel.SEQ),
        Slot("vector", constant=ParLevel.VECTOR),
        Slot("worker", constant=ParLevel.WORKER),
        Slot("gang", constant=ParLevel.GANG_DIM1),
        Slot(
            "gangDimDeviceType",
            "gangDim",
            decode=lambda dim: ParLevel.gang(dim.value.data),
            encode=lambda level: IntegerAttr(int(level[-1]), i64),
        ),
    ),
)

OPERAND_CLAUSES: tuple[OperandClause[Any], ...] = (
    *(ASYNC, WAIT, NUM_GANGS, NUM_WORKERS, VECTOR_LENGTH),
    *(GANG, WORKER, VECTOR, TILE),
)
