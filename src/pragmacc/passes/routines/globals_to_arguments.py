"""Passes the global variables that a device function uses to it as arguments.

Then the only addresses of variables that device code takes are in the constructs themselves, where
`acc-implicit-declare` can map them. It is for the calls that `inline` leaves, such as recursive
ones. The host goes on calling the original; device code calls a copy, `@name.device`.

```mlir
func.func @walk(%n: i32) {
  %g = memref.get_global @g : memref<i32>
  ...
}
acc.serial { func.call @walk(%n) : (i32) -> () ... }
```

gives

```mlir
func.func private @walk.device(%n: i32, %g: memref<i32>) { ... }
acc.serial {
  %g = memref.get_global @g : memref<i32>
  func.call @walk.device(%n, %g) : (i32, memref<i32>) -> ()
  ...
}
```
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, FunctionType, ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.diagnostics import Report, error
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.segments import operands_named, set_operands
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import replace
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import (
    Function,
    Global,
    Offload,
    Program,
    is_constant_global,
    is_device_global,
    outermost,
    redirect,
    referent,
)
from pragmacc.passes.routines.device_copies import CallGraph, copy_for_device

_Addresses = dict[Operation, Operation]
"""For each global, an op that takes its address."""


@dataclass(frozen=True)
class GlobalsToArguments(Pass):
    name: ClassVar[str] = "acc-globals-to-arguments"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for program in Program.each_in(module):
            regions = list(outermost(program.block.ops, Offload))
            needs = _needs(program, CallGraph(program, regions))
            copies = {function: copy_for_device(function, program) for function in needs}
            for region in regions:
                _rewrite(program, region, {}, needs, copies)
            for function, copy in copies.items():
                types = [op.results[0].type for op in needs[function].values()]
                given = dict(zip(needs[function], _add_arguments(copy, types), strict=True))
                _rewrite(program, copy, given, needs, copies)


def _needs(program: Program, graph: CallGraph) -> dict[Function, _Addresses]:
    """The variables that each function uses, itself or through those that it calls."""
    users: defaultdict[Operation, dict[Operation, Operation]] = defaultdict(dict)
    for function in graph.callees:
        for op, target in program.references(function) if isinstance(function, Function) else ():
            if isinstance(target, Global) and not is_constant_global(target):
                users[target].setdefault(function, op)
    needs: defaultdict[Function, _Addresses] = defaultdict(dict)
    for variable, addresses in users.items():
        for function in () if is_device_global(variable) else graph.reaching(addresses):
            needs[function][variable] = next(iter(addresses.values()))
    return dict(needs)


def _add_arguments(function: Function, types: list[Attribute]) -> list[SSAValue]:
    if isinstance(function, func.FuncOp):
        old = function.function_type
        function.function_type = FunctionType.from_lists([*old.inputs, *types], old.outputs.data)
    else:
        old = function.function_type
        function.function_type = llvm.LLVMFunctionType([*old.inputs, *types], old.output)
    if function.arg_attrs is not None:
        function.arg_attrs = ArrayAttr([*function.arg_attrs, *[DictionaryAttr({})] * len(types)])
    entry = function.body.blocks[0]
    return [entry.insert_arg(type, len(entry.args)) for type in types]


def _rewrite(
    program: Program,
    root: Operation,
    given: dict[Operation, SSAValue],
    needs: dict[Function, _Addresses],
    copies: dict[Function, Function],
) -> None:
    for op, target in program.references(root):
        if target in given:
            replace(op, [given[target]])
        elif isinstance(target, Function) and target in needs:
            _check_call(op, target, needs[target])
            extra = [
                given.get(variable) or Builder.before(op).emit(address.clone()).ssa
                for variable, address in needs[target].items()
            ]
            group = "arguments" if isinstance(op, func.CallOp) else "args"
            set_operands(op, group, [*operands_named(op, group), *extra])
            redirect(op, copies[target].sym_name.data)


def _check_call(op: Operation, callee: Function, needs: _Addresses) -> None:
    is_variadic = isinstance(callee, llvm.FuncOp) and callee.function_type.is_variadic
    if is_variadic or not isinstance(op, func.CallOp | llvm.CallOp):
        how = "with variable arguments" if is_variadic else "through a pointer"
        raise error(
            position_of(op),
            f"'{callee.sym_name.data}' uses the global '{referent(next(iter(needs.values())))}', "
            f"so device code cannot call it {how}",
        )
