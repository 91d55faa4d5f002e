"""A C program in one file. `pragmacc cc` builds those that need flags or more files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pragmacc.driver.toolchain import single
from pragmacc.driver.toolchain.c import C

if TYPE_CHECKING:
    from pragmacc.driver.explanation import Explanation


def run(file: str, arguments: list[str]) -> int:
    return single.run(C, file, arguments)


def emit(file: str, device: str, stage: str) -> str:
    return single.emit(C, file, device, stage)


def explain(file: str, device: str, *, with_listings: bool) -> list[Explanation]:
    return single.explain(C, file, device, with_listings=with_listings)
