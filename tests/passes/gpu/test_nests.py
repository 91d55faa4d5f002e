"""Random nests give on every device what plain Python gives.

For a long run, name the seeds: PRAGMACC_TEST_SEEDS=100:2000 pytest tests/passes/gpu/test_nests.py
"""

import os

import numpy as np
import pytest
from level_nests import NUMBERS, Nest
from on_devices import runnable, use

import pragmacc

SPAN = os.environ.get("PRAGMACC_TEST_SEEDS")
SEEDS = range(*map(int, SPAN.split(":"))) if SPAN else [1, 2, 3, 4, 7, 8, 43, 212, 311]


@pytest.mark.on_gpu
@pytest.mark.parametrize("seed", SEEDS)
def test_nest(seed, restore_device):
    nest, program = Nest(seed), None
    expected = nest.evaluate()
    for setting in runnable():
        use(setting)
        program = program or pragmacc.loads(nest.text)
        out = np.zeros(nest.size, np.int64)
        program.run(out, np.arange(NUMBERS))
        np.testing.assert_array_equal(out, expected, f"on {setting}")
