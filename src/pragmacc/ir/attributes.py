"""Reads an op's properties and attributes as Python values."""

from typing import cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
)
from xdsl.ir import Attribute, Operation


def number(op: Operation, name: str) -> int | None:
    value = op.get_attr_or_prop(name)
    return value.value.data if isinstance(value, IntegerAttr) else None


def numbers(op: Operation, name: str) -> list[int]:
    return numbers_in(op.get_attr_or_prop(name))


def numbers_in(value: Attribute | None) -> list[int]:
    if isinstance(value, DenseArrayBase):
        array = cast(DenseArrayBase[IntegerType], value)
        return list(array.get_values()) if type(array.elt_type) is IntegerType else []
    if isinstance(value, ArrayAttr):
        items = cast(ArrayAttr[Attribute], value).data
        found = [each.value.data for each in items if isinstance(each, IntegerAttr)]
        return found if len(found) == len(items) else []
    return []


def text(op: Operation, name: str) -> str | None:
    """A string, or the name in a symbol reference."""
    value = op.get_attr_or_prop(name)
    if isinstance(value, SymbolRefAttr):
        return value.root_reference.data
    return value.data if isinstance(value, StringAttr) else None


def referenced_symbol(op: Operation) -> str | None:
    """The function that `op` calls, or the function or global whose address it takes."""
    name = _REFERENCES.get(op.name)
    return None if name is None else text(op, name)


_REFERENCES = {
    "func.call": "callee",
    "func.constant": "value",
    "llvm.call": "callee",
    "llvm.mlir.addressof": "global_name",
    "memref.get_global": "name",
}
