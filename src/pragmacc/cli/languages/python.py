"""A Python program. Its functions are compiled as it calls them, so each command runs it."""

from __future__ import annotations

import contextlib
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pragmacc.driver.functions import Request, compiler
from pragmacc.errors import CompileError, Error
from pragmacc.python.function import Function

if TYPE_CHECKING:
    from pragmacc.driver.explanation import Explanation

T = TypeVar("T")


def run(file: str, arguments: list[str]) -> int:
    path = Path(file).resolve(strict=True)
    sys.argv, sys.path[0] = [file, *arguments], str(path.parent)
    try:
        runpy.run_path(file, run_name="__main__")
    except SystemExit as exit:
        if not isinstance(exit.code, int | None):
            print(exit.code, file=sys.stderr)
            return 1
        return exit.code or 0
    except (CompileError, BrokenPipeError):
        raise
    except Exception as failure:
        frames = failure.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != os.fspath(file):
            frames = frames.tb_next
        traceback.print_exception(failure.with_traceback(frames))
        return 1
    return 0


def emit(file: str, device: str, stage: str) -> str:
    texts = _reports(file, lambda r: compiler().emit(replace(r, device=device), stage).rstrip("\n"))
    return ("\n// -----\n" if stage in ("acc", "codegen", "gpu") else "\n").join(
        dict.fromkeys(texts)
    )


def explain(file: str, device: str, *, with_listings: bool) -> list[Explanation]:
    def explained(request: Request) -> Explanation:
        return compiler().explain(replace(request, device=device), with_listings=with_listings)

    return list({str(each): each for each in _reports(file, explained)}.values())


def _reports(file: str, report: Callable[[Request], T]) -> list[T]:
    """On each function that the program compiles. Its own output goes to standard error."""
    reports: list[T] = []
    Function.observers.append(lambda request: reports.append(report(request)))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            status = run(file, [])
    finally:
        Function.observers.pop()
    if status:
        raise Error(f"{file}: the program ended with status {status}")
    if not reports:
        raise Error(f"{file}: the program called no function that is decorated with jit")
    return reports
