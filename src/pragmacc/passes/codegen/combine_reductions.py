"""Turns each `acc.reduction_combine_region` that is left into plain, atomic or locked code.

It is plain code where nobody else can be combining into the same variable. Otherwise each element
is updated atomically, if the combiner works element by element, and else the whole combiner runs
under the runtime's lock.

    acc.reduction_combine_region %p into %shared { ... memref.store %sum, %shared[] }

becomes, where several gangs run,

    memref.generic_atomic_rmw %shared[] : memref<f32> { ^bb0(%old: f32): ... }
"""

from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.storage import GANGS, THREADS, dims_around, private_to
from pragmacc.analysis.updates import Update, updates_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc, extra
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import captures, enclosing, erase, find, inline_region
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import Launch
from pragmacc.passes.runtime_calls import Runtime


@dataclass(frozen=True)
class CombineReductions(Pass):
    name = "acc-combine-reductions"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for op in find(module, acc.ReductionCombineRegionOp):
            b = Builder.before(op)
            if not is_contended(op):
                inline_region(op.region, b)
            elif (updates := updates_of(op.dest_var, op)) is not None:
                for update in updates:
                    _make_atomic(update)
                inline_region(op.region, b)
            else:
                with b.inside(b.insert(acc.PredicateRegionOp()).region.block):
                    runtime.do(b, "lock")
                    inline_region(op.region, b)
                    runtime.do(b, "unlock")
            erase(op)


def is_contended(op: acc.ReductionCombineRegionOp) -> bool:
    region = enclosing(op, acc.ComputeRegionOp)
    if region is None:
        return False
    launch, copies = Launch(region), private_to(op.dest_var)
    if copies is None:
        return bool(launch.wide(GANGS) or dims_around(op))
    return bool(dims_around(op) & THREADS - copies)


def _make_atomic(update: Update) -> None:
    b, old = Builder.before(update.store), update.load.results[0]
    new, variable, *indices = update.store.operands
    body = Block(arg_types=[old.type])
    names: dict[SSAValue, SSAValue] = {old: body.args[0]}
    dependent: list[Operation] = []
    with b.inside(body):
        for op in update.formula:
            if any(value in names for value in (*op.operands, *captures(op))):
                dependent.append(op)
                b.place(op.clone(names))
        is_element = isinstance(update.store, memref.StoreOp)
        b.insert(extra.AtomicYieldOp(names[new]) if is_element else acc.YieldOp(names[new]))
    if is_element:
        b.insert(extra.GenericAtomicRMWOp(variable, indices, Region(body)))
    else:
        b.insert(acc.AtomicUpdateOp(variable, Region(body)))
    for op in (update.store, *reversed(dependent), update.load):
        erase(op)
