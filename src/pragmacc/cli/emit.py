"""`pragmacc emit`: prints a program at one stage of compilation."""

import argparse
import os

from pragmacc.cli import sources
from pragmacc.driver.compiler import STAGES
from pragmacc.runtime import devices


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pragmacc emit",
        description="Prints a program at one stage of compilation. The device need not be there. "
        "Stages gpu and ptx are for nvidia unless --device says otherwise. A Python program is "
        "run, and each function that it compiles is printed.",
    )
    sources.add_arguments(parser)
    parser.add_argument("--stage", choices=STAGES, required=True)
    options = parser.parse_args(argv)
    device = options.device or _default_device(options.stage)
    print(sources.language_of(options.file).emit(options.file, device, options.stage).rstrip("\n"))
    return 0


def _default_device(stage: str) -> str:
    if stage in ("gpu", "ptx"):
        return "nvidia"
    asked = os.environ.get("ACC_DEVICE_TYPE", "").lower()
    return asked if asked in devices.DEVICES else devices.get_device_type()
