"""Checks that each offload region uses only what a device with its own memory can reach.

A value from outside must be a number, the result of a data clause, device memory, or a variable
that the region only privatizes. A function must be a routine, and a global must be `declare`d or in
device memory. It expects `openacc-legalize-data-values` to have run, and changes nothing.

```mlir
%x = memref.alloca() : memref<f32>
acc.serial {
  %0 = memref.load %x[] : memref<f32>
  acc.yield
}
```

gives `error: offload target verifier failed due to 1 illegal live-in value(s)`.
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.diagnostics import Diagnostic, Report, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import all_ops, captures, symbol_name
from pragmacc.ir.types import is_number, is_vector
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import (
    Offload,
    Program,
    in_device_memory,
    is_on_device,
    outermost,
)


@dataclass(frozen=True)
class TargetVerifier(Pass):
    name: ClassVar[str] = "offload-target-verifier"

    device_type: acc.DeviceType = acc.DeviceType.NONE
    """The target. `host` and `multicore` share the host's memory, so everything passes there."""
    soft_check: bool = False
    """Give warnings in place of errors, and a remark for each region that passes."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        shared = self.device_type in (acc.DeviceType.HOST, acc.DeviceType.MULTICORE)
        complain = report.warning if self.soft_check else report.error
        prefix = "offload target verifier" + (":" if self.soft_check else " failed due to")
        for program in Program.each_in(module):
            for op in outermost(program.block.ops, Offload):
                values = [] if shared else _host_values(op)
                symbols = [] if shared else _host_symbols(op, program)
                if values:
                    message = f"{prefix} {len(values)} illegal live-in value(s)"
                    complain(position_of(op), message, *map(_describe, values))
                if symbols:
                    complain(position_of(op), f"{prefix} illegal symbol(s): {', '.join(symbols)}")
                if self.soft_check and not values and not symbols:
                    report.remark(position_of(op), f"{prefix} passed validity check")


def _host_values(op: Operation) -> list[SSAValue]:
    users = (each for each in all_ops(op)[1:] if not isinstance(each, acc.PrivateOp))
    used = {value for user in users for value in user.operands}
    return [value for value in captures(op) if value in used and not _is_reachable(value)]


def _is_reachable(value: SSAValue) -> bool:
    type = value.type
    by_value = is_number(type) or is_vector(type)
    return by_value or in_device_memory(type) or isinstance(root_of(value).owner, acc.DataEntryOp)


def _host_symbols(op: Operation, program: Program) -> list[str]:
    targets = dict.fromkeys(target for _, target in program.references(op))
    return [symbol_name(each) or "" for each in targets if not is_on_device(each)]


def _describe(value: SSAValue) -> Diagnostic:
    owner, name = value.owner, acc.variable_name(value)
    where = position_of(owner.parent_op() if isinstance(owner, Block) else owner)
    subject = f"the value of '{name}'" if name else f"this value of type {value.type}"
    return note(f"{subject} is on the host, and no data clause maps it", where)
