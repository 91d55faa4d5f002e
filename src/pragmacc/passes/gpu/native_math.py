"""Uses the GPU's own reciprocal square root in kernels.

It is one instruction, within 2 ulp, where a root and a division take about twenty.

    %r = math.rsqrt %x : f32

becomes

    %r = func.call @pragmacc_rsqrt_f32(%x) : (f32) -> f32
"""

from dataclasses import dataclass

from xdsl.dialects import func, gpu
from xdsl.dialects.builtin import ModuleOp, f32, f64

from pragmacc.diagnostics import Report
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import Symbols, all_ops, find, replace
from pragmacc.passes.base import Pass


@dataclass(frozen=True)
class NativeMath(Pass):
    name = "gpu-native-math"

    def apply(self, module: ModuleOp, report: Report) -> None:
        symbols = Symbols(module)
        for op in (op for launch in find(module, gpu.LaunchOp) for op in all_ops(launch)):
            if op.name == "math.rsqrt" and (type := op.results[0].type) in (f32, f64):
                name = f"pragmacc_rsqrt_{type}"
                if symbols.get(name) is None:
                    symbols.add(func.FuncOp.external(name, [type], [type]))
                replace(op, [Builder.before(op).emit(func.CallOp(name, op.operands, [type]))])
