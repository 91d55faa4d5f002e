"""Loaded code, with all that a call of it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, NoReturn

from pragmacc.driver import loader
from pragmacc.driver.functions import Build
from pragmacc.driver.turns import turn
from pragmacc.frontends.python.types import NONE, Array, Number, leaves
from pragmacc.python.arguments import arrays_in
from pragmacc.python.guards import Guard
from pragmacc.python.results import Reader, Results, words_of
from pragmacc.runtime import library
from pragmacc.runtime.arrays import in_use


class Entry(NamedTuple):
    """`_calls` reads the members up to `captured_types` by their place."""

    address: int
    result_words: int
    apart: bytes
    """Pairs of arrays, by their number among the arrays, that the code takes not to overlap."""
    before: Callable[[], None] | None
    finish: Reader | None
    guards: tuple[Guard, ...]
    captured: tuple[object, ...]
    captured_types: bytes
    positions: Sequence[int]
    """Of each array among all the parameters."""
    sources: Mapping[str, str]

    def keep(self, passed: object) -> None:
        in_use.review(arrays_in((passed, self.captured)))

    def fail(self, record: bytes, passed: object) -> NoReturn:
        self.keep(passed)
        raise library.exception_in(record, self.sources)


def entry_for(
    build: Build,
    parameters: Sequence[Number | Array],
    guards: tuple[Guard, ...],
    captured: tuple[object, ...],
    captured_types: bytes,
) -> Entry:
    interface = build.interface
    positions = [position for position, leaf in enumerate(parameters) if isinstance(leaf, Array)]
    pairs = [*interface.apart, *((each, each) for each in sorted(interface.written))]
    read = Results(parameters, captured).reader(interface.result)

    def read_and_keep(words: bytes, passed: object) -> object:
        result = read(words, passed)
        in_use.review(arrays_in((passed, captured, result)))
        return result

    prints = any(name.startswith("pragmacc_print") for name in build.object.imports)
    return Entry(
        _addresses(build.object)[build.entry],
        sum(map(words_of, leaves(interface.result))),
        bytes(positions.index(position) for pair in pairs for position in pair),
        library.flush_output if prints else None,
        read_and_keep if build.lingers else None if interface.result == NONE else read,
        guards,
        captured,
        captured_types,
        positions,
        build.sources,
    )


@cache
def _addresses(object: loader.Object) -> dict[str, int]:
    with turn():
        return loader.link(object, {})
