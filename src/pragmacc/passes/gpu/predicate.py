"""Makes code outside the thread loops take effect once, though every thread of a block runs it.

This is OpenACC's vector-single and worker-single mode (3.3, section 1.2). Computing and loading
stay redundant, which needs no communication. An op that writes goes into an
`acc.predicate_region`, whose `acc.par_dims` names the dimensions in which only thread 0 enters.
Its results reach the others through memory. A write to a thread's own storage is not predicated,
nor is anything between blocks: gang-redundant code runs in each.

Afterwards an `alloca` with `acc.par_dims` is shared by a gang or a worker, and any other is one
thread's own.

    memref.store %v, %out[%i] : memref<?xf32>

becomes

    acc.predicate_region { memref.store %v, %out[%i] : memref<?xf32> } {acc.par_dims = [thread_x]}
"""

from dataclasses import dataclass

from xdsl.dialects import cf, llvm, memref
from xdsl.dialects.builtin import ModuleOp, i1, i64
from xdsl.ir import Attribute, Block, Operation, SSAValue

from pragmacc.analysis.effects import accesses, is_allocation, is_division
from pragmacc.analysis.memory import is_allocated, root_of
from pragmacc.analysis.storage import THREADS, VECTOR, Dims, dims_of, is_thread_loop, private_to
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.acc import ParDim
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import read, stored_type, write
from pragmacc.ir.editing import all_ops, defined_in, find, replace, terminator
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import (
    BYTES,
    allocated_bytes,
    dynamic_extents,
    mark_private,
    slice_of,
)
from pragmacc.passes.codegen.hoisting import Host
from pragmacc.passes.codegen.regions import Launch, in_order

Alloca = memref.AllocaOp | llvm.AllocaOp


@dataclass(frozen=True)
class Predicate(Pass):
    name = "acc-predicate"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for region in find(module, acc.ComputeRegionOp):
            predication = _Predication(region)
            for block in region.region.blocks:
                predication.visit(block, frozenset())
            for op in find(region, Alloca):
                acc.set_par_dims(op, predication.shared.get(op))


def is_cooperative(op: Operation) -> bool:
    """Whether every thread must reach it."""
    is_intrinsic = op.name in ("gpu.barrier", "gpu.shuffle", "gpu.all_reduce")
    return is_intrinsic or is_thread_loop(op) or isinstance(op, acc.PredicateRegionOp)


class _Predication:
    def __init__(self, region: acc.ComputeRegionOp) -> None:
        self.region, self.host = region, Host(region)
        self.threads = Launch(region).wide(THREADS)
        self.shared: dict[Operation, list[ParDim]] = {}

    def visit(self, block: Block, around: Dims) -> None:
        """`around` are the thread dimensions of the loops that the block is in."""
        idle = frozenset[ParDim]() if VECTOR in around else self.threads - around
        op = block.first_op
        while op is not None:
            if isinstance(op, Alloca) and self._idle_for(op.results[0], idle):
                op = self._share(op)
            following = op.next_op
            if isinstance(op, acc.PredicateRegionOp):
                acc.set_par_dims(op, in_order(idle) or None)
            elif op is not terminator(block):
                self._visit_op(op, around, idle)
            op = following

    def _visit_op(self, op: Operation, around: Dims, idle: Dims) -> None:
        kinds = self._kinds_of_write(op, idle)
        is_mixed = len(kinds) > 1 and op.name.startswith("scf.")
        if is_mixed or any(map(is_cooperative, all_ops(op))):
            inner = around | dims_of(op) & THREADS if is_thread_loop(op) else around
            for block in (block for region in op.regions for block in region.blocks):
                self.visit(block, inner)
        elif dims := frozenset[ParDim]().union(*kinds):
            self._wrap(op, dims)

    def _kinds_of_write(self, op: Operation, idle: Dims) -> set[Dims]:
        """For each of its writes, the dimensions in which just one thread should do it."""
        targets = [
            access.reference
            for access in accesses(op)
            if access.writes and not isinstance(access.op, cf.AssertOp)
        ]
        targets += [op.memref] if isinstance(op, memref.AllocOp) else []
        return {self._idle_for(each, idle) for each in targets if not _is_local_to(op, each)}

    def _idle_for(self, reference: SSAValue | None, idle: Dims) -> Dims:
        copies = None if reference is None else private_to(reference)
        if reference is None or copies is None:
            return idle
        return frozenset() if VECTOR in copies else idle - copies

    def _share(self, op: Operation) -> Operation:
        """Storage whose size only the kernel knows comes from the heap, through one thread."""
        if self.host.knows(*op.operands):
            op.operands = [self._from_host(size) for size in op.operands]
            self.shared[op] = [ParDim.BLOCK_X, *in_order(private_to(op.results[0]) or ())]
            return op
        b, block = Builder.before(op), op.parent
        assert block is not None
        buffer = b.insert(memref.AllocOp([allocated_bytes(b, op, op.operands).ssa], [], BYTES))
        acc.set_par_dims(buffer, acc.par_dims(op))
        sizes = dynamic_extents(op)
        replace(op, [slice_of(b, buffer.memref, 0, op.results[0].type, sizes)])
        Builder(block, terminator(block), buffer.location).insert(memref.DeallocOp.get(buffer))
        return buffer

    def _from_host(self, size: SSAValue) -> SSAValue:
        """So that whoever places the storage can tell its size, wherever the op is by then."""
        return size if integer_of(size) is not None else self.region.add_input(self.host[size].ssa)

    def _wrap(self, op: Operation, dims: Dims) -> None:
        b = Builder.before(op)
        wanted = [result for result in op.results if result.first_use is not None]
        cells = [self._cell(b, result.type, dims) for result in wanted]
        # A fault ends only the one thread. The others must not go on with results it never gave.
        flags = [self._cell(b, i1, dims)] if wanted and any(map(_may_fault, all_ops(op))) else []
        alone = b.insert(acc.PredicateRegionOp())
        acc.set_par_dims(alone, in_order(dims))
        for flag in flags:
            b.require(read(b, flag, i1), "the thread that ran this has failed")
        for result, cell in zip(wanted, cells, strict=True):
            received = read(b, cell, result.type)
            if (copies := private_to(result)) is not None:
                mark_private(received, copies)
            result.replace_all_uses_with(received.ssa)
        b = Builder.at_end(alone.region.block, op)
        for flag in flags:
            write(b, b(0, i1), flag)
        b.place(op)
        for result, cell in zip(wanted, cells, strict=True):
            write(b, result, cell)
        for flag in flags:
            write(b, b(1, i1), flag)

    def _cell(self, b: Builder, type: Attribute, dims: Dims) -> SSAValue:
        """Memory for one value, that the threads along `dims` share."""
        cell = b.insert(llvm.AllocaOp(b(1, i64).ssa, stored_type(type), 16))
        self.shared[cell] = [ParDim.BLOCK_X, *in_order(self.threads - dims)]
        return cell.res


def _may_fault(op: Operation) -> bool:
    is_call = op.name in ("func.call", "func.call_indirect", "llvm.call")
    return is_call or is_division(op) or is_allocation(op) or isinstance(op, cf.AssertOp)


def _is_local_to(op: Operation, reference: SSAValue | None) -> bool:
    root = None if reference is None else root_of(reference)
    return root is not None and is_allocated(root) and defined_in(root, op)
