"""Gives each kernel the form in which the runtime calls it on a CPU, and on the simulated GPU.

Its arguments come in an array, and its place in the launch in a `pragmacc_thread`.

    llvm.func @kernel(%p: !llvm.ptr) { %gang = gpu.block_id x ... }

becomes

    llvm.func @kernel(%arguments: !llvm.ptr, %thread: !llvm.ptr) { %gang = llvm.load %thread ... }
"""

from dataclasses import dataclass

from xdsl.dialects import gpu, llvm
from xdsl.dialects.builtin import ModuleOp, i64

from pragmacc.diagnostics import Report
from pragmacc.dialects import extra
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import read, view
from pragmacc.ir.editing import all_ops, find, replace
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX, POINTER
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering.outline import axis_of

_FIELDS: dict[object, int] = {
    gpu.BlockIdOp: 0,
    gpu.GridDimOp: 3,
    gpu.ThreadIdOp: 6,
    gpu.BlockDimOp: 9,
}
_SHARED_FIELD = 12


@dataclass(frozen=True)
class KernelsToCpu(Pass):
    name = "gpu-kernels-to-cpu"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for kernel in filter(Mark.KERNEL.on, find(module, llvm.FuncOp)):
            entry = kernel.body.blocks[0]
            b, parameters = Builder.at_start(entry, kernel), entry.args
            arguments, thread = (entry.insert_arg(POINTER, index) for index in range(2))
            for index, parameter in enumerate(parameters):
                value = read(b, b.advance(arguments, index, i64), parameter.type)
                parameter.replace_all_uses_with(value.ssa)
                entry.erase_arg(parameter)
            kernel.function_type = llvm.LLVMFunctionType([POINTER, POINTER])
            # Backwards, since `b` builds before the body's first op, which may be one of these.
            for op in reversed(all_ops(kernel)):
                if isinstance(op, extra.DynamicSharedMemoryOp):
                    start = read(b, b.advance(thread, _SHARED_FIELD, i64), POINTER)
                    replace(op, [view(b, start, op.result.type, [0])])
                elif type(op) in _FIELDS:
                    field = _FIELDS[type(op)] + axis_of(op)
                    replace(op, [read(b, b.advance(thread, field, i64), INDEX)])
