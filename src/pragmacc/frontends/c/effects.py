"""What a piece of C may change, and which of its statements jump out of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pragmacc.frontends.c.library import is_pure
from pragmacc.frontends.c.tree import LOOPS, Kind, Node, Symbol
from pragmacc.frontends.c.types import Array, Complex, Float, Int, Pointer, Record, Scalar, Type
from pragmacc.frontends.c.unit import Unit

_ANY = "any"


def _alias_class(type: Type) -> object:
    """An object is only reached through types of its own class, or `_ANY` (C17 6.5)."""
    match type:
        case Int(bits=bits) if bits > 8:
            return bits
        case Float():
            return type
        case Complex(part=part):
            return part
        case _:
            return Pointer if isinstance(type, Pointer) else _ANY


def owner(place: Node) -> Symbol | None:
    """The variable that an lvalue is a part of, unless a pointer leads to it."""
    if place.kind is Kind.NAME:
        return place.symbol
    is_part = place.kind in (Kind.MEMBER, Kind.SUBSCRIPT) or place.word in ("__real__", "__imag__")
    return owner(place[0].bare) if is_part and not isinstance(place[0].bare.type, Pointer) else None


def member_of(access: Node) -> tuple[Type, str]:
    """The structure or union, and the member's name."""
    type = access[0].bare.type
    return type.element if isinstance(type, Pointer | Array) else type, access.word


@dataclass
class Changes:
    variables: set[Symbol] = field(default_factory=set[Symbol])
    """Assigned or reduced, wholly or in part, or their address is taken."""
    addressed: set[Symbol] = field(default_factory=set[Symbol])
    members: set[tuple[Type, str]] = field(default_factory=set[tuple[Type, str]])
    """The members that are assigned or whose address is taken, each as `member_of` has it."""
    memory: set[object] = field(default_factory=set[object])
    """The alias classes of the stores through pointers."""
    stores: dict[Symbol, set[object]] = field(default_factory=dict[Symbol, set[object]])
    """Those of the stores to each variable."""
    shared: set[Symbol] = field(default_factory=set[Symbol])
    """The globals that the functions which it calls use."""


class Effects:
    """Follows calls into the functions that the file defines."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._is_strict = "-fno-strict-aliasing" not in unit.flags
        self._changes: dict[Node, Changes] = {}

    def of(self, root: Node) -> Changes:
        if root not in self._changes:
            changes = self._changes[root] = Changes()
            pending = [root]
            for tree in pending:
                for node in tree.walk():
                    called = self._note(node, changes)
                    pending += [called] if called and called not in pending else []
                    if tree is not root and node.symbol and node.symbol.is_global:
                        changes.shared.add(node.symbol)
        return self._changes[root]

    def of_function(self, function: Node) -> Changes:
        """Without its callees, which may be host code that we cannot parse."""
        if function not in self._changes:
            changes = self._changes[function] = Changes()
            for node in function.walk():
                if node.kind is not Kind.CALL:
                    self._note(node, changes)
        return self._changes[function]

    def _note(self, node: Node, changes: Changes) -> Node | None:
        """Answers with the body that a call runs."""
        if node.kind is Kind.ASSIGN or (node.kind is Kind.UNARY and node.word == "&"):
            target, variable = node[0], owner(node[0])
            changes.variables.update(filter(None, [variable]))
            if node.kind is Kind.UNARY:
                changes.addressed.update(filter(None, [variable]))
            else:
                classes = changes.stores.setdefault(variable, set()) if variable else changes.memory
                classes.add(self._stored_class(target))
            changes.members.update([member_of(target)] if target.kind is Kind.MEMBER else [])
        elif node.pragma:
            reduced = (x for y in node.pragma.directive.all("reduction") for x in y.variables)
            changes.variables.update(
                filter(None, (owner(x.base.node) for x in reduced if not x.ranges))
            )
        elif node.kind is Kind.CALL:
            callee = node[0].variable
            if definition := callee and self._unit.definition(callee):
                return definition[-1]
            if callee is None or not is_pure(callee.name):
                changes.memory.add(_ANY)
        return None

    def _stored_class(self, target: Node) -> object:
        types = (member_of(each)[0] for each in target.walk() if each.kind is Kind.MEMBER)
        may_pun = any(isinstance(each, Record) and each.is_union for each in types)
        return _alias_class(target.type) if self._is_strict and not may_pun else _ANY

    def is_invariant(self, value: Node, loop: Node, is_exposed: Callable[[Symbol], bool]) -> bool:
        """`is_exposed` says of a scalar whether a pointer may lead to it."""
        changes = self.of(loop)

        def is_reachable(variable: Symbol) -> bool:
            return not isinstance(variable.type, Scalar) or is_exposed(variable)

        anywhere = changes.memory.union(*(y for x, y in changes.stores.items() if is_reachable(x)))
        for node in value.walk():
            callee = node[0].variable if node.kind is Kind.CALL else None
            if node.kind in (Kind.ASSIGN, Kind.STATEMENTS, Kind.CALL):
                if not (callee and is_pure(callee.name)):
                    return False
            elif _is_load(node):
                variable, kind = owner(node), _alias_class(node.type)
                stores = (
                    (changes.memory if is_reachable(variable) else ()) if variable else anywhere
                )
                is_hit = stores and (kind == _ANY or kind in stores or _ANY in stores)
                if is_hit or variable in changes.variables or node.facts.is_volatile:
                    return False
        return True


def _is_load(node: Node) -> bool:
    is_lvalue = node.kind in (Kind.NAME, Kind.MEMBER, Kind.SUBSCRIPT)
    is_lvalue |= node.kind is Kind.UNARY and node.word == "*"
    return is_lvalue and isinstance(node.type, Scalar)


def exits(root: Node) -> Iterator[Node]:
    """The `break`, `continue`, `goto` and `return` statements that leave `root`."""
    nodes = list(root.walk())
    labels = {each.word for each in nodes if each.kind is Kind.LABEL}
    for node in nodes:
        if node.kind in (Kind.BREAK, Kind.CONTINUE):
            target = _target(node)
            if target is None or (target is not root and root not in target.ancestors()):
                yield node
        elif node.kind is Kind.RETURN or (node.kind is Kind.GOTO and node.word not in labels):
            yield node


def entries(root: Node, gotos: list[Node]) -> Iterator[Node]:
    """Those of a function's `gotos` that enter `root`, and the cases of a `switch` outside it."""
    nodes = set(root.walk())
    labels = {each.word for each in nodes if each.kind is Kind.LABEL}
    yield from (each for each in gotos if each.word in labels and each not in nodes)
    yield from (each for each in nodes if each.kind is Kind.CASE and _target(each) not in nodes)


def _target(node: Node) -> Node | None:
    kinds = {Kind.BREAK: (*LOOPS, Kind.SWITCH), Kind.CONTINUE: LOOPS, Kind.CASE: (Kind.SWITCH,)}
    return next((each for each in node.ancestors() if each.kind in kinds[node.kind]), None)
