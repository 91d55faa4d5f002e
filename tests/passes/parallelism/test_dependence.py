"""The verdict on the outermost loop of a nest, for subscripts that are common or treacherous."""

import ast
import itertools

import pytest

from pragmacc.diagnostics import Report
from pragmacc.dialects.parser import parse
from pragmacc.passes.parallelism.prove_independence import ProveIndependence

OPS = {ast.Add: "addi", ast.Sub: "subi", ast.Mult: "muli", ast.Mod: "remsi"}
VERDICTS = {
    "parallel": "is parallel:",
    "tested": "is parallel unless",
    "ordered": "is not parallel",
}


def nest(loops, statement, pointer):
    """`loops` is as `i 0 n, j 0 m`, and `statement` copies one element of `a` to another."""
    lines, names = [], (f"%v{number}" for number in itertools.count())

    def emit(text):
        lines.append(f"{(name := next(names))} = {text}")
        return name

    def value(node):
        if isinstance(node, ast.BinOp):
            return emit(f"arith.{OPS[type(node.op)]} {value(node.left)}, {value(node.right)} : i32")
        return (
            f"%{node.id}"
            if isinstance(node, ast.Name)
            else emit(f"arith.constant {node.value} : i32")
        )

    def place(node):
        indices = [value(each) for each in getattr(node.slice, "elts", [node.slice])]
        if pointer:
            return emit(f"llvm.getelementptr %a[{indices[0]}] : (!llvm.ptr, i32) -> !llvm.ptr, f64")
        casts = [emit(f"arith.index_cast {each} : i32 to index") for each in indices]
        return f"%a[{', '.join(casts)}] : {array}"

    copy = ast.parse(statement).body[0]
    array = "!llvm.ptr" if pointer else f"memref<{'?x' * (statement.count(',') // 2 + 1)}f64>"
    for counter, *bounds in map(str.split, loops.split(",")):
        lower, upper, step = (value(ast.parse(x, mode="eval").body) for x in [*bounds, "1"][:3])
        lines.append(f"scf.for %{counter} = {lower} to {upper} step {step} : i32 {{")
    source, target = place(copy.value), place(copy.targets[0])
    if pointer:
        element = emit(f"llvm.load {source} : !llvm.ptr -> f64")
        lines.append(f"llvm.store {element}, {target} : f64, !llvm.ptr")
    else:
        lines.append(f"memref.store {emit(f'memref.load {source}')}, {target}")
    head = f"func.func @f(%a: {array}, %n: i32, %m: i32, %p: i32) {{ acc.kernels {{"
    return "\n".join([head, *lines, "}" * (loops.count(",") + 1), "acc.terminator }\nreturn }"])


@pytest.mark.parametrize(
    ("verdict", "loops", "statement"),
    [
        ("parallel", "i 0 n", "a[i] = a[i]"),
        ("ordered", "i 1 n", "a[i] = a[i - 1]"),
        ("ordered", "i 0 n", "a[i] = a[i + 1]"),
        ("ordered", "i 0 n", "a[m] = a[i + n]"),
        ("ordered", "i 0 n", "a[i % 5] = a[i % 5]"),
        ("ordered", "i 0 n", "a[i] = a[0]"),
        ("parallel", "i 1 n", "a[i] = a[0]"),
        ("parallel", "i 0 n", "a[i] = a[i + n]"),
        ("ordered", "i 0 n+1", "a[i] = a[i + n]"),
        ("parallel", "i 0 n", "a[2 * i] = a[2 * i + 3]"),
        ("ordered", "i 0 n", "a[2 * i] = a[2 * i + 4]"),
        ("parallel", "i 0 n 2", "a[i] = a[i + 1]"),
        ("parallel", "i 0 n", "a[n - i] = a[n - i]"),
        ("ordered", "i 0 n", "a[i] = a[n - i]"),
        ("tested", "i 0 n", "a[i * m] = a[i * m]"),
        ("parallel", "i 0 n, j 0 m", "a[i * m + j] = a[i * m + j]"),
        ("ordered", "i 0 n, j 0 m+1", "a[i * m + j] = a[i * m + j]"),
        ("parallel", "i 0 n, j 1 m-1", "a[i * m + j] = a[i * m + j + 1]"),
        ("tested", "i 0 n, j 0 m", "a[i * p + j] = a[i * p + j]"),
        ("parallel", "i 0 n, j 0 m", "a[j * n + i] = a[(j + 1) * n + i]"),
        ("parallel", "i 0 n, j 0 i+1", "a[i * n + j] = a[i * n + j]"),
        ("parallel", "i 0 n, j 8*i 8*i+8", "a[j] = a[j]"),
        ("ordered", "i 0 n, j 8*i 8*i+9", "a[j] = a[j]"),
        ("parallel", "i 0 n, j 0 m, k 0 p", "a[(i * m + j) * p + k] = a[(i * m + j) * p + k]"),
        ("parallel", "i 0 n, j 1 m", "a[i, j] = a[i, j - 1]"),
        ("ordered", "i 0 n, j 0 n", "a[i, j] = a[j, i]"),
        ("parallel", "i m+1 n, j m n", "a[i, j] = a[m, j]"),
    ],
)
def test_verdict(verdict, loops, statement):
    for pointer in [False] if "," in statement else [False, True]:
        module = parse(nest(loops, statement, pointer), "nest.mlir")
        ProveIndependence().apply(module, report := Report())
        assert VERDICTS[verdict] in report.of("remark")[0].message, pointer


@pytest.mark.parametrize(("other", "verdict"), [("i32", "tested"), ("f32", "parallel")])
def test_a_store_before_the_loop_may_change_a_scalar_under_another_name(other, verdict):
    text = f"""func.func @f(%k: memref<i32>, %p: memref<{other}>, %x: {other}, %n: i32) {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %a = llvm.alloca %n x f64 : (i32) -> !llvm.ptr
      acc.kernels {{
        memref.store %zero, %k[] : memref<i32>
        memref.store %x, %p[] : memref<{other}>
        scf.for %i = %zero to %n step %one : i32 {{
          %d = memref.load %k[] : memref<i32>
          %from = llvm.getelementptr %a[%i] : (!llvm.ptr, i32) -> !llvm.ptr, f64
          %to = llvm.getelementptr %from[%d] : (!llvm.ptr, i32) -> !llvm.ptr, f64
          %v = llvm.load %from : !llvm.ptr -> f64
          llvm.store %v, %to : f64, !llvm.ptr
        }}
        acc.terminator
      }}
      return
    }}"""
    ProveIndependence().apply(parse(text, "alias.mlir"), report := Report())
    assert VERDICTS[verdict] in report.of("remark")[0].message
