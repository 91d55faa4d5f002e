"""Plans how the body of a `kernels` construct divides into launches."""

from dataclasses import dataclass, field

from xdsl.dialects import cf, llvm, memref, scf
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.aliases import never_overlap
from pragmacc.analysis.effects import accesses, is_pure, is_removable
from pragmacc.analysis.levels import OUTER_TO_INNER, ROUTINE_LEVEL, SHARES_SCALAR, is_parallel
from pragmacc.analysis.memory import is_allocated, root_of
from pragmacc.analysis.variables import private_copies, variable_of
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, body_ops, captures, defined_in, find
from pragmacc.ir.types import is_number, is_pointer, is_vector
from pragmacc.ir.values import defining_op
from pragmacc.passes.recomputing import Recomputer

_Clause = acc.LoopOp | acc.DataEntryOp | cf.AssertOp

_Alloca = memref.AllocaOp | llvm.AllocaOp


@dataclass(eq=False)
class Piece:
    """Ops that follow each other in one block, to run in one launch."""

    ops: list[Operation]
    is_nest: bool = False
    """It ends in a loop whose iterations gangs can share, and before that only reads."""
    needs: dict[SSAValue, None] = field(default_factory=dict[SSAValue, None])
    """The values that it takes from other pieces."""


class Plan:
    """Each op of the body stays on the host, is repeated where it is needed, or is in a piece."""

    def __init__(self, construct: acc.KernelsOp) -> None:
        self.construct = construct
        self.pieces: list[Piece] = []
        self.repeated: dict[Operation, int] = {}
        """Pure ops that the host cannot run, each with its place in the order."""
        self.allocations: list[Operation] = []
        """Variables of the body, which pieces can share only in the device's memory."""
        self.has_host_control = False
        self._on_device: set[Operation] = set()
        self.outside = Recomputer(
            Builder.before(construct), lambda x: None if defined_in(x, construct) else x
        )
        self._divide(construct.region.block)
        for piece in self.pieces:
            piece.needs = self._needs(piece)
        self._join_preambles()

    @property
    def handed_over(self) -> list[SSAValue]:
        return list(dict.fromkeys(value for piece in self.pieces for value in piece.needs))

    @property
    def is_feasible(self) -> bool:
        """What a piece allocates ends with its launch."""
        types = [value.type for value in self.handed_over]
        if any(is_allocated(root_of(value)) for value in self.handed_over):
            return False
        return all(is_number(each) or is_pointer(each) or is_vector(each) for each in types)

    def _divide(self, block: Block) -> None:
        run: Piece | None = None
        for op in body_ops(block):
            if isinstance(op, acc.PrivatizingOp):
                self._on_device.add(op)
            elif is_pure(op) and not op.regions:
                if not (self._has_host_operands(op) and all(is_number(x.type) for x in op.results)):
                    self.repeated[op] = len(self.repeated)
                    self._on_device.add(op)
            elif self._is_fixed_allocation(op):
                self.allocations.append(op)
            elif self._is_host_control(op):
                run, self.has_host_control = None, True
                for inner in (each for region in op.regions for each in region.blocks):
                    self._divide(inner)
            else:
                self._on_device.add(op)
                is_nest = _can_have_gangs(op)
                if run is None or is_nest:
                    self.pieces.append(run := Piece([], is_nest))
                run.ops += [*private_copies(op), op]
                run = None if is_nest else run

    def _has_host_operands(self, op: Operation) -> bool:
        return not any(each.owner in self._on_device for each in op.operands)

    def _is_fixed_allocation(self, op: Operation) -> bool:
        """Whether the host can work out its size before the construct."""
        return isinstance(op, _Alloca) and self.outside.knows(*op.operands)

    def _is_host_control(self, op: Operation) -> bool:
        """A sequential loop or a branch around nests, which the host can steer."""
        if isinstance(op, acc.LoopOp):
            is_plain = not (is_parallel(op) or op.is_container or private_copies(op))
            is_plain &= len(op.region.blocks) == 1
        else:
            is_plain = isinstance(op, scf.ForOp | scf.IfOp | scf.IndexSwitchOp)
        return (
            is_plain
            and not op.results
            and self._has_host_operands(op)
            and any(map(_can_have_gangs, all_ops(op)))
        )

    def inputs(
        self, op: Operation, known: dict[SSAValue, SSAValue]
    ) -> tuple[list[SSAValue], list[Operation]]:
        """What `op` needs beyond `known`: results of pieces, and ops to repeat, in order."""
        pending = [*op.operands, *(captures(op) if op.regions else ())]
        values: dict[SSAValue, None] = {}
        repeated: set[Operation] = set()
        while pending:
            value = pending.pop()
            source = defining_op(value)
            if value in known or source not in self._on_device or source in repeated:
                continue
            if source is not None and source in self.repeated:
                repeated.add(source)
                pending += source.operands
            else:
                values[value] = None
        return list(values), sorted(repeated, key=self.repeated.__getitem__)

    def _needs(self, piece: Piece) -> dict[SSAValue, None]:
        known: dict[SSAValue, SSAValue] = {}
        needs: dict[SSAValue, None] = {}
        for op in piece.ops:
            values, repeated = self.inputs(op, known)
            needs.update(dict.fromkeys(values))
            known.update((result, result) for each in (*repeated, op) for result in each.results)
        return needs

    def _join_preambles(self) -> None:
        """Loads that only the next nest needs, and that it cannot disturb, cost no launch."""
        takers: dict[object, set[Piece]] = {}
        for piece in self.pieces:
            for value in piece.needs:
                takers.setdefault(value.owner, set()).add(piece)
        joined: list[Piece] = []
        for piece in self.pieces:
            before = joined[-1] if joined and piece.is_nest else None
            if (
                before is not None
                and not before.is_nest
                and before.ops[0].parent is piece.ops[-1].parent
                and all(takers.get(op, set()) <= {piece} for op in before.ops)
                and _is_undisturbed(before.ops, piece.ops[-1])
            ):
                piece.ops = joined.pop().ops + piece.ops
                piece.needs = self._needs(piece)
            joined.append(piece)
        self.pieces = joined


def _can_have_gangs(op: Operation) -> bool:
    """Whether each iteration of `op` would run in exactly one gang."""
    if not isinstance(op, acc.LoopOp) or not is_parallel(op) or op.is_container or op.results:
        return False
    if op.levels():
        return acc.GANG.get(op) is not None
    limit = op.attributes.get(ROUTINE_LEVEL)
    is_confined = isinstance(limit, acc.ParLevelAttr) and limit.data in OUTER_TO_INNER[3:]
    is_confined |= SHARES_SCALAR in op.attributes
    return not is_confined and not any(map(acc.GANG.get, find(op, acc.LoopOp)))


def _is_undisturbed(ops: list[Operation], nest: Operation) -> bool:
    """Whether the ops only read, and nothing that `nest` writes."""
    if not all(map(is_removable, ops)):
        return False
    changes = [x for x in accesses(nest) if x.writes and not isinstance(x.op, _Clause)]
    references = [x.reference for x in changes] + [x.var for x in acc.REDUCTION.entry_ops(nest)]
    reads = [access.reference for op in ops for access in accesses(op)]
    if reads and None in references + reads:
        return False
    written = {variable_of(each) for each in references if each}
    read = {variable_of(each) for each in reads if each}
    return all(never_overlap(first, second) for first in read for second in written)
