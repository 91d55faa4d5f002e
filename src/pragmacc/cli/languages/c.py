"""A C program in one file. `pragmacc cc` builds those that need flags or more files."""

from pragmacc.driver.toolchain import single
from pragmacc.driver.toolchain.c import C


def run(file: str, arguments: list[str]) -> int:
    return single.run(C, file, arguments)


def emit(file: str, device: str, stage: str) -> str:
    return single.emit(C, file, device, stage)
