"""Settles every width of a launch (OpenACC 3.3, sections 2.5.10 to 2.5.12).

On a CPU, a gang is one thread whose vector loops become SIMD, unless the region can tell its
threads apart. An open number of gangs follows the work to be done, so that a small loop stays on
the calling thread. The number of cores counts only where no result can depend on it.

On a GPU, an open vector length is 128, or a warp beside workers, and gangs cover the loop. Widths
are clamped to what every device has: 1024 threads a block and 65535 gangs in the second and third
dimensions. Where workers may run side by side, each is a warp or an even part of one, so that its
lanes can wait for each other whatever the other workers do.

    %w = acc.par_width {par_dim = #acc.par_dim<block_x>}

becomes

    %w = acc.par_width %gangs {par_dim = #acc.par_dim<block_x>}
"""

from dataclasses import dataclass

from xdsl.dialects import llvm, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.storage import (
    GANGS,
    STACK_BYTES,
    THREADS,
    VECTOR,
    WORKER,
    dims_around,
    dims_of,
    is_thread_loop,
    private_to,
)
from pragmacc.analysis.threads import tells_threads_apart
from pragmacc.analysis.updates import Store
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.acc import ParDim
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, enclosing, erase, find
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import allocated_bytes
from pragmacc.passes.codegen.cpu_gangs import CpuGangs
from pragmacc.passes.codegen.hoisting import Host
from pragmacc.passes.codegen.regions import in_order, power_of_two_below
from pragmacc.passes.codegen.work import cost, trips
from pragmacc.passes.runtime_calls import Runtime

WARP = 32
BLOCK_LIMIT = 1024
_GRID_LIMITS = {ParDim.BLOCK_X: 2**31 - 1, ParDim.BLOCK_Y: 65535, ParDim.BLOCK_Z: 65535}

_CPU_GRAIN = 32768
"""The least work, in simple operations, that is worth a gang of its own."""
_CPU_GANGS = 256
_GPU_GANGS = 65535
_GPU_REDUCING_GANGS = 2048
_GPU_PRIVATE_BYTES = 256 << 20
"""The most global memory that an open number of gangs takes for private storage."""

_Widths = dict[ParDim, Value]


