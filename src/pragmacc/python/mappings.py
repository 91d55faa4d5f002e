"""One data directive as Python runs it, outside compiled code."""

from __future__ import annotations

import ctypes
import itertools
import numbers
import os
import sys
from collections.abc import Mapping
from functools import cache
from types import CodeType, FrameType
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pragmacc.python import plain
from pragmacc.python.foreign import as_array
from pragmacc.runtime import devices
from pragmacc.runtime.arrays import in_use
from pragmacc.runtime.flags import Data
from pragmacc.runtime.library import invoke

_CURRENT_DEVICE = -1


class Directive:
    """Made while the user's call of the directive is on the stack."""

    def __init__(self, clauses: Mapping[str, Any]) -> None:
        caller = sys._getframe(1)  # pyright: ignore[reportPrivateUsage]
        while caller.f_back and caller.f_globals.get("__package__") == __package__:
            caller = caller.f_back
        self._caller, self._place = (
            caller,
            (caller.f_code.co_filename, caller.f_code, caller.f_lasti),
        )
        self._clauses = {**clauses, **_for_device(clauses.get("device_type"))}
        self.acts = bool(clauses.get("if_", True)) and not plain.computes_on_host(caller)
        self.queue = queue_named(self._clauses.get("async_"))

    def arrays(self, *clauses: str) -> list[NDArray[Any]]:
        """Those that the clauses name. A number is passed by value, so it needs no mapping."""
        arrays: list[NDArray[Any]] = []
        for clause in clauses:
            given = self._clauses.get(clause)
            for value in cast(tuple[object, ...], given) if isinstance(given, tuple) else (given,):
                if not isinstance(value, numbers.Number | np.bool_ | None):
                    arrays.append(_array(value, clause))
        return arrays if self.acts else []

    def wait(self, queues: Any, device: int = _CURRENT_DEVICE) -> None:
        """For a tuple of queues or one, or with True for all."""
        if not self.acts or queues is None or queues is False:
            return
        site = _site(*self._place, "")
        try:
            if queues is True:
                invoke("pragmacc_wait_all", site, device, self.queue)
                return
            for queue in cast(tuple[Any, ...], queues) if isinstance(queues, tuple) else (queues,):
                invoke("pragmacc_wait", site, queue_named(queue), device, self.queue)
        finally:
            in_use.review()

    def call(self, action: str, array: NDArray[Any], flags: Data) -> int:
        """`action` is map, unmap, update or lookup."""
        site = _site(*self._place, _name_of(array, self._caller))
        section = devices.section_of(array)
        try:
            return invoke(f"pragmacc_{action}", site, section, flags, self.queue)
        finally:
            in_use.review([array])


def queue_named(value: Any) -> int:
    """By an `async_` clause."""
    if value is None or value is False:
        return devices.ASYNC_SYNC
    return devices.ASYNC_NOVAL if value is True else devices.checked_integer(value)


def _for_device(choices: Mapping[str, Mapping[str, Any]] | None) -> Mapping[str, Any]:
    if not choices:
        return {}
    current = devices.get_device_type()
    current = current if current in ("host", "multicore") else "nvidia"
    return choices.get(current, choices.get("*", {}))


def _array(value: object, clause: str) -> NDArray[Any]:
    try:
        array = as_array(value)
    except TypeError as problem:
        raise TypeError(f"a variable in '{clause}' {problem}") from None
    if array.dtype.hasobject:
        raise TypeError(f"an array in '{clause}' holds Python objects, which no device can use")
    if clause in ("copy", "copyout", "self", "host") and not array.flags.writeable:
        raise ValueError(f"an array in '{clause}' is read-only, so nothing can be copied back")
    return array


def _name_of(array: NDArray[Any], caller: FrameType) -> str:
    """For errors: a variable of the caller's that holds the array, or what it is a part of."""
    code, local = caller.f_code, caller.f_locals
    names = (*code.co_varnames, *code.co_cellvars, *code.co_freevars, *code.co_names)
    values = [(name, local.get(name, caller.f_globals.get(name))) for name in names]
    wanted = [each for each in (array, array.base) if each is not None]
    return next((name for each in wanted for name, value in values if value is each), "array")


@cache
def _site(file: str, code: CodeType, instruction: int, name: str) -> ctypes.Array[ctypes.c_char]:
    """The runtime keeps a site, so the cache keeps it alive."""
    line, _, column, _ = next(itertools.islice(code.co_positions(), instruction // 2, None))
    text = f"{file}:{line}:{(column or 0) + 1}\0{name}"
    return ctypes.create_string_buffer(os.fsencode(text))
