"""Lowers the codegen ops for a GPU: each compute region becomes a `gpu.launch`.

Gangs are blocks, workers are `y` and vector lanes are `x`. Each step is a pass of its own.
"""

from dataclasses import dataclass

from pragmacc.passes import stages
from pragmacc.passes.base import Pass, Pipeline
from pragmacc.passes.codegen.combine_reductions import CombineReductions
from pragmacc.passes.codegen.map_captures import MapCaptures
from pragmacc.passes.general.canonicalize import Canonicalize
from pragmacc.passes.gpu.intrinsics import LowerCollectives
from pragmacc.passes.gpu.merge_loads import MergeLoads
from pragmacc.passes.gpu.place_private import PlacePrivate
from pragmacc.passes.structure.promote_locals import PromoteLocals


@dataclass(frozen=True)
class CodegenToGpu(Pipeline):
    name = "acc-cg-to-gpu"

    def passes(self) -> list[Pass]:
        return [
            *stages.shape_and_storage(gpu=True),
            CombineReductions(),
            PromoteLocals(),
            MapCaptures(),
            *stages.threads(),
            LowerCollectives(),
            PlacePrivate(),
            Canonicalize(),
            MergeLoads(),
        ]
