"""MLIR's tokens, found by one regular expression, in the shape that xDSL's parser takes."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NoReturn

from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input, Span, Token
from xdsl.utils.mlir_lexer import KIND_BY_PUNCTUATION_SPELLING, MLIRLexer, MLIRTokenKind

from pragmacc.diagnostics import Position

STRING = r'"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+"'
_NAME = r"[a-zA-Z_][\w$.]*"
_SUFFIX = r"(?:\d+|[a-zA-Z$._-][\w$.-]*)"
_PATTERNS = {
    "punctuation": r"->|\{-\#|\#-\}|\.\.\.|[-:,=<>{}()\[\]+?/*|]",
    "BARE_IDENT": _NAME,
    "PERCENT_IDENT": f"%{_SUFFIX}",
    "FLOAT_LIT": r"\d+\.\d*(?:[eE][+-]?\d+)?",
    "INTEGER_LIT": r"0x[0-9a-fA-F]+|\d+",
    "STRING_LIT": STRING,
    "HASH_IDENT": rf"\#{_SUFFIX}",
    "EXCLAMATION_IDENT": f"!{_SUFFIX}",
    "AT_IDENT": f"@(?:{_NAME}|{STRING})",
    "CARET_IDENT": rf"\^{_SUFFIX}",
    "EOF": r"\Z",
    "unknown": r"(?s:.)",
}
_TOKEN = re.compile(
    r"(?:\s++|//[^\n]*+)*+(?:" + "|".join(f"({each})" for each in _PATTERNS.values()) + ")",
    re.ASCII,
)
_KINDS = [None, *(MLIRTokenKind.__members__.get(name) for name in _PATTERNS)]
_COMPLAINTS = {
    '"': "expected '\"' in string literal, and only the escapes \\n, \\t, \\\\, \\\" and \\XX",
    "%": "invalid SSA name",
    "^": "invalid block name",
    "#": "invalid attribute name",
    "!": "invalid type identifier",
    "@": "@ identifier expected to start with letter or '_'",
}
_ESCAPE = re.compile(rb"\\(?:([0-9A-Fa-f]{2})|(.))")
_ESCAPED = {b"n": b"\n", b"t": b"\t"}


def string_bytes(literal: str) -> bytes:
    """What a string literal, quotes included, stands for."""
    return _ESCAPE.sub(
        lambda match: bytes([int(match[1], 16)]) if match[1] else _ESCAPED.get(match[2], match[2]),
        literal[1:-1].encode(errors="surrogateescape"),
    )


class Word(Token[MLIRTokenKind, str]):
    """A token that holds its text, and makes its span only for those who ask."""

    text: str = ""

    def __init__(self, kind: MLIRTokenKind, text: str, start: int, input: Input) -> None:
        self.kind, self.start, self.input = kind, start, input
        self.text = text  # pyright: ignore[reportIncompatibleMethodOverride]

    @property
    def span(self) -> Span:  # pyright: ignore[reportIncompatibleVariableOverride]
        return Span(self.start, self.start + len(self.text), self.input)


class Lexer(MLIRLexer):
    previous_end = 0
    """Where the token before the latest one ended."""

    def lex(self) -> Word:
        match = _TOKEN.match(self.input.content, self.pos)
        assert match and match.lastindex
        group = match.lastindex
        text, start = match[group], match.start(group)
        kind = _KINDS[group] or KIND_BY_PUNCTUATION_SPELLING.get(text) or self._refuse(start)
        self.previous_end, self.pos = self.pos, match.end()
        return Word(kind, text, start, self.input)

    def _refuse(self, start: int) -> NoReturn:
        complaint = _COMPLAINTS.get(self.input.content[start], "unexpected character")
        raise ParseError(Span(start, start + 1, self.input), complaint)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.input.content))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(self.input.name, line, offset - self._line_starts[line - 1] + 1)
