"""What the commands that take a program share."""

import argparse
import sys
import warnings
from pathlib import Path

from pragmacc.driver.program import Source
from pragmacc.errors import Error
from pragmacc.runtime.devices import DEVICES

_NOT_YET = {".py": "Python", ".c": "C", ".f90": "Fortran", ".f": "Fortran"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an MLIR file, or - for standard input")
    parser.add_argument("--device", choices=DEVICES, help="default: ACC_DEVICE_TYPE, or the best")


def read(file: str) -> Source:
    """From here on, the compiler's warnings go to standard error as they are."""
    warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)  # pyright: ignore
    if language := _NOT_YET.get(Path(file).suffix.lower()):
        raise Error(f"{file}: this version compiles MLIR text, not {language}")
    if file == "-":
        return Source(sys.stdin.buffer.read().decode("utf-8-sig", "replace"), "<stdin>")
    return Source.read(file)
