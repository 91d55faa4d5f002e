"""Random gang, worker and vector nests, each written twice: as MLIR and as plain Python.

No nest has a race, and none depends on the widths of its launch, so every device must compute
exactly what the Python does. Each leaves its results in `out`, and gets `numbers[k] == k` so that
it can hide a constant from the compiler.
"""

import random
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from level_reductions import random_reduction

OUT = "memref<?xindex>"
GANGS = ["block_z", "block_y", "block_x"]
WORKER, VECTOR = "thread_y", "thread_x"
WIDTHS = {
    **{dim: [None, 1, 2, 3] for dim in GANGS},
    WORKER: [None, 1, 1, 2, 3, 5, 8, 40],
    VECTOR: [None, 1, 2, 3, 7, 32, 33, 48, 100, 2000],
}
NUMBERS = 8000
_MOST_ITERATIONS = 1500
_OPS = {"+": "addi", "*": "muli", "%": "remui", "^": "xori"}


@dataclass(frozen=True)
class Array:
    """Its `count` elements lie `stride` apart, from `start` on."""

    name: str
    type: str
    count: str
    most: int
    start: str
    stride: str


@dataclass(frozen=True)
class Scope:
    free: list  # the dimensions that a loop here may take
    taken: list
    path: str  # a number below `room` that only this iteration has
    room: int
    values: list
    arrays: list
    reductions: list  # (reduction, variable) pairs to which this code may contribute
    depth: int = 0

    def inner(self, **changes):
        lists = {"values": [*self.values], "arrays": [*self.arrays], "depth": self.depth + 1}
        return replace(self, **lists | changes)


