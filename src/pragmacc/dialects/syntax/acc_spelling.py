"""Where spellings of the `acc` dialect differ. Each is read; one is printed."""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.dialects import builtin
from xdsl.ir import Attribute

from pragmacc.dialects.text.forms import Form, Optional, Part, ReadOnly
from pragmacc.dialects.text.parts import Dictionary

_EMPTY = (builtin.ArrayAttr(()), builtin.DenseArrayBase.from_list(builtin.i32, ()))
_ARRAYS = ("Only", "DeviceType", "Segments", "ArgType", "Devnum", "gang", "worker", "vector")


class ClauseForm(Form):
    """MLIR may give a clause an empty array where we give it none."""

    def adopt(self, entries: Mapping[str, Attribute]) -> Mapping[str, Attribute]:
        return {
            name: value
            for name, value in entries.items()
            if not (name.endswith(_ARRAYS) and value in _EMPTY)
        }


class Spelling:
    def __init__(self, name: str) -> None:
        self.name = name

    def only(self, printed: bool, *parts: Part | str) -> Part:
        return Optional(*parts) if printed else ReadOnly(*parts)

    def strict(self, *parts: Part | str) -> Part:
        """Syntax of its own for a property that the older spellings keep in the dictionary."""
        return self.only(self.name == "strict", *parts)

    def older(self, *parts: Part | str) -> Part:
        return self.only(self.name != "strict", *parts)

    def dictionary(self, before: str = " ") -> Part:
        """The strict spelling keeps properties out of an op's attribute dictionary."""
        return Dictionary(before, properties=self.name != "strict")

    def properties(self) -> Part:
        """`<{...}>`, where the strict spelling has the properties that lack a syntax."""
        return self.strict(Dictionary(" <", ">", attributes=False))
