"""Attributes that hold one member of an enumeration."""

from __future__ import annotations

from enum import StrEnum
from typing import ClassVar, TypeVar, cast

from xdsl.ir import Data, SpacedOpaqueSyntaxAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer

E = TypeVar("E", bound=StrEnum)


def parse_member(parser: AttrParser, members: type[E], wanted: str = "") -> E:
    start = parser.pos
    word = parser.parse_optional_identifier_or_str_literal()
    try:
        return members(word)
    except ValueError:
        dialect = members.__module__.removesuffix(".enums").rpartition(".")[2]
        wanted = wanted or f"::mlir::{dialect}::{members.__name__} to be one of"
        parser.raise_error(f"expected {wanted}: {', '.join(members)}", start)


class KeywordAttr(Data[E]):
    """Written `#dialect.name<member>`, or `#dialect<name member>` if its syntax is spaced."""

    MEMBERS: ClassVar[type[StrEnum]]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> E:
        if issubclass(cls, SpacedOpaqueSyntaxAttribute):
            return cast(E, parse_member(parser, cls.MEMBERS))
        with parser.in_angle_brackets():
            return cast(E, parse_member(parser, cls.MEMBERS))

    def print_parameter(self, printer: Printer) -> None:
        spaced = isinstance(self, SpacedOpaqueSyntaxAttribute)
        printer.print_string(self.data.value if spaced else f"<{self.data.value}>")