class Nest:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.as_constructs = seed % 2 == 0
        self.recipes, self.host, self.mlir, self.python = [], [], [], []
        self.constants, self.inputs = set(), {"out": OUT}
        self.indent, self.names, self.size = 1, 0, 1
        self._program()

    def evaluate(self):
        names = {f"c{n}": n for n in self.constants} | {"out": [0] * self.size}
        exec("\n".join(["def run():", *self.python]), names)
        names["run"]()
        return names["out"]

    # Values

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def write(self, mlir, python=None):
        self.mlir.append("  " * self.indent + mlir)
        if python:
            self.python.append(" " * self.indent + python)

    def define(self, mlir, python="None"):
        name = self.fresh()
        self.write(f"%{name} = {mlir}", f"{name} = {python}")
        return name

    @contextmanager
    def block(self, opening, python, closing="}"):
        self.write(opening, python)
        self.indent += 1
        self.python.append(" " * self.indent + "pass")
        yield
        self.indent -= 1
        self.write(closing)

    def constant(self, number):
        self.constants.add(number)
        return f"c{number}"

    def hidden(self, number):
        """A number that the host has before the launch."""
        name = self.fresh()
        self.host.append(f"%{name} = memref.load %numbers[%{self.constant(number)}] : {OUT}")
        self.python.insert(0, f" {name} = {number}")
        self.inputs[name] = "index"
        return name

    def number(self, number):
        return self.random.choice([self.constant, self.hidden])(number)

    def apply(self, left, *rest):
        """`apply(a, "+", b, "*", 2)` goes from left to right."""
        for sign, right in zip(rest[::2], rest[1::2], strict=True):
            right = self.constant(right) if isinstance(right, int) else right
            mlir = f"arith.{_OPS[sign]} %{left}, %{right} : index"
            left = self.define(mlir, f"{left} {sign} {right}")
        return left

    def place(self, array, index):
        return self.apply(index, "*", array.stride, "+", array.start)

    def load(self, name, type, index):
        return self.define(f"memref.load %{name}[%{index}] : {type}", f"{name}[{index}]")

    def store(self, value, name, type, index):
        self.write(
            f"memref.store %{value}, %{name}[%{index}] : {type}", f"{name}[{index}] = {value}"
        )

    def expression(self, scope):
        value = self.random.choice(scope.values[-3:])
        other = self.random.choice(scope.values)
        if scope.arrays and self.random.random() < 0.8:
            array = self.random.choice(scope.arrays[-2:])
            index = self.apply(value, "+", self.random.randrange(50), "%", array.count)
            other = self.load(array.name, array.type, self.place(array, index))
        return self.apply(value, "*", self.random.randrange(2, 30), "+", other, "%", 1009)

    def own_part_of_out(self, scope, count=1):
        start = self.apply(scope.path, "*", count, "+", self.size)
        self.size += scope.room * count
        return start

    def count(self, scope, choices):
        """A positive number, which may differ between iterations, and the most that it is."""
        most = self.random.choice([n for n in choices if n * scope.room <= _MOST_ITERATIONS] or [1])
        if self.random.random() < 0.4:
            return self.apply(self.expression(scope), "%", most, "+", 1), most
        return self.number(most), most

    # Loops

    def levels(self, scope):
        """Some of the free dimensions, and those that are then left."""
        choices = {0: [[]], 1: [scope.free] * 4 + [[]], 2: [[WORKER]] * 3 + [scope.free, [VECTOR]]}
        dims = self.random.choice(choices[len(scope.free)])
        return dims, scope.free[scope.free.index(dims[-1]) + 1 :] if dims else scope.free

    @contextmanager
    def loop(self, scope, dims, free, count, most, reductions=()):
        """Yields the scope of its body, whose last value is the index."""
        pairs = [*scope.reductions, *reductions]
        indices, counts = [self.fresh()], [count]
        if dims and most <= 9 and self.random.random() < 0.2:
            indices, counts = [*indices, self.fresh()], [count, self.number(1)]
        with ExitStack() as stack:
            if not dims:
                opening, closing = f"scf.for %{indices[0]} = %c0 to %{count} step %c1 {{", "}"
            elif self.as_constructs:
                pairs = [(each, each.clause(self, variable)) for each, variable in pairs]
                opening, closing = _acc_loop(dims, indices, counts, pairs)
            else:
                around = [stack.enter_context(r.around(self, v, dims)) for r, v in reductions]
                pairs = [*scope.reductions, *around]
                opening, closing = _parallel_loop(dims, indices, counts)
            with self.block(opening, f"for {indices[0]} in range({count}):", closing):
                path = self.apply(scope.path, "*", most, "+", indices[0])
                yield scope.inner(
                    free=free,
                    taken=scope.taken + dims,
                    path=path,
                    room=scope.room * most,
                    values=[*scope.values, path, indices[0]],
                    reductions=pairs,
                )

    # Statements

    def statements(self, scope, least=1):
        kinds = [self.record, self.atomic, self.capture]
        if scope.depth < 6 and self.names < 260:
            kinds += [self.declare, self.branch, self.sequential]
            kinds += [self.declare, self.update, self.update, self.parallel] * len(scope.free)
            kinds += [self.reduce] * 2 * len(scope.free)
        for _ in range(self.random.randint(least, least + len(scope.free))):
            self.random.choice(kinds)(scope)
        for reduction, variable in scope.reductions:
            if reduction.takes_parts_anywhere or not scope.free:
                reduction.contribute(self, variable, self.expression(scope))
        self.record(scope)

    def record(self, scope, value=None):
        """It adds, so that code that ran twice would show."""
        value, place = value or self.expression(scope), self.own_part_of_out(scope)
        self.store(self.apply(self.load("out", OUT, place), "+", value), "out", OUT, place)

    def atomic(self, scope):
        value = self.expression(scope)
        with self.block(f"memref.generic_atomic_rmw %out[%c0] : {OUT} {{", "for _ in [0]:"):
            old, new = self.fresh(), self.fresh()
            self.write(f"^bb0(%{old}: index):")
            self.write(f"%{new} = arith.addi %{old}, %{value} : index", f"out[0] += {value}")
            self.write(f"memref.atomic_yield %{new} : index")

    def capture(self, scope):
        """One thread has the result, and all need it."""
        value, place = self.expression(scope), self.own_part_of_out(scope)
        for _ in range(2):
            mlir = f"memref.generic_atomic_rmw %out[%{place}] : {OUT} {{ ^bb0(%old: index):"
            mlir += f" %new = arith.addi %old, %{value} : index memref.atomic_yield %new : index }}"
            old = self.define(mlir, f"out[{place}]; out[{place}] += {value}")
        scope.values.append(old)

    def allocate(self, scope, type, sizes):
        operand, types = (f"(%{sizes[0]})", "index") if sizes else ("", "")
        if self.as_constructs or self.random.random() < 0.5:
            return self.define(f"memref.alloca{operand or '()'} : {type}", "{}")
        if sizes and sizes[0] not in self.inputs:
            return self.define(f"memref.alloca{operand} : {type}", "{}")
        handle, dims = f"!acc.private_type<{type}>", ", ".join(scope.taken)
        dims = self.random.choice([f"[#acc<par_dims[{dims}]>]", ""])
        name = self.fresh()
        self.prelude.append(f"%{name} = acc.privatize {operand} {dims} : ({types}) -> {handle}")
        return self.define(f"acc.private_local %{name} : ({handle}) -> {type}", "{}")

    def declare(self, scope):
        """An array of the iteration's own: on a stack, in shared or global memory, or in `out`."""
        count, most = self.count(scope, [1, 3, 9, 40, 70])
        kind = self.random.choice(["fixed", "fixed", "early", "late", "out"])
        stride = self.random.choice([1, 1, 1, 2100 // most + 1, 6200 // most + 1])
        if VECTOR in scope.taken and kind != "late" and self.threads > 300:
            stride = 1
        if kind == "out":
            name, type, start, stride = "out", OUT, self.own_part_of_out(scope, most), 1
        elif kind == "fixed":
            type, start = f"memref<{most * stride}xindex>", "c0"
            name = self.allocate(scope, type, [])
        else:
            stride = stride if kind == "early" else 1  # a GPU's heap is small
            size = self.hidden(most * stride) if kind == "early" else count
            name, type, start = self.allocate(scope, OUT, [size]), OUT, "c0"
        array = Array(name, type, count, most, start, self.constant(stride))
        self.fill(scope, array, is_set=False)
        scope.arrays.append(array)
        self.own.setdefault(scope.path, []).append(array)

    def update(self, scope):
        """Changes an array that no other iteration of a parallel loop can see."""
        arrays = [each for each in self.own.get(scope.path, []) if each in scope.arrays]
        if not arrays:
            self.declare(scope)
        else:
            self.fill(scope, self.random.choice(arrays), is_set=True)

    def fill(self, scope, array, is_set):
        others = scope.inner(arrays=[a for a in scope.arrays if a is not array], reductions=[])
        with self.loop(others, *self.levels(scope), array.count, array.most) as body:
            place = self.place(array, body.values[-1])
            if is_set:
                body.values.append(self.load(array.name, array.type, place))
            self.store(self.expression(body), array.name, array.type, place)

    def branch(self, scope):
        value = self.expression(scope)
        test = self.define(
            f"arith.cmpi ult, %{value}, %{self.constant(600)} : index", f"{value} < 600"
        )
        has_else = self.random.random() < 0.4
        with self.block(f"scf.if %{test} {{", f"if {test}:", "} else {" if has_else else "}"):
            self.statements(scope.inner())
        if has_else:
            with self.block("", "else:"):
                self.statements(scope.inner())

    def sequential(self, scope):
        with self.loop(scope, [], scope.free, *self.count(scope, [2, 3])) as body:
            self.own[body.path] = [*self.own.get(scope.path, [])]
            self.statements(body)

    def trips(self, scope):
        """Unlike a `count`, it may be zero."""
        count, most = self.count(scope, [2, 5, 9, 37, 70, 150])
        return self.apply(count, "%", most) if self.random.random() < 0.2 else count, most

    def parallel(self, scope, reductions=()):
        with self.loop(scope, *self.levels(scope), *self.trips(scope), reductions) as body:
            self.statements(body, least=0)

    def reduce(self, scope):
        reduction = random_reduction(self)
        variable = reduction.declare(self, self.expression(scope))
        self.parallel(scope, [(reduction, variable)])
        for value in reduction.results(self, variable):
            self.record(scope, value)
            scope.values.append(value)

    # The whole

    def _program(self):
        choose, self.own, self.prelude = self.random.choice, {}, []
        gangs = GANGS[-choose([1, 1, 1, 2, 3]) :]
        widths = {dim: choose(WIDTHS[dim]) for dim in [*gangs, WORKER, VECTOR]}
        if self.as_constructs and None in [widths[dim] for dim in gangs]:
            widths |= dict.fromkeys(gangs)
        self.threads = (widths[WORKER] or 4) * (widths[VECTOR] or 32)
        widths = {dim: width and self.number(width) for dim, width in widths.items()}
        scope = Scope([WORKER, VECTOR], [], self.constant(0), 1, [self.constant(1)], [], [])
        totals = [random_reduction(self) for _ in range(choose([0, 1, 1, 2]))]
        totals = [(each, each.declare(self, self.constant(7))) for each in totals]
        self.inputs |= {variable: each.type for each, variable in totals}
        before, self.mlir = self.mlir, []
        self._gang_loops(scope, gangs, totals)
        body, self.mlir = self.mlir, []
        for reduction, variable in totals:
            for value in reduction.results(self, variable):
                self.record(scope, value)
        constants = [f"%c{n} = arith.constant {n} : index" for n in sorted({*self.constants, 2, 3})]
        launch = _construct if self.as_constructs else _compute_region
        inner = self.prelude if self.as_constructs else constants + self.prelude
        region = launch(widths, self.inputs, inner + body)
        start = f"func.func @run(%out: {OUT}, %numbers: {OUT}) {{"
        lines = [*self.recipes, start, *constants, *self.host, *before, *region, *self.mlir]
        self.text = "\n".join([*lines, "return", "}"])

    def _gang_loops(self, scope, gangs, totals):
        together = len(gangs) if not self.as_constructs and self.random.random() < 0.3 else 1
        dims, rest, free = gangs[:together], gangs[together:], scope.free
        if not rest and self.random.random() < 0.3:
            threads, free = self.levels(scope)
            dims = dims + threads
        most = self.random.choice([2, 3] if rest else [1, 4, 7] if free else [7, 130])
        with self.loop(scope, dims, free, self.number(most), most, totals) as body:
            if rest:
                self._gang_loops(body, rest, [])
            else:
                self.statements(body, least=2)


def _acc_loop(dims, indices, counts, reductions):
    def listed(names):
        return f"({', '.join(f'%{n}' for n in names)} : {', '.join(['index'] * len(names))})"

    words = {WORKER: "worker", VECTOR: "vector"}
    words |= {dim: f"gang({{dim=%c{3 - n} : index}})" for n, dim in enumerate(GANGS)}
    clauses = [words[dim] for dim in dims]
    if reductions:
        names = ", ".join(f"%{variable}" for _, variable in reductions)
        clauses.append(f"reduction({names} : {', '.join(each.type for each, _ in reductions)})")
    zeros, ones = (listed([name] * len(indices)) for name in ("c0", "c1"))
    arguments = ", ".join(f"%{name} : index" for name in indices)
    control = f"control({arguments}) = {zeros} to {listed(counts)} step {ones}"
    ending = "acc.yield } attributes {independent = [#acc.device_type<none>]}"
    return f"acc.loop {' '.join(clauses)} {control} {{", ending


def _parallel_loop(dims, indices, counts):
    indices, zeros, counts, ones = (
        ", ".join(f"%{name}" for name in names)
        for names in (indices, ["c0"] * len(counts), counts, ["c1"] * len(counts))
    )
    ending = f"scf.reduce }} {{acc.par_dims = #acc<par_dims[{', '.join(dims)}]>}}"
    return f"scf.parallel ({indices}) = ({zeros}) to ({counts}) step ({ones}) {{", ending


def _construct(widths, inputs, body):
    gangs = ", ".join(f"%{widths[dim]} : index" for dim in GANGS[::-1] if widths.get(dim))
    clauses = [f"num_gangs({{{gangs}}})"] if gangs else []
    for dim, clause in ((WORKER, "num_workers"), (VECTOR, "vector_length")):
        clauses += [f"{clause}(%{widths[dim]} : index)"] if widths[dim] else []
    return [f"acc.parallel {' '.join(clauses)} {{", *body, "acc.yield", "}"]


def _compute_region(widths, inputs, body):
    """The region is isolated, so its names get a prefix that keeps them apart from the host's."""
    lines = [
        f"%{dim} = acc.par_width {f'%{width}' if width else ''} {{par_dim = #acc.par_dim<{dim}>}}"
        for dim, width in widths.items()
    ]
    launch = ", ".join(f"%{dim}_width = %{dim}" for dim in widths)
    ins = ", ".join(f"%in_{name} = %{name}" for name in inputs)
    lines.append(
        f"acc.compute_region launch({launch}) ins({ins}) : ({', '.join(inputs.values())}) {{"
    )
    lines += [line.replace("%", "%in_") for line in body]
    return [*lines, "acc.yield", '} {origin = "acc.parallel"}']
