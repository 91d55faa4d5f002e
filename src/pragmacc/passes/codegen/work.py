"""Host code that estimates how much a compute region has to do, in simple operations."""

from collections.abc import Iterable

from xdsl.dialects import llvm, memref, scf
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.effects import is_division
from pragmacc.analysis.storage import GANGS, dims_of
from pragmacc.ir.builder import Value
from pragmacc.ir.types import INDEX
from pragmacc.passes.codegen.hoisting import Host
from pragmacc.passes.codegen.regions import trip_count

_MOST = 1 << 31
"""Counts and costs stop here, so that their products fit."""

_UNKNOWN_TRIPS = 1024
_UNKNOWN_GANG_TRIPS = 1 << 20

_FREE = ("arith.constant", "acc.yield", "scf.yield", "scf.reduce", "memref.dim", "memref.alloca")
_COSTS = {"arith.divf": 4, "math.sqrt": 8, "func.call": 4096, "llvm.call": 4096}


def is_gang_loop(op: Operation) -> bool:
    return isinstance(op, scf.ParallelOp) and not dims_of(op).isdisjoint(GANGS)


def trips(host: Host, loop: Operation) -> Value:
    """How often the regions of an op run: exactly if the host can tell, and else a guess."""
    b = host.b
    bounds: Iterable[tuple[SSAValue, ...]] = ()
    if isinstance(loop, scf.ParallelOp):
        bounds = zip(loop.lowerBound, loop.upperBound, loop.step, strict=True)
    elif isinstance(loop, scf.ForOp):
        bounds = [(loop.lb, loop.ub, loop.step)]
    elif isinstance(loop, scf.WhileOp) or any(len(region.blocks) > 1 for region in loop.regions):
        return b(_UNKNOWN_TRIPS)
    total = b(1)
    for each in bounds:
        if host.knows(*each):
            count = b.min(trip_count(b, *(b.cast(host[value], INDEX) for value in each)), _MOST)
        else:
            count = b(_UNKNOWN_GANG_TRIPS if is_gang_loop(loop) else _UNKNOWN_TRIPS)
        total = count if total.known == 1 else b.min(total * count, _MOST)
    return total


def cost(host: Host, blocks: Iterable[Block], *, with_gang_loops: bool) -> Value:
    """Without gang loops, it is what each gang repeats."""
    b, fixed = host.b, 0
    varying = b(0)
    for op in (op for block in blocks for op in block.ops):
        if is_gang_loop(op) and not with_gang_loops:
            continue
        fixed += _own_cost(op)
        if op.regions:
            inner = [block for region in op.regions for block in region.blocks]
            varying += b.min(
                trips(host, op) * cost(host, inner, with_gang_loops=with_gang_loops), _MOST
            )
        elif isinstance(op, memref.CopyOp) or op.name == "acc.reduction_combine":
            array = op.operands[0]
            if host.knows(array) and not isinstance(array.type, llvm.LLVMPointerType):
                varying += b.min(b.product(b.shape(host[array])), _MOST)
    return b.min(varying + fixed, _MOST)


def _own_cost(op: Operation) -> int:
    if op.name in _FREE:
        return 0
    if op.name in _COSTS:
        return _COSTS[op.name]
    if is_division(op) or op.name.startswith(("acc.atomic", "memref.atomic")):
        return 16
    return 32 if op.name.startswith("math.") and op.name != "math.absf" else 1
