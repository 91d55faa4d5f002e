"""Remembers which loops the user has called independent, for the `check` device.

`acc-assign-parallelism` runs a loop in order if no level is left for it. Its iterations still may
not depend on each other (OpenACC 3.3, 2.9.6): another compiler may choose another loop. A loop
that names a level keeps that, and one under `serial` promises nothing.

    acc.loop control(%i ...) {...}     =>     acc.loop control(%i ...) {...} {pragmacc.independent}
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp

from pragmacc.analysis.levels import is_parallel
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.editing import enclosing, find
from pragmacc.ir.marks import Mark
from pragmacc.passes.base import Pass


@dataclass(frozen=True)
class NoteLoops(Pass):
    name = "check-note-loops"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for loop in find(module, acc.LoopOp):
            if is_parallel(loop) and not loop.levels() and not enclosing(loop, acc.SerialOp):
                Mark.INDEPENDENT.put(loop)
