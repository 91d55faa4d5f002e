"""Lets each thread keep its part of a reduction from one vector loop to the next.

The threads of a gang then reduce once, and not after each row of a stencil. It applies where a
vector loop is inside another loop, and only vector loops touch the variable. A reduction on an
inner loop, that has the same operator and combines into this one, shares its copies.

    %s = acc.reduction_init %var <add> : memref<f32> { %copy = memref.alloca() ... }
    scf.parallel (%i) = ... { scf.parallel (%j) = ... { ... %s ... } {thread_x} } {block_x}

becomes

    %s = memref.alloca() {acc.par_dims = #acc<par_dims[thread_y, thread_x]>} : memref<f32>
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.effects import is_allocation
from pragmacc.analysis.memory import final_uses
from pragmacc.analysis.storage import THREADS, VECTOR, bytes_of, dims_around, dims_of, private_to
from pragmacc.analysis.updates import updates_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import (
    all_ops,
    ancestors,
    defined_in,
    enclosing,
    erase,
    find,
    inline_region,
    is_erased,
    replace,
)
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import Launch, in_order
from pragmacc.passes.gpu.predicate import Alloca

_Loop = scf.ParallelOp | scf.ForOp | scf.WhileOp


@dataclass(frozen=True)
class KeepPartials(Pass):
    name = "acc-keep-partials"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for init in find(module, acc.ReductionInitOp):
            region = None if is_erased(init) else enclosing(init, acc.ComputeRegionOp)
            if region is None or not Launch(region).has_threads or VECTOR in dims_around(init):
                continue
            reduction = _Reduction.of(init)
            if reduction is not None and reduction.gains():
                acc.set_par_dims(reduction.storage, in_order(THREADS))
                reduction.absorb_inner()
                replace(init, inline_region(init.region, Builder.before(init)))


@dataclass
class _Reduction:
    init: acc.ReductionInitOp
    storage: Operation
    combine: acc.ReductionCombineRegionOp
    inner: list["_Reduction"]
    updates: list[Operation]
    """Whatever else uses its copy, or that of an inner one."""

    @staticmethod
    def of(init: acc.ReductionInitOp) -> "_Reduction | None":
        """If its copy is one plain variable, and is combined once, in the block that made it."""
        allocations, end = [*filter(is_allocation, all_ops(init))], init.region.blocks[-1].last_op
        users = [use.operation for use in final_uses(init.result)]
        combines = [op for op in users if _combine_from(op) is init]
        if end is None or [op.results[0] for op in allocations] != [*end.operands]:
            return None
        if len(combines) != 1 or not isinstance(allocations[0], Alloca):
            return None
        (combine,) = combines
        if not isinstance(combine, acc.ReductionCombineRegionOp) or combine.parent != init.parent:
            return None
        found = _Reduction(init, allocations[0], combine, [], [])
        for source in filter(None, map(_combine_from, users)):
            if source is not init and (inner := _Reduction.of(source)) and found._is_like(inner):
                found.inner.append(inner)
                found.updates += inner.updates
        own = [combine, *(op for each in found.inner for op in (each.init, each.combine))]
        found.updates += [op for op in users if not any(each.is_ancestor(op) for each in own)]
        return found

    def _is_like(self, inner: "_Reduction") -> bool:
        shapes = {(each.init.result.type, bytes_of(each.storage)) for each in (self, inner)}
        is_alike = len(shapes) == 1 and bytes_of(self.storage) is not None
        is_direct = inner.combine.dest_var is self.init.result
        return is_alike and is_direct and inner.init.operator == self.init.operator != "none"

    def gains(self) -> bool:
        dest, around = self.combine.dest_var, dims_around(self.combine)
        steps = updates_of(dest, self.combine)
        shuffles = steps is not None and all(len(each.inputs) == 1 for each in steps)
        is_one_total = (private_to(dest) or frozenset()) <= around
        by_lanes = all(VECTOR in dims_around(op) for op in self.updates)
        return shuffles and is_one_total and by_lanes and any(map(self._repeats, self.updates))

    def _repeats(self, update: Operation) -> bool:
        """Whether the vector loop around it runs more than once in the reduction's life."""
        loops = [each for each in ancestors(update) if isinstance(each, _Loop)]
        inside = [each for each in loops if not defined_in(self.init.result, each)]
        return VECTOR not in dims_of(inside[-1])

    def absorb_inner(self) -> None:
        for each in self.inner:
            each.absorb_inner()
            erase(each.combine)
            replace(each.init, [self.init.result])


def _combine_from(op: Operation) -> acc.ReductionInitOp | None:
    """If `op` combines a reduction's copy, what made that."""
    source = op.src_var.owner if isinstance(op, acc.ReductionCombineRegionOp) else None
    return source if isinstance(source, acc.ReductionInitOp) else None
