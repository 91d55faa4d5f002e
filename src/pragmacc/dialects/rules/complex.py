"""The rules of the `complex` dialect."""

from typing import Any

from pragmacc.dialects.constraints import BOOL, Kind, is_float
from pragmacc.dialects.rules.checking import Check, Rule, typed, uniform
from pragmacc.dialects.syntax.complex import BINARY, TO_REAL, UNARY
from pragmacc.dialects.text.forms import same


def _is_complex(type: Any) -> bool:
    return type.name == "complex" and is_float(type.element_type)


_COMPLEX = Kind("complex type with floating-point elements", _is_complex)


def _parts(*names: str) -> Rule:
    def rule(check: Check) -> None:
        check.kind("complex", _COMPLEX)
        for name in names:
            message = "failed to verify that complex element type matches the type of its part"
            check.same(name, check.type("complex").element_type, message)

    return rule


def _constant(check: Check) -> None:
    check.require(check.type("complex").name == "complex", "result #0 must be complex-type")
    parts = check.property("value").data
    message = "requires 'value' to be a complex constant, represented as array of two values"
    check.require(len(parts) == 2, message)
    check.require(
        all(getattr(part, "type", None) == check.type("complex").element_type for part in parts),
        "requires attribute's element types to match the element type of the op's return type",
    )


RULES: dict[str, Rule] = {
    **same("complex", f"{UNARY} {BINARY}", uniform(_COMPLEX)),
    **same("complex", TO_REAL, _parts("result")),
    **same("complex", "eq neq", typed(lhs=_COMPLEX, rhs="lhs", result=BOOL)),
    "complex.create": _parts("real", "imaginary"),
    "complex.constant": _constant,
}
