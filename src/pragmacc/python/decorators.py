"""`jit` and `routine`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast, overload

from pragmacc.python.function import Function, PlainFunction
from pragmacc.python.plain import JIT_IS_DISABLED

P = ParamSpec("P")
R = TypeVar("R")


class Decorator:
    """What `jit(...)` and `routine(...)` give when they are called with options alone."""

    def __init__(self, name: str, boundscheck: bool, fma: bool, clauses: object = None) -> None:
        self._name, self._boundscheck, self._fma, self._clauses = name, boundscheck, fma, clauses

    def __call__(self, function: Callable[P, R]) -> Function[P, R]:
        if not isinstance(function, FunctionType):
            advice = "; types come from the arguments of each call" * isinstance(function, str)
            raise TypeError(
                f"{self._name}() takes a Python function, not a {type(function).__name__}{advice}"
            )
        kind = PlainFunction if JIT_IS_DISABLED else Function
        made = cast(Any, kind)(function, boundscheck=bool(self._boundscheck), fma=bool(self._fma))
        if self._clauses is not None:
            made.clauses = self._clauses
        return made


@overload
def jit(
    function: Callable[P, R], /, *, boundscheck: bool = True, fma: bool = True
) -> Function[P, R]: ...
@overload
def jit(*, boundscheck: bool = True, fma: bool = True) -> Decorator: ...
def jit(function: Any = None, /, *, boundscheck: bool = True, fma: bool = True) -> Any:
    """Compiles a function when it is first called, for the current device and those arguments.

    Compiled code is kept on disk for later processes. A call releases the GIL.

    With `boundscheck=False`, an index out of range reads or writes other memory, instead of
    raising `IndexError`. With `fma=False`, a multiply and an add are never fused, so each rounds
    as it does in NumPy.
    """
    decorator = Decorator("jit", boundscheck, fma)
    return decorator if function is None else decorator(function)


@overload
def routine(function: Callable[P, R], /) -> Function[P, R]: ...
@overload
def routine(
    *,
    gang: bool = False,
    worker: bool = False,
    vector: bool = False,
    seq: bool = False,
    device_type: Mapping[str, Mapping[str, bool]] | None = None,
    boundscheck: bool = True,
) -> Decorator: ...
def routine(
    function: Any = None,
    /,
    *,
    gang: bool = False,
    worker: bool = False,
    vector: bool = False,
    seq: bool = False,
    device_type: Mapping[str, Mapping[str, bool]] | None = None,
    boundscheck: bool = True,
) -> Any:
    """Marks a function that compute constructs call.

    `gang`, `worker` or `vector` is the outermost level that its own loops may use. Without one it
    is `seq`: each thread that calls it runs it alone. Python can call it too, as it would `jit`'s.
    """
    levels = {"gang": gang, "worker": worker, "vector": vector, "seq": seq}
    if sum(map(bool, levels.values())) > 1:
        raise TypeError("routine() takes only one of gang, worker, vector and seq")
    clauses = {name: on for name, on in (levels | {"device_type": device_type}).items() if on}
    decorator = Decorator("routine", boundscheck, True, clauses)
    return decorator if function is None else decorator(function)
