"""What every op must satisfy: the shape that its class declares, and its place in its block."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import (
    AttrConstraint,
    AttrSizedOperandSegments,
    IRDLOperation,
    OpDef,
    OptionalDef,
    SingleBlockRegionDef,
    VariadicDef,
)
from xdsl.traits import IsTerminator, NoTerminator

from pragmacc.dialects import registry
from pragmacc.dialects.constraints import Kind
from pragmacc.dialects.rules.checking import Check, Symbols, fail, shown
from pragmacc.dialects.segments import SIZES, integers, operand_groups, split
from pragmacc.dialects.text.verbatim import VerbatimAttr

_MAY_BE_ABSENT = {("memref.global", "initial_value"), ("vector.print", "source")}
"""What MLIR's op can do without, though xDSL's class cannot."""


class _Plan(NamedTuple):
    """What to ask of the ops of one class."""

    definition: OpDef
    segmented: bool
    required: Sequence[str]
    kinds: Sequence[tuple[str, Kind]]
    inherent: Sequence[str]


@cache
def _plan(op_class: type[IRDLOperation]) -> _Plan:
    definition, form = op_class.get_irdl_definition(), registry.form_of(op_class.name)
    groups: list[tuple[str, Any]] = [*definition.operands, *definition.results]
    return _Plan(
        definition,
        any(isinstance(option, AttrSizedOperandSegments) for option in definition.options),
        [
            name
            for name, each in (definition.properties | definition.attributes).items()
            if not isinstance(each, OptionalDef) and (op_class.name, name) not in _MAY_BE_ABSENT
        ],
        [
            (name, _variadic(kind) if _is_list(each) else kind)
            for name, each in groups
            if (kind := _kind_of(each.constr))
        ],
        form.inherent if form else (),
    )


def _kind_of(constraint: object) -> Kind | None:
    """xDSL wraps a group's constraint in one on a range, and that in one on its length."""
    kind = getattr(getattr(constraint, "constraint", constraint), "constr", None)
    return kind if isinstance(kind, Kind) else None


def _is_list(group: object) -> bool:
    return isinstance(group, VariadicDef) and not isinstance(group, OptionalDef)


def _variadic(kind: Kind) -> Kind:
    return Kind(f"variadic of {kind.description}", kind.holds)


@cache
def _ends_blocks(op_class: type[Operation]) -> bool | None:
    """`None` for an unknown op, which may or may not."""
    return (
        None if issubclass(op_class, builtin.UnregisteredOp) else op_class.has_trait(IsTerminator)
    )


class Structure:
    def __init__(self) -> None:
        self._accepted: dict[tuple[int, int], Attribute] = {}

    def check(self, op: Operation, symbols: Symbols) -> Check:
        if op.next_op is not None and (op.successors or _ends_blocks(type(op))):
            fail(op, "must be the last operation in the parent block")
        for successor in op.successors:
            if successor.parent is not op.parent_region():
                fail(op, "branching to block of a different region")
            if successor.prev_block is None:
                fail(op, "entry block of region may not have predecessors")
        if not isinstance(op, IRDLOperation):
            _check_blocks(op)
            return Check(op, {}, symbols)
        plan = _plan(type(op))
        self._check_properties(op, plan)
        check = Check(op, _groups(op, plan), symbols)
        for name, kind in plan.kinds:
            check.kind(name, kind)
        for region, (_, kind) in zip(op.regions, plan.definition.regions, strict=False):
            if isinstance(kind, SingleBlockRegionDef):
                check.block(region)
        if op.regions:
            _check_blocks(op)
        return check

    def _check_properties(self, op: Operation, plan: _Plan) -> None:
        for name in plan.required:
            if name not in op.properties and name not in op.attributes:
                fail(op, f"requires attribute '{name}'")
        for name, value in op.properties.items():
            if declared := plan.definition.properties.get(name):
                self._check_value(op, name, value, declared.constr)
            elif name not in plan.inherent:
                fail(op, f"has no property '{name}'")
        for name, declared in plan.definition.attributes.items():
            if name in op.attributes:
                self._check_value(op, name, op.attributes[name], declared.constr)

    def _check_value(
        self, op: Operation, name: str, value: Attribute, constraint: AttrConstraint
    ) -> None:
        key = id(constraint), id(value)
        if key not in self._accepted:
            if not (constraint.verifies(value) or _is_wide_constant(op, value)):
                fail(op, f"attribute '{name}' failed to satisfy constraint: got {shown(value)}")
            self._accepted[key] = value


