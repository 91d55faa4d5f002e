"""Preprocessed C: its tokens, and where in the user's files each came from.

Text is held as Latin-1, so that an index into it is also libclang's offset in bytes.
"""

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from pragmacc.diagnostics import Position

ENCODING = "latin-1"

_MARKER = re.compile(r'^#(?:line)? (\d+) ("(?:[^"\\\n]|\\.)*")([ \d]*)', re.MULTILINE)
_MOST_COMPARED = 500
"""In a line of more tokens, common ones anchor no match: they would take cubic time."""
_TOKEN = re.compile(
    r"""^\#[ ]\d.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w$\x80-\xff]+|->|&&|\|\||\S""",
    re.MULTILINE,
)


def unescaped(literal: str) -> bytes:
    """The bytes that a string literal stands for."""
    return codecs.decode(literal[1:-1].encode(ENCODING), "unicode_escape").encode(ENCODING)


@dataclass(frozen=True)
class Token:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Enough of C's tokens to match brackets and find words. Line markers are left out."""
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        if not match[0].startswith("# "):
            yield Token(match[0], match.start())


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda each: (each.start, each.end)):
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*parts, text[done:]])


@dataclass(frozen=True)
class _Run:
    """The lines that one line marker governs."""

    first_row: int
    first_line: int
    quoted_file: str
    is_system: bool


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self._rows = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
        self._runs = [_Run(0, 1, '"<source>"', False)] + [
            _Run(self._row(match.start()) + 1, int(match[1]), match[2], "3" in match[3])
            for match in _MARKER.finditer(text)
        ]
        self._files: dict[str, list[str]] = {}
        self._alignments: dict[int, list[tuple[int, Position]]] = {}

    def _row(self, offset: int) -> int:
        return bisect_right(self._rows, offset) - 1

    def _locate(self, row: int) -> tuple[_Run, int]:
        run = self._runs[bisect_right(self._runs, row, key=lambda each: each.first_row) - 1]
        return run, run.first_line + row - run.first_row

    def is_system(self, offset: int) -> bool:
        return self._locate(self._row(offset))[0].is_system

    def quietly(self, generated: str, offset: int) -> str:
        """Text to insert at `offset`, about which compilers do not warn. Line numbers stay."""
        run, line = self._locate(self._row(offset))
        marker = f"\n# {line} {run.quoted_file}"
        return f"{marker} 3\n{generated}{marker}{' 3' * run.is_system}\n"

    def position(self, offset: int) -> Position:
        row = self._row(offset)
        if row not in self._alignments:
            self._alignments[row] = self._align(row)
        found = self._alignments[row]
        return found[max(bisect_right(found, offset, key=lambda each: each[0]) - 1, 0)][1]

    def _align(self, row: int) -> list[tuple[int, Position]]:
        """Finds each token of a row in the user's line. What a macro gave is at the macro."""
        run, line = self._locate(row)
        file, start = os.fsdecode(unescaped(run.quoted_file)), self._rows[row]
        ours = list(tokens(self.text, start, self._rows[row + 1]))
        theirs = list(self._written(file, line))
        if not ours or not theirs:
            starts = [each.start for each in ours] or [start]
            return [(each, Position(file, line, each - start + 1)) for each in starts]
        is_long = len(ours) > _MOST_COMPARED
        matcher = SequenceMatcher(None, [x.text for x in ours], [x for x, _ in theirs], is_long)
        return [
            (
                ours[index].start,
                theirs[min(to + (index - first) * (tag == "equal"), len(theirs) - 1)][1],
            )
            for tag, first, last, to, _ in matcher.get_opcodes()
            for index in range(first, last)
        ]

    def _written(self, file: str, line: int) -> Iterator[tuple[str, Position]]:
        """The tokens of a line and of the lines that continue it."""
        if file not in self._files:
            path = Path(file)
            text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
            self._files[file] = text.split("\n")
        lines = self._files[file]
        while 1 <= line <= len(lines):
            for token in tokens(lines[line - 1]):
                yield token.text, Position(file, line, token.start + 1)
            line = line + 1 if lines[line - 1].endswith("\\") else 0
