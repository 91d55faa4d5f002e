"""Gives a `routine` directive to each function that device code uses and that has none.

A function is used when a compute construct or a routine calls it or takes its address (OpenACC
3.4, section 2.15.1). The body of a routine with a `bind` clause does not run on the device, so what
it calls gets no directive.

```mlir
func.func @f() { ... }
acc.serial {
  func.call @f() : () -> ()
  acc.yield
}
```

gives

```mlir
acc.routine @acc_routine_0 func(@f) implicit
func.func @f() attributes {acc.routine_info = #acc.routine_info<[@acc_routine_0]>} { ... }
```
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import (
    Function,
    Program,
    is_on_device,
    leaf_name,
    outermost,
)


@dataclass(frozen=True)
class ImplicitRoutine(Pass):
    name: ClassVar[str] = "acc-implicit-routine"

    device_type: acc.DeviceType = acc.DeviceType.NONE
    """The device whose `bind` clauses count."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for program in Program.each_in(module):
            numbered = (f"acc_routine_{n}" for n in itertools.count(len(program.routines())))
            names = (name for name in numbered if name not in program.ops)
            for region in outermost(program.block.ops, acc.ComputeConstruct | acc.ComputeRegionOp):
                _mark_callees(region, program, names)
            for routine in program.routines():
                pending = [routine]
                for each in pending:
                    function = program.get(leaf_name(each.func_name))
                    if function and acc.BIND.get(each, self.device_type) is None:
                        pending += _mark_callees(function, program, names)


def _mark_callees(root: Operation, program: Program, names: Iterator[str]) -> list[acc.RoutineOp]:
    """Answers with the new directives."""
    added: list[acc.RoutineOp] = []
    for _, callee in program.references(root):
        if not isinstance(callee, Function) or is_on_device(callee):
            continue
        routines = program.routines_of(callee)
        if not routines:
            routine = acc.RoutineOp(next(names), callee.sym_name.data, implicit=True)
            routine.location = callee.location
            routines = [program.add(routine, before=callee)]
            added += routines
        info = acc.RoutineInfoAttr(each.sym_name.data for each in routines)
        callee.attributes[info.name] = info
    return added
