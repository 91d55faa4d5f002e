"""Each kind of barrier is there, and is needed: without any one of them, `sim` goes wrong."""

import numpy as np
import pytest
from kernels import function, load, loop, region
from on_devices import use

import pragmacc
from pragmacc.ir.editing import all_ops, erase
from pragmacc.passes.lowering.outline import OutlineKernels

ROW, MATRIX = "memref<64xindex>", "memref<?x?xindex>"
INPUTS = {"%out": MATRIX, "%rows": "index"}
ROWS = 7
I, J = np.ogrid[:ROWS, :64]  # noqa: E741

START = f"%row = memref.alloca() : {ROW} %n = arith.constant 64 : index\n"
FILL = f"%v = arith.addi %i, %j : index memref.store %v, %row[%j] : {ROW}"
MIRROR = f"""%last = arith.constant 63 : index
  %k = arith.subi %last, %j : index
  %w = memref.load %row[%k] : {ROW}
  memref.store %w, %out[%i, %j] : {MATRIX}"""
MIRRORED = START + loop("%j", "%n", "thread_x", FILL) + loop("%j", "%n", "thread_x", MIRROR)
BROADCAST = (
    START
    + f"memref.store %i, %row[%c0] : {ROW}\n"
    + loop("%j", "%n", "thread_x", f"%k = arith.divui %j, %n : index "
           f"%w = memref.load %row[%k] : {ROW} memref.store %w, %out[%i, %j] : {MATRIX}")
)  # fmt: skip
SUM = f"""%n = arith.constant 64 : index
  %sum = scf.parallel (%j) = (%c0) to (%n) step (%c1) init (%c0) -> index {{
    %v = arith.muli %i, %j : index
    scf.reduce(%v : index) {{
    ^bb0(%x: index, %y: index):
      %z = arith.addi %x, %y : index
      scf.reduce.return %z : index
    }}
  }} {{acc.par_dims = #acc<par_dims[thread_x]>}}
  {loop("%j", "%n", "thread_x", f"memref.store %sum, %out[%i, %j] : {MATRIX}")}"""


def rows(over, body, **widths):
    return function("f", INPUTS, region(widths, INPUTS, loop("%i", "%rows", over, body)))


# Each has a barrier between writing and reading, and one before the next row writes again.
CASES = {
    "after_a_thread_loop": (rows("block_x", MIRRORED, block_x=2, thread_x=64), I + 63 - J),
    "after_initializing_for_a_gang": (
        rows("block_x", BROADCAST, block_x=2, thread_x=64),
        I + 0 * J,
    ),
    "between_the_warps_of_a_reduction": (
        rows("block_x", SUM, block_x=2, thread_x=64),
        I * J.sum() + 0 * J,
    ),
    "in_a_worker_loop_of_uneven_trips": (
        rows("thread_y", MIRRORED, thread_y=3, thread_x=16),
        I + 63 - J,
    ),
}


def result(program):
    out = np.zeros((ROWS, 64), int)
    program.f(out, ROWS)
    return out


@pytest.mark.parametrize("case", CASES)
def test_with_its_barriers(case, device):
    text, expected = CASES[case]
    assert (result(load(text)) == expected).all()


def is_barrier(op):
    return op.name == "gpu.barrier" or "warp_barrier" in str(op.properties.get("callee"))


@pytest.mark.parametrize("removed", [0, 1])
@pytest.mark.parametrize("case", CASES)
def test_without_one_barrier(case, removed, restore_device, monkeypatch, tmp_path):
    text, expected = CASES[case]
    outline = OutlineKernels.apply

    def remove_and_outline(self, module, report):
        barriers = list(filter(is_barrier, all_ops(module)))
        assert len(barriers) == 2
        erase(barriers[removed])
        outline(self, module, report)

    monkeypatch.setattr(OutlineKernels, "apply", remove_and_outline)
    monkeypatch.setenv("PRAGMACC_CACHE_DIR", str(tmp_path))  # The broken code must not be reused.
    use("sim")
    program, results = pragmacc.loads(text), []
    for order in ("sim", "sim-reverse"):
        use(order)
        results.append(result(program))
    assert (np.array(results) != expected).any()
