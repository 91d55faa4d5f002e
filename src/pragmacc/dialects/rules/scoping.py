"""Every use of a value is where its definition reaches: dominated, and not cut off by isolation."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import NoReturn

from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Block, BlockArgument, Operation, OpResult, Region, SSAValue
from xdsl.traits import IsolatedFromAbove, SymbolTable

from pragmacc.diagnostics import note
from pragmacc.dialects.dominance import DominatorTree, successors
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.rules.checking import fail


@cache
def is_isolated(op_class: type[Operation]) -> bool:
    """xDSL's `llvm.func` and `llvm.mlir.global` lack the trait."""
    return op_class.name in ("llvm.func", "llvm.mlir.global") or op_class.has_trait(
        IsolatedFromAbove, value_if_unregistered=False
    )


def _defined_in(blocks: Iterable[Block]) -> list[SSAValue]:
    values: list[SSAValue] = []
    for block in blocks:
        values += block.args
        values += (result for op in block.ops for result in op.results)
    return values


class Scoping:
    """Walks each region down its dominator tree, with the values that are in reach."""

    def __init__(self) -> None:
        self.visible: set[SSAValue] = set()

    def check(self, op: Operation) -> None:
        for index, operand in enumerate(op.operands):
            if operand not in self.visible:
                _refuse(op, index)
        if op.regions:
            outer = self.visible
            self.visible = set() if is_isolated(type(op)) else outer
            try:
                for region in op.regions:
                    self._region(op, region)
            finally:
                self.visible = outer

    def _region(self, owner: Operation, region: Region) -> None:
        entry = region.first_block
        if entry is None:
            return
        if entry.next_block is not None:
            tree = DominatorTree(entry, successors)
            self._tree(tree, entry)
            self._unordered(region, [each for each in region.blocks if not tree.reaches(each)])
        elif isinstance(owner, UnregisteredOp) or owner.has_trait(SymbolTable):
            self._unordered(region, [entry])
        else:
            self.visible.difference_update(self._block(entry))

    def _tree(self, tree: DominatorTree[Block], root: Block) -> None:
        pending: list[Block | list[SSAValue]] = [root]
        while pending:
            step = pending.pop()
            if isinstance(step, Block):
                pending += [self._block(step), *tree.children[step]]
            else:
                self.visible.difference_update(step)

    def _block(self, block: Block) -> list[SSAValue]:
        """Leaves the block's values in reach, and says which they are."""
        defined: list[SSAValue] = list(block.args)
        self.visible.update(defined)
        for op in block.ops:
            self.check(op)
            self.visible.update(op.results)
            defined += op.results
        return defined

    def _unordered(self, region: Region, blocks: list[Block]) -> None:
        """Blocks that nothing runs in order may use any value of their region."""
        defined = _defined_in(region.blocks) if blocks else []
        self.visible.update(defined)
        for block in blocks:
            self._block(block)
        self.visible.difference_update(defined)


def _refuse(op: Operation, index: int) -> NoReturn:
    value = op.operands[index]
    home = value.block if isinstance(value, BlockArgument) else None
    home = value.op.parent if isinstance(value, OpResult) else home
    if home is None or home.parent is None:
        fail(op, f"operand #{index} has no definition: the op that made it was removed")
    around, barrier = op, None
    while around is not None and around.parent_region() is not home.parent:
        around = around.parent_op()
        if barrier is None and around is not None and is_isolated(type(around)):
            barrier = around
    if barrier and not barrier.is_ancestor(home):
        isolation = note("required by region isolation constraints", position_of(barrier))
        fail(op, "using value defined outside the region", isolation)
    if isinstance(value, OpResult):
        where = (
            "in the same block"
            if home is op.parent
            else "in the same region"
            if around is op
            else "in a parent region"
            if around
            else "in a child region"
            if (region := op.parent_region()) and region.is_ancestor(home)
            else "is neither in a parent nor in a child region"
        )
        definition = note(f"operand defined here (op {where})", position_of(value.op))
    else:
        definition = note("operand defined as a block argument", position_of(home.parent_op()))
    fail(op, f"operand #{index} does not dominate this use", definition)
