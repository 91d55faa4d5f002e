"""Turns branches between blocks into `scf` ops, and finds the loops that count.

Every reducible graph of blocks becomes `scf.if`, `scf.index_switch` and `scf.while`, whatever its
`break`s, `continue`s and early returns, and no code is copied. An irreducible graph stays. Locals
are promoted on the way, and an `scf.while` that steps a counter towards a fixed bound becomes an
`scf.for`.

An unstructured `acc.loop`, as flang writes one that holds an `exit` or a `do while`, gets back its
variable and its bounds. If it does not count, as when it is itself left early, it runs in order
with a warning (OpenACC 3.3, 2.9: the trip count must be computable beforehand).

      cf.br ^head(%c0 : index)
    ^head(%i: index):
      %more = arith.cmpi slt, %i, %n : index            scf.for %i = %c0 to %n step %c1 {
      cf.cond_br %more, ^body, ^done              =>      ...
    ^body:                                              }
      ...
      %next = arith.addi %i, %c1 : index
      cf.br ^head(%next : index)
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import func, llvm, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, find, move_body, replace
from pragmacc.passes.base import Pass
from pragmacc.passes.structure.carried import prune_carried
from pragmacc.passes.structure.counted import count_loop
from pragmacc.passes.structure.edges import has_known_branches, is_graph
from pragmacc.passes.structure.lift import lift
from pragmacc.passes.structure.promote_locals import promote, promote_locals
from pragmacc.passes.structure.unstructured import localize_counters, recover_control


@dataclass(frozen=True)
class StructureBranches(Pass):
    name: ClassVar[str] = "structure-branches"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for function in module.ops:
            regions = [region for op in all_ops(function) for region in op.regions]
            if all(map(has_known_branches, filter(is_graph, regions))):
                _structure(function, report)


def _structure(function: Operation, report: Report) -> None:
    unstructured = [
        loop
        for loop in find(function, acc.LoopOp)
        if loop.is_container and (loop.unstructured is not None or is_graph(loop.region))
    ]
    for loop in unstructured:
        localize_counters(loop)
    promote_locals(function)
    variables: dict[SSAValue, Attribute] = {}
    for op in reversed(all_ops(function)):
        if isinstance(op, func.FuncOp | llvm.FuncOp) or op.name.startswith(("scf.", "acc.")):
            for region in filter(is_graph, op.regions):
                variables |= lift(region)
    if variables:
        promote(function, variables)
    for op in find(function, scf.ExecuteRegionOp):
        if not is_graph(op.region) and not op.attributes and not op.properties:
            replace(op, move_body(op.region.block, Builder.before(op)))
    if [loop for loop in reversed(find(function, scf.WhileOp)) if count_loop(loop)]:
        prune_carried(function)
    for loop in reversed(unstructured):
        recover_control(loop, report)
