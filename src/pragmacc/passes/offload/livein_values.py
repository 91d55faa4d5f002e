"""Recomputes inside each offload region the values that are better not passed to it.

Those are constants, `acc.bounds`, the addresses of constant and `declare`d globals, and views of
such addresses. An op that nothing outside uses moves in; any other is copied. The offload regions
are the compute constructs, `acc.compute_region` and `gpu.launch`.

```mlir
%c1 = arith.constant 1 : index
acc.serial {
  func.call @f(%c1) : (index) -> ()
  acc.yield
}
```

becomes

```mlir
acc.serial {
  %c1 = arith.constant 1 : index
  func.call @f(%c1) : (index) -> ()
  acc.yield
}
```
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.dominance import postorder
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, captures, substitute
from pragmacc.ir.values import defining_op
from pragmacc.passes.base import Pass
from pragmacc.passes.general.constants import is_constant
from pragmacc.passes.routines.device_code import (
    Global,
    Offload,
    Program,
    is_constant_global,
    is_on_device,
    outermost,
)


@dataclass(frozen=True)
class LiveInValueCanonicalization(Pass):
    name: ClassVar[str] = "offload-livein-value-canonicalization"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for program in Program.each_in(module):
            for op in outermost(program.block.ops, Offload):
                while _bring_in(op.regions[0], program):
                    pass


def _is_cheap(value: SSAValue, program: Program) -> bool:
    op = defining_op(root_of(value))
    if op is None or is_constant(op) or isinstance(op, acc.DataBoundsOp):
        return op is not None
    target = program.target(op)
    return isinstance(target, Global) and (is_constant_global(target) or is_on_device(target))


def _bring_in(region: Region, program: Program) -> bool:
    """One round; the operands of what came in are for the next."""
    cheap = (defining_op(value) for value in captures(region) if _is_cheap(value, program))
    ops = dict.fromkeys(filter(None, cheap))
    inside = set(all_ops(region))
    shared = dict.fromkeys(
        op for op in ops if any(use.operation not in inside for x in op.results for use in x.uses)
    )
    for op in ops:
        if op not in shared:
            Builder.at_start(region.blocks[0], op).place(op)

    def needs(op: Operation | None) -> list[Operation | None]:
        wanted = shared if op is None else map(defining_op, op.operands)
        return [each for each in wanted if each in shared]

    copies: dict[SSAValue, SSAValue] = {}
    first = region.blocks[0].first_op if shared else None
    for op in filter(None, postorder(None, needs)):
        Builder(region.blocks[0], first, op.location).place(op.clone(copies))
    substitute(region, copies)
    return bool(ops)
