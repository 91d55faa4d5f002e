"""How each call tells that the globals which its code was compiled for are still the same.

A guard is a dictionary or another object, a name in it, and the very object that it held. `_calls`
checks one in a few nanoseconds. If any fails, the code is looked up again by value.
"""

import inspect
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import cast

from pragmacc.frontends.python.lookups import (
    Path,
    Step,
    fingerprint,
    follow,
    look_up,
    plain_function,
)

Guard = tuple[object, str, object]

_LIBRARIES = ("cmath", "math", "numpy", "pragmacc")
"""What these hold is taken to stay."""


def guards_for(
    paths: Sequence[Path], function: object, arguments: Sequence[object]
) -> tuple[Guard, ...]:
    found = (guard for path in paths for guard in _along(path, function, arguments))
    return tuple({(id(holder), name): (holder, name, v) for holder, name, v in found}.values())


def _along(path: Path, function: object, arguments: Sequence[object]) -> Iterator[Guard]:
    value = function
    for step in path:
        holder = value
        value = look_up((step,), holder, arguments)
        if step[0] == "name":
            yield from _of_name(holder, str(step[1]), value)
        elif step[0] in ("attribute", "item") and not _stays(holder):
            is_stored = step[0] == "attribute" and not issubclass(type(holder), dict)
            if is_stored and follow(holder, step) is value:
                yield holder, str(step[1]), value
            else:
                yield _Unchanged(holder, step), "holds", True
    if _has_list(value):
        yield _Unchanged([value], ("item", 0)), "holds", True
    elif (plain := plain_function(value)) and not _stays(inspect.getmodule(plain)):
        yield plain, "__code__", plain.__code__


def _of_name(holder: object, name: str, value: object) -> Iterator[Guard]:
    function = plain_function(holder)
    assert function is not None
    if name in (free := function.__code__.co_freevars):
        yield (function.__closure__ or ())[free.index(name)], "cell_contents", value
    elif name in function.__globals__:
        yield function.__globals__, name, value


def _stays(holder: object) -> bool:
    if isinstance(holder, ModuleType):
        return holder.__name__.partition(".")[0] in _LIBRARIES
    return isinstance(holder, tuple)


def _has_list(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_list, cast(tuple[object, ...], value)))
    return isinstance(value, list)


class _Unchanged:
    """For what can change in place, or is made anew each time that it is asked for."""

    def __init__(self, holder: object, step: Step) -> None:
        self._holder, self._step = holder, step
        self._value = follow(holder, step)
        self._fingerprint = fingerprint(self._value)

    @property
    def holds(self) -> bool:
        value = follow(self._holder, self._step)
        is_data = isinstance(value, int | float | complex | tuple | list) or hasattr(value, "imag")
        if value is not self._value and (not is_data or self._fingerprint == "array"):
            return False
        return fingerprint(cast(object, value)) == self._fingerprint
