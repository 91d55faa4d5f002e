"""NumPy's arrays and the runtime's memory: lending each to the other, for as long as it is used."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pragmacc.runtime import library
from pragmacc.runtime.devices import section_of

_FEW = 16


class Block:
    """Memory that compiled code allocated and handed over."""

    _free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(library.address_of("pragmacc_free"))

    def __init__(self, address: int) -> None:
        self._address = address

    def __del__(self) -> None:
        self._free(self._address)


class Loan:
    """Describes memory to `np.asarray`, and keeps its owner alive. Strides count bytes."""

    def __init__(
        self,
        owner: object,
        address: int,
        dtype: np.dtype[Any],
        shape: Sequence[int],
        strides: Sequence[int] | None,
        is_readonly: bool = False,
    ) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": dtype.str,
            "shape": tuple(shape),
            "strides": None if strides is None else tuple(strides),
            "data": (address, is_readonly),
        }


class InUse:
    """The arrays that a mapping or a queue may still use, whatever the program has let go of."""

    def __init__(self) -> None:
        self._arrays: dict[int, NDArray[Any]] = {}
        self._left_by_sweep = 0
        lock = self._lock = threading.RLock()
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )

    def review(self, arrays: Iterable[NDArray[Any]] = ()) -> None:
        """Call it after anything that maps, unmaps, queues or waits, with the arrays involved."""
        involved = {id(whole): whole for whole in map(_whole, arrays)}
        if not self._arrays and not library.holds_host_memory():
            return
        with self._lock:
            self._arrays |= involved
            # Each look costs a call into the runtime, so many arrays are looked at only seldom.
            sweeps = len(self._arrays) <= _FEW or len(self._arrays) >= 2 * self._left_by_sweep
            sweeps = sweeps or not library.holds_host_memory()
            for key, array in list((self._arrays if sweeps else involved).items()):
                if not library.invoke("pragmacc_may_use", section_of(array)):
                    self._arrays.pop(key, None)
            if sweeps:
                self._left_by_sweep = len(self._arrays)


def _whole(array: NDArray[Any]) -> NDArray[Any]:
    base: Any = array.base
    return _whole(base) if type(base) is np.ndarray else array  # pyright: ignore


in_use = InUse()
