"""Generated recipes, and recipes of unusual form, give the results that NumPy does."""

import numpy as np
import pytest

import pragmacc
from pragmacc.diagnostics import Rejected, Report
from pragmacc.dialects import acc
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.ir.editing import Symbols, find
from pragmacc.passes.constructs.recipe_materialization import RecipeMaterialization
from pragmacc.passes.constructs.recipes import Recipes

LOOP = """control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index)"""
INDEPENDENT = "attributes {independent = [#acc.device_type<none>]}"
CONSTANTS = " ".join(f"%c{n} = arith.constant {n} : index" for n in range(4))

on_both_memories = pytest.mark.parametrize("device", ["multicore", "sim"], indirect=True)


def with_recipes(text, operators=()):
    module = parse(text, "test.mlir")
    recipes = Recipes(Symbols(module))
    for clause, operator in zip(find(module, acc.ReductionOp), operators, strict=False):
        recipes.generate(clause, operator)
    for clause in find(module, acc.PrivatizingOp):
        recipes.of(clause)
    return pragmacc.loads(to_text(module))


def truths(combine):
    return lambda x, y: combine(x != 0, y != 0).astype(x.dtype)


OPERATORS = {
    "add": (np.add, "ifc"),
    "mul": (np.multiply, "ifc"),
    "max": (np.maximum, "if"),
    "min": (np.minimum, "if"),
    "iand": (np.bitwise_and, "i"),
    "ior": (np.bitwise_or, "i"),
    "xor": (np.bitwise_xor, "i"),
    "land": (truths(np.logical_and), "if"),
    "lor": (truths(np.logical_or), "if"),
    "eqv": (truths(np.equal), "if"),
    "neqv": (truths(np.not_equal), "if"),
}


@pytest.mark.parametrize(
    ("element", "dtype"), [("i16", np.int16), ("f32", np.float32), ("complex<f64>", np.complex128)]
)
def test_every_operator_combines_one_gang_s_values(element, dtype):
    """The gang sets its first four elements, and leaves the others at the identity."""
    names = [name for name, (_, kinds) in OPERATORS.items() if np.dtype(dtype).kind in kinds]
    type = f"memref<8x{element}>"
    text = "".join(
        f"""
        func.func @{name}(%total: {type}, %part: {type}) {{
          {CONSTANTS} %n = arith.constant 4 : index
          %r = acc.reduction varPtr(%total : {type}) -> {type}
          acc.serial reduction(%r : {type}) {{
            scf.for %i = %c0 to %n step %c1 {{
              %x = memref.load %part[%i] : {type}
              memref.store %x, %r[%i] : {type}
            }}
            acc.yield
          }}
          return
        }}"""
        for name in names
    )
    program = with_recipes(text, names)
    for name in names:
        combine = OPERATORS[name][0]
        total = np.array([-6, 0, 5, 0, -7, 0, 1, 9], dtype)
        part = np.array([3, 2, 0, 0, 1, 1, 1, 1], dtype)
        untouched = total[4:] != 0 if name in ("land", "lor", "eqv", "neqv") else total[4:]
        wanted = [*combine(total[:4], part[:4]), *untouched]
        getattr(program, name)(total, part)
        assert total.tolist() == wanted, name


@pytest.mark.parametrize(
    ("type", "view"),
    [
        ("memref<?x?xi64>", lambda a: a),
        ("memref<?x?xi64, strided<[?, ?], offset: ?>>", lambda a: a[::-2, 1::2]),
        ("memref<?x4xi64, strided<[?, 2], offset: ?>>", lambda a: a[1:, ::2]),
    ],
)
@on_both_memories
def test_sections_of_any_layout(type, view, device):
    """Rows 1 to 2 and columns 2 to 3 of the sum each gain a firstprivate's elements."""
    program = with_recipes(f"""
        func.func @f(%sum: {type}, %a: {type}, %n: index) {{
          {CONSTANTS}
          %rows = acc.bounds lowerbound(%c1 : index) upperbound(%c2 : index)
          %columns = acc.bounds lowerbound(%c2 : index) extent(%c2 : index)
          %own = acc.firstprivate varPtr(%a : {type}) bounds(%columns, %rows) -> {type}
          acc.parallel firstprivate(%own : {type}) {{
            %r = acc.reduction varPtr(%sum : {type}) bounds(%columns, %rows) -> {type}
            acc.loop gang reduction(%r : {type}) {LOOP} {{
              scf.for %row = %c1 to %c3 step %c1 {{
                %x = memref.load %own[%row, %c3] : {type}
                %old = memref.load %r[%row, %c2] : {type}
                %new = arith.addi %old, %x : i64
                memref.store %new, %r[%row, %c2] : {type}
              }}
              acc.yield
            }} {INDEPENDENT}
            acc.yield
          }}
          return
        }}""")
    whole, a = np.ones((8, 8), np.int64), view(np.arange(64).reshape(8, 8))
    wanted = whole.copy()
    view(wanted)[1:3, 2] += 100 * a[1:3, 3]
    program.f(view(whole), a, 100)
    assert whole.tolist() == wanted.tolist()


