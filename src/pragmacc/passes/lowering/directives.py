"""Turns the directives that move no data into calls to the runtime.

These are `wait` (OpenACC 3.3, section 2.16.3) and `init`, `shutdown` and `set` (section 2.14).
Global constructors and destructors become the functions `pragmacc.start` and `pragmacc.stop`,
which the loader calls. What is left of routines, recipes and bounds goes.

    acc.wait(%queue : i32)

becomes

    func.call @pragmacc_wait(%site, %queue, %current_device, %host)
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, find, inline_region, replace
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import INDEX, POINTER
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.storage import span_of
from pragmacc.passes.runtime_calls import Fault, Runtime, queue_of
from pragmacc.runtime.flags import START as START
from pragmacc.runtime.flags import STOP

_ABSENT = -1
_CPUS = [acc.DeviceType.HOST, acc.DeviceType.MULTICORE]


@dataclass(frozen=True)
class LowerDirectives(Pass):
    name = "acc-lower-directives"

    gpu: bool = False
    """Whether the kernels are for a GPU. Code cannot `set` a device of the other kind."""
    any_device: bool = False
    """Whether the program has code for every device, so that it can. An `init` that names one type
    then chooses it, too."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        for op in find(module, acc.RoutineOp | acc.RecipeOp):
            erase(op)
        for op in find(module, acc.WaitOp):
            lower_wait(runtime, Builder.before(op), op)
            erase(op)
        for op in find(module, acc.InitOp | acc.ShutdownOp | acc.SetOp):
            _control_device(runtime, op, self)
        for op in find(module, acc.BoundsAccessorOp):
            replace(op, [_read_bounds(op)])
        for op in find(module, acc.DataBoundsOp):
            if op.result.first_use is None:
                erase(op)
        _gather(runtime, START, find(module, acc.GlobalConstructorOp))
        _gather(runtime, STOP, find(module, acc.GlobalDestructorOp))


def lower_wait(runtime: Runtime, b: Builder, directive: Operation) -> None:
    """The `wait` of any directive that has one."""
    wait = acc.WAIT.get(directive) or (acc.Wait() if isinstance(directive, acc.WaitOp) else None)
    if wait is None:
        return
    with b.when(acc.if_condition(directive) or 1):
        site, device, waiter = runtime.site(b), wait.devnum or _ABSENT, queue_of(b, directive)
        for queue in wait.queues:
            runtime.do(b, "wait", site, queue, device, waiter)
        if not wait.queues:
            runtime.do(b, "wait_all", site, device, waiter)


def wait_for_all(runtime: Runtime, b: Builder) -> None:
    runtime.do(b, "wait_all", runtime.site(b), _ABSENT, queue_of(b, None))


def _control_device(runtime: Runtime, op: Operation, options: LowerDirectives) -> None:
    assert isinstance(op, acc.InitOp | acc.ShutdownOp | acc.SetOp)
    b = Builder.before(op)
    with b.when(op.if_cond or 1):
        if isinstance(op, acc.SetOp):
            call, types = "set_device", [op.device_type] if op.device_type else []
            others = _CPUS if options.gpu else [acc.DeviceType.NVIDIA]
            if not options.any_device and any(each.data in others for each in types):
                message = (
                    "this code is compiled for another kind of device; choose it before the call"
                )
                b.require(False, message, Fault.DEVICE.name)
        else:
            call, types = op.name.removeprefix("acc."), list(op.device_types or [])
            if options.any_device and call == "init" and len(types) == 1:
                call = "set_device"
        names = [runtime.text(b, each.data) for each in types]
        if not names and (op.device_num is not None or not isinstance(op, acc.SetOp)):
            names = [b.emit(llvm.ZeroOp(result_types=[POINTER]))]
        for name in names:
            runtime.do(b, call, runtime.site(b), name, op.device_num or _ABSENT)
        if isinstance(op, acc.SetOp) and op.default_async is not None:
            runtime.do(b, "set_default_queue", runtime.site(b), op.default_async)
    erase(op)


def _read_bounds(op: acc.BoundsAccessorOp) -> Value:
    b, bounds = Builder.before(op), op.bounds.owner
    if not isinstance(bounds, acc.DataBoundsOp):
        raise error(position_of(op), "these bounds must come straight from 'acc.bounds'")
    if isinstance(op, acc.GetStrideOp):
        return b.cast(bounds.stride or 1, INDEX)
    if isinstance(op, acc.GetExtentOp) and bounds.extent is not None:
        return b.cast(bounds.extent, INDEX)
    span = span_of(b, op.bounds)
    if isinstance(op, acc.GetLowerboundOp):
        return span.first
    return span.count if isinstance(op, acc.GetExtentOp) else span.last


def _gather(runtime: Runtime, name: str, actions: Sequence[acc.GlobalActionOp]) -> None:
    if not actions:
        return
    function = runtime.symbols.add(func.FuncOp(name, ([], [])))
    Mark.EXPORTED.put(function)
    b = Builder.at_end(function.body.block, actions[0])
    for action in actions:
        inline_region(action.region, b)
        erase(action)
    b.insert(func.ReturnOp())
