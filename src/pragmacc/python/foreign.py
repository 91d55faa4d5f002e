"""Other libraries' arrays, used in place: buffers, DLPack and the CUDA Array Interface."""

from __future__ import annotations

import ctypes
import sys
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pragmacc.errors import DeviceError
from pragmacc.runtime import devices
from pragmacc.runtime.arrays import Loan

_LEGACY_STREAM = 1


class DeviceArray(np.ndarray[Any, Any]):
    """The address, shape and strides of device memory. Its elements must never be read here."""

    source: object
    """What the user knows it as."""

    def __repr__(self) -> str:
        return f"<{self.dtype} array of shape {self.shape} in device memory>"

    __str__ = __repr__


class DeviceView:
    """Device memory with the CUDA Array Interface, for CuPy, PyTorch or a compiled function."""

    def __init__(self, loan: Loan) -> None:
        self._loan, self.device = loan, devices.get_device_type()
        self.__cuda_array_interface__ = loan.__array_interface__ | {"stream": _LEGACY_STREAM}


def as_array(value: Any) -> NDArray[Any]:
    """Never a copy. An error's text follows the value's name."""
    if isinstance(value, np.ndarray):
        if (masked := sys.modules.get("numpy.ma")) and isinstance(value, masked.MaskedArray):
            raise TypeError("is a masked array; pass its data and its mask apart")
        return np.asarray(cast(object, value))
    if hasattr(value, "__cuda_array_interface__"):
        return _on_device(value)
    try:
        return np.asarray(memoryview(value))
    except TypeError:
        if hasattr(value, "__dlpack__"):
            return np.from_dlpack(value)
    advice = "; make an array of it with np.array" * isinstance(value, list | range)
    raise TypeError(f"is a {type(value).__name__}, not a number, an array or a tuple{advice}")


def _on_device(value: Any) -> DeviceArray:
    interface, current = value.__cuda_array_interface__, devices.get_device_type()
    home = value.device if isinstance(value, DeviceView) else "nvidia"
    if current != home:
        raise TypeError(f"is in the memory of '{home}', but the device is '{current}'")
    if interface.get("mask") is not None:
        raise TypeError("is a masked array; pass its data and its mask apart")
    if (stream := interface.get("stream")) not in (None, _LEGACY_STREAM):
        _finish(stream)
    (address, is_readonly), dtype = interface["data"], np.dtype(interface["typestr"])
    # An empty array may have no address, which NumPy does not take.
    address = address or dtype.itemsize
    loan = Loan(value, address, dtype, interface["shape"], interface.get("strides"), is_readonly)
    array = np.asarray(loan).view(DeviceArray)
    array.source = value
    return array


def _finish(stream: int) -> None:
    """The producer may still be writing the array on a stream of its own."""
    if status := ctypes.CDLL("libcuda.so.1").cuStreamSynchronize(ctypes.c_void_p(stream)):
        raise DeviceError(f"waiting for an array's stream failed with CUDA error {status}")
