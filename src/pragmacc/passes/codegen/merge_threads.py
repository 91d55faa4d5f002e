"""Brings together the copies that the threads of a gang have of a reduction variable.

If the combiner works element by element, each element is reduced across the threads, and the gang
then combines it once. Otherwise the threads take turns with the whole combiner.

    acc.reduction_combine_region %mine into %gangs { %x = memref.load %mine[%i] ... }

becomes

    acc.reduction_combine_region %mine into %gangs {
      %x = scf.parallel (%t) = ... { scf.reduce(memref.load %mine[%i]) ... } {thread_x}
      ...
    }
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.analysis.storage import Dims, dims_around, private_to
from pragmacc.analysis.updates import Load, Update, updates_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import enclosing, erase, find, inline_region
from pragmacc.passes.base import Pass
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
            if dims := launch.wide((private_to(op.src_var) or frozenset()) - apart):
                updates = updates_of(op.dest_var, op)
                if updates is not None and all(_has_one_part(each, op.src_var) for each in updates):
                    for update in updates:
                        _reduce_part(update, launch, dims)
                else:
                    _take_turns(op, launch, dims)


def _has_one_part(update: Update, source: SSAValue) -> bool:
    if len(update.inputs) != 1 or not isinstance(load := update.inputs[0].owner, Load):
        return False
    return (
        root_of(load.operands[0]) is root_of(source)
        and load.results[0].type == update.load.results[0].type
    )


def _reduce_part(update: Update, launch: Launch, dims: Dims) -> None:
    """The threads reduce their parts onto the old element, in place of the formula."""
    old, (part,) = update.load.results[0], update.inputs
    b = Builder.before(update.store)
    loop = each_thread(b, launch, dims, [old])
    with b.inside(loop.body.block):
        with combiner(b, old.type) as (region, left, right):
            names = {old: left.ssa, part: right.ssa}
            for op in update.formula:
                b.place(op.clone(names))
            b.insert(scf.ReduceReturnOp(names[update.store.operands[0]]))
        b.insert(scf.ReduceOp([part], [region]))
    update.store.operands[0] = loop.results[0]


def _take_turns(op: acc.ReductionCombineRegionOp, launch: Launch, dims: Dims) -> None:
    is_the_gangs = private_to(op.dest_var) is not None
    b = Builder.before(op)
    with b.loop(0, launch.size(b, dims)) as turn:
        threads = each_thread(b, launch, dims).body.block
        with b.inside(threads):
            with b.when(turn.equals(threads.args[0])):
                if is_the_gangs:
                    inline_region(op.region, b)
                else:
                    b.place(op.clone())
            b.insert(scf.ReduceOp())
    erase(op)
