"""Brings together the copies that the threads of a gang have of a reduction variable.

If the combiner works element by element, each element is reduced across the threads, and the gang
then combines it once. Otherwise the threads take turns with the whole combiner, or, if others
combine into the same variable too, each does so as they do.

    acc.reduction_combine_region %mine into %gangs { %x = memref.load %mine[%i] ... }

becomes

    acc.reduction_combine_region %mine into %gangs {
      %x = scf.parallel (%t) = ... { scf.reduce(memref.load %mine[%i]) ... } {thread_x}
      ...
    }
"""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.analysis.storage import Dims, dims_around, private_to
from pragmacc.analysis.updates import Load, Update, updates_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, enclosing, erase, find, inline_region
from pragmacc.ir.types import memref_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.combine_reductions import is_contended
from pragmacc.passes.codegen.regions import Launch, combiner, each_thread


@dataclass(frozen=True)
class MergeThreads(Pass):
    name = "acc-merge-threads"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in find(module, acc.ReductionCombineRegionOp):
            region = enclosing(op, acc.ComputeRegionOp)
            if region is None or enclosing(op, acc.PredicateRegionOp):
                continue
            launch = Launch(region)
            apart = (private_to(op.dest_var) or frozenset()) | dims_around(op)
            if dims := launch.disagreeing((private_to(op.src_var) or frozenset()) - apart, op):
                _merge(op, launch, dims)


def _merge(op: acc.ReductionCombineRegionOp, launch: Launch, dims: Dims) -> None:
    updates = updates_of(op.dest_var, op)
    if updates is not None and all(_has_one_part(each, op.src_var) for each in updates):
        for update in updates:
            (_reduce_beside if is_contended(op) else _reduce_onto)(update, launch, dims)
    elif is_contended(op):
        b = Builder.before(op)
        with _threads(b, launch, dims):
            b.place(op)
    else:
        b = Builder.before(op)
        turns = b.loop(0, launch.size(b, dims))
        with turns as turn, _threads(b, launch, dims) as thread, b.when(turn.equals(thread)):
            inline_region(op.region, b)
        erase(op)


def _has_one_part(update: Update, source: SSAValue) -> bool:
    if len(update.inputs) != 1 or not isinstance(load := update.inputs[0].owner, Load):
        return False
    return (
        root_of(load.operands[0]) is root_of(source)
        and load.results[0].type == update.load.results[0].type
    )


def _reduce_onto(update: Update, launch: Launch, dims: Dims) -> None:
    """The threads reduce their parts onto the old element, in place of the formula."""
    b = Builder.before(update.store)
    loop = each_thread(b, launch, dims, update.load.results)
    update.store.operands[0] = _reduce_parts(b, loop, update)


def _reduce_beside(update: Update, launch: Launch, dims: Dims) -> None:
    """Others may change the element meanwhile, so the formula stays, to be made atomic, and gets
    the total for its part. The last thread's part is what the others reduce theirs onto."""
    (part,) = update.inputs
    assert isinstance(part.owner, Operation)
    b = Builder.after(part.owner)
    cell, last = b.alloca(memref_of(part.type)), launch.size(b, dims) - 1
    with _threads(b, launch, dims) as thread, b.when(thread.equals(last)):
        b.store(part, cell)
    others = last.ssa
    loop = each_thread(b, launch, dims, [b.load(cell).ssa])
    set_operands(loop, "upperBound", [others])
    total = _reduce_parts(b, loop, update)
    for op in (inner for each in update.formula for inner in all_ops(each)):
        op.operands = [total if value is part else value for value in op.operands]


def _reduce_parts(b: Builder, loop: scf.ParallelOp, update: Update) -> SSAValue:
    """Fills in the loop's body, with the update's formula as its combiner."""
    old, (part,) = update.load.results[0], update.inputs
    with b.inside(loop.body.block):
        with combiner(b, old.type) as (region, left, right):
            names = {old: left.ssa, part: right.ssa}
            for op in update.formula:
                b.place(op.clone(names))
            b.insert(scf.ReduceReturnOp(names[update.store.operands[0]]))
        b.insert(scf.ReduceOp([part], [region]))
    return loop.results[0]


@contextmanager
def _threads(b: Builder, launch: Launch, dims: Dims) -> Generator[Value]:
    """Code that each thread along `dims` runs, given its number."""
    body = each_thread(b, launch, dims).body.block
    with b.inside(body):
        yield b(body.args[0])
        b.insert(scf.ReduceOp())
