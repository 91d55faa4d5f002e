"""The syntax tree of a C function, with its types, as the rest of the front end reads it.

Parentheses are gone, each implicit conversion is a `CONVERT`, and a `FOR` always has four children.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from pragmacc.diagnostics import Diagnostic, Position, Rejected, error
from pragmacc.frontends.c.types import Type

if TYPE_CHECKING:
    from pragmacc.frontends.c.pragmas import Pragma


class Kind(Enum):
    LITERAL = auto()
    """A number, or whatever else only the compiler can work out, such as `offsetof`."""
    IMAGINARY = auto()
    STRING = auto()
    NAME = auto()
    MEMBER = auto()
    SUBSCRIPT = auto()
    CALL = auto()
    UNARY = auto()
    BINARY = auto()
    ASSIGN = auto()
    """Its operator is `=`, `+=` and so on, or `++x`, `x++`, `--x` or `x--` with one child."""
    CHOICE = auto()
    """`a ? b : c`, or with two children `a ?: c`."""
    CONVERT = auto()
    CAST = auto()
    SIZEOF = auto()
    COMPOUND_LITERAL = auto()
    LIST = auto()
    DESIGNATED = auto()
    """Its children are the designators, then the value."""
    FIELD = auto()
    STATEMENTS = auto()
    """GNU's `({ ... })`."""
    BLOCK = auto()
    DECLARATIONS = auto()
    DECLARATION = auto()
    """Its children are the lengths in its type, innermost first, then any initializer."""
    FUNCTION = auto()
    IF = auto()
    FOR = auto()
    WHILE = auto()
    DO = auto()
    SWITCH = auto()
    CASE = auto()
    LABEL = auto()
    GOTO = auto()
    BREAK = auto()
    CONTINUE = auto()
    RETURN = auto()
    NOTHING = auto()
    DIRECTIVE = auto()
    """Its children are the expressions of its clauses, then its statement if it takes one."""
    OTHER = auto()


LOOPS = (Kind.FOR, Kind.WHILE, Kind.DO)


@dataclass(eq=False)
class Symbol:
    """A variable or a function. All its declarations share one."""

    name: str
    type: Type
    """A parameter's has decayed; a function's is `Void`."""
    offset: int
    """Of the first declaration."""
    is_global: bool = False
    is_external: bool = False
    is_static: bool = False
    """It lasts as long as the program, or as its thread."""
    is_thread_local: bool = False
    is_parameter: bool = False
    is_const: bool = False
    is_restrict: bool = False
    register: int | None = None
    """Where a declaration begins that says `register`."""
    extent: int | str | None = None
    """The length that a parameter was declared with, as in `double a[n]`."""


Path = tuple[Symbol, *tuple[str, ...]]
"""A variable, or a member of it: `s->inner.x` is `(s, "inner", "x")`."""


class Facts(Protocol):
    """What only the parser can tell about a node, and is asked for seldom."""

    @cached_property
    def type(self) -> Type: ...
    @cached_property
    def start(self) -> int: ...
    @cached_property
    def end(self) -> int: ...
    @property
    def is_volatile(self) -> bool: ...
    @property
    def text(self) -> str: ...
    @property
    def position(self) -> Position: ...
    def evaluate(self) -> int | float | None: ...


@dataclass(eq=False)
class Node:
    kind: Kind
    facts: Facts = field(repr=False)
    children: list[Node] = field(default_factory=list["Node"])
    word: str = ""
    """An operator, a member's or label's name, a string's literal, or "=" for an initializer."""
    symbol: Symbol | None = None
    pragma: Pragma | None = None
    parent: Node | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for child in self.children:
            child.parent = self

    def __getitem__(self, index: int) -> Node:
        return self.children[index]

    @property
    def type(self) -> Type:
        return self.symbol.type if self.symbol else self.facts.type

    @property
    def position(self) -> Position | None:
        return self.pragma.directive.position if self.pragma else self.facts.position

    @property
    def bare(self) -> Node:
        """Without the implicit conversions around it."""
        return self[0].bare if self.kind is Kind.CONVERT else self

    @property
    def variable(self) -> Symbol | None:
        """The symbol, if this is nothing but a name."""
        return self.bare.symbol if self.bare.kind is Kind.NAME else None

    @property
    def path(self) -> Path | None:
        if symbol := self.variable:
            return (symbol,)
        before = self.bare[0].path if self.bare.kind is Kind.MEMBER else None
        return before and (*before, self.bare.word)

    def walk(self) -> Iterator[Node]:
        """This node and all under it, in the order of the text."""
        pending: list[Node] = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    def ancestors(self) -> Iterator[Node]:
        node = self
        while node := node.parent:
            yield node

    def constant(self) -> int | float | None:
        """Its value, if that is known when compiling and nothing happens on the way."""
        acts = any(each.kind in (Kind.CALL, Kind.ASSIGN, Kind.STATEMENTS) for each in self.walk())
        return None if acts else self.facts.evaluate()

    def matches(self, other: Node) -> bool:
        """Whether the two are the same expression."""
        one, two = self.bare, other.bare
        if (one.kind, one.word, one.symbol) != (two.kind, two.word, two.symbol):
            return False
        if not one.children and not one.symbol:
            return one.facts.text == two.facts.text
        pairs = zip(one.children, two.children, strict=False)
        return len(one.children) == len(two.children) and all(x.matches(y) for x, y in pairs)

    def error(self, message: str, *notes: Diagnostic) -> Rejected:
        return error(self.position, message, *notes)
