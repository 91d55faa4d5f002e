"""Walks FIR and builds the kernel language. The tables of `rules` say how, op by op."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from xdsl.ir import Attribute, Block, Operation, OpResult, Region, SSAValue

from pragmacc.diagnostics import error, note
from pragmacc.dialects.locations import position_in, position_of
from pragmacc.frontends.fortran import fir
from pragmacc.frontends.fortran.paths import Path, Paths
from pragmacc.frontends.fortran.places import (
    Fixed,
    Place,
    Thing,
    as_integer,
    flat_types,
    flatten,
    unflatten,
)
from pragmacc.frontends.fortran.types import (
    Box,
    Type,
    Untranslatable,
    is_address,
    target_of,
    type_of,
)
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import integer_of
from pragmacc.passes.structure.edges import reverse_postorder

if TYPE_CHECKING:
    from pragmacc.frontends.fortran.program import Program

Rule = Callable[["Code", Operation], Thing | Sequence[Thing] | None]
"""Builds the code of an op, and answers with its results."""
LazyRule = Callable[["Code", OpResult], Thing]


@dataclass(frozen=True)
class Rules:
    eager: dict[str, Rule]
    """By the name of an op or of its dialect."""
    lazy: dict[str, LazyRule]
    """For ops that only name memory or a constant. They are built anew at each use, where a
    variable may have become a private copy."""


class Code:
    """The translation of one routine or construct."""

    def __init__(self, program: Program, b: Builder, paths: Paths) -> None:
        self.program, self.b, self.paths = program, b, paths
        self.values: dict[SSAValue, Thing] = {}
        self.blocks: dict[Block, Block] = {}
        self.copies = ChainMap[Path, Thing]()
        """The private copies that are in scope."""
        self.leave: Callable[[], Operation] | None = None
        """Makes the op that ends the innermost region of blocks."""

    # Values

    def get(self, value: SSAValue) -> Thing:
        if is_address(value) and self.paths.is_first_name(value):
            path = self.paths.of(value)
            if path and (found := self.copies.get(path) or self.variable(path)):
                return found
        if value in self.values:
            return self.values[value]
        if isinstance(value, OpResult) and self._is_lazy(value):
            return self.program.rules.lazy[fir.name_of(value.op)](self, value)
        return self.from_outside(value)

    def variable(self, path: Path) -> Thing | None:
        """What stands for this memory, if it is not to be worked out from its ops."""
        return None

    def named(self, reference: SSAValue, path: Path | None) -> Place | Fixed:
        """The memory of `path`, which is the reference's or, for a descriptor, its target."""
        type = target_of(reference)
        if path and (found := self.copies.get(path)):
            thing = found
        elif not isinstance(type, Box) or (path and path == self.paths.of(reference)):
            thing = self.get(reference)
        else:
            thing = (path and self.variable(path)) or self.place(reference).load(self.b, type)
        assert not isinstance(thing, Value)
        return thing

    def from_outside(self, value: SSAValue) -> Thing:
        raise Untranslatable(f"the result of '{fir.name_of(value.owner)}'")

    def address_of(self, result: OpResult) -> Thing:
        return Place.of(self.program.address_of(self.b, fir.symbol_of(result) or ""))

    def is_present(self, argument: SSAValue) -> Value:
        return as_integer(self.b, self.place(argument).address(self.b)).differs(0)

    def _is_lazy(self, value: OpResult) -> bool:
        name = fir.name_of(value.op)
        if name == "fir.convert" and fir.made_by(fir.without_converts(value), "arith.constant"):
            return True
        if name in ("fir.convert", "fir.if"):
            return fir.viewed(value) is not None
        return name in self.program.rules.lazy

    def number(self, value: SSAValue) -> Value:
        thing = self.get(value)
        return self.b(thing) if isinstance(thing, Value) else self.place(value).address(self.b)

    def index(self, value: SSAValue) -> Value:
        known = integer_of(fir.without_converts(value))
        return self.b.cast(self.number(value), INDEX) if known is None else self.b(known)

    def place(self, value: SSAValue) -> Place:
        thing = self.get(value)
        assert not isinstance(thing, Fixed)
        return thing if isinstance(thing, Place) else Place.of(self.b(thing))

    def flat(self, values: Iterable[SSAValue]) -> list[SSAValue]:
        """For a call, a branch or a yield."""
        return self.b.ssa(y for x in values for y in flatten(self.b, self.get(x), type_of(x)))

    def receive(self, values: Iterable[SSAValue], flat: Iterable[SSAValue | Value]) -> None:
        """The other end of `flat`."""
        given = map(self.b, flat)
        self.values.update((each, unflatten(given, type_of(each))) for each in values)

    # Ops

    def run(self, op: Operation) -> None:
        if op.results and (self._is_lazy(op.results[0]) or self.paths.is_described(op)):
            return
        name, rules = fir.name_of(op), self.program.rules.eager
        with self.at(op):
            rule = rules.get(name) or rules.get(name.partition(".")[0])
            if rule is None and "char" in name:
                raise Untranslatable("character operations")
            if rule is None:
                raise Untranslatable(f"this statement, for which flang uses '{name}'")
            results = rule(self, op)
        if results is not None:
            listed = results if isinstance(results, Sequence) else [results]
            self.values.update(zip(op.results, listed, strict=True))

    @contextmanager
    def at(self, op: Operation) -> Generator[None]:
        """What is built or refused inside has the op's line."""
        outer = self.b.location
        self.b.location = op.location if position_in(op.location) else outer
        try:
            yield
        except Untranslatable as fault:
            advice = note("with --serial-fallback, the host runs such a region in order")
            position = self.b.position or position_of(op)
            raise error(position, f"device code cannot have {fault}", advice) from None
        self.b.location = outer

    def body(self, block: Block) -> Sequence[SSAValue]:
        """Builds the ops of a structured block here, and answers with what it yields."""
        for op in block.ops:
            if fir.name_of(op) in ("fir.result", "acc.yield"):
                return op.operands
            self.run(op)
        return ()

    def region(self, source: Region, leave: Callable[[], Operation]) -> None:
        """The first block goes where the builder is, and the others into the same region."""
        target, outer, self.leave = self.b.block.parent, self.leave, leave
        assert target is not None
        order = reverse_postorder(source)
        for block in order[1:]:
            target.add_block(new := Block(arg_types=flat_types_of(map(type_of, block.args))))
            self.blocks[block] = new
            self.receive(block.args, new.args)
        for block in order:
            with self.b.inside(self.blocks.get(block) or self.b.block):
                for op in block.ops:
                    self.run(op)
        self.leave = outer

    @contextmanager
    def scope(self) -> Generator[None]:
        """For private copies."""
        self.copies = self.copies.new_child()
        yield
        self.copies = self.copies.parents


def flat_types_of(types: Iterable[Type]) -> list[Attribute]:
    return [flat for each in types for flat in flat_types(each)]
