"""What each scalar that a loop writes is to that loop, were its iterations to run at once."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from xdsl.dialects import scf
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_pure
from pragmacc.analysis.liveness import Liveness, Touch
from pragmacc.analysis.partials import reduction_operator
from pragmacc.analysis.variables import (
    allocated_scalar,
    is_load,
    is_mapping,
    is_store,
    private_copies,
    scalar_type,
    unmapped,
    value_type,
    variable_of,
)
from pragmacc.dialects import acc
from pragmacc.ir.editing import all_ops, ancestors, captures, defined_in, find
from pragmacc.ir.values import defining_op

_Touches = list[tuple[Operation, Touch]]


class Kind(Enum):
    PRIVATE = "each iteration writes it before reading it, and nothing reads it afterwards"
    LAST = "as private, but what the last iteration leaves in it is needed"
    REDUCTION = "it is only combined with other values, by one operator"
    FLAG = "it is not read, and all who write it write one value"
    UNORDERED = "as private, but it is needed afterwards, and any iteration may write it last"
    ESCAPED = "it is handed to code that may do anything to it"
    CARRIED = "an iteration may read what another has written"


@dataclass(frozen=True)
class Role:
    variable: SSAValue
    kind: Kind
    at: Operation
    """An op of the loop that writes it."""
    operator: str | None = None
    clause: acc.DataEntryOp | None = None
    """The `reduction` clause, around the loop or inside it, whose recipe says how to combine."""
    is_read: bool = False
    """Whether the loop reads it."""
    is_assigned: bool = False
    """Whether every iteration writes it."""
    is_read_later: bool = False


class Roles:
    """For the loops of one function, in which each private copy goes by its own name."""

    def __init__(self, function: Operation) -> None:
        self.liveness = Liveness(function)
        self._function = function
        self._live_inside: dict[Operation, dict[Operation, int]] = {}
        self._mapped: dict[Operation, set[SSAValue]] = {}
        self._local: dict[SSAValue, bool] = {}
        self._declared = {
            unmapped(value) for op in find(function, acc.DeclareEnterOp) for value in op.operands
        }

    @cached_property
    def live_after(self) -> dict[Operation, int]:
        return self.liveness.live_after(self._function)

    def touches(self, root: Operation, *, own: bool = False) -> dict[SSAValue, _Touches]:
        """What the ops inside `root` touch. Its copies and its locals count only with `own`."""
        found: dict[SSAValue, _Touches] = defaultdict(list)
        for op in all_ops(root)[1:]:
            for variable, touch in self.liveness.touches(op):
                found[variable].append((op, touch))
        copies = {entry.acc_var for entry in private_copies(root)}
        return {x: t for x, t in found.items() if own or not (x in copies or defined_in(x, root))}

    def of(self, loop: Operation, scope: Operation) -> list[Role]:
        """`scope` is the compute construct or routine around the loop."""
        touched = self.touches(loop)
        changed = {x for x, each in touched.items() if any(t is not Touch.READ for _, t in each)}
        roles = (self._role(x, touched[x], loop, scope, changed) for x in touched if x in changed)
        return [role for role in roles if role is not None]

    def is_firstprivate(self, variable: SSAValue, scope: Operation) -> bool:
        return not isinstance(scope, acc.KernelsOp) and self.is_unnamed(variable, scope)

    def is_unnamed(self, variable: SSAValue, scope: Operation) -> bool:
        """Whether it is a scalar of the host that no clause on or around the construct names."""
        if scope not in self._mapped:
            clauses = (value for op in (scope, *ancestors(scope)) for value in acc.DATA.get(op))
            on_device = (value for value in captures(scope) if is_mapping(value.owner))
            self._mapped[scope] = set(map(variable_of, (*clauses, *on_device)))
        return (
            isinstance(scope, acc.ComputeConstruct)
            and scalar_type(variable) is not None
            and not isinstance(variable.owner, acc.PrivatizingOp)
            and not defined_in(variable, scope)
            and variable not in self._mapped[scope]
            and variable not in self._declared
        )

    def _role(
        self,
        variable: SSAValue,
        touches: _Touches,
        loop: Operation,
        scope: Operation,
        changed: set[SSAValue],
    ) -> Role | None:
        at = next(op for op, touch in touches if touch is not Touch.READ)
        bit, flow = self.liveness.bit(variable), self.liveness.flow(loop.regions[0])
        is_opaque = any(touch is Touch.OTHER for _, touch in touches)
        is_needed = self._is_needed(variable, loop, scope)
        later = bool(self.live_after[loop] & bit)
        if is_opaque or flow.exposed & bit or is_needed or later:
            if reduction := _reduction(variable, touches, at, is_exposed=bool(flow.exposed & bit)):
                return reduction
            if is_opaque:
                is_shared = scalar_type(variable) is None or _has_atomics(touches)
                return None if is_shared else Role(variable, Kind.ESCAPED, at)
        stores = [op for op, touch in touches if touch is Touch.WRITE]
        is_read, is_assigned = len(stores) < len(touches), bool(flow.assigned & bit)
        steady = _Steady(loop, changed)
        if flow.exposed & bit:
            kind = Kind.CARRIED
        elif not is_needed:
            kind = Kind.PRIVATE
        elif is_assigned or all(map(steady.runs, stores)):
            kind = Kind.LAST
        elif not is_read and len(stores) == 1 and steady.value(stores[0].operands[0]):
            kind = Kind.FLAG
        else:
            kind = Kind.UNORDERED
        return Role(variable, kind, at, None, None, is_read, is_assigned, later)

    def _is_needed(self, variable: SSAValue, loop: Operation, scope: Operation) -> bool:
        """Whether anything may see the value that the loop leaves in the variable."""
        if scope not in self._live_inside:
            self._live_inside[scope] = self.liveness.live_after(scope)
        bit = self.liveness.bit(variable)
        if self._live_inside[scope][loop] & bit:
            return True
        if self.is_firstprivate(variable, scope):
            return False
        return bool(self.live_after[loop] & bit) or not self._is_local(variable)

    def _is_local(self, variable: SSAValue) -> bool:
        """Whether this function's loads are all that can see it."""
        if variable not in self._local:
            op = defining_op(variable)
            is_own = isinstance(op, acc.PrivateOp | acc.FirstprivateOp)
            self._local[variable] = (is_own or bool(op and allocated_scalar(op))) and all(
                not is_mapping(user := use.operation)
                and (is_load(user) or (is_store(user) and use.index == 1) or _is_clause(user))
                for use in variable.uses
            )
        return self._local[variable]


