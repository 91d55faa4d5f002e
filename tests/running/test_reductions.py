"""Each reduction operator on each type and at each level, against NumPy."""

import sys
from functools import cache

import numpy as np
import pytest
from kernels import CONSTANTS, acc_loop, dims, function, load, loop, region
from shell import execute

SIZES = (0, 1, 37, 301)
DTYPES = {
    "i1": "bool", "i8": "int8", "i32": "int32", "i64": "int64", "f32": "float32",
    "f64": "float64", "complex<f32>": "complex64", "complex<f64>": "complex128",
}  # fmt: skip
UFUNCS = {
    "add": np.add, "mul": np.multiply, "min": np.fmin, "max": np.fmax, "iand": np.bitwise_and,
    "ior": np.bitwise_or, "xor": np.bitwise_xor, "land": np.logical_and, "lor": np.logical_or,
    "eqv": lambda x, y: bool(x) == bool(y), "neqv": np.logical_xor,
}  # fmt: skip
OF_FLOATS = {"minnumf": np.fmin, "maxnumf": np.fmax, "minimumf": np.minimum, "maximumf": np.maximum}
LOGICAL = ["land", "lor", "eqv", "neqv"]


def operators(type):
    if type.startswith("complex"):
        return ["add", "mul"]
    if type.startswith("f"):
        return ["add", "mul", "min", "max", *LOGICAL, *(OF_FLOATS if type == "f32" else ())]
    return ["iand", "ior", "xor", *LOGICAL] if type == "i1" else list(UFUNCS)


def sample(operator, type, count):
    """Their sums and products are exact, so that the order does not show."""
    random = np.random.default_rng(count)
    if operator == "mul":
        pool = [1, -1, 1j] if "complex" in type else [1, -1, 3] if "i" in type else [1, -1]
    elif operator in LOGICAL or type == "i1":
        pool = [1] * 99 + [0] if operator in ("land", "iand") else [0] * 9 + [1]
    elif operator == "iand":
        pool = [-1] * 30 + [~1, ~8, ~64]
    else:
        pool = [*range(-90, -9), *[2j, 1 - 3j] * ("complex" in type)]
        pool += [np.nan] * 9 * (type[0] == "f" and operator != "add")
    return random.choice(pool, count).astype(DTYPES[type])


@np.errstate(over="ignore")
def folded(operator, start, values):
    for value in values:
        start = start.dtype.type((UFUNCS | OF_FLOATS)[operator](start, value))
    return start


@cache
def every_operator(type):
    """One kernel accumulates row k of %x into %s<k>."""
    body = ""
    inputs = {"%x": f"memref<?x?x{type}>", "%n": "index"}
    for k, operator in enumerate(operators(type)):
        inputs[f"%s{k}"] = f"memref<{type}>"
        body += f"""
          %k{k} = arith.constant {k} : index
          %v{k} = memref.load %x[%k{k}, %i] : memref<?x?x{type}>
          acc.reduction_accumulate %v{k} to %s{k} <{operator}> : {type} -> memref<{type}>
            {{par_dims = {dims("block_x, thread_x")}}}"""
    kernel = region(
        {"block_x": 3, "thread_x": 40}, inputs, loop("%i", "%n", "block_x, thread_x", body)
    )
    return function("reduce", inputs, kernel)


@pytest.mark.parametrize("type", DTYPES)
@pytest.mark.bulky
def test_every_operator_on_every_type(type, device):
    program = load(every_operator(type))
    for n in SIZES:
        rows = np.array([sample(each, type, n + 1) for each in operators(type)])
        totals = [np.array(np.nan_to_num(row[n])) for row in rows]
        expected = [
            folded(o, t[()], r[:n]) for o, t, r in zip(operators(type), totals, rows, strict=True)
        ]
        program.reduce(rows, n, *totals)
        for operator, total, wanted in zip(operators(type), totals, expected, strict=True):
            np.testing.assert_equal(total[()], wanted, operator)


