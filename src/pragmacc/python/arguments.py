"""What Python's values are to compiled code: their types, and the forms that `_calls` passes."""

from __future__ import annotations

import itertools
import struct
from collections.abc import Iterator
from types import BuiltinFunctionType
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pragmacc.frontends.python.lookups import plain_function
from pragmacc.frontends.python.types import DTYPES, NONE, Array, Layout, Number, Static, Tuple, Type
from pragmacc.python.foreign import DeviceArray, as_array

DEVICE_BYTES = 16
"""A key begins with the device's name, and then has a `_CODE` for each value."""
_CODE = struct.Struct("ccBBB")
_LAYOUTS = {1: Layout.DENSE, 2: Layout.ROWS, 4: Layout.COLUMNS, 0: Layout.STRIDED}
_READ_ONLY, _ON_DEVICE, _FIRST_ONE = 8, 16, 32


class Constant(int):
    """The serial number of a value that code is compiled for, such as a function or a string."""


class _Fields(tuple[str, ...]):
    """As the first member of a tuple, it names the others."""


_constants: dict[tuple[type, object], Constant] = {}
_values: dict[int, object] = {}
_serials = itertools.count()


def _constant(value: object) -> Constant:
    key = type(value), value
    if key not in _constants:
        serial = Constant(next(_serials))
        _values[serial] = value
        _constants.setdefault(key, serial)
    return _constants[key]


def adapt(value: object) -> object:
    """The same number or memory in a form that `_calls` knows. An error's text follows a name."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, tuple):
        items = tuple(map(adapt, cast(tuple[object, ...], value)))
        fields = getattr(cast(object, value), "_fields", None)
        return (_constant(_Fields(fields)), *items) if fields else items
    if isinstance(value, str | type | np.dtype | np.ufunc | BuiltinFunctionType):
        return _constant(cast(object, value))
    if isinstance(value, np.generic):
        _check_dtype(cast(Any, value).dtype)
        return cast(object, value)
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError(f"is {value}, which does not fit in an int64")
    for number in (int, float, complex):
        if isinstance(value, number):
            return number(cast(Any, value))
    if plain_function(value):
        return _constant(value)
    array = as_array(value)
    _check_dtype(array.dtype)
    steps = [stride for stride, size in zip(array.strides, array.shape, strict=True) if size > 1]
    alignment = array.dtype.alignment
    if array.ctypes.data % alignment or (array.size and any(n % array.itemsize for n in steps)):
        raise ValueError("has elements that are not aligned; pass a copy of it")
    return array


def _check_dtype(dtype: np.dtype[Any]) -> None:
    if dtype.name not in DTYPES:
        raise TypeError(
            f"has dtype {dtype}; compiled code has bool, integers, float32, float64, complex64 "
            "and complex128"
        )
    if not dtype.isnative:
        raise TypeError(f"has the other byte order; convert it with astype('{dtype.name}')")


def types_in(key: bytes) -> tuple[tuple[Type, ...], frozenset[int]]:
    """The types of a call's arguments, and the positions of the arrays in a device's memory."""
    codes, positions = _CODE.iter_unpack(key[DEVICE_BYTES:]), itertools.count()
    on_device: set[int] = set()

    def read() -> Type:
        tag, kind, size, rank, flags = next(codes)
        if tag == b"n":
            return NONE
        if tag == b"c":
            return Static(_values[int.from_bytes(kind + bytes([size, rank, flags]), "little")])
        if tag == b"t":
            items = tuple(read() for _ in range(rank))
            if items and isinstance(items[0], Static) and isinstance(items[0].value, _Fields):
                return Tuple(items[1:], tuple(items[0].value))
            return Tuple(items)
        dtype, position = np.dtype(f"{kind.decode()}{size}").name, next(positions)
        if tag != b"a":
            return Number(dtype, weak=tag == b"w")
        if flags & _ON_DEVICE:
            on_device.add(position)
        layout = next(layout for bit, layout in _LAYOUTS.items() if flags & bit == bit)
        ones = tuple(axis for axis in range(rank) if flags & _FIRST_ONE << axis)
        return Array(dtype, rank, layout, bool(flags & _READ_ONLY), ones)

    return cast(Tuple, read()).items, frozenset(on_device)


def arrays_in(passed: object) -> Iterator[NDArray[Any]]:
    if isinstance(passed, tuple):
        for item in cast(tuple[object, ...], passed):
            yield from arrays_in(item)
    elif type(passed) in (np.ndarray, DeviceArray):
        yield cast(NDArray[Any], passed)