def _has_atomics(touches: _Touches) -> bool:
    return any("atomic" in op.name or op.name == "llvm.cmpxchg" for op, _ in touches)


def _is_clause(op: Operation) -> bool:
    return isinstance(op, acc.PrivatizingOp | acc.LoopOp | acc.ComputeConstruct)


def _reduction(
    variable: SSAValue, touches: _Touches, at: Operation, is_exposed: bool
) -> Role | None:
    if _has_atomics(touches):
        return None
    inner = [
        entry
        for op, touch in touches
        if touch is Touch.REDUCE
        for entry in acc.REDUCTION.entry_ops(op)
        if variable_of(entry.var) is variable
    ]
    outer = variable.owner if isinstance(variable.owner, acc.ReductionOp) else None
    plain = [(op, touch) for op, touch in touches if touch is not Touch.REDUCE]
    operator = _operator(variable, plain) if plain else None
    if len({entry.recipe for entry in inner}) > 1:
        return None
    if inner and (not plain or (operator and operator == _operator_of(inner[0]))):
        return Role(variable, Kind.REDUCTION, at, operator, inner[0])
    if outer is not None and is_exposed:
        return Role(variable, Kind.REDUCTION, at, operator, outer)
    return Role(variable, Kind.REDUCTION, at, operator) if operator and not inner else None


def _operator(variable: SSAValue, touches: _Touches) -> str | None:
    type = scalar_type(variable)
    reads = [op.results[0] for op, _ in touches if is_load(op) and value_type(op) == type]
    writes = [(op, 0) for op, touch in touches if touch is Touch.WRITE]
    if type is None or len(reads) + len(writes) < len(touches):
        return None
    return reduction_operator(type, reads, writes)


def _operator_of(clause: acc.DataEntryOp) -> str | None:
    """The operator of the updates that a loop's clause covers."""
    uses = [use.operation for use in clause.acc_var.uses if not _is_clause(use.operation)]
    touches = [(op, Touch.WRITE if is_store(op) else Touch.READ) for op in uses]
    return _operator(clause.acc_var, touches)


class _Steady:
    """Tells what is the same in every iteration of a loop."""

    def __init__(self, loop: Operation, changed: set[SSAValue]) -> None:
        self.loop = loop
        self.changed = changed

    def value(self, value: SSAValue, depth: int = 8) -> bool:
        if not defined_in(value, self.loop):
            return True
        op = defining_op(value)
        if op is None or op.regions or not depth:
            return False
        if is_load(op):
            variable = unmapped(op.operands[0])
            is_scalar = scalar_type(variable) is not None and not defined_in(variable, self.loop)
            own = [entry.acc_var for entry in private_copies(self.loop)]
            return is_scalar and variable not in self.changed and variable not in own
        return is_pure(op) and all(self.value(each, depth - 1) for each in op.operands)

    def runs(self, op: Operation) -> bool:
        """Whether `op` runs in every iteration or in none."""
        for around in ancestors(op):
            if around is self.loop:
                return len(around.regions[0].blocks) == 1
            if isinstance(around, acc.LoopOp) and len(around.region.blocks) == 1:
                controls = [*around.lowerbound, *around.upperbound, *around.step]
            elif isinstance(around, scf.ForOp | scf.IfOp):
                controls = around.operands[:3]
            else:
                return False
            if not all(map(self.value, controls)):
                return False
        return False
