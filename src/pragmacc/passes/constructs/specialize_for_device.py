"""Removes the host's directives from code that runs on the device already.

That is the inside of a compute construct or kernel, where inlining may bring them, and the
device's copy of a routine. Data clauses become their variables, and `update`, `wait` and their like
go. A compute construct there is run by the thread that meets it (OpenACC 3.3, section 1.2), so its
recipes are inlined and its loops become `seq`. Other loops, their clauses and atomics stay.

    acc.parallel {                              acc.parallel {
      %d = acc.copyin varPtr(%a ...               memref.store %x, %a[%i] ...
      acc.data dataOperands(%d ...) {           }
        memref.store %x, %d[%i] ...
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.editing import Symbols, ancestors, find
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import bind_variables
from pragmacc.passes.constructs.recipes import Recipes
from pragmacc.passes.constructs.select_device_type import run_in_order
from pragmacc.passes.constructs.stripping import Atomic, Directive, LoopClause, strip


@dataclass(frozen=True)
class SpecializeForDevice(Pass):
    name = "acc-specialize-for-device"

    def apply(self, module: ModuleOp, report: Report) -> None:
        ops = [
            op
            for op in find(module, Directive)
            if not isinstance(op, acc.LoopOp | Atomic | LoopClause)
            and any(map(_is_device_code, ancestors(op)))
        ]
        for op in ops:
            if isinstance(op, acc.ComputeConstruct):
                bind_variables(op)
                for loop in find(op, acc.LoopOp):
                    run_in_order(loop)
        strip(ops, Recipes(Symbols(module)))


def _is_device_code(op: Operation) -> bool:
    is_kernel = isinstance(op, acc.ComputeConstruct | acc.ComputeRegionOp)
    return is_kernel or acc.SpecializedRoutineAttr.name in op.attributes
