"""Frees the collected arrays that can no longer be reached.

When an iteration ends, the only arrays of its loop that are still needed are those that it hands
on, or has stored in a variable. When a function ends, they are those that it returns. The runtime
knows which blocks were allocated since a mark, and frees the others; on an error it frees all.

    scf.for ... iter_args(%x = ...) {             %mark = func.call @pragmacc_mark()
      %y = memref.alloc {pragmacc.collected}      scf.for ... {
      scf.yield %y                          =>      func.call @pragmacc_sweep(%mark, [%y])
    }                                               scf.yield %y
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import func, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.ir.bits import slots
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import unpack
from pragmacc.ir.editing import all_ops, ancestors, defined_in, find, terminator
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import is_memref
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Runtime


@dataclass(frozen=True)
class CollectArrays(Pass):
    name: ClassVar[str] = "collect-arrays"

    def apply(self, module: ModuleOp, report: Report) -> None:
        ops = all_ops(module)
        if not (sources := [op for op in ops if Mark.COLLECTED.on(op)]):
            return
        calls = (op for op in ops if isinstance(op, func.CallOp))
        sources += [op for op in calls if any(map(is_memref, op.result_types))]
        runtime = Runtime(module)
        for scope in dict.fromkeys(around for op in sources for around in ancestors(op)):
            if isinstance(scope, func.FuncOp | scf.ForOp | scf.WhileOp):
                _sweep(runtime, scope)


def _sweep(runtime: Runtime, scope: Operation) -> None:
    blocks = scope.regions[-1].blocks
    is_function = isinstance(scope, func.FuncOp)
    b = Builder.at_start(blocks[0], scope) if is_function else Builder.before(scope)
    mark = runtime.ask(b, "mark")
    stores = (op for op in find(scope, memref.StoreOp) if is_memref(op.value.type))
    variables = dict.fromkeys(op.memref for op in stores if not defined_in(op.memref, scope))
    for end in (end for block in blocks if (end := terminator(block)) and not end.successors):
        b = Builder.before(end, scope)
        kept = [*(x for x in end.operands if is_memref(x.type)), *map(b.load, variables)]
        bases = [unpack(b, each).base for each in kept]
        runtime.do(b, "sweep", runtime.site(b), mark, len(bases), slots(b, bases or [b(0)]))
