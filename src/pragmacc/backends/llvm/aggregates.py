"""Putting together and taking apart structures, complex numbers, memrefs and vectors."""

from collections.abc import Sequence

from xdsl.dialects.builtin import DYNAMIC_INDEX, UnrankedMemRefType
from xdsl.ir import Operation, SSAValue

from pragmacc.backends.llvm.syntax import Untranslatable, type_text
from pragmacc.backends.llvm.writer import FunctionWriter, Rule
from pragmacc.ir import attributes
from pragmacc.ir.types import is_memref, is_vector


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


def _broadcast(w: FunctionWriter, op: Operation) -> None:
    source, result = op.operands[0], op.results[0]
    if is_vector(source.type) or not is_vector(result.type):
        raise Untranslatable("only a scalar can be broadcast")
    type, lanes = type_text(result.type), result.type.get_shape()[0]
    first = w.temporary(f"insertelement {type} poison, {w.typed(source)}, i32 0")
    w.define(
        result, f"shufflevector {type} {first}, {type} poison, <{lanes} x i32> zeroinitializer"
    )


def _lane(w: FunctionWriter, op: Operation) -> str:
    position = attributes.numbers(op, "static_position")
    if len(position) != 1:
        raise Untranslatable("only one lane of a vector of one dimension can be named")
    return w.typed(op.operands[-1]) if position[0] == DYNAMIC_INDEX else f"i64 {position[0]}"


def _extract_lane(w: FunctionWriter, op: Operation) -> None:
    w.define(op.results[0], f"extractelement {w.typed(op.operands[0])}, {_lane(w, op)}")


def _insert_lane(w: FunctionWriter, op: Operation) -> None:
    value, vector = op.operands[0], op.operands[1]
    w.define(op.results[0], f"insertelement {w.typed(vector)}, {w.typed(value)}, {_lane(w, op)}")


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
    "vector.broadcast": _broadcast,
    "vector.extract": _extract_lane,
    "vector.insert": _insert_lane,
}
