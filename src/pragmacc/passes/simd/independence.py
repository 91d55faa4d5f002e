"""Finds the sequential loops of CPU kernels whose order cannot be seen, so they may be widened.

Each iteration must write only elements of its own, read no other iteration's, and carry nothing but
reductions of integers, which are exact in any order. A sum of floats keeps its loop sequential.

    scf.for %j = %c0 to %n step %c1 { c[%j] = c[%j] + %x * b[%j] }

becomes, if `b` and `c` are different variables,

    scf.parallel (%j) = (%c0) to (%n) step (%c1) { c[%j] = c[%j] + %x * b[%j] }
"""

from dataclasses import dataclass

from xdsl.dialects import cf, gpu, llvm, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.lanes import Lanes, size_in_memory
from pragmacc.analysis.memory import is_allocated, root_of
from pragmacc.diagnostics import Report
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import defined_in, erase, find, move_body, replace
from pragmacc.ir.types import INDEX, is_integer
from pragmacc.ir.values import defining_op
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import combiner
from pragmacc.passes.simd import costs
from pragmacc.passes.simd.accumulators import is_known
from pragmacc.passes.simd.nests import (
    Access,
    are_apart,
    are_equal,
    index_of,
    is_plain,
    lanes_of,
    moved_value,
    outside,
)


@dataclass(frozen=True)
class FindIndependence(Pass):
    name = "find-independence"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            for loop in reversed(find(launch, scf.ForOp)):
                steps = [_step(loop, number) for number in range(len(loop.results))]
                if None not in steps and not costs.is_short(loop) and _keeps_to_itself(loop):
                    _make_parallel(loop, [*filter(None, steps)])


def _step(loop: scf.ForOp, number: int) -> Operation | None:
    """The one op that changes a carried integer, if nothing else sees the values on the way."""
    end, before = loop.body.block.last_op, loop.body.block.args[1 + number]
    assert end is not None
    after = end.operands[number]
    is_direct = before.has_one_use() and after.has_one_use() and is_integer(before.type)
    op = defining_op(after)
    return op if is_direct and op and is_known(op) and before in op.operands else None


def _keeps_to_itself(loop: scf.ForOp) -> bool:
    moves: list[Access] = []
    for op in (each.op for each in accesses(loop) if not isinstance(each.op, cf.AssertOp)):
        if not isinstance(op, Access) or not is_plain(op):
            return False
        if not (is_allocated(root := root_of(op.ptr)) and defined_in(root, loop)):
            moves.append(op)
    stores = [op for op in moves if isinstance(op, llvm.StoreOp)]
    if not all(_is_only_way(store, moves) for store in stores) or not (lanes := lanes_of(loop)):
        return False
    return all(_has_own_element(lanes, store) for store in stores)


def _is_only_way(store: llvm.StoreOp, moves: list[Access]) -> bool:
    return all(
        are_apart(op.ptr, store.ptr)
        or (are_equal(op.ptr, store.ptr) and moved_value(op).type == store.value.type)
        for op in moves
    )


def _has_own_element(lanes: Lanes, store: llvm.StoreOp) -> bool:
    index = index_of(lanes.loop)
    steps_on = abs(lanes.stride(store.ptr) or 0) >= size_in_memory(store.value.type)
    return steps_on and outside(lanes.loop, given={index: index}).knows(store.ptr)


def _make_parallel(loop: scf.ForOp, steps: list[Operation]) -> None:
    b, old, body = Builder.before(loop), loop.body.block, Block(arg_types=[INDEX])
    lower, upper, one = ([b.cast(value, INDEX).ssa] for value in loop.operands[:3])
    parallel = b.insert(scf.ParallelOp(lower, upper, one, Region(body), loop.iter_args))
    index, *carried = old.args
    regions: list[Region] = []
    with b.inside(body):
        index.replace_all_uses_with(b.cast(body.args[0], index.type).ssa)
        parts: list[SSAValue] = []
        for before, step in zip(carried, steps, strict=True):
            parts.append(step.operands[step.operands[0] is before])
            with combiner(b, before.type) as (region, *pair):
                both = step.create(operands=b.ssa(pair), result_types=[before.type])
                b.insert(scf.ReduceReturnOp(b.emit(both).ssa))
            regions.append(region)
        assert old.last_op is not None
        for op in (old.last_op, *steps):
            erase(op)
        move_body(old, b, old.args)
        b.insert(scf.ReduceOp(parts, regions))
    replace(loop, parallel.results)
