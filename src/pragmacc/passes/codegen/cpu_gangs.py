"""How many gangs a loop can use on a CPU.

Many gangs balance uneven work, and long runs of iterations fill SIMD lanes and caches. Where
partial results are combined, the number follows from the loop alone, so that the bits are the same
on any machine. Where no result can depend on it, it also follows the number of cores.
"""

from functools import cached_property

from xdsl.dialects import scf
from xdsl.ir import Operation

from pragmacc.analysis.effects import accesses
from pragmacc.analysis.storage import VECTOR, dims_of, private_to
from pragmacc.dialects import acc
from pragmacc.ir.builder import Value
from pragmacc.ir.editing import all_ops, body_ops, find
from pragmacc.ir.values import integer_of
from pragmacc.passes.codegen.hoisting import Host
from pragmacc.passes.codegen.work import is_gang_loop
from pragmacc.passes.runtime_calls import Runtime

LANES, ROWS = 64, 4
"""A gang does best with a multiple of so many iterations of a vector loop, or of another."""
_FEW = 16
"""Up to so many, or two for each core, more gangs count for more than fuller ones."""

_Combine = acc.ReductionCombineOp | acc.ReductionCombineRegionOp | acc.ReductionAccumulateOp


class CpuGangs:
    def __init__(self, host: Host, runtime: Runtime) -> None:
        self.host, self.runtime = host, runtime
        self.is_free = _cannot_tell(host.kernel)

    @cached_property
    def _few(self) -> Value:
        b = self.host.b
        return b.cast(self.runtime.ask(b, "cores"), b(0).type) * 2 if self.is_free else b(_FEW)

    def for_loop(self, loop: scf.ParallelOp, iterations: Value) -> Value:
        b = self.host.b
        least = b.min(iterations, self._few)
        if self.is_free and self._is_even_and_deep(loop):
            return least
        return b.max(least, iterations / (2 * LANES if VECTOR in dims_of(loop) else ROWS))

    def _is_even_and_deep(self, loop: scf.ParallelOp) -> bool:
        """Whether every iteration takes as long, and has a long sequential loop. Such a nest needs
        no balancing, and is blocked for the cache within each gang."""
        inner = [op for op in all_ops(loop.body) if op.name.startswith("scf.") and op.regions]
        loops = [op for op in inner if not isinstance(op, scf.ReduceOp)]
        return all(
            isinstance(op, scf.ForOp | scf.ParallelOp) and self.host.knows(*op.operands[:3])
            for op in loops
        ) and any(isinstance(op, scf.ForOp) and (integer_of(op.ub) or 16) >= 16 for op in loops)


def _cannot_tell(region: Operation) -> bool:
    """Whether the region gives the same bits with any number of gangs."""
    for op in body_ops(region.regions[0].blocks[0]):
        if is_gang_loop(op):
            targets = (
                each.operands[isinstance(each, acc.ReductionAccumulateOp)]
                for each in find(op, _Combine)
            )
            if op.results or any(private_to(target) is None for target in targets):
                return False
        elif any(each.writes for each in accesses(op)) or find(op, _Combine | acc.ReductionInitOp):
            return False
    return len(region.regions[0].blocks) == 1
