"""One data directive as Python runs it, outside compiled code."""

from __future__ import annotations

import ast
import ctypes
import itertools
import linecache
import numbers
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from types import CodeType
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from pragmacc.python import host_reads, plain
from pragmacc.python.foreign import as_array
from pragmacc.runtime import devices
from pragmacc.runtime.arrays import in_use
from pragmacc.runtime.flags import Data
from pragmacc.runtime.library import invoke

_CURRENT_DEVICE = -1


class _Place(NamedTuple):
    """A call in the user's code."""

    file: str
    code: CodeType
    instruction: int

    def span(self) -> list[int]:
        """Its first and last lines, and the bytes of them where it begins and ends."""
        positions = itertools.islice(self.code.co_positions(), self.instruction // 2, None)
        return [each or 0 for each in next(positions)]


class Variable(NamedTuple):
    array: NDArray[Any]
    site: ctypes.Array[ctypes.c_char]

    @property
    def spelling(self) -> str:
        return os.fsdecode(self.site.raw.split(b"\0")[1])


class Directive:
    """Made while the user's call of the directive is on the stack."""

    def __init__(self, clauses: Mapping[str, Any]) -> None:
        caller = sys._getframe(1)  # pyright: ignore[reportPrivateUsage]
        while caller.f_back and caller.f_globals.get("__package__") == __package__:
            caller = caller.f_back
        self._place = _Place(caller.f_code.co_filename, caller.f_code, caller.f_lasti)
        self._clauses = {**clauses, **_for_device(clauses.get("device_type"))}
        self._acts = bool(clauses.get("if_", True))
        self._moves_data = self._acts and not plain.computes_on_host(caller)
        self.queue = queue_named(self._clauses.get("async_"))

    def variables(self, *clauses: str) -> list[Variable]:
        """The arrays that the clauses name. A number is passed by value, and needs no mapping."""
        found: list[Variable] = []
        for clause in clauses:
            given = self._clauses.get(clause)
            values = cast(tuple[object, ...], given) if isinstance(given, tuple) else (given,)
            found += [
                Variable(_array(value, clause), _site(self._place, (clause, index, len(values))))
                for index, value in enumerate(values)
                if not isinstance(value, numbers.Number | np.bool_ | None)
            ]
        return found if self._moves_data else []

    def wait(self, queues: Any, device: int = _CURRENT_DEVICE) -> None:
        """For a tuple of queues or one, or with True for all."""
        if not self._acts or queues is None or queues is False:
            return
        site = _site(self._place, None)
        try:
            if queues is True:
                invoke("pragmacc_wait_all", site, device, self.queue)
                return
            for queue in cast(tuple[Any, ...], queues) if isinstance(queues, tuple) else (queues,):
                invoke("pragmacc_wait", site, queue_named(queue), device, self.queue)
        finally:
            in_use.review()

    def call(self, action: str, variable: Variable, flags: Data) -> int:
        """`action` is map, unmap, update or lookup."""
        site, section = variable.site, devices.section_of(variable.array)
        try:
            return invoke(f"pragmacc_{action}", site, section, flags, self.queue)
        finally:
            in_use.review([variable.array])

    def foresee_read(self, variable: Variable) -> None:
        """Tells `check` where plain Python needs what the device writes to this array."""
        if read := _first_read(self._place, variable.spelling):
            invoke("pragmacc_check_foresee", variable.site, variable.array.ctypes.data, *read)


@cache
def _first_read(place: _Place, name: str) -> tuple[ctypes.Array[ctypes.c_char], bool] | None:
    read = host_reads.first_read(place.file, place.span()[0], name)
    return read and (_site_at(place.file, read.line, read.column, name), read.is_partial)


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


def _spelling(place: _Place, clause: str, index: int, count: int) -> str:
    """How the call writes one of a clause's variables, if its source is there."""
    first, last, start, end = place.span()
    linecache.checkcache(place.file)
    text = "".join(linecache.getlines(place.file)[first - 1 : last]).encode()
    with suppress(SyntaxError, ValueError):
        call = ast.parse(text[start : text.rfind(b"\n", 0, -1) + 1 + end], mode="eval").body
        if isinstance(call, ast.Call):
            for given in [each.value for each in call.keywords if each.arg == clause] + call.args:
                listed = given.elts if isinstance(given, ast.Tuple) else [given]
                return ast.unparse(listed[index] if len(listed) == count else given)
    return "array"


@cache
def _site(place: _Place, variable: tuple[str, int, int] | None) -> ctypes.Array[ctypes.c_char]:
    """The runtime keeps a site, so the cache keeps it alive."""
    line, _, column, _ = place.span()
    name = _spelling(place, *variable) if variable else ""
    return _site_at(place.file, line, column + 1, name)


def _site_at(file: str, line: int, column: int, name: str) -> ctypes.Array[ctypes.c_char]:
    return ctypes.create_string_buffer(os.fsencode(f"{file}:{line}:{column}\0{name}"))
