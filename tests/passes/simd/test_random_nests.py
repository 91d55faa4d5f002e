"""Random nests in Python, reshaped and widened in random ways, against plain Python."""

import os
import random

import numpy as np
import pytest
from on_devices import use
from other_cpus import with_registers

import pragmacc as acc
from pragmacc.backends.cpu import KNOWN_CPUS
from pragmacc.passes.simd import costs

FIRST = int(os.environ.get("PRAGMACC_TEST_FIRST_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("PRAGMACC_TEST_SEEDS", "6")))
SIZES = [(0, 2, 2), (1, 1, 0), (2, 70, 9), (37, 3, 17), (9, 19, 3)]
READ = ["a[i, k]", "a[k, j]", "a[j, k]", "a[k, i]", "a[0, k]", "a[i + k, j]", "a[1, 2 * j + 1]"]


class Nest:
    """Iteration (i, j) owns one element of `c`, and one line of `d`."""

    def __init__(self, generator):
        self.pick = generator.choice
        self.own = self.pick(["c[i, j]", "c[i, j]", "c[j, i]"])
        self.line = self.pick(["d[i, j, k]", "d[i, k, j]", "d[k, j, i]"])

    def term(self):
        x, y = self.pick(READ), self.pick([*READ, "2", "k"])
        return self.pick([x, f"{x} * {y}", f"{x} * {y}", f"abs({x} - {y})"])

    def step(self):
        kinds = [
            [f"t += {self.term()}"],
            [f"t += {self.term()}"],
            [f"{self.own} += {self.term()}"],
            [f"count += int({self.term()}) & 3"],
            [f"t = max(t - 1, {self.term()})", f"{self.line} = t"],
            [f"{self.line} += {self.term()}"],
            [f"if {self.term()} > 3:", f"    t -= {self.term()}"],
            [f"if t > 60 + {self.pick(READ)}:", "    break"],
        ]
        return self.pick(kinds[:3] if self.pick([0, 1]) else kinds)

    def walk(self):
        bounds = self.pick(["p", "p", "p", "1, p", "3", "min(j, p)", "0, p, 2"])
        lines = [line for _ in range(self.pick([1, 1, 2])) for line in self.step()]
        return [f"for k in range({bounds}):", *indented(lines)]

    def text(self):
        start = [f"t = {self.pick([self.own, 'a[i, j]'])}", "count = 0"]
        walks = [line for _ in range(self.pick([1, 1, 2])) for line in self.walk()]
        end = [f"{self.own} += t + count", *self.pick([[], [], ["total += t"]])]
        outer, inner = self.pick([("i", "j"), ("i", "j"), ("j", "i")])
        limits = {"i": "n", "j": "m"}
        loops = self.pick([("acc.parallel_loop", "acc.loop"), ("acc.parallel_loop", "range")])
        nest = [f"for {inner} in {loops[1]}({limits[inner]}):", *indented([*start, *walks, *end])]
        body = ["total = 0.0", f"for {outer} in {loops[0]}({limits[outer]}):", *indented(nest)]
        return "\n".join(["def run(c, d, a, n, m, p):", *indented([*body, "return total"]), ""])


def indented(lines):
    return [f"    {line}" for line in lines]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_nests_agree_with_python(seed, restore_device, monkeypatch, tmp_path):
    use("multicore")
    generator, numbers = random.Random(seed), np.random.default_rng(seed)
    with_registers(monkeypatch, generator.choice(list(KNOWN_CPUS)))
    if seed % 2:
        monkeypatch.setattr(costs, "widened_cost", lambda *_: generator.choice([0, 1e3, 1e30]))
    text, dtype = Nest(generator).text(), generator.choice([np.float64, np.float32, np.int32])
    (path := tmp_path / "nest.py").write_text(text)
    exec(compile(text, path, "exec"), names := {"acc": acc})
    compiled, a = acc.jit(names["run"]), numbers.integers(0, 5, (90, 142)).astype(dtype)
    for sizes in SIZES:
        side, results = max(*sizes, 3), []
        for run in (compiled, names["run"]):
            c, d = np.ones((side, side), dtype), np.ones((side, side, side), dtype)
            results.append((run(c, d, a, *sizes), c, d))
        for ours, theirs in zip(*results, strict=True):
            np.testing.assert_array_equal(ours, theirs, err_msg=text)
