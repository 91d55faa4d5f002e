"""An OpenACC compiler for CPU threads with SIMD, NVIDIA GPUs and a simulated GPU."""

from importlib import import_module
from typing import TYPE_CHECKING

from pragmacc.errors import CheckError, CompileError, DataError, DeviceError, Error

if TYPE_CHECKING:
    from pragmacc.driver.program import load, loads
    from pragmacc.runtime.devices import (
        async_test,
        async_test_all,
        get_device_num,
        get_device_type,
        get_num_devices,
        is_present,
        set_device_num,
        set_device_type,
        wait,
        wait_all,
    )

__all__ = [
    "CheckError",
    "CompileError",
    "DataError",
    "DeviceError",
    "Error",
    "async_test",
    "async_test_all",
    "get_device_num",
    "get_device_type",
    "get_num_devices",
    "is_present",
    "load",
    "loads",
    "set_device_num",
    "set_device_type",
    "wait",
    "wait_all",
]


def __getattr__(name: str) -> object:
    """Importing the package loads neither the compiler nor the runtime."""
    if name not in __all__:
        raise AttributeError(f"module 'pragmacc' has no attribute '{name}'")
    home = "driver.program" if name in ("load", "loads") else "runtime.devices"
    globals()[name] = getattr(import_module(f"pragmacc.{home}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
