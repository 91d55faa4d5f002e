"""The rules of the `arith` dialect. Unlike xDSL's, every op takes vectors as well as scalars."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl.dialects import arith, builtin
from xdsl.ir import Attribute, TypedAttribute

from pragmacc.dialects.constraints import (
    BOOL_LIKE,
    FLOAT_LIKE,
    INTEGER_LIKE,
    Kind,
    is_float,
    is_signless,
    lane_type,
    lanes,
)
from pragmacc.dialects.rules.checking import Check, Rule, choice, every, shown, typed, uniform
from pragmacc.dialects.text.forms import same


def same_shape(*names: str) -> Rule:
    def rule(check: Check) -> None:
        shapes = {lanes(check.type(name)) for name in names}
        check.require(len(shapes) == 1, "requires the same shape for all operands and results")

    return rule


def cast(source: str, result: str, allowed: Callable[[Any, Any], bool]) -> Rule:
    """A conversion, lane by lane, between types whose lanes are `allowed`."""

    def rule(check: Check) -> None:
        before, after = check.type(source), check.type(result)
        if lanes(before) != lanes(after) or not allowed(lane_type(before), lane_type(after)):
            types = f"operand type {shown(before)} and result type {shown(after)}"
            check.fail(f"{types} are cast incompatible")

    return rule


def widens(kind: Callable[[Attribute], bool]) -> Callable[[Any, Any], bool]:
    return lambda before, after: kind(before) and kind(after) and before.bitwidth < after.bitwidth


def narrows(kind: Callable[[Attribute], bool]) -> Callable[[Any, Any], bool]:
    return lambda before, after: widens(kind)(after, before)


def to_float(before: Attribute, after: Attribute) -> bool:
    return is_signless(before) and is_float(after)


def to_integer(before: Attribute, after: Attribute) -> bool:
    return to_float(after, before)


def _index_cast(before: Attribute, after: Attribute) -> bool:
    types = {before, after} - {builtin.IndexType()}
    return before != after and len(types) == 1 and is_signless(types.pop())


def _bitcast(before: Any, after: Any) -> bool:
    numbers = all(is_signless(type) or is_float(type) for type in (before, after))
    return numbers and before.bitwidth == after.bitwidth


def _cast(allowed: Callable[[Any, Any], bool]) -> Rule:
    return cast("input", "result", allowed)


def _constant(check: Check) -> None:
    value = check.property("value")
    check.require(isinstance(value, TypedAttribute), "value must be an integer, float, or elements")
    message = "failed to verify that all of {value, result} have same type"
    check.same("result", value.get_type(), message)


def comparison(kind: Kind, predicates: int, result: str = "result") -> Rule:
    return every(
        typed(lhs=kind, rhs="lhs", **{result: BOOL_LIKE}),
        same_shape("lhs", result),
        choice("predicate", range(predicates)),
    )


def _select(check: Check) -> None:
    typed(cond=BOOL_LIKE, lhs="result", rhs="result")(check)
    if check.type("cond") != builtin.i1:
        same_shape("cond", "result")(check)


def _flags(name: str, kind: type[Attribute]) -> Rule:
    def rule(check: Check) -> None:
        fits = isinstance(check.property(name), kind | None)
        check.require(fits, f"attribute '{name}' failed to satisfy constraint: #{kind.name}")

    return rule


_INTEGER_OPS = (
    "addi subi muli divui divsi floordivsi ceildivsi ceildivui remui remsi minsi maxsi minui maxui "
    "andi ori xori shli shrui shrsi mului_extended mulsi_extended"
)
_FLOAT_OPS = "addf subf mulf divf remf negf minimumf minnumf maximumf maxnumf"
_FASTMATH = _flags("fastmath", arith.FastMathFlagsAttr)

RULES: dict[str, Rule] = {
    "arith.constant": _constant,
    **same("arith", _INTEGER_OPS, uniform(INTEGER_LIKE)),
    **same("arith", _FLOAT_OPS, uniform(FLOAT_LIKE)),
    "arith.addui_extended": every(
        typed(lhs=INTEGER_LIKE, rhs="lhs", sum="lhs", overflow=BOOL_LIKE),
        same_shape("sum", "overflow"),
    ),
    "arith.cmpi": comparison(INTEGER_LIKE, len(arith.CMPI_COMPARISON_OPERATIONS)),
    "arith.cmpf": comparison(FLOAT_LIKE, len(arith.CMPF_COMPARISON_OPERATIONS)),
    "arith.select": _select,
    "arith.bitcast": _cast(_bitcast),
    **same("arith", "index_cast index_castui", _cast(_index_cast)),
    **same("arith", "extsi extui", _cast(widens(is_signless))),
    **same("arith", "sitofp uitofp", _cast(to_float)),
    **same("arith", "fptosi fptoui", _cast(to_integer)),
    "arith.trunci": every(
        _cast(narrows(is_signless)), _flags("overflowFlags", arith.IntegerOverflowAttr)
    ),
    "arith.extf": every(_cast(widens(is_float)), _FASTMATH),
    "arith.truncf": every(_cast(narrows(is_float)), _FASTMATH, choice("roundingmode", range(5))),
}
