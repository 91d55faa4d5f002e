"""Attributes that hold one member of an enumeration."""

from __future__ import annotations

from enum import StrEnum
from typing import ClassVar, TypeVar, cast

from xdsl.ir import Data, SpacedOpaqueSyntaxAttribute
from xdsl.parser import AttrParser
from xdsl.printer import Printer

E = TypeVar("E", bound=StrEnum)


def parse_member(parser: AttrParser, members: type[E]) -> E:
    start = parser.pos
    word = parser.parse_optional_identifier_or_str_literal()
    try:
        return members(word)
    except ValueError:
        parser.raise_error(f"expected {members.__name__} to be one of: {', '.join(members)}", start)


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
