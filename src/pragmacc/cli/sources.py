"""What the commands that take a program share."""

import argparse
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from pragmacc.errors import Error
from pragmacc.runtime.devices import DEVICES

_LANGUAGES = {".mlir": "mlir", ".py": "python", ".c": "c"}
"""The module of `cli.languages` for each suffix. A file with any other is MLIR text."""
_NOT_YET = {".cpp": "C++", ".cc": "C++", ".cxx": "C++", ".f90": "Fortran", ".f": "Fortran"}


class Language(Protocol):
    def run(self, file: str, arguments: list[str]) -> int:
        """On the current device. Answers with the program's status."""
        ...

    def emit(self, file: str, device: str, stage: str) -> str: ...


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = ", ".join(_LANGUAGES)
    parser.add_argument("file", metavar="FILE", help=f"{kinds}, or - for MLIR on standard input")
    parser.add_argument("--device", choices=DEVICES, help="default: ACC_DEVICE_TYPE, or the best")


def language_of(file: str) -> Language:
    """From here on, the compiler's warnings go to standard error as they are."""
    warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)  # pyright: ignore
    suffix = Path(file).suffix.lower()
    if name := _NOT_YET.get(suffix):
        raise Error(f"{file}: this version does not compile {name}")
    module = import_module(f"pragmacc.cli.languages.{_LANGUAGES.get(suffix, 'mlir')}")
    return cast(Language, module)
