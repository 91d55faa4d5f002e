"""Recognizes a `for` loop in the canonical form of OpenACC 3.3, section 2.9."""

from dataclasses import dataclass

from pragmacc.diagnostics import Rejected, note
from pragmacc.frontends.c.tree import Kind, Node, Symbol
from pragmacc.frontends.c.types import Array, Int, Pointer

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


@dataclass(frozen=True)
class Header:
    """`for (variable = first; variable relation bound; variable += sign * amount)`."""

    variable: Symbol
    target: Node
    """The declaration of the variable, or its name where it is first set."""
    first: Node
    relation: str
    bound: Node
    """With the type in which the comparison is made."""
    sign: int
    amount: Node | None
    """None for one."""

    @property
    def step(self) -> int | None:
        known = self.amount.constant() if self.amount else 1
        return self.sign * known if isinstance(known, int) else None

    @property
    def rises(self) -> bool:
        return self.relation.startswith("<") or (self.relation == "!=" and self.step == 1)

    @property
    def is_inclusive(self) -> bool:
        return self.relation in ("<=", ">=")


def _not_canonical(node: Node, reason: str) -> Rejected:
    advice = note("write it as for (i = first; i < bound; i += step), or give it the seq clause")
    return node.error(f"this loop is not canonical: {reason}", advice)


def header_of(loop: Node) -> Header:
    """Raises for any other loop."""
    if loop.kind is not Kind.FOR:
        raise loop.error("expected a 'for' loop")
    start, test, next, _ = loop.children
    if start.kind is Kind.DECLARATIONS and len(start.children) == 1 and start[0].word:
        target, first = start[0], start[0][-1]
    elif start.kind is Kind.ASSIGN and start.word == "=" and start[0].variable:
        target, first = start.children
    else:
        raise _not_canonical(start, "it must begin by setting one variable")
    variable = target.symbol
    assert variable is not None
    if not isinstance(variable.type, Int | Pointer) or (variable.type.size or 0) > 8:
        raise _not_canonical(target, f"'{variable.name}' must be an integer or a pointer")
    header = Header(variable, target, first, *_test(test, variable), *_increment(next, variable))
    for part in filter(None, (header.bound, header.amount)):
        if any(each.symbol is variable for each in part.walk()):
            raise _not_canonical(part, f"this depends on '{variable.name}'")
        if not isinstance(part.type, Int | Pointer | Array):
            raise _not_canonical(part, "this is not an integer")
    step = header.step
    if header.relation == "!=" and step not in (1, -1):
        raise _not_canonical(next, "with '!=' the step must be one")
    if step is not None and (step == 0 or (step > 0) != header.rises):
        raise _not_canonical(next, f"'{variable.name}' does not move towards its bound")
    return header


def _test(test: Node, variable: Symbol) -> tuple[str, Node]:
    if test.kind is Kind.BINARY and test.word in _MIRRORED:
        if test[0].variable is variable:
            return test.word, test[1]
        if test[1].variable is variable:
            return _MIRRORED[test.word], test[0]
    raise _not_canonical(test, f"it must compare '{variable.name}' with a bound")


def _increment(next: Node, variable: Symbol) -> tuple[int, Node | None]:
    if next.kind is Kind.ASSIGN and next[0].variable is variable:
        if len(next.children) == 1:
            return (1 if "+" in next.word else -1), None
        if next.word in ("+=", "-="):
            return (1 if next.word == "+=" else -1), next[1].bare
        sum = next[1].bare
        if next.word == "=" and sum.kind is Kind.BINARY and sum.word in ("+", "-"):
            if sum[0].variable is variable:
                return (1 if sum.word == "+" else -1), sum[1].bare
            if sum[1].variable is variable and sum.word == "+":
                return 1, sum[0].bare
    raise _not_canonical(next, f"it must add a step to '{variable.name}', or take one away")
