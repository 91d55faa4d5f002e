"""`load` and `loads`."""

import re
import runpy
import sys
import traceback
from pathlib import Path

import numpy as np
import pytest
from kernels import CONSTANTS, function, load, loop, region

import pragmacc

EXAMPLES = Path(__file__).parents[2] / "examples"

COUNTER = """memref.global "private" @count : memref<i32> = dense<10>
func.func private @hidden() { return }
func.func @next() -> i32 {
  %one = arith.constant 1 : i32
  %count = memref.get_global @count : memref<i32>
  %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
  return %old : i32
}"""


def test_globals_belong_to_the_program_and_not_to_a_device(tmp_path, restore_device):
    (tmp_path / "counter.mlir").write_text(COUNTER)
    pragmacc.set_device_type("host")
    first, second = pragmacc.load(tmp_path / "counter.mlir"), pragmacc.loads(COUNTER)
    assert [first.next(), first.next(), second.next()] == [10, 11, 10]
    pragmacc.set_device_type("multicore")
    assert first.next() == 12
    with pytest.raises(AttributeError, match="no public function 'hidden'; it has: next"):
        first.hidden()


def test_what_is_not_a_program(tmp_path):
    with pytest.raises(FileNotFoundError):
        pragmacc.load(tmp_path / "absent.mlir")
    with pytest.raises(TypeError, match="takes MLIR text, not bytes"):
        pragmacc.loads(b"")


def in_function(line, declarations=""):
    return f"func.func @f(%x: i32, %a: memref<4xf32>) {{\n{line}\nreturn\n}}\n{declarations}"


BAD = {
    "syntax": (in_function("%y = arith.addi %x %x : i32"), "expected ','"),
    "unknown_op": (in_function("affine.for %k = 0 to 4 {}"), "affine.for"),
    "undefined": (in_function("%y = arith.addi %x, %z : i32"), "undeclared"),
    "verifier": (in_function("%y = memref.load %a[] : memref<4xf32>"), "indices"),
    "type": (in_function("%y = arith.sitofp %x : i32 to f128"), "'f128' are not supported"),
    "tensor": (in_function("%y = arith.constant dense<0> : tensor<2xi8>"), "not supported"),
    "matrix": (in_function("%y = vector.broadcast %x : i32 to vector<2x2xi32>"), "not supported"),
    "op": (in_function("%y = gpu.lane_id"), "gpu.lane_id"),
    "kernel_op": (in_function("%y = gpu.thread_id x\nvector.print %y : index"), "gpu.thread_id"),
    "barrier": (in_function("gpu.barrier"), "gpu.barrier"),
    "external": (
        in_function("call @nowhere(%x) : (i32) -> ()", "func.func private @nowhere(i32)"),
        "'nowhere' is declared but not defined",
    ),
    "global": (
        in_function(
            """%g = memref.get_global @g : memref<f32>
            %v = memref.load %g[] : memref<f32>
            vector.print %v : f32""",
            "memref.global @g : memref<f32>",
        ),
        "'g' is declared but not defined",
    ),
    "yielded": (
        in_function(
            "%p = acc.reduction_init %a <add> : memref<4xf32> { acc.yield %x : i32 }"
        ),
        "type",
    ),
    "strides": (in_function("%m = memref.alloca() : memref<2xi8, strided<[?]>>"), "symbol operand"),
    "private_view": (
        in_function(
            "%h = acc.privatize : () -> !acc.private_type<memref<f32>> "
            "%v = acc.private_local %h : (!acc.private_type<memref<f32>>) -> memref<4xf32> "
            "memref.copy %v, %a : memref<4xf32> to memref<4xf32>"
        ),
        "larger than the private storage",
    ),
    "operator": (
        in_function("acc.reduction_combine %a into %a <iand> : memref<4xf32>"),
        "iand",
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", BAD)
def test_bad_input_is_an_error_at_its_line(case):
    text, words = BAD[case]
    with pytest.raises(pragmacc.CompileError) as failure:
        pragmacc.loads(text)
    heading, line, caret, *_ = str(failure.value).splitlines()
    assert heading.startswith("<string>:2:") and words in heading
    assert (line, caret.strip()[0]) == (text.splitlines()[1], "^")
    frames = [frame.filename for frame in traceback.extract_tb(failure.tb)]
    assert not any(part in frame for frame in frames for part in ("passes", "dialects", "xdsl"))


DIVIDES = {"%a": "memref<?xi32>", "%n": "index"}
FAULTY = function("divide", DIVIDES, region({"block_x": 3, "thread_x": 4}, DIVIDES, loop(
    "%i", "%n", "block_x, thread_x", """
    %x = memref.load %a[%i] : memref<?xi32>
    %least = arith.constant -2147483648 : i32
    %ok = arith.cmpi ne, %x, %least : i32
    cf.assert %ok, "too small"
    %y = arith.divsi %least, %x : i32
    memref.store %y, %a[%i] : memref<?xi32>"""))) + function("lanes", {"%x": "i32"}, f"""{CONSTANTS}
    %v = vector.broadcast %x : i32 to vector<2xi32>
    %q = arith.remui %v, %v : vector<2xi32>
    %r = vector.extract %q[0] : i32 from vector<2xi32>""", "i32", "%r")  # fmt: skip


def test_a_fault_is_an_exception_and_the_next_call_works(device):
    program = load(FAULTY)
    with pytest.raises(ZeroDivisionError, match=r"by zero\n.*arith.divsi"):
        program.divide(np.arange(-40, 9, dtype="int32"), 49)
    with pytest.raises(AssertionError, match="too small"):
        program.divide(np.full(2, -(2**31), "int32"), 2)
    with pytest.raises(ZeroDivisionError):
        program.lanes(0)
    a = np.array([-1, 2, -4], "int32")
    program.divide(a, 3)
    assert a.tolist() == [-(2**31), -(2**30), 2**29]


def test_the_heat_example_agrees_with_numpy(monkeypatch, capsys, restore_device):
    monkeypatch.setattr(sys, "argv", ["heat_mlir.py", "--size", "37", "--tolerance", "0.01"])
    example = runpy.run_path(str(EXAMPLES / "heat_mlir.py"), run_name="__main__")
    plate, steps, change = example["plate_with_hot_edges"](37), 0, 1
    while change > 0.01:
        new = (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]) / 4
        steps, change = steps + 1, abs(new - plate[1:-1, 1:-1]).max()
        plate[1:-1, 1:-1] = new
    result = f"{steps} steps, last change {change:.2e}, mean temperature {plate.mean():.6f}"
    assert capsys.readouterr().out.count(result) == 2


def test_the_example_of_the_codegen_ops_in_the_manual():
    manual = EXAMPLES.with_name("docs").joinpath("codegen.md").read_text()
    total = np.array(0.5)
    pragmacc.loads(re.findall(r"```mlir(.*?)```", manual, re.DOTALL)[0]).sum(
        np.arange(9.0), total, 9
    )
    assert total == 36.5
