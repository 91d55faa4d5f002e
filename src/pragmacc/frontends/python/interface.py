"""What `translate` is asked and what it answers. It needs no part of the compiler.

The entry's parameters are the `leaves` of the arguments and then of the captured arrays, and its
results are the `leaves` of its result. A *position* counts those parameters from zero.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pragmacc.diagnostics import Diagnostic
from pragmacc.frontends.python.lookups import Path
from pragmacc.frontends.python.types import Array, Type

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


@dataclass(frozen=True)
class Overlap:
    """Two array parameters that share memory, by position."""

    first: int
    second: int
    is_exact: bool = False
    """They have the same type, address, shape and strides."""


@dataclass(frozen=True)
class Options:
    boundscheck: bool = True
    overlaps: tuple[Overlap, ...] = ()
    """With any, a loop runs in parallel only where that is proved to change nothing."""


@dataclass(frozen=True)
class Interface:
    """What a caller must know of the code."""

    name: str
    """Of the module's one public function."""
    result: Type
    """An array in it has the base address of a parameter, or is a new block for the caller to
    free. Several may have one base."""
    captured: tuple[tuple[Path, Array], ...]
    """Global and closure arrays. Each call looks them up and passes them after its arguments."""
    written: frozenset[int]
    """The positions of the arrays that the code may write."""
    apart: tuple[tuple[int, int], ...]
    """Pairs of positions that must share no memory. If some do, translate again with them in
    `Options.overlaps`."""
    dependencies: tuple[tuple[Path, str], ...]
    """The code is valid while what each path leads to has this `fingerprint`."""


@dataclass(frozen=True)
class Translation:
    module: ModuleOp
    interface: Interface
    sources: Mapping[str, str]
    """The text of each file that a location names, which may not be on disk."""
    warnings: tuple[Diagnostic, ...] = ()
