"""Turns one `acc.loop`, whose clauses are dealt with, into loops of the `scf` dialect."""

from collections.abc import Sequence
from contextlib import ExitStack

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, Region

from pragmacc.diagnostics import error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, move_region, replace, wrap_blocks
from pragmacc.ir.types import INDEX
from pragmacc.passes.constructs.iteration import normalize


def to_parallel(loop: acc.LoopOp, dims: Sequence[acc.ParDim]) -> None:
    b = _prepare(loop)
    body = Block(arg_types=[INDEX] * len(loop.step))
    op = b.insert(scf.ParallelOp(loop.lowerbound, loop.upperbound, loop.step, Region(body)))
    with b.inside(body):
        _move(loop, b, [b(each) for each in body.args])
        b.insert(scf.ReduceOp())
    _finish(loop, op, dims)


def to_nest(loop: acc.LoopOp) -> None:
    """One `scf.for` for each variable."""
    b = _prepare(loop)
    with ExitStack() as nest:
        spaces = zip(loop.lowerbound, loop.upperbound, loop.step, strict=True)
        _move(loop, b, [nest.enter_context(b.loop(*space)) for space in spaces])
    _finish(loop, loop.prev_op, ())


def to_flat_loop(loop: acc.LoopOp, dims: Sequence[acc.ParDim]) -> None:
    """One `scf.for` for all the variables, the last of which changes fastest."""
    b = _prepare(loop, from_zero=len(loop.step) > 1)
    with b.loop(loop.lowerbound[0], b.product(loop.upperbound), loop.step[0]) as rest:
        inner: list[Value] = []
        for count in loop.upperbound[:0:-1]:
            inner.insert(0, rest % count)
            rest /= count
        _move(loop, b, [rest, *inner])
    _finish(loop, loop.prev_op, dims)


def to_plain_code(loop: acc.LoopOp) -> None:
    """For a loop without variables, whose body does its own looping."""
    b = Builder.before(loop)
    if loop.unstructured:
        replace(loop, wrap_blocks(loop.region, b).results)
    else:
        replace(loop, move_region(loop.region, b))


def _prepare(loop: acc.LoopOp, *, from_zero: bool = False) -> Builder:
    if loop.results:
        raise error(position_of(loop), "a loop cannot give results: use a reduction clause")
    normalize(loop, from_zero=from_zero)
    return Builder.before(loop)


def _move(loop: acc.LoopOp, b: Builder, variables: Sequence[Value]) -> None:
    for old, new in zip(loop.region.blocks[0].args, variables, strict=True):
        if new.known is None:
            new.ssa.name_hint = old.name_hint
    move_region(loop.region, b, variables)


def _finish(loop: acc.LoopOp, op: Operation | None, dims: Sequence[acc.ParDim]) -> None:
    assert op is not None
    op.attributes.update(loop.attributes)
    acc.set_par_dims(op, dims or None)
    erase(loop)
