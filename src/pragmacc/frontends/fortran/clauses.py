"""The variables that clauses name, as the shared builder of directives takes them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from xdsl.dialects.builtin import i8
from xdsl.ir import Operation

from pragmacc.dialects import acc
from pragmacc.dialects.acc import DataClause
from pragmacc.dialects.locations import position_of
from pragmacc.frontends.directives import DATA_CLAUSES, Clause, Section, Variable, data_clause
from pragmacc.frontends.directives.model import EvaluatedClause
from pragmacc.frontends.fortran import types
from pragmacc.frontends.fortran.code import Code
from pragmacc.frontends.fortran.places import Place
from pragmacc.frontends.fortran.types import Box, Type, target_of
from pragmacc.ir.builder import Builder, Value

OpT = TypeVar("OpT", bound=Operation)

_NAMES = {
    **{data_clause(name): name for name in DATA_CLAUSES},
    DataClause.COPYIN_READONLY: "copyin",
    DataClause.COPYOUT_ZERO: "copyout",
    DataClause.CREATE_ZERO: "create",
    DataClause.REDUCTION: "copy",
    DataClause.UPDATE_SELF: "host",
}
_SECTION = re.compile(r"\([^%]*\)$")
_LISTS = (acc.DATA, acc.PRIVATE, acc.FIRSTPRIVATE, acc.REDUCTION, acc.CACHE)


def clause_of(entry: acc.DataEntryOp) -> EvaluatedClause:
    words = ("zero",) if entry.has_modifier(acc.Modifier.ZERO) else ()
    return Clause(_NAMES[entry.clause], words=words)


def without_variables(code: Code, op: OpT) -> OpT:
    """A directive with its other clauses, and with empty regions. It is in no block yet."""
    numbers = {x: code.number(x).ssa for x in op.operands if not types.is_address(x)}
    copy = op.clone_without_regions(numbers)
    for each in _LISTS:
        each.clear(copy)
    return copy


def named_type(entry: acc.DataEntryOp) -> Type:
    type = target_of(entry.var)
    return type.target if isinstance(type, Box) else type


def sections_of(code: Code, entry: acc.DataEntryOp) -> list[tuple[Value, Value]]:
    """Each dimension's first element, counted from zero, and its length."""
    found: list[tuple[Value, Value]] = []
    for bounds in (each.owner for each in entry.bounds):
        assert isinstance(bounds, acc.DataBoundsOp) and bounds.lowerbound and bounds.upperbound
        first = code.index(bounds.lowerbound)
        found.append((first, code.b.max(code.index(bounds.upperbound) - first + 1, 0)))
    return found


def variable_at(
    b: Builder,
    place: Place,
    type: Type,
    sections: Sequence[tuple[Value, Value]] = (),
    exists: Value | None = None,
) -> Variable:
    """`exists` is false for an absent argument, or a pointer to nothing."""
    element = types.element_of(type)
    if place.is_in_memref and _is_whole(place):
        given = (Section(first.ssa, length.ssa) for first, length in reversed(sections))
        return Variable("", place.root.ssa, b.position, tuple(given))
    if isinstance(type, types.Array) and not place.dims:
        place = place.shaped(b, [b(each or 0) for each in type.extents], element)
    place = place.in_bytes(b)
    spans = list(sections) or [(b(0), b(each.extent)) for each in place.dims]
    dims = [(*span, b(each.step)) for span, each in zip(spans, place.dims, strict=True)]
    if place.size is not None:
        dims.insert(0, (b(0), b(place.size), b(1)))
    if exists is not None:
        first, length, step = dims.pop() if dims else (b(0), b(1), b(types.size_of(element)))
        dims.append((first, b.select(exists, length, 0), step))
    given = (Section(*b.ssa(each)) for each in reversed(dims))
    pointee = types.stored(element) if place.size is None else i8
    return Variable("", place.address(b).ssa, b.position, tuple(given), pointee)


def _is_whole(place: Place) -> bool:
    axes = [each.axis for each in reversed(place.dims) if each.step.known == 1]
    return axes == list(range(len(place.at))) and all(each.known == 0 for each in place.at)


def as_written(variable: Variable, entry: acc.DataEntryOp) -> Variable:
    """Without its section, to which a report could add no subscripts."""
    name = entry.var_name.data if entry.var_name else ""
    name = _SECTION.sub("", name) if entry.bounds else name
    return replace(variable, name=name, position=position_of(entry), implicit=bool(entry.implicit))
