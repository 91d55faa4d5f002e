"""The rules of the codegen ops."""

from __future__ import annotations

from xdsl.ir import Operation

from pragmacc.dialects import acc
from pragmacc.dialects.rules.acc_clauses import check_clauses
from pragmacc.dialects.rules.checking import Check, Rule, anything, typed
from pragmacc.dialects.rules.scf import hands_over


def enclosing(op: Operation, *kinds: type[Operation]) -> Operation | None:
    parent = op.parent_op()
    while parent is not None and not isinstance(parent, kinds):
        parent = parent.parent_op()
    return parent


def _plain_body(check: Check) -> None:
    check.require(check.op.region.blocks, "region needs to have at least one block")
    check.require(not check.block(check.op.region).args, "region cannot have any arguments")


def _environment(check: Check) -> None:
    _plain_body(check)
    check_clauses(check)


def _compute_region(check: Check) -> None:
    launch, ins = check.values["launch_args"], check.values["input_args"]
    check.require(
        all(isinstance(width.owner, acc.ParWidthOp) for width in launch),
        "launch arguments must be results of acc.par_width operations",
    )
    given, wanted = check.block(check.op.region).arg_types, [each.type for each in (*launch, *ins)]
    if len(given) != len(wanted):
        check.fail(f"expected {len(wanted)} block arguments (launch + input), got {len(given)}")
    check.match(given, wanted, "expected block arguments of the types of its operands")
    hands_over(check, check.ending(check.op.region, "acc.yield"), check.op.result_types)


def _predicate_region(check: Check) -> None:
    _plain_body(check)
    nested = enclosing(check.op, acc.ComputeRegionOp)
    check.require(nested, "must be nested within an acc.compute_region operation")


def _privatize(check: Check) -> None:
    type = check.op.base_type
    if type.name == "memref":
        wanted, given = sum(size < 0 for size in type.get_shape()), len(check.op.operands)
        check.require(given == wanted, f"expected {wanted} dynamic sizes, but found {given}")


def _reduction_init(check: Check) -> None:
    _plain_body(check)
    typed(result="var")(check)
    yielded = check.ending(check.op.region, "acc.yield").operand_types
    check.require(len(yielded) == 1, "region must yield exactly one value (private storage)")
    check.same("var", yielded[0], "yielded value type must match var type")


def _combine_region(check: Check) -> None:
    _plain_body(check)
    check.same("src_var", check.type("dest_var"), "requires all operands to have the same type")
    end = check.ending(check.op.region, "acc.yield")
    check.require(not end.operands, "region must be terminated by acc.yield with no operands")


def _combine(check: Check) -> None:
    message = "requires all operands to have the same type"
    check.same("src_memref", check.type("dest_memref"), message)


def _accumulate(check: Check) -> None:
    if (pointee := acc.pointee_type(check.type("memref"))) is not None:
        check.same("value", pointee, "pointer-like element type must match value type")
    check.require(acc.par_dims(check.op), "par_dims must specify at least one parallel dimension")


CODEGEN_RULES: dict[str, Rule] = {
    "acc.kernel_environment": _environment,
    "acc.par_width": anything,
    "acc.compute_region": _compute_region,
    "acc.predicate_region": _predicate_region,
    "acc.privatize": _privatize,
    "acc.private_local": anything,
    "acc.unwrap_private": anything,
    "acc.reduction_init": _reduction_init,
    "acc.reduction_accumulate": _accumulate,
    "acc.reduction_combine": _combine,
    "acc.reduction_combine_region": _combine_region,
}
