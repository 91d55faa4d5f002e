"""Where spellings of the `acc` dialect differ. Each is read; one is printed."""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Operation

from pragmacc.dialects import acc
from pragmacc.dialects.acc.clause_layout import devices_in
from pragmacc.dialects.text.forms import Form, Optional, Part, ReadOnly
from pragmacc.dialects.text.parts import Dictionary

_EMPTY = (builtin.ArrayAttr(()), builtin.DenseArrayBase.from_list(builtin.i32, ()))
_ARRAYS = ("Only", "DeviceType", "Segments", "ArgType", "Devnum", "gang", "worker", "vector")


class ClauseForm(Form):
    """The form of an op with clauses, in one spelling."""

    llvm22 = False

    def suits(self, op: Operation) -> bool:
        """LLVM 22 cannot read back the custom syntax of every clause with device types."""
        if not self.llvm22:
            return True
        for clause in (acc.ASYNC, acc.WAIT, acc.WORKER, acc.VECTOR):
            bare, others = devices_in(op, clause.bare), devices_in(op, clause.devices)
            misread = clause is not acc.WAIT if others else bare != [acc.DeviceType.NONE]
            if bare and misread and clause.is_by_device(op):
                return False
        return len(devices_in(op, acc.GANG.devices)) <= 1

    def printed_properties(self, op: Operation) -> dict[str, Attribute]:
        """LLVM 22 wants every loop to have a mode, so one that is implied is spelt out."""
        if not self.llvm22 or not isinstance(op, acc.LoopOp) or acc.LOOP_MODE.get(op):
            return op.properties
        name = next(slot.devices for slot in acc.LOOP_MODE.slots if slot.constant is op.mode())
        devices = [*devices_in(op, name), acc.DeviceType.NONE]
        return op.properties | {name: builtin.ArrayAttr(map(acc.DeviceTypeAttr, devices))}

    def adopt(self, entries: Mapping[str, Attribute]) -> Mapping[str, Attribute]:
        """MLIR may give a clause an empty array where we give it none."""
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
