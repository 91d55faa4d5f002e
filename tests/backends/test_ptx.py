"""NVIDIA's assembler takes our PTX, and what a GPU cannot do is an error at the user's line."""

import re
from pathlib import Path

import pytest
from assembling import assemble, to_ptx
from gpu_operations import COMPLEX, FLOATS, INTEGERS, kernel, statements
from kernels import function, loop, region

import pragmacc
from pragmacc.backends import ptx_limits

KERNELS = Path(__file__).parents[2] / "benchmarks" / "kernels"


@pytest.mark.parametrize("name", ["triad", "dot", "stencil", "nbody"])
def test_a_benchmark_keeps_to_few_registers(name):
    """With 32, a multiprocessor holds as many threads as it can."""
    ptx = to_ptx((KERNELS / f"{name}.mlir").read_text())
    for gpu in ("sm_80", "sm_90"):
        said = assemble(ptx, gpu, "--verbose")
        assert "0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads" in said
        assert int(re.search(r"Used (\d+) registers", said)[1]) <= (40 if name == "nbody" else 32)


@pytest.mark.parametrize("types", [FLOATS, INTEGERS, COMPLEX], ids=" ".join)
def test_all_arithmetic_assembles(types):
    text = "\n".join(kernel(type, statements(type), name=f"f{n}") for n, type in enumerate(types))
    ptx = to_ptx(text)
    assert ".extern .func" not in ptx
    assemble(ptx, "sm_80", "-O0")


WIDE = "%n = arith.fptosi %x : f32 to i128 %m = arith.muli %n, %n : i128"
WIDE += " %z = arith.sitofp %m : i128 to f32"
REFUSED = {
    "converting 'f32' to 'i128'": WIDE,
    "'rand'": "%n = func.call @rand() : () -> i32 %z = arith.sitofp %n : i32 to f32",
}
RAND = "func.func private @rand() -> i32"


@pytest.mark.parametrize("subject", REFUSED)
def test_what_a_gpu_lacks_is_an_error_at_the_op(subject):
    with pytest.raises(pragmacc.CompileError) as failure:
        to_ptx(kernel("f32", [REFUSED[subject]], RAND))
    assert re.match(
        rf"<string>:7:\d+: error: {subject} is not available on the GPU", str(failure.value)
    )


def test_what_only_llvm_refuses_is_an_error_at_the_kernel(monkeypatch):
    monkeypatch.setattr(ptx_limits, "check", lambda module, missing: None)
    fine = kernel("f32", ["%z = arith.addf %x, %y : f32"], name="fine")
    text = fine + "\n" + kernel("f32", [WIDE])
    with pytest.raises(pragmacc.CompileError) as failure:
        to_ptx(text)
    line = text[: text.rindex("acc.serial")].count("\n") + 1
    assert re.match(rf"<string>:{line}:\d+: error: this kernel does something", str(failure.value))
    assert "note: LLVM ERROR: " in str(failure.value)


def named(attributes):
    inputs = {"%x": "memref<index>"}
    body = loop("%i", "%c1", "thread_x", "memref.store %i, %x[] : memref<index>")
    return region({"thread_x": 1}, inputs, body, attributes=attributes)


def test_a_kernel_has_the_name_that_it_was_given():
    """Unless that is taken, by another kernel or by what kernels call."""
    names = ["@solve", "@solve", "@malloc", "@printf", "@WARP_SZ", '@"_"', '@"1 + π"']
    regions = [named(f", kernel_func_name = {name}") for name in names]
    regions += [named(", kernel_func_name = @step, kernel_module_name = @heat")]
    regions += [named("").replace("memref.store", "vector.print %i : index memref.store")]
    ptx = to_ptx(function("f", {"%x": "memref<index>"}, "\n".join(regions)))
    assemble(ptx, "sm_80", "-O0")
    entries = re.findall(r"\.entry (\w+)", ptx)
    assert len(set(entries)) == len(regions)
    assert entries[0] == "solve" and entries[-2] == "heat_step" and entries[-1].startswith("f_line")
