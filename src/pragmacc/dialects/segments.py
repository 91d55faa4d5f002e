"""An op's operands by the names of its definition, whatever their segments."""

from collections.abc import Sequence
from typing import TypeVar, cast

from xdsl.dialects.builtin import DenseArrayBase, IntegerType, i32
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import IRDLOperation, VariadicDef

V = TypeVar("V")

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


def split(values: Sequence[V], defs: Sequence[tuple[str, object]]) -> dict[str, Sequence[V]]:
    """Share operands or results out among their groups, as evenly as can be."""
    variadic = sum(isinstance(each, VariadicDef) for _, each in defs)
    share = max(len(values) - len(defs) + variadic, 0) // max(variadic, 1)
    return _cut(values, defs, [share if isinstance(each, VariadicDef) else 1 for _, each in defs])


def operand_groups(op: IRDLOperation) -> dict[str, Sequence[SSAValue]]:
    """Every group at once, which is quicker than asking for each."""
    defs, operands = op.get_irdl_definition().operands, tuple(op.operands)
    sizes = op.get_attr_or_prop(SIZES)
    if sizes is None:
        return split(operands, defs)
    return _cut(operands, defs, integers(sizes))


def integers(array: Attribute | None) -> tuple[int, ...]:
    """The numbers of an `array<i32: ...>` or the like; none if it is absent."""
    return () if array is None else cast("DenseArrayBase[IntegerType]", array).get_values()


def _cut(
    values: Sequence[V], defs: Sequence[tuple[str, object]], sizes: Sequence[int]
) -> dict[str, Sequence[V]]:
    groups: dict[str, Sequence[V]] = {}
    start = 0
    for (name, _), size in zip(defs, sizes, strict=False):
        groups[name] = values[start : start + size]
        start += size
    return groups
