"""Reshapes the independent loops of CPU kernels for the cache, and makes them SIMD."""

from dataclasses import dataclass

from pragmacc.passes.base import Pass, Pipeline
from pragmacc.passes.general.canonicalize import Canonicalize
from pragmacc.passes.lowering.allocations import LowerAllocations
from pragmacc.passes.simd.accumulations import PromoteAccumulations
from pragmacc.passes.simd.bands import BandLoops
from pragmacc.passes.simd.complex_parts import SplitComplex
from pragmacc.passes.simd.exits import SimplifyExits
from pragmacc.passes.simd.independence import FindIndependence
from pragmacc.passes.simd.interchange import InterchangeLoops
from pragmacc.passes.simd.widen import WidenLoops


@dataclass(frozen=True)
class Vectorize(Pipeline):
    name = "vectorize-kernels"

    register_bytes: int = 32
    """The size of a vector register: 16 for NEON, 32 for AVX2, 64 for AVX-512."""
    registers: int = 16
    """How many of them there are."""
    slow_gathers: bool = False
    """Whether a gather takes longer than loading its elements one by one."""

    def passes(self) -> list[Pass]:
        return [
            SimplifyExits(),
            SplitComplex(),
            Canonicalize(),
            PromoteAccumulations(),
            FindIndependence(),
            InterchangeLoops(),
            BandLoops(),
            WidenLoops(self.register_bytes, self.registers, self.slow_gathers),
            LowerAllocations(),
        ]
