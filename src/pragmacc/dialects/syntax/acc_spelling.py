"""Where the spellings of the `acc` dialect differ. Each is read; one is printed."""

from __future__ import annotations

from pragmacc.dialects.text.forms import Optional, Part, ReadOnly
from pragmacc.dialects.text.parts import Dictionary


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
