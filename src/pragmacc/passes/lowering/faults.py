"""Makes a failed check an error at the user's line, and not a crash.

`cf.assert` becomes a call that ends the program, or the thread of a launch.

    cf.assert %ok, "too few rows"

becomes

    scf.if %failed { func.call @pragmacc_fault(%site, %kind) }
"""

from dataclasses import dataclass

from xdsl.dialects import cf
from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report, error
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Fault, Runtime


@dataclass(frozen=True)
class LowerFaults(Pass):
    name = "lower-faults"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for op in find(module, cf.AssertOp):
            kind = Mark.FAULT.text(op) or Fault.ASSERTION.name
            if kind not in Fault.__members__:
                raise error(position_of(op), f"'{kind}' is not a kind of fault")
            b = Builder.before(op)
            with b.when(~b(op.arg)):
                runtime.do(b, "fault", runtime.site(b, op.msg.data), Fault[kind])
            erase(op)
