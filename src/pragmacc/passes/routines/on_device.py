"""Answers `acc_on_device` in device code (OpenACC 3.3, section 3.2.12).

`multicore` runs on the host's CPU, so it answers yes for `acc_device_host` too. Host code keeps
its calls, and a function that both sides call gets a copy for the device, `@name.device`.

```mlir
acc.compute_region {
  %answer = func.call @acc_on_device(%type) : (i32) -> i32
```

becomes, for `host`,

```mlir
  %is_host = arith.cmpi eq, %type, %acc_device_host : i32
  %answer = arith.extui %is_host : i1 to i32
```
"""

from dataclasses import dataclass
from typing import Literal

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import replace
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import Function, Offload, Program, outermost, redirect
from pragmacc.passes.routines.device_copies import CallGraph, copy_for_device

_TYPES = {"host": (2, 2), "multicore": (2, 3), "nvidia": (4, 5)}
"""The values of `acc_device_t` in openacc.h that each device answers to."""


@dataclass(frozen=True)
class FoldOnDevice(Pass):
    name = "acc-fold-on-device"

    device_type: Literal["host", "multicore", "nvidia"] = "nvidia"
    """The device that the code is for."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        program = Program(module)
        question = program.get("acc_on_device")
        if not isinstance(question, Function) or question.body.blocks:
            return
        regions = list(outermost(program.block.ops, Offload))
        askers = CallGraph(program, regions).reaching([question])
        copies: dict[Operation, Function] = {
            each: copy_for_device(each, program) for each in askers if each is not question
        }
        for root in (*regions, *copies.values()):
            for op, target in program.references(root):
                if target in copies:
                    redirect(op, copies[target].sym_name.data)
                elif target is question and op.operands:
                    self._answer(op)

    def _answer(self, call: Operation) -> None:
        b = Builder.before(call)
        asked, (first, last) = b(call.operands[0]), _TYPES[self.device_type]
        answer = asked.equals(first) | asked.equals(last)
        replace(call, [b.cast(answer, call.results[0].type, unsigned=True)])
