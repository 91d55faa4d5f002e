"""Turns `serial` into a `parallel` of one gang, one worker and one lane.

They are the same by OpenACC 3.3, section 2.5.2. A loop that names no mode is `seq` under `serial`,
and comes to say so.

    acc.serial {...}    acc.parallel num_gangs({%c1}) num_workers(%c1) vector_length(%c1) {...}
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, i32

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find
from pragmacc.passes.base import Pass
from pragmacc.passes.general.constants import gather_constants


@dataclass(frozen=True)
class LegalizeSerial(Pass):
    name = "acc-legalize-serial"

    def apply(self, module: ModuleOp, report: Report) -> None:
        constructs = find(module, acc.SerialOp)
        for serial in constructs:
            _widen(serial)
        if constructs:
            gather_constants(module.body)


def _widen(serial: acc.SerialOp) -> None:
    for loop in find(serial, acc.LoopOp):
        if not loop.levels():
            acc.LOOP_MODE.set(loop, loop.mode())
    b = Builder.before(serial)
    one = b(1, i32).ssa
    parallel = acc.ParallelOp(
        serial.detach_region(serial.region),
        data=serial.data_clause_operands,
        private=serial.private_operands,
        firstprivate=serial.firstprivate_operands,
        reduction=serial.reduction_operands,
        num_gangs=[one],
        num_workers=one,
        vector_length=one,
        if_=serial.if_cond,
        self_=serial.self_cond or serial.self_attr is not None,
        default=serial.default and serial.default.data,
        combined=serial.combined is not None,
    )
    acc.ASYNC.copy(serial, parallel)
    acc.WAIT.copy(serial, parallel)
    parallel.attributes.update(serial.attributes)
    b.insert(parallel)
    erase(serial)
