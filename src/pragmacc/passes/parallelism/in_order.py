"""Takes back the parallelism that a loop was written with."""

from xdsl.dialects.builtin import i32

from pragmacc.analysis.levels import has_one_gang, is_parallel
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import ancestors


def put_in_order(loop: acc.LoopOp) -> None:
    """Every gang would run all of such a loop, so its `parallel` construct is left with one."""
    acc.LOOP_MODE.set(loop, acc.LoopMode.SEQ)
    for level in (acc.GANG, acc.WORKER, acc.VECTOR):
        level.remove(loop)
    for op in ancestors(loop):
        if isinstance(op, acc.LoopOp) and is_parallel(op) and (acc.GANG.get(op) or not op.levels()):
            return
        if isinstance(op, acc.ParallelOp):
            give_one_gang(op)


def give_one_gang(construct: acc.ParallelOp) -> None:
    if not has_one_gang(construct):
        acc.NUM_GANGS.set(construct, (Builder.before(construct)(1, i32).ssa,))
