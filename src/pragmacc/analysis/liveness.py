"""Which variables in memory a piece of code reads before it writes them, and which are read later.

Sets of variables are the bits of an integer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import reduce

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.memory import is_view
from pragmacc.analysis.slots import Choice
from pragmacc.analysis.variables import (
    is_load,
    is_store,
    scalar_type,
    unmapped,
    value_type,
    variable_of,
)
from pragmacc.dialects import acc
from pragmacc.ir.editing import find
from pragmacc.ir.types import is_reference
from pragmacc.ir.values import integer_of

_RunsOnce = Choice | acc.DataOp | acc.ComputeConstruct


class Touch(Enum):
    """What an op does to a variable."""

    READ = "reads it, or a part of it"
    WRITE = "stores the whole of it"
    REDUCE = "has it in a reduction clause"
    OTHER = "may do anything to it"


@dataclass(frozen=True)
class Flow:
    exposed: int = 0
    """May be read before they are written."""
    assigned: int = 0
    """Are written on every path."""

    def then(self, later: "Flow") -> "Flow":
        return Flow(self.exposed | later.exposed & ~self.assigned, self.assigned | later.assigned)

    def before(self, live: int) -> int:
        return self.exposed | live & ~self.assigned


class Liveness:
    """Follows the scalars of one function, and its arrays that are in a `reduction` clause."""

    def __init__(self, function: Operation) -> None:
        self._reduced = {variable_of(op.var) for op in find(function, acc.ReductionOp)}
        self._reduced.update(op.acc_var for op in find(function, acc.ReductionOp))
        self._bits: dict[SSAValue, int] = {}
        self._count = 0
        self._types: dict[SSAValue, object] = {}
        self._touches: dict[Operation, list[tuple[SSAValue, Touch]]] = {}
        self._flows: dict[Region, Flow] = {}

    def bit(self, variable: SSAValue) -> int:
        """Zero for a variable that is not followed."""
        if variable not in self._bits:
            self._types[variable] = scalar_type(variable)
            followed = self._types[variable] is not None or variable in self._reduced
            self._bits[variable] = followed << self._count
            self._count += followed
        return self._bits[variable]

    def touches(self, op: Operation) -> list[tuple[SSAValue, Touch]]:
        """Without the ops inside `op`. Clauses count where their construct or loop is."""
        if op not in self._touches:
            self._touches[op] = list(self._find_touches(op))
        return self._touches[op]

    def _find_touches(self, op: Operation) -> Iterator[tuple[SSAValue, Touch]]:
        if isinstance(op, acc.ComputeConstruct | acc.LoopOp):
            found = [(entry.var, Touch.REDUCE) for entry in acc.REDUCTION.entry_ops(op)]
            found += [(entry.var, Touch.READ) for entry in acc.FIRSTPRIVATE.entry_ops(op)]
        elif _only_names(op):
            found = []
        else:
            operands = enumerate(op.operands)
            found = [(x, self._touch(op, index)) for index, x in operands if is_reference(x.type)]
        for reference, touch in found:
            if self.bit(variable := variable_of(reference)):
                yield variable, touch

    def _touch(self, op: Operation, index: int) -> Touch:
        if is_load(op):
            return Touch.READ
        variable = unmapped(op.operands[index])
        is_whole = variable is variable_of(variable) and self.bit(variable)
        if is_store(op) and index == 1 and is_whole and value_type(op) == self._types[variable]:
            return Touch.WRITE
        return Touch.OTHER

    def flow(self, region: Region) -> Flow:
        """Of one run through the region."""
        if region not in self._flows:
            entry, *others = [*map(self._block_flow, region.blocks)] or [Flow()]
            self._flows[region] = entry.then(
                Flow(reduce(int.__or__, (x.exposed for x in others), 0))
            )
        return self._flows[region]

    def _block_flow(self, block: Block) -> Flow:
        return reduce(Flow.then, map(self._op_flow, block.ops), Flow())

    def _op_flow(self, op: Operation) -> Flow:
        exposed = assigned = 0
        for variable, touch in self.touches(op):
            if touch is Touch.WRITE:
                assigned |= self.bit(variable)
            else:
                exposed |= self.bit(variable)
        flows = [self.flow(region) for region in op.regions]
        if isinstance(op, scf.WhileOp):
            return flows[0].then(Flow(flows[1].exposed))
        if flows and _runs_a_region(op):
            assigned = reduce(int.__and__, (flow.assigned for flow in flows))
        return Flow(reduce(int.__or__, (flow.exposed for flow in flows), exposed), assigned)

    def live_after(self, root: Operation) -> dict[Operation, int]:
        """For each op with regions inside `root`, the variables that `root` may go on to read."""
        found: dict[Operation, int] = {}

        def visit(owner: Operation, after: int) -> None:
            blocks = [block for region in owner.regions for block in region.blocks]
            runs_once = owner is root or isinstance(owner, _RunsOnce)
            if not runs_once or len(blocks) > len(owner.regions):
                after = reduce(
                    int.__or__, (self._block_flow(block).exposed for block in blocks), after
                )
            for block in blocks:
                live = after
                for op in reversed(block.ops):
                    if op.regions:
                        found[op] = live
                        visit(op, live)
                    live = self._op_flow(op).before(live)

        visit(root, 0)
        return found


def _only_names(op: Operation) -> bool:
    """Whether `op` takes references without reading or writing through them where it stands."""
    is_directive = op.name.startswith("acc.") and not op.name.startswith(("acc.atomic", "acc.red"))
    return is_directive or isinstance(op, acc.ReductionOp) or is_view(op) or op.name == "memref.dim"


def _runs_a_region(op: Operation) -> bool:
    if isinstance(op, scf.ForOp):
        return _is_not_empty(op.lb, op.ub, op.step)
    if isinstance(op, acc.LoopOp):
        return all(map(_is_not_empty, op.lowerbound, op.upperbound, op.step))
    return isinstance(op, Choice | acc.DataOp)


def _is_not_empty(*controls: SSAValue) -> bool:
    lower, upper, step = map(integer_of, controls)
    return lower is not None and upper is not None and (step or 0) > 0 and 0 <= lower < upper
