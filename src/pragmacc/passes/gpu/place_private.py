"""Chooses the memory for each private variable of a `gpu.launch`, by its level and size.

A thread's own goes on its stack, and so into registers, up to 16 KiB in all. A gang's or a worker's
goes into shared memory, up to 48 KiB a block, smallest first. What is larger, or has its size only
at run time, takes a slice of global memory that lasts for the launch.

    %tile = memref.alloca() {acc.par_dims = #acc<par_dims[block_x]>} : memref<32xf32>

becomes

    %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %tile = ... 128 bytes of %shared ...
"""

import math
from dataclasses import dataclass

from xdsl.dialects import gpu
from xdsl.dialects.builtin import ModuleOp, i32
from xdsl.ir import Operation

from pragmacc.analysis.storage import GANGS, STACK_BYTES, WORKER, bytes_of, dims_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc, extra
from pragmacc.dialects.segments import set_operands
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import find, replace
from pragmacc.ir.types import INDEX, as_memref, round_up
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import (
    BYTES,
    allocated_bytes,
    dynamic_extents,
    mark_private,
    padded,
    scratch,
    slice_of,
)
from pragmacc.passes.codegen.hoisting import Host, launch_sizes
from pragmacc.passes.gpu.predicate import Alloca

SHARED_BYTES = 48 * 1024
_ALIGNMENT = 16


@dataclass(frozen=True)
class PlacePrivate(Pass):
    name = "gpu-place-private"

    gpu: bool = True
    """If not, a block of one thread keeps its storage on the stack and the heap."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            _adopt_attributions(launch)
            is_alone = all(integer_of(size) == 1 for size in launch_sizes(launch)[3:])
            if self.gpu or not is_alone or find(launch, extra.DynamicSharedMemoryOp):
                _Placement(launch).place_all()


def _adopt_attributions(launch: gpu.LaunchOp) -> None:
    body, shared = launch.body.blocks[0], attributes.number(launch, "workgroup_attributions") or 0
    b = Builder.at_start(body, launch)
    for number, argument in enumerate(body.args[12:]):
        storage = b.alloca(as_memref(argument.type))
        if number < shared:
            mark_private(storage, frozenset())
        argument.replace_all_uses_with(storage.ssa)
        body.erase_arg(argument)
    launch.attributes.pop("workgroup_attributions", None)
    launch.properties.pop("workgroup_attributions", None)


class _Placement:
    def __init__(self, launch: gpu.LaunchOp) -> None:
        self.launch, self.host = launch, Host(launch)
        self.sizes = launch_sizes(launch)
        self.stack = self.shared = 0

    def place_all(self) -> None:
        launch, b = self.launch, self.host.b
        theirs = find(launch, extra.DynamicSharedMemoryOp)
        for op in sorted(find(launch, Alloca), key=lambda op: bytes_of(op) or math.inf):
            self._place(op)
        # What the launch itself asked for comes after ours.
        asked = b.cast(launch.dynamicSharedMemorySize or 0, INDEX)
        for op in theirs:
            inside = Builder.before(op)
            everything = inside.emit(extra.DynamicSharedMemoryOp())
            replace(op, [slice_of(inside, everything, self.shared, op.result.type, [asked])])
        if self.shared:
            set_operands(launch, "dynamicSharedMemorySize", [b.cast(asked + self.shared, i32).ssa])

    def _place(self, op: Operation) -> None:
        size, b = bytes_of(op), Builder.before(op)
        is_own = acc.par_dims(op) is None
        if is_own and size is not None and self.stack + size <= STACK_BYTES:
            self.stack += size
            return
        if not self.host.knows(*op.operands):
            return
        axes = range(3, 6) if is_own else [4] if WORKER in dims_of(op) else []
        counts = [integer_of(self.sizes[axis]) for axis in axes]
        shape = dynamic_extents(op)
        if not is_own and size is not None and None not in counts:
            stride = round_up(size, _ALIGNMENT)
            needed = stride * math.prod(count or 1 for count in counts)
            if self.shared + needed <= SHARED_BYTES:
                offset = self._number(b, [*axes]) * stride + self.shared
                self.shared += needed
                buffer = b.emit(extra.DynamicSharedMemoryOp())
                replace(op, [slice_of(b, buffer, offset, op.results[0].type, shape)])
                return
        axes, host = [*range(len(GANGS)), *axes], self.host.b
        bytes = allocated_bytes(host, op, [self.host[each] for each in op.operands])
        step = padded(host, host.max(bytes, 0), _ALIGNMENT)
        whole = scratch(
            self.launch, BYTES, [step * host.product(self.sizes[axis] for axis in axes)]
        )
        replace(op, [slice_of(b, whole, self._number(b, axes) * step, op.results[0].type, shape)])

    def _number(self, b: Builder, axes: list[int]) -> Value:
        """The running thread's place among these of the launch's six dimensions."""
        ids, number = self.launch.body.blocks[0].args, b(0)
        for axis in axes:
            number = number * self.sizes[axis] + (
                0 if integer_of(self.sizes[axis]) == 1 else ids[axis]
            )
        return number
