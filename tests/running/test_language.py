"""Programs without directives print what they print under mlir-runner."""

import re
from pathlib import Path

import pytest
from upstream import run_tool

import pragmacc

LOWERING = """convert-complex-to-standard convert-vector-to-scf expand-strided-metadata
lower-affine arith-expand convert-math-to-funcs convert-math-to-llvm convert-math-to-libm
convert-scf-to-cf convert-vector-to-llvm convert-to-llvm reconcile-unrealized-casts"""
LIBRARIES = [f"/usr/lib/llvm-22/lib/libmlir_{kind}runner_utils.so.22.1" for kind in ("", "c_")]
NUMBER = re.compile(r"-?\b(?:\d[\d.]*(?:e[-+]\d+)?|inf|nan)")


def both_outputs(text, capfd):
    lowered = run_tool("mlir-opt-22", *(f"--{each}" for each in LOWERING.split()), stdin=text)
    libraries = f"--shared-libs={','.join(LIBRARIES)}"
    theirs = run_tool("mlir-runner-22", "--entry-point-result=void", libraries, stdin=lowered)
    pragmacc.loads(text).main()
    return [re.sub(r"base@ = \w+", "", each) for each in (capfd.readouterr().out, theirs)]


@pytest.fixture(autouse=True)
def _on_the_host(restore_device):
    pragmacc.set_device_type("host")


@pytest.mark.parametrize("name", ["printing", "vector_print", "memory", "control"])
def test_program(name, capfd):
    ours, theirs = both_outputs(
        Path(__file__).with_name("language").joinpath(f"{name}.mlir").read_text(), capfd
    )
    assert ours == theirs


def for_each_pair(type, values, expressions):
    """Prints a line for each expression of %x and %y, over all pairs of the values."""
    array = f"memref<{len(values)}x{type}>"
    body = ""
    for n, (expression, result) in enumerate(expressions):
        body += f'vector.print str "{expression.split(" %")[0]} "\n'
        names = [f"%r{n}_{k}" for k in range(len(result))]
        body += f"{', '.join(names)} = {expression}\n"
        for name, each in zip(names, result, strict=True):
            parts = [name]
            if each.startswith("complex"):
                body += f"{name}.re = complex.re {name} : {each}\n"
                body += f"{name}.im = complex.im {name} : {each}\n"
                parts, each = [f"{name}.re", f"{name}.im"], each[8:-1]
            body += "".join(f"vector.print {part} : {each}\n" for part in parts)
    return f"""memref.global @values : {array} = dense<[{", ".join(map(str, values))}]>
    func.func @main() {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = arith.constant {len(values)} : index
      %values = memref.get_global @values : {array}
      scf.for %i = %c0 to %n step %c1 {{ scf.for %j = %c0 to %n step %c1 {{
        %x = memref.load %values[%i] : {array}
        %y = memref.load %values[%j] : {array}
        {body}
      }} }}
      return
    }}"""


def ops(dialect, names, operands, type, *results):
    return [(f"{dialect}.{n} {operands} : {type}", results or [type]) for n in names.split()]


def comparisons(op, predicates, type):
    return [(f"arith.{op} {each}, %x, %y : {type}", ["i1"]) for each in predicates.split()]


def casts(type, **targets):
    return [(f"arith.{name} %x : {type} to {to}", [to]) for name, to in targets.items()]


def test_integers(capfd):
    binary = """addi subi muli divsi divui remsi remui floordivsi ceildivsi ceildivui andi ori xori
    minsi maxsi minui maxui"""
    expressions = [
        *ops("arith", binary, "%x, %y", "i32"),
        *ops("arith", "mulsi_extended mului_extended", "%x, %y", "i32", "i32", "i32"),
        ("arith.addui_extended %x, %y : i32, i1", ["i32", "i1"]),
        *ops("math", "absi ctlz cttz ctpop", "%x", "i32"),
        *ops("math", "ipowi", "%x, %y", "i32"),
        *comparisons("cmpi", "eq ne slt sle sgt sge ult ule ugt uge", "i32"),
        *casts("i32", trunci="i8", extsi="i64", extui="i64", sitofp="f32", uitofp="f64"),
        *casts("i32", index_cast="index", index_castui="index", bitcast="f32"),
    ]
    values = [1, -1, 2, 7, -7, 21, -100000, 2**31 - 1, -(2**31) + 1]
    ours, theirs = both_outputs(for_each_pair("i32", values, expressions), capfd)
    assert ours.splitlines() == theirs.splitlines()


def assert_close(ours, theirs):
    """To the six digits that are printed. The sign of a NaN means nothing."""
    for our, their in zip(ours.splitlines(), theirs.splitlines(), strict=True):
        found, wanted = (float(NUMBER.findall(line)[-1]) for line in (our, their))
        assert found == pytest.approx(wanted, rel=2e-5, abs=1e-12, nan_ok=True), their


@pytest.mark.parametrize("type", ["f32", "f64"])
def test_floats(type, capfd):
    unary = """absf ceil floor round roundeven trunc sqrt rsqrt cbrt exp exp2 expm1 log log2 log10
    log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc"""
    expressions = [
        *ops("arith", "addf subf mulf divf remf minimumf maximumf minnumf maxnumf", "%x, %y", type),
        *ops("arith", "negf", "%x", type),
        *ops("math", unary, "%x", type),
        *ops("math", "atan2 powf copysign", "%x, %y", type),
        *ops("math", "fma", "%x, %y, %x", type),
        *ops("math", "isnan isfinite", "%x", type, "i1"),
        *comparisons("cmpf", "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno", type),
        *casts(type, truncf="f16"),
        *casts(type, truncf="bf16"),
    ]
    special = {
        "f32": ["0x7F800000", "0x7FC00000"],
        "f64": ["0x7FF" + "0" * 13, "0x7FF8" + "0" * 12],
    }
    values = [0.0, 0.5, -2.5, 3.0, 17.25, *special[type]]
    assert_close(*both_outputs(for_each_pair(type, values, expressions), capfd))


def test_complex_numbers(capfd):
    type = "complex<f64>"
    unary = "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh"
    expressions = [
        *ops("complex", "add sub mul div pow", "%x, %y", type),
        *ops("complex", "eq neq", "%x, %y", type, "i1"),
        *ops("complex", unary, "%x", type),
        *ops("complex", "abs angle", "%x", type, "f64"),
    ]
    values = [(1.0, 0.0), (0.0, 2.0), (-3.0, 0.5), (0.25, -0.125), (-1.5, -4.0)]
    assert_close(*both_outputs(for_each_pair(type, values, expressions), capfd))
