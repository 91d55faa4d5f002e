"""The rules of the `cf` dialect."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects import builtin
from xdsl.ir import SSAValue

from pragmacc.dialects.constraints import BOOL, SIGNLESS
from pragmacc.dialects.rules.checking import Check, Rule, typed
from pragmacc.dialects.segments import integers


def _passes(check: Check, *groups: Sequence[SSAValue]) -> None:
    for number, (block, values) in enumerate(zip(check.op.successors, groups, strict=True)):
        if len(values) != len(block.args):
            check.fail(
                f"branch has {len(values)} operands for successor #{number}, but target block "
                f"has {len(block.args)}"
            )
        for index, (value, argument) in enumerate(zip(values, block.args, strict=True)):
            if value.type != argument.type:
                check.fail(f"type mismatch for bb argument #{index} of successor #{number}")


def branch(check: Check) -> None:
    _passes(check, check.values["arguments"])


def conditional_branch(check: Check) -> None:
    check.kind("cond", BOOL)
    _passes(check, check.values["then_arguments"], check.values["else_arguments"])


def _switch(check: Check) -> None:
    check.kind("flag", SIGNLESS)
    cases, segments = check.property("case_values"), check.property("case_operand_segments")
    count, targets = 0 if cases is None else len(cases), len(check.op.successors) - 1
    if count != targets:
        check.fail(
            f"number of case values ({count}) should match number of case destinations ({targets})"
        )
    if cases is not None:
        check.same("flag", cases.type.element_type, "'flag' type should match case value type")
        check.require(len(set(cases.get_values())) == count, "has a duplicate case value")
    values, sizes = check.values["case_operands"], integers(segments)
    check.require(
        segments.elt_type == builtin.i32
        and len(sizes) == count
        and sum(sizes) == len(values)
        and min(sizes, default=0) >= 0,
        "'case_operand_segments' must share the case operands out among the cases",
    )
    rest = iter(values)
    groups = ([next(rest) for _ in range(size)] for size in sizes)
    _passes(check, check.values["default_operands"], *groups)


RULES: dict[str, Rule] = {
    "cf.assert": typed(arg=BOOL),
    "cf.br": branch,
    "cf.cond_br": conditional_branch,
    "cf.switch": _switch,
}