def _is_wide_constant(op: Operation, value: Any) -> bool:
    """xDSL's classes know only the numbers that fit in a Python float."""
    if op.name == "complex.constant" and value.name == "array":
        return all(isinstance(part, VerbatimAttr) for part in value)
    return op.name in ("arith.constant", "llvm.mlir.constant") and isinstance(value, VerbatimAttr)


def _groups(op: IRDLOperation, plan: _Plan) -> dict[str, Sequence[SSAValue]]:
    definition = plan.definition
    if plan.segmented:
        _check_segments(op, definition)
    else:
        _check_count(op, "operand", len(op.operands), definition.operands)
    _check_count(op, "result", len(op.results), definition.results)
    _check_count(op, "region", len(op.regions), definition.regions)
    _check_count(op, "successor", len(op.successors), definition.successors)
    return operand_groups(op) | split(tuple(op.results), definition.results)


def _check_count(
    op: Operation, what: str, count: int, groups: Sequence[tuple[str, object]]
) -> None:
    if count == len(groups):
        return
    least = sum(
        not isinstance(each, VariadicDef) and (op.name, name) not in _MAY_BE_ABSENT
        for name, each in groups
    )
    unbounded = any(_is_list(each) for _, each in groups)
    if count < least or (count > len(groups) and not unbounded):
        bound = " or more" if unbounded else "" if least == len(groups) else f" to {len(groups)}"
        fail(op, f"expected {least}{bound} {what}s, but found {count}")


def _check_segments(op: Operation, definition: OpDef) -> None:
    given: Any = op.get_attr_or_prop(SIZES)
    if given.elt_type != builtin.i32:
        fail(op, f"requires dense i32 array attribute '{SIZES}'")
    sizes, groups = integers(given), definition.operands
    if len(sizes) != len(groups):
        message = f"'{SIZES}' attribute for specifying operand segments must have {len(groups)}"
        fail(op, f"{message} elements, but got {len(sizes)}")
    if min(sizes) < 0:
        fail(op, f"'{SIZES}' attribute cannot have negative elements")
    if sum(sizes) != len(op.operands):
        message = f"operand count ({len(op.operands)}) does not match with the total size"
        fail(op, f"{message} ({sum(sizes)}) specified in attribute '{SIZES}'")
    for size, (name, group) in zip(sizes, groups, strict=True):
        if size != 1 and not _is_list(group) and (size or not isinstance(group, OptionalDef)):
            wanted = "0 or 1" if isinstance(group, OptionalDef) else "1"
            fail(op, f"operand group '{name}' requires {wanted} element, but found {size}")


def _check_blocks(op: Operation) -> None:
    open_ended = op.has_trait(NoTerminator)
    for index, region in enumerate(op.regions):
        several = region.first_block is not region.last_block
        if open_ended and several and isinstance(op, IRDLOperation):
            fail(op, f"expects region #{index} to have 0 or 1 blocks")
        for block in region.blocks if several or not open_ended else ():
            if block.last_op is None:
                fail(op, "empty block: expect at least a terminator")
            if _ends_blocks(type(block.last_op)) is False:
                fail(block.last_op, "ends a block with no terminator")


def check_by_class(check: Check) -> None:
    """The rule for an op that has none of ours: whatever its class in xDSL checks."""
    try:
        check.op.verify_()
    except Exception as refusal:  # xDSL's checks refuse with exceptions of many classes.
        check.fail(" ".join(str(refusal).split())[:300] or "is not valid")
