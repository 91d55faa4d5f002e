"""The loops of device code as a tree, and the levels of parallelism that directives name."""

from collections.abc import Iterator

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.dialects import acc
from pragmacc.ir.editing import find
from pragmacc.ir.values import integer_of

ROUTINE_LEVEL = "acc.routine_level"
"""On a loop that was inlined from a routine, the level that the routine declared."""

PROVEN = "acc.proven"
"""On a loop that is independent by the compiler's proof, and not by the user's word."""

SHARES_SCALAR = "acc.shares_scalar"
"""On a parallel loop whose iterations race on a variable, so that it gets no lanes unasked."""

ORIGIN = "acc.origin"
"""On a construct that was made from another, the name of the op that the user wrote."""

OUTER_TO_INNER = (
    acc.ParLevel.GANG_DIM3,
    acc.ParLevel.GANG_DIM2,
    acc.ParLevel.GANG_DIM1,
    acc.ParLevel.WORKER,
    acc.ParLevel.VECTOR,
    acc.ParLevel.SEQ,
)


def callee_name(op: Operation) -> str | None:
    is_direct_call = isinstance(op, func.CallOp | llvm.CallOp)
    return op.callee.string_value() if is_direct_call and op.callee else None


def routine_levels(module: ModuleOp) -> dict[str | None, acc.ParLevel]:
    """The level of each function that a `routine` directive names."""
    return {
        op.func_name.string_value(): acc.ROUTINE_LEVEL.get(op) or acc.ParLevel.SEQ
        for op in module.ops
        if isinstance(op, acc.RoutineOp)
    }


def loop_scopes(function: Operation) -> list[Operation]:
    """The compute constructs of a function; or the function itself, if its loops are orphans."""
    constructs: list[Operation] = [*find(function, acc.ComputeConstruct)]
    return constructs or ([function] if find(function, acc.LoopOp) else [])


def is_parallel(op: Operation) -> bool:
    return isinstance(op, acc.LoopOp) and op.mode() is acc.LoopMode.INDEPENDENT


def outermost_parallel(op: Operation) -> Iterator[acc.LoopOp]:
    """The parallel loops inside `op` that no other such loop inside it contains."""
    for inner in (each for region in op.regions for block in region.blocks for each in block.ops):
        if isinstance(inner, acc.LoopOp) and is_parallel(inner):
            yield inner
        else:
            yield from outermost_parallel(inner)


def has_one_gang(construct: Operation) -> bool:
    counts = acc.NUM_GANGS.get(construct)
    if counts is None:
        return isinstance(construct, acc.SerialOp)
    return all(integer_of(count) == 1 for count in counts)


def asks_for_gangs(construct: Operation) -> bool:
    """Whether the user wants several gangs, so that running it all as one would not do."""
    named = acc.NUM_GANGS.get(construct) or any(map(acc.GANG.get, find(construct, acc.LoopOp)))
    return bool(named) and not has_one_gang(construct)
