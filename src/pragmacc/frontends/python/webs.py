"""Splits a function's names into variables.

Assignments to one name are the same variable only if a read may see either of them. So the `i` of
two loops is two variables, a temporary of a parallel loop belongs to that loop, and `x = x * 0.5`
may change the type of a parameter.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import takewhile

Occurrence = ast.Name | ast.arg
Suites = tuple[tuple[ast.stmt, str], ...]
"""The lists of statements around a node, outermost first, each as an owner and its field."""

_Reaching = Mapping[str, frozenset[Occurrence | None]]
"""The assignments whose value each name may have. None stands for no value."""
_UNBOUND = frozenset([None])
_SKIPPED = ast.Name("")
"""Stands for no value too, but only because a `for` loop did not run at all."""

_VARIABLE_CLAUSES = {
    *("copy", "copyin", "copyout", "create", "no_create", "present", "delete"),
    *("private", "firstprivate", "reduction", "self", "self_", "host", "device"),
}


@dataclass(eq=False)
class Variable:
    name: str
    assignments: list[Occurrence] = field(default_factory=list[Occurrence])
    suites: Suites = ()
    """Those around all its occurrences. It holds no value from one run of them to the next."""
    may_be_unbound: bool = False
    is_steady: bool = False
    """It is assigned at one place, which comes before all its reads and in a suite around them."""
    is_in_clause: bool = False


class Webs:
    """`decided` has the tests that are constant. `in_place` has the augmented assignments that
    change an array, and so assign nothing to its name."""

    def __init__(
        self,
        tree: ast.FunctionDef,
        parameters: Sequence[ast.arg],
        decided: Mapping[ast.If, bool],
        in_place: Set[ast.AugAssign],
    ) -> None:
        self._decided, self._in_place = decided, in_place
        self.reaching: dict[ast.Name, set[Occurrence | None]] = defaultdict(set)
        """For each read of a local, the assignments that it may see."""
        self._assignments: dict[Occurrence, Suites] = {}
        self._reads: dict[ast.Name, Suites] = {}
        self._clauses: dict[ast.Name, ast.stmt] = {}
        """Each variable in a clause, with the code that the clause bears on."""
        self._unsteady: set[Occurrence] = set()
        self._jumps: dict[type, list[_Reaching | None]] = defaultdict(list)
        self._tree, self._suites = tree, Suites()
        stored = (x for x in _names(tree.body) if not isinstance(x.ctx, ast.Load))
        self.locals = {*(each.arg for each in parameters), *(each.id for each in stored)}
        state: _Reaching = {}
        for parameter in parameters:
            state = self._assign(parameter, state)
        self._run(tree.body, state)
        self.assigned, self.read = self._variables()

    # Reaching assignments

    def _run(self, body: Sequence[ast.stmt], state: _Reaching | None) -> _Reaching | None:
        """None stands for a place that is not reached."""
        for statement in body:
            if state is not None:
                state = self._statement(statement, state)
        return state

    def _suite(self, owner: ast.stmt, name: str, state: _Reaching | None) -> _Reaching | None:
        self._suites = (*self._suites, (owner, name))
        if isinstance(owner, ast.For) and name == "body" and state is not None:
            state = self._visit(owner.target, state)
        state = self._run(getattr(owner, name), state)
        self._suites = self._suites[:-1]
        return state

    def _statement(self, node: ast.stmt, state: _Reaching) -> _Reaching | None:
        match node:
            case ast.If():
                state = self._visit(node.test, state)
                if node in self._decided:
                    return self._run(node.body if self._decided[node] else node.orelse, state)
                return _merge(self._suite(node, name, state) for name in ("body", "orelse"))
            case ast.For() | ast.While():
                return self._loop(node, state)
            case ast.With():
                for item in node.items:
                    state = self._header(item.context_expr, node, state)
                return self._suite(node, "body", state)
            case ast.Expr():
                return self._header(node.value, self._tree, state)
            case ast.Assign(targets, value):
                return self._visit_all([value, *targets], state)
            case ast.AnnAssign(target, _, value):
                return self._visit_all([value, target], state) if value else state
            case ast.AugAssign(ast.Name() as target, _, value):
                state = self._visit(value, self._read(target, state))
                return state if node in self._in_place else self._assign(target, state)
            case ast.Break() | ast.Continue() | ast.Return() | ast.Raise():
                self._jumps[type(node)].append(self._visit(node, state))
                return None
            case _:
                return self._visit(node, state)

    def _loop(self, node: ast.For | ast.While, state: _Reaching) -> _Reaching | None:
        outer, self._jumps = self._jumps, defaultdict[type, list[_Reaching | None]](list)
        start = self._header(node.iter, node, state) if isinstance(node, ast.For) else state
        while True:
            tested = self._visit(node.test, start) if isinstance(node, ast.While) else start
            ended = _merge([self._suite(node, "body", tested), *self._jumps[ast.Continue]])
            again = _merge([start, ended])
            if again is None or again == start:
                break
            start = again
        if isinstance(node, ast.For) and ended is not None:
            tested = {
                name: seen - _UNBOUND | {_SKIPPED}
                if None in seen and None not in ended.get(name, _UNBOUND)
                else seen
                for name, seen in tested.items()
            }
        breaks, self._jumps = self._jumps[ast.Break], outer
        return _merge([self._suite(node, "orelse", None if is_endless(node) else tested), *breaks])

    def _header(self, node: ast.expr, reach: ast.stmt, state: _Reaching) -> _Reaching:
        for keyword in node.keywords if isinstance(node, ast.Call) else ():
            if keyword.arg in _VARIABLE_CLAUSES:
                self._clauses.update(dict.fromkeys(_bare_names(keyword.value), reach))
        return self._visit(node, state)

    def _visit_all(self, nodes: Iterable[ast.AST], state: _Reaching) -> _Reaching:
        for node in nodes:
            state = self._visit(node, state)
        return state

    def _visit(self, node: ast.AST, state: _Reaching) -> _Reaching:
        match node:
            case ast.Name(_, ast.Load()):
                return self._read(node, state)
            case ast.Name():
                return self._assign(node, state)
            case ast.NamedExpr(target, value):
                self._unsteady.add(target)
                return self._assign(target, self._visit(value, state))
            case ast.BoolOp() | ast.IfExp():
                first, *others = (x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))
                state = self._visit(first, state)
                for each in others:
                    state = _merge([state, self._visit(each, state)]) or state
                return state
            case ast.comprehension():
                return self._visit_all([node.iter, *node.ifs], state)
            case _:
                return self._visit_all(ast.iter_child_nodes(node), state)

    def _read(self, node: ast.Name, state: _Reaching) -> _Reaching:
        if node.id in self.locals:
            self._reads[node] = self._suites
            self.reaching[node] |= state.get(node.id, _UNBOUND)
        return state

    def _assign(self, node: Occurrence, state: _Reaching) -> _Reaching:
        self._assignments[node] = self._suites
        return {**state, _name_of(node): frozenset([node])}

    # Variables

    def _variables(self) -> tuple[dict[Occurrence, Variable], dict[ast.Name, Variable]]:
        """By assignment, and by read. A read that no assignment reaches has none."""
        assigned = {each: Variable(_name_of(each), [each]) for each in self._assignments}
        read: dict[ast.Name, Occurrence] = {}
        for node, seen in self.reaching.items():
            if node in self._clauses:
                inside = (x for x in _names([self._clauses[node]]) if x.id == node.id)
                seen = {*seen, *(x for x in inside if x in assigned)}
            for each in filter(None, seen - {_SKIPPED}):
                kept, merged = assigned[read.setdefault(node, each)], assigned[each]
                if kept is not merged:
                    kept.assignments += merged.assignments
                    assigned.update(dict.fromkeys(merged.assignments, kept))
        around = {
            each: [self._assignments[x] for x in each.assignments] for each in assigned.values()
        }
        for node, assignment in read.items():
            variable = assigned[assignment]
            around[variable].append(self._reads[node])
            if node in self._clauses:
                variable.is_in_clause = True
            elif not self.reaching[node].isdisjoint((None, _SKIPPED)):
                variable.may_be_unbound = True
                around[variable] += [()] * (None in self.reaching[node])
        for variable, places in around.items():
            first, *others = variable.assignments
            variable.suites = _common(places)
            is_alone = not (others or variable.may_be_unbound or first in self._unsteady)
            variable.is_steady = is_alone and variable.suites == places[0]
        return assigned, {node: assigned[each] for node, each in read.items()}

    def reads_after(self, statement: ast.stmt, name: str) -> Iterator[ast.Name]:
        """The reads outside a statement that may see what it assigns to a name."""
        inside = {each for each in _names([statement]) if each.id == name}
        for node, seen in self.reaching.items():
            if node not in inside and node not in self._clauses and not inside.isdisjoint(seen):
                yield node

    def used_by(self, body: Sequence[ast.stmt]) -> dict[Variable, ast.Name]:
        """The variables from outside that this code reads, each with its first read."""
        inside = dict.fromkeys(_names(body))
        first = {self.read[each]: each for each in reversed(inside) if each in self.read}
        return {x: first[x] for x in reversed(first) if not inside.keys() >= set(x.assignments)}

    def assigned_by(self, body: Sequence[ast.stmt]) -> set[Variable]:
        return {self.assigned[each] for each in _names(body) if each in self.assigned}


def is_endless(loop: ast.For | ast.While) -> bool:
    test = loop.test if isinstance(loop, ast.While) else None
    return isinstance(test, ast.Constant) and bool(test.value)


def _name_of(node: Occurrence) -> str:
    return node.id if isinstance(node, ast.Name) else node.arg


def _names(nodes: Iterable[ast.AST]) -> Iterator[ast.Name]:
    """Without the targets of generator expressions, which are not the function's."""
    for node in nodes:
        if isinstance(node, ast.Name):
            yield node
        elif isinstance(node, ast.comprehension):
            yield from _names([node.iter, *node.ifs])
        else:
            yield from _names(ast.iter_child_nodes(node))


def _bare_names(node: ast.expr) -> Iterator[ast.Name]:
    match node:
        case ast.Name():
            yield node
        case ast.Tuple(items) | ast.List(items) | ast.Dict(_, items):
            for item in items:
                yield from _bare_names(item)
        case _:
            pass


def _merge(states: Iterable[_Reaching | None]) -> _Reaching | None:
    reached = [state for state in states if state is not None]
    if len(reached) < 2:
        return reached[0] if reached else None
    return {
        name: frozenset(each for state in reached for each in state.get(name, _UNBOUND))
        for name in {name for state in reached for name in state}
    }


def _common(places: Sequence[Suites]) -> Suites:
    alike = takewhile(lambda level: len(set(level)) == 1, zip(*places, strict=False))
    return tuple(level[0] for level in alike)
