"""A Python function's code for some types of argument, from the cache if it is there.

The cache has two entries for each. The first lists the globals that the front end looked up, and
the second is keyed by what they hold now. Only a miss imports the compiler.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from pragmacc.driver import cache, loader
from pragmacc.driver.source import warn
from pragmacc.driver.startup import lazy_definitions
from pragmacc.driver.turns import turn
from pragmacc.frontends.python.interface import Interface, Options
from pragmacc.frontends.python.lookups import Path, fingerprint, look_up
from pragmacc.frontends.python.types import Static, Tuple, Type


@dataclass(frozen=True)
class Request:
    function: object
    arguments: Sequence[object]
    types: Sequence[Type]
    on_device: frozenset[int]
    """The positions of the arrays that are in a device's memory."""
    device: str
    options: Options
    fma: bool


@dataclass(frozen=True)
class Build:
    object: loader.Object
    entry: str
    interface: Interface
    sources: Mapping[str, str]
    warnings: tuple[str, ...]
    lingers: bool
    """Whether a call may begin or end a mapping or queued work that outlasts it."""


def build_of(request: Request, type_of: Callable[[object], Type]) -> Build:
    """`type_of` says what a global array is now."""
    settings = sorted(request.on_device), request.device, request.options, request.fma
    key = fingerprint(request.function), [*map(_spelt, request.types)], settings

    def state(paths: Sequence[Path], arrays: Sequence[Path]) -> object:
        def now(path: Path) -> object:
            return look_up(path, request.function, request.arguments)

        return [(p, fingerprint(now(p))) for p in paths], [(p, type_of(now(p))) for p in arrays]

    with turn():
        lookups = cast(tuple[list[Path], list[Path]] | None, cache.fetch(key))
        try:
            build = cast(Build | None, lookups and cache.fetch((key, state(*lookups))))
        except (LookupError, TypeError, ValueError):
            build = None
        if build is None:
            build = compiler().compile_function(request)
            found = build.interface.dependencies, build.interface.captured
            lookups = [path for path, _ in found[0]], [path for path, _ in found[1]]
            whole = key, tuple(map(list, found))
            cache.store(whole, build, on_disk=_is_plain(build.interface.result))
            cache.store(key, lookups)
    warn(build.warnings)
    return build


def compiler():
    """`function_compiler`, which is slow to import."""
    with lazy_definitions():
        from pragmacc.driver import function_compiler
    return function_compiler


def _spelt(type: Type) -> object:
    """The same in any process."""
    if isinstance(type, Tuple):
        return type.fields, [*map(_spelt, type.items)]
    return fingerprint(type.value) if isinstance(type, Static) else type


def _is_plain(type: Type) -> bool:
    """Whether another process can know what a result of this type is."""
    if isinstance(type, Tuple):
        return all(map(_is_plain, type.items))
    return not isinstance(type, Static) or isinstance(type.value, str | None)
