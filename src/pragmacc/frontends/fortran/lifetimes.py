"""Ends the mappings of a procedure's local variables when it returns.

One that is left behind would make the next variable at that place on the stack seem present.
"""

import re
from collections.abc import Iterator

from xdsl.dialects import func
from xdsl.dialects.builtin import SymbolRefAttr, i64
from xdsl.ir import Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.fortran import fir, slots, types
from pragmacc.frontends.fortran.program import Program
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, find

_END = "pragmacc_fortran_end_of_variable"
_MAPPING = re.compile(r"(acc|pragmacc_fortran)_(copyin|create)(_async)?")


def end_local_mappings(program: Program, function: Operation) -> None:
    start = function.regions[0].blocks[0]
    for variable in dict.fromkeys(fir.views_of(each)[-1] for each in _entered(function)):
        op = fir.made_by(variable, "fir.alloca")
        if op is None or op.parent is not start or op.operands:
            continue
        if not types.has_fixed_size(type := types.target_of(variable)):
            continue
        program.source.declare(_END, "(i64, i64) -> ()")
        for b in map(Builder.before, find(function, func.ReturnOp)):
            arguments = [slots.convert(b, variable, "i64"), b(types.size_of(type), i64).ssa]
            slots.build(b, "call", arguments, callee=SymbolRefAttr(_END))


def _entered(function: Operation) -> Iterator[SSAValue]:
    for op in all_ops(function):
        if isinstance(op, acc.EnterDataOp):
            yield from (each.var for each in acc.DATA.entry_ops(op))
        elif _MAPPING.fullmatch(fir.callee_of(op) or ""):
            yield op.operands[0]
