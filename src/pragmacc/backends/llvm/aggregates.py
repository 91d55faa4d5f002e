"""Putting together and taking apart structures, complex numbers and memrefs."""

from collections.abc import Sequence

from xdsl.dialects.builtin import UnrankedMemRefType
from xdsl.ir import Operation, SSAValue

from pragmacc.backends.llvm.syntax import Untranslatable, type_text
from pragmacc.backends.llvm.writer import FunctionWriter, Rule
from pragmacc.ir import attributes
from pragmacc.ir.types import is_memref


def _assemble(w: FunctionWriter, op: Operation) -> None:
    type, packed = type_text(op.results[0].type), "poison"
    for index, member in enumerate(op.operands):
        packed = w.temporary(f"insertvalue {type} {packed}, {w.typed(member)}, {index}")
    w.alias(op.results[0], packed)


def _take(w: FunctionWriter, result: SSAValue, whole: SSAValue, path: Sequence[int]) -> None:
    w.define(result, f"extractvalue {w.typed(whole)}, {', '.join(map(str, path))}")


def _conversion(w: FunctionWriter, op: Operation) -> None:
    """Between a memref and its members, or between two names for one LLVM type."""
    before, after = ([type_text(v.type) for v in side] for side in (op.operands, op.results))

    def is_whole(values: Sequence[SSAValue], members: list[str]) -> bool:
        type = values[0].type if len(values) == 1 else None
        is_array = type is not None and (is_memref(type) or isinstance(type, UnrankedMemRefType))
        return is_array and type_text(values[0].type) == "{" + ", ".join(members) + "}"

    if before == after:
        for result, operand in zip(op.results, op.operands, strict=True):
            w.alias(result, w.name(operand))
    elif is_whole(op.results, before):
        _assemble(w, op)
    elif is_whole(op.operands, after):
        for index, result in enumerate(op.results):
            _take(w, result, op.operands[0], [index])
    else:
        raise Untranslatable("this conversion between types has no meaning when the program runs")


def _insert_value(w: FunctionWriter, op: Operation) -> None:
    path = ", ".join(map(str, attributes.numbers(op, "position")))
    w.define(op.results[0], f"insertvalue {', '.join(map(w.typed, op.operands))}, {path}")


RULES: dict[str, Rule] = {
    "builtin.unrealized_conversion_cast": _conversion,
    "complex.create": _assemble,
    "complex.re": lambda w, op: _take(w, op.results[0], op.operands[0], [0]),
    "complex.im": lambda w, op: _take(w, op.results[0], op.operands[0], [1]),
    "llvm.extractvalue": lambda w, op: _take(
        w, op.results[0], op.operands[0], attributes.numbers(op, "position")
    ),
    "llvm.insertvalue": _insert_value,
    "llvm.mlir.undef": lambda w, op: w.alias(op.results[0], "undef"),
    "llvm.mlir.zero": lambda w, op: w.alias(op.results[0], "zeroinitializer"),
    "llvm.mlir.poison": lambda w, op: w.alias(op.results[0], "poison"),
    "ub.poison": lambda w, op: w.alias(op.results[0], "poison"),
}
