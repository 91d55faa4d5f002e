"""What is known at one point while C becomes the IR of one function."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from xdsl.dialects import cf, scf
from xdsl.ir import Block, Region

from pragmacc.frontends.c.places import Memory, Place, allocate
from pragmacc.frontends.c.program import Program
from pragmacc.frontends.c.tree import Node, Path, Symbol
from pragmacc.frontends.c.types import Type
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import inline_region


class Outside(Protocol):
    """Gives the variables that the code uses and does not declare."""

    def variable(self, name: Node) -> Place: ...

    def member(self, member: Node) -> Place | None:
        """None, unless it is a variable in its own right and not a part of another."""

    def type_of(self, node: Node) -> Type:
        """With the sizes of its arrays, for one who does not need the variable itself."""
        ...


@dataclass
class Globals:
    """What is outside a routine."""

    program: Program
    b: Builder
    start: Block
    _places: dict[Symbol, Place] = field(default_factory=dict[Symbol, Place])

    def variable(self, name: Node) -> Place:
        symbol = name.symbol
        assert symbol is not None
        if symbol.is_thread_local:
            raise name.error(f"a routine cannot use '{symbol.name}', which is thread-local")
        if symbol not in self._places:
            with self.b.inside(self.start, self.start.first_op):
                self._places[symbol] = Memory(symbol.type, self.program.address_of(self.b, symbol))
        return self._places[symbol]

    def member(self, member: Node) -> Place | None:
        return None

    def type_of(self, node: Node) -> Type:
        return node.type


@dataclass
class Code:
    program: Program
    b: Builder
    outside: Outside
    statement: Callable[[Code, Node], None]
    """Expressions and loops hold statements, whose module imports theirs."""
    frame: Block
    """Where locals are allocated: the start of the innermost loop or branch."""
    bindings: dict[Path, Place] = field(default_factory=dict[Path, Place])
    targets: dict[object, Block] = field(default_factory=dict[object, Block])
    """Where jumps go, by their kind, their label or the node of their `case`."""
    result: Place | None = None

    def with_targets(self, targets: dict[object, Block]) -> Code:
        return replace(self, targets=self.targets | targets)

    @contextmanager
    def body(self) -> Generator[Code]:
        """Code that may have several blocks, as one op or none. Its bindings end with it."""
        region = Region(start := Block())
        with self.b.inside(start):
            yield replace(self, frame=start, bindings=dict(self.bindings))
            self.b.insert(scf.YieldOp())
        inline_region(region, self.b)

    def local(self, type: Type, name: str | None = None) -> Memory:
        if type.size is None:
            return allocate(self.b, type, name)
        with self.b.inside(self.frame, self.frame.first_op):
            return allocate(self.b, type, name)

    def enter(self, block: Block) -> None:
        """Goes on in `block`, which the current one falls into unless it has ended."""
        b = self.b
        if b.block.last_op is None or not b.block.last_op.successors:
            b.insert(cf.BranchOp(block))
        assert b.block.parent is not None
        b.block.parent.add_block(block)
        b.block = block

    def jump(self, target: Block) -> None:
        self.b.insert(cf.BranchOp(target))
        self.enter(Block())

    def branch(self, condition: Value, taken: Block, other: Block) -> None:
        """Goes on in `taken`."""
        if not condition.known:
            self.b.insert(cf.ConditionalBranchOp(condition.ssa, taken, [], other, []))
        self.enter(taken)
