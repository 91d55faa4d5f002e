"""Combines the partial results of gangs in gang order, so that every run gives the same bits.

Each gang keeps its part in a slot of its own. A second, serial region then folds the slots into the
variable. This applies when the region does nothing else with the variable; otherwise the gangs
combine atomically, as they come.

    acc.compute_region launch(%gangs = ...) { ... acc.reduction_combine_region %p into %s }

becomes

    acc.compute_region launch(%gangs = ...) { ... memref.copy %p, %slot }
    acc.compute_region { scf.for %gang = ... { acc.reduction_combine_region %slot into %s } }
"""

from dataclasses import dataclass

from xdsl.dialects import gpu, llvm, memref
from xdsl.dialects.builtin import ModuleOp, NoneAttr, i64
from xdsl.ir import BlockArgument, Operation, SSAValue

from pragmacc.analysis.memory import final_uses, root_of
from pragmacc.analysis.storage import GANGS
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc, extra
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import ancestors, captures, erase, find
from pragmacc.ir.types import is_memref
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import (
    BYTES,
    allocated_bytes,
    mark_private,
    padded,
    slice_of,
)
from pragmacc.passes.codegen.hoisting import Host, sink_captures
from pragmacc.passes.codegen.regions import Launch

_CACHE_LINE = 64
_HEADER = 16
"""A slot's first byte says whether it is filled. The part begins this far in."""


@dataclass(frozen=True)
class OrderReductions(Pass):
    name = "acc-order-reductions"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for region in find(module, acc.ComputeRegionOp):
            launch = Launch(region)
            if not launch.wide(GANGS) or launch.has_threads:
                continue
            combines = [
                op for op in find(region, acc.ReductionCombineRegionOp) if _can_wait(op, region)
            ]
            waiting = set(combines)
            combines = [op for op in combines if _is_untouched(op.dest_var, waiting)]
            if combines:
                finish = Builder.after(region).insert(
                    acc.ComputeRegionOp(origin=region.origin.data)
                )
                for op in combines:
                    _defer(op, launch, finish)


def _can_wait(op: acc.ReductionCombineRegionOp, region: acc.ComputeRegionOp) -> bool:
    sink_captures(op, lambda value: value not in op.operands)
    storage, type = op.src_var.owner, op.src_var.type
    if not isinstance(storage, memref.AllocaOp | llvm.AllocaOp):
        return False
    if is_memref(type) and not isinstance(type.layout, NoneAttr):
        return False
    needed = [value for value in captures(op) if value is not op.src_var]
    is_shared = isinstance(root_of(op.dest_var), BlockArgument)
    return is_shared and Host(region).knows(op.dest_var, *storage.operands, *needed)


def _is_untouched(variable: SSAValue, combines: set[acc.ReductionCombineRegionOp]) -> bool:
    users = (use.operation for use in final_uses(root_of(variable)))
    return all(not combines.isdisjoint([op, *ancestors(op)]) for op in users)


def _defer(op: acc.ReductionCombineRegionOp, launch: Launch, finish: acc.ComputeRegionOp) -> None:
    region, host, storage = launch.region, Host(launch.region), op.src_var.owner
    assert isinstance(storage, Operation)
    sizes = [host[size] for size in storage.operands]
    bytes = allocated_bytes(host.b, storage, sizes)
    stride = padded(host.b, bytes + _HEADER, _CACHE_LINE)
    gangs = host.b.product(launch.outside(dim) for dim in GANGS)
    names = {
        value: host[value].ssa for value in (op.dest_var, *captures(op)) if value is not op.src_var
    }
    shape = host.b.ssa(sizes) if is_memref(op.src_var.type) else []
    count, step, size = host.b.ssa([gangs, stride, bytes])
    buffer = host.b.insert(gpu.AllocOp(BYTES, [(gangs * stride).ssa])).results[0]
    Builder.after(finish).insert(gpu.DeallocOp(buffer))

    b = Builder.at_start(region.body, op)
    slots = region.add_input(buffer)
    start = launch.position(b, GANGS) * region.add_input(step)
    b.store(0, slots, start)
    own = slice_of(b, slots, start + _HEADER, op.src_var.type, [*map(region.add_input, shape)])
    slot = mark_private(own, frozenset()).ssa
    b = Builder.before(op)
    branch = b.branch(b.load(slots, start).equals(0))
    with branch.arm(True):
        _copy(b, op.src_var, slot, region.add_input(size))
        b.store(1, slots, start)
        branch.give()
    with branch.arm(False):
        b.place(op.clone({op.dest_var: slot}))
        branch.give()

    assert finish.body.last_op is not None
    b = Builder.before(finish.body.last_op, op)
    slots = finish.add_input(buffer)
    with b.loop(0, finish.add_input(count)) as gang:
        start = gang * finish.add_input(step)
        with b.when(b.load(slots, start).differs(0)):
            part = slice_of(
                b, slots, start + _HEADER, op.src_var.type, [*map(finish.add_input, shape)]
            )
            inner = {value: finish.add_input(outer) for value, outer in names.items()}
            b.place(op.clone({**inner, op.src_var: part.ssa}))
    erase(op)


def _copy(b: Builder, source: SSAValue, target: SSAValue, bytes: SSAValue) -> None:
    if not is_memref(source.type):
        b.insert(extra.MemcpyOp(target, source, b.cast(bytes, i64).ssa))
        return
    with b.loops(b.shape(target)) as indices:
        b.store(b.load(source, *indices), target, *indices)
