"""Choosing a device and asking about it: OpenACC's runtime routines, without `acc_`.

A choice made on the main thread holds for every thread that has made none of its own.
"""

from __future__ import annotations

import ctypes
import operator
from typing import Any

from pragmacc.errors import DeviceError
from pragmacc.runtime.library import chosen_device_type, invoke

DEVICES = ("host", "multicore", "nvidia", "sim", "check")

ASYNC_NOVAL = -1
"""The queue of an `async` clause without an argument."""
ASYNC_SYNC = -2
"""No queue: the work is done before the directive ends."""

_CURRENT_NUMBER = -1


def _text(address: int) -> str:
    return ctypes.string_at(address).decode(errors="replace")


def _encode(name: object) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"expected a name as a string, not {type(name).__name__}")
    return name.encode("unicode_escape")


def _type(name: str | None) -> bytes:
    return _encode(get_device_type() if name is None else name)


def _integer(value: int) -> int:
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
    if _integer(number) < 0:
        raise DeviceError(f"there is no device {number}: devices count from 0")
    invoke("pragmacc_choose_device", _type(name), _integer(number))


def why_unavailable(name: str) -> str | None:
    """Why this type of device cannot run, or None if it can."""
    reason = invoke("pragmacc_why_unavailable", _encode(name))
    return _text(reason) if reason else None


def describe(name: str) -> str:
    """One line on what this type of device is on this machine."""
    text = (ctypes.c_int64 * 64)()
    invoke("pragmacc_describe", _encode(name), text, ctypes.sizeof(text))
    return _text(ctypes.addressof(text))


def compute_capability() -> tuple[int, int]:
    """The major and minor version of the GPU that `nvidia` uses, such as (8, 0) for sm_80."""
    return divmod(invoke("pragmacc_compute_capability"), 10)


def set_sim_order(order: str) -> None:
    """Run the threads of `sim` in this order: forward, reverse, random or random:SEED."""
    invoke("pragmacc_set_sim_order", _encode(order))


def wait(queue: int = ASYNC_NOVAL) -> None:
    """Wait for a queue, and raise the error of a kernel that failed on it."""
    invoke("pragmacc_wait", None, _integer(queue), _CURRENT_NUMBER, ASYNC_SYNC)


def wait_all() -> None:
    """Wait for all of the current device's queues."""
    invoke("pragmacc_wait_all", None, _CURRENT_NUMBER, ASYNC_SYNC)


def async_test(queue: int = ASYNC_NOVAL) -> bool:
    """Whether a queue has finished. If it has, this acts as a `wait`."""
    return bool(invoke("pragmacc_async_test", None, _integer(queue)))


def async_test_all() -> bool:
    """Whether all of the current device's queues have finished."""
    return bool(invoke("pragmacc_async_test_all", None))


def section_of(buffer: Any) -> ctypes.Array[ctypes.c_int64]:
    """The `pragmacc_section` for the elements of an array, or of anything with a buffer."""
    import numpy as np  # slow to import, and most commands never come here

    array = np.asarray(memoryview(buffer))
    words = [array.ctypes.data, array.itemsize, array.ndim]
    for extent, stride in zip(array.shape, array.strides, strict=True):
        words += extent, stride
    return (ctypes.c_int64 * len(words))(*words)


def is_present(buffer: Any) -> bool:
    """Whether the current device has all of these elements. With shared memory it always does."""
    return bool(invoke("pragmacc_is_present", section_of(buffer)))
