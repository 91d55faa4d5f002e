"""Gives each routine a copy for the device, whose body is one `acc.compute_region`.

The region has an open width in the dimension of the routine's level, and the directive comes to
name the copy. A routine that is bound to another name, or that has no body, stays as it is.

```mlir
acc.routine @r func(@f) vector
func.func @f(%x: f32) { ... }
```

adds

```mlir
acc.routine @r func(@f_0) vector
func.func @f_0(%x: f32) attributes {
    acc.specialized_routine = #acc.specialized_routine<@r, <vector>, "f">} {
  %0 = acc.par_width {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%lanes = %0) ins(%y = %x) : (f32) { ... } {origin = "acc.routine"}
  return
}
```
"""

import itertools
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Block

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import clone_body
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import Program, is_specialized, leaf_name


@dataclass(frozen=True)
class RoutineLowering(Pass):
    name: ClassVar[str] = "acc-routine-lowering"

    device_type: acc.DeviceType = acc.DeviceType.NONE
    """The device whose clauses count."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for program in Program.each_in(module):
            self._lower(program, report)

    def _lower(self, program: Program, report: Report) -> None:
        numbers = itertools.count()
        for routine in program.routines():
            if acc.BIND.get(routine, self.device_type) is not None:
                continue
            stem = leaf_name(routine.func_name)
            host = program.get(stem)
            if not isinstance(host, func.FuncOp):
                message = f"acc routine function not found: '{stem}' is not a func.func"
                report.error(position_of(routine), message)
            elif host.body.first_block is not None and not is_specialized(host):
                name = program.fresh(f"{stem}_{next(numbers)}")
                level = acc.ROUTINE_LEVEL.get(routine, self.device_type) or acc.ParLevel.SEQ
                copy = program.add(_specialize(host, name, routine, level))
                routine.func_name = SymbolRefAttr(name)
                Builder.before(copy).place(routine)


def _specialize(
    host: func.FuncOp, name: str, routine: acc.RoutineOp, level: acc.ParLevel
) -> func.FuncOp:
    copy = host.clone_without_regions()
    copy.sym_name = StringAttr(name)
    copy.attributes.pop(acc.RoutineInfoAttr.name, None)
    mark = acc.SpecializedRoutineAttr(routine.sym_name.data, level, host.sym_name.data)
    copy.attributes[mark.name] = mark
    entry = Block(arg_types=host.function_type.inputs.data)
    copy.body.add_block(entry)

    b = Builder.at_end(entry, host)
    width = b.insert(acc.ParWidthOp(level.par_dim)).output
    results = host.function_type.outputs.data
    region = b.insert(
        acc.ComputeRegionOp([width], entry.args, origin=routine.name, result_types=results)
    )
    end = region.body.last_op
    assert end is not None
    end.operands = clone_body(host.body, Builder.before(end, host), region.input_arguments)
    b.insert(func.ReturnOp(*region.results))
    return copy
