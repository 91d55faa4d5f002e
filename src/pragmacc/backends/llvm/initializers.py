"""The value that the region of an `llvm.mlir.global` builds, as a constant."""

from collections.abc import Mapping

from xdsl.dialects import llvm
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.backends.llvm.syntax import Untranslatable, constant_text, type_text
from pragmacc.backends.llvm.writer import ModuleWriter
from pragmacc.ir import attributes

_BLANK = ("llvm.mlir.undef", "llvm.mlir.zero", "llvm.mlir.poison")

_Parts = Mapping[tuple[int, ...], SSAValue]
"""What is inserted into a blank aggregate, by position."""


def initializer_text(module: ModuleWriter, value: SSAValue) -> str:
    parts: dict[tuple[int, ...], SSAValue] = {}
    while isinstance(op := value.owner, llvm.InsertValueOp):
        position = tuple(attributes.numbers(op, "position"))
        if not any(position[:length] in parts for length in range(1, len(position) + 1)):
            parts[position] = op.value
        value = op.container
    assert isinstance(op, Operation)
    if op.name in _BLANK:
        return _aggregate(module, value.type, parts)
    if isinstance(op, llvm.AddressOfOp):
        return module.symbol(attributes.referenced_symbol(op) or "")
    if op.name.endswith(".constant") and not parts:
        return constant_text(op.properties["value"], value.type)
    raise Untranslatable(f"'{op.name}' cannot be part of a global's value")


def _aggregate(module: ModuleWriter, type: Attribute, parts: _Parts) -> str:
    if not parts:
        return "zeroinitializer"
    if () in parts:
        if len(parts) > 1:
            raise Untranslatable("a global's value cannot change a part that it has inserted")
        return initializer_text(module, parts[()])
    if isinstance(type, llvm.LLVMArrayType):
        members, brackets = [type.type] * type.size.data, "[]"
    else:
        assert isinstance(type, llvm.LLVMStructType)
        members, brackets = list(type.types), "{}"
    inner: list[dict[tuple[int, ...], SSAValue]] = [{} for _ in members]
    for position, part in parts.items():
        inner[position[0]][position[1:]] = part
    listed = (
        f"{type_text(member)} {_aggregate(module, member, own)}"
        for member, own in zip(members, inner, strict=True)
    )
    return brackets[0] + ", ".join(listed) + brackets[1]
