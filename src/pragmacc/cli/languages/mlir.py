"""A program in MLIR text, which begins at its `@main`."""

from __future__ import annotations

import signal
import sys
from typing import TYPE_CHECKING

from pragmacc.diagnostics import Position, error
from pragmacc.driver.program import Versions
from pragmacc.driver.signatures import Scalar, Signature
from pragmacc.driver.source import Source
from pragmacc.errors import CheckError, DataError, DeviceError, Error

if TYPE_CHECKING:
    from pragmacc.driver.explanation import Explanation

_FAULTS = (AssertionError, IndexError, ZeroDivisionError, ValueError, MemoryError)
_READERS = {"i": int, "u": int, "b": int, "f": float, "c": complex}


def read(file: str) -> Source:
    if file == "-":
        return Source(sys.stdin.buffer.read().decode("utf-8-sig", "replace"), "<stdin>")
    return Source.read(file)


def emit(file: str, device: str, stage: str) -> str:
    with read(file).compiling(device) as compilation:
        return compilation.emit(stage)


def explain(file: str, device: str, *, with_listings: bool) -> list[Explanation]:
    from pragmacc.driver import explanation

    source = read(file)
    (name,) = source.texts
    with source.compiling_quietly(device) as compilation:
        return [explanation.explain(compilation, name, source.texts, with_listings=with_listings)]


def run(file: str, arguments: list[str]) -> int:
    program = Versions(read(file))
    if "main" not in program.signatures:
        raise Error(f"{file}: there is no public function '@main' to run")
    signature = program.signatures["main"]
    with program.source.quoted():
        values = _arguments(signature, arguments)
    try:
        program.current()
        handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            result = program.call(signature, values)
            program.stop()
        finally:
            signal.signal(signal.SIGINT, handler)
    except (*_FAULTS, OverflowError, DataError, DeviceError, CheckError) as fault:
        print(fault if ": error: " in str(fault) else f"pragmacc: error: {fault}", file=sys.stderr)
        return 1
    if isinstance(result, int):
        return result % 256 or int(result != 0)
    if result is not None:
        print(result)
    return 0


def _arguments(signature: Signature, words: list[str]) -> tuple[object, ...]:
    kinds = [kind for _, kind in signature.parameters]
    place = Position.parse(signature.place)
    if signature.entry is None or not all(
        isinstance(k, Scalar) and k.dtype[0] in _READERS for k in kinds
    ):
        raise error(place, "'@main' can only take and give numbers")
    if len(words) != len(kinds):
        raise error(place, f"'@main' takes {len(kinds)} arguments, but {len(words)} were given")
    try:
        return tuple(_READERS[k.dtype[0]](word) for k, word in zip(kinds, words, strict=True))
    except ValueError as problem:
        raise error(
            place, f"an argument of '@main' is not a number of its type: {problem}"
        ) from None
