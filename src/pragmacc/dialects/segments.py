"""An op's operands by the names of its definition, whatever their segments."""

from collections.abc import Sequence

from xdsl.dialects.builtin import DenseArrayBase, i32
from xdsl.ir import Operation, SSAValue
from xdsl.irdl import IRDLOperation

SIZES = "operandSegmentSizes"


def has_operands(op: Operation, name: str) -> bool:
    """Whether ops of this class have a group of operands called `name`."""
    return isinstance(op, IRDLOperation) and any(
        each == name for each, _ in op.get_irdl_definition().operands
    )


def operands_named(op: Operation, name: str) -> tuple[SSAValue, ...]:
    """The group as a tuple, be it single, optional or variadic; empty if the op has none such."""
    group: SSAValue | Sequence[SSAValue] | None = getattr(op, name, None)
    if group is None:
        return ()
    return (group,) if isinstance(group, SSAValue) else tuple(group)


def set_operands(op: Operation, name: str, values: Sequence[SSAValue]) -> None:
    """Replace one group of operands in place."""
    assert isinstance(op, IRDLOperation) and has_operands(op, name), f"{op.name} has no {name}"
    groups = [
        values if each == name else operands_named(op, each)
        for each, _ in op.get_irdl_definition().operands
    ]
    op.operands = [value for group in groups for value in group]
    if SIZES in op.properties:
        op.properties[SIZES] = DenseArrayBase.from_list(i32, [len(group) for group in groups])
