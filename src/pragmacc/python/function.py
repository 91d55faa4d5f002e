"""What `jit` and `routine` make: a function that is compiled for each kind of call."""

from __future__ import annotations

import functools
import inspect
import sys
import warnings
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import numpy as np

from pragmacc.driver.functions import Request, build_of, compiler
from pragmacc.driver.turns import turn
from pragmacc.frontends.python.interface import Options, Overlap
from pragmacc.frontends.python.lookups import lines_of, look_up
from pragmacc.frontends.python.types import Array, Tuple, Type, leaves
from pragmacc.python import _calls
from pragmacc.python.arguments import DEVICE_BYTES, Constant, adapt, arrays_in, types_in
from pragmacc.python.entries import Entry, entry_for
from pragmacc.python.foreign import DeviceArray
from pragmacc.python.guards import guards_for
from pragmacc.runtime import devices, library

P = ParamSpec("P")
R = TypeVar("R", covariant=True)

_MANY_VERSIONS = 8
_OVERLAP_EFFORT = 1000
"""What NumPy may spend on telling whether two strided arrays share an element."""

_calls.bind(
    library.address_of("pragmacc_python_call"),
    library.address_of("pragmacc_chosen_device_type"),
    DeviceArray,
    Constant,
)


class Function(_calls.Dispatcher, Generic[P, R]):
    """A Python function, compiled for each device and types of argument that it is called with.

    `__wrapped__` is the plain Python function.
    """

    __wrapped__: Callable[P, R]
    __name__: str
    __qualname__: str

    observers: ClassVar[list[Callable[[Request], None]]] = []
    """Each is told of a new kind of call, before it runs."""

    def __init__(self, function: Callable[P, R], *, boundscheck: bool, fma: bool) -> None:
        functools.update_wrapper(self, function)
        lines_of(cast(FunctionType, function))  # before the file can change
        self.boundscheck, self.fma = boundscheck, fma
        self._names = list(inspect.signature(function, follow_wrapped=False).parameters)
        self._bind = _binder(cast(FunctionType, function))
        is_positional = cast(FunctionType, function).__code__.co_argcount == len(self._names)
        self._arity = len(self._names) if is_positional else -1
        self._entries = {}
        self._overlapping: dict[tuple[bytes, tuple[Overlap, ...]], tuple[Entry, Entry]] = {}
        self._versions: dict[bytes, set[int]] = {}

    if TYPE_CHECKING:

        def __call__(self, *values: P.args, **keywords: P.kwargs) -> R: ...

    def explain(self, *values: P.args, **keywords: P.kwargs) -> str:
        """How each loop would run for these arguments on the current device, and why."""
        with turn():
            return _Text(compiler().explain(self._asked(values, keywords, None)))

    def ir(
        self, *values: object, stage: str = "acc", device: str | None = None, **keywords: object
    ) -> str:
        """The code for these arguments at one stage: acc, codegen, gpu, llvm, asm or ptx.

        It is for the current device unless `device` names another, which need not be there.
        Stage ptx is for nvidia.
        """
        request = self._asked(values, keywords, device or ("nvidia" if stage == "ptx" else None))
        with turn():
            return _Text(compiler().emit(request, stage))

    def __repr__(self) -> str:
        return f"<compiled function {self.__qualname__}>"

    def __reduce__(self) -> str | tuple[object, ...]:
        """By name, as a function is, unless that name is the plain function's or not there."""
        found: object = sys.modules.get(self.__module__)
        for name in self.__qualname__.split("."):
            found = getattr(found, name, None)
        if found is self:
            return self.__qualname__
        settings = {"boundscheck": self.boundscheck, "fma": self.fma}
        clauses = {"clauses": vars(self)["clauses"]} if "clauses" in vars(self) else None
        return functools.partial(type(self), **settings), (self.__wrapped__,), clauses

    # `_calls` calls the next three.

    def _adapt(self, given: tuple[object, ...]) -> tuple[object, ...]:
        return tuple(map(self._adapted, given, self._names))

    def _entry(self, key: bytes, given: tuple[object, ...]) -> Entry:
        device = devices.get_device_type()
        key = device.encode().ljust(DEVICE_BYTES, b"\0") + key[DEVICE_BYTES:]
        entry = self._entries[key] = self._load(self._request(key, given, device))
        versions = self._versions.setdefault(key, set())
        if entry.address not in versions and len(versions) == _MANY_VERSIONS - 1:
            warnings.warn(
                f"{self.__name__}() is compiled again each time that a global which it reads "
                "changes; pass that as an argument",
                RuntimeWarning,
                stacklevel=2,
            )
        versions.add(entry.address)
        return entry

    def _entry_for_overlap(
        self, key: bytes, given: tuple[object, ...], passed: tuple[object, ...], usual: Entry
    ) -> Entry:
        arrays = [*arrays_in((passed, usual.captured))]
        overlaps: list[Overlap] = []
        for first, second in zip(usual.apart[::2], usual.apart[1::2], strict=True):
            a, b, position = arrays[first], arrays[second], usual.positions[first]
            if first == second and _repeats_elements(a):
                subject = self._subject(types_in(key)[0], position)
                raise ValueError(f"{subject} is written, but it repeats elements; pass a copy")
            if first != second and _share_memory(a, b):
                is_exact = a.__array_interface__ == b.__array_interface__
                overlaps.append(Overlap(position, usual.positions[second], is_exact))
        if not overlaps:
            return usual
        device = devices.get_device_type()
        known = self._overlapping.get(which := (key, tuple(overlaps)))
        if known is None or known[0] is not usual:
            known = usual, self._load(self._request(key, given, device, tuple(overlaps)))
            self._overlapping[which] = known
        return known[1]

    def _adapted(self, value: object, name: str) -> object:
        try:
            return adapt(value)
        except (TypeError, ValueError, OverflowError) as problem:
            raise type(problem)(f"argument '{name}' of {self.__name__}() {problem}") from None

    def _asked(
        self, values: tuple[object, ...], keywords: dict[str, Any], device: str | None
    ) -> Request:
        if device is not None and device not in devices.DEVICES:
            raise ValueError(f"there is no device '{device}'; use {', '.join(devices.DEVICES)}")
        given = self._bind(*values, **keywords)
        return self._request(self._key(given), given, device or devices.get_device_type())

    def _request(
        self, key: bytes, given: tuple[object, ...], device: str, overlaps: tuple[Overlap, ...] = ()
    ) -> Request:
        types, on_device = types_in(key)
        options = Options(self.boundscheck, overlaps)
        return Request(self, given, types, on_device, device, options, self.fma)

    def _load(self, request: Request) -> Entry:
        build = build_of(request, lambda array: types_in(self._key((array,)))[0][0])
        interface = build.interface
        parameters = [*leaves(Tuple(tuple(request.types))), *(t for _, t in interface.captured)]
        for position in interface.written:
            if cast(Array, parameters[position]).readonly:
                subject = self._subject(request.types, position)
                raise ValueError(f"{subject} is written, but it is read-only")
        paths = [path for path, _ in (*interface.dependencies, *interface.captured)]
        guards = guards_for(paths, self, request.arguments)
        captured = tuple(adapt(look_up(p, self, request.arguments)) for p, _ in interface.captured)
        for observer in self.observers:
            observer(request)
        return entry_for(build, parameters, guards, captured, self._key(captured)[DEVICE_BYTES:])

    def _subject(self, types: Sequence[Type], position: int) -> str:
        names = [name for name, type in zip(self._names, types, strict=True) for _ in leaves(type)]
        what = f"argument '{names[position]}'" if position < len(names) else "a global array"
        return f"{what} of {self.__name__}()"


