"""Chooses gang, worker and vector for each independent loop that names no level.

Levels nest as gang, worker, vector (OpenACC 3.3, 2.9), and those that the user named stay. The
outermost loop that can have `gang` gets it, and `worker` too if the construct has `num_workers`.
`vector` goes to the innermost loop, unless one further out walks memory with a shorter stride. A
loop that gets nothing becomes `seq`, as does every loop under `serial`. A loop of a routine, and a
call, keep to the routine's level. Levels that are named out of order are an error.

Gangs cannot wait for each other. So if a loop leaves a result in a scalar that the construct uses
elsewhere, and nothing asks for gangs, there is only one.

    acc.loop control(%i ...) {            acc.loop gang control(%i ...) {
      acc.loop control(%j ...) {    =>      acc.loop vector control(%j ...) {
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.indices import Indices
from pragmacc.analysis.levels import (
    OUTER_TO_INNER,
    ROUTINE_LEVEL,
    SHARES_SCALAR,
    asks_for_gangs,
    callee_name,
    has_one_gang,
    is_parallel,
    loop_scopes,
    outermost_parallel,
    routine_levels,
)
from pragmacc.analysis.liveness import Touch
from pragmacc.analysis.memory import is_allocated
from pragmacc.analysis.roles import Roles
from pragmacc.analysis.strides import vector_merit
from pragmacc.analysis.variables import private_copies, quoted, scalar_type, variable_of
from pragmacc.diagnostics import Report, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import body_ops, defined_in, find, symbol_name
from pragmacc.passes.base import Pass
from pragmacc.passes.parallelism.clauses import prepare_loops
from pragmacc.passes.parallelism.in_order import put_in_order

# A level is known by its place in OUTER_TO_INNER.
_GANG, _WORKER, _VECTOR, _NONE = 2, 3, 4, 5
_WORDS = ("gang(dim:3)", "gang(dim:2)", "gang", "worker", "vector", "seq")
_Routines = dict[str | None, acc.ParLevel]


@dataclass(frozen=True)
class AssignParallelism(Pass):
    name: ClassVar[str] = "acc-assign-parallelism"

    cpu: bool = False
    """Give `worker` to the loop right around a vector loop too, so that it stays independent."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        prepare_loops(module, report)
        for loop in find(module, acc.LoopOp):
            if loop.is_container and is_parallel(loop) and not loop.levels():
                put_in_order(loop)
        routines = routine_levels(module)
        for function in module.ops:
            if scopes := loop_scopes(function):
                roles = Roles(function)
                for scope in scopes:
                    _Assigner(scope, roles, routines, report, self.cpu).run()


@dataclass(eq=False)
class _Node:
    """A loop, or a call of a routine."""

    op: Operation
    named: list[int]
    children: list["_Node"] = field(default_factory=list["_Node"])
    highest: int = 0
    """The outermost level that its routine allows it."""

    @property
    def is_open(self) -> bool:
        op = self.op
        return (
            not self.named
            and is_parallel(op)
            and isinstance(op, acc.LoopOp)
            and not op.is_container
        )

    def below(self) -> Iterator["_Node"]:
        for child in self.children:
            yield child
            yield from child.below()


def _nodes(root: Operation, routines: _Routines) -> Iterator[_Node]:
    for op in (each for region in root.regions for block in region.blocks for each in block.ops):
        if isinstance(op, acc.LoopOp):
            limit = op.attributes.pop(ROUTINE_LEVEL, None)
            highest = OUTER_TO_INNER.index(limit.data) if isinstance(limit, acc.ParLevelAttr) else 0
            named = [OUTER_TO_INNER.index(level) for level in op.levels()]
            yield _Node(op, named, list(_nodes(op, routines)), highest)
        elif (level := routines.get(callee_name(op), acc.ParLevel.SEQ)) is not acc.ParLevel.SEQ:
            yield _Node(op, [OUTER_TO_INNER.index(level)])
        else:
            yield from _nodes(op, routines)


