"""Moves the kernels, with all that they use, into a module of their own for NVIDIA's GPUs.

Positions become reads of special registers, and each kernel takes its launch's error record last.
The host refers to the global `pragmacc.ptx`, which the driver fills with that module's PTX.

    llvm.func @kernel(%p: !llvm.ptr) { %gang = gpu.block_id x ... }

becomes

    module @pragmacc.device {
      llvm.func @kernel(%p: !llvm.ptr, %error: !llvm.ptr) {
        %gang = func.call @llvm.nvvm.read.ptx.sreg.ctaid.x() ...
"""

from dataclasses import dataclass

from xdsl.dialects import func, gpu, llvm
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr, i32
from xdsl.ir import Attribute, Operation

from pragmacc.diagnostics import Report
from pragmacc.dialects import extra
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import view
from pragmacc.ir.editing import Symbols, all_ops, find, replace
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX, POINTER
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering.outline import axis_of
from pragmacc.passes.runtime_calls import string_global

DEVICE_MODULE, PTX = "pragmacc.device", "pragmacc.ptx"

_REGISTERS: dict[type[Operation], str] = {
    gpu.BlockIdOp: "ctaid",
    gpu.GridDimOp: "nctaid",
    gpu.ThreadIdOp: "tid",
    gpu.BlockDimOp: "ntid",
}


@dataclass(frozen=True)
class KernelsToNvidia(Pass):
    name = "gpu-kernels-to-nvidia"

    def apply(self, module: ModuleOp, report: Report) -> None:
        kernels = [op for op in find(module, llvm.FuncOp) if Mark.KERNEL.on(op)]
        if not kernels:
            return
        host = Symbols(module)
        device = Symbols(host.add(ModuleOp([], sym_name=StringAttr(DEVICE_MODULE))))
        names = {kernel.sym_name.data for kernel in kernels}
        host.add(string_global(PTX, b"\0"))
        for op in find(module, llvm.AddressOfOp):
            if attributes.referenced_symbol(op) in names:
                op.global_name = SymbolRefAttr(PTX)
        pending: list[Operation] = [device.add(kernel) for kernel in kernels]
        for definition in pending:
            for name in filter(None, map(attributes.referenced_symbol, all_ops(definition))):
                if device.get(name) is None and (used := host.get(name)) is not None:
                    pending.append(device.add(used.clone()))
        for definition in pending:
            _use_registers(device, definition)
        for kernel in kernels:
            entry = kernel.body.blocks[0]
            record = entry.insert_arg(POINTER, len(entry.args))
            kernel.function_type = llvm.LLVMFunctionType(entry.arg_types)
            _declare(device, "pragmacc_begin", [POINTER], [])
            Builder.at_start(entry, kernel).insert(func.CallOp("pragmacc_begin", [record], []))
            Mark.EXPORTED.put(kernel)


def _declare(device: Symbols, name: str, inputs: list[Attribute], outputs: list[Attribute]) -> None:
    if device.get(name) is None:
        device.add(func.FuncOp.external(name, inputs, outputs))


def _use_registers(device: Symbols, definition: Operation) -> None:
    for op in all_ops(definition):
        if isinstance(op, extra.DynamicSharedMemoryOp):
            b = Builder.before(op)
            _declare(device, "pragmacc_shared", [], [POINTER])
            start = b.emit(func.CallOp("pragmacc_shared", [], [POINTER]))
            replace(op, [view(b, start, op.result.type, [0])])
        elif type(op) in _REGISTERS:
            b = Builder.before(op)
            name = f"llvm.nvvm.read.ptx.sreg.{_REGISTERS[type(op)]}.{'xyz'[axis_of(op)]}"
            _declare(device, name, [], [i32])
            replace(op, [b.cast(b.emit(func.CallOp(name, [], [i32])), INDEX)])
