"""Makes a local of each collected array that does not outlive the block that allocates it.

A local is private to its iteration, is on the stack if it is small, and is allocated once for a
loop if its size allows. An array of a fixed size may also leave the arms of an `scf.if`. Any other
stays for `collect-arrays`, but in a compute construct that is an error: a GPU has no heap. The
host's arrays all stay if any work is asynchronous, since that may use them later.

    %a = memref.alloc(%n) {pragmacc.collected} : memref<?xf64>    =>    %a = memref.alloca(%n)
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import arith, func, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.memory import final_uses, is_accessed_by
from pragmacc.diagnostics import Report, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, enclosing, replace
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import as_memref, is_reference
from pragmacc.passes.base import Pass


@dataclass(frozen=True)
class ScopeArrays(Pass):
    name: ClassVar[str] = "scope-arrays"

    def apply(self, module: ModuleOp, report: Report) -> None:
        ops = all_ops(module)
        collected = [op for op in ops if isinstance(op, memref.AllocOp) and Mark.COLLECTED.on(op)]
        has_queues = bool(collected) and any(acc.ASYNC.entries(op) for op in ops)
        for op in collected:
            is_on_device = enclosing(op, acc.ComputeConstruct) is not None
            home = _home(op.memref, op) if is_on_device or not has_queues else None
            if home is not None and (home is op or not op.operands):
                local = Builder.before(home, op).alloca(as_memref(op.memref.type), op.operands).ssa
                assert isinstance(local.owner, Operation)
                acc.set_variable_name(local.owner, acc.variable_name(op.memref))
                local.name_hint = op.memref.name_hint
                replace(op, [local])
            elif is_on_device:
                report.error(
                    position_of(op),
                    "in a compute construct, a new array cannot outlive the block that makes it",
                    note("make it once beforehand, and assign to its elements: a[...] = ..."),
                )


def _home(array: SSAValue, home: Operation) -> Operation | None:
    """The op before which the array must exist, `home` or one around it; None if it escapes."""
    found: Operation | None = home
    for use in final_uses(array):
        op, around = use.operation, use.operation.parent_op()
        if found is None:
            break
        if isinstance(op, arith.SelectOp):
            found = _home(op.result, found)
        elif isinstance(op, scf.YieldOp) and isinstance(around, scf.IfOp):
            found = _home(around.results[use.index], around if around.is_ancestor(found) else found)
        elif isinstance(op, func.CallOp):
            found = None if any(map(is_reference, op.result_types)) else found
        elif not (is_accessed_by(use) or op.name.startswith("acc.")):
            return None
    return found
