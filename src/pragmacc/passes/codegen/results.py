"""Brings a compute region's results to the host through device memory.

They are the values that the first thread of the first gang yields.

    %r = acc.compute_region ... -> i32 { ... acc.yield %v : i32 }

becomes

    %cell = gpu.alloc () : memref<i32>
    acc.compute_region ... { ... memref.store %v, %cell[] : memref<i32> ... }
    gpu.memcpy %host, %cell : memref<i32>, memref<i32>
    %r = memref.load %host[] : memref<i32>
"""

from dataclasses import dataclass

from xdsl.dialects import gpu
from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.storage import GANGS
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import find, replace
from pragmacc.ir.types import is_number, memref_of
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.allocations import scratch
from pragmacc.passes.codegen.regions import Launch


@dataclass(frozen=True)
class ReturnResults(Pass):
    name = "acc-return-results"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for region in find(module, acc.ComputeRegionOp):
            if not all(map(is_number, region.result_types)):
                report.error(position_of(region), "only numbers can come out of a compute region")
            elif region.results:
                _return(region)


def _return(old: acc.ComputeRegionOp) -> None:
    body = old.detach_region(old.region)
    region = acc.ComputeRegionOp(old.launch_args, old.input_args, body, origin=old.origin.data)
    region.properties.update(old.properties)
    Builder.before(old).insert(region)
    cells = [scratch(region, memref_of(type), []) for type in old.result_types]
    inner = [region.add_input(cell) for cell in cells]
    for end in (block.last_op for block in body.blocks):
        if isinstance(end, acc.YieldOp):
            b = Builder.before(end)
            alone = b.insert(acc.PredicateRegionOp()).region.block
            with b.inside(alone), b.when(Launch(region).position(b, GANGS).equals(0)):
                for value, cell in zip(end.operands, inner, strict=True):
                    b.store(value, cell)
            end.operands = []
    b = Builder.after(region)
    values: list[Value] = []
    for cell, type in zip(cells, old.result_types, strict=True):
        on_host = b.alloca(memref_of(type))
        b.insert(gpu.MemcpyOp(cell, on_host.ssa))
        values.append(b.load(on_host))
    replace(old, values)
