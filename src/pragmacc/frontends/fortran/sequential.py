"""Takes the directives out of what the host runs itself: routines and untranslated regions."""

from xdsl.dialects import cf
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.fortran import fir, slots
from pragmacc.frontends.fortran.types import text_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, erase, find, move_body, move_region, replace
from pragmacc.ir.types import INDEX


def dissolve(op: Operation) -> None:
    """Leaves the body of a construct in its place."""
    region, block = op.regions[0], op.parent
    assert block is not None and block.parent is not None
    if len(region.blocks) == 1 and _is_exit(region.block.last_op):
        replace(op, move_body(region.block, Builder.before(op)))
    elif len(block.parent.blocks) == 1 and fir.name_of(block.parent_op()).startswith("fir."):
        replace(op, move_region(region, Builder.before(op)))
    else:
        rest = block.split_before(op, arg_types=op.result_types)
        Builder.at_end(block, op).insert(cf.BranchOp(region.blocks[0]))
        for end in [each.last_op for each in region.blocks if _is_exit(each.last_op)]:
            assert end is not None
            Builder.before(end).insert(cf.BranchOp(rest, *end.operands))
            erase(end)
        region.move_blocks_before(rest)
        replace(op, rest.args)


def _is_exit(op: Operation | None) -> bool:
    return isinstance(op, acc.YieldOp | acc.TerminatorOp)


def _loop(op: acc.LoopOp) -> None:
    b, counters = Builder.before(op), list[SSAValue]()
    for control in zip(op.lowerbound, op.upperbound, op.step, strict=True):
        bounds = [slots.convert(b, each, INDEX) for each in control]
        body = Block(arg_types=[INDEX])
        slots.build(b, "do_loop", bounds, None, [Region(body)], **slots.segments(1, 1, 1, 0, 0))
        b = Builder.before(slots.build(Builder.at_end(body, op), "result"))
        counters.append(slots.convert(b, body.args[0], control[0].type))
    replace(op, move_region(op.region, b, counters))


def _atomic(op: Operation) -> None:
    b, x = Builder.before(op), op.operands[0]
    if isinstance(op, acc.AtomicWriteOp):
        slots.build(b, "store", [op.expr, x])
    else:
        old = slots.build(b, "load", [x], text_of(x.type).partition("<")[2][:-1]).results[0]
        is_read = isinstance(op, acc.AtomicReadOp)
        stored = (
            [old, op.operands[1]] if is_read else [*move_body(op.regions[0].block, b, [old]), x]
        )
        slots.build(b, "store", stored)
    erase(op)


def strip(function: Operation) -> None:
    """Private variables are then the variables themselves."""
    for op in reversed(all_ops(function)):
        if isinstance(op, acc.LoopOp) and not op.is_container:
            _loop(op)
        elif isinstance(op, acc.AtomicReadOp | acc.AtomicWriteOp | acc.AtomicUpdateOp):
            _atomic(op)
        elif isinstance(op, acc.AccOp) and op.regions:
            dissolve(op)
    for op in find(function, acc.DataExitOp | acc.DeclareExitOp):
        erase(op)
    for op in find(function, acc.DataEntryOp):
        replace(op, [op.var])
    for op in find(function, acc.DataBoundsOp):
        erase(op)
