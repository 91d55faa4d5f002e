"""Adds, for each public function, one that a loader can call whatever its type.

`pragmacc.entry.NAME` takes the address of 64-bit words. They hold the arguments, each beginning at
a word and laid out as in memory, and after them there is room for the results.

    func.func @scale(%a: memref<?xf32>, %x: f32) -> f32

gets an entry that reads four words of the memref and one of `%x`, and writes the sixth.
"""

from dataclasses import dataclass

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Attribute, Operation

from pragmacc.diagnostics import Report
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import read, write
from pragmacc.ir.editing import Symbols
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import POINTER, layout_of, round_up
from pragmacc.passes.base import Pass

PREFIX = "pragmacc.entry."


@dataclass(frozen=True)
class AddEntryPoints(Pass):
    name = "add-entry-points"

    def apply(self, module: ModuleOp, report: Report) -> None:
        symbols = Symbols(module)
        for function in public_functions(module):
            signature = function.function_type
            if all(map(words_of, (*signature.inputs, *signature.outputs))):
                entry = symbols.add(func.FuncOp(PREFIX + function.sym_name.data, ([POINTER], [])))
                entry.location = function.location
                Mark.EXPORTED.put(entry)
                _forward(Builder.at_end(entry.body.block, function), function)


def public_functions(module: ModuleOp) -> list[func.FuncOp]:
    def is_public(op: Operation) -> bool:
        return attributes.text(op, "sym_visibility") in (None, "public")

    functions = [op for op in module.ops if isinstance(op, func.FuncOp) and op.body.blocks]
    return [op for op in functions if is_public(op) and not Mark.EXPORTED.on(op)]


def words_of(type: Attribute) -> int:
    """Zero for a type that cannot be passed."""
    layout = layout_of(type)
    return 0 if layout is None else round_up(layout[0], 8) // 8


def _forward(b: Builder, function: func.FuncOp) -> None:
    used = 0

    def next_place(type: Attribute) -> Value:
        nonlocal used
        used += words_of(type)
        return b.advance(b.block.args[0], used - words_of(type), i64)

    inputs, outputs = function.function_type.inputs, function.function_type.outputs
    arguments = b.ssa([read(b, next_place(type), type) for type in inputs])
    for result in b.insert(func.CallOp(function.sym_name.data, arguments, outputs.data)).results:
        write(b, result, next_place(result.type))
    b.insert(func.ReturnOp())
