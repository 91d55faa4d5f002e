"""Rebuilds the ops of a loop's body for several lanes."""

from collections.abc import Sequence

from xdsl.dialects import cf, llvm, scf, vector
from xdsl.dialects.builtin import i1, i8, i64
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.effects import is_speculatable
from pragmacc.analysis.lanes import size_in_memory
from pragmacc.ir.builder import Value
from pragmacc.ir.editing import body_ops, captures
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import bit_width
from pragmacc.passes.simd.accesses import move_tile, widen_access
from pragmacc.passes.simd.nests import Access
from pragmacc.passes.simd.values import Wide

_SHORT_BRANCH = 12
"""A branch of so few ops costs less than asking whether any lane takes it."""


def widen_block(w: Wide, block: Block) -> Sequence[SSAValue]:
    """Answers with the old values that the block yields."""
    location = w.b.location
    for op in body_ops(block):
        w.b.location = op.location
        _widen(w, op)
    w.b.location = location
    return block.last_op.operands if block.last_op else ()


def _widen(w: Wide, op: Operation) -> None:
    lanes, is_divergent = w.lanes, op in w.lanes.divergent
    if op in lanes.serial:
        _lane_by_lane(w, op)
    elif isinstance(op, scf.IfOp):
        (_masked_branch if is_divergent else _branch)(w, op)
    elif isinstance(op, scf.ForOp):
        (_masked_for if is_divergent else _for)(w, op)
    elif isinstance(op, scf.WhileOp):
        _while(w, op)
    elif isinstance(op, llvm.AllocaOp):
        each = size_in_memory(op.properties["elem_type"]) * w.width
        size = w.b.cast(w.scalar(op.size), i64) * each
        w.scalars[op.res] = w.b.emit(llvm.AllocaOp(size.ssa, i8, 64)).ssa
    elif Mark.TILE.on(op):
        move_tile(w, op)
    elif lanes.is_uniform(*op.operands):
        w.b.place(op.clone(w.scalars))
    elif isinstance(op, Access):
        widen_access(w, op)
    elif isinstance(op, cf.AssertOp):
        holds = ~w.any(w.running_and(~w.vector(op.arg)))
        w.b.place(op.clone({op.arg: holds.ssa}))
    elif op.results[0] in lanes.private:
        if lanes.stride(op.results[0]) is not None:
            w.scalars[op.results[0]] = w.addresses(op.results[0], 1)[0].ssa
    elif lanes.stride(op.results[0]) is not None:
        w.b.place(op.clone(w.scalars))
    elif not isinstance(op, llvm.GEPOp):
        w.elementwise(op)


def _lane_by_lane(w: Wide, op: Operation) -> None:
    b, inputs = w.b, list(dict.fromkeys([*op.operands, *captures(op)]))
    with w.each_lane([w.splat(0, type) for type in op.result_types]) as (number, lanes):
        copy = b.place(op.clone({value: w.lane(value, number) for value in inputs}))
        pairs = zip(copy.results, lanes.values, strict=True)
        lanes.values = [b.emit(vector.InsertOp(one, all.ssa, [number.ssa])) for one, all in pairs]
    w.bind(op.results, lanes.values)


def _branch(w: Wide, op: scf.IfOp) -> None:
    branch = w.b.branch(w.scalar(op.cond), [w.type_for(result) for result in op.results])
    for taken, region in zip((True, False), op.regions, strict=True):
        with branch.arm(taken), w.scope(w.mask):
            given = widen_block(w, region.block) if region.blocks else ()
            branch.give(*map(w.like, op.results, given))
    w.bind(op.results, branch.results)


def _masked_branch(w: Wide, op: scf.IfOp) -> None:
    b, condition = w.b, w.vector(op.cond)
    arms: list[list[Value]] = []
    for taken, region in zip((condition, ~condition), op.regions, strict=True):
        if not region.blocks:
            continue
        mask = w.running_and(taken)
        if _is_short(w, region.block):
            with w.scope(mask):
                arms.append([*map(w.vector, widen_block(w, region.block))])
            continue
        branch = b.branch(w.any(mask), [w.type(type) for type in op.result_types])
        with branch.arm(True), w.scope(mask):
            branch.give(*map(w.vector, widen_block(w, region.block)))
        with branch.arm(False):
            branch.give(*(w.splat(0, type) for type in op.result_types))
        arms.append(branch.results)
    w.bind(op.results, [b.select(condition, x, y) for x, y in zip(arms[0], arms[-1], strict=True)])


