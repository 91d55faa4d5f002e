"""The builder of one function: it knows the user's line, and computes nothing twice."""

from __future__ import annotations

import ast
from collections.abc import Callable, Generator, Hashable
from contextlib import contextmanager
from typing import TypeVar, cast

from xdsl.dialects import arith, cf, scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation

from pragmacc.diagnostics import Rejected, error, note
from pragmacc.dialects.locations import location_at
from pragmacc.frontends.python.source import Source
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import terminator
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import integer_of

OpT = TypeVar("OpT", bound=Operation)
T = TypeVar("T")

_REUSABLE = ("arith.", "math.", "memref.dim", "complex.re", "complex.im")


class Code(Builder):
    def __init__(self, source: Source, entry: Block, boundscheck: bool) -> None:
        super().__init__(entry, None, location_at(source.position(source.tree)))
        self.source, self.entry, self.boundscheck = source, entry, boundscheck
        self.written: set[Hashable] = set()
        """The origins of the arrays that it may write."""
        self.thin: set[SSAValue] = set()
        """The lengths of slices that hold one element at most."""
        self._open = [entry]
        """Blocks in which all ops so far come before the current place."""
        self._built: dict[Hashable, Operation] = {}

    # The user's source

    @contextmanager
    def at(self, node: ast.expr | ast.stmt | ast.arg | ast.keyword) -> Generator[None]:
        outer, self.location = self.location, location_at(self.source.position(node))
        try:
            yield
        finally:
            self.location = outer

    def error(self, message: str, advice: str | None = None) -> Rejected:
        return error(self.position, message, *([note(advice)] if advice else []))

    # Ops

    def insert(self, op: OpT) -> OpT:
        """Answers with an earlier op that computes the same, if there is one."""
        if not op.name.startswith(_REUSABLE):
            return super().insert(op)
        is_constant = isinstance(op, arith.ConstantOp)
        # As numbers, 0.0 and -0.0 would be the same.
        details = [repr(op.properties)] if is_constant else op.properties.values()
        key = (op.name, op.results[0].type, *op.operands, *details, *op.attributes.values())
        earlier = self._built.get(key)
        if earlier is not None and (earlier.parent is self.block or earlier.parent in self._open):
            op.drop_all_references()
            return cast(OpT, earlier)
        self._built[key] = op
        if is_constant:
            return Builder(self.entry, self.entry.first_op, self.location).insert(op)
        return super().insert(op)

    def apply(self, name: str, left: Operand, right: Operand) -> Value:
        """Gathers the constants of a sum of indices, so that equal extents are one value."""
        is_sum = name in "+-" and isinstance(left, Value) and left.type == INDEX
        if not is_sum or (amount := self(right).known) is None or self(left).known is not None:
            return super().apply(name, left, right)
        amount, sum = amount if name == "+" else -amount, self(left).ssa.owner
        if isinstance(sum, arith.AddiOp) and (earlier := integer_of(sum.rhs)) is not None:
            left, amount = sum.lhs, amount + earlier
        return super().apply("+", left, amount)

    def op(
        self, kind: type[IRDLOperation], *operands: Operand, type: Attribute | None = None
    ) -> Value:
        """An op with one result, of its first operand's type unless another is given."""
        first = self(operands[0]).type
        values = [self(each, first).ssa for each in operands]
        return self.emit(kind.build(operands=values, result_types=[type or first]))

    def require(
        self, condition: Operand, message: str, fault: str = "ASSERTION", mark: Mark | None = None
    ) -> None:
        test = self(condition, i1)
        if not test.known:
            super().require(test, message, fault)
            if mark and self.block.last_op:
                mark.put(self.block.last_op)

    def require_early(self, condition: Operand, problem: str) -> None:
        """A check on shapes. It raises ValueError, perhaps before the loops around it."""
        self.require(condition, problem, "VALUE", Mark.EARLY)

    # Blocks

    @contextmanager
    def inside(self, block: Block, before: Operation | None = None) -> Generator[None]:
        outer, depth = (self.block, self.next_op), len(self._open)
        self._open += [self.block, block]
        self.block, self.next_op = block, before
        try:
            yield
        finally:
            self.block, self.next_op = outer
            del self._open[depth:]

    def probe(self, build: Callable[[], T]) -> T:
        """What `build` answers, for its types. Its ops are thrown away."""
        with self.inside(scratch := Block()):
            answer = build()
        scratch.drop_all_references()
        return answer

    @contextmanager
    def graph(self) -> Generator[None]:
        """A place for blocks that branch to each other."""
        op = self.insert(scf.ExecuteRegionOp([], Region(Block())))
        with self.inside(op.region.block):
            yield
            if not self.has_jumped:
                self.insert(scf.YieldOp())

    @property
    def has_jumped(self) -> bool:
        return self.next_op is None and terminator(self.block) is not None

    def jump(self, target: Block, *values: Operand) -> None:
        if not self.has_jumped:
            self.insert(cf.BranchOp(target, *self.ssa(values)))

    def fork(self, condition: Value, if_true: Block, if_false: Block) -> None:
        self.insert(cf.ConditionalBranchOp(condition.ssa, if_true, [], if_false, []))

    def go_on_in(self, block: Block) -> None:
        """Makes it the current block of the graph, unless nothing branches to it."""
        if block.first_use is not None:
            assert self.block.parent is not None
            self.block.parent.add_block(block)
            self.block = block

    def land(self, block: Block) -> None:
        """Joins the branches to `block`, if there are any, with the current path."""
        if block.first_use is not None:
            self.jump(block)
            self.go_on_in(block)
