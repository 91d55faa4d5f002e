"""Importing the compiler sooner.

Its 400 dataclasses compile 2,000 methods as they are defined, and xDSL's ops parse 200 assembly
formats. A compilation calls few of those methods and uses none of the formats, so here each is made
when it is first needed.
"""

import dataclasses
import gc
import sys
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

from pragmacc.driver.turns import turn


@contextmanager
def lazy_definitions() -> Generator[None]:
    """For the modules of xDSL and pragmacc that are imported in here. No others are touched."""
    modules = len(sys.modules)
    with turn(), ExitStack() as undo:

        def wrap(owner: object, name: str, wrapper: Callable[..., object]) -> None:
            undo.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, partial(wrapper, getattr(owner, name)))

        # Python 3.13 has no such function, and compiles all of a class's methods at once.
        if hasattr(dataclasses, "_create_fn"):
            wrap(dataclasses, "_create_fn", _lazy_method)
        from xdsl.irdl.declarative_assembly_format import FormatProgram

        wrap(FormatProgram, "from_str", _LazyFormat)
        yield
        if len(sys.modules) > modules and not gc.get_freeze_count():
            # This makes the new objects old, which saves the collector three walks over them.
            gc.freeze()
            gc.unfreeze()


def _lazy_method(create: Callable[..., Any], name: str, *parts: object, **options: Any) -> object:
    module: dict[str, Any] = options.get("globals") or {}
    if not module.get("__name__", "").startswith(("xdsl.", "pragmacc.")):
        return create(name, *parts, **options)
    made: list[Any] = []

    def method(self: object, /, *values: object, **keywords: object) -> object:
        if not made:
            made.append(create(name, *parts, **options))
            made[0].__qualname__ = method.__qualname__
            for owner in type(self).__mro__:
                if vars(owner).get(name) is method:
                    setattr(owner, name, made[0])
        return made[0](self, *values, **keywords)

    method.__name__ = name
    return method


class _LazyFormat:
    def __init__(self, parse: Callable[..., object], *arguments: object) -> None:
        self._program = cache(partial(parse, *arguments))

    def __getattr__(self, name: str) -> object:
        return getattr(self._program(), name)
