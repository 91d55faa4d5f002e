"""The rules of the `acc` dialect's directives, and the table of all its ops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Operation

from pragmacc.dialects import acc
from pragmacc.dialects.acc.clause_layout import devices_in
from pragmacc.dialects.rules.acc_clauses import check_clauses, check_pairs
from pragmacc.dialects.rules.acc_codegen import CODEGEN_RULES, enclosing
from pragmacc.dialects.rules.acc_data import DATA_RULES
from pragmacc.dialects.rules.builtin import symbol
from pragmacc.dialects.rules.checking import Check, Rule, anything, every, exits, fail, inside
from pragmacc.dialects.rules.scf import hands_over
from pragmacc.dialects.text.forms import same

_LOOPS = ("acc.loop", "scf.for", "scf.while", "scf.parallel")
_MAPPED = "attach copyin create deviceptr getdeviceptr nocreate present"
_DECLARED = "copyin create deviceptr getdeviceptr present declare_device_resident declare_link"
_ENTRY_OR_EXIT = "data entry/exit operation or acc.getdeviceptr"


def _data_from(mnemonics: str, what: str) -> Rule:
    allowed = same("acc", mnemonics, None)

    def rule(check: Check) -> None:
        for value in check.values["data_clause_operands"]:
            made_by = getattr(value.owner, "name", None)
            check.require(made_by in allowed, f"expect {what} as defining op")

    return rule


def _some_data(complaint: str, unless: str = "") -> Rule:
    def rule(check: Check) -> None:
        excused = check.values.get(unless) or check.property(unless) is not None
        check.require(check.values["data_clause_operands"] or excused, f"at least one {complaint}")

    return rule


def _privates(check: Check) -> None:
    for clause in (acc.PRIVATE, acc.FIRSTPRIVATE, acc.REDUCTION):
        values, word = check.values[clause.operands], clause.keyword
        made_by = {getattr(value.owner, "name", None) for value in values}
        check.require(made_by <= {f"acc.{word}"}, f"expected {word} as defining op")
        check.require(len(set(values)) == len(values), f"{word} operand appears more than once")


def _body(check: Check) -> None:
    """The region takes nothing but a loop's variables, and yields the op's results."""
    op = check.op
    wanted = check.types("lowerbound") if isinstance(op, acc.LoopOp) else []
    if (entry := op.region.first_block) and len(entry.args) != len(wanted):
        check.fail(f"expects its region to have {len(wanted)} arguments")
    for end in exits(op.region, "acc.yield"):
        hands_over(check, end, op.result_types)


def _control(check: Check) -> None:
    count = len(check.values["upperbound"])
    for name, words in (("step", "steps"), ("lowerbound", "lowerbounds")):
        message = f"number of upperbounds expected to be the same as number of {words}"
        check.require(len(check.values[name]) == count, message)
    if count and (inclusive := check.property("inclusiveUpperbound")) is not None:
        message = "inclusiveUpperbound size is expected to be the same as upperbound size"
        check.require(len(inclusive) == count and inclusive.elt_type == builtin.i1, message)
    check_pairs(check, "collapse", "collapseDeviceType")
    depths = acc.COLLAPSE.entries(check.op).values()
    check.require(min(depths, default=1) >= 1, "collapse expects a positive number of loops")


def _modes(check: Check) -> None:
    op = check.op
    devices = [device for slot in acc.LOOP_MODE.slots for device in devices_in(op, slot.devices)]
    message = "only one of auto, independent, seq can be present at the same time"
    check.require(len(set(devices)) == len(devices), message)
    levels = (acc.GANG, acc.WORKER, acc.VECTOR)
    for device in devices_in(op, "seq"):
        parallel = any(device in level.entries(op) for level in levels)
        check.require(not parallel, "gang, worker or vector cannot appear with seq")


def _outer_loops(op: Operation) -> Iterator[Operation]:
    """The loops inside `op` that no other is around. An unknown op with a region may be one."""
    for region in op.regions:
        for block in region.blocks:
            for inner in block.ops:
                unknown = isinstance(inner, builtin.UnregisteredOp) and inner.regions
                yield from [inner] if unknown or inner.name in _LOOPS else _outer_loops(inner)


def _contents(check: Check) -> None:
    op: acc.LoopOp = check.op
    check.require(op.region.blocks, "expected non-empty body.")
    if op.unstructured is not None:
        check.require(op.is_container, "unstructured acc.loop must not have induction variables")
        return
    is_empty = len(op.region.blocks) == 1 and op.region.block.first_op is op.region.block.last_op
    if not op.is_container or is_empty:
        return
    outer, sibling = op, False
    for _ in range(max(acc.COLLAPSE.entries(op).values(), default=1)):
        loops = _outer_loops(outer)
        inner = next(loops, None)
        if isinstance(inner, builtin.UnregisteredOp):
            return
        if inner is None:
            check.require(not sibling, "found sibling loops inside container-like acc.loop")
            check.fail("failed to find enough loop-like operations inside container-like acc.loop")
        outer, sibling = inner, sibling or next(loops, None) is not None


def _on_the_host(check: Check) -> None:
    nested = enclosing(check.op, acc.ComputeConstruct, acc.LoopOp)
    check.require(not nested, "cannot be nested in a compute operation")


def _set(check: Check) -> None:
    values = check.values["default_async"] or check.values["device_num"]
    message = "at least one default_async, device_num, or device_type operand must appear"
    check.require(values or check.property("device_type") is not None, message)


def _routine(check: Check) -> None:
    symbol(check)
    for values in ("bindIdName", "bindStrName", "gangDim"):
        check_pairs(check, values, f"{values}DeviceType")
    dims = (dim.value.data for dim in check.property("gangDim") or ())
    check.require(all(1 <= dim <= 3 for dim in dims), "expects a gang dimension of 1, 2 or 3")
    gangs = {*devices_in(check.op, "gang"), *devices_in(check.op, "gangDimDeviceType")}
    levels = [gangs, *(set(devices_in(check.op, name)) for name in ("worker", "vector", "seq"))]
    message = "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time"
    default = sum(acc.DeviceType.NONE in level for level in levels)
    check.require(default <= 1, message)
    for device in list(acc.DeviceType)[1:]:
        own = sum(device in level for level in levels)
        check.require(own + default <= 1, f"{message} for device_type `{device}`")


def _atomic_read(check: Check) -> None:
    message = "read and write must not be to the same location for atomic reads"
    check.require(check.op.x is not check.op.v, message)


def _atomic_write(check: Check) -> None:
    if (pointee := acc.pointee_type(check.type("x"))) is not None:
        check.same("expr", pointee, "address must dereference to value type")


def _atomic_update(check: Check) -> None:
    arguments = check.block(check.op.region).arg_types
    check.require(len(arguments) == 1, "the region must accept exactly one argument")
    check.require(
        acc.pointee_type(check.type("x")) in (None, arguments[0]),
        "the type of the operand must be a pointer type whose element type is the same as that of "
        "the region argument",
    )
    yielded = check.ending(check.op.region, "acc.yield").operand_types
    check.require(len(yielded) == 1, "only updated value must be returned")
    check.match(yielded, arguments, "input and yielded value must have the same type")


_CAPTURES = {
    (acc.AtomicUpdateOp, acc.AtomicReadOp): "updated variable in atomic.update must be captured",
    (acc.AtomicReadOp, acc.AtomicUpdateOp): "captured variable in atomic.read must be updated",
    (acc.AtomicReadOp, acc.AtomicWriteOp): "captured variable in atomic.read must be updated",
}


def _atomic_capture(check: Check) -> None:
    check.ending(check.op.region, "acc.terminator")
    ops: list[Any] = list(check.op.region.ops)
    check.require(
        len(ops) == 3,
        "expected three operations in atomic.capture region (one terminator, and two atomic ops)",
    )
    first, second, _ = ops
    complaints: dict[Any, str] = _CAPTURES
    if (complaint := complaints.get((first.__class__, second.__class__))) is None:
        fail(first, "invalid sequence of operations in the capture region")
    if first.x is not second.x:
        fail(first, f"{complaint} in second operation")


_DECLARES = _data_from(_DECLARED, "valid declare data entry operation or acc.getdeviceptr")
_NOTHING_DECLARED = "operand must appear on the declare operation"
_MAPS = _data_from(_MAPPED, _ENTRY_OR_EXIT)

RULES: dict[str, Rule] = {
    **same("acc", "parallel kernels serial", every(_privates, check_clauses, _MAPS, _body)),
    "acc.loop": every(_control, check_clauses, _modes, _privates, _contents, _body),
    "acc.data": every(
        _some_data(
            "operand or the default attribute must appear on the data operation", "defaultAttr"
        ),
        *(_MAPS, check_clauses, _body),
    ),
    "acc.host_data": every(
        _some_data("operand must appear on the host_data operation"),
        *(_data_from("use_device", "data entry operation"), _body),
    ),
    "acc.enter_data": every(
        _some_data("operand must be present in dataOperands on the enter data operation"),
        *(check_clauses, _data_from("attach create copyin", "data entry operation")),
    ),
    "acc.exit_data": every(
        _some_data("operand must be present in dataOperands on the exit data operation"),
        check_clauses,
    ),
    "acc.update": every(
        _some_data("value must be present in dataOperands"),
        *(check_clauses, _data_from("update_device getdeviceptr", _ENTRY_OR_EXIT)),
    ),
    "acc.wait": check_clauses,
    **same("acc", "init shutdown", _on_the_host),
    "acc.set": every(_on_the_host, _set),
    "acc.declare_enter": every(_some_data(_NOTHING_DECLARED), _DECLARES),
    "acc.declare_exit": every(_some_data(_NOTHING_DECLARED, unless="token"), _DECLARES),
    "acc.declare": every(_some_data(_NOTHING_DECLARED), _DECLARES, _body),
    **same("acc", "global_ctor global_dtor", every(symbol, _body)),
    "acc.routine": _routine,
    "acc.atomic.read": _atomic_read,
    "acc.atomic.write": _atomic_write,
    "acc.atomic.update": _atomic_update,
    "acc.atomic.capture": _atomic_capture,
    "acc.terminator": anything,
    "acc.yield": inside(
        *same("acc", "firstprivate.recipe loop parallel private.recipe reduction.recipe", None),
        *same("acc", "serial atomic.update compute_region", None),
        *same("acc", "reduction_init reduction_combine_region", None),
    ),
    **DATA_RULES,
    **CODEGEN_RULES,
}
