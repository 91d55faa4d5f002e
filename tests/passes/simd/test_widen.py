import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from on_devices import use
from other_cpus import with_registers
from random_loops import OUTPUTS, SIZE, Program
from shell import pragmacc as command

import pragmacc
from pragmacc.backends.cpu import KNOWN_CPUS
from pragmacc.passes.simd import costs

ROOT = Path(__file__).parents[3]
ELEMENTS = {"f64": np.float64, "f32": np.float32, "i32": np.int32, "i8": np.int8, "i64": np.int64}
SEEDS = range(int(os.environ.get("PRAGMACC_TEST_SEEDS", "24")))


@pytest.fixture
def multicore(restore_device):
    use("multicore")


@pytest.mark.parametrize("seed", SEEDS)
def test_random_loops_agree_with_python(seed, multicore, monkeypatch):
    generator = random.Random(seed)
    element = generator.choice(list(ELEMENTS))
    program = Program(generator, "run", element)
    with_registers(monkeypatch, generator.choice(list(KNOWN_CPUS)))
    # Whatever it costs, widen the outer loop for some seeds and the inner for the others.
    outer = -1 if seed % 3 == 0 else 1e30
    monkeypatch.setattr(costs, "widened_cost", lambda each, _: 0 if _is_inner(each.loop) else outer)
    compiled, expected = pragmacc.loads("\n".join(program.mlir)).run, program.in_python()
    a = np.random.default_rng(seed).integers(0, 100, SIZE).astype(ELEMENTS[element])
    for rows, columns in [(0, 5), (1, 1), (3, 70), (37, 9)]:
        results = []
        for run in (compiled, expected):
            out = np.full(OUTPUTS * rows * columns, 99, ELEMENTS[element])
            state = out, np.zeros(8, np.int64), np.array(7), np.array(3)
            run(a, *state, rows, columns)
            results.append(state)
        for ours, theirs in zip(*results, strict=True):
            np.testing.assert_array_equal(ours, theirs)


def _is_inner(loop):
    return not any(op.name == "scf.parallel" for op in loop.body.walk())


PACKED = {
    "x86-64-v3": r"v(add|fmadd\d+)pd\s.*%ymm",
    "x86-64-v4": r"v(add|fmadd\d+)pd\s.*%zmm",
    "armv8-a": r"(fadd|fmla)\s+v\d+\.2d",
}


@pytest.mark.parametrize("cpu", PACKED)
@pytest.mark.parametrize("kernel", ["triad", "dot", "stencil"])
def test_benchmarks_use_packed_instructions(kernel, cpu, monkeypatch):
    monkeypatch.setenv("PRAGMACC_CPU", cpu)
    path = ROOT / "benchmarks" / "kernels" / f"{kernel}.mlir"
    outcome = command("emit", path, "--stage", "asm", "--device", "multicore")
    assert re.search(PACKED[cpu], outcome.out), outcome.err
