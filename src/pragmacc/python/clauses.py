"""Which clauses each directive takes. A clause is a keyword; `async_` and `if_` end in `_`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, Literal, SupportsIndex, TypedDict, TypeVar, cast, get_args

Variables = Any
"""One variable or array section, or a tuple of them."""
Operator = Literal["+", "*", "max", "min", "&", "|", "^", "and", "or"]
Sizes = SupportsIndex | tuple[SupportsIndex, ...]

_Directive = TypeVar("_Directive", bound=Callable[..., Any])


class Condition(TypedDict, total=False):
    if_: Any


class Queued(Condition, total=False):
    async_: SupportsIndex
    """A queue's number, or True for the default queue."""
    wait: Sizes
    """The queues to wait for first, or True for all."""


class _ForDevice(TypedDict, total=False):
    device_type: Mapping[str, Mapping[str, Any]]
    """The clauses that hold on one type of device, or under `"*"` on the others."""


class _Creating(TypedDict, total=False):
    copyin: Variables
    create: Variables


class Data(_Creating, Queued, _ForDevice, total=False):
    copy: Variables
    copyout: Variables
    no_create: Variables
    present: Variables
    deviceptr: Variables
    default: Literal["none", "present"]


class _Compute(Data, total=False):
    self: Any


class Kernels(_Compute, total=False):
    num_gangs: Sizes
    num_workers: SupportsIndex
    vector_length: SupportsIndex


class _Private(TypedDict, total=False):
    private: Variables
    reduction: Mapping[Operator, Variables]


class Serial(_Private, _Compute, total=False):
    firstprivate: Variables


class Parallel(Kernels, Serial, total=False):
    pass


class Loop(_Private, _ForDevice, total=False):
    gang: SupportsIndex | Mapping[str, Any]
    worker: SupportsIndex
    vector: SupportsIndex
    seq: bool
    independent: bool
    auto: bool
    collapse: int
    tile: int | tuple[int | str, ...]


class ParallelLoop(Parallel, Loop, total=False):
    pass


class KernelsLoop(Kernels, Loop, total=False):
    pass


class SerialLoop(Serial, Loop, total=False):
    pass


class Atomic(TypedDict, total=False):
    pass


class HostData(Condition, total=False):
    use_device: Variables
    if_present: bool


class EnterData(_Creating, Queued, total=False):
    pass


class ExitData(Queued, total=False):
    copyout: Variables
    delete: Variables
    finalize: bool


class Update(Queued, _ForDevice, total=False):
    self: Variables
    host: Variables
    device: Variables
    if_present: bool


class Wait(Condition, total=False):
    async_: SupportsIndex
    devnum: SupportsIndex


def takes(clauses: type) -> Callable[[_Directive], _Directive]:
    """The directive refuses other clauses, and its signature lists these."""
    names = tuple(clauses.__annotations__)

    def decorate(directive: _Directive) -> _Directive:
        @functools.wraps(directive)
        def checked(*values: object, **given: Any) -> object:
            _check(directive.__name__, names, given)
            return directive(*values, **given)

        own = [*inspect.signature(directive).parameters.values()][:-1]
        keywords = [
            inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, default=None) for n in names
        ]
        cast(Any, checked).__signature__ = inspect.Signature([*own, *keywords])
        return cast(_Directive, checked)

    return decorate


def _check(directive: str, names: tuple[str, ...], given: Mapping[str, Any]) -> None:
    for name in given:
        if name not in names:
            import difflib

            close = difflib.get_close_matches(name, names, n=1)
            advice = f"; did you mean '{close[0]}'?" if close else ""
            raise TypeError(f"{directive}() has no clause '{name}'{advice}")
    reduction = given.get("reduction", {})
    if not isinstance(reduction, dict) or not set(get_args(Operator)).issuperset(reduction):  # pyright: ignore[reportUnknownArgumentType]
        operators = " ".join(get_args(Operator))
        raise TypeError(f"'reduction' maps operators to variables; the operators are {operators}")
    for clauses in given.get("device_type", {}).values():
        _check(directive, names, clauses)
