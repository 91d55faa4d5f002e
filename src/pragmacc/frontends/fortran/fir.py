"""Reads FIR's ops, which the parser leaves unregistered."""

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import UnregisteredAttr, UnregisteredOp
from xdsl.ir import Block, Operation, OpResult, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.fortran.types import is_address
from pragmacc.ir import attributes

_SAME_OBJECT = {"fir.declare", "fir.convert", "fir.box_addr", "fir.volatile_cast"}
_BOXING = {"fir.embox", "fir.rebox"}
_PARTS = {"fir.array_coor", "fir.coordinate_of"}
COMPUTED_FIELD = -(1 << 31)
"""In `field_indices`, it stands for the next operand."""


def name_of(op: Operation | Block | None) -> str:
    if isinstance(op, UnregisteredOp):
        return op.op_name.data
    return op.name if isinstance(op, Operation) else ""


def made_by(value: SSAValue, *names: str) -> Operation | None:
    return value.op if isinstance(value, OpResult) and name_of(value.op) in names else None


def groups(op: Operation) -> list[Sequence[SSAValue]]:
    """The op's operands, in the groups that its definition has."""
    rest, found = list(op.operands), list[Sequence[SSAValue]]()
    for size in attributes.numbers(op, "operandSegmentSizes"):
        found.append(rest[:size])
        del rest[:size]
    return found


def callee_of(op: Operation) -> str | None:
    return attributes.text(op, "callee") if name_of(op) == "fir.call" else None


def viewed(value: SSAValue) -> SSAValue | None:
    """The reference or descriptor that `value` is another name for, or a part of."""
    if not isinstance(value, OpResult) or not is_address(value):
        return None
    op, name = value.op, name_of(value.op)
    if name in _SAME_OBJECT | _BOXING | _PARTS or isinstance(op, acc.DataEntryOp):
        return op.operands[0] if is_address(op.operands[0]) else None
    if name == "fir.if" and len(op.results) == 1:
        given, otherwise = (_end_of(each.block).operands[0] for each in op.regions)
        # So flang describes an optional argument.
        if made_by(otherwise, "fir.absent") and made_by(op.operands[0], "fir.is_present"):
            return None if op.is_ancestor(views_of(given)[-1].owner) else given
    return None


def renamed(value: SSAValue) -> SSAValue | None:
    """`viewed`, if it is the whole of it."""
    op = value.owner
    if name_of(op) in _PARTS or (isinstance(op, Operation) and _is_sliced(op)):
        return None
    return viewed(value)


def _is_sliced(op: Operation) -> bool:
    return name_of(op) in _BOXING and bool(groups(op)[2])


def _end_of(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


def views_of(value: SSAValue) -> list[SSAValue]:
    """`value`, what it is a view of, and so on."""
    chain = [value]
    while (source := viewed(chain[-1])) is not None:
        chain.append(source)
    return chain


def without_converts(value: SSAValue) -> SSAValue:
    while op := made_by(value, "fir.convert"):
        value = op.operands[0]
    return value


def attributes_of(value: SSAValue) -> set[str]:
    """Those of a declared variable, such as `optional` and `target`."""
    op = made_by(value, "fir.declare")
    given = op and op.properties.get("fortran_attrs")
    return (
        set(re.findall(r"\w+", given.value.data)) if isinstance(given, UnregisteredAttr) else set()
    )


def source_name(symbol: str) -> str:
    """`x` for `_QMmFfEx`: flang marks the scopes with capitals."""
    return re.split("[A-Z]", symbol)[-1] if symbol.startswith("_Q") else symbol


def variable_name(value: SSAValue) -> str | None:
    op = value.owner
    keys = ("uniq_name", "bindc_name", "symbol") if isinstance(op, Operation) else ()
    names = (attributes.text(op, key) for key in keys if isinstance(op, Operation))
    name = source_name(next(filter(None, names), ""))
    return name if name.isidentifier() else None


def symbol_of(value: SSAValue) -> str | None:
    """The global that `value` points into."""
    op = made_by(views_of(value)[-1], "fir.address_of")
    return op and attributes.text(op, "symbol")


def linker_name(symbol: str) -> str:
    """flang gives an external procedure its underscore only at the very end."""
    return f"{symbol[3:]}_" if re.fullmatch("_QP[^A-Z]+", symbol) else symbol
