"""What the passes that reshape a nest of loops share."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager

from xdsl.dialects import func, llvm, scf
from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Block, Operation, OpResult, Region, SSAValue

from pragmacc.analysis.aliases import never_overlap
from pragmacc.analysis.effects import accesses, is_speculatable
from pragmacc.analysis.lanes import CannotWiden, Lanes, size_in_memory
from pragmacc.analysis.memory import is_allocated, root_of
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import all_ops, body_ops, defined_in, move_body, replace
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import integer_of
from pragmacc.passes.recomputing import Recomputer

Counted = scf.ForOp | scf.ParallelOp
"""Here a parallel loop has one dimension, so both begin with a lower bound, an upper and a step."""
Access = llvm.LoadOp | llvm.StoreOp

_ALLOCATORS = ("pragmacc_alloc", "pragmacc_collected", "pragmacc_temporary")


def is_loop(op: Operation) -> bool:
    return isinstance(op, Counted | scf.WhileOp)


def is_innermost(loop: Operation) -> bool:
    return not any(map(is_loop, all_ops(loop)[1:]))


def index_of(loop: Counted) -> SSAValue:
    return loop.body.block.args[0]


def counts_by_one(loop: Operation) -> bool:
    if isinstance(loop, scf.ParallelOp):
        return [integer_of(step) for step in loop.step] == [1]
    is_signed = isinstance(loop, scf.ForOp) and "unsignedCmp" not in loop.properties
    return is_signed and integer_of(loop.operands[2]) == 1


def lanes_of(loop: Counted) -> Lanes | None:
    try:
        return Lanes(loop) if counts_by_one(loop) else None
    except CannotWiden:
        return None


def moved_value(access: Access) -> SSAValue:
    return access.value if isinstance(access, llvm.StoreOp) else access.dereferenced_value


def is_plain(access: Access) -> bool:
    return "volatile_" not in access.properties and not attributes.number(access, "ordering")


def is_contiguous(lanes: Lanes, access: Access) -> bool:
    """Whether neighbouring iterations reach neighbouring elements."""
    return abs(lanes.stride(access.ptr) or 0) == size_in_memory(moved_value(access).type)


def outside(
    loop: Operation, b: Builder | None = None, given: Mapping[SSAValue, SSAValue] | None = None
) -> Recomputer:
    """Builds the values that are the same in all iterations: at `b`, or else before the loop."""

    def at_hand(value: SSAValue) -> SSAValue | None:
        return (given or {}).get(value) if defined_in(value, loop) else value

    return Recomputer(b or Builder.before(loop), at_hand)


def are_apart(first: SSAValue | None, second: SSAValue | None) -> bool:
    """Whether two addresses are known to lie in different variables."""
    if first is None or second is None:
        return False
    x, y = _variable(first), _variable(second)
    return never_overlap(x, y) or (x is not y and (_is_newer(x, y) or _is_newer(y, x)))


def _is_newer(block: SSAValue, other: SSAValue) -> bool:
    """Whether it comes from the heap, which the other is either older than or fresh from."""

    def is_fresh(value: SSAValue) -> bool:
        call = value.owner
        return isinstance(call, func.CallOp) and attributes.referenced_symbol(call) in _ALLOCATORS

    is_parameter = isinstance(other.owner, Block) and other.owner.prev_block is None
    is_parameter = is_parameter and isinstance(other.owner.parent_op(), func.FuncOp)
    return is_fresh(block) and (is_fresh(other) or is_allocated(other) or is_parameter)


def _variable(address: SSAValue) -> SSAValue:
    while isinstance(cast := (address := root_of(address)).owner, UnrealizedConversionCastOp):
        address = cast.inputs[0]
    return address


def are_equal(first: SSAValue, second: SSAValue) -> bool:
    """Whether two values are computed alike from the same things."""
    if first is second or not isinstance(first, OpResult) or not isinstance(second, OpResult):
        return first is second
    return (
        _signature(first) == _signature(second)
        and is_speculatable(first.op)
        and all(map(are_equal, first.op.operands, second.op.operands))
    )


def _signature(result: OpResult) -> tuple[object, ...]:
    op = result.op
    return op.name, op.properties, result.type, result.index, len(op.operands)


def may_change(loop: Operation, address: SSAValue) -> bool:
    return any(each.writes and not are_apart(each.reference, address) for each in accesses(loop))


def is_choice(branch: scf.IfOp) -> bool:
    """Whether it only picks among values that cost little to compute in any case."""
    ops = [op for region in branch.regions for block in region.blocks for op in body_ops(block)]
    is_cheap = len(ops) <= 8 and all(op.name.startswith("arith.") for op in ops)
    return bool(branch.results) and is_cheap and all(map(is_speculatable, ops))


def as_selects(branch: scf.IfOp) -> list[SSAValue]:
    b = Builder.before(branch)
    arms = [move_body(region.block, b) for region in branch.regions]
    chosen = [b.select(branch.cond, x, y).ssa for x, y in zip(*arms, strict=True)]
    replace(branch, chosen)
    return chosen


@contextmanager
def independent(b: Builder, lower: Operand, upper: Operand) -> Generator[Value]:
    """`Builder.loop`, for iterations that may run side by side."""
    first, end, step = b.ssa([lower, upper, 1])
    body = Block(arg_types=[INDEX])
    b.insert(scf.ParallelOp([first], [end], [step], Region(body), []))
    with b.inside(body):
        yield b(body.args[0])
        b.insert(scf.ReduceOp())
