"""Choosing a device and asking about it: OpenACC's runtime routines, without `acc_`.

A choice made on the main thread holds for every thread that has made none of its own.
"""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

from pragmacc.errors import DeviceError
from pragmacc.runtime.library import chosen_device_type, invoke

DEVICES = ("host", "multicore", "nvidia", "sim", "check")

ASYNC_NOVAL = -1
"""The queue of an `async` clause without an argument."""
ASYNC_SYNC = -2
"""No queue: the work is done before the directive ends."""

_CURRENT_NUMBER = _CURRENT_TYPE = -1

# As `openacc.h` numbers them.
_TEXT_PROPERTY = 0x10000
_PROPERTIES = {
    "memory": 1,
    "free_memory": 2,
    "shared_memory_support": 3,
    "name": _TEXT_PROPERTY + 1,
    "vendor": _TEXT_PROPERTY + 2,
    "driver": _TEXT_PROPERTY + 3,
}


def _text(address: int) -> str:
    return ctypes.string_at(address).decode(errors="replace")


def _encode(name: object) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"expected a name as a string, not {type(name).__name__}")
    return name.encode("unicode_escape")


def _type(name: str | None) -> bytes:
    return _encode(get_device_type() if name is None else name)


def checked_integer(value: SupportsIndex) -> int:
    number = operator.index(value)
    if not -(2**63) <= number < 2**63:
        raise ValueError(f"{number} does not fit in 64 bits")
    return number


def get_device_type() -> str:
    """The name of the device that compiled code runs on."""
    chosen = chosen_device_type()
    return chosen.decode() if chosen else _text(invoke("pragmacc_device_type"))


def set_device_type(name: str) -> None:
    """Run on this device from now on. One that cannot run is a `DeviceError` that says why."""
    invoke("pragmacc_choose_device", _encode(name), _CURRENT_NUMBER)


def get_num_devices(name: str | None = None) -> int:
    """How many devices of this type, or of the current one, can run."""
    return invoke("pragmacc_device_count", _type(name))


def get_device_num(name: str | None = None) -> int:
    """Which device of this type, or of the current one, is used. They count from 0."""
    return invoke("pragmacc_device_number", _type(name))


def set_device_num(number: int, name: str | None = None) -> None:
    """Run on this device of this type, or of the current one, from now on."""
    if checked_integer(number) < 0:
        raise DeviceError(f"there is no device {number}: devices count from 0")
    invoke("pragmacc_choose_device", _type(name), checked_integer(number))


def init(name: str | None = None) -> None:
    """Start the device of this type, or of the current one, so that its first use is no slower."""
    invoke("pragmacc_init", None, _type(name), _CURRENT_NUMBER)


def shutdown(name: str | None = None) -> None:
    invoke("pragmacc_shutdown", None, _type(name), _CURRENT_NUMBER)


def on_device(name: str) -> bool:
    """Whether this code runs on that type of device. Outside a compute construct it is `host`."""
    if name not in (*DEVICES, "not_host"):
        raise ValueError(f"there is no device '{name}'; use not_host, {', '.join(DEVICES)}")
    return name == "host"


def get_property(number: int, name: str | None, property: str) -> int | str:
    """Of one device: its memory or free_memory in bytes, shared_memory_support, name, vendor or
    driver. `name` is its type, or None for the current one."""
    if property not in _PROPERTIES:
        raise ValueError(f"there is no property '{property}'; use {', '.join(_PROPERTIES)}")
    if not 0 <= number < get_num_devices(name):
        raise DeviceError(f"there is no '{name or get_device_type()}' device {number}")
    before, code = (get_device_num(), get_device_type()), _PROPERTIES[property]
    routine = "acc_get_property_string" if code > _TEXT_PROPERTY else "acc_get_property"
    if name in (None, before[1]):
        answer = invoke(routine, number, _CURRENT_TYPE, code)
        return _text(answer) if code > _TEXT_PROPERTY else answer
    set_device_num(number, name)
    try:
        return get_property(number, None, property)
    finally:
        set_device_num(*before)


def why_unavailable(name: str) -> str | None:
    """Why this type of device cannot run, or None if it can."""
    reason = invoke("pragmacc_why_unavailable", _encode(name))
    return _text(reason) if reason else None


def describe(name: str) -> str:
    """One line on what this type of device is on this machine."""
    text = (ctypes.c_int64 * 64)()
    invoke("pragmacc_describe", _encode(name), text, ctypes.sizeof(text))
    return _text(ctypes.addressof(text))


def set_sim_order(order: str) -> None:
    """Run the threads of `sim` in this order: forward, reverse, random or random:SEED."""
    invoke("pragmacc_set_sim_order", _encode(order))


def wait(queue: int = ASYNC_NOVAL) -> None:
    """Wait for a queue, and raise the error of a kernel that failed on it."""
    invoke("pragmacc_wait", None, checked_integer(queue), _CURRENT_NUMBER, ASYNC_SYNC)


def wait_all() -> None:
    """Wait for all of the current device's queues."""
    invoke("pragmacc_wait_all", None, _CURRENT_NUMBER, ASYNC_SYNC)


def async_test(queue: int = ASYNC_NOVAL) -> bool:
    """Whether a queue has finished. If it has, this acts as a `wait`."""
    return bool(invoke("pragmacc_async_test", None, checked_integer(queue)))


def async_test_all() -> bool:
    """Whether all of the current device's queues have finished."""
    return bool(invoke("pragmacc_async_test_all", None))


def get_default_async() -> int:
    """The queue that `async_=True` means on this thread; -1 for a queue of its own."""
    return ctypes.c_int(invoke("acc_get_default_async")).value


def set_default_async(queue: int) -> None:
    """Choose the queue that `async_=True` means on this thread."""
    invoke("pragmacc_set_default_queue", None, checked_integer(queue))


def wait_any(queues: Sequence[int]) -> int:
    """Wait until one of these queues has finished, and answer with its index; -1 for none."""
    numbers = (ctypes.c_int * len(queues))(*queues)
    return ctypes.c_int(invoke("acc_wait_any", len(queues), numbers)).value


def section_of(buffer: Any) -> ctypes.Array[ctypes.c_int64]:
    """The `pragmacc_section` for the elements of an array, or of anything with a buffer."""
    import numpy as np  # slow to import, and most commands never come here

    array = np.asarray(buffer if type(buffer) is np.ndarray else memoryview(buffer))
    words = [array.ctypes.data, array.itemsize, array.ndim]
    for extent, stride in zip(array.shape, array.strides, strict=True):
        words += extent, stride
    return (ctypes.c_int64 * len(words))(*words)


def is_present(buffer: Any) -> bool:
    """Whether the current device has all of these elements. With shared memory it always does."""
    return bool(invoke("pragmacc_is_present", section_of(buffer)))
