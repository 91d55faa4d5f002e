"""Checks a module as `mlir-opt` does, in its words, so that later stages can trust it.

Three sweeps go over each op at the top of the module. The first sees that every op has the
operands, regions and properties of its class; the second applies each op's own rule, which may
then look at its neighbours; the third sees that definitions reach their uses.
"""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Diagnostic, Rejected
from pragmacc.dialects import registry
from pragmacc.dialects.rules.checking import Check, Symbols
from pragmacc.dialects.rules.scoping import Scoping
from pragmacc.dialects.rules.structure import Structure, check_by_class

_MOST_ERRORS = 20


def verify(module: ModuleOp) -> None:
    """Raise `Rejected` with the first fault of each function or other op of the module."""
    structure, symbols, scoping = Structure(), Symbols(), Scoping()
    _apply_rule(structure.check(module, symbols))
    tops = list(module.body.block.ops)
    scoping.visible.update(result for op in tops for result in op.results)
    faults: list[Diagnostic] = []
    checks: dict[Operation, list[Check]] = {}
    for top in tops:
        try:
            checks[top] = [structure.check(op, symbols) for op in _ops_in(top)]
        except Rejected as fault:
            faults += fault.diagnostics
    for top in () if faults else tops:
        try:
            for check in checks[top]:
                _apply_rule(check)
            scoping.check(top)
        except Rejected as fault:
            faults += fault.diagnostics
    if faults:
        raise Rejected(*faults[:_MOST_ERRORS])


def _ops_in(root: Operation) -> list[Operation]:
    """In the order of the text."""
    ops: list[Operation] = []
    pending = [root]
    while pending:
        ops.append(op := pending.pop())
        for region in reversed(op.regions):
            for block in reversed(region.blocks):
                pending += reversed(block.ops)
    return ops


def _apply_rule(check: Check) -> None:
    (registry.rule_of(check.op.name) or check_by_class)(check)
