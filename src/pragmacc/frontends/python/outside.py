"""What a function takes from outside: globals, closure variables, and what those hold.

Numbers, tuples and functions are compiled in, and noted as dependencies. An array becomes one more
parameter, so that the code sees its elements as they are at each call.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from xdsl.ir import SSAValue

from pragmacc.frontends.python import views
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.interface import Overlap
from pragmacc.frontends.python.lookups import Path, Step, fingerprint, follow, plain_function
from pragmacc.frontends.python.numbers import WEAK, constant
from pragmacc.frontends.python.types import DTYPES, Array, Layout, Number
from pragmacc.frontends.python.values import Items, Known, Origins, Scalar, Thing, View


@dataclass(frozen=True)
class Captured:
    """The origin of a global array, by its position among the entry's parameters."""

    position: int


@dataclass
class Lookups:
    """For the whole program."""

    first_position: int
    overlaps: Sequence[Overlap]
    dependencies: dict[Path, str] = field(default_factory=dict[Path, str])
    captured: dict[Path, Array] = field(default_factory=dict[Path, Array])
    paths: dict[int, tuple[object, Path]] = field(default_factory=dict[int, tuple[object, Path]])
    """How each object was reached, by its `id`."""

    def note(self, value: object, path: Path) -> None:
        for each in (value, plain_function(value) or value):
            self.paths.setdefault(id(each), (each, path))

    def origins_of(self, path: Path) -> Origins:
        return Origins(self.overlapping(self.first_position + list(self.captured).index(path)))

    def overlapping(self, position: int) -> set[Captured]:
        """The global arrays that share memory with the parameter there, or are it."""
        pairs = [(each.first, each.second) for each in self.overlaps]
        near = {position, *(other for pair in pairs if position in pair for other in pair)}
        return {Captured(each) for each in near if each >= self.first_position}


class Outside:
    """For one translation of a function."""

    def __init__(self, b: Code, lookups: Lookups) -> None:
        self.b, self.lookups = b, lookups
        self.captured: dict[Path, SSAValue] = {}

    def follow(self, holder: object, step: Step) -> Thing:
        """Raises `LookupError`."""
        value = follow(holder, step)
        if id(holder) not in self.lookups.paths:
            return self._thing(value, None)
        path = (*self.lookups.paths[id(holder)][1], step)
        self.lookups.dependencies[path] = fingerprint(value)
        return self._thing(value, path)

    def _thing(self, value: Any, path: Path | None) -> Thing:
        if isinstance(value, np.generic) and (dtype := cast(Any, value).dtype.name) in DTYPES:
            return Scalar(Number(dtype), cast(Any, value).item())
        for python in WEAK:
            if isinstance(value, python):
                return constant(python(value))
        if isinstance(value, np.ndarray) and path is not None:
            self.lookups.captured.setdefault(path, self._array_type(value))
            return self.capture(path)
        if isinstance(value, tuple | list):
            items = enumerate(cast(Sequence[object], value))
            things = (self._thing(x, path and (*path, ("item", n))) for n, x in items)
            return Items(tuple(things), getattr(cast(object, value), "_fields", ()))
        if path is not None:
            self.lookups.note(cast(object, value), path)
        return Known(cast(object, value))

    def _array_type(self, array: Any) -> Array:
        if array.dtype.name not in DTYPES or not array.dtype.isnative:
            raise self.b.error(f"arrays of {array.dtype} are not supported")
        layout = Layout.DENSE if array.flags.c_contiguous else Layout.STRIDED
        ones = tuple(n for n, extent in enumerate(array.shape[:3]) if extent == 1 < array.ndim)
        return Array(array.dtype.name, array.ndim, layout, not array.flags.writeable, ones)

    def capture(self, path: Path) -> View:
        b, type = self.b, self.lookups.captured[path]
        if path not in self.captured:
            self.captured[path] = b.entry.insert_arg(views.memref_type(type), len(b.entry.args))
        return views.typed(b, self.captured[path], type, self.lookups.origins_of(path))
