"""Lowers the codegen ops for a CPU: each gang is a block of one thread, with SIMD loops.

A region that can tell its threads apart goes the way of `acc-cg-to-gpu` instead, and the runtime
then lets the threads of each block take turns.
"""

from dataclasses import dataclass

from pragmacc.passes import stages
from pragmacc.passes.base import Pass, Pipeline
from pragmacc.passes.codegen.combine_reductions import CombineReductions
from pragmacc.passes.cpu.chunk_loops import ChunkLoops
from pragmacc.passes.cpu.order_reductions import OrderReductions
from pragmacc.passes.general.canonicalize import Canonicalize
from pragmacc.passes.gpu.intrinsics import LowerCollectives
from pragmacc.passes.gpu.place_private import PlacePrivate
from pragmacc.passes.structure.promote_locals import PromoteLocals


@dataclass(frozen=True)
class CodegenToCpu(Pipeline):
    name = "acc-cg-to-cpu"

    simd: bool = True
    """Whether iterations of a parallel loop may run side by side, rather than in order."""

    def passes(self) -> list[Pass]:
        return [
            *stages.shape_and_storage(gpu=False),
            OrderReductions(),
            CombineReductions(),
            PromoteLocals(),
            ChunkLoops(simd=self.simd),
            *stages.threads(),
            LowerCollectives(),
            PlacePrivate(gpu=False),
            Canonicalize(),
        ]
