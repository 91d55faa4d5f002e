"""A Fortran program in one file. `pragmacc fc` builds those that need flags or more files."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from pragmacc.driver.toolchain import single
from pragmacc.driver.toolchain.fortran.language import Fortran

if TYPE_CHECKING:
    from pragmacc.driver.explanation import Explanation


@contextmanager
def _driver() -> Generator[single.Driver]:
    """One that leaves no module files behind."""
    with TemporaryDirectory(prefix="pragmacc-") as folder:
        yield lambda command: Fortran(command, "-J", folder)


def run(file: str, arguments: list[str]) -> int:
    with _driver() as driver:
        return single.run(driver, file, arguments)


def emit(file: str, device: str, stage: str) -> str:
    with _driver() as driver:
        return single.emit(driver, file, device, stage)


def explain(file: str, device: str, *, with_listings: bool) -> list[Explanation]:
    with _driver() as driver:
        return single.explain(driver, file, device, with_listings=with_listings)
