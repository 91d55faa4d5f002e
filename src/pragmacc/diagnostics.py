"""Errors, warnings and remarks, and how they are shown with the user's line and a caret."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pragmacc.errors import CompileError

Severity = Literal["error", "warning", "remark", "note"]

_CONTEXT = 100
"""How much of a very long line is shown on each side of the caret."""
_TOKEN = re.compile(r'"[^"]*"|[%@^#!]?[\w.$]+|.?')


def source_lines(file: str, sources: Mapping[str, str]) -> list[str]:
    """From `sources`, or else from the disk. There are none if the file is gone."""
    try:
        text = sources.get(file) or Path(file).read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return []
    return text.split("\n")


@dataclass(frozen=True)
class Position:
    """A place in a source file. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @staticmethod
    def parse(text: str) -> Position | None:
        """The inverse of `str`, for positions that come back from compiled code."""
        match = re.fullmatch(r"(.*):(\d+):(\d+)", text, re.DOTALL)
        return Position(match[1], int(match[2]), int(match[3])) if match else None

    def excerpt(self, sources: Mapping[str, str]) -> list[str]:
        """The source line and a caret under the token here; nothing if the source is gone."""
        lines = source_lines(self.file, sources)
        if not 1 <= self.line <= len(lines):
            return []
        line = lines[self.line - 1].rstrip()
        start = max(self.column - 1, 0)
        if len(line) > 2 * _CONTEXT:
            first = max(start - _CONTEXT, 0)
            line, start = line[first : start + _CONTEXT], start - first
        token = _TOKEN.match(line, start)
        width = len(token[0]) if token else 1
        return [line, re.sub(r"[^\t]", " ", line[:start]) + "^" + "~" * (width - 1)]


@dataclass(frozen=True)
class Diagnostic:
    """One message for the user, with the notes that belong to it."""

    severity: Severity
    position: Position | None
    message: str
    notes: tuple[Diagnostic, ...] = ()
    category: str = ""
    """Of a remark that `--remarks-filter` can select."""

    def place(self) -> tuple[str, int]:
        """Its file and line."""
        return (self.position.file, self.position.line) if self.position else ("", 0)

    def render(self, sources: Mapping[str, str] | None = None) -> str:
        """`sources` holds the text of files that are not on disk, such as standard input."""
        lines = [f"{self.severity}: {self.message}"]
        if self.position:
            lines = [f"{self.position}: {lines[0]}", *self.position.excerpt(sources or {})]
        return "\n".join([*lines, *(note.render(sources) for note in self.notes)])


def in_source_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each once. Those on one line keep their order."""
    return sorted(dict.fromkeys(diagnostics), key=Diagnostic.place)


def note(message: str, position: Position | None = None) -> Diagnostic:
    return Diagnostic("note", position, message)


class Rejected(CompileError):
    """A `CompileError` that keeps its diagnostics, for callers that match or reformat them."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics
        self.sources: Mapping[str, str] = {}

    def __str__(self) -> str:
        return "\n".join(diagnostic.render(self.sources) for diagnostic in self.diagnostics)


def error(position: Position | None, message: str, *notes: Diagnostic) -> Rejected:
    """An error to raise where the compiler cannot go on."""
    return Rejected(Diagnostic("error", position, message, notes))


@dataclass
class Report:
    """What the passes of one compilation have to say, in order."""

    diagnostics: list[Diagnostic] = field(default_factory=list[Diagnostic])

    def error(self, position: Position | None, message: str, *notes: Diagnostic) -> None:
        """Record an error and go on, so that one run finds several."""
        self.diagnostics.append(Diagnostic("error", position, message, notes))

    def warning(self, position: Position | None, message: str, *notes: Diagnostic) -> None:
        self.diagnostics.append(Diagnostic("warning", position, message, notes))

    def remark(self, position: Position | None, message: str) -> None:
        self.diagnostics.append(Diagnostic("remark", position, message))

    def of(self, severity: Severity) -> list[Diagnostic]:
        return [each for each in self.diagnostics if each.severity == severity]

    def raise_errors(self) -> None:
        if errors := self.of("error"):
            raise Rejected(*errors)
