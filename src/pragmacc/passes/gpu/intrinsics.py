"""Writes the `gpu` dialect's collective ops with the few intrinsics that every device has.

Those are a barrier, a warp's barrier and a shuffle of 64 bits. `sim` and the CPU take them from
the runtime, and `nvidia` from a library of one-line functions, so all run the same kernel.

    %total = gpu.all_reduce add %x {} : (f32) -> f32

becomes shuffles within each warp, and a sum over the warps in shared memory.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import gpu
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report, error
from pragmacc.dialects import extra
from pragmacc.dialects.locations import position_of
from pragmacc.ir import reductions
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import clone_body, enclosing, find, replace
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.hoisting import launch_sizes
from pragmacc.passes.codegen.launch_shape import WARP
from pragmacc.passes.gpu.collectives import Threads
from pragmacc.passes.runtime_calls import Runtime

_Queries = gpu.LaneIdOp | gpu.SubgroupIdOp | gpu.SubgroupSizeOp | gpu.NumSubgroupsOp


@dataclass(frozen=True)
class LowerCollectives(Pass):
    name = "gpu-lower-collectives"

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for op in find(module, extra.ShuffleOp | extra.AllReduceOp | gpu.GlobalIdOp | _Queries):
            launch = enclosing(op, gpu.LaunchOp)
            if launch is None:
                raise error(position_of(op), f"'{op.name}' must stand in the body of a launch")
            shape = [integer_of(size) for size in launch_sizes(launch)[3:]]
            threads = Threads(runtime, Builder.before(op), shape)
            if isinstance(op, extra.ShuffleOp):
                replace(op, _shuffle(threads, op))
            elif isinstance(op, extra.AllReduceOp):
                replace(op, _all_reduce(threads, op))
            else:
                replace(op, [_query(threads, op)])


def _query(threads: Threads, op: Operation) -> Value:
    b = threads.b
    if isinstance(op, gpu.GlobalIdOp):
        kinds = gpu.BlockIdOp, gpu.BlockDimOp, gpu.ThreadIdOp
        block, size, thread = (b.emit(kind(op.dimension)) for kind in kinds)
        return block * size + thread
    if isinstance(op, gpu.SubgroupIdOp):
        return threads.number / WARP
    if isinstance(op, gpu.NumSubgroupsOp):
        return b.ceil_div(threads.count, WARP)
    return threads.lane if isinstance(op, gpu.LaneIdOp) else b(WARP)


def _shuffle(threads: Threads, op: extra.ShuffleOp) -> list[Value]:
    b, lane = threads.b, threads.lane
    offset, width = b.cast(op.offset, INDEX), b.cast(op.width, INDEX)
    sources = {"xor": lane ^ offset, "up": lane - offset, "down": lane + offset, "idx": offset}
    source = sources[op.mode.data]
    is_valid = (source >= 0) & (source < width) & (lane < width)
    # A lane beyond the width has only itself to wait for.
    together = threads.lanes(0, b.min(width, WARP)) & threads.own_warp()
    mask = b.select(lane < width, together, threads.lanes(lane, 1))
    return [threads.shuffle(mask, b(op.value), b.select(is_valid, source, lane)), is_valid]


def _all_reduce(threads: Threads, op: extra.AllReduceOp) -> Sequence[Value]:
    b, value = threads.b, threads.b(op.value)
    operator = reductions.named_by_vector_kind(op.op.data.value if op.op else "")

    def combine(left: Sequence[Value], right: Sequence[Value]) -> list[Value]:
        if op.body.blocks:
            return [b(clone_body(op.body, b, [*left, *right])[0])]
        return [reductions.combine(b, operator, *left, *right)]

    if not op.body.blocks and not reductions.applies(operator, value.type):
        raise error(position_of(op), "this kind of 'gpu.all_reduce' is not supported")
    return threads.reduce_block([value], threads.count, combine)
