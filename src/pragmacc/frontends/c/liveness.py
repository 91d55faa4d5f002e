"""Whether a C function may go on to read a scalar. In doubt, it may.

The IR of a construct holds nothing of the function around it, so this cannot be left to a pass.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import cache

from pragmacc.frontends.c.effects import Changes, exits
from pragmacc.frontends.c.tree import LOOPS, Kind, Node, Symbol


class _First(Enum):
    """What a statement does with a variable's earlier value."""

    READS = auto()
    OVERWRITES = auto()
    NEITHER = auto()


class Liveness:
    def __init__(self, function: Node, changes: Changes) -> None:
        self.changes = changes
        self.gotos = [node for node in function.walk() if node.kind is Kind.GOTO]
        self._mentions: defaultdict[Symbol, list[int]] = defaultdict(list)
        for node in function.walk():
            if node.kind is Kind.NAME and node.symbol:
                self._mentions[node.symbol].append(node.facts.start)
        for offsets in self._mentions.values():
            offsets.sort()
        self._jumps = cache(lambda node: any(exits(node)))  # pyright: ignore[reportUnknownLambdaType, reportUnknownArgumentType]
        self._first = cache(self._find_first)

    def is_read_by(self, statement: Node, symbol: Symbol) -> bool:
        """Whether the value from before the statement matters in it."""
        return bool(self.gotos) or self._first(statement, symbol) is _First.READS

    def is_read_after(self, statement: Node, symbol: Symbol) -> bool:
        if symbol.is_static or symbol in self.changes.addressed:
            return True
        if self.gotos:
            return self._count(statement, symbol) < len(self._mentions[symbol])
        has_jumped = False
        for parent in statement.ancestors():
            later = parent.children[parent.children.index(statement) + 1 :]
            if parent.kind is Kind.BLOCK:
                for each in later:
                    if (first := self._first(each, symbol)) is _First.READS:
                        return True
                    if first is _First.OVERWRITES and not has_jumped:
                        return False
                    has_jumped = has_jumped or self._jumps(each)
                    if first is _First.OVERWRITES:
                        break
            elif parent.kind in LOOPS:
                if self._maybe(parent.children[parent.kind is Kind.FOR :], symbol) is _First.READS:
                    return True
            elif parent.kind not in (
                Kind.IF,
                Kind.SWITCH,
                Kind.CASE,
                Kind.DIRECTIVE,
                Kind.FUNCTION,
            ):
                return True
            if parent.facts.start <= symbol.offset < parent.facts.end:
                return False
            statement = parent
        return False

    def _count(self, node: Node, symbol: Symbol) -> int:
        offsets = self._mentions[symbol]
        return bisect_left(offsets, node.facts.end) - bisect_left(offsets, node.facts.start)

    def _find_first(self, node: Node, symbol: Symbol) -> _First:
        if node.kind is Kind.NOTHING or not self._count(node, symbol):
            return _First.NEITHER
        match node.kind:
            case Kind.ASSIGN if node.word == "=" and node[0].symbol is symbol:
                return self._in_order([node[1]], symbol, then=_First.OVERWRITES)
            case Kind.BINARY if node.word == ",":
                return self._in_order(node.children, symbol)
            case Kind.BLOCK if not (node.parent and node.parent.kind is Kind.SWITCH):
                return self._in_order(node.children, symbol)
            case Kind.FOR:
                return self._in_order(
                    node.children[:2], symbol, self._maybe(node.children[2:], symbol)
                )
            case Kind.IF if len(node.children) == 3 and not self._count(node[0], symbol):
                arms = {self._first(each, symbol) for each in node.children[1:]}
                return arms.pop() if len(arms) == 1 else self._maybe(node.children, symbol)
            case Kind.IF | Kind.WHILE | Kind.DO:
                return self._maybe(node.children, symbol)
            case Kind.DIRECTIVE if node.pragma:
                private = [
                    x.base.node for y in node.pragma.directive.all("private") for x in y.variables
                ]
                is_private = any(each.symbol is symbol for each in private)
                return _First.NEITHER if is_private else self._maybe(node.children, symbol)
            case _:
                return _First.READS

    def _in_order(self, nodes: list[Node], symbol: Symbol, then: _First = _First.NEITHER) -> _First:
        for index, node in enumerate(nodes):
            if (first := self._first(node, symbol)) is not _First.NEITHER:
                may_be_skipped = first is _First.OVERWRITES and any(map(self._jumps, nodes[:index]))
                return _First.NEITHER if may_be_skipped else first
        return then

    def _maybe(self, nodes: Iterable[Node], symbol: Symbol) -> _First:
        reads = any(self._first(each, symbol) is _First.READS for each in nodes)
        return _First.READS if reads else _First.NEITHER