def _is_short(w: Wide, block: Block) -> bool:
    """Whether it is cheap, and harmless when no lane takes it."""

    def is_harmless(op: Operation) -> bool:
        if isinstance(op, llvm.LoadOp | llvm.StoreOp):
            return not w.lanes.is_uniform(op.ptr) and op not in w.lanes.serial
        return is_speculatable(op) and not op.name.startswith("math.")

    ops = body_ops(block)
    return len(ops) <= _SHORT_BRANCH and all(map(is_harmless, ops))


def _for(w: Wide, op: scf.ForOp) -> None:
    index, *carried = op.body.block.args
    start = [*map(w.like, carried, op.iter_args)]
    lower, upper, step = map(w.scalar, (op.lb, op.ub, op.step))
    with w.b.fold(lower, upper, step, start) as loop, w.scope(w.mask):
        w.scalars[index] = loop.index.ssa
        if Mark.UNROLLED.on(op) and (wide := w.b.block.parent_op()):
            Mark.UNROLLED.put(wide)
        w.bind(carried, loop.values)
        loop.values = [*map(w.b, map(w.like, carried, widen_block(w, op.body.block)))]
    w.bind(op.results, loop.values)


def _masked_for(w: Wide, op: scf.ForOp) -> None:
    """It runs for as long as its longest lane."""
    b, (index, *carried) = w.b, op.body.block.args
    lower, upper, step = w.vector(op.lb), w.vector(op.ub), w.scalar(op.step)
    runs, extreme = w.running_and(lower < upper), 1 << bit_width(index.type) - 1
    if w.lanes.is_uniform(index):
        first = w.reduce("minsi", b.select(runs, lower, extreme - 1))
        end = w.reduce("maxsi", b.select(runs, upper, -extreme))
    else:
        first, end = b(0, index.type), w.reduce("maxsi", b.select(runs, upper - lower, 0))
    with b.fold(first, end, step, [*map(w.vector, op.iter_args)]) as loop:
        position = w.splat(loop.index) if w.lanes.is_uniform(index) else lower + loop.index
        mask = b.select(runs, (position >= lower) & (position < upper), False)
        with w.scope(mask):
            w.bind(
                [index, *carried],
                [loop.index if w.lanes.is_uniform(index) else position, *loop.values],
            )
            following = map(w.vector, widen_block(w, op.body.block))
            loop.values = [
                b.select(mask, x, y) for x, y in zip(following, loop.values, strict=True)
            ]
    w.bind(op.results, loop.values)


def _while(w: Wide, op: scf.WhileOp) -> None:
    """A divergent one also carries the lanes that are still in it, and the results of those that
    have left. These go on computing, harmlessly, so what was uniform stays so."""
    b, (before, after) = w.b, (region.block for region in op.regions)
    extras: list[Value] = []
    if op in w.lanes.divergent:
        extras = [w.mask or w.splat(True, i1), *(w.splat(0, type) for type in op.result_types)]
    start, more = [*map(w.like, before.args, op.operands), *b.ssa(extras)], [e.type for e in extras]
    test = Block(arg_types=[value.type for value in start])
    body = Block(arg_types=[*map(w.type_for, after.args), *more])
    loop = b.insert(scf.WhileOp(start, body.arg_types, Region(test), Region(body)))
    state = [b(each) for each in test.args[len(before.args) :]]
    with b.inside(test), w.scope(state[0] if state else w.mask):
        w.bind(before.args, test.args[: len(before.args)])
        condition, *passed = widen_block(w, before)
        if state:
            kept = [
                b.select(state[0], w.vector(x), y) for x, y in zip(passed, state[1:], strict=True)
            ]
            state = [w.running_and(w.vector(condition)), *kept]
        goes_on = w.any(state[0]).ssa if state else w.scalar(condition)
        b.insert(scf.ConditionOp(goes_on, *map(w.like, after.args, passed), *b.ssa(state)))
    carried = body.args[len(after.args) :]
    with b.inside(body), w.scope(b(carried[0]) if carried else w.mask):
        w.bind(after.args, body.args[: len(after.args)])
        b.insert(scf.YieldOp(*map(w.like, before.args, widen_block(w, after)), *carried))
    w.bind(op.results, loop.results[len(after.args) + 1 :] if extras else loop.results)
