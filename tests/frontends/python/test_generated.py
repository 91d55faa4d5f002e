"""Random functions and arguments give what plain Python gives, on every kind of device.

Set PRAGMACC_TEST_SEEDS to run more. The programs keep clear of the documented differences: a
variable keeps one type, no float becomes an integer, and only integers are summed in parallel.
"""

import os
import random

import numpy as np
import pytest

INTEGERS = ["int8", "uint8", "int16", "uint32", "int32", "int64"]
FLOATS = ["float32", "float64"]
LAYOUTS = [np.ascontiguousarray, np.asfortranarray, lambda a: np.repeat(a, 2, -1)[..., ::-2]]
LOOPS = [
    "acc.parallel_loop({})",
    "acc.parallel_loop({}, gang=True, num_gangs=3)",
    "acc.kernels_loop({})",
    "acc.serial_loop({})",
    "range({})",
]


class Program:
    """`x`, `y` and `p` are only read; `u`, `v` and `q` are written. `p` and `q` are matrices."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.types = {name: self.pick(INTEGERS + FLOATS) for name in "ypvq"}
        self.types |= {"x": self.pick(INTEGERS), "u": self.pick(FLOATS)}
        self.layouts = {name: self.pick(LAYOUTS) for name in self.types}
        self.lines, self.count = ["def f(x, y, p, u, v, q, n, k):"], 0
        self.add(1, "total, most, found = np.int64(1), np.int64(-5), False")
        for _ in range(2):
            self.pick([self.loop, self.loop, self.slices])()
        self.add(1, "return total, most, found")

    def pick(self, choices):
        return self.random.choice(choices)

    def add(self, depth, line):
        self.lines.append("    " * depth + line)

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def arguments(self, seed):
        numbers = np.random.default_rng(seed)
        size = int(numbers.choice([0, 1, 7, 12, 40]))

        def array(name):
            values = numbers.normal(0, 9, (size + 6,) * (1 + (name in "pq")))
            whole = values.astype("int64") if self.types[name] in INTEGERS else values
            return self.layouts[name](whole.astype(self.types[name]))

        n, k = size + int(numbers.choice([0, 0, 0, 0, 9])), int(numbers.integers(-2, 4))
        return (*map(array, "xypuvq"), n, k)

    # Expressions. `scope` has the counters, the variables with their types, and the arrays.

    def index(self, scope):
        i, j = self.pick(scope["counters"]), self.pick(scope["counters"])
        affine = [
            i,
            i,
            f"{i} + 1",
            f"{i} - 1",
            f"{i} + k",
            f"n - 1 - {i}",
            f"{i} - {j}",
            f"-{i}",
            "k",
        ]
        others = [
            f"({i} + k) % len(x)",
            f"{i} // 2",
            f"max({i} - 2, 0)",
            f"x[{i}] % 5 - 2 * ({j} > 1) * np.int64(1)",
        ]
        return self.pick(affine + others)

    def number(self, scope, depth=2, whole=False):
        """Its text and its type."""
        if depth == 0 or self.random.random() < 0.2:
            known = {name: self.types[name] for name in scope["arrays"]} | scope["variables"]
            name = self.pick([x for x, type in known.items() if not whole or type in INTEGERS])
            if name in scope["variables"]:
                return name, known[name]
            indices = ", ".join(self.index(scope) for _ in range(1 + (name in "pq")))
            return f"{name}[{indices}]", known[name]
        (a, first), (b, second) = (self.number(scope, depth - 1, whole) for _ in range(2))
        type = np.result_type(first, second).name
        both = f"np.{type}({a})", f"np.{type}({b})"
        forms = [
            f"({a} {self.pick('+-*')} {b})",
            f"np.{self.pick(['maximum', 'minimum'])}({a}, {b})",
        ]
        forms += [f"{self.pick(['max', 'min'])}({both[0]}, {both[1]})", f"abs({a} - 3 * {b})"]
        forms += [f"({both[0]} if {self.test(scope, depth - 1)} else {both[1]})"]
        if type in INTEGERS:
            forms += [
                f"({a} {self.pick(['//', '%'])} ({b} | 1))",
                f"({a} {self.pick('&|^')} {b} >> 2)",
            ]
        else:
            forms += [f"({a} {self.pick(['/', '//', '%'])} {both[1]})", f"({both[0]} * 0.3 + {b})"]
        return self.pick(forms), type

    def test(self, scope, depth=1):
        i, order = self.pick(scope["counters"]), self.pick(["<", "<=", "==", "!=", ">", ">="])
        if depth and self.random.random() < 0.3:
            parts = (self.test(scope, depth - 1) for _ in range(2))
            return f"({self.pick([' and ', ' or ', ' and not ']).join(parts)})"
        if self.random.random() < 0.5:
            return (
                f"{i} {order} {self.pick(['0', '2', 'k', 'n - 1', self.pick(scope['counters'])])}"
            )
        return f"{self.number(scope, 0)[0]} {order} {self.number(scope, depth)[0]}"

    def cast(self, scope, type):
        return f"np.{type}({self.number(scope, whole=type in INTEGERS)[0]})"

    # Statements

    def loop(self):
        kind, i = self.pick(LOOPS), self.fresh("i")
        bounds = self.pick(["n", "n", "1, n", "n - 1, -1, -1", "abs(k), n, 3", "k, n - 3"])
        self.add(1, f"for {i} in {kind.format(bounds)}:")
        own = i if "parallel" in kind else None
        scope = {"counters": [i], "variables": {}, "arrays": "xyp" if own else "xypuvq"}
        self.block(
            2, scope | {"own": own, "reduces": "serial" not in kind, "jumps": ["continue"]}, 4
        )

    def block(self, depth, scope, count):
        scope = scope | {"variables": dict(scope["variables"])}
        simple = [self.define, self.change, self.store, self.store, self.reduce]
        for _ in range(count):
            self.pick(simple + [self.branch, self.branch, self.inner] * (depth < 4))(depth, scope)

    def define(self, depth, scope):
        text, type = self.number(scope)
        self.add(depth, f"{(name := self.fresh('t'))} = {text}")
        scope["variables"][name] = type

    def change(self, depth, scope):
        if not scope["variables"]:
            return self.define(depth, scope)
        name, type = self.pick(list(scope["variables"].items()))
        return self.add(depth, f"{name} {self.pick(['=', '+=', '-='])} {self.cast(scope, type)}")

    def store(self, depth, scope):
        name = self.pick("uvq")
        indices = [scope["own"] or self.index(scope), *[self.index(scope)] * (name == "q")]
        value = self.cast(scope, self.types[name])
        self.add(depth, f"{name}[{', '.join(indices)}] {self.pick(['=', '+='])} {value}")

    def reduce(self, depth, scope):
        if not scope["reduces"]:
            return self.store(depth, scope)
        x, test = self.cast(scope, "int64"), self.test(scope)
        forms = [f"total += {x}", f"total = {x} + total", f"most = max(most, {x})"]
        return self.add(depth, self.pick([*forms, f"if {test}: found = True"]))

    def branch(self, depth, scope):
        self.add(depth, f"if {self.test(scope)}:")
        self.block(depth + 1, scope, 1)
        if self.random.random() < 0.4:
            self.add(depth + 1, self.pick(scope["jumps"]))
        elif self.random.random() < 0.5:
            self.add(depth, "else:")
            self.block(depth + 1, scope, 1)

    def inner(self, depth, scope):
        j, i = self.fresh("j"), self.pick(scope["counters"])
        inside = scope | {"counters": [*scope["counters"], j], "jumps": ["break", "continue"]}
        if self.random.random() < 0.25:
            self.add(depth, f"{j} = 0")
            self.add(depth, f"while {j} < {self.pick(['3', i])}:")
            self.add(depth + 1, f"{j} += 1")
        else:
            self.add(depth, f"for {j} in range({self.pick(['3', i, f'{i}, n', 'k', '4, 0, -2'])}):")
        self.block(depth + 1, inside, 2)

    def slices(self):
        on_device = self.random.random() < 0.7
        if on_device:
            self.add(1, "with acc.kernels():")
        spans = self.pick([["1:-1", ":-2", "2:", "-2:0:-1"], [":", "::-1"], [":n:2", "1:n + 1:2"]])
        for _ in range(2):
            places = [f"{x}[{self.pick(spans)}]" for x in "xyuuv"]
            places += [f"q[k, {self.pick(spans)}]", f"p[{self.pick(spans)}, -1]"]
            a, b, c = (self.pick(places) for _ in range(3))
            value = self.pick([f"{a} * 2 - {b}", f"np.where({a} > {b}, {c}, 1)", a])
            self.add(1 + on_device, f"u[{self.pick(spans)}] {self.pick(['=', '+='])} {value}")
        self.add(1 + on_device, f"total += ({a} > {c}).sum() + np.int64(x[{spans[0]}].max())")


@pytest.mark.parametrize("seed", range(int(os.environ.get("PRAGMACC_TEST_SEEDS", "4"))))
def test_a_random_function(seed, agree, defined):
    program = Program(seed)
    print(text := "\n".join(program.lines), program.types)
    function = defined(text)
    for run in range(6):
        agree(function, lambda run=run: program.arguments([seed, run]), on="all")
