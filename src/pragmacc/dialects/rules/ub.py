"""The rules of the `ub` dialect."""

from pragmacc.dialects.rules.checking import Check, anything


def _poison(check: Check) -> None:
    plain = check.property("value").name == "ub.poison"
    check.require(plain, "attribute 'value' failed to satisfy constraint: #ub.poison")


RULES = {"ub.poison": _poison, "ub.unreachable": anything}
