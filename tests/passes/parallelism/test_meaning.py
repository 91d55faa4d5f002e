"""Random nests under `kernels` give plain Python's results in any schedule that is allowed."""

import numpy as np
import pytest
from evaluator import Pointer, evaluate
from random_nests import CALLS, SIZE, Nests, memory

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.parser import parse
from pragmacc.dialects.verifier import verify
from pragmacc.ir.editing import find
from pragmacc.passes.manager import run_passes
from pragmacc.passes.registry import pass_class

PASSES = (
    "promote-locals",
    "acc-prove-independence",
    "acc-infer-scalars",
    "acc-implicit-data",
    "openacc-legalize-data-values",
    "acc-split-kernels",
    "acc-assign-parallelism",
)


def check(seed, pointers):
    """Answers with the number of loops that got gangs."""
    nests, report = Nests(seed, pointers, scalars=seed % 3 > 0), Report()
    module, python = parse(nests.mlir(), "nests.mlir"), nests.python()
    run_passes(module, [pass_class(name)() for name in PASSES], report)
    verify(module)
    assert not report.of("warning"), seed
    for shift, n, m in CALLS:
        expected, actual = np.array(memory(seed)), np.array(memory(seed))
        wanted = python(expected[:SIZE], expected[shift : shift + SIZE], 300, 600, n, m)
        arrays = [Pointer(actual, x) if pointers else actual[x : x + SIZE] for x in (0, shift)]
        s, t = np.array(300), np.array(600)
        (u,) = evaluate(module, "f", *arrays, s, t, n, m)
        assert (s, t, u) == wanted and (actual == expected).all(), (seed, shift, n, m)
    return sum(bool(acc.GANG.get(loop)) for loop in find(module, acc.LoopOp))


@pytest.mark.parametrize("pointers", [False, True], ids=["memrefs", "pointers"])
def test_random_nests(pointers):
    seeds = range(24 * pointers, 24 * pointers + 24)
    assert sum(check(seed, pointers) for seed in seeds) >= 8
