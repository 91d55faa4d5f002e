"""Takes directives out of code that one thread runs where it stands, and keeps what they mean.

Data clauses become their variables. Private copies stay private, and reductions still start from
their identity and end in their combiner.
"""

from collections.abc import Sequence

from xdsl.dialects import memref
from xdsl.ir import Operation

from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, is_erased, move_region
from pragmacc.ir.types import is_memref
from pragmacc.passes.constructs import scf_loops
from pragmacc.passes.constructs.binding import Privatizer
from pragmacc.passes.constructs.privatization import discard, materialize
from pragmacc.passes.constructs.recipes import Recipes

Atomic = acc.AtomicReadOp | acc.AtomicWriteOp | acc.AtomicUpdateOp | acc.AtomicCaptureOp
LoopClause = acc.PrivatizingOp | acc.CacheOp

_Wrapper = (
    acc.ComputeConstruct
    | acc.DataOp
    | acc.DeclareOp
    | acc.HostDataOp
    | acc.KernelEnvironmentOp
    | acc.AtomicCaptureOp
)
_Action = (
    acc.DataExitOp
    | acc.DeclareEnterOp
    | acc.DeclareExitOp
    | acc.EnterDataOp
    | acc.ExitDataOp
    | acc.InitOp
    | acc.SetOp
    | acc.ShutdownOp
    | acc.UpdateOp
    | acc.WaitOp
)
Directive = _Wrapper | _Action | acc.DataEntryOp | acc.LoopOp | Atomic


def strip(ops: Sequence[Operation], recipes: Recipes) -> None:
    """`ops` are directives, outer and earlier first, with their reductions bound.

    A clause stays if a construct that is not among them still has it.
    """
    for op in reversed(ops):
        if not is_erased(op):
            _strip(op, recipes)


def _strip(op: Operation, recipes: Recipes) -> None:
    b = Builder.before(op)
    if isinstance(op, Privatizer):
        materialize(op, recipes, in_place=True)
    if isinstance(op, acc.LoopOp):
        (scf_loops.to_plain_code if op.is_container else scf_loops.to_nest)(op)
    elif isinstance(op, acc.DataEntryOp):
        if not any(isinstance(use.operation, Privatizer) for use in op.acc_var.uses):
            discard(op)
    elif isinstance(op, _Wrapper):
        move_region(op.regions[0], b)
        erase(op)
    else:
        _access(b, op)
        erase(op)


def _access(b: Builder, op: Operation) -> None:
    """What an atomic op does, as plain loads and stores."""
    if isinstance(op, acc.AtomicReadOp) and is_memref(op.x.type) and op.x.type == op.v.type:
        b.insert(memref.CopyOp(op.x, op.v))
    elif isinstance(op, acc.AtomicReadOp):
        value = b.load(op.x, type=op.element_type)
        b.store(b.cast(value, acc.pointee_type(op.v.type) or value.type), op.v)
    elif isinstance(op, acc.AtomicWriteOp):
        b.store(op.expr, op.x)
    elif isinstance(op, acc.AtomicUpdateOp):
        old = b.load(op.x, type=op.region.block.args[0].type)
        b.store(move_region(op.region, b, [old])[0], op.x)
