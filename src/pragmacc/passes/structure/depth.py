"""Refuses regions that are nested too deeply, before any pass spends time on them."""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.dialects.locations import position_of
from pragmacc.limits import MOST_REGIONS, too_deep
from pragmacc.passes.base import Pass


@dataclass(frozen=True)
class CheckDepth(Pass):
    name = "check-depth"

    def apply(self, module: ModuleOp, report: Report) -> None:
        level: list[Operation] = [module]
        for _ in range(MOST_REGIONS + 1):
            blocks = (block for op in level for region in op.regions for block in region.blocks)
            if not (level := [op for block in blocks for op in block.ops if op.regions]):
                return
        raise too_deep(position_of(level[0]), MOST_REGIONS)
