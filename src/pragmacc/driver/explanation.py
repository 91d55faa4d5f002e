"""What the compiler did with one function or file, for one device."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from pragmacc.diagnostics import Diagnostic, Position, in_source_order
from pragmacc.dialects.printer import located_lines
from pragmacc.driver.compiler import Compilation
from pragmacc.passes.manager import run_passes

Listing = list[tuple[str, Position | None]]
"""Lines of code, each with the place in the source that it comes from."""

_TITLES = {"acc": "acc", "codegen": "codegen", "gpu": "gpu", "llvm": "lowered"}


@dataclass(frozen=True)
class Explanation:
    heading: str
    remarks: list[Diagnostic]
    """With the warnings. Each is there once, in the order of the source."""
    sources: Mapping[str, str]
    """The text of files that may not be on disk."""
    listings: dict[str, Listing]
    """The code at each stage, if that was asked for."""

    def __str__(self) -> str:
        lines = [self.heading]
        for (file, line), group in groupby(self.remarks, Diagnostic.place):
            source = Position(file, line, 1).excerpt(self.sources)[:1] if line else []
            lines += ["", " ".join([f"{file}:{line}:", *map(str.strip, source)])][: 1 + bool(line)]
            texts = dict.fromkeys(text for each in group for text in sentences(each))
            lines += (f"    {text}" for text in texts)
        return "\n".join(
            lines if self.remarks else [*lines, "", "there is no loop or variable to explain"]
        )


def sentences(remark: Diagnostic) -> list[str]:
    """A remark, or a warning and its notes, for a reader who sees the source line."""
    if remark.severity == "remark":
        return [remark.message]
    return [
        f"{each.severity}: {each.message}"
        + (f" (line {each.position.line})" if each is not remark and each.position else "")
        for each in (remark, *remark.notes)
    ]


def explain(
    compilation: Compilation, subject: str, sources: Mapping[str, str], *, with_listings: bool
) -> Explanation:
    compilation = replace(compilation, explains=True)
    module, report, done = compilation.module, compilation.report, 0
    listings = {"input": located_lines(module)} if with_listings else {}
    for stage, title in _TITLES.items():
        passes = compilation.passes(stage)
        run_passes(module, passes[done:], report, verify=compilation.verify)
        done = len(passes)
        if with_listings:
            listings[title] = located_lines(module)
    if with_listings:
        last = "ptx" if compilation.device == "nvidia" else "asm"
        listings[last] = [(line, None) for line in compilation.translated(last).splitlines()]
    heading = f"{subject} on {compilation.device}"
    return Explanation(heading, in_source_order(report.diagnostics), sources, listings)
