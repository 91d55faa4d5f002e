"""The sizes of allocations, and slices of a buffer that stand in for them."""

from collections.abc import Sequence

from xdsl.dialects import gpu, llvm, memref
from xdsl.dialects.builtin import MemRefType, NoneAttr, i8
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.storage import THREADS, Dims
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import address_of, arrangement, size_of, view
from pragmacc.ir.types import INDEX, as_memref, is_memref, memref_of
from pragmacc.passes.codegen.regions import in_order

BYTES = memref_of(i8, [None])


def allocated_type(allocation: Operation) -> Attribute:
    if isinstance(allocation, acc.PrivatizeOp):
        return allocation.base_type
    return allocation.results[0].type


def allocated_bytes(b: Builder, allocation: Operation, sizes: Sequence[Operand]) -> Value:
    """Of an `alloca` or of one slice of a `privatize`, given its operands as `b` can see them."""
    if isinstance(allocation, llvm.AllocaOp):
        return b.cast(sizes[0], INDEX) * size_of(b, allocation.properties["elem_type"])
    type = allocated_type(allocation)
    if not is_memref(type):
        return b(size_of(b, type))
    return arrangement(b, type, 0, sizes)[1] * size_of(b, type.element_type)


def dynamic_extents(alloca: Operation) -> Sequence[SSAValue]:
    """Those that its type leaves open. A pointer has none."""
    return alloca.dynamic_sizes if isinstance(alloca, memref.AllocaOp) else ()


def padded(b: Builder, bytes: Operand, multiple: int) -> Value:
    return b.ceil_div(bytes, multiple) * multiple


def slice_of(
    b: Builder, buffer: Operand, offset: Operand, type: Attribute, sizes: Sequence[Operand]
) -> Value:
    """The bytes of `buffer` from `offset` on, as a new memref of this type or as a pointer."""
    source = b(buffer).ssa
    is_plain = is_memref(type) and isinstance(type.layout, NoneAttr)
    if is_plain and as_memref(type).memory_space == as_memref(source.type).memory_space:
        return b.emit(memref.ViewOp(source, b(offset).ssa, b.ssa(sizes), as_memref(type)))
    return view(b, address_of(b, source, [offset]), type, sizes)


def scratch(kernel: Operation, type: MemRefType, sizes: Sequence[Operand]) -> SSAValue:
    """Device memory that lasts for one launch."""
    b = Builder.before(kernel)
    buffer = b.insert(gpu.AllocOp(type, b.ssa(sizes))).results[0]
    Builder.after(kernel).insert(gpu.DeallocOp(buffer))
    return buffer


def mark_private(reference: Value, threads: Dims) -> Value:
    """Says that each gang has a copy of this allocation or view, and each of these threads."""
    source = reference.ssa.owner
    assert isinstance(source, Operation)
    acc.set_par_dims(source, [acc.ParDim.BLOCK_X, *in_order(threads & THREADS)])
    return reference
