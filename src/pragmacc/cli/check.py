"""`pragmacc check`: runs a program on the `check` device, and reports what that finds."""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import NamedTemporaryFile

from pragmacc.diagnostics import Diagnostic, Position
from pragmacc.driver.toolchain.host import shell_status
from pragmacc.runtime.library import diagnostic_in


@dataclass(frozen=True)
class _Finding:
    """The fields of a record in the runtime's log. Any may be empty."""

    kind: str
    variable: str
    element: str
    where: str
    message: str
    other_where: str
    other: str
    fix_where: str
    fix: str

    def diagnostic(self) -> Diagnostic:
        notes = [(self.other_where, self.other), (self.fix_where, self.fix)]
        lines = (f"{where}: " * bool(where) + f"note: {text}" for where, text in notes if text)
        return diagnostic_in(self.where, "\n".join([self.message, *lines]))

    def as_json(self) -> dict[str, object]:
        error = self.diagnostic()
        notes = [_remark(each) for each in error.notes]
        return {
            "kind": self.kind,
            "variable": self.variable or None,
            "element": self.element or None,
            **_remark(error),
            "fix": notes.pop() if self.fix else None,
            "other": notes[0] if notes else None,
        }


def _remark(diagnostic: Diagnostic) -> dict[str, object]:
    place = vars(diagnostic.position) if diagnostic.position else {}
    location = {each.name: place.get(each.name) for each in fields(Position)}
    return {**location, "message": diagnostic.message}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="pragmacc check",
        usage="%(prog)s FILE [--format F] [-- ARGS]",
        description="Runs a program with ARGS on a simulated GPU, and reports races, missing "
        "updates and waits, and wrong data clauses. Exits with 1 if it finds any, and otherwise "
        "with the program's status.",
    )
    parser.add_argument(
        "file", metavar="FILE", help="what 'run' takes, or an executable built with -acc=check"
    )
    parser.add_argument(
        "--format",
        choices=("text", "json"),
        default="text",
        help="with json, the program's own output goes to standard error",
    )
    split = argv.index("--") if "--" in argv else len(argv)
    options = parser.parse_args(argv[:split])
    is_json = options.format == "json"
    status, findings = _run(_command(options.file, argv[split + 1 :]), is_json)
    if is_json:
        print(json.dumps({"findings": [x.as_json() for x in findings], "status": status}, indent=2))
    else:
        _print(findings, status)
    return 1 if findings else status


def _command(file: str, arguments: list[str]) -> list[str]:
    if file != "-":
        with Path(file).open("rb") as program:
            if program.read(4) == b"\x7fELF":
                return [str(Path(file).absolute()), *arguments]
    return [sys.executable, "-P", "-m", "pragmacc", "run", file, "--", *arguments]


def _run(command: list[str], is_quiet: bool) -> tuple[int, list[_Finding]]:
    """In a process of its own, so that the findings outlive a crash or an interrupt."""
    with NamedTemporaryFile(prefix="pragmacc-check-") as log:
        settings = os.environ | {"ACC_DEVICE_TYPE": "check", "PRAGMACC_CHECK_LOG": log.name}
        with subprocess.Popen(command, env=settings, stdout=2 if is_quiet else None) as program:
            try:
                program.wait()
            except KeyboardInterrupt:
                program.terminate()
        words = [os.fsdecode(each) for each in log.read().split(b"\0")]
    records = zip(*[iter(words)] * len(fields(_Finding)), strict=False)
    first: dict[tuple[str, ...], _Finding] = {}
    for each in (_Finding(*record) for record in records):
        first.setdefault((each.kind, each.variable, each.where or each.other_where), each)
    return shell_status(program.wait()), list(first.values())


def _print(findings: list[_Finding], status: int) -> None:
    """An error that has ended the program has been printed already."""
    shown = findings[:-1] if status and findings and not findings[-1].fix else findings
    for each in shown:
        print(each.diagnostic().render(), file=sys.stderr)
    if findings or not status:
        count = f"{len(findings) or 'no'} finding{'s' * (len(findings) != 1)}"
        print(f"pragmacc check: {count}", file=sys.stderr)
