"""A Python program. Its functions are compiled as it calls them, so each command runs it."""

import contextlib
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pragmacc.driver.functions import Request, compiler
from pragmacc.errors import CompileError, Error
from pragmacc.python.function import Function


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
    texts = _reports(file, lambda r: compiler().emit(replace(r, device=device), stage))
    return ("\n// -----\n" if stage in ("acc", "codegen", "gpu") else "\n").join(texts)


def _reports(file: str, report: Callable[[Request], str]) -> list[str]:
    """On each function that the program compiles. Its own output goes to standard error."""
    texts: list[str] = []
    Function.observers.append(lambda request: texts.append(report(request).rstrip("\n")))
    try:
        with contextlib.redirect_stdout(sys.stderr):
            status = run(file, [])
    finally:
        Function.observers.pop()
    if status:
        raise Error(f"{file}: the program ended with status {status}")
    if not texts:
        raise Error(f"{file}: the program called no function that is decorated with jit")
    return list(dict.fromkeys(texts))
