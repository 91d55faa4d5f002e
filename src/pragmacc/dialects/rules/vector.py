"""The rules of the `vector` dialect, where xDSL has none or lets too much through."""

from __future__ import annotations

from math import prod
from typing import Any

from xdsl.dialects import builtin

from pragmacc.dialects.constraints import (
    BOOL_LIKE,
    FLOAT_LIKE,
    INDEX,
    INTEGER_LIKE,
    VECTOR,
    is_float,
    lane_type,
    lanes,
)
from pragmacc.dialects.extra.vector import PunctuationAttr
from pragmacc.dialects.rules.arith import same_shape
from pragmacc.dialects.rules.checking import Check, Rule, every, typed, uniform
from pragmacc.dialects.rules.memref import indexed
from pragmacc.dialects.segments import integers


def _print(check: Check) -> None:
    text, punctuation = check.property("stringLiteral"), check.property("punctuation")
    check.require(
        isinstance(text, builtin.StringAttr | None)
        and isinstance(punctuation, PunctuationAttr | None),
        "expects a string and a #vector.punctuation",
    )


def _access(vector: str, *alike: str, indices: str = "indices") -> Rule:
    def rule(check: Check) -> None:
        indexed(check, "base", indices)
        typed(**{vector: VECTOR}, **dict.fromkeys(alike, vector))(check)
        element, type = check.type("base").element_type, check.type(vector)
        message = "base and vector element types should match"
        check.require(element in (type, type.element_type), message)
        if "mask" in check.values:
            check.kind("mask", BOOL_LIKE)
            same_shape("mask", vector)(check)
        if indices != "indices":
            check.kind("indices", INTEGER_LIKE)
            same_shape("indices", vector)(check)
        strides = check.type("base").get_strides()
        unit = not strides or strides[-1] == 1 or prod(type.get_shape()) == 1
        check.require(unit, "most minor memref dim must have unit stride")

    return rule


def _broadcast(check: Check) -> None:
    check.kind("vector", VECTOR)
    source, result = check.type("source"), check.type("vector")
    message = "requires the same element type for its operand and result"
    check.require(lane_type(source) == result.element_type, message)
    before, after = lanes(source) or (), result.get_shape()
    pairs = zip(reversed(before), reversed(after), strict=False)
    check.require(
        len(before) <= len(after) and all(a in (1, b) for a, b in pairs), "dimension mismatch"
    )


def _position(vector: str, part: str) -> Rule:
    def rule(check: Check) -> None:
        typed(**{vector: VECTOR}, dynamic_position=INDEX)(check)
        whole, given = check.type(vector), check.type(part)
        position, shape = integers(check.property("static_position")), whole.get_shape()
        check.require(
            position.count(builtin.DYNAMIC_INDEX) == len(check.values["dynamic_position"]),
            "mismatch between dynamic and static positions",
        )
        check.require(
            len(position) <= len(shape)
            and all(
                index == builtin.DYNAMIC_INDEX or -1 <= index < size
                for index, size in zip(position, shape, strict=False)
            ),
            "expected position attribute to be within the vector's dimensions",
        )
        check.require(
            lane_type(given) == whole.element_type
            and (lanes(given) or ()) == shape[len(position) :],
            "expected the part's type to be that of the vector at this position",
        )

    return rule


def _reduction(check: Check) -> None:
    check.kind("vector", VECTOR)
    type: Any = check.type("vector")
    check.require(len(type.get_shape()) <= 1, "unsupported reduction rank")
    for name in ("acc", "dest"):
        check.same(name, type.element_type, "requires the vector's element type")
    kind, floats = check.property("kind").data.value, is_float(type.element_type)
    if kind not in ("add", "mul") and kind.endswith("f") != floats:
        check.fail(f"unsupported reduction type '{type.element_type}' for kind '{kind}'")


def _from_elements(check: Check) -> None:
    type = check.type("result")
    wanted = [type.element_type] * min(prod(type.get_shape()), len(check.op.operands) + 1)
    check.match(check.types("elements"), wanted, "expects one operand for each element")


def _step(check: Check) -> None:
    type = check.type("result")
    fits = INDEX.holds(type.element_type) and len(type.get_shape()) == 1
    check.require(fits, "result #0 must be vector of index values of ranks 1")


RULES: dict[str, Rule] = {
    "vector.print": _print,
    "vector.broadcast": _broadcast,
    "vector.extract": _position("vector", "result"),
    "vector.insert": every(_position("dest", "source"), typed(result="dest")),
    "vector.fma": every(typed(lhs=VECTOR), uniform(FLOAT_LIKE)),
    "vector.reduction": _reduction,
    "vector.from_elements": _from_elements,
    "vector.step": _step,
    "vector.load": _access("result"),
    "vector.store": _access("vector"),
    "vector.maskedload": _access("result", "pass_thru"),
    "vector.maskedstore": _access("value_to_store"),
    "vector.gather": _access("result", "pass_thru", indices="offsets"),
    "vector.scatter": _access("value", indices="offsets"),
}
