"""The rules of the `scf` dialect."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Operation, OpResult, Region, SSAValue

from pragmacc.dialects.constraints import BOOL, INDEX, Kind, is_signless
from pragmacc.dialects.rules.checking import Check, Rule, every, exits, inside, listed, typed
from pragmacc.dialects.segments import integers

_COUNTER = Kind("signless integer or index", lambda type: is_signless(type) or INDEX.holds(type))


def hands_over(check: Check, end: Operation, wanted: Sequence[Attribute], skip: int = 0) -> None:
    """The operands of a region's terminator are what their receiver takes."""
    given = end.operand_types[skip:]
    if tuple(given) != tuple(wanted):
        check.fail(
            f"along control flow edge from '{end.name}': it gives {listed(given)}, but the "
            f"target takes {listed(wanted)}"
        )


def _yields_results(check: Check, region: Region) -> None:
    check.require(not check.block(region).args, "region should have no arguments")
    hands_over(check, check.ending(region, "scf.yield"), check.op.result_types)


def _constant(value: SSAValue) -> int | None:
    if isinstance(value, OpResult) and value.op.name == "arith.constant":
        number = value.op.properties["value"]
        return number.value.data if isinstance(number, builtin.IntegerAttr) else None
    return None


def _for(check: Check) -> None:
    check.kind("lb", _COUNTER)
    for name in ("ub", "step"):
        message = "failed to verify that all of {lowerBound, upperBound, step} have same type"
        check.same(name, check.type("lb"), message)
    carried, arguments = check.types("iter_args"), check.block(check.op.body).arg_types
    message = "mismatch in number of loop-carried values and defined values"
    check.require(len(carried) == len(check.op.results), message)
    check.match(carried, check.types("res"), "types mismatch between iter operands and results")
    message = "expected the body to take the induction variable and the loop-carried values"
    check.match(arguments, [check.type("lb"), *carried], message)
    hands_over(check, check.ending(check.op.body, "scf.yield"), carried)


def _if(check: Check) -> None:
    check.kind("cond", BOOL)
    _yields_results(check, check.op.true_region)
    if check.op.false_region.blocks:
        _yields_results(check, check.op.false_region)
    else:
        check.require(not check.op.results, "must have an else block if defining values")


def _while(check: Check) -> None:
    before, after = check.op.regions
    carried, results = check.types("arguments"), check.types("res")
    for region, wanted, end, name in (
        (before, carried, "scf.condition", "before"),
        (after, results, "scf.yield", "after"),
    ):
        if not (block := check.block(region)).last_op or block.last_op.name != end:
            check.fail(f"expects the '{name}' region to terminate with '{end}'")
        check.match(block.arg_types, wanted, f"has the wrong arguments for its '{name}' region")
    hands_over(check, check.ending(before, "scf.condition"), results, skip=1)
    hands_over(check, check.ending(after, "scf.yield"), carried)


def _parallel(check: Check) -> None:
    typed(lowerBound=INDEX, upperBound=INDEX, step=INDEX)(check)
    rank, body = len(check.values["step"]), check.block(check.op.body)
    check.require(rank, "needs at least one tuple element for lowerBound, upperBound and step")
    check.require(
        len(check.values["lowerBound"]) == len(check.values["upperBound"]) == rank,
        "expects the same number of lower bounds, upper bounds and steps",
    )
    steps = (_constant(step) for step in check.values["step"])
    check.require(
        all(step is None or step > 0 for step in steps), "constant step operand must be positive"
    )
    if len(body.args) != rank:
        check.fail(
            f"expects the same number of induction variables: {len(body.args)} as bound and step "
            f"values: {rank}"
        )
    check.require(
        all(INDEX.holds(type) for type in body.arg_types),
        "expects arguments for the induction variable to be of index type",
    )
    results, end = check.types("res"), check.ending(check.op.body, "scf.reduce")
    for count, what in (
        (len(end.operands), "reductions"),
        (len(check.values["initVals"]), "initial values"),
    ):
        if count != len(results):
            counts = f"results: {len(results)} to be the same as number of {what}: {count}"
            check.fail(f"expects number of {counts}")
    check.match(check.types("initVals"), results, "expects initial values of the result types")
    check.match(end.operand_types, results, "expects reduction operands of the result types")


def _reduce(check: Check) -> None:
    inside("scf.parallel")(check)
    types, regions = check.types("args"), check.op.regions
    if len(types) != len(regions):
        counts = f"regions: {len(regions)} to be the same as number of reduction operands"
        check.fail(f"expects number of reduction {counts}: {len(types)}")
    for index, (type, region) in enumerate(zip(types, regions, strict=True)):
        message = f"expected two block arguments of the operand's type in reduction region {index}"
        check.match(check.block(region).arg_types, [type, type], message)
        hands_over(check, check.ending(region, "scf.reduce.return"), [type])


def _execute_region(check: Check) -> None:
    entry = check.op.region.first_block
    check.require(entry, "region needs to have at least one block")
    check.require(not entry.args, "region cannot have any arguments")
    for end in exits(check.op.region, "scf.yield"):
        hands_over(check, end, check.op.result_types)


def _index_switch(check: Check) -> None:
    check.kind("arg", INDEX)
    check.require(check.property("cases").elt_type == builtin.i64, "expects cases of type i64")
    cases, regions = integers(check.property("cases")), check.op.regions
    if len(cases) != len(regions) - 1:
        check.fail(f"has {len(regions) - 1} case regions but {len(cases)} case values")
    check.require(len(set(cases)) == len(cases), "has duplicate case value")
    for region in regions:
        _yields_results(check, region)


RULES: dict[str, Rule] = {
    "scf.for": _for,
    "scf.if": _if,
    "scf.while": _while,
    "scf.parallel": _parallel,
    "scf.reduce": _reduce,
    "scf.execute_region": _execute_region,
    "scf.index_switch": _index_switch,
    "scf.reduce.return": inside("scf.reduce"),
    "scf.condition": every(inside("scf.while"), typed(condition=BOOL)),
    "scf.yield": inside("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"),
}
