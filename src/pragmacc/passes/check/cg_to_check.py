"""Lowers the codegen ops for the `check` device: each gang is one thread that takes its iterations
in order, memory is separate, and the runtime hears of every access.
"""

from dataclasses import dataclass

from pragmacc.passes import stages
from pragmacc.passes.base import Pass, Pipeline
from pragmacc.passes.check.accesses import CheckAccesses
from pragmacc.passes.check.loops import MarkIterations
from pragmacc.passes.codegen.combine_reductions import CombineReductions
from pragmacc.passes.codegen.map_captures import MapCaptures
from pragmacc.passes.cpu.chunk_loops import ChunkLoops
from pragmacc.passes.general.canonicalize import Canonicalize
from pragmacc.passes.gpu.intrinsics import LowerCollectives
from pragmacc.passes.gpu.place_private import PlacePrivate
from pragmacc.passes.structure.promote_locals import PromoteLocals


@dataclass(frozen=True)
class CodegenToCheck(Pipeline):
    name = "acc-cg-to-check"

    def passes(self) -> list[Pass]:
        return [
            MarkIterations(),
            *stages.shape_and_storage(gpu=False),
            CombineReductions(),
            PromoteLocals(),
            MapCaptures(),
            ChunkLoops(simd=False),
            *stages.threads(),
            LowerCollectives(),
            PlacePrivate(gpu=False),
            Canonicalize(),
            CheckAccesses(),
        ]
