"""Puts a barrier wherever threads of a block could otherwise overtake each other.

That is between two accesses to memory that threads share, one of them a write, unless the same one
thread does both. So a barrier follows a thread loop whose results are read, and the initialization
of a gang's storage, and comes before that storage is used again in the next iteration.

Inside a worker loop the workers may run different numbers of iterations, so only the lanes of one
worker wait for each other. Such a barrier has `acc.par_dims = [thread_x]`.

    acc.predicate_region { memref.store %v, %shared[] : memref<f32> }
    %x = memref.load %shared[] : memref<f32>

gets a `gpu.barrier` in between.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from xdsl.dialects import cf, gpu, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.memory import root_of
from pragmacc.analysis.storage import (
    THREADS,
    VECTOR,
    WORKER,
    Dims,
    dims_of,
    is_thread_loop,
    private_to,
)
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, body_ops, find, terminator
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import Launch
from pragmacc.passes.gpu.predicate import Alloca, is_cooperative


class _Touch(NamedTuple):
    place: SSAValue | Literal["arguments", "anywhere"]
    writes: bool
    by_one_thread: bool

    def conflicts_with(self, other: "_Touch") -> bool:
        places = self.place, other.place
        overlaps = self.place == other.place or "anywhere" in places
        is_ordered = self.by_one_thread and other.by_one_thread
        return overlaps and (self.writes or other.writes) and not is_ordered


_Touches = frozenset[_Touch]


@dataclass(frozen=True)
class InsertBarriers(Pass):
    name = "acc-insert-barriers"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for region in find(module, acc.ComputeRegionOp):
            if threads := Launch(region).wide(THREADS):
                _Group(region, threads, is_block=True).enter(region, frozenset())


@dataclass(frozen=True)
class _Group:
    """The threads that one kind of barrier holds together: a block, or one worker's lanes."""

    region: acc.ComputeRegionOp
    dims: Dims
    is_block: bool

    def enter(self, op: Operation, pending: _Touches) -> _Touches:
        """`pending` is what has happened since the last barrier. Answers with the same after it."""
        blocks = [block for region in op.regions for block in region.blocks]
        runs_once = isinstance(op, scf.IfOp | scf.IndexSwitchOp) or (
            op is self.region and len(blocks) == 1
        )
        again = frozenset[_Touch]() if runs_once else self._touches_inside(op)
        if isinstance(op, scf.ParallelOp):
            again = frozenset(touch for touch in again if touch.place != "arguments")
        after = pending
        for block in blocks:
            left = self._walk(block, pending)
            if _conflict(left, again):
                self._barrier(Builder(block, terminator(block), op.location))
            else:
                after |= left
        return after

    def _walk(self, block: Block, pending: _Touches) -> _Touches:
        for op in body_ops(block):
            if isinstance(op, gpu.BarrierOp):
                pending = frozenset()
            elif not is_cooperative(op) and any(map(is_cooperative, all_ops(op))):
                pending = self.enter(op, pending)
            else:
                touches = self._touches(op)
                if _conflict(pending, touches):
                    self._barrier(Builder.before(op))
                    pending = frozenset()
                pending |= touches
                if is_thread_loop(op) and VECTOR in self.dims - dims_of(op):
                    self._enter_worker_loop(op)
        return pending

    def _enter_worker_loop(self, loop: Operation) -> None:
        lanes = _Group(self.region, frozenset([VECTOR]), is_block=WORKER not in self.dims)
        lanes.enter(loop, frozenset())

    def _barrier(self, b: Builder) -> None:
        acc.set_par_dims(b.insert(gpu.BarrierOp()), None if self.is_block else [VECTOR])

    def _touches_inside(self, op: Operation) -> _Touches:
        found: set[_Touch] = set()
        for inner in (
            each for region in op.regions for block in region.blocks for each in block.ops
        ):
            is_whole = is_cooperative(inner) or not inner.regions
            found |= self._touches(inner) if is_whole else self._touches_inside(inner)
        return frozenset(found)

    def _touches(self, op: Operation) -> _Touches:
        alone = isinstance(op, acc.PredicateRegionOp) and dims_of(op) >= self.dims
        found: set[_Touch] = set()
        for access in accesses(op):
            root = None if access.reference is None else root_of(access.reference)
            if isinstance(access.op, cf.AssertOp | gpu.BarrierOp):
                continue
            if root is not None and isinstance(root.owner, Alloca):
                if acc.par_dims(root.owner) is not None:
                    found.add(_Touch(root, access.writes, alone))
            elif self._is_argument(access.reference):
                found.add(_Touch("arguments", access.writes, alone))
            else:
                found.add(_Touch("anywhere", access.writes, alone))
        return frozenset(found)

    def _is_argument(self, reference: SSAValue | None) -> bool:
        """Independent iterations keep apart in such memory, but not in a private slice of it."""
        if reference is None or private_to(reference) is not None:
            return False
        return root_of(reference).owner is self.region.body


def _conflict(earlier: _Touches, later: _Touches) -> bool:
    return any(one.conflicts_with(other) for one in earlier for other in later)