@dataclass(frozen=True)
class LaunchShape(Pass):
    name = "acc-launch-shape"

    gpu: bool = False
    """Whether the launch is for a GPU."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for region in find(module, acc.ComputeRegionOp):
            host = Host(region)
            b = host.b
            asked = {d: b.max(w.launch_arg, 1) for d, w in region.widths.items() if w.launch_arg}
            open_dims = region.widths.keys() - asked.keys()
            loops = find(region, scf.ParallelOp)
            if self.gpu:
                widths = _block(b, region, asked, open_dims)
                _say_size_of_block(loops, widths, report)
            elif asked.keys() & THREADS and tells_threads_apart(region):
                widths = _block(b, region, asked, set())
            else:
                widths = {}
                _keep_asked_widths(region, asked)
            for dim in GANGS:
                if dim in asked:
                    widths[dim] = b.min(asked[dim], _GRID_LIMITS[dim]) if self.gpu else asked[dim]
            if open_gangs := [dim for dim in reversed(GANGS) if dim in open_dims]:
                budget = _gpu_budget(host, widths) if self.gpu else _cpu_budget(host)
                cpu = None if VECTOR in widths else CpuGangs(host, runtime)
                _share_gangs(host, loops, open_gangs, budget, widths, cpu)
            _set_widths(b, region, widths)


def _block(
    b: Builder, region: acc.ComputeRegionOp, asked: _Widths, open_dims: set[ParDim]
) -> _Widths:
    loops = find(region, scf.ParallelOp)
    used = {dim for loop in loops for dim in dims_of(loop)} & open_dims
    has_worker_loop = any(WORKER in dims_of(loop) and VECTOR not in dims_of(loop) for loop in loops)
    has_workers = WORKER in asked or (WORKER in used and has_worker_loop)
    lanes = asked.get(VECTOR, b(1 if VECTOR not in used else WARP if has_workers else 4 * WARP))
    lanes = b.min(lanes, BLOCK_LIMIT)
    if WORKER in asked:
        workers = asked[WORKER]
    else:
        workers = b.max(b(4 * WARP) / lanes, 1) if WORKER in used else b(1)
    if workers.known == 1:
        return {VECTOR: lanes, WORKER: workers}
    if any(WORKER in dims and VECTOR not in dims for dims in map(dims_of, all_ops(region))):
        lanes = power_of_two_below(b, lanes, WARP)
    return {VECTOR: lanes, WORKER: b.min(workers, b(BLOCK_LIMIT) / lanes)}


def _say_size_of_block(loops: list[scf.ParallelOp], widths: _Widths, report: Report) -> None:
    lanes, workers = widths[VECTOR].known, widths[WORKER].known
    first = next(filter(is_thread_loop, loops), None)
    if first and lanes and workers:
        parts = f", as {workers} workers of {lanes}" if min(workers, lanes) > 1 else ""
        report.remark(position_of(first), f"threads in a block: {workers * lanes}{parts}")


def _keep_asked_widths(region: acc.ComputeRegionOp, asked: _Widths) -> None:
    """One thread does the work of all, but the body still reads the width that was asked for."""
    for dim in in_order(THREADS & asked.keys()):
        argument = region.width_argument(dim)
        if argument is not None and argument.first_use is not None:
            argument.replace_all_uses_with(region.add_input(asked[dim].ssa))


def _worth(host: Host, least: int, per_setup: Value) -> Value:
    """How many gangs get at least this much work, and a multiple of what each of them repeats."""
    blocks = host.kernel.regions[0].blocks
    work, setup = (cost(host, blocks, with_gang_loops=each) for each in (True, False))
    return work / host.b.max(setup * per_setup, least)


def _cpu_budget(host: Host) -> Value:
    return power_of_two_below(host.b, _worth(host, _CPU_GRAIN, host.b(32)), _CPU_GANGS)


def _gpu_budget(host: Host, widths: _Widths) -> Value:
    b, region = host.b, host.kernel
    threads = widths[VECTOR] * widths[WORKER]
    budget = b(_GPU_GANGS)
    if find(
        region, acc.ReductionCombineOp | acc.ReductionCombineRegionOp | acc.ReductionAccumulateOp
    ):
        budget = b.min(_worth(host, 1, threads), _GPU_REDUCING_GANGS)
    private = b(0)
    for op in find(region, memref.AllocaOp | llvm.AllocaOp | acc.PrivatizeOp):
        if host.knows(*op.operands):
            size = allocated_bytes(b, op, [host[each] for each in op.operands])
            if size.known is None or size.known > STACK_BYTES:
                private += size * (threads if _may_be_per_thread(op) else 1)
    return b.min(budget, b(_GPU_PRIVATE_BYTES) / b.max(private, 1))


def _may_be_per_thread(op: Operation) -> bool:
    is_open = isinstance(op, acc.PrivatizeOp) or enclosing(op, acc.ReductionInitOp) is not None
    return is_open or bool((dims_of(op) | dims_around(op)) & THREADS)


def _share_gangs(
    host: Host,
    loops: list[scf.ParallelOp],
    dims: list[ParDim],
    budget: Value,
    widths: _Widths,
    cpu: CpuGangs | None,
) -> None:
    """Each dimension takes what its longest loop can use of the gangs that are left."""
    b = host.b
    for dim in dims:
        useful = b(1)
        for loop in loops:
            if dim in dims_of(loop):
                beside = b.product(
                    widths[each] for each in in_order(dims_of(loop)) if each in widths
                )
                count = b.ceil_div(trips(host, loop), beside)
                useful = b.max(useful, cpu.for_loop(loop, count) if cpu else count)
        if any(dim in dims_of(loop) and _wants_its_total(loop) for loop in loops):
            useful = b(1)
        widths[dim] = b.max(b.min(useful, budget), 1)
        if dim is not dims[-1]:
            budget /= widths[dim]


def _wants_its_total(loop: scf.ParallelOp) -> bool:
    """A gang loop gives each gang its own part of a result. That does for a reduction, but for
    any other use one gang must run every iteration."""
    for user in (user for result in loop.results for user in users(result)):
        is_kept = isinstance(user, Store) and private_to(user.operands[1]) is not None
        if not is_kept and not isinstance(user, acc.ReductionAccumulateOp | scf.ReduceOp):
            return True
    return False


def _set_widths(b: Builder, region: acc.ComputeRegionOp, widths: _Widths) -> None:
    old = [value.owner for value in region.launch_args if isinstance(value.owner, acc.ParWidthOp)]
    new = [b.insert(acc.ParWidthOp(op.dim, widths.get(op.dim, b(1)).ssa)).output for op in old]
    set_operands(region, "launch_args", new)
    for op in dict.fromkeys(old):
        if op.output.first_use is None:
            erase(op)
