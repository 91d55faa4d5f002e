"""Says at which levels each loop of a `compute_region` runs.

In plain words there is one remark for each place in the source, however many loops came of it.

    scf.parallel ... {acc.par_dims = #acc<par_dims[block_x, thread_x]>}

gives `!$acc loop gang, vector(128) ! blockidx.x threadidx.x`, or in plain words
`this loop runs as gang, vector: blocks and their threads share it`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Position, Report
from pragmacc.dialects import acc
from pragmacc.dialects.acc import ParDim
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.editing import ancestors, find
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.remarks.wording import Wording, remark_as_upstream

_LEVELS = {
    ParDim.BLOCK_X: "gang",
    ParDim.BLOCK_Y: "gang(dim:2)",
    ParDim.BLOCK_Z: "gang(dim:3)",
    ParDim.THREAD_X: "vector",
    ParDim.THREAD_Y: "worker",
    ParDim.THREAD_Z: "worker",
    ParDim.SEQUENTIAL: "sequential",
}

_SHARERS = {
    # By the device, whether the loop has gangs, and whether it has workers or lanes.
    ("multicore", True, True): "the cores share it",
    ("multicore", True, False): "the cores share it",
    ("multicore", False, True): "it stays on one core",
    ("gpu", True, True): "blocks and their threads share it",
    ("gpu", True, False): "blocks share it",
    ("gpu", False, True): "the threads of a block share it",
}

_CONSTRUCTS = (acc.ParallelOp.name, acc.KernelsOp.name, acc.SerialOp.name)
_Loop = scf.ParallelOp | scf.ForOp | scf.WhileOp
_Recipe = acc.ReductionInitOp | acc.ReductionCombineRegionOp


@dataclass(frozen=True)
class EmitLoopRemarks(Pass):
    name = "acc-emit-remarks-loop"

    gpu_dim_separator: str = "."
    """What upstream's words have between `threadidx` and `x`."""
    wording: Wording = "upstream"
    """Upstream's words, or plain ones for a kind of device."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        regions = find(module, acc.ComputeRegionOp)
        if self.wording != "upstream":
            self._explain(regions, report)
            return
        for region in regions:
            in_routine = any(
                acc.SpecializedRoutineAttr.name in op.attributes for op in ancestors(region)
            )
            if not in_routine and region.origin.data not in _CONSTRUCTS:
                continue
            widths = {} if in_routine else _known_widths(region)
            for op in region.walk(region_first=True):
                if text := self._as_upstream(op, widths):
                    remark_as_upstream(report, self.name, op, text)

    def _as_upstream(self, op: Operation, widths: dict[ParDim, int]) -> str | None:
        if "acc.unstructured_independent_loop" in op.attributes:
            return "Loop is not parallelized: complex control flow prevents parallelization"
        dims = acc.par_dims(op) or (ParDim.SEQUENTIAL,) * isinstance(op, scf.ForOp)
        if not isinstance(op, _Loop) or not dims:
            return None
        levels = [
            ("gang" if dim.is_block else _LEVELS[dim])
            + (f"({widths[dim]})" if dim in widths else "")
            for dim in dims
        ]
        text = f"!$acc loop {', '.join(levels)}"
        if (count := attributes.number(op, "acc.collapse_count") or 1) > 1:
            text += f" collapse({count})"
        axis = f"idx{self.gpu_dim_separator or '.'}"
        axes = [dim.replace("_", axis) for dim in dims if dim is not ParDim.SEQUENTIAL]
        return f"{text} ! {' '.join(axes)}" if axes else text

    def _explain(self, regions: Sequence[acc.ComputeRegionOp], report: Report) -> None:
        """A loop is in several regions if its construct has versions, or its routine callers."""
        ways: defaultdict[Position | None, set[tuple[bool, str]]] = defaultdict(set)
        nests: set[Position | None] = set()
        for region in regions:
            places: defaultdict[Position | None, list[Operation]] = defaultdict(list)
            for loop in find(region, _Loop):
                if not any(isinstance(op, _Recipe) for op in ancestors(loop)):
                    places[position_of(loop)].append(loop)
            for position, loops in places.items():
                shared = [loop for loop in loops if _shared_dims(loop) and self.wording != "host"]
                ways[position].add((not shared, self._way(shared) if shared else "in order"))
                if _is_nest(shared):
                    nests.add(position)
        for position, found in ways.items():
            subject = "this nest of loops" if position in nests else "this loop"
            how = "; or else it runs ".join(way for _, way in sorted(found))
            report.remark(position, f"{subject} runs {how}")

    def _way(self, loops: Sequence[Operation]) -> str:
        steps = dict.fromkeys(", ".join(_LEVELS[d] for d in _shared_dims(each)) for each in loops)
        dims = [dim for loop in loops for dim in _shared_dims(loop)]
        kinds = any(dim.is_block for dim in dims), any(dim.is_thread for dim in dims)
        return f"as {', then '.join(steps)}: {_SHARERS[self.wording, *kinds]}"


def _shared_dims(loop: Operation) -> list[ParDim]:
    dims = acc.par_dims(loop) if isinstance(loop, scf.ParallelOp) else None
    return [dim for dim in dims or () if dim is not ParDim.SEQUENTIAL]


def _is_nest(loops: Sequence[Operation]) -> bool:
    return any(
        len(loop.regions[0].blocks[0].args) > 1 or any(op in loops for op in ancestors(loop))
        for loop in loops
    )


def _known_widths(region: acc.ComputeRegionOp) -> dict[ParDim, int]:
    given = {dim: op.launch_arg and integer_of(op.launch_arg) for dim, op in region.widths.items()}
    return {d: n for d, n in given.items() if n is not None and d is not ParDim.SEQUENTIAL}
