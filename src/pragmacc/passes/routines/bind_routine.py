"""Makes device code call the function that a routine's `bind` clause names.

The host goes on calling the routine itself (OpenACC 3.4, section 2.15.1). So a function that stands
between a construct and a bound routine gets a copy for the device, `@name.device`. A bound name
that the module lacks is declared, with the routine's signature.

```mlir
acc.routine @r func(@f) bind(@g) seq
acc.serial {
  func.call @f() : () -> ()
  acc.yield
}
```

becomes

```mlir
acc.serial {
  func.call @g() : () -> ()
  acc.yield
}
```
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Operation

from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import (
    Function,
    Offload,
    Program,
    leaf_name,
    outermost,
    redirect,
)
from pragmacc.passes.routines.device_copies import CallGraph, copy_for_device


@dataclass(frozen=True)
class BindRoutine(Pass):
    name: ClassVar[str] = "acc-bind-routine"

    device_type: acc.DeviceType = acc.DeviceType.NONE
    """The device whose `bind` clauses count."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for program in Program.each_in(module):
            if any(acc.BIND.entries(routine) for routine in program.routines()):
                self._bind(program)

    def _bind(self, program: Program) -> None:
        regions = list(outermost(program.block.ops, Offload))
        graph = CallGraph(program, regions, partial(self._bound, program))
        changing = graph.reaching(
            caller
            for caller, callees in graph.callees.items()
            if any(callee is not program.target(op) for op, callee in callees)
        )
        copies: dict[Operation, Function] = {x: copy_for_device(x, program) for x in changing}
        for root in (*regions, *copies.values()):
            for op, target in program.references(root):
                if isinstance(target, Function):
                    bound = self._bound(program, op, target)
                    redirect(op, copies.get(bound, bound).sym_name.data)

    def _bound(self, program: Program, call: Operation, callee: Function) -> Function:
        names = {
            bind.data if isinstance(bind, StringAttr) else leaf_name(bind): routine
            for routine in program.routines_of(callee)
            if (bind := acc.BIND.get(routine, self.device_type)) is not None
        }
        if not names:
            return callee
        routine_name = callee.sym_name.data
        notes = [note(f"bound to '{x}' here", position_of(each)) for x, each in names.items()]
        if len(names) > 1:
            raise error(position_of(call), f"'{routine_name}' is bound to several names", *notes)
        (name,) = names
        bound = program.get(name) or program.add(_declaration(name, callee))
        if not isinstance(bound, Function) or bound.function_type != callee.function_type:
            message = f"'{routine_name}' is bound to '{name}', which is not a function of its type"
            raise error(position_of(call), message, *notes)
        return bound


def _declaration(name: str, like: Function) -> Function:
    declaration = like.clone_without_regions()
    declaration.sym_name = StringAttr(name)
    declaration.attributes.clear()
    if isinstance(declaration, func.FuncOp):
        declaration.sym_visibility = StringAttr("private")
    return declaration
