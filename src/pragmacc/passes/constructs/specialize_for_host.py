"""Makes the directives that only mean something on a device into code for the host.

Outside compute constructs, an `acc.loop` becomes a nest of `scf.for`, an atomic becomes loads and
stores, `acc.cache` becomes its variable, and a loop's recipes are inlined. With
`enable-host-fallback` every other directive goes too, and the host runs each construct's body
once. The device's copies of routines are left alone.

    acc.loop control(%i ...) {           scf.for %i = ... {
      acc.atomic.write %x = %v ...         memref.store %v, %x[] ...
    }                                    }
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.editing import Symbols, ancestors, find
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import Privatizer, bind_variables
from pragmacc.passes.constructs.recipes import Recipes
from pragmacc.passes.constructs.stripping import Atomic, Directive, LoopClause, strip


@dataclass(frozen=True)
class SpecializeForHost(Pass):
    name = "acc-specialize-for-host"

    enable_host_fallback: bool = False
    """Convert every directive, and not only those outside compute constructs."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        kinds = Directive if self.enable_host_fallback else acc.LoopOp | Atomic | LoopClause
        ops = [op for op in find(module, kinds) if not any(map(self._keeps, ancestors(op)))]
        for op in ops:
            if isinstance(op, Privatizer) and not any(
                isinstance(each, Privatizer) for each in ancestors(op)
            ):
                bind_variables(op)
        strip(ops, Recipes(Symbols(module)))

    def _keeps(self, op: Operation) -> bool:
        """Whether the directives inside `op` stay."""
        if isinstance(op, acc.ComputeConstruct):
            return not self.enable_host_fallback
        is_apart = isinstance(op, acc.ComputeRegionOp | acc.RecipeOp | acc.GlobalActionOp)
        return is_apart or acc.SpecializedRoutineAttr.name in op.attributes
