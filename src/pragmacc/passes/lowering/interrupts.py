"""Lets Ctrl-C stop a long loop on the host, even one that launches nothing.

A function counts its iterations, and asks the runtime once in 65,536. An innermost `for` stays as
it is, so that it can still be vectorized: inside another loop it is counted before it begins, and
otherwise it runs in strips of that length.

    scf.while { ... } do { ... }

becomes

    scf.while { ... } do {
      %spent = %count + 1
      scf.if %spent >= 65536 { func.call @pragmacc_poll(%site) }
      ...
    }
"""

from dataclasses import dataclass

from xdsl.dialects import func, gpu, llvm, scf
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Operation

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.bits import slots
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import all_ops, ancestors, find
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.routines.device_code import Program
from pragmacc.passes.runtime_calls import Runtime

_STRIP = 1 << 16
_CALL = 1 << 8
"""The iterations that a call counts as, since its callee starts counting afresh."""
_SHORT = 32
"""A loop that is known to be no longer may be unrolled, and does not count as one."""


@dataclass(frozen=True)
class PollInterrupts(Pass):
    name = "poll-interrupts"

    def apply(self, module: ModuleOp, report: Report) -> None:
        loops = [op for op in find(module, scf.ForOp | scf.WhileOp) if _is_long_on_host(op)]
        if not loops:
            return
        program, runtime = Program(module), Runtime(module)
        on_device = _called_by_kernels(program)
        for function in find(module, func.FuncOp):
            own = [loop for loop in loops if function.is_ancestor(loop)]
            if own and function not in on_device:
                _Counter(program, runtime, function).count(own)


def _is_long_on_host(loop: Operation) -> bool:
    if any(isinstance(each, gpu.LaunchOp) for each in ancestors(loop)):
        return False
    if any(isinstance(op, acc.KernelEnvironmentOp) for op in loop.regions[-1].ops):
        return False  # a launch polls
    if not isinstance(loop, scf.ForOp):
        return True
    first, last = integer_of(loop.lb), integer_of(loop.ub)
    return first is None or last is None or last - first > _SHORT


def _called_by_kernels(program: Program) -> set[Operation]:
    found: set[Operation] = set()
    pending: list[Operation] = [*find(program.module, gpu.LaunchOp)]
    while pending:
        fresh = {target for _, target in program.references(pending.pop())} - found
        found |= fresh
        pending += fresh
    return found


class _Counter:
    def __init__(self, program: Program, runtime: Runtime, function: func.FuncOp) -> None:
        self.program, self.runtime = program, runtime
        b = Builder.at_start(function.body.blocks[0], function)
        self.slot = slots(b, [b(0, i64)])

    def count(self, loops: list[Operation]) -> None:
        outer = {each for loop in loops for each in ancestors(loop)}
        for loop in loops:
            calls = any(map(self._calls_program, all_ops(loop)))
            is_innermost = not calls and loop not in outer
            if not is_innermost or not isinstance(loop, scf.ForOp) or not _counts_up(loop):
                self._spend(Builder.at_start(loop.regions[-1].block, loop), _CALL if calls else 1)
            elif any(each in loops for each in ancestors(loop)):
                b = Builder.before(loop)
                self._spend(b, b.cast(_distance(b, loop), i64))
            else:
                self._run_in_strips(loop)

    def _calls_program(self, op: Operation) -> bool:
        callee = self.program.target(op) if isinstance(op, func.CallOp | llvm.CallOp) else None
        return callee is not None and bool(callee.regions[0].blocks)

    def _spend(self, b: Builder, iterations: Operand) -> None:
        spent = b.load(self.slot, type=i64) + iterations
        b.store(spent, self.slot)
        with b.when(b.test("uge", spent, _STRIP)):
            b.store(b(0, i64), self.slot)
            self.runtime.do(b, "poll", self.runtime.site(b))

    def _run_in_strips(self, loop: scf.ForOp) -> None:
        b = Builder.before(loop)
        distance, uses = _distance(b, loop), [[*result.uses] for result in loop.results]
        with b.fold(0, (distance - 1) / _STRIP + 1, 1, [*loop.iter_args]) as strips:
            done = strips.index * _STRIP
            length = b.min(distance - done, _STRIP)
            start = b.cast(done, loop.lb.type) + loop.lb
            bounds = b.ssa([start, start + b.cast(length, loop.lb.type), loop.step])
            loop.operands = [*bounds, *b.ssa(strips.values)]
            self._spend(b, b.cast(length, i64))
            strips.values = [*map(b, b.place(loop).results)]
        for result, own in zip(strips.values, uses, strict=True):
            for use in own:
                use.operation.operands[use.index] = result.ssa


def _counts_up(loop: scf.ForOp) -> bool:
    return integer_of(loop.step) == 1 and loop.get_attr_or_prop("unsignedCmp") is None


def _distance(b: Builder, loop: scf.ForOp) -> Value:
    first, last = b.cast(loop.lb, INDEX), b.cast(loop.ub, INDEX)
    return b.max(last, first) - first
