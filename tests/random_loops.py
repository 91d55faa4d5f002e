"""Random independent loops, each written twice: as MLIR and as plain Python.

Iteration (i, j) reads `a` anywhere, and writes only its own places of `out`. All numbers are small
integers, so the two agree exactly whatever the element type.
"""

from contextlib import contextmanager
from itertools import count

SIZE = 4096
OUTPUTS = 3
PRIVATE = 5
ARRAY = "memref<?x{}>"


class Program:
    def __init__(self, random, name, element):
        self.random, self.name, self.element = random, name, element
        self.array = ARRAY.format(element)
        self.mlir, self.python, self.depth = [], [], 1
        self.numbers = count()
        self.indices, self.variables = [], []
        self.build()

    def line(self, mlir=None, python=None):
        if mlir:
            self.mlir.append(mlir)
        if python:
            self.python.append("    " * self.depth + python)

    def define(self, mlir, python):
        name = f"v{next(self.numbers)}"
        self.line(f"%{name} = {mlir}", f"{name} = {python}")
        return name

    def constant(self, number):
        return self.define(f"arith.constant {number} : index", str(number))

    def apply(self, op, x, y):
        x, y = (self.constant(each) if isinstance(each, int) else each for each in (x, y))
        forms = {"addi": "{} + {}", "subi": "{} - {}", "muli": "{} * {}", "andi": "{} & {}"}
        forms |= {"xori": "{} ^ {}", "minsi": "min({}, {})", "maxsi": "max({}, {})"}
        forms |= {"remui": "{} % {}", "divui": "{} // {}"}
        return self.define(f"arith.{op} %{x}, %{y} : index", forms[op].format(x, y))

    @contextmanager
    def block(self, mlir, python, end="}"):
        self.line(mlir, python)
        self.depth += 1
        self.line(python="pass")
        indices, variables = list(self.indices), list(self.variables)
        yield
        self.indices, self.variables = indices, variables
        self.depth -= 1
        self.line(end)

    def load(self, array, type, place):
        value = self.define(f"memref.load %{array}[%{place}] : {type}", f"int({array}[{place}])")
        if self.element[0] == "f":
            value = self.define(f"arith.fptosi %{value} : {self.element} to i32", value)
        narrow = "i32" if self.element[0] == "f" else self.element
        return self.define(f"arith.index_cast %{value} : {narrow} to index", value)

    def store(self, value, array, type, place):
        value = self.apply("andi", value, 63)
        narrow = "i32" if self.element[0] == "f" else self.element
        value = self.define(f"arith.index_cast %{value} : index to {narrow}", value)
        if self.element[0] == "f":
            value = self.define(f"arith.sitofp %{value} : i32 to {self.element}", value)
        self.line(
            f"memref.store %{value}, %{array}[%{place}] : {type}", f"{array}[{place}] = {value}"
        )

    def get(self, variable):
        return self.define(f"memref.load %{variable}[] : memref<index>", variable)

    def put(self, variable, value):
        self.line(f"memref.store %{value}, %{variable}[] : memref<index>", f"{variable} = {value}")

    def variable(self, value):
        name = self.define("memref.alloca() : memref<index>", "0")
        self.put(name, value)
        return name

    def place(self):
        """An index into `a`: uniform, contiguous, reversed, strided or arbitrary."""
        index, other = self.random.choice(self.indices), self.random.choice(self.indices)
        match self.random.randrange(6):
            case 0 | 1:
                return self.apply(
                    "addi", index, self.apply("muli", other, self.random.choice([0, 1, 9]))
                )
            case 2:
                return self.apply("subi", SIZE - 1, index)
            case 3:
                return self.apply("muli", index, 3)
            case 4:
                return self.constant(self.random.randrange(SIZE))
        return self.value(1)

    def value(self, depth=2):
        """Between 0 and 255."""
        choice = self.random.randrange(8 if depth else 3)
        if choice == 0:
            return self.apply("andi", self.random.choice(self.indices), 255)
        if choice in (1, 2):
            return self.get(self.random.choice(self.variables))
        if choice in (3, 4):
            return self.load("a", self.array, self.place())
        if choice == 5 and self.has_private:
            return self.load("scratch", self.private, self.slot())
        op = self.random.choice(["addi", "subi", "muli", "xori", "minsi", "maxsi", "divui"])
        x, y = self.value(depth - 1), self.value(depth - 1)
        return self.apply("andi", self.apply(op, x, self.apply("addi", y, 1)), 255)

    def slot(self):
        if self.random.random() < 0.5:
            return self.constant(self.random.randrange(PRIVATE))
        return self.apply("remui", self.value(0), PRIVATE)

    def less(self, x, y):
        return self.define(f"arith.cmpi slt, %{x}, %{y} : index", f"{x} < {y}")

    def statements(self, depth):
        kinds = [self.assign, self.assign, self.output, self.output, self.reduce, self.count]
        kinds += [self.branch, self.branch, self.counted, self.counted, self.repeat] * (depth > 0)
        for _ in range(self.random.randint(1, 3)):
            self.random.choice(kinds)(depth - 1)

    def assign(self, _):
        if self.has_private and self.random.random() < 0.4:
            self.store(self.value(), "scratch", self.private, self.slot())
        else:
            self.put(self.random.choice(self.variables), self.value())

    def output(self, _):
        self.store(self.value(), "out", self.array, self.random.choice(self.places))

    def reduce(self, _):
        name, op = self.random.choice([("total", "addi"), ("most", "maxsi")])
        old = self.define(f"memref.load %{name}[] : memref<index>", f"{name}[()]")
        new = self.apply(op, old, self.value())
        self.line(f"memref.store %{new}, %{name}[] : memref<index>", f"{name}[()] = {new}")

    def count(self, _):
        if self.random.random() < 0.3:
            bin, amount = self.apply("andi", self.value(), 7), self.value(0)
            amount = self.define(f"arith.index_cast %{amount} : index to i64", amount)
            update = (
                f"memref.atomic_rmw addi %{amount}, %bins[%{bin}] : (i64, memref<8xi64>) -> i64"
            )
            self.line(update, f"bins[{bin}] += {amount}")

    def branch(self, depth):
        test = self.less(self.value(1), self.value(1))
        has_else = self.random.random() < 0.5
        with self.block(f"scf.if %{test} {{", f"if {test}:", "} else {" if has_else else "}"):
            self.statements(depth)
        if has_else:
            with self.block(None, "else:"):
                self.statements(depth)

    def counted(self, depth):
        index = self.random.choice(self.indices)
        small = [self.constant(0), self.constant(6), self.apply("andi", self.value(1), 7)]
        lower, upper = self.random.choice(small), self.random.choice(small)
        if self.random.random() < 0.3:
            lower, upper = index, self.apply("addi", index, 3)
        step, k = self.constant(self.random.choice([1, 1, 2])), f"k{next(self.numbers)}"
        header = f"scf.for %{k} = %{lower} to %{upper} step %{step} {{"
        with self.block(header, f"for {k} in range({lower}, {upper}, {step}):"):
            self.indices.append(k)
            self.statements(depth)

    def repeat(self, depth):
        left = self.variable(self.apply("andi", self.value(1), 7))
        with self.block("scf.while : () -> () {", "while True:", "scf.yield }"):
            test = self.less(self.constant(0), self.get(left))
            self.line(f"scf.condition(%{test}) }} do {{", f"if not {test}: break")
            self.put(left, self.apply("subi", self.get(left), 1))
            self.statements(depth)

    def loop(self, index, end):
        zero, one = self.constant(0), self.constant(1)
        bounds = f"(%{zero} : index) to (%{end} : index) step (%{one} : index)"
        control = f"control(%{index} : index) = {bounds}"
        return self.block(f"acc.loop {control} {{", f"for {index} in range({end}):", "acc.yield }")

    def build(self):
        arrays = f"%a: {self.array}, %out: {self.array}, %bins: memref<8xi64>"
        scalars = "%total: memref<index>, %most: memref<index>, %rows: index, %columns: index"
        self.line(f"func.func @{self.name}({arrays}, {scalars}) {{ acc.parallel {{")
        self.python.append("def run(a, out, bins, total, most, rows, columns):")
        self.has_private, self.private = (
            self.random.random() < 0.4,
            f"memref<{PRIVATE}x{self.element}>",
        )
        with self.loop("i", "rows"), self.loop("j", "columns"):
            self.indices = ["i", "j", "j"]
            self.variables = [self.variable(self.apply("andi", each, 255)) for each in "ij"]
            cells = self.apply("muli", "rows", "columns")
            own = self.apply("addi", self.apply("muli", "i", "columns"), "j")
            across = self.apply("addi", self.apply("muli", "j", "rows"), "i")
            backwards = self.apply("subi", self.apply("subi", self.apply("muli", cells, 3), 1), own)
            self.places = [own, self.apply("addi", cells, across), backwards]
            if self.has_private:
                self.line(
                    f"%scratch = memref.alloca() : {self.private}", f"scratch = [0] * {PRIVATE}"
                )
                for slot in range(PRIVATE):
                    self.store(
                        self.apply("addi", "j", slot), "scratch", self.private, self.constant(slot)
                    )
            self.statements(3)
            self.store(self.get(self.variables[0]), "out", self.array, own)
        self.line("acc.yield } return }")

    def in_python(self):
        names = {}
        exec("\n".join(self.python), names)
        return names["run"]