RECIPES = """
acc.reduction.recipe @sum : memref<i64> reduction_operator <add> init {
^bb0(%v: memref<i64>):
  %p = memref.alloca() : memref<i64>
  %zero = arith.constant 0 : i64
  memref.store %zero, %p[] : memref<i64>
  acc.yield %p : memref<i64>
} combiner {
^bb0(%a: memref<i64>, %b: memref<i64>):
  %x = memref.load %a[] : memref<i64>
  %y = memref.load %b[] : memref<i64>
  %z = arith.addi %x, %y : i64
  memref.store %z, %a[] : memref<i64>
  acc.yield %a : memref<i64>
}
acc.reduction.recipe @sums : memref<?xi64> reduction_operator <add> init {
^bb0(%v: memref<?xi64>):
  CONSTANTS
  %n = memref.dim %v, %c0 : memref<?xi64>
  %p = memref.alloc(%n) : memref<?xi64>
  %zero = arith.constant 0 : i64
  scf.for %i = %c0 to %n step %c1 { memref.store %zero, %p[%i] : memref<?xi64> }
  acc.yield %p : memref<?xi64>
} combiner {
^bb0(%a: memref<?xi64>, %b: memref<?xi64>):
  CONSTANTS
  %n = memref.dim %a, %c0 : memref<?xi64>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%i] : memref<?xi64>
    %y = memref.load %b[%i] : memref<?xi64>
    %z = arith.addi %x, %y : i64
    memref.store %z, %a[%i] : memref<?xi64>
  }
  acc.yield %a : memref<?xi64>
} destroy {
^bb0(%v: memref<?xi64>, %p: memref<?xi64>):
  memref.dealloc %p : memref<?xi64>
  acc.terminator
}
// A value and a place, as one structure: the greater value wins.
acc.reduction.recipe @argmax : !llvm.ptr reduction_operator <none> init {
^bb0(%v: !llvm.ptr):
  %one = arith.constant 1 : i64
  %p = llvm.alloca %one x !llvm.struct<(i64, i64)> : (i64) -> !llvm.ptr
  %least = arith.constant -1000000 : i64
  llvm.store %least, %p : i64, !llvm.ptr
  acc.yield %p : !llvm.ptr
} combiner {
^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
  %x = llvm.load %a : !llvm.ptr -> i64
  %y = llvm.load %b : !llvm.ptr -> i64
  %wins = arith.cmpi sgt, %y, %x : i64
  scf.if %wins {
    %both = llvm.load %b : !llvm.ptr -> !llvm.struct<(i64, i64)>
    llvm.store %both, %a : !llvm.struct<(i64, i64)>, !llvm.ptr
  }
  acc.yield %a : !llvm.ptr
}
""".replace("CONSTANTS", CONSTANTS)

VARIABLES = {
    "sum": ("memref<i64>", """
      %old = memref.load %r[] : memref<i64>
      %new = arith.addi %old, %v : i64
      memref.store %new, %r[] : memref<i64>"""),
    "sums": ("memref<?xi64>", """
      %bin = arith.remui %j, %c5 : index
      %old = memref.load %r[%bin] : memref<?xi64>
      %new = arith.addi %old, %v : i64
      memref.store %new, %r[%bin] : memref<?xi64>"""),
    "argmax": ("!llvm.ptr", """
      %old = llvm.load %r : !llvm.ptr -> i64
      %wins = arith.cmpi sgt, %v, %old : i64
      scf.if %wins {
        %at = llvm.getelementptr %r[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i64, i64)>
        %place = arith.index_cast %j : index to i64
        llvm.store %v, %r : i64, !llvm.ptr
        llvm.store %place, %at : i64, !llvm.ptr
      }"""),
}  # fmt: skip
LEVELS = [("gang", "vector"), ("gang", "worker"), ("worker", "vector"), ("gang worker", "vector")]


@cache
def across_levels(recipe, outer, inner):
    """The clause is on the construct and on both of its loops."""
    type, update = VARIABLES[recipe]
    pointee = "varType(!llvm.struct<(i64, i64)>)" * (recipe == "argmax")

    def clause(name, of):
        return (
            f"{name} = acc.reduction varPtr({of} : {type}) {pointee} recipe(@{recipe}) -> {type}\n"
        )

    body = "%v = memref.load %x[%i, %j] : memref<?x?xi64>" + update
    row = clause("%r", "%q") + acc_loop("%j", "%m", f"{inner} reduction(%r : {type})", body)
    nest = clause("%q", "%p") + acc_loop("%i", "%n", f"{outer} reduction(%q : {type})", row)
    gangs = "num_gangs({%c3 : index})" * ("gang" in outer)
    return RECIPES + function(
        "reduce",
        {"%x": "memref<?x?xi64>", "%n": "index", "%m": "index", "%s": type},
        f"""{CONSTANTS}
        {clause("%p", "%s")}
        acc.parallel {gangs} num_workers(%c3 : index) reduction(%p : {type}) {{
          {nest}
          acc.yield
        }}""",
    )


@pytest.mark.parametrize(("outer", "inner"), LEVELS)
@pytest.mark.parametrize("recipe", VARIABLES)
def test_a_recipe_across_levels(recipe, outer, inner, device):
    program = load(across_levels(recipe, outer, inner))
    for n, m in [(0, 3), (3, 0), (1, 1), (7, 67)]:
        x = np.random.default_rng(n).permutation(n * m).reshape(n, m) + 8
        if recipe == "sum":
            total, expected = np.array(7), 7 + x.sum()
        elif recipe == "sums":
            total, expected = np.full(5, 7), [7 + x[:, k::5].sum() for k in range(5)]
        else:
            total, expected = np.array([7, -1]), [x.max(), x.argmax() % m] if x.size else [7, -1]
        program.reduce(x, n, m, total)
        assert total.tolist() == expected


