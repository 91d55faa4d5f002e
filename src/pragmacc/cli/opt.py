"""`pragmacc opt`: runs passes over MLIR text, in place of mlir-opt."""

import re
import sys
import time
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from pragmacc.cli.opt_expectations import mismatches
from pragmacc.cli.opt_flags import SPLIT_MARKER, Options, help_text, parse_flags
from pragmacc.diagnostics import Diagnostic, Rejected, Report, error
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.dialects.verifier import verify
from pragmacc.passes.base import Pass
from pragmacc.passes.manager import run_passes
from pragmacc.passes.options import option_types, summary_of
from pragmacc.passes.registry import PASSES, pass_class


def main(argv: Sequence[str]) -> int:
    options = parse_flags(argv)
    if "help" in options or "list-passes" in options:
        print(help_text() + "\n\npasses:" if "help" in options else "passes:")
        print(*_pass_list(), sep="\n")
        return 0
    is_piped = options.file == "-"
    data = sys.stdin.buffer.read() if is_piped else Path(options.file).read_bytes()
    text = data.decode("utf-8-sig", errors="replace")
    tool = _Tool(options, "<stdin>" if is_piped else options.file, text)
    marker = options.given.get("output-split-marker", SPLIT_MARKER)
    output = f"{marker}\n".join(map(tool.process, _parts(text, options)))
    if "mlir-timing" in options:
        print(*_timing_report(tool.seconds), sep="\n", file=sys.stderr)
    if (target := options.given.get("o", "-")) == "-":
        sys.stdout.write(output)
    elif not tool.failed:
        Path(target).write_text(output, encoding="utf-8")
    return int(tool.failed)


def _pass_list() -> Iterator[str]:
    for name in sorted(PASSES):
        kind = pass_class(name)
        yield f"  --{name:<40}{summary_of(kind)}"
        yield from (f"      {option}" for option in option_types(kind))


def _parts(text: str, options: Options) -> Iterator[str]:
    """Each is padded with empty lines, so that it keeps the line numbers of the whole."""
    marker = options.given.get("split-input-file")
    lines = 0
    for part in re.split(f"{re.escape(marker)}(?!-)", text) if marker else [text]:
        yield "\n" * lines + part
        lines += part.count("\n")


def _timing_report(seconds: dict[str, float]) -> Iterator[str]:
    total, rule = sum(seconds.values()), f"==={'-' * 73}==="
    yield from (rule, "... Execution time report ...".center(79).rstrip(), rule)
    yield f"  Total Execution Time: {total:.4f} seconds\n"
    yield "  ----Wall Time----  ----Name----"
    for name, spent in (*seconds.items(), ("Total", total)):
        yield f"  {spent:8.4f} ({spent / total:6.1%})  {name}"


class _Tool:
    """Takes the parts of one input from text to text."""

    def __init__(self, options: Options, file: str, source: str) -> None:
        self.options = options
        self.file = file
        self.source = source
        self.failed = False
        self.seconds: defaultdict[str, float] = defaultdict(float)

    def process(self, text: str) -> str:
        """The part's output, which is empty after an error. Diagnostics go to standard error."""
        report, output = Report(), ""
        try:
            output = self._transform(text, report)
        except Rejected as failure:
            known = set(report.diagnostics)
            report.diagnostics += [each for each in failure.diagnostics if each not in known]
        for each in self._to_show(text, report.diagnostics):
            print(each.render({self.file: self.source}), file=sys.stderr)
            self.failed |= each.severity == "error"
        return output

    def _to_show(self, text: str, found: list[Diagnostic]) -> Sequence[Diagnostic]:
        remarks = "remarks" in self.options
        if not (mode := self.options.given.get("verify-diagnostics")):
            return [each for each in found if remarks or self._is_wanted(each)]
        try:
            return mismatches(text, self.file, found, only_expected=mode != "all", remarks=remarks)
        except Rejected as failure:
            return failure.diagnostics

    def _is_wanted(self, each: Diagnostic) -> bool:
        pattern = self.options.given.get("remarks-filter")
        is_selected = pattern and each.category and re.fullmatch(pattern, each.category)
        return each.severity != "remark" or bool(is_selected)

    def _transform(self, text: str, report: Report) -> str:
        with self._timing("Parser"):
            module = self._parse(text, self.file)
            verify(module)
        if "verify-roundtrip" in self.options:
            self._check_round_trip(module)
        run_passes(
            module,
            self.options.passes,
            report,
            verify="verify-each" in self.options,
            before=partial(self._dump, "before"),
            after=partial(self._dump, "after"),
            timed=lambda each, seconds: self._charge(each.name, seconds),
        )
        with self._timing("Output"):
            return self._print(module) + "\n"

    def _parse(self, text: str, file: str) -> ModuleOp:
        return parse(text, file, allow_unregistered="allow-unregistered-dialect" in self.options)

    def _print(self, module: ModuleOp, generic: bool = False, debuginfo: bool = True) -> str:
        text = to_text(
            module,
            generic=generic or "mlir-print-op-generic" in self.options,
            debuginfo=debuginfo and "mlir-print-debuginfo" in self.options,
            acc_syntax=self.options.given.get("acc-syntax", "default"),
        )
        return text.rstrip("\n") + "\n"

    def _check_round_trip(self, module: ModuleOp) -> None:
        original = self._print(module, generic=True, debuginfo=False)
        for form, text in (("custom", self._print(module)), ("generic", original)):
            again = self._parse(text, f"<{form} form>")
            if self._print(again, generic=True, debuginfo=False) != original:
                raise error(None, f"the module's {form} form reads back as a different module")

    def _dump(self, when: str, each: Pass, module: ModuleOp) -> None:
        flag = f"mlir-print-ir-{when}"
        if f"{flag}-all" in self.options or each.name in self.options.given.get(flag, "").split(
            ","
        ):
            title = f"IR Dump {when.title()} {type(each).__name__} ({each.name})"
            print(f"// -----// {title} //----- //\n{self._print(module)}", file=sys.stderr)

    def _charge(self, name: str, seconds: float) -> None:
        self.seconds[name] += seconds

    @contextmanager
    def _timing(self, name: str) -> Generator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self._charge(name, time.perf_counter() - start)
