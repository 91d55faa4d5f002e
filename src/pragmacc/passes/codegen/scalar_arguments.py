"""Passes a firstprivate scalar by value, so that it needs no device memory.

The host then also knows loop bounds that are such scalars, and can fit the launch to them.

    %n = acc.firstprivate_map varPtr(%host : memref<i32>) -> memref<i32>
    acc.compute_region ins(%a = %n) : (memref<i32>) { %v = memref.load %a[] : memref<i32> ... }

becomes

    %n = memref.load %host[] : memref<i32>
    acc.compute_region ins(%v = %n) : (i32) { ... }
"""

from dataclasses import dataclass

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import Rewriter

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find, replace
from pragmacc.ir.types import is_memref
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass


@dataclass(frozen=True)
class PassScalars(Pass):
    name = "acc-pass-scalars"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in find(module, acc.FirstprivateMapInitialOp):
            type = op.var.type
            if not op.bounds and not (is_memref(type) and type.get_num_dims()):
                _pass_by_value(op)


def _only_reads(op: Operation, variable: SSAValue) -> bool:
    if isinstance(op, memref.CopyOp):
        return op.destination is not variable
    return isinstance(op, memref.LoadOp | llvm.LoadOp)


def _pass_by_value(op: acc.FirstprivateMapInitialOp) -> None:
    uses = [u for u in op.acc_var.uses if not isinstance(u.operation, acc.KernelEnvironmentOp)]
    regions = {use.operation for use in uses}
    if len(uses) != 1 or not isinstance(region := regions.pop(), acc.ComputeRegionOp):
        return
    argument = region.body.args[uses[0].index]
    readers = users(argument)
    types = {type for reader in readers for type in reader.result_types}
    if len(types) > 1 or not all(_only_reads(reader, argument) for reader in readers):
        return
    if readers:
        outside = Builder.before(op).load(op.var, type=next(iter(types), None)).ssa
        region.operands[argument.index] = outside
        inside = Rewriter.replace_value_with_new_type(argument, outside.type)
        for reader in readers:
            if isinstance(reader, memref.CopyOp):
                Builder.before(reader).store(inside, reader.destination)
            replace(reader, [inside] if reader.results else [])
    else:
        region.remove_argument(argument)
    for environment in users(op.acc_var):
        acc.DATA.remove(environment, op.acc_var)
    erase(op)
