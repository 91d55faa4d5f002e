"""What the commands that take a program share."""

from __future__ import annotations

import argparse
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from pragmacc.errors import Error
from pragmacc.runtime.devices import DEVICES, get_device_type

if TYPE_CHECKING:
    from pragmacc.driver.explanation import Explanation

_LANGUAGES = {".mlir": "mlir", ".py": "python", ".c": "c", ".f90": "fortran", ".f": "fortran"}
"""The module of `cli.languages` for each suffix. A file with any other is MLIR text."""
_NOT_YET = {".cpp": "C++", ".cc": "C++", ".cxx": "C++"}
_FORTRAN = (".for", ".ftn", ".f77", ".fpp", ".f95", ".f03", ".f08", ".f18")
"""Its rarer suffixes."""


class Language(Protocol):
    def run(self, file: str, arguments: list[str]) -> int:
        """On the current device. Answers with the program's status."""
        ...

    def emit(self, file: str, device: str, stage: str) -> str: ...

    def explain(self, file: str, device: str, *, with_listings: bool) -> list[Explanation]: ...


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = ", ".join(_LANGUAGES)
    parser.add_argument("file", metavar="FILE", help=f"{kinds}, or - for MLIR on standard input")
    parser.add_argument("--device", choices=DEVICES, help="default: ACC_DEVICE_TYPE, or the best")


def default_device() -> str:
    """For a command that runs nothing on it, so that it need not be there."""
    asked = os.environ.get("ACC_DEVICE_TYPE", "").lower()
    return asked if asked in DEVICES else get_device_type()


def language_of(file: str) -> Language:
    """From here on, the compiler's warnings go to standard error as they are."""
    warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)  # pyright: ignore
    suffix = Path(file).suffix.lower()
    if name := _NOT_YET.get(suffix):
        raise Error(f"{file}: this version does not compile {name}")
    name = "fortran" if suffix in _FORTRAN else _LANGUAGES.get(suffix, "mlir")
    return cast(Language, import_module(f"pragmacc.cli.languages.{name}"))
