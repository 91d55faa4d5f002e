"""The host's side of an entry: FIR that gathers its arguments in a block of words and calls it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from xdsl.dialects import func
from xdsl.dialects.builtin import DenseArrayBase, SymbolRefAttr, UnregisteredOp, i32
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from pragmacc.dialects.parser import parse
from pragmacc.frontends.fortran import types
from pragmacc.frontends.fortran.types import Box, text_of, type_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import enclosing
from pragmacc.ir.types import POINTER
from pragmacc.passes.lowering.entry_points import words_of

ENTRY_TYPE = "(!fir.ref<i64>) -> ()"


@cache
def fir_type(text: str) -> Attribute:
    (op,) = parse(f'%0 = "fir.undefined"() : () -> {text}', allow_unregistered=True).ops
    return op.results[0].type


def build(
    b: Builder,
    name: str,
    operands: Sequence[SSAValue] = (),
    result: Attribute | str | None = None,
    regions: Sequence[Region] = (),
    **properties: Any,
) -> Operation:
    """An op of FIR."""
    results = [fir_type(result) if isinstance(result, str) else result] if result else []
    op = UnregisteredOp.with_name(f"fir.{name}").create(
        operands=operands, result_types=results, properties=properties, regions=regions
    )
    return b.insert(op)


def segments(*sizes: int) -> dict[str, Attribute]:
    return {"operandSegmentSizes": DenseArrayBase.from_list(i32, sizes)}


def convert(b: Builder, value: SSAValue, type: Attribute | str) -> SSAValue:
    return build(b, "convert", [value], type).results[0]


def on_stack(near: Operation, type: str) -> SSAValue:
    """A variable of the procedure that `near` is in."""
    function = enclosing(near, func.FuncOp)
    assert function is not None
    b = Builder.at_start(function.body.blocks[0], near)
    op = build(b, "alloca", (), f"!fir.ref<{type}>", (), in_type=fir_type(type), **segments(0, 0))
    return op.results[0]


def if_present(b: Builder, value: SSAValue) -> tuple[Builder, SSAValue]:
    """Builds code that runs unless `value` is an absent argument, which the second answer tells."""
    test = build(b, "is_present", [value], "i1").results[0]
    op = build(b, "if", [test], None, [Region(body := Block()), Region()])
    end = build(Builder.at_end(body, op), "result")
    return Builder.before(end), test


@dataclass(frozen=True)
class Slot:
    """A descriptor goes as the address of a copy, which is null for an absent argument."""

    value: SSAValue
    is_loaded: bool = False
    """Whether `value` is the address of the descriptor."""

    @property
    def type(self) -> Attribute:
        return POINTER if types.is_address(self.value) else types.stored(type_of(self.value))

    def word(self, b: Builder, near: Operation) -> SSAValue:
        if not types.is_address(self.value):
            return self.value
        if not self.is_loaded and not isinstance(type_of(self.value), Box):
            return convert(b, self.value, "i64")
        type = text_of(self.value.type)
        type = type.partition("<")[2][:-1] if self.is_loaded else type
        copy, (inside, test) = on_stack(near, type), if_present(b, self.value)
        box = build(inside, "load", [self.value], type).results[0] if self.is_loaded else self.value
        build(inside, "store", [box, copy])
        return b.select(test, convert(b, copy, "i64"), 0).ssa


def fill(before: Operation, slots: Sequence[Slot]) -> SSAValue:
    """Answers with the address that the entry takes."""
    b, used = Builder.before(before), 0
    block = on_stack(before, f"!fir.array<{sum(words_of(x.type) for x in slots) + 1}xi64>")
    for slot in slots:
        word = slot.word(b, before)
        place = build(
            b, "coordinate_of", [block, b(used).ssa], "!fir.ref<i64>", baseType=block.type
        )
        build(b, "store", [word, convert(b, place.results[0], f"!fir.ref<{text_of(word.type)}>")])
        used += words_of(slot.type)
    return convert(b, block, "!fir.ref<i64>")


def call(b: Builder, entry: str, block: SSAValue) -> None:
    build(b, "call", [block], callee=SymbolRefAttr(entry))
