"""Parses `#pragma acc` lines, and writes the C that stands in for each while the file is parsed.

    #pragma acc parallel loop copy(a[0:n])    =>    if (0) { (void)(a); (void)(0); (void)(n); } else

So the C parser gives each expression its type and scope, and finds the directive's statement.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pragmacc.diagnostics import Diagnostic, Position, Rejected, error, note
from pragmacc.frontends.c.source import Source, Token, tokens
from pragmacc.frontends.c.tree import Node
from pragmacc.frontends.c.types import Int, Type
from pragmacc.frontends.directives import (
    DIRECTIVES,
    STAR,
    Argument,
    Clause,
    ClauseRule,
    Directive,
    Takes,
    canonical_name,
    check,
    clause_rule,
    suggestion,
)

LINE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(acc)\b[^\n]*", re.MULTILINE)
_CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass(eq=False)
class Expression:
    text: str
    position: Position | None = None
    known: int | None = None
    type: Type | None = None
    _node: Node | None = None

    @property
    def node(self) -> Node:
        assert self._node is not None
        return self._node

    @property
    def integer_type(self) -> Int:
        if not isinstance(self.type, Int):
            raise error(self.position, f"'{self.text}' is not an integer")
        return self.type

    @staticmethod
    def of(node: Node) -> Expression:
        expression = Expression(node.facts.text, node.position)
        expression.bind(node)
        return expression

    def bind(self, node: Node) -> None:
        self._node, self.type, constant = node, node.type, node.constant()
        self.known = constant if isinstance(constant, int) else None


@dataclass(frozen=True)
class Range:
    """`[first:length]`."""

    first: Expression | None
    length: Expression | None


@dataclass(frozen=True)
class Reference:
    """A variable in a clause: `s.a[0:n]` has the base `s.a` and one range."""

    base: Expression
    ranges: tuple[Range, ...] = ()

    def __str__(self) -> str:
        return self.base.text


Written = Directive[Reference, Expression]
WrittenClause = Clause[Reference, Expression]


@dataclass(eq=False)
class Pragma:
    directive: Written
    stand_in: str = ""
    expressions: dict[int, Expression] = field(default_factory=dict[int, Expression])
    """By their offsets in `stand_in`."""
    function: Expression | None = None
    """What `routine(name)` names."""

    @property
    def name(self) -> str:
        return self.directive.name

    @property
    def has_body(self) -> bool:
        return DIRECTIVES[self.name].has_body


def parse_pragma(source: Source, line: re.Match[str]) -> Pragma:
    return _PragmaParser(source, line).parse()


class _PragmaParser:
    def __init__(self, source: Source, line: re.Match[str]) -> None:
        self.source = source
        self.keyword, *self.rest = tokens(source.text, line.start(1), line.end())
        self.expressions: list[Expression] = []

    def parse(self) -> Pragma:
        first = self.rest[0] if self.rest else self.keyword
        name, function = self._name(), None
        clauses: list[WrittenClause] = []
        if name == "routine" and (inside := self._parentheses()) is not None:
            function = self._expression(inside, first)
        elif name in ("wait", "cache"):
            clauses.append(self._clause(name, first))
        while self.rest:
            if (word := self.rest.pop(0)).text != ",":
                clauses.append(self._clause(name, word))
        directive = Directive(name, self._at(first), tuple(clauses))
        check(directive)
        return self._with_stand_in(Pragma(directive, function=function))

    def _with_stand_in(self, pragma: Pragma) -> Pragma:
        """A declaration can stand both in a function and outside."""
        text, separator, end = "{ ", "; ", "}"
        if pragma.has_body:
            text, end = "if (0) { ", "} else"
        elif pragma.name in ("declare", "routine"):
            text, separator, end = (
                f"enum {{ __pragmacc_{self.keyword.start} = sizeof(",
                ", ",
                "0) };",
            )
        for expression in self.expressions:
            pragma.expressions[len(text)] = expression
            text += f"(void)({expression.text}){separator}"
        pragma.stand_in = text + end
        return pragma

    def _at(self, token: Token) -> Position:
        return self.source.position(token.start)

    def _error(self, token: Token, message: str, *notes: Diagnostic) -> Rejected:
        return error(self._at(token), message, *notes)

    def _name(self) -> str:
        for count in (2, 1):
            if (name := " ".join(each.text for each in self.rest[:count])) in DIRECTIVES:
                del self.rest[: len(name.split())]
                return name
        if not self.rest:
            raise self._error(self.keyword, "expected a directive after 'acc'")
        word = self.rest[0]
        raise self._error(
            word, f"unknown directive '{word.text}'", *suggestion(word.text, DIRECTIVES)
        )

    def _parentheses(self) -> list[Token] | None:
        if not self.rest or self.rest[0].text != "(":
            return None
        end = self._closing(self.rest, 0)
        inside, self.rest = self.rest[1:end], self.rest[end + 1 :]
        return inside

    def _closing(self, items: Sequence[Token], start: int) -> int:
        wanted, index = _CLOSING[items[start].text], start + 1
        while index < len(items) and items[index].text not in _CLOSING.values():
            index = (self._closing(items, index) if items[index].text in _CLOSING else index) + 1
        if index == len(items) or items[index].text != wanted:
            raise self._error(items[start], f"this '{items[start].text}' has no '{wanted}'")
        return index

    def _outermost(self, items: Sequence[Token]) -> Iterator[int]:
        """The indices of the tokens that are in no brackets, and of the opening brackets."""
        index = 0
        while index < len(items):
            yield index
            index = (self._closing(items, index) if items[index].text in _CLOSING else index) + 1

    def _split(self, items: Sequence[Token], separator: str) -> list[list[Token]]:
        """The colon of a `?` separates nothing."""
        cuts, questions = [-1], 0
        for index in self._outermost(items):
            word = items[index].text
            if word == "?" or (word == ":" and questions):
                questions += 1 if word == "?" else -1
            elif word == separator:
                cuts.append(index)
        return [list(items[x + 1 : y]) for x, y in zip(cuts, [*cuts[1:], None], strict=True)]

    def _expression(self, items: Sequence[Token], near: Token) -> Expression:
        if not items:
            raise self._error(near, "expected an expression")
        text = self.source.text[items[0].start : items[-1].end]
        self.expressions.append(Expression(text, self._at(items[0])))
        return self.expressions[-1]

    def _clause(self, directive: str, word: Token) -> WrittenClause:
        if not word.text.isidentifier():
            raise self._error(word, f"expected a clause, not '{word.text}'")
        name, at = canonical_name(directive, word.text), self._at(word)
        rule, inside = clause_rule(directive, name, at), self._parentheses()
        if inside is None:
            return Clause(name, at)
        if rule.takes is Takes.WORDS:
            words = ("".join(x.text for x in each) for each in self._split(inside, ","))
            plain = (
                x.strip('"') if name == "bind" else x.removeprefix("acc_device_") for x in words
            )
            return Clause(name, at, words=tuple(plain))
        if rule.takes is not Takes.VARIABLES:
            return Clause(name, at, arguments=tuple(self._arguments(name, rule, inside, word)))
        *before, items = self._split(inside, ":")
        modifiers = tuple(x.text for each in before for x in each if x.text != ",")
        if name == "reduction" and modifiers == ("-",):  # From OpenMP: the parts are added.
            modifiers = ("+",)
        variables = [self._reference(each, word) for each in self._split(items, ",") if items]
        return Clause(name, at, tuple(variables), words=modifiers)

    def _arguments(
        self, name: str, rule: ClauseRule, inside: Sequence[Token], near: Token
    ) -> Iterator[Argument[Expression]]:
        """`devnum: 1: queues: 2, 3` is three."""
        for item in self._split(inside, ","):
            parts = self._split(item, ":")
            while parts:
                is_label = len(parts) > 1 and len(parts[0]) == 1
                is_label &= name != "wait" or any(x.text in rule.labels for x in parts[0])
                label = parts.pop(0)[0].text if is_label else ""
                value = parts.pop(0)
                if [x.text for x in value] == ["*"] and (name == "tile" or label == "static"):
                    yield Argument(Expression("*", known=STAR), label)
                else:
                    yield Argument(self._expression(value, near), label)
                if parts and label != "devnum":
                    raise self._error(near, f"unexpected ':' in '{name}'")

    def _reference(self, items: Sequence[Token], near: Token) -> Reference:
        subscripts = {
            index: self._split(items[index + 1 : self._closing(items, index)], ":")
            for index in self._outermost(items)
            if items[index].text == "["
        }
        start = next((index for index, x in subscripts.items() if len(x) > 1), len(items))
        base, ranges = self._expression(items[:start], near), list[Range]()
        for index in (each for each in self._outermost(items) if each >= start):
            token, parts = items[index], subscripts.get(index, [])
            if not parts:
                advice = note("name the section, and the members of each element in a loop")
                raise self._error(token, "only subscripts can follow an array section", advice)
            if len(parts) > 2:
                raise self._error(token, "a section is [first:length], and has no stride")
            if len(parts) == 1:
                ranges.append(Range(self._expression(parts[0], token), Expression("1", known=1)))
            else:
                ranges.append(Range(*(self._expression(x, token) if x else None for x in parts)))
        return Reference(base, tuple(ranges))
