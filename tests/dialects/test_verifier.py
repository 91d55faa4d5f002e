"""One invalid module for each rule. A case is a line: its text, `=>`, and part of the message.

The text is the body of a function with the arguments below, unless it defines symbols.
"""

from itertools import product
from pathlib import Path

import pytest
from upstream import run_tool

from pragmacc.diagnostics import Rejected
from pragmacc.dialects import acc
from pragmacc.dialects.parser import parse
from pragmacc.dialects.registry import dialect
from pragmacc.dialects.verifier import verify

INVALID = Path(__file__).parent / "invalid"
ARGUMENTS = (
    "%a: memref<f32>, %b: memref<f32>, %m: memref<4x?xf32>, %p: !llvm.ptr, %v: vector<4xf32>, "
    "%c: i1, %i: index, %n: i32, %x: f32"
)
SYMBOLS = (
    'func.func private @g(i32) -> f32 memref.global "private" @table : memref<2xi8> '
    "acc.private.recipe @private : memref<f32> init { ^bb0(%r: memref<f32>): acc.yield }"
)
_DEFINITIONS = ("func.func", "memref.global", "acc.routine", "module")


def cases(name):
    lines = (INVALID / f"{name}.txt").read_text().splitlines()
    for text, _, message in (line.partition(" => ") for line in lines if line and line[0] != "#"):
        defines = text.startswith(_DEFINITIONS) or text.split()[0].endswith(".recipe")
        yield text if defines else f"func.func @f({ARGUMENTS}) {{ {text} return }}", message


EVERY_CASE = [
    pytest.param(text, message, id=f"{path.stem}-{index}")
    for path in sorted(INVALID.glob("*.txt"))
    for index, (text, message) in enumerate(cases(path.stem))
]


def faults(text):
    module = parse(text, "in.mlir", allow_unregistered=True)
    with pytest.raises(Rejected) as caught:
        verify(module)
    return caught.value.diagnostics


@pytest.mark.parametrize(("text", "message"), EVERY_CASE)
def test_rule(text, message):
    (fault,) = faults(f"{SYMBOLS}\n{text}")
    assert message in fault.message
    assert fault.position.line == 2


@pytest.mark.parametrize(("name", "worded_alike"), [("as_upstream", True), ("own_words", False)])
def test_mlir_opt_refuses_the_same(name, worded_alike):
    chunks = [
        f"{SYMBOLS}\n// expected-error@+1 {{{{{message if worded_alike else ' '}}}}}\n{text}\n"
        for text, message in cases(name)
    ]
    flags = (
        "--split-input-file",
        "--verify-diagnostics=only-expected",
        "-allow-unregistered-dialect",
    )
    output = run_tool("mlir-opt-22", *flags, stdin="// -----\n".join(chunks))
    assert "func.func" not in output


def test_each_function_reports_its_first_fault():
    broken = "func.func @{}() {{\nacc.update\nacc.update\nreturn }}\n"
    found = faults(broken.format("f") + broken.format("g"))
    assert [str(each.position) for each in found] == ["in.mlir:2:1", "in.mlir:6:1"]


def test_a_use_before_its_definition_points_at_both():
    (fault,) = faults("func.func @f() {\n%0 = arith.negf %1 : f32\n%1 = ub.poison : f32\nreturn }")
    assert [str(each.position) for each in (fault, *fault.notes)] == ["in.mlir:2:6", "in.mlir:3:6"]


def test_a_wrong_terminator_comes_with_a_note_on_the_implied_one():
    (fault,) = faults("%c = ub.poison : i1\nscf.if %c { acc.terminator }")
    (note,) = fault.notes
    assert note.position == fault.position and "implies 'scf.yield'" in note.message


def test_a_use_of_a_removed_op_is_caught():
    module = parse("func.func @f() -> f32 {\n%0 = ub.poison : f32\nreturn %0 : f32 }")
    module.ops.first.body.block.first_op.detach()
    with pytest.raises(Rejected, match="operand #0 has no definition"):
        verify(module)


def test_data_ops_take_the_clauses_and_modifiers_that_mlir_opt_allows():
    variable = "varPtr(%a : memref<f32>)"
    shapes = {
        acc.DataEntryOp: f"%0 = {{}} {variable} -> memref<f32>",
        acc.CopyBackOp: f"{{}} accPtr(%a : memref<f32>) to {variable}",
        acc.ReleaseOp: "{} accPtr(%a : memref<f32>)",
    }
    settings = [f"dataClause = {acc.DataClauseAttr(each)}" for each in acc.DataClause]
    settings += [f"modifiers = {acc.ModifierAttr(each)}" for each in acc.Modifier]
    chunks = []
    for op, (base, shape), setting in product(dialect("acc").operations, shapes.items(), settings):
        if issubclass(op, base) and not issubclass(op, acc.PrivatizingOp):
            text = (
                f"func.func @f(%a: memref<f32>) {{ {shape.format(op.name)} {{{setting}}} return }}"
            )
            try:
                verify(parse(text))
            except Rejected:
                text += " // expected-error {{data clause}}"
            chunks.append(text + "\n")
    flags = "--split-input-file", "--verify-diagnostics", "--mlir-disable-threading"
    output = run_tool("mlir-opt-22", *flags, stdin="// -----\n".join(chunks))
    assert 0 < output.count("func.func") < len(chunks)
