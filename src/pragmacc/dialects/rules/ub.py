"""The rules of the `ub` dialect."""

from pragmacc.dialects.rules.checking import anything

RULES = {"ub.poison": anything, "ub.unreachable": anything}
