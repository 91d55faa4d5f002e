"""What `jit` and `routine` record of a Python function, for the front end to read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FunctionType


@dataclass(frozen=True, eq=False)
class Definition:
    function: FunctionType
    is_routine: bool = False
    boundscheck: bool = True
    fma: bool = True
    clauses: Mapping[str, object] = field(default_factory=dict[str, object])
    """Those of a routine that were given, such as `{"vector": True}`."""


def definition_of(value: object) -> Definition | None:
    """Of a function that `jit` or `routine` made."""
    found = getattr(value, "__dict__", {}).get("definition")
    return found if isinstance(found, Definition) else None
