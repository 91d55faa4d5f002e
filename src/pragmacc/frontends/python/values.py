"""What an expression stands for while its function is translated."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue

from pragmacc.frontends.python.types import Number
from pragmacc.ir.builder import Value

Constant = bool | int | float | complex
Origins = frozenset[Hashable]
"""The memory that an array may be part of: parameters by position, and places that allocate."""


@dataclass(frozen=True, eq=False)
class Scalar:
    type: Number
    value: Value | Constant

    @property
    def constant(self) -> Constant | None:
        return None if isinstance(self.value, Value) else self.value


@dataclass(frozen=True, eq=False)
class Axis:
    """A subscript of a memref: `start`, plus `step` times the view's index on the axis it
    `follows`, if any."""

    start: Value
    step: Value
    follows: int | None


@dataclass(frozen=True, eq=False)
class View:
    """An array. Slicing it builds no op, so accesses go straight to the memref that it is of."""

    dtype: str
    shape: tuple[Value, ...]
    memref: SSAValue
    axes: tuple[Axis, ...]
    origins: Origins
    is_whole: bool = False
    """Whether its indices are the memref's."""


@dataclass(frozen=True, eq=False)
class Formula:
    """An array expression that has not been evaluated, so that it can fuse with its user."""

    dtype: str
    shape: tuple[Value, ...]
    element: Callable[[Sequence[Value]], Scalar]
    reads: tuple[View, ...] = ()
    """An element of it reads the element with the same indices of these."""
    scans: Origins = frozenset()
    """It may read any element of these."""
    is_view: bool = False
    """NumPy makes no copy for it, so a copy must not be given a name."""


@dataclass(frozen=True, eq=False)
class Items:
    """A tuple."""

    items: tuple[Thing, ...]
    fields: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Known:
    """Any other Python object, such as None, a module, a function or a dtype."""

    value: object


@dataclass(frozen=True, eq=False)
class Slice:
    start: Value | None = None
    stop: Value | None = None
    step: Value | None = None


@dataclass(frozen=True, eq=False)
class Iteration:
    """What a `for` goes through: an item for each count from `lower` up to `upper`."""

    lower: Value
    upper: Value
    item: Callable[[Value], Thing]


ArrayLike = View | Formula
Thing = Scalar | View | Formula | Items | Known | Slice | Iteration


def same(first: Value, second: Value) -> bool:
    """Whether two integers are known to be equal."""
    if first.known is not None or second.known is not None:
        return first.known == second.known
    return first.ssa is second.ssa


def describe(thing: Thing) -> str:
    """For a message."""
    match thing:
        case Scalar():
            return f"a number ({thing.type})"
        case View() | Formula():
            return f"a {len(thing.shape)}-dimensional array of {thing.dtype}"
        case Items(items):
            return f"a tuple of {len(items)}"
        case Known(None):
            return "None"
        case Known(value):
            name = getattr(value, "__name__", None)
            return f"'{name}'" if name else f"an object of type '{type(value).__name__}'"
        case Slice():
            return "a slice"
        case Iteration():
            return "an iterator"
