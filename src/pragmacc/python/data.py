"""The data directives and `wait`. They act outside compiled functions too, so that arrays can
stay on a device between calls."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any, SupportsIndex, Unpack

from pragmacc.python import clauses
from pragmacc.python.clauses import takes
from pragmacc.python.foreign import DeviceView
from pragmacc.python.mappings import Directive, Variable
from pragmacc.runtime import devices
from pragmacc.runtime.arrays import Loan
from pragmacc.runtime.flags import Data

# What each clause of `data` does as the block begins, and as it ends. Those that copy in come
# first, so that an array in two clauses is copied both ways.
_STRUCTURED = {
    "copy": (Data.TO_DEVICE, Data.TO_HOST),
    "copyin": (Data.TO_DEVICE, Data.NONE),
    "copyout": (Data.NONE, Data.TO_HOST),
    "create": (Data.NONE, Data.NONE),
    "present": (Data.PRESENT, Data.NONE),
    "no_create": (Data.IF_PRESENT, Data.NONE),
}


@takes(clauses.Data)
def data(**clauses: Unpack[clauses.Data]) -> AbstractContextManager[None]:
    """A block during which arrays stay on the device.

    `copyin` copies to the device as it begins, `copyout` copies back as it ends, `copy` does both
    and `create` neither. An array that is there already is not copied. If the block raises,
    nothing is copied back.
    """
    return _region(Directive(clauses), clauses.get("wait"))


@contextmanager
def _region(directive: Directive, queues: object) -> Generator[None]:
    listed = {clause: directive.variables(clause) for clause in _STRUCTURED}
    named = [(each, *_STRUCTURED[clause]) for clause in listed for each in listed[clause]]
    mapped: list[tuple[Variable, Data]] = []
    finished = False

    def leave(variable: Variable, flags: Data) -> None:
        directive.call("unmap", variable, Data.LASTING | (flags if finished else Data.ABANDON))

    directive.wait(queues)
    device = devices.get_device_num(), devices.get_device_type()
    try:
        for variable, entry, exit in named:
            if entry != Data.IF_PRESENT or devices.is_present(variable.array):
                directive.call("map", variable, Data.LASTING | entry)
                mapped.append((variable, exit))
            if device[1] == "check" and exit != Data.TO_HOST:
                directive.foresee_read(variable)
        yield
        if any(listed[each] for each in ("copy", "copyin", "copyout", "create")):
            _hand_back(directive)
        finished = True
    finally:
        with _on(*device), ExitStack() as exits:
            for variable, exit in sorted(mapped, key=lambda each: each[1] != Data.TO_HOST):
                exits.callback(leave, variable, exit)


def _hand_back(directive: Directive) -> None:
    """With shared memory, the host goes on to use what the queues may be working on."""
    if directive.queue == devices.ASYNC_SYNC and devices.get_device_type() in ("host", "multicore"):
        directive.wait(True)


@contextmanager
def _on(number: int, name: str) -> Generator[None]:
    """The block may have chosen another device than the one that it began on."""
    current = devices.get_device_num(), devices.get_device_type()
    if current != (number, name):
        devices.set_device_num(number, name)
    try:
        yield
    finally:
        if current != (number, name):
            devices.set_device_num(*current)


@takes(clauses.EnterData)
def enter_data(**clauses: Unpack[clauses.EnterData]) -> None:
    """Puts arrays on the device until `exit_data`: `copyin` with their values, `create` without."""
    directive = Directive(clauses)
    copied, created = directive.variables("copyin"), directive.variables("create")
    directive.wait(clauses.get("wait"))
    for variables, flags in ((copied, Data.TO_DEVICE), (created, Data.NONE)):
        for variable in variables:
            directive.call("map", variable, Data.DYNAMIC | flags)


@takes(clauses.ExitData)
def exit_data(**clauses: Unpack[clauses.ExitData]) -> None:
    """Undoes one `enter_data`, or with `finalize` all. As an array leaves the device, `copyout`
    copies it back and `delete` does not."""
    directive = Directive(clauses)
    deleted, copied = directive.variables("delete"), directive.variables("copyout")
    counter = Data.DYNAMIC | (Data.FINALIZE if clauses.get("finalize") else Data.NONE)
    directive.wait(clauses.get("wait"))
    _hand_back(directive)
    for variables, flags in ((deleted, Data.NONE), (copied, Data.TO_HOST)):
        for variable in variables:
            directive.call("unmap", variable, counter | flags)


@takes(clauses.Update)
def update(**clauses: Unpack[clauses.Update]) -> None:
    """Copies arrays that are on the device: `device` to it, and `self` or `host` from it."""
    directive = Directive(clauses)
    sent, fetched = directive.variables("device"), directive.variables("self", "host")
    tolerance = Data.IF_PRESENT if clauses.get("if_present") else Data.NONE
    directive.wait(clauses.get("wait"))
    for variables, flags in ((sent, Data.TO_DEVICE), (fetched, Data.TO_HOST)):
        for variable in variables:
            directive.call("update", variable, tolerance | flags)


@takes(clauses.HostData)
def host_data(**clauses: Unpack[clauses.HostData]) -> AbstractContextManager[Any]:
    """A block that can hand the device's copies of the `use_device` arrays to another library.

    Outside compiled code, `as` names them. Each has the CUDA Array Interface, or is the array
    itself where memory is shared.
    """
    directive, given = Directive(clauses), clauses.get("use_device")
    flags = Data.IF_PRESENT if clauses.get("if_present") else Data.PRESENT

    def on_device(variable: Variable) -> object:
        array, address = variable.array, directive.call("lookup", variable, flags)
        if address == array.ctypes.data:
            return array
        return DeviceView(Loan(array, address, array.dtype, array.shape, array.strides))

    views = tuple(map(on_device, directive.variables("use_device")))
    return nullcontext(given if not views else views if isinstance(given, tuple) else views[0])


@takes(clauses.Wait)
def wait(*queues: SupportsIndex, **clauses: Unpack[clauses.Wait]) -> None:
    """Waits for these queues, or for all, and raises the error of a kernel that failed on one.

    With `async_`, that queue waits and the program goes on.
    """
    device = devices.checked_integer(clauses.get("devnum", -1))
    Directive(clauses).wait(queues or True, device)