class PlainFunction(Function[P, R]):
    """With PRAGMACC_DISABLE_JIT, a call runs the Python function itself."""

    def __call__(self, *values: P.args, **keywords: P.kwargs) -> R:
        return self.__wrapped__(*values, **keywords)


class _Text(str):
    """Shown as it is at a prompt and in a notebook."""

    __repr__ = str.__str__


def _binder(function: FunctionType) -> Callable[..., tuple[object, ...]]:
    """A function with the same parameters that returns them, so Python itself binds a call."""
    parameters = inspect.signature(function, follow_wrapped=False).parameters
    bare = inspect.Signature([inspect.Parameter(p.name, p.kind) for p in parameters.values()])
    bind = eval(f"lambda {str(bare)[1:-1]}: ({''.join(f'{name}, ' for name in parameters)})", {})
    bind.__defaults__, bind.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    bind.__qualname__ = function.__qualname__
    return bind


def _repeats_elements(array: np.ndarray[Any, Any]) -> bool:
    dimensions = zip(array.shape, array.strides, strict=True)
    return array.size > 0 and any(size > 1 and stride == 0 for size, stride in dimensions)


def _share_memory(first: np.ndarray[Any, Any], second: np.ndarray[Any, Any]) -> bool:
    return np.may_share_memory(first, second, max_work=cast(Any, _OVERLAP_EFFORT))
