"""Removes the functions and globals that nothing public can reach.

A routine that was inlined wherever it is called goes, and so does a declaration that nothing calls,
which therefore need not be defined anywhere.
"""

from dataclasses import dataclass

from xdsl.dialects import func, llvm, memref
from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report
from pragmacc.ir import attributes
from pragmacc.ir.editing import Symbols, all_ops, erase
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering.entry_points import public_functions

_Removable = func.FuncOp | llvm.FuncOp | llvm.GlobalOp | memref.GlobalOp


@dataclass(frozen=True)
class RemoveUnusedSymbols(Pass):
    name = "remove-unused-symbols"

    def apply(self, module: ModuleOp, report: Report) -> None:
        symbols = Symbols(module)
        pending = [
            op for op in module.ops if Mark.EXPORTED.on(op) or not isinstance(op, _Removable)
        ]
        pending += public_functions(module)
        reached = set(pending)
        for definition in pending:
            if isinstance(definition, ModuleOp):
                continue  # The GPU's module has its own copy of what it uses.
            for name in filter(None, map(attributes.referenced_symbol, all_ops(definition))):
                if (used := symbols.get(name)) is not None and used not in reached:
                    reached.add(used)
                    pending.append(used)
        for op in [op for op in module.ops if op not in reached]:
            erase(op)
