"""`pragmacc run`: builds a program and runs it."""

import argparse
import os

from pragmacc.cli import sources
from pragmacc.runtime import devices


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pragmacc run",
        usage="%(prog)s FILE [--device D] [-- ARGS]",
        description="Builds a program, runs it with ARGS and exits with its status. For MLIR it "
        "calls @main with a number from ARGS for each parameter; an integer result is the status, "
        "and any other is printed.",
    )
    sources.add_arguments(parser)
    split = argv.index("--") if "--" in argv else len(argv)
    options = parser.parse_args(argv[:split])
    if options.device:
        devices.set_device_type(options.device)
        os.environ["ACC_DEVICE_TYPE"] = options.device
    return sources.language_of(options.file).run(options.file, argv[split + 1 :])