class _Assigner:
    def __init__(
        self, scope: Operation, roles: Roles, routines: _Routines, report: Report, cpu: bool
    ) -> None:
        self.scope = scope
        self.cpu = cpu
        self.roles = roles
        self.report = report
        self.roots = list(_nodes(scope, routines))
        if not isinstance(scope, acc.ComputeConstruct):
            level = routines.get(symbol_name(scope), acc.ParLevel.GANG_DIM3)
            for node in _Node(scope, [], self.roots).below():
                node.highest = OUTER_TO_INNER.index(level)
        self.gangless: set[Operation] = set()
        self.held_back: set[Operation] = set()
        """The loops for whose sake the construct has one gang."""
        self.has_gangs = not has_one_gang(scope) and not _is_several_kernels(scope)
        if self.has_gangs and isinstance(scope, acc.ComputeConstruct):
            self._find_results_in_use()

    @cached_property
    def indices(self) -> Indices:
        return Indices(self.scope)

    def run(self) -> None:
        for node in self.roots:
            self._assign(node, None, 0)

    def _find_results_in_use(self) -> None:
        everywhere, is_asked = self.roles.touches(self.scope, own=True), asks_for_gangs(self.scope)
        recipes = {
            (variable_of(clause.var), clause.recipe)
            for loop in find(self.scope, acc.LoopOp)
            for clause in acc.REDUCTION.entry_ops(loop)
        }
        operators = Counter(variable for variable, _ in recipes)
        plain = {x: sum(t is not Touch.REDUCE for _, t in each) for x, each in everywhere.items()}
        for loop in outermost_parallel(self.scope):
            inside = self.roles.touches(loop)
            results = [variable_of(clause.var) for clause in acc.REDUCTION.entry_ops(loop)]
            results += [x for x, each in inside.items() if any(t is Touch.WRITE for _, t in each)]
            for variable in results:
                is_used = plain.get(variable, 0) > len(inside.get(variable, ()))
                is_gangs_own = isinstance(variable.owner, acc.ReductionOp)
                if is_gangs_own or not (is_used or operators[variable] > 1):
                    continue
                if not is_asked:
                    self.has_gangs = False
                    self.held_back.add(loop)
                elif not loop.levels() and not _writes_outside(loop):
                    self.gangless.add(loop)
                elif not loop.levels() or acc.GANG.get(loop):
                    self.report.warning(
                        position_of(loop),
                        f"{quoted(variable)} is also used outside this loop, but gangs do not "
                        "wait for each other's part of it",
                        note("give the loop a construct of its own"),
                    )

    def _assign(self, node: _Node, outer: _Node | None, first: int) -> None:
        """`first` is the outermost level that the loops around, up to `outer`, have left."""
        levels = node.named
        if levels:
            self._check(node, outer, first)
        elif node.is_open and not isinstance(self.scope, acc.SerialOp):
            levels = self._choose(node, first)
            self._say_why(node, levels, first)
        if isinstance(loop := node.op, acc.LoopOp):
            if not node.named and is_parallel(loop):
                _give(loop, levels)
            loop.attributes.pop(SHARES_SCALAR, None)
        for child in node.children:
            self._assign(child, *((node, levels[-1] + 1) if levels else (outer, first)))

    def _choose(self, node: _Node, first: int) -> list[int]:
        end = min((each.named[0] for each in node.below() if each.named), default=_NONE)
        free = range(max(first, node.highest), end)
        levels: list[int] = []
        if _GANG in free and not first and self.has_gangs and node.op not in self.gangless:
            levels.append(_GANG)
        if not self._may_have_lanes(node.op, has_gangs=bool(levels)):
            return levels
        if _WORKER in free and acc.NUM_WORKERS.get(self.scope):
            levels.append(_WORKER)
        if _VECTOR in free and self._is_best_for_vector(node):
            levels.append(_VECTOR)
        elif self.cpu and _WORKER in free and not levels and _is_next_to_innermost(node):
            levels.append(_WORKER)
        return levels

    def _may_have_lanes(self, loop: Operation, has_gangs: bool = False) -> bool:
        """Not so if its iterations take turns with a variable, as they can within one gang."""
        if SHARES_SCALAR in loop.attributes:
            return False
        written = (each.reference for each in accesses(loop) if has_gangs and each.writes)
        own = [clause.acc_var for clause in private_copies(loop)]
        return not any(
            self._is_scratch(array) and not defined_in(array, loop) and array not in own
            for array in map(variable_of, filter(None, written))
        )

    def _is_scratch(self, variable: SSAValue) -> bool:
        """Whether it is an array of which each gang has a copy."""
        is_local = is_allocated(variable) and defined_in(variable, self.scope)
        is_private = isinstance(variable.owner, acc.PrivateOp | acc.FirstprivateOp)
        return (is_local or is_private) and scalar_type(variable) is None

    def _is_best_for_vector(self, node: _Node) -> bool:
        rivals = (each for each in node.below() if each.is_open and each.highest <= _VECTOR)
        return all(
            vector_merit(self.indices, node.op, rival.op)
            > vector_merit(self.indices, rival.op, rival.op)
            for rival in rivals
            if self._may_have_lanes(rival.op)
        )

    def _check(self, node: _Node, outer: _Node | None, first: int) -> None:
        level = _WORDS[node.named[0]]
        what = f"a {level} loop" if node.op.regions else f"a call of a {level} routine"
        if outer is not None and node.named[0] < first:
            self.report.error(
                position_of(node.op),
                f"{what} cannot be inside a {_WORDS[first - 1]} loop",
                note("levels nest as gang, worker, vector; the outer loop", position_of(outer.op)),
            )
        elif node.named[0] < node.highest:
            message = f"{what} cannot be in a {_WORDS[node.highest]} routine"
            self.report.error(position_of(node.op), message)

    def _say_why(self, node: _Node, levels: list[int], first: int) -> None:
        """Why a loop that named no level got less than it seems that it could."""
        if SHARES_SCALAR in node.op.attributes:
            reason = "gets no lanes, since its iterations share a scalar"
        elif not first and (node.op in self.gangless or node.op in self.held_back):
            reason = "gets no gangs, since its construct also uses its result"
        elif not levels:
            reason = "gets no level: " + (
                "the loops around it have taken them all"
                if first > _VECTOR
                else "its routine allows none"
                if node.highest > _VECTOR
                else "what is free goes to the loops inside it"
            )
        elif _VECTOR not in levels and not self._may_have_lanes(node.op, _GANG in levels):
            reason = "gets no lanes, since its iterations share a gang's private array"
        else:
            return
        self.report.remark(position_of(node.op), f"this loop {reason}")


