"""`pragmacc run`: builds a program and calls its `@main`."""

import argparse
import signal
import sys

from pragmacc.cli import sources
from pragmacc.diagnostics import Position, error
from pragmacc.driver.program import Versions
from pragmacc.driver.signatures import Scalar, Signature
from pragmacc.errors import CheckError, DataError, DeviceError, Error
from pragmacc.runtime import devices

_FAULTS = (AssertionError, IndexError, ZeroDivisionError, ValueError, MemoryError)
_READERS = {"i": int, "u": int, "b": int, "f": float, "c": complex}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pragmacc run",
        usage="%(prog)s FILE [--device D] [-- ARGS]",
        description="Builds a program and calls its @main, with a number from ARGS for each "
        "parameter. An integer result is the exit status; any other is printed.",
    )
    sources.add_arguments(parser)
    split = argv.index("--") if "--" in argv else len(argv)
    options = parser.parse_args(argv[:split])
    if options.device:
        devices.set_device_type(options.device)
    program = Versions(sources.read(options.file))
    if "main" not in program.signatures:
        raise Error(f"{options.file}: there is no public function '@main' to run")
    signature = program.signatures["main"]
    with program.source.quoted():
        values = _arguments(signature, argv[split + 1 :])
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
