"""Makes every global that device code names available there (OpenACC 3.4, sections 2.6.2, 2.13).

Where a compute construct takes the address of a variable, that moves before the construct, so
that `acc-implicit-data` treats it as any other. A construct gets one address for each global, that
of its data clause if it has one. Constants, and globals that routines or recipes use, are instead
marked as if by `declare copyin`.

```mlir
memref.global @g : memref<f32> = dense<0.0>
acc.serial {
  %g = memref.get_global @g : memref<f32>
  ...
}
```

becomes

```mlir
%g = memref.get_global @g : memref<f32>
acc.serial { ... }
```
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import ancestors, captures, enclosing, erase, find, substitute
from pragmacc.ir.values import defining_op
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import (
    Global,
    Program,
    is_constant_global,
    is_device_global,
    is_on_device,
    is_routine,
    is_specialized,
    leaf_name,
    outermost,
)

_Construct = acc.ComputeConstruct | acc.KernelEnvironmentOp | acc.ComputeRegionOp


@dataclass(frozen=True)
class ImplicitDeclare(Pass):
    name: ClassVar[str] = "acc-implicit-declare"

    map_globals: bool = False
    """Move the addresses of `declare`d variables out too, and give them a `copy` clause. It finds
    the copy that an `acc.global_ctor` made. Kernels then need no globals of their own."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for program in Program.each_in(module):
            hosts = [op for op in program.block.ops if not is_specialized(op)]
            constructs = list(outermost(hosts, _Construct))
            routines = list(_other_device_code(program))
            if self.map_globals:
                _declare(program, routines)
            for construct in constructs:
                _Hoister(program, construct, self.map_globals).run()
            _declare(program, routines + constructs)


def _other_device_code(program: Program) -> Iterator[Operation]:
    clauses = find(program.module, acc.DataEntryOp)
    recipes = {leaf_name(op.recipe) for op in clauses if op.recipe}
    for name, op in program.ops.items():
        is_declared = isinstance(op, Global) and is_on_device(op)
        if is_routine(op) or name in recipes or is_declared:
            yield op


def _declare(program: Program, code: list[Operation]) -> None:
    """A global's initializer may take the address of another, which then has to follow."""
    pending = list(code)
    for root in pending:
        for _, target in program.references(root):
            if isinstance(target, Global) and not is_on_device(target):
                target.attributes[acc.DeclareAttr.name] = acc.DeclareAttr(acc.DataClause.COPYIN)
                pending.append(target)


class _Hoister:
    """Moves addresses out of one construct."""

    def __init__(self, program: Program, construct: Operation, map_globals: bool) -> None:
        self.program, self.construct, self.map_globals = program, construct, map_globals
        self.inputs: dict[tuple[Operation, SSAValue], SSAValue] = {}

    def run(self) -> None:
        inside = [(op, x) for op, x in self.program.references(self.construct) if self._moves(x)]
        if not inside and not self.map_globals:
            return
        captured = self._addresses([root_of(each) for each in captures(self.construct)])
        named = dict(reversed([(x, value) for value, x in self._addresses(self._variables())]))
        outside = {**{x: value for value, x in captured}, **named}
        for op, target in inside:
            if target not in outside:
                outside[target] = Builder.before(self.construct).place(op.clone()).results[0]
        used = dict.fromkeys([*(x for _, x in captured), *(x for _, x in inside)])
        for target in used if self.map_globals else ():
            if target not in named and self._needs_clause(target):
                outside[target] = self._map(target, outside[target])
        if isinstance(self.construct, acc.KernelEnvironmentOp):
            # No later pass reaches into its kernel to give it what its clauses found.
            mapped = {x.var: x.acc_var for x in acc.DATA.entry_ops(self.construct)}
            outside = {target: mapped.get(value, value) for target, value in outside.items()}
        substitute(self.construct, {value: outside[target] for value, target in captured})
        for op, target in inside:
            op.results[0].replace_all_uses_with(self._seen_from(op, outside[target]))
            erase(op)

    def _moves(self, target: Operation) -> bool:
        if not isinstance(target, Global) or is_constant_global(target):
            return False
        return not (is_device_global(target) if self.map_globals else is_on_device(target))

    def _variables(self) -> list[SSAValue]:
        """Those in the clauses of the construct and of the data regions around it."""
        own = (acc.PRIVATE, acc.FIRSTPRIVATE, acc.REDUCTION, acc.DATA)
        entries = [entry for clause in own for entry in clause.entry_ops(self.construct)]
        entries += [entry for op in ancestors(self.construct) for entry in acc.DATA.entry_ops(op)]
        return [root_of(entry.var) for entry in entries]

    def _addresses(self, values: list[SSAValue]) -> list[tuple[SSAValue, Operation]]:
        ops = filter(None, map(defining_op, values))
        return [
            (op.results[0], x) for op in ops if isinstance(x := self.program.target(op), Global)
        ]

    def _needs_clause(self, target: Operation) -> bool:
        mark = target.attributes.get(acc.DeclareAttr.name)
        if isinstance(mark, acc.DeclareAttr):
            return mark.data_clause.data is not acc.DataClause.DEVICEPTR
        return not isinstance(self.construct, acc.ComputeConstruct) and self._moves(target)

    def _map(self, target: Operation, address: SSAValue) -> SSAValue:
        assert isinstance(target, Global)
        is_constant = is_constant_global(target)
        entry = acc.CopyinOp(
            address,
            clause=acc.DataClause.COPYIN if is_constant else acc.DataClause.COPY,
            name=target.sym_name.data,
            implicit=True,
            var_type=target.global_type if isinstance(target, llvm.GlobalOp) else None,
        )
        acc.ASYNC.copy(self.construct, entry)
        Builder.before(self.construct).insert(entry)
        if not isinstance(self.construct, acc.ComputeRegionOp):
            acc.DATA.add(self.construct, entry.acc_var)
        exit = (acc.DeleteOp if is_constant else acc.CopyoutOp).ending(entry)
        Builder.after(self.construct).place(exit)
        return entry.acc_var

    def _seen_from(self, op: Operation, value: SSAValue) -> SSAValue:
        """A compute region sees only its inputs."""
        region = enclosing(op, acc.ComputeRegionOp)
        if region is None or not self.construct.is_ancestor(region):
            return value
        if (region, value) not in self.inputs:
            self.inputs[region, value] = region.add_input(self._seen_from(region, value))
        return self.inputs[region, value]
