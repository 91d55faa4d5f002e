"""Keeps an element in a register while a sequential loop of a kernel updates it.

That needs every other access of the loop to be to another variable. The updates keep their order.

    scf.for %k = ... { %old = llvm.load %c  ...  llvm.store %new, %c }

becomes

    %last = scf.for %k = ... iter_args(%old = %first) { ... scf.yield %new }

with `%first` loaded before the loop and `%last` stored after it, if it runs at all.
"""

from dataclasses import dataclass

from xdsl.dialects import cf, gpu, llvm, scf
from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.lanes import fits_a_lane
from pragmacc.diagnostics import Report
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import find, move_body, replace
from pragmacc.passes.base import Pass
from pragmacc.passes.simd.nests import (
    Access,
    are_apart,
    are_equal,
    counts_by_one,
    is_plain,
    moved_value,
    outside,
)


@dataclass(frozen=True)
class PromoteAccumulations(Pass):
    name = "promote-accumulations"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            for loop in reversed(find(launch, scf.ForOp)):
                while counts_by_one(loop) and (updates := _updates(loop)):
                    loop = _promote(loop, updates)


def _updates(loop: scf.ForOp) -> list[Access]:
    """The loads and stores of one element that can stay in a register, if there is one."""
    plain = [op for op in loop.body.block.ops if isinstance(op, Access) and is_plain(op)]
    for store in plain:
        if not isinstance(store, llvm.StoreOp) or not outside(loop).knows(store.ptr):
            continue
        own = [op for op in plain if are_equal(op.ptr, store.ptr)]
        others = (each for each in accesses(loop) if each.op not in own)
        if (
            fits_a_lane(store.value.type)
            and all(moved_value(op).type == store.value.type for op in own)
            and all(are_apart(each.reference, store.ptr) for each in others)
            and not find(loop, cf.AssertOp)
        ):
            return own
    return []


def _promote(loop: scf.ForOp, updates: list[Access]) -> scf.ForOp:
    b, type = Builder.before(loop), moved_value(updates[0]).type
    address, runs = outside(loop)[updates[0].ptr], b(loop.lb) < loop.ub
    first = b.branch(runs, [type])
    with first.arm(True):
        first.give(b.load(address, type=type))
    with first.arm(False):
        first.give(0)
    with b.fold(loop.lb, loop.ub, loop.step, [*loop.iter_args, *first.results]) as wider:
        *carried, element = wider.values
        move_body(loop.body.block, b, [wider.index, *carried])
        for op in updates:
            if isinstance(op, llvm.StoreOp):
                element = b(op.value)
            replace(op, [element] * len(op.results))
        assert loop.body.block.last_op is not None
        wider.values = [*map(b, loop.body.block.last_op.operands), element]
    *results, last = wider.values
    with b.when(runs):
        b.store(last, address)
    replace(loop, results)
    assert isinstance(last.ssa.owner, scf.ForOp)
    return last.ssa.owner
