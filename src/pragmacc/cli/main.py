"""The `pragmacc` command: picks a subcommand, and turns its failures into short messages."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from pragmacc.errors import CompileError, Error
from pragmacc.limits import room_to_recurse

COMMANDS = {
    # Each is a module of this package with `main(argv) -> int`.
    "run": "build and run a program",
    "check": "run a program on a simulated GPU, and report its faults",
    "emit": "print a program at one stage of compilation",
    "explain": "say how each loop and variable was mapped, and why",
    "cc": "compile and link C, with the flags of gcc",
    "fc": "compile and link Fortran, with the flags of flang or gfortran",
    "devices": "list the devices, and why one cannot run",
    "opt": "run passes over MLIR text",
}


def main(argv: Sequence[str] | None = None) -> int:
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except CompileError as failure:
        return _fail(str(failure))
    except Error as failure:
        return _fail(f"pragmacc: error: {failure}")
    except OSError as failure:
        subject = f"{failure.filename}: " if failure.filename else ""
        return _fail(f"pragmacc: error: {subject}{failure.strerror or failure}")
    return status


def cc() -> int:
    """The `pragmacc-cc` command, for build systems that want a compiler's name in one word."""
    return main(["cc", *sys.argv[1:]])


def fc() -> int:
    """The `pragmacc-fc` command."""
    return main(["fc", *sys.argv[1:]])


def _fail(message: str) -> int:
    print(message, file=sys.stderr)
    return 1


def _dispatch(argv: list[str]) -> int:
    summaries = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="pragmacc",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description=f"An OpenACC compiler.\n\ncommands:\n{summaries}",
        epilog="'pragmacc COMMAND --help' describes a command.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument("command", nargs="?", choices=COMMANDS, help=argparse.SUPPRESS)
    options = parser.parse_args(argv[:1])
    if options.version:
        print("pragmacc", import_module("importlib.metadata").version("pragmacc"))
        return 0
    if options.command is None:
        parser.print_help(sys.stderr)
        return 2
    with nullcontext() if options.command == "run" else room_to_recurse():
        return import_module(f"pragmacc.cli.{options.command}").main(argv[1:])
