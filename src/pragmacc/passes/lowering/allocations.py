"""Gives each allocation its memory: the stack, the heap or the device.

An `alloca` of a small, fixed size stays on the stack. Any other would overflow it sooner or later,
so it takes a block of the heap until its scope ends, once for all the iterations of the loops
around it if its size allows. `gpu.alloc` takes device memory in the order of the queue.

    %a = memref.alloca(%n) : memref<?xf64>

becomes

    %block = func.call @pragmacc_temporary(%site, %bytes)
    ...
    func.call @pragmacc_drop_temporary(%block)
"""

import dataclasses
from dataclasses import dataclass

from xdsl.dialects import func, gpu, llvm, memref, scf
from xdsl.dialects.builtin import ModuleOp, NoneAttr, f64, i1, i64
from xdsl.ir import Operation, Region

from pragmacc.analysis.memory import root_of
from pragmacc.analysis.storage import STACK_BYTES, bytes_of
from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.bits import slots, to_bits
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import (
    Descriptor,
    address_of,
    arrangement,
    base_of,
    pack,
    size_of,
    stored_type,
    unpack,
)
from pragmacc.ir.editing import ancestors, defined_in, erase, find, replace, terminator
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX, POINTER, as_memref, is_memref, is_reference
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Runtime, queue_around

_ALIGNMENT = 16
"""Enough for a view of the same bytes as any other type."""
_HEAP_ALIGNMENT = 64

_Scope = func.FuncOp | llvm.FuncOp | gpu.LaunchOp | memref.AllocaScopeOp


@dataclass(frozen=True)
class LowerAllocations(Pass):
    name = "lower-allocations"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for op in find(module, gpu.MemcpyOp):
            _fetch(runtime, op)
        for op in find(module, gpu.AllocOp | gpu.DeallocOp):
            if any(isinstance(type, gpu.AsyncTokenType) for type in op.result_types):
                raise error(position_of(op), f"'{op.name}' cannot be asynchronous")
        for op in find(module, memref.DeallocOp | gpu.DeallocOp):
            b = Builder.before(op)
            block = base_of(b, op.operands[-1])
            if isinstance(op, gpu.DeallocOp):
                runtime.do(b, "drop_scratch", block, queue_around(b, op))
            elif isinstance(root_of(op.operands[0]).owner, memref.AllocaOp | memref.GetGlobalOp):
                b.require(False, "only what 'memref.alloc' made can be deallocated", "VALUE")
            else:
                runtime.do(b, "free", block)
            erase(op)
        for op in find(module, memref.AllocaOp | llvm.AllocaOp | memref.AllocOp | gpu.AllocOp):
            _allocate(runtime, op)


def _allocate(runtime: Runtime, op: Operation) -> None:
    size = bytes_of(op)
    is_small = size is not None and size <= STACK_BYTES
    is_local = isinstance(op, memref.AllocaOp | llvm.AllocaOp)
    if isinstance(op, llvm.AllocaOp) and is_small:
        return
    if is_local and not is_small:
        _leave_loops(op)
    b, result = Builder.before(op), op.results[0]
    if isinstance(op, llvm.AllocaOp):
        element, count, array = op.properties["elem_type"], b.cast(op.size, INDEX), None
    else:
        sizes = [each for each in op.operands if each.type == INDEX]
        array, count = arrangement(b, as_memref(result.type), 0, sizes)
        element = stored_type(array.element)
    bytes = count * size_of(b, element)
    name = acc.variable_name(result) or result.name_hint
    if size is None and array is not None and not is_local:
        _require_sane_size(b, array)
    alignment = max(attributes.number(op, "alignment") or 0, _ALIGNMENT)
    if isinstance(op, gpu.AllocOp):
        block = runtime.ask(b, "scratch", runtime.site(b, name), bytes, queue_around(b, op))
    elif not is_local and alignment > _HEAP_ALIGNMENT:
        block = runtime.ask(b, "aligned_alloc", runtime.site(b, name), bytes, alignment)
    elif not is_local:
        kind = "collected" if Mark.COLLECTED.on(op) else "alloc"
        block = runtime.ask(b, kind, runtime.site(b, name), bytes)
    elif not is_small:
        slack = max(alignment - _HEAP_ALIGNMENT, 0)
        block = _temporary(runtime, op, runtime.site(b, name), b.max(bytes, 0) + slack)
        if slack:
            block = b.advance(block, -to_bits(b, block) & (alignment - 1))
    else:
        block = b.emit(llvm.AllocaOp(b.cast(count, i64).ssa, element, alignment))
    replace(
        op,
        [block if array is None else pack(b, dataclasses.replace(array, base=block), result.type)],
    )


