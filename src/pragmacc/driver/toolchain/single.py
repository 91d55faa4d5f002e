"""Programs of one source file, which the commands other than the compilers take."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from pragmacc.diagnostics import Report
from pragmacc.driver.toolchain.build import build
from pragmacc.driver.toolchain.command import Command
from pragmacc.driver.toolchain.host import HostFailed, shell_status
from pragmacc.driver.toolchain.language import Language
from pragmacc.errors import Error
from pragmacc.runtime import devices

if TYPE_CHECKING:
    from pragmacc.driver.compiler import Compilation
    from pragmacc.driver.explanation import Explanation

Driver = Callable[[Command], Language]


def _command(file: str, *flags: str) -> Command:
    Path(file).stat()
    return Command([f"./{file}" if file.startswith(("-", "@")) else file, *flags])


def run(driver: Driver, file: str, arguments: list[str]) -> int:
    """On the current device. Answers with the status of the compiler, or else of the program."""
    with TemporaryDirectory(prefix="pragmacc-") as folder:
        program = str(Path(folder, Path(file).stem))
        command = _command(file, "-O2", f"-acc={devices.get_device_type()}", "-o", program)
        return build(driver(command)) or shell_status(subprocess.call([program, *arguments]))


def emit(driver: Driver, file: str, device: str, stage: str) -> str:
    return _compilation(driver, file, device).emit(stage)


def explain(driver: Driver, file: str, device: str, *, with_listings: bool) -> list[Explanation]:
    from pragmacc.driver import explanation

    compilation = _compilation(driver, file, device)
    return [explanation.explain(compilation, file, {}, with_listings=with_listings)]


def _compilation(driver: Driver, file: str, device: str) -> Compilation:
    from pragmacc.driver.toolchain.objects import identity_of, settings_of

    language = driver(_command(file))
    try:
        text = language.read(language.command.inputs[0])
    except HostFailed:
        raise Error(f"{file}: the host compiler cannot read it") from None
    if text is None:
        raise Error(f"{file}: it has no directives")
    report = Report()
    module = language.lift(text, identity_of(text), report).module
    report.raise_errors()
    return replace(settings_of(language).compilation(module, device), report=report)
