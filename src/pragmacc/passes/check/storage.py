"""Tells the runtime of the `check` device of the memory that device code has without a clause."""

from collections.abc import Iterable
from enum import IntEnum

from xdsl.dialects import gpu, llvm, memref
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.levels import callee_name
from pragmacc.analysis.memory import final_uses
from pragmacc.dialects import extra
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder, Operand
from pragmacc.ir.descriptor import base_of
from pragmacc.ir.editing import enclosing
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import is_pointer, layout_of
from pragmacc.passes.check.touches import touches
from pragmacc.passes.codegen.allocations import allocated_bytes, dynamic_extents
from pragmacc.passes.runtime_calls import Runtime


class _Storage(IntEnum):
    """`pragmacc_storage` in `runtime/c/abi.h`."""

    PRIVATE = 1
    BOUNDED = 2
    HEAP = 3


def announce_storage(runtime: Runtime, ops: Iterable[Operation]) -> None:
    for op in ops:
        if isinstance(op, memref.DeallocOp) or callee_name(op) == "free":
            _announce(runtime, Builder.before(op), op.operands[0], 0, _Storage.HEAP)
        elif op.results and (bytes := _size(runtime, b := Builder.after(op), op)) is not None:
            _announce(runtime, b, op.results[0], bytes, _kind(runtime, op))


def _announce(
    runtime: Runtime, b: Builder, memory: SSAValue, bytes: Operand, kind: _Storage
) -> None:
    start = memory if is_pointer(memory.type) else base_of(b, memory)
    runtime.do(b, "check_storage", runtime.site(b), start, bytes, kind)


def _size(runtime: Runtime, b: Builder, op: Operation) -> Operand | None:
    """None unless the op gives memory of its own."""
    match op:
        case llvm.AllocaOp():
            return allocated_bytes(b, op, op.operands)
        case memref.AllocOp():
            return allocated_bytes(b, op, op.dynamic_sizes)
        case memref.AllocaOp() | memref.GetGlobalOp():
            return allocated_bytes(b, op, dynamic_extents(op))
        case llvm.AddressOfOp():
            variable = runtime.symbols.get(attributes.referenced_symbol(op) or "")
            is_used = not all(_is_opaque(runtime, use.operation) for use in op.result.uses)
            if not isinstance(variable, llvm.GlobalOp) or not is_used:
                return None
            return (layout_of(variable.global_type) or (0,))[0]
        case extra.DynamicSharedMemoryOp():
            launch = enclosing(op, gpu.LaunchOp)
            return launch and launch.dynamicSharedMemorySize
        case _:
            return op.operands[0] if callee_name(op) == "malloc" else None


def _kind(runtime: Runtime, op: Operation) -> _Storage:
    uses = [use.operation for use in final_uses(op.results[0])]
    is_freed = any(isinstance(user, memref.DeallocOp) for user in uses)
    if callee_name(op) or (isinstance(op, memref.AllocOp) and not is_freed):
        return _Storage.HEAP
    is_seen = Mark.WATCHED.on(op) and not any(_is_opaque(runtime, user) for user in uses)
    return _Storage.PRIVATE if is_seen else _Storage.BOUNDED


def _is_opaque(runtime: Runtime, op: Operation) -> bool:
    """Whether it calls a function whose accesses nothing checks."""
    callee = runtime.symbols.get(callee_name(op) or "")
    return callee is not None and not callee.regions[0].blocks and not any(touches(op))