@on_both_memories
def test_section_behind_a_pointer(device):
    program = with_recipes(f"""
        func.func @f(%bins: memref<?xf64>, %n: index) {{
          {CONSTANTS} %one = arith.constant 1.0 : f64
          %address = memref.extract_aligned_pointer_as_index %bins : memref<?xf64> -> index
          %number = arith.index_cast %address : index to i64
          %p = llvm.inttoptr %number : i64 to !llvm.ptr
          acc.parallel {{
            %b = acc.bounds lowerbound(%c2 : index) extent(%c3 : index)
            %r = acc.reduction varPtr(%p : !llvm.ptr) varType(f64) bounds(%b) -> !llvm.ptr
            acc.loop gang vector reduction(%r : !llvm.ptr) {LOOP} {{
              %bin = arith.remui %i, %c3 : index
              %index = arith.addi %bin, %c2 : index
              %offset = arith.index_cast %index : index to i64
              %at = llvm.getelementptr %r[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
              %old = llvm.load %at : !llvm.ptr -> f64
              %new = arith.addf %old, %one : f64
              llvm.store %new, %at : f64, !llvm.ptr
              acc.yield
            }} {INDEPENDENT}
            acc.yield
          }}
          return
        }}""")
    bins = np.full(7, 0.5)
    program.f(bins, 3001)
    assert bins.tolist() == [0.5, 0.5, 1001.5, 1000.5, 1000.5, 0.5, 0.5]


BY_VALUE = """
    acc.reduction.recipe @product : i64 reduction_operator <mul> init {
    ^bb0(%original: i64):
      %one = arith.constant 1 : i64
      acc.yield %one : i64
    } combiner {
    ^bb0(%x: i64, %y: i64):
      %z = arith.muli %x, %y : i64
      acc.yield %z : i64
    }"""


@on_both_memories
def test_recipe_over_plain_values(device):
    program = pragmacc.loads(f"""{BY_VALUE}
        func.func @f(%s: memref<i64>, %n: index) {{
          {CONSTANTS} %three = arith.constant 3 : i64
          acc.parallel {{
            %r = acc.reduction varPtr(%s : memref<i64>) recipe(@product) -> memref<i64>
            acc.loop gang vector reduction(%r : memref<i64>) {LOOP} {{
              %old = memref.load %r[] : memref<i64>
              %new = arith.muli %old, %three : i64
              memref.store %new, %r[] : memref<i64>
              acc.yield
            }} {INDEPENDENT}
            acc.yield
          }}
          return
        }}""")
    s = np.array(2)
    program.f(s, 30)
    assert s == 2 * 3**30


@pytest.mark.parametrize(
    ("clause", "type", "rest", "message"),
    [
        ("private", "!llvm.ptr", "", "cannot make a private copy of 'x': its size is not known"),
        ("reduction", "memref<f32>", "", "cannot tell the operator of the reduction on 'x'"),
        ("reduction", "memref<f32>", "recipe(@product)", "it is for i64, and not for f32"),
    ],
)
def test_clause_that_cannot_be_materialized(clause, type, rest, message):
    text = f"""{BY_VALUE}
        func.func @f(%x: {type}) {{
          %p = acc.{clause} varPtr(%x : {type}) {rest} -> {type}
          acc.serial {clause}(%p : {type}) {{
            acc.yield
          }}
          return
        }}"""
    with pytest.raises(Rejected, match=rf"test.mlir:12:\d+: error: .*{message}"):
        RecipeMaterialization().apply(parse(text, "test.mlir"), Report())
