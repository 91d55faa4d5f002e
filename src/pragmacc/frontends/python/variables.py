"""A function's variables, and what is learnt about them from one translation to the next.

A variable has one type, which all its assignments decide, so a function is translated again until
nothing more is learnt. A variable that is assigned at one place stands for that value itself. Any
other lives in a `memref.alloca`, for the passes to promote, privatize or reduce.
"""

import ast
from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from xdsl.dialects.builtin import i1
from xdsl.ir import Attribute, Block, Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.python import views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.escaping import move_before
from pragmacc.frontends.python.source import Source
from pragmacc.frontends.python.storage import (
    flattened,
    held_type,
    ir_types,
    joined,
    origins_of,
    rebuilt,
)
from pragmacc.frontends.python.types import Array, Number, Type, leaves
from pragmacc.frontends.python.values import Iteration, Origins, Scalar, Thing, View
from pragmacc.frontends.python.webs import Occurrence, Variable, Webs
from pragmacc.ir.builder import Builder
from pragmacc.ir.types import memref_of


class NotYetKnown(Exception):
    """A type is needed that a later statement decides. It holds the error, should none do so."""


@dataclass
class Held:
    """All that a variable has been given."""

    types: set[Type] = field(default_factory=set[Type])
    type: Type | None = None
    origins: Origins = frozenset()


class Facts:
    """What the translations of one function have learnt."""

    def __init__(self, source: Source) -> None:
        self.source, self.result = source, Variable("the result")
        self.decided: dict[ast.If, bool] = {}
        self.in_place: set[ast.AugAssign] = set()
        self.is_stale = False
        """Whether the current translation has built on something that was not so."""
        self.has_grown = False
        self._seen: tuple[object, ...] = ()
        self.begin()

    def begin(self) -> None:
        self.is_stale = self.has_grown = False
        if self._seen != (now := (dict(self.decided), set(self.in_place))):
            self._seen = now
            self.webs = Webs(self.source.tree, self.source.parameters, *now)
            self.held: dict[Variable, Held] = defaultdict(Held)

    def decide(self, node: ast.If, outcome: bool | None) -> None:
        if self.decided.get(node) != outcome:
            self.is_stale = True
            self.decided.pop(node, None)
            self.decided.update({} if outcome is None else {node: outcome})

    def change_in_place(self, node: ast.AugAssign) -> None:
        self.is_stale |= node not in self.in_place
        self.in_place.add(node)


