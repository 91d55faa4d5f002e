"""The rules of clauses: their arrays fit their operands, and each device has a clause once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import builtin

from pragmacc.dialects import acc
from pragmacc.dialects.acc.clause_layout import OperandClause, devices_in, plain_flag
from pragmacc.dialects.acc.clauses import OPERAND_CLAUSES
from pragmacc.dialects.rules.checking import Check

_MOST_GANG_DIMENSIONS = 3


def check_clauses(check: Check) -> None:
    for clause in OPERAND_CLAUSES:
        if clause.is_by_device(check.op):
            _check_arrays(check, clause)
    if "async_operand" in check.values:
        _check_plain(check)


def check_distinct(check: Check, name: str | None) -> None:
    devices = devices_in(check.op, name)
    for index, device in enumerate(devices):
        if device in devices[:index]:
            check.fail(f"duplicate device_type `{device}` found in {name} attribute")


def check_pairs(check: Check, values: str, devices: str) -> None:
    """An array of values has an array of their devices beside it."""
    count = len(check.property(values) or ())
    if count and check.property(devices) is None:
        check.fail(f"{values} device_type attr must be define when {values} attr is present")
    if count != len(devices_in(check.op, devices)):
        check.fail(f"{values} attribute count must match {values} device_type count")
    check_distinct(check, devices)


def _check_arrays(check: Check, clause: OperandClause[Any]) -> None:
    op, keyword, count = check.op, clause.keyword, len(check.values[clause.operands])
    if not count and not any(name in op.properties for name in clause.properties):
        return
    devices = devices_in(op, clause.devices)
    if clause.roles:
        roles = check.property(clause.roles)
        present = roles is not None or not count
        check.require(
            present, f"{clause.roles} attribute must be defined when gang operands are present"
        )
        same = len(roles or ()) == count
        check.require(same, f"{clause.roles} attribute count must match gangOperands count")
    if clause.segments:
        _check_segments(check, clause, count, devices)
    elif count != len(devices):
        check.fail(f"{keyword} operands count must match {keyword} device_type count")
    check_distinct(check, clause.devices)
    check_distinct(check, clause.bare)
    if keyword in ("async", "wait") and set(devices) & set(devices_in(op, clause.bare)):
        check.fail(_CONFLICTS[keyword].format("asyncOnly"))


def _check_segments(
    check: Check, clause: OperandClause[Any], count: int, devices: Sequence[acc.DeviceType]
) -> None:
    keyword, segments = clause.keyword, check.property(clause.segments or "")
    check.require(
        segments is None or segments.elt_type == builtin.i32, "expects segments of type i32"
    )
    sizes = clause.sizes(check.op)
    if clause is acc.NUM_GANGS and max(sizes, default=0) > _MOST_GANG_DIMENSIONS:
        check.fail(f"{keyword} expects a maximum of {_MOST_GANG_DIMENSIONS} values per segment")
    fits = sum(sizes) == count and min(sizes, default=1) > 0 and bool(devices or not count)
    check.require(fits, f"{keyword} operand count does not match count in segments")
    check.require(
        len(sizes) == len(devices), f"{keyword} segment count does not match device_type count"
    )
    if (devnums := check.property(clause.devnums or "")) is not None:
        check.require(
            len(devnums) == len(sizes), "hasWaitDevnum must have one entry for each segment"
        )


_CONFLICTS = {
    "async": "{} attribute cannot appear with asyncOperand",
    "wait": "wait attribute cannot appear with waitOperands",
}


def _check_plain(check: Check) -> None:
    """`async` and `wait` on a directive that takes no `device_type`."""
    queues, devnum = check.values["wait_operands"], check.values["wait_devnum"]
    for keyword, given in (("async", check.values["async_operand"]), ("wait", queues)):
        flag = plain_flag(check.op, keyword)
        if given and flag in check.op.properties:
            check.fail(_CONFLICTS[keyword].format(flag))
    if isinstance(check.op, acc.KernelEnvironmentOp):
        bare = check.op.wait_only is not None
        check.require(not (devnum and bare), "wait attribute cannot appear with wait_devnum")
    else:
        check.require(queues or not devnum, "wait_devnum cannot appear without waitOperands")