def _is_next_to_innermost(node: _Node) -> bool:
    return not any(each.is_open for child in node.children for each in child.below())


def _give(loop: acc.LoopOp, levels: list[int]) -> None:
    acc.GANG.set(loop, acc.Gang() if _GANG in levels else None)
    acc.WORKER.set(loop, acc.Level() if _WORKER in levels else None)
    acc.VECTOR.set(loop, acc.Level() if _VECTOR in levels else None)
    if not levels:
        acc.LOOP_MODE.set(loop, acc.LoopMode.SEQ)


def _writes_outside(loop: acc.LoopOp) -> bool:
    own = {clause.acc_var for clause in private_copies(loop)}
    written = [
        each.reference and variable_of(each.reference)
        for each in accesses(loop)
        if each.writes and not isinstance(each.op, acc.LoopOp | acc.DataEntryOp)
    ]
    return any(each is None or not (each in own or defined_in(each, loop)) for each in written)


def _is_several_kernels(scope: Operation) -> bool:
    """Whether it is a `kernels` construct that was not split, and holds more than one loop nest."""
    if not isinstance(scope, acc.KernelsOp):
        return False
    ops = [op for block in scope.region.blocks for op in body_ops(block)]
    work = [op for op in ops if not isinstance(op, acc.DataEntryOp) and accesses(op)]
    return len(work) != 1 or not is_parallel(work[0])