def partial_sum(over):
    return f"""
      %partial = scf.parallel (%j) = (%c0) to (%m) step (%c1) init (%zero) -> i64 {{
        %v = memref.load %x[%i, %j] : memref<?x?xi64>
        scf.reduce(%v : i64) {{
        ^bb0(%left: i64, %right: i64):
          %sum = arith.addi %left, %right : i64
          scf.reduce.return %sum : i64
        }}
      }} {{acc.par_dims = {dims(over)}}}
      acc.reduction_accumulate %partial to %own <add> : i64 -> memref<i64>
        {{par_dims = {dims(over)}}}"""


def accumulated(over, body):
    return f"""
      %zero = arith.constant 0 : i64
      %own = memref.alloca() {{acc.par_dims = {dims(over)}}} : memref<i64>
      memref.store %zero, %own[] : memref<i64>
      {body}
      acc.reduction_combine %own into %s <add> : memref<i64> {{acc.par_dims = {dims(over)}}}"""


def rows(body):
    return f"scf.for %i = %c0 to %n step %c1 {{ {body} }}"


def inside(over):
    return f"""%v = memref.load %x[%i, %j] : memref<?x?xi64>
      acc.reduction_accumulate %v to %own <add> : i64 -> memref<i64> {{par_dims = {dims(over)}}}"""


BOTH, THREADS = "block_x, thread_x", "thread_y, thread_x"
WRITTEN = {
    "after_a_vector_loop": (
        {"thread_x": 33},
        accumulated("thread_x", rows(partial_sum("thread_x"))),
    ),
    "after_a_gang_loop": ({"block_x": 3}, accumulated("block_x", rows(partial_sum("block_x")))),
    "after_a_loop_over_both": (
        {"block_x": 3, "thread_x": 8},
        accumulated(BOTH, rows(partial_sum(BOTH))),
    ),
    "with_open_widths": (
        {"block_x": None, "thread_x": None},
        accumulated(BOTH, rows(partial_sum(BOTH))),
    ),
    "for_each_row": (
        {"block_x": 2, "thread_x": 32},
        loop("%i", "%n", "block_x", accumulated("thread_x", partial_sum("thread_x"))),
    ),
    "for_each_workers_row": (
        {"block_x": 2, "thread_y": 3, "thread_x": 4},
        loop("%i", "%n", "block_x, thread_y", accumulated("thread_x", partial_sum("thread_x"))),
    ),
    "inside_two_loops": (
        {"thread_y": 3, "thread_x": 4},
        accumulated(
            THREADS, loop("%i", "%n", "thread_y", loop("%j", "%m", "thread_x", inside(THREADS)))
        ),
    ),
    "inside_gang_loops": (
        {"block_y": 2, "block_x": 3},
        accumulated(
            "block_y, block_x",
            loop("%i", "%n", "block_y", loop("%j", "%m", "block_x", inside("block_y, block_x"))),
        ),
    ),
}
MATRIX = {"%x": "memref<?x?xi64>", "%n": "index", "%m": "index", "%s": "memref<i64>"}
SUMS = {
    name: function("sum", MATRIX, region(w, MATRIX, body)) for name, (w, body) in WRITTEN.items()
}


@pytest.mark.parametrize("name", SUMS)
def test_accumulate_then_combine(name, device):
    for n, m in [(0, 3), (3, 0), (1, 1), (7, 67)]:
        x, total = np.arange(n * m).reshape(n, m) + 1, np.array(7)
        load(SUMS[name]).sum(x, n, m, total)
        assert total == 7 + x.sum()


FLOATS = {"%x": "memref<?xf32>", "%n": "index", "%s": "memref<f32>"}
ROUNDS = function("sum", FLOATS, region(dict.fromkeys(["block_x", "thread_x"]), FLOATS, loop(
    "%i", "%n", BOTH, f"""%v = memref.load %x[%i] : memref<?xf32>
    acc.reduction_accumulate %v to %s <add> : f32 -> memref<f32> {{par_dims = {dims(BOTH)}}}""",
)))  # fmt: skip
SUMS_OFTEN = """import sys, numpy as np, pragmacc
program, x = pragmacc.loads(sys.stdin.read()), np.random.default_rng(0).random(3_000_001, "f4")
for _ in range(10):
    program.sum(x, x.size, total := np.zeros((), "f4"))
    print(float(total))"""


def test_a_float_sum_has_the_same_bits_with_any_number_of_threads(monkeypatch):
    monkeypatch.setenv("ACC_DEVICE_TYPE", "multicore")
    sums = set()
    for cores in ("1", "7"):
        monkeypatch.setenv("ACC_NUM_CORES", cores)
        sums |= {*execute([sys.executable, "-c", SUMS_OFTEN], ROUNDS).out.split()}
    exact = np.random.default_rng(0).random(3_000_001, "f4").sum(dtype=float)
    assert [float(each) for each in sums] == [pytest.approx(exact, rel=1e-5)]
