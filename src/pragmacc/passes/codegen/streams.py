"""Makes each GPU stream a queue, so that one mechanism orders all asynchronous work.

`gpu.wait async` begins a stream, which gets a queue whose number no program would choose. A launch
on a stream is a launch on that queue. If the environment around it moves data or has a queue of
its own, the two wait for each other.

    %stream = gpu.wait async
    acc.compute_region stream(%stream : !gpu.async.token) ...
    gpu.wait [%stream]

becomes

    acc.kernel_environment async(%queue : i64) { acc.compute_region ... }
    acc.wait(%queue : i64)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from xdsl.dialects import gpu
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Operation, SSAValue

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import convert
from pragmacc.ir.editing import enclosing, find, replace
from pragmacc.passes.base import Pass

_FIRST_QUEUE = 1 << 32


@dataclass(frozen=True)
class LowerStreams(Pass):
    name = "acc-lower-streams"

    def apply(self, module: ModuleOp, report: Report) -> None:
        numbers = count(_FIRST_QUEUE)
        for op in find(module, gpu.WaitOp | gpu.LaunchOp | acc.ComputeRegionOp):
            b = Builder.before(op)
            if isinstance(op, gpu.WaitOp):
                queue = _after(b, op.operands, numbers if op.results else None)
                replace(op, [] if queue is None else convert(b, [queue], op.result_types))
            elif isinstance(op, gpu.LaunchOp):
                queue = _after(b, op.asyncDependencies, numbers if op.results else None)
                set_operands(op, "asyncDependencies", [])
                if queue is not None:
                    op.results[0].replace_all_uses_with(convert(b, [queue], op.result_types)[0].ssa)
                    _launch_on(op, queue)
            elif isinstance(op, acc.ComputeRegionOp) and op.stream is not None:
                queue = convert(b, [op.stream], [i64])[0].ssa
                set_operands(op, "stream", [])
                if op.results:
                    b.insert(acc.WaitOp(acc.Wait((queue,))))
                else:
                    _launch_on(op, queue)


def _after(
    b: Builder, tokens: Sequence[SSAValue], numbers: Iterator[int] | None
) -> SSAValue | None:
    """A new queue that waits for these streams; without `numbers`, the host waits."""
    queues = tuple(convert(b, [token], [i64])[0].ssa for token in tokens)
    queue = None if numbers is None else b(next(numbers), i64).ssa
    if queues:
        b.insert(acc.WaitOp(acc.Wait(queues), async_=None if queue is None else acc.Async(queue)))
    return queue


def _launch_on(launch: Operation, queue: SSAValue) -> None:
    outer = enclosing(launch, acc.KernelEnvironmentOp)
    clause = None if outer is None else acc.ASYNC.get(outer)
    b = Builder.before(launch)
    if clause is not None:
        source = b(-1, i64).ssa if clause.queue is None else clause.queue
        b.insert(acc.WaitOp(acc.Wait((source,)), async_=acc.Async(queue)))
    environment = b.insert(acc.KernelEnvironmentOp(async_=acc.Async(queue)))
    Builder.at_end(environment.region.block, launch).place(launch)
    if outer is not None and (clause is not None or acc.DATA.get(outer)):
        Builder.after(environment).insert(acc.WaitOp(acc.Wait((queue,)), async_=clause))
