"""From the words that a compiled function leaves to the value that it returns."""

from __future__ import annotations

import struct
from collections import namedtuple
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pragmacc.frontends.python.types import Array, Layout, Number, Static, Type
from pragmacc.python.arguments import arrays_in
from pragmacc.python.foreign import DeviceArray, DeviceView
from pragmacc.runtime.arrays import Block, Loan

Reader = Callable[[bytes, Any], Any]
"""Takes all the words of a call, and what it needs to know of the arguments."""

_FORMATS = {"complex64": "ff", "complex128": "dd"}


def words_of(leaf: Number | Array) -> int:
    return 2 + 2 * leaf.rank if isinstance(leaf, Array) else 1 + (leaf.dtype == "complex128")


class Results:
    """Makes the reader for one compiled function, whose parameters have these types."""

    def __init__(self, parameters: Sequence[Number | Array], captured: tuple[object, ...]) -> None:
        self._captured = captured
        self._offset = 0
        offsets = [self._take(leaf) for leaf in parameters]
        pairs = zip(offsets, parameters, strict=True)
        self._arrays = [(at, leaf) for at, leaf in pairs if isinstance(leaf, Array)]
        self._has_arrays = False

    def reader(self, result: Type) -> Reader:
        """It takes the words and the passed arguments."""
        read = self._reader(result)
        if not self._has_arrays:
            return read
        return lambda words, passed: read(words, self._owners(words, passed))

    def _take(self, leaf: Number | Array) -> int:
        self._offset += 8 * words_of(leaf)
        return self._offset - 8 * words_of(leaf)

    def _owners(self, words: bytes, passed: object) -> dict[bytes, list[Any]]:
        """What keeps the memory at each base address alive."""
        owners: dict[bytes, list[Any]] = {}
        arrays = arrays_in((passed, self._captured))
        for (at, leaf), array in zip(self._arrays, arrays, strict=True):
            layout = words[at : at + 8 * words_of(leaf)]
            owners.setdefault(layout[:8], []).append((array, layout))
        return owners

    def _reader(self, type: Type) -> Reader:
        if isinstance(type, Static):
            return lambda words, owners: type.value
        if isinstance(type, Number):
            return _number_reader(type, self._take(type))
        if isinstance(type, Array):
            self._has_arrays = True
            return _array_reader(type, self._take(type))
        readers = [*map(self._reader, type.items)]
        make: Callable[[list[object]], object] = tuple
        if type.fields:
            make = cast(Any, namedtuple)("Result", type.fields)._make
        return lambda words, owners: make([read(words, owners) for read in readers])


def _number_reader(type: Number, at: int) -> Reader:
    dtype = np.dtype(type.dtype)
    unpack = struct.Struct(_FORMATS.get(type.dtype, dtype.char)).unpack_from
    make: Any = (
        {"b": bool, "i": int, "f": float, "c": complex}[dtype.kind] if type.weak else dtype.type
    )
    return lambda words, owners: make(*unpack(words, at))


def _array_reader(type: Array, at: int) -> Reader:
    dtype, layout = np.dtype(type.dtype), struct.Struct(f"{words_of(type)}q")

    def read(words: bytes, owners: dict[bytes, list[Any]]) -> object:
        own = words[at : at + layout.size]
        base, offset, *rest = layout.unpack(own)
        if own[:8] not in owners:
            owners[own[:8]] = [(Block(base), None)]
        sharing = owners[own[:8]]
        for owner, known in sharing:
            if known == own and owner.dtype == dtype:
                return owner.source if isinstance(owner, DeviceArray) else owner
        strides = [stride * dtype.itemsize for stride in rest[type.rank :]]
        loan = Loan(
            [owner for owner, _ in sharing],
            base + offset * dtype.itemsize,
            dtype,
            rest[: type.rank],
            None if type.layout is Layout.DENSE else strides,
            any(known and not owner.flags.writeable for owner, known in sharing),
        )
        if isinstance(sharing[0][0], DeviceArray):
            return DeviceView(loan)
        array: NDArray[Any] = np.asarray(loan)
        sharing.append((array, own))
        return array

    return read
