"""How compiled code came by a global, and how to tell that it is still the same.

It needs no part of the compiler, so that a cache can check its entries.
"""

import builtins
import inspect
import linecache
from collections.abc import Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, Literal, cast

import numpy as np

Step = tuple[Literal["argument", "name", "attribute", "item", "default"], str | int]
"""`argument` is one of the entry's, by number. `name` is a variable that a function reads from
outside, and `default` is the default of one of its parameters."""
Path = tuple[Step, ...]
"""From the entry function to a value. The empty path leads to the function itself."""


def plain_function(value: object) -> FunctionType | None:
    """The Python function that `value` is, or that `jit` or `routine` made it from."""
    if type(value).__module__.startswith("pragmacc."):
        value = getattr(value, "__wrapped__", None)
    return value if isinstance(value, FunctionType) else None


def follow(holder: object, step: Step) -> object:
    """Raises `LookupError` if the step leads nowhere."""
    kind, key = step
    try:
        if kind == "attribute":
            return getattr(holder, str(key))
        if kind == "item":
            return cast(Any, holder)[key]
        function = cast(FunctionType, plain_function(holder))
        if kind == "default":
            return inspect.signature(function, follow_wrapped=False).parameters[str(key)].default
        if key in (free := function.__code__.co_freevars):
            return (function.__closure__ or ())[free.index(key)].cell_contents
    except (AttributeError, TypeError, ValueError):
        raise LookupError(key) from None
    return (function.__globals__ if key in function.__globals__ else vars(builtins))[str(key)]


def look_up(path: Path, function: object, arguments: Sequence[object]) -> object:
    """`arguments` has one for each parameter, in order. Raises `LookupError`."""
    value = function
    for step in path:
        value = arguments[int(step[1])] if step[0] == "argument" else follow(value, step)
    return value


def fingerprint(value: object) -> str:
    """Equal, in any process, for values that compile to the same code."""
    if isinstance(value, np.ndarray):
        return "array"
    if isinstance(value, tuple | list):
        items = ", ".join(map(fingerprint, cast(Sequence[object], value)))
        return f"{getattr(cast(object, value), '_fields', '')}({items})"
    if isinstance(value, ModuleType):
        return f"module {value.__name__}"
    if function := plain_function(value):
        options = getattr(value, "clauses", None), getattr(value, "boundscheck", None)
        return f"{options} {_text_of(function)}"
    if isinstance(value, int | float | complex | str | np.generic | np.dtype | np.ufunc | None):
        return f"{type(cast(object, value)).__name__} {value!r}"
    named = value if hasattr(value, "__qualname__") else type(value)
    return f"{getattr(named, '__module__', '')}.{getattr(named, '__qualname__', '')}"


def lines_of(function: FunctionType) -> list[str]:
    """Of its file, as that was when this was first asked. Python too runs what it has loaded."""
    key = function.__code__.co_filename, function.__code__
    if key not in _lines:
        linecache.checkcache(key[0])
        _lines[key] = linecache.getlines(key[0], function.__globals__)
    return _lines[key]


_lines: dict[tuple[str, CodeType], list[str]] = {}


def _text_of(function: FunctionType) -> str:
    code, name = function.__code__, f"{function.__module__}.{function.__qualname__}"
    if name.startswith(("pragmacc.", "numpy.")):
        return name
    last = max((end or 0 for _, end, _, _ in code.co_positions()), default=0)
    lines = lines_of(function)
    return f"{code.co_filename}:{code.co_firstlineno}\n" + "".join(
        lines[code.co_firstlineno - 1 : last]
    )
