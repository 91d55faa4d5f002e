"""Replaces an op by an equal one that has already run, and drops unused ops on the way.

Ops that only compute are merged wherever the first dominates the second. Loads are merged within
a block, if nothing between them writes. `acc.private_local` and thread indices depend on where
they stand, so they too are merged only within a block. Data clauses are never merged.

An address means something else inside a directive, where its variable may be private or on the
device. So only arithmetic on numbers is shared with the code around an `acc` region, and nothing
with the code around a `gpu.launch`.

```mlir
%0 = arith.addi %a, %b : i32
%1 = arith.addi %b, %a : i32
%2 = arith.muli %0, %1 : i32
```

becomes

```mlir
%0 = arith.addi %a, %b : i32
%2 = arith.muli %0, %0 : i32
```
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region

from pragmacc.analysis.effects import is_allocation, is_pure, own_accesses
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.dominance import DominatorTree, successors
from pragmacc.ir.editing import erase, is_erased, terminator
from pragmacc.ir.types import is_number, is_vector
from pragmacc.passes.base import Pass
from pragmacc.passes.general.arithmetic import COMMUTATIVE
from pragmacc.passes.general.constants import identity, shares_values
from pragmacc.passes.general.dead_code import is_essential


@dataclass(frozen=True)
class CSE(Pass):
    name: ClassVar[str] = "cse"

    def apply(self, module: ModuleOp, report: Report) -> None:
        merger = _Merger()
        merger.visit_region(module.body, _Scope(module, module))
        for op in merger.unused:
            if not is_erased(op):
                erase(op)


@dataclass(frozen=True)
class _Scope:
    """The ops around this place that keep out what was computed before them."""

    numbers: Operation
    addresses: Operation

    def inside(self, op: Operation) -> "_Scope":
        if not shares_values(op):
            return _Scope(op, op)
        return _Scope(self.numbers, op) if isinstance(op, acc.AccOp) else self


@dataclass
class _Effects:
    essential: bool = False
    writes: bool = False

    def add(self, other: "_Effects") -> None:
        self.essential |= other.essential
        self.writes |= other.writes


class _Merger:
    def __init__(self) -> None:
        self.known: dict[Hashable, Operation] = {}
        """The ops that dominate the current one, in order."""
        self.unused: list[Operation] = []

    def visit_region(self, region: Region, scope: _Scope) -> _Effects:
        effects = _Effects()
        if region.first_block is None:
            return effects
        tree = DominatorTree(region.first_block, successors)
        pending: list[Block | int] = [region.first_block]
        while pending:
            if isinstance(item := pending.pop(), int):
                while len(self.known) > item:
                    self.known.popitem()
                continue
            pending += [len(self.known), *tree.children[item]]
            effects.add(self._visit_block(item, scope))
        return effects

    def _visit_block(self, block: Block, scope: _Scope) -> _Effects:
        total, end = _Effects(), terminator(block)
        since_write: object = block
        for op in list(block.ops):
            essential = is_essential(op)
            effects = _Effects(essential, essential and not isinstance(op, acc.SetOp))
            for region in op.regions:
                effects.add(self.visit_region(region, scope.inside(op)))
            total.add(effects)
            if effects.writes:
                since_write = op
            if effects.essential or op is end:
                continue
            if all(result.first_use is None for result in op.results):
                self.unused.append(op)
            elif not (op.regions or is_allocation(op) or isinstance(op, acc.DataClauseOp)):
                self._merge(op, since_write if own_accesses(op) else _reach(op, scope))
        return total

    def _merge(self, op: Operation, reach: object) -> None:
        operands = frozenset(op.operands) if op.name in COMMUTATIVE else tuple(op.operands)
        first = self.known.setdefault((reach, operands, identity(op)), op)
        if first is not op:
            for result, earlier in zip(op.results, first.results, strict=True):
                result.replace_all_uses_with(earlier)
            erase(op)


def _reach(op: Operation, scope: _Scope) -> object:
    """Equal ops that touch no memory give the same if this is the same."""
    if not is_pure(op):
        return op.parent
    types = (*op.operand_types, *op.result_types)
    on_numbers = all(is_number(type) or is_vector(type) for type in types)
    return scope.numbers if on_numbers or isinstance(op, memref.DimOp) else scope.addresses
