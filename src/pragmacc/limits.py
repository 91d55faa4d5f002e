"""How large and how deeply nested a source may be. Beyond that it is refused, not compiled."""

import sys
from collections.abc import Generator
from contextlib import contextmanager

from pragmacc.diagnostics import Position, Rejected, error, note

MOST_CHARACTERS = 64 << 20
MOST_REGIONS = 200
"""Loops, branches and constructs in one another. Each `else if` is inside the one before it."""
MOST_SYNTAX_LEVELS = 1000
"""Of a syntax tree, where each operator of a long sum is a level."""

_FRAMES = 20 * MOST_SYNTAX_LEVELS


def require_small(text: str | bytes, file: str) -> None:
    if len(text) > MOST_CHARACTERS:
        message = f"{file} has more than the {MOST_CHARACTERS >> 20} MiB that pragmacc reads"
        raise error(None, message, note("divide it into several files"))


def too_deep(position: Position | None, levels: int) -> Rejected:
    advice = note("each 'else if' of a chain is a level, and so is each operator of an expression")
    return error(position, f"this is nested more than {levels} levels deep", advice)


@contextmanager
def room_to_recurse() -> Generator[None]:
    """Python's own limit would stop the compiler before these do."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
