"""Simplifies the IR without changing what it does.

- Ops, loop-carried values, block arguments and blocks that no effect depends on are removed.
- Constants move to the start of their function, one of each. They never leave an isolated region
  or a `gpu.launch`.
- `arith` on constants is folded, as are exact identities such as `x + 0`. What is undefined, such
  as a division by zero, stays.
- `scf` and `cf` ops with a constant condition, and loops of no or one iteration, are resolved.
  A parallel loop of one iteration stays, since only one thread may run it.
- `memref.dim` of a known extent is that extent. Memory that is only written is removed.
- `if(true)` goes from `enter data`, `exit data`, `update` and `host_data`. With `if(false)` the
  directive goes, and its clauses with it.
- An atomic update that ignores the old value becomes a write, or nothing.
- An empty `acc.kernel_environment` goes, but its `wait` survives as an `acc.wait`.
- An `acc.compute_region` loses repeated and unused `ins`. Its launch operands stay.

```mlir
%c2 = arith.constant 2 : index
%c4 = arith.addi %c2, %c2 : index
acc.kernel_environment wait(%c4 : index) {
}
```

becomes

```mlir
%c4 = arith.constant 4 : index
acc.wait(%c4 : index)
```
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, Region

from pragmacc.diagnostics import Report
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import is_erased, replace
from pragmacc.passes.base import Pass
from pragmacc.passes.general import arithmetic, branches, directives, memrefs, structured
from pragmacc.passes.general.constants import gather_constants
from pragmacc.passes.general.dead_code import remove_dead_code
from pragmacc.passes.structure.edges import erase_unreachable, is_graph, reverse_postorder

_FOLDS: dict[str, arithmetic.Fold] = {**arithmetic.FOLDS, **memrefs.FOLDS}
_REWRITES: dict[str, Callable[[Any], bool]] = {
    **structured.REWRITES,
    **branches.REWRITES,
    **memrefs.REWRITES,
    **directives.REWRITES,
}


@dataclass(frozen=True)
class Canonicalize(Pass):
    name: ClassVar[str] = "canonicalize"

    max_iterations: int = 10
    """The most sweeps over the module, which bounds the time. With -1 there is no limit."""
    region_simplify: Literal["disabled", "normal", "aggressive"] = "normal"
    """With `disabled`, unreachable blocks stay. `aggressive` is the same as `normal`."""
    test_convergence: bool = False
    """Report an error if the last sweep still changed something."""
    top_down: bool = True
    """Accepted for mlir-opt's sake. The order is always that of the text."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        sweeps, changed = 0, True
        while changed and sweeps != self.max_iterations:
            gather_constants(module.body)
            changed = self._sweep(module.body) | remove_dead_code(module)
            sweeps += 1
        if changed and self.test_convergence:
            report.error(position_of(module), f"canonicalize still had work after {sweeps} sweeps")

    def _sweep(self, region: Region) -> bool:
        # Unreachable code may use its own results, so it is never folded.
        changed = False
        for block in reverse_postorder(region) if is_graph(region) else region.blocks:
            for op in list(block.ops):
                for inner in () if is_erased(op) else op.regions:
                    changed |= self._sweep(inner)
                changed |= not is_erased(op) and _simplify(op)
        if is_graph(region):
            count = len(region.blocks)
            if self.region_simplify != "disabled":
                erase_unreachable(region)
            branches.join_blocks(region)
            changed |= len(region.blocks) < count
        return changed


def _simplify(op: Operation) -> bool:
    if rewrite := _REWRITES.get(op.name):
        return rewrite(op)
    fold = _FOLDS.get(op.name)
    value = fold(op) if fold else None
    if value is not None and value is not op.results[0]:
        replace(op, [value])
    return value is not None
