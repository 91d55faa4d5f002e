"""Spells out `acc.reduction_accumulate` and `acc.reduction_combine`.

Afterwards every reduction has the form that a recipe gives: `acc.reduction_init` makes a copy, the
code updates it with loads and stores, and `acc.reduction_combine_region` folds it back.

A value that each thread brings is first reduced across the threads. An accumulation inside a
parallel loop, or into a variable that gangs share, gets a copy of its own around that loop.

    acc.reduction_combine %p into %s <add> : memref<i32>

becomes

    acc.reduction_combine_region %p into %s : memref<i32> { ... arith.addi ... }
"""

from dataclasses import dataclass

from xdsl.dialects import llvm, scf
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.memory import final_uses, root_of
from pragmacc.analysis.storage import THREADS, dims_of, private_to
from pragmacc.analysis.threads import unreduced_dims
from pragmacc.analysis.updates import Load, Store
from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir import reductions
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import address_of, view
from pragmacc.ir.editing import ancestors, defined_in, enclosing, erase, find
from pragmacc.ir.types import is_memref, memref_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import mark_private
from pragmacc.passes.codegen.regions import Launch, combiner, each_thread


@dataclass(frozen=True)
class ExpandReductions(Pass):
    name = "acc-expand-reductions"

    def apply(self, module: ModuleOp, report: Report) -> None:
        accumulations = find(module, acc.ReductionAccumulateOp)
        totals = {root_of(op.memref) for op in accumulations}
        for op in find(module, acc.ReductionCombineOp):
            type = _element_type(op)
            _check(op, op.operator, type)
            _combine(Builder.before(op), op.operator, type, op.src_memref, op.dest_memref)
            erase(op)
        for op in find(module, acc.ReductionCombineRegionOp):
            if root_of(op.src_var) in totals and private_to(op.src_var):
                _run_once(op)
        for op, dims in [(op, unreduced_dims(op)) for op in accumulations]:
            _accumulate(op, dims)


def _run_once(combine: Operation) -> None:
    """Every thread's copy of an accumulation holds the total, so one of them speaks for all."""
    if enclosing(combine, acc.ComputeRegionOp) and not enclosing(combine, acc.PredicateRegionOp):
        alone = Builder.before(combine).insert(acc.PredicateRegionOp())
        Builder.at_end(alone.region.block, combine).place(combine)


def _check(op: Operation, operator: str, type: Attribute) -> None:
    if not reductions.applies(operator, type):
        raise error(position_of(op), f"the reduction '{operator}' does not apply to '{type}'")


def _element_type(op: acc.ReductionCombineOp) -> Attribute:
    """A pointer's is that of its allocation, or of what goes through it."""
    if is_memref(op.src_memref.type):
        return op.src_memref.type.element_type
    if isinstance(source := op.src_memref.owner, llvm.AllocaOp):
        return source.properties["elem_type"]
    for use in final_uses(op.src_memref):
        user = use.operation
        if isinstance(user, Load | Store | acc.ReductionAccumulateOp):
            return (user.results or user.operands)[0].type
    raise error(position_of(op), "nothing tells the type of this reduction's variable")


def _combine(b: Builder, operator: str, type: Attribute, src: SSAValue, dest: SSAValue) -> None:
    op = b.insert(acc.ReductionCombineRegionOp(src=src, dest=dest))
    body = Builder.at_start(op.region.block, op)
    with body.loops(body.shape(dest) if is_memref(dest.type) else []) as indices:
        old, part = (body.load(each, *indices, type=type) for each in (dest, src))
        body.store(reductions.combine(body, operator, old, part), dest, *indices)


def _accumulate(op: acc.ReductionAccumulateOp, dims: frozenset[acc.ParDim]) -> None:
    b, operator, type = Builder.before(op), op.operator, op.value.type
    _check(op, operator, type)
    value, target = b(op.value), op.memref
    if (region := enclosing(op, acc.ComputeRegionOp)) is not None:
        launch = Launch(region)
        if dims := launch.disagreeing(dims, op):
            value = _across(b, launch, dims, operator, value)
        loops = [each for each in ancestors(op) if isinstance(each, scf.ParallelOp)]
        spanned = [loop for loop in loops if not defined_in(target, loop)]
        if private_to(target) is None or any(dims_of(loop) & THREADS for loop in spanned):
            target = _copy_around(spanned[-1] if spanned else op, op)
    indices = [0] * (target.type.get_num_dims() if is_memref(target.type) else 0)
    total = reductions.combine(b, operator, b.load(target, *indices, type=type), value)
    b.store(total, target, *indices)
    erase(op)


def _across(
    b: Builder, launch: Launch, dims: frozenset[acc.ParDim], operator: str, value: Value
) -> Value:
    loop = each_thread(b, launch, dims, [reductions.identity(b, operator, value.type).ssa])
    with b.inside(loop.body.block):
        with combiner(b, value.type) as (region, left, right):
            b.insert(scf.ReduceReturnOp(reductions.combine(b, operator, left, right).ssa))
        b.insert(scf.ReduceOp([value.ssa], [region]))
    return b(loop.results[0])


def _copy_around(scope: Operation, op: acc.ReductionAccumulateOp) -> SSAValue:
    """A reduction of its own, that begins before `scope` and ends in the op's variable after it."""
    type, before, after = op.value.type, Builder.before(scope, op), Builder.after(scope, op)
    target = op.memref
    if is_memref(target.type) and target.type != memref_of(type):
        copies = private_to(target)
        first = view(before, address_of(before, target), memref_of(type))
        target = (first if copies is None else mark_private(first, copies)).ssa
    init = before.insert(acc.ReductionInitOp(target, op.operator))
    b = Builder.at_end(init.region.block, op)
    is_array = is_memref(target.type)
    copy = b.alloca(memref_of(type)) if is_array else b.emit(llvm.AllocaOp(b(1, i64).ssa, type, 16))
    b.store(reductions.identity(b, op.operator, type), copy)
    b.insert(acc.YieldOp(copy.ssa))
    _combine(after, op.operator, type, init.result, target)
    return init.result
