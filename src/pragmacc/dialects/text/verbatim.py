"""Constants that are wider than Python's floats, kept as they were written."""

from __future__ import annotations

from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Attribute, TypedAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.printer import Printer


@irdl_attr_definition
class VerbatimAttr(TypedAttribute):
    """No pass can fold it, so it loses no bits on its way through."""

    name = "builtin.verbatim"

    text: builtin.StringAttr
    type: Attribute

    def get_type(self) -> Attribute:
        return self.type

    def print_without_type(self, printer: Printer) -> None:
        printer.print_string(self.text.data)


def is_too_wide(type: Any) -> bool:
    """Whether the type, or the elements of it, are `f80` or `f128`."""
    while hasattr(type, "element_type"):
        type = type.element_type
    return isinstance(type, builtin.AnyFloat) and type.bitwidth > 64
