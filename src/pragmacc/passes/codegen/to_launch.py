"""Turns each compute region, whose loops have been shared out, into a `gpu.launch`.

A gang is a block. On a CPU most blocks have one thread.

    acc.compute_region launch(%n = %gangs) ins(%a = %x) : (memref<?xf32>) { ... }

becomes

    gpu.launch blocks(...) in (%gx = %n, ...) threads(...) in (...) { ... gpu.terminator }
"""

from dataclasses import dataclass

from xdsl.dialects import gpu
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region

from pragmacc.analysis.storage import GANGS, VECTOR, WORKER
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find, inline_region
from pragmacc.ir.types import INDEX
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.regions import Launch

_NAMES = {"kernel_func_name": "function", "kernel_module_name": "module"}


@dataclass(frozen=True)
class ToLaunch(Pass):
    name = "acc-to-launch"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for region in find(module, acc.ComputeRegionOp):
            _convert(region)
        for width in find(module, acc.ParWidthOp):
            given = Builder.before(width)(width.launch_arg or 1)
            if width.output.first_use is not None:
                width.output.replace_all_uses_with(given.ssa)
            erase(width)


def _convert(region: acc.ComputeRegionOp) -> None:
    b, shape = Builder.before(region), Launch(region)
    grid, block = (
        b.ssa(map(shape.outside, GANGS)),
        b.ssa([*map(shape.outside, (VECTOR, WORKER)), 1]),
    )
    body = Block(arg_types=[INDEX] * 12)
    launch = b.insert(gpu.LaunchOp(Region(body), grid, block))
    for ours, theirs in _NAMES.items():
        if ours in region.properties:
            launch.properties[theirs] = region.properties[ours]
    for argument, operand in zip(region.body.args, region.operands, strict=True):
        argument.replace_all_uses_with(operand)
    while region.body.args:
        region.body.erase_arg(region.body.args[-1])
    with b.inside(body):
        inline_region(region.region, b)
        b.insert(gpu.TerminatorOp())
    erase(region)