class Variables:
    """For one translation."""

    def __init__(self, b: Code, facts: Facts) -> None:
        self.b, self.facts, self.webs = b, facts, facts.webs
        self._values: dict[Variable, Thing] = {}
        self._cells: dict[Variable, list[SSAValue]] = {}
        self._flags: dict[Variable, SSAValue] = {}
        """Whether each variable that may be unbound has a value."""
        self._homes: dict[ast.stmt, Block] = {}
        """The directives around the current place, and their bodies."""
        self._handed_out: dict[Variable, View] = {}

    def read(self, node: ast.Name) -> Thing:
        problem = f"'{node.id}' is read before it is assigned"
        if (variable := self.webs.read.get(node)) is None:
            raise self.b.error(problem)
        if variable not in self._values and self.facts.held[variable].type is None:
            raise NotYetKnown(self.b.error(problem))
        if variable.may_be_unbound and variable not in self._handed_out:
            self.b.require(self.b.load(self._flag(variable)), problem, "UNBOUND")
        return self._values.get(variable) or self.load(variable)

    def assign(self, node: Occurrence, thing: Thing) -> None:
        if (variable := self.webs.assigned.get(node)) is None:
            return
        if isinstance(thing, Iteration):
            raise self.b.error("an iterator cannot be a variable", "write it after the 'in'")
        if isinstance(thing, View) and self._outlives(variable) and self._hand_out(variable, thing):
            return
        if isinstance(thing, View) and variable.is_steady:
            thing = thing if self._homes else views.detached(self.b, thing)
            if thing.is_whole and thing.memref.owner is not self.b.entry:
                name_value(thing.memref, variable.name)
        if variable.is_steady:
            self._values[variable] = thing
        if not variable.is_steady or (variable.is_in_clause and isinstance(thing, Scalar)):
            self.store(variable, thing)

    def _hand_out(self, variable: Variable, array: View) -> bool:
        """Directly in a compute construct, it stands for the array, and is stored at the end."""
        construct = self.b.block.parent_op()
        if not isinstance(construct, acc.ComputeConstruct) or len(self._homes) > 1:
            return False
        array = views.detached(self.b, array)
        if not move_before(construct, array.memref):
            return False
        name_value(array.memref, variable.name)
        self._values[variable] = self._handed_out[variable] = array
        return True

    def load(self, variable: Variable) -> Thing:
        held = self.facts.held[variable]
        assert held.type is not None
        values = [self.b.load(cell) for cell in self._cells_of(variable, held.type)]
        thing = rebuilt(self.b, held.type, iter(values), held.origins)
        if isinstance(thing, View):
            name_value(thing.memref, variable.name)
        return thing

    def widen(self, node: Occurrence, thing: Thing) -> None:
        """Makes its variable's type hold `thing`, which something else stores."""
        self._admit(self.webs.assigned[node], thing)

    def _admit(self, variable: Variable, thing: Thing) -> Type:
        b, held = self.b, self.facts.held[variable]
        types = held.types | {held_type(b, thing)}
        is_result = variable is self.facts.result
        type = joined(b, types, "what this function returns" if is_result else f"'{variable.name}'")
        origins = held.origins | origins_of(thing)
        if (type, origins) != (held.type, held.origins):
            self.facts.has_grown = True
            self.facts.is_stale |= self._cells.pop(variable, None) is not None
        held.types, held.type, held.origins = types, type, origins
        return type

    def is_shared(self, node: Occurrence) -> bool:
        """Whether the variable that it assigns outlives the innermost directive around here."""
        return self._outlives(self.webs.assigned[node])

    def _outlives(self, variable: Variable) -> bool:
        return bool(self._homes) and (next(reversed(self._homes)), "body") not in variable.suites

    def store(self, variable: Variable, thing: Thing) -> None:
        b, type = self.b, self._admit(variable, thing)
        if self._outlives(variable) and any(isinstance(each, Array) for each in leaves(type)):
            raise b.error(
                f"'{variable.name}' is used outside this directive's code, so it cannot become "
                "another array here",
                f"assign to its elements, {variable.name}[...] = ..., or do this outside",
            )
        for value, cell in zip(
            flattened(b, thing, type), self._cells_of(variable, type), strict=True
        ):
            b.store(value, cell)
        if variable.may_be_unbound:
            b.store(1, self._flag(variable))

    def cell_of(self, node: ast.Name) -> tuple[SSAValue, Number] | None:
        """Where a number is kept that a clause names, or that is assigned at several places."""
        variable = self.webs.read.get(node) or self.webs.assigned.get(node)
        type = self.facts.held[variable].type if variable else None
        if variable is None or not isinstance(type, Number):
            return None
        return self._cells_of(variable, type)[0], type

    def _cells_of(self, variable: Variable, type: Type) -> list[SSAValue]:
        if variable not in self._cells:
            self._cells[variable] = [self._allocate(variable, each) for each in ir_types(type)]
        return self._cells[variable]

    def _flag(self, variable: Variable) -> SSAValue:
        if variable not in self._flags:
            flag = self._flags[variable] = self._allocate(variable, i1)
            assert isinstance(flag.owner, Operation)
            Builder.after(flag.owner).store(0, flag)
        return self._flags[variable]

    def _allocate(self, variable: Variable, type: Attribute) -> SSAValue:
        """In the innermost directive that it does not leave, so each iteration has its own."""
        around = (
            self._homes[x] for x, part in variable.suites if x in self._homes and part == "body"
        )
        home = [self.b.entry, *around][-1]
        cell = Builder(home, home.first_op, self.b.location).alloca(memref_of(type)).ssa
        name_value(cell, variable.name)
        return cell

    @contextmanager
    def on_device(self, node: ast.stmt) -> Generator[None]:
        """While the body of a compute construct or a loop directive is built."""
        outer, self._homes = self._homes, {**self._homes, node: self.b.block}
        try:
            yield
        finally:
            self._homes = outer

    @contextmanager
    def read_ahead(self, body: Sequence[ast.stmt], *, for_device: bool) -> Generator[None]:
        """Around a directive. Loads here what its code only reads, so that it sees one value, and
        the arrays that a compute construct starts with."""
        assigned, loaded = self.webs.assigned_by(body), dict[Variable, Thing]()
        for variable in self.webs.used_by(body):
            type = self.facts.held[variable].type
            is_fixed = variable not in assigned or (for_device and isinstance(type, Array))
            is_mapped = variable.is_in_clause and isinstance(type, Number)
            if type and is_fixed and not is_mapped and variable not in self._values:
                loaded[variable] = self.load(variable)
        self._values |= loaded
        outer, self._handed_out = self._handed_out, {**self._handed_out}
        try:
            yield
        finally:
            own = {x: array for x, array in self._handed_out.items() if x not in outer}
            self._handed_out = outer
            for variable in loaded | own:
                del self._values[variable]
        for variable, array in own.items():
            self.store(variable, views.whole(self.b, array.memref, array.dtype, array.origins))

    def is_number(self, variable: Variable) -> bool:
        is_bound = isinstance(self._values.get(variable), Scalar)
        return is_bound or isinstance(self.facts.held[variable].type, Number)


def name_value(value: SSAValue, name: str) -> None:
    """The first name stays."""
    if value.name_hint is None and SSAValue.is_valid_name(name):
        value.name_hint = name
    if isinstance(value.owner, Operation) and acc.variable_name(value) is None:
        acc.set_variable_name(value.owner, name)
