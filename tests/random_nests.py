"""Random loop nests under `kernels`, each written both as MLIR and as Python.

`f(a, b, s, t, n, m)` takes two arrays of `SIZE` integers, which may overlap, two scalars in memory
and two bounds. The arrays are memrefs, or else pointers.
"""

import itertools
import random

SIZE = 256
MIDDLE = 100
ARRAY = f"memref<{SIZE}xi64, strided<[1], offset: ?>>"
OPERATORS = {"+": "addi", "-": "subi", "^": "xori", "|": "ori", "max": "maxsi", "min": "minsi"}
RELATIONS = {"<": "slt", ">": "sgt", ">=": "sge"}


class Nests:
    def __init__(self, seed, pointers=False, scalars=True):
        self.random = random.Random(seed)
        self.pointers, self.scalars = pointers, scalars
        self.names = (f"v{number}" for number in itertools.count())
        self.lines, self.source, self.indent = [], [], 1
        self.operators = {name: self.random.choice(list(OPERATORS)) for name in "stuw"}
        self.habits = {}
        for _ in range(self.random.choice([1, 1, 2, 3])):
            self.habits.clear()
            if self.random.random() < 0.3:
                self.statement([], [])
            self.loop([], [])

    def mlir(self):
        array = "!llvm.ptr" if self.pointers else ARRAY
        return "\n".join(
            [
                f"func.func @f(%a: {array}, %b: {array}, %s: memref<i64>, %t: memref<i64>,",
                "    %n: i64, %m: i64) -> i64 {",
                "%u = memref.alloca() : memref<i64>",
                "memref.store %n, %u[] : memref<i64>",
                "acc.kernels {",
                "%w = memref.alloca() : memref<i64>",
                "memref.store %m, %w[] : memref<i64>",
                *self.lines,
                "%last = memref.load %w[] : memref<i64>",
                *(["memref.store %last, %t[] : memref<i64>"] * (len(self.lines) % 2)),
                "acc.terminator\n}",
                "%result = memref.load %u[] : memref<i64>",
                "return %result : i64\n}",
            ]
        )

    def python(self):
        """It takes and answers with the values of `s` and `t`, then answers with `u`."""
        end = ["    t = w"] * (len(self.lines) % 2) + ["    return s, t, u"]
        scope = {"wrap": lambda x: (int(x) + 2**63) % 2**64 - 2**63}
        exec("\n".join(["def f(a, b, s, t, n, m):", "    u, w = n, m", *self.source, *end]), scope)
        return scope["f"]

    def both(self, mlir, python):
        self.lines.append(mlir)
        self.source.append("    " * self.indent + python)

    def value(self, mlir, python):
        name = next(self.names)
        self.both(f"%{name} = {mlir}", f"{name} = wrap({python})")
        return name

    def number(self, number):
        return self.value(f"arith.constant {number} : i64", number)

    def binary(self, symbol, x, y):
        python = f"{symbol}({x}, {y})" if symbol.isalpha() else f"{x} {symbol} {y}"
        return self.value(f"arith.{OPERATORS.get(symbol, 'muli')} %{x}, %{y} : i64", python)

    def test(self, x, y):
        relation = self.random.choice(list(RELATIONS))
        return self.value(
            f"arith.cmpi {RELATIONS[relation]}, %{x}, %{y} : i64", f"{x} {relation} {y}"
        )

    def subscript(self, array, counters):
        """An array mostly keeps the shape of its subscript, so that many loops are independent."""
        index = self.number(MIDDLE + self.random.choice([0] * 8 + [1, -1, 2, 3]))
        for depth, counter in enumerate(counters):
            fresh = self.random.choice([1, 1, 1, 2, -1, 0, 6, -6, "n", "m", "m"])
            habit = self.habits.setdefault((array, depth), fresh)
            factor = habit if self.random.random() < 0.9 else fresh
            factor = factor if isinstance(factor, str) else self.number(factor)
            index = self.binary("+", index, self.binary("*", counter, factor))
        return index

    def element(self, counters, arrays="ab"):
        array = self.random.choice(arrays)
        index, name = self.subscript(array, counters), next(self.names)
        if self.pointers:
            step = f"llvm.getelementptr %{array}[%{index}] : (!llvm.ptr, i64) -> !llvm.ptr, i64"
        else:
            step = f"arith.index_cast %{index} : i64 to index"
        self.lines.append(f"%{name} = {step}")
        return f"%{name}" if self.pointers else f"%{array}[%{name}]", f"{array}[{index}]"

    def operand(self, counters, known):
        kind = self.random.random()
        if known and kind < 0.35:
            return self.load(self.random.choice(known))
        if kind > 0.95 and self.scalars:
            return self.load(self.random.choice("stuw"))
        place, python = self.element(counters, "abb")
        if self.pointers:
            return self.value(f"llvm.load {place} : !llvm.ptr -> i64", python)
        return self.value(f"memref.load {place} : {ARRAY}", python)

    def load(self, scalar):
        return self.value(f"memref.load %{scalar}[] : memref<i64>", scalar)

    def store(self, value, scalar):
        self.both(f"memref.store %{value}, %{scalar}[] : memref<i64>", f"{scalar} = {value}")

    def open(self, mlir, python):
        self.both(mlir + " {", python + ":")
        self.indent += 1

    def close(self, mlir="}"):
        self.both(mlir, "pass")
        self.indent -= 1

    def statement(self, counters, known):
        """`known` has the scalars that this iteration has set."""
        kind = self.random.choice(["store"] * 4 + ["set", "set", "update", "update", "peak", "if"])
        x, scalar = self.operand(counters, known), self.random.choice("stuw")
        if kind == "store" or not self.scalars:
            x = self.binary("+", x, counters[-1] if counters else "n")
            place, python = self.element(counters, "aaab")
            store = f"llvm.store %{x}, {place} : i64, !llvm.ptr"
            self.both(
                store if self.pointers else f"memref.store %{x}, {place} : {ARRAY}",
                f"{python} = {x}",
            )
        elif kind == "set":
            self.store(x, scalar)
            known.append(scalar)
        elif kind == "update":
            symbol = self.random.choice([self.operators[scalar]] * 6 + ["+"])
            sides = self.random.sample([self.load(scalar), x], 2)
            self.store(self.binary(symbol, *sides), scalar)
        else:
            other = self.load(scalar) if kind == "peak" else self.number(500)
            test = self.test(*self.random.sample([other, x], 2))
            self.open(f"scf.if %{test}", f"if {test}")
            if kind == "peak":
                self.store(x, scalar)
            if kind == "if" or self.random.random() < 0.2:
                self.statement(counters, list(known))
            self.close()

    def loop(self, counters, known):
        lower = self.random.choice([self.number(0)] * 4 + [self.number(1), *counters])
        upper = self.random.choice(["n", "n", "m", "m", self.number(5), *counters[-1:]])
        stride, counter = self.random.choice([1, 1, 1, 2]), next(self.names)
        step, python = self.number(stride), f"for {counter} in range({lower}, {upper}, {stride})"
        kind = self.random.choice(["plain", "plain", "auto", "down"])
        if kind == "down":
            lower, upper, step = upper, lower, self.number(-stride)
            python = f"for {counter} in range({lower}, {upper} - 1, -{stride})"
        control = (
            f"control(%{counter} : i64) = (%{lower} : i64) to (%{upper} : i64) step (%{step} : i64)"
        )
        plain = f"scf.for %{counter} = %{lower} to %{upper} step %{step} : i64"
        self.open(plain if kind == "plain" else f"acc.loop {control}", python)
        counters, known = [*counters, counter], list(known)
        for _ in range(self.random.choice([1, 1, 2, 3])):
            if len(counters) < 3 and self.random.random() < 0.4 / len(counters):
                self.loop(counters, known)
            else:
                self.statement(counters, known)
        inclusive = " attributes {inclusiveUpperbound = array<i1: true>}" * (kind == "down")
        self.close("}" if kind == "plain" else "acc.yield\n}" + inclusive)


CALLS = [(SIZE, 4, 5), (SIZE, 5, 3), (SIZE, 0, 2), (SIZE, 3, 0), (0, 4, 4), (1, 5, 5), (7, 3, 4)]
"""How far `b` starts after `a`, then `n` and `m`."""


def memory(seed):
    """The values of both arrays, one after the other."""
    return random.Random(seed).choices(range(1000), k=2 * SIZE)
