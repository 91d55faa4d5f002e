"""`pragmacc emit`: prints a program at one stage of compilation."""

import argparse

from pragmacc.cli import sources
from pragmacc.driver.compiler import STAGES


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
    is_for_gpu = options.stage in ("gpu", "ptx")
    device = options.device or ("nvidia" if is_for_gpu else sources.default_device())
    print(sources.language_of(options.file).emit(options.file, device, options.stage).rstrip("\n"))
    return 0