def _leave_loops(op: Operation) -> None:
    while isinstance(loop := op.parent_op(), scf.ForOp):
        inner = [size for size in op.operands if defined_in(size, loop)]
        if any(integer_of(size) is None for size in inner):
            return
        b = Builder.before(loop, op)
        op.operands = [b(integer_of(s) or 0, s.type).ssa if s in inner else s for s in op.operands]
        b.place(op)


def _require_sane_size(b: Builder, array: Descriptor) -> None:
    """In floating point, where a product cannot wrap round to a size that would be granted."""
    bytes, is_sane = b(size_of(b, array.element), f64), b(1, i1)
    for size in array.sizes:
        bytes, is_sane = bytes * b.cast(size, f64), is_sane & (size >= 0)
    b.require(is_sane & (bytes < 2.0**62), "this array's size is negative or too large", "MEMORY")


def _exits(region: Region) -> list[Operation]:
    return [end for each in region.blocks if (end := terminator(each)) and not end.successors]


def _temporary(runtime: Runtime, op: Operation, site: Value, bytes: Value) -> Value:
    """A block of the heap that is freed where the region of `op` ends, if that is sure to follow
    once and the block cannot leave the region."""
    b, region, holder = Builder.before(op), op.parent_region(), op.parent_op()
    assert region is not None and holder is not None
    ends = _exits(region)
    leaves = holder.results and any(is_reference(t) for end in ends for t in end.operand_types)
    if op.parent is not region.first_block or leaves or not ends:
        return _listed_temporary(runtime, op, site, bytes)
    block = runtime.ask(b, "temporary", site, bytes)
    for end in ends:
        runtime.do(Builder.before(end, op), "drop_temporary", block)
    return block


def _listed_temporary(runtime: Runtime, op: Operation, site: Value, bytes: Value) -> Value:
    """Each block that `op` makes points at the one before, and all go when the function ends."""
    scope = next((each for each in ancestors(op) if isinstance(each, _Scope)), None)
    if scope is None:
        raise error(position_of(op), "this allocation must be inside a function")
    b = Builder.at_start(scope.regions[0].blocks[0], op)
    count, latest = (slots(b, [b(0, i64)]) for _ in range(2))
    for end in _exits(scope.regions[0]):
        b = Builder.before(end, op)
        with b.loop(0, b.load(count, type=i64)):
            block = b.load(latest, type=POINTER)
            b.store(b.load(block, type=POINTER), latest)
            runtime.do(b, "drop_temporary", block)
    b = Builder.before(op)
    block = runtime.ask(b, "temporary", site, b(bytes) + _HEAP_ALIGNMENT)
    b.store(b.load(latest, type=POINTER), block)
    b.store(block, latest)
    b.store(b.load(count, type=i64) + 1, count)
    return b.advance(block, _HEAP_ALIGNMENT)


def _fetch(runtime: Runtime, op: gpu.MemcpyOp) -> None:
    types = op.src.type, op.dst.type
    is_dense = all(is_memref(type) and isinstance(type.layout, NoneAttr) for type in types)
    if op.results or not is_dense or isinstance(root_of(op.dst).owner, gpu.AllocOp):
        raise error(position_of(op), "'gpu.memcpy' can only bring a dense array to the host")
    b = Builder.before(op)
    source = unpack(b, op.src)
    bytes = b.product(source.sizes) * size_of(b, source.element)
    places = address_of(b, op.dst), source.address(b)
    runtime.do(b, "fetch", runtime.site(b), *places, bytes, queue_around(b, op))
    erase(op)
