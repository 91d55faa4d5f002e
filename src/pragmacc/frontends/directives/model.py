"""A directive as the user wrote it, in no particular language.

The classes are generic in what a variable and an expression are. A front end parses into its own
syntax, calls `check`, and then `evaluated` to get the `Variable`s and numbers that become IR.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from xdsl.ir import Attribute, SSAValue

from pragmacc.diagnostics import Position

V = TypeVar("V")
X = TypeVar("X")
Number = SSAValue | int

STAR = -1
"""The value of `*` in `tile(*)` and `gang(static: *)`."""


@dataclass(frozen=True)
class Section:
    """`length` elements of one dimension, from index `first`."""

    first: Number
    length: Number
    stride: Number | None = None
    """In bytes. A memref knows its own."""


@dataclass(frozen=True)
class Variable:
    """What a data, `private` or `reduction` clause names."""

    name: str
    reference: SSAValue
    """A memref or a pointer. The code inside the construct goes on using this same value."""
    position: Position | None = None
    sections: tuple[Section, ...] = ()
    """Outermost dimension first."""
    pointee: Attribute | None = None
    """What a pointer points at; with sections, one element."""
    holder: SSAValue | None = None
    """The address of the pointer, if its copy on the device is to be attached."""
    unsigned: bool = False
    implicit: bool = False
    """The front end added it, so a mapping of a part of it will do."""


@dataclass(frozen=True)
class Argument(Generic[X]):
    value: X
    label: str = ""
    """As `dim` in `gang(dim: 2)`."""


@dataclass(frozen=True)
class Clause(Generic[V, X]):
    """`name` is a key of `CLAUSES`. A `device_type` governs the clauses after it."""

    name: str
    position: Position | None = None
    variables: tuple[V, ...] = ()
    arguments: tuple[Argument[X], ...] = ()
    words: tuple[str, ...] = ()
    """Modifiers, a reduction's operator, the argument of `default` or `bind`, or device types."""

    def argument(self, *labels: str) -> X | None:
        """The first with one of these labels; by default, the first with none."""
        return next((x.value for x in self.arguments if x.label in (labels or ("",))), None)


@dataclass(frozen=True)
class Directive(Generic[V, X]):
    """`name` is a key of `DIRECTIVES`. `wait(1)` and `cache(a)` have a clause of their own name."""

    name: str
    position: Position | None = None
    clauses: tuple[Clause[V, X], ...] = ()

    def all(self, *names: str) -> list[Clause[V, X]]:
        return [clause for clause in self.clauses if clause.name in names]

    def get(self, name: str) -> Clause[V, X] | None:
        return next(iter(self.all(name)), None)

    def with_clauses(self, clauses: Iterable[Clause[V, X]]) -> Directive[V, X]:
        return replace(self, clauses=tuple(clauses))

    def evaluated(
        self,
        variables: Callable[[Clause[V, X], V], Iterable[Variable]],
        value: Callable[[Clause[V, X], X], Number],
    ) -> Evaluated:
        """Each variable may become several, or none where the front end sees to it itself."""
        clauses = [
            Clause(
                clause.name,
                clause.position,
                tuple(new for each in clause.variables for new in variables(clause, each)),
                tuple(Argument(value(clause, x.value), x.label) for x in clause.arguments),
                clause.words,
            )
            for clause in self.clauses
        ]
        return Directive(self.name, self.position, tuple(clauses))


EvaluatedClause = Clause[Variable, Number]
Evaluated = Directive[Variable, Number]
