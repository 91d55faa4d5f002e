"""An OpenACC compiler for CPU threads with SIMD, NVIDIA GPUs and a simulated GPU."""

from importlib import import_module
from typing import TYPE_CHECKING

from pragmacc.errors import CheckError, CompileError, DataError, DeviceError, Error

if TYPE_CHECKING:
    from pragmacc.driver.program import load, loads
    from pragmacc.python.constructs import (
        atomic,
        kernels,
        kernels_loop,
        loop,
        parallel,
        parallel_loop,
        serial,
        serial_loop,
    )
    from pragmacc.python.data import data, enter_data, exit_data, host_data, update, wait
    from pragmacc.python.decorators import jit, routine
    from pragmacc.python.routines import (
        copyin,
        copyin_async,
        copyout,
        copyout_async,
        copyout_finalize,
        copyout_finalize_async,
        create,
        create_async,
        delete,
        delete_async,
        delete_finalize,
        delete_finalize_async,
        deviceptr,
        is_present,
        shutdown,
        update_device,
        update_device_async,
        update_self,
        update_self_async,
        wait_all,
        wait_all_async,
        wait_async,
    )
    from pragmacc.runtime.devices import (
        async_test,
        async_test_all,
        get_default_async,
        get_device_num,
        get_device_type,
        get_num_devices,
        get_property,
        init,
        on_device,
        set_default_async,
        set_device_num,
        set_device_type,
        wait_any,
    )

__all__ = [
    "CheckError",
    "CompileError",
    "DataError",
    "DeviceError",
    "Error",
    "async_test",
    "async_test_all",
    "atomic",
    "copyin",
    "copyin_async",
    "copyout",
    "copyout_async",
    "copyout_finalize",
    "copyout_finalize_async",
    "create",
    "create_async",
    "data",
    "delete",
    "delete_async",
    "delete_finalize",
    "delete_finalize_async",
    "deviceptr",
    "enter_data",
    "exit_data",
    "get_default_async",
    "get_device_num",
    "get_device_type",
    "get_num_devices",
    "get_property",
    "host_data",
    "init",
    "is_present",
    "jit",
    "kernels",
    "kernels_loop",
    "load",
    "loads",
    "loop",
    "on_device",
    "parallel",
    "parallel_loop",
    "routine",
    "serial",
    "serial_loop",
    "set_default_async",
    "set_device_num",
    "set_device_type",
    "shutdown",
    "update",
    "update_device",
    "update_device_async",
    "update_self",
    "update_self_async",
    "wait",
    "wait_all",
    "wait_all_async",
    "wait_any",
    "wait_async",
]

_HOMES = (
    "python.constructs",
    "python.data",
    "python.decorators",
    "python.routines",
    "runtime.devices",
)
"""A name is taken from the first of these that defines it."""


def __getattr__(name: str) -> object:
    """Importing the package loads neither the compiler nor the runtime."""
    if name not in __all__:
        raise AttributeError(f"module 'pragmacc' has no attribute '{name}'")
    for home in ("driver.program",) if name in ("load", "loads") else _HOMES:
        if name in (names := vars(import_module(f"pragmacc.{home}"))):
            return globals().setdefault(name, names[name])
    raise AssertionError(name)


def __dir__() -> list[str]:
    return __all__
