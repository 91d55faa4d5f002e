"""Keeps a scalar of a construct in memory for `check` if its first mention is a load.

`promote-locals` would make such a read a zero. It is what a `private` clause gives where
`firstprivate` was meant.

    acc.parallel {                        acc.parallel {
      %t = memref.alloca() ...      =>      %t = memref.alloca() {pragmacc.watched} ...
      %x = memref.load %t[]                 %x = memref.load %t[]
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.variables import allocated_scalar, is_load
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.editing import all_ops, find
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass


@dataclass(frozen=True)
class WatchUndefined(Pass):
    name = "check-watch-undefined"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for construct in find(module, acc.ComputeConstruct):
            unused: dict[SSAValue, Operation] = {}
            for op in all_ops(construct):
                for value in op.operands:
                    if (allocation := unused.pop(value, None)) and is_load(op):
                        Mark.WATCHED.put(allocation)
                if allocated_scalar(op) is not None:
                    unused[op.results[0]] = op
