"""Maps the memory that a kernel takes from the host without a data clause.

A construct has had its implicit clauses long before. This is for kernels that a person wrote, and
for data regions whose `if` may be false. An array is found on the device or else copied both
ways, as OpenACC 3.3, section 2.6.2 has it. A pointer is looked up.

    acc.compute_region ins(%a = %host) ...

becomes

    %device = acc.copyin varPtr(%host : ...) {implicit = true}
    acc.compute_region ins(%a = %device) ...
    acc.copyout accPtr(%device : ...) to varPtr(%host : ...) {implicit = true}
"""

from dataclasses import dataclass

from xdsl.dialects import gpu
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, captures, enclosing, find, substitute
from pragmacc.ir.types import is_memref, is_pointer
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.origins import is_on_device


@dataclass(frozen=True)
class MapCaptures(Pass):
    name = "acc-map-captures"

    def apply(self, module: ModuleOp, report: Report) -> None:
        conditional = {
            value for op in all_ops(module) if acc.if_condition(op) for value in op.operands
        }
        for kernel in find(module, acc.ComputeRegionOp | gpu.LaunchOp):
            taken = dict.fromkeys([*kernel.operands, *captures(kernel)])
            mapped = {x: _map(kernel, x) for x in taken if _is_on_host(x, conditional)}
            substitute(kernel, mapped)
            kernel.operands = [mapped.get(value, value) for value in kernel.operands]


def _is_on_host(value: SSAValue, conditional: set[SSAValue]) -> bool:
    if not is_memref(value.type) and not is_pointer(value.type):
        return False
    root = root_of(value)
    if isinstance(root.owner, acc.DataEntryOp):
        return root in conditional
    return not isinstance(root.owner, gpu.AllocOp) and not is_on_device(root)


def _map(kernel: Operation, value: SSAValue) -> SSAValue:
    b = Builder.before(kernel)
    if is_pointer(value.type):
        return b.insert(acc.GetDevicePtrOp(value, implicit=True)).acc_var
    environment = enclosing(kernel, acc.KernelEnvironmentOp)
    queue = None if environment is None else acc.ASYNC.get(environment)
    entry = b.insert(acc.CopyinOp(value, clause=acc.DataClause.COPY, implicit=True, async_=queue))
    Builder.after(kernel).place(acc.CopyoutOp.ending(entry))
    return entry.acc_var
