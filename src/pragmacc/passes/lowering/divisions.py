"""Makes integer division by zero an error at the user's line, and not a crash.

A division gets a check unless its divisor is a harmless constant. The one quotient that
overflows, the least integer over -1, wraps as every other integer operation does.

    %q = arith.divui %a, %b : i32

becomes

    cf.assert %b_is_not_zero, "integer division by zero"
    %q = arith.divui %a, %b : i32
"""

from dataclasses import dataclass

from xdsl.dialects import vector
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Operation

from pragmacc.analysis.effects import is_division, is_speculatable
from pragmacc.diagnostics import Report
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops
from pragmacc.ir.types import is_vector
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Fault

_SIGNED = {f"arith.{name}si" for name in ("div", "rem", "floordiv", "ceildiv")}


@dataclass(frozen=True)
class GuardDivisions(Pass):
    name = "guard-divisions"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in all_ops(module):
            if is_division(op) and not is_speculatable(op):
                _guard(op)


def _guard(op: Operation) -> None:
    b = Builder.before(op)
    dividend, divisor = map(b, op.operands)
    is_defined = divisor.differs(0)
    if is_vector(divisor.type):
        every = {"kind": vector.CombiningKindAttr(vector.CombiningKindFlag.AND)}
        is_defined = b.emit(
            vector.ReductionOp.create(
                operands=[is_defined.ssa], result_types=[i1], properties=every
            )
        )
    b.require(is_defined, "integer division by zero", Fault.ZERO_DIVISION.name)
    if op.name in _SIGNED or op.name in ("llvm.sdiv", "llvm.srem"):
        negates = divisor.equals(-1)
        op.operands = b.ssa([b.select(negates, -dividend, dividend), b.select(negates, 1, divisor)])
