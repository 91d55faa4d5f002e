"""Which ops must have run before another, and which must run after it.

Both classes look at a region only when first asked about it, and keep what they find: make a new
one after moving ops or changing branches.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from xdsl.ir import Block, BlockArgument, Operation, OpResult, Region, SSAValue

Node = TypeVar("Node", bound=Hashable)


def successors(block: Block) -> Sequence[Block]:
    return block.last_op.successors if block.last_op else ()


def postorder(root: Node, edges: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The nodes that `root` reaches, each after those that it was the first to reach."""
    order: list[Node] = []
    seen = {root}
    path = [(root, iter(edges(root)))]
    while path:
        node, rest = path[-1]
        for following in rest:
            if following not in seen:
                seen.add(following)
                path.append((following, iter(edges(following))))
                break
        else:
            order.append(node)
            path.pop()
    return order


class DominatorTree(Generic[Node]):
    """The dominators of any graph, by the iteration of Cooper, Harvey and Kennedy."""

    def __init__(self, root: Node, edges: Callable[[Node], Iterable[Node]]) -> None:
        self.order = postorder(root, edges)[::-1]
        """The reachable nodes, each before those that it dominates."""
        self.parent = _immediate_dominators(self.order, edges)
        """The immediate dominator of each reachable node but the root."""
        self.children: dict[Node, list[Node]] = {node: [] for node in self.order}
        for node, parent in self.parent.items():
            self.children[parent].append(node)
        self._span: dict[Node, range] = {}
        for last, node in enumerate(postorder(root, self.children.__getitem__)):
            first = min((self._span[child].start for child in self.children[node]), default=last)
            self._span[node] = range(first, last + 1)

    def reaches(self, node: Node) -> bool:
        return node in self._span

    def dominates(self, a: Node, b: Node) -> bool:
        """Whether every path from the root to `b` meets `a`; so it does if there is no path."""
        return not self.reaches(b) or self._span[b][-1] in self._span.get(a, ())


def _immediate_dominators(
    order: Sequence[Node], edges: Callable[[Node], Iterable[Node]]
) -> dict[Node, Node]:
    number = {node: index for index, node in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for index, node in enumerate(order):
        for following in edges(node):
            predecessors[number[following]].append(index)
    parent = {0: 0}
    changed = True
    while changed:
        changed = False
        for index in range(1, len(order)):
            # From the deepest up, so that many branches to one block share a single climb.
            common, *others = (each for each in reversed(predecessors[index]) if each in parent)
            for other in others:
                while other != common:
                    common, other = min(common, other), parent[max(common, other)]
            changed |= parent.get(index) != common
            parent[index] = common
    return {order[index]: order[parent[index]] for index in range(1, len(order))}


class _Order:
    def __init__(self) -> None:
        self._positions: dict[Operation, int] = {}

    def _position(self, op: Operation) -> int:
        if op not in self._positions:
            assert op.parent is not None
            self._positions.update((each, index) for index, each in enumerate(op.parent.ops))
        return self._positions[op]


def _ancestor_in(region: Region | None, op: Operation | None) -> Operation | None:
    """`op`, or the op around it, that is directly in `region`."""
    while op is not None and op.parent_region() is not region:
        op = op.parent_op()
    return op


class Dominance(_Order):
    """Answers "has `a` run on every path that reaches `b`?" across blocks and nested regions."""

    def __init__(self) -> None:
        super().__init__()
        self._trees: dict[Region, DominatorTree[Block]] = {}

    def tree(self, region: Region) -> DominatorTree[Block]:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region.blocks[0], successors)
        return self._trees[region]

    def block_dominates(self, a: Block, b: Block) -> bool:
        """For two blocks of one region."""
        return a is b or (a.parent is not None and self.tree(a.parent).dominates(a, b))

    def dominates(self, a: Operation, b: Operation) -> bool:
        """An op dominates itself and the ops inside it."""
        return self._compare(a, b, enclosing=True)

    def is_available(self, value: SSAValue, at: Operation) -> bool:
        """Whether `at` may use `value`, as far as the order of execution goes."""
        if isinstance(value, OpResult):
            return self._compare(value.op, at, enclosing=False)
        if not isinstance(value, BlockArgument):
            return False
        user = _ancestor_in(value.block.parent, at)
        return bool(user and user.parent and self.block_dominates(value.block, user.parent))

    def _compare(self, a: Operation, b: Operation, *, enclosing: bool) -> bool:
        other = _ancestor_in(a.parent_region(), b)
        if other is a:
            return enclosing
        if other is None or other.parent is None or a.parent is None:
            return False
        if other.parent is a.parent:
            return self._position(a) < self._position(other)
        return self.block_dominates(a.parent, other.parent)


class PostDominance(_Order):
    """Answers "does `a` run on every path that leaves `b`?" across blocks and nested regions."""

    def __init__(self) -> None:
        super().__init__()
        self._trees: dict[Region, DominatorTree[Block | None]] = {}

    def tree(self, region: Region) -> DominatorTree[Block | None]:
        """Its root, `None`, is the way out of the region."""
        if region not in self._trees:
            sources: dict[Block | None, list[Block | None]] = {None: []}
            for block in region.blocks:
                for target in successors(block) or (None,):
                    sources.setdefault(target, []).append(block)
            self._trees[region] = DominatorTree(None, lambda node: sources.get(node, ()))
        return self._trees[region]

    def post_dominates(self, a: Operation, b: Operation) -> bool:
        """An op post-dominates itself and the ops inside it, but none that never finishes."""
        region = a.parent_region()
        other = _ancestor_in(region, b)
        if region is None or other is None:
            return other is a
        if other.parent is a.parent:
            return self._position(a) >= self._position(other)
        tree = self.tree(region)
        return tree.reaches(other.parent) and tree.dominates(a.parent, other.parent)
