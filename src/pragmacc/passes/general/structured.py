"""Rewrites of `scf` ops. They only bypass a carried value; dead code removal then drops it."""

from collections.abc import Sequence

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.ir.builder import Builder, Operand
from pragmacc.ir.editing import body_ops, move_body, replace
from pragmacc.ir.types import is_number
from pragmacc.ir.values import integer_of
from pragmacc.passes.general.arithmetic import negation_of
from pragmacc.passes.general.dead_code import is_governed
from pragmacc.passes.structure.edges import last_of


def _yielded(region: Region) -> Sequence[SSAValue]:
    return last_of(region.block).operands


def _inline(op: Operation, region: Region, arguments: Sequence[Operand] = ()) -> bool:
    block = region.first_block
    replace(op, move_body(block, Builder.before(op), arguments) if block else [])
    return True


def _bypass(values: Sequence[SSAValue], source: SSAValue) -> bool:
    used = [value for value in values if value.first_use is not None and value is not source]
    for value in used:
        value.replace_all_uses_with(source)
    return bool(used)


def _is_local(value: SSAValue, block: Block) -> bool:
    """For a value that the block's terminator uses."""
    owner = value.owner
    return owner is block or (isinstance(owner, Operation) and owner.parent is block)


def _simplify_if(op: scf.IfOp) -> bool:
    if (known := integer_of(op.cond)) is not None:
        return _inline(op, op.true_region if known else op.false_region)
    then, otherwise = op.true_region.first_block, op.false_region.first_block
    if then is None or otherwise is None:
        return False
    if not op.results and not body_ops(otherwise):
        op.false_region.erase_block(otherwise)
        return True
    if (opposite := negation_of(op.cond)) is not None:
        op.operands[0] = opposite
        op.regions = op.false_region, op.true_region
        return True
    changed = False
    for result, x, y in zip(op.results, *map(_yielded, op.regions), strict=False):
        if result.first_use is None or _is_local(x, then) or _is_local(y, otherwise):
            continue
        if x is y or is_number(result.type):
            chosen = x if x is y else Builder.before(op).select(op.cond, x, y).ssa
            changed |= _bypass([result], chosen)
    return changed


def _trip_count(lower: SSAValue, upper: SSAValue, step: SSAValue) -> int | None:
    if lower is upper:
        return 0
    first, end, stride = integer_of(lower), integer_of(upper), integer_of(step)
    if first is None or end is None or stride is None or stride <= 0:
        return None
    return max(0, -((first - end) // stride))


def _simplify_for(op: scf.ForOp) -> bool:
    signed = op.get_attr_or_prop("unsignedCmp") is None
    trips = _trip_count(op.lb, op.ub, op.step) if signed and not is_governed(op) else None
    if trips == 0:
        replace(op, op.iter_args)
        return True
    # Attributes may say that the loop is shared out, or where its private storage belongs.
    if trips == 1 and not op.attributes:
        return _inline(op, op.body, [op.lb, *op.iter_args])
    changed = False
    for index, (argument, result) in enumerate(zip(op.body.block.args[1:], op.res, strict=True)):
        start = op.operands[3 + index]
        if _yielded(op.body)[index] in (argument, start):
            changed |= _bypass([argument, result], start)
    return changed


def _simplify_parallel(op: scf.ParallelOp) -> bool:
    if 0 not in map(_trip_count, op.lowerBound, op.upperBound, op.step) or is_governed(op):
        return False
    replace(op, op.initVals)
    return True


def _simplify_while(op: scf.WhileOp) -> bool:
    before, after = op.before_region.block, op.after_region.block
    passed = dict(zip(after.args, _yielded(op.before_region)[1:], strict=True))
    changed = False
    for argument, start, again in zip(
        before.args, op.arguments, _yielded(op.after_region), strict=True
    ):
        if again is start or passed.get(again) is argument:  # pyright: ignore[reportArgumentType]
            changed |= _bypass([argument], start)
    for argument, result, value in zip(
        after.args, op.res, _yielded(op.before_region)[1:], strict=True
    ):
        if not _is_local(value, before):
            changed |= _bypass([argument, result], value)
    return changed


def _simplify_switch(op: scf.IndexSwitchOp) -> bool:
    known = integer_of(op.arg)
    if known is None:
        return False
    cases = dict(zip(op.cases.get_values(), op.case_regions, strict=True))
    return _inline(op, cases.get(known, op.default_region))


def _simplify_execute_region(op: scf.ExecuteRegionOp) -> bool:
    block = op.region.first_block
    is_straight = block is not None and block.next_block is None
    if not is_straight or op.attributes or op.properties:
        return False
    return isinstance(op.region.block.last_op, scf.YieldOp) and _inline(op, op.region)


REWRITES = {
    "scf.if": _simplify_if,
    "scf.for": _simplify_for,
    "scf.parallel": _simplify_parallel,
    "scf.while": _simplify_while,
    "scf.index_switch": _simplify_switch,
    "scf.execute_region": _simplify_execute_region,
}
