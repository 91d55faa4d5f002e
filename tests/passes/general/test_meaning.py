"""Random programs print the same under mlir-runner before and after canonicalize and cse."""

import random
import shutil
from pathlib import Path

import pytest
from shell import pragmacc
from upstream import run_tool

INTEGERS = {"i1": 1, "i8": 8, "i32": 32, "i64": 64, "index": 64}
FLOATS = ("f32", "f64")
TOTAL = ("addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui")
DIVISIONS = ("divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = ("oeq", "one", "olt", "oge", "ueq", "une", "ugt", "ule", "ord", "uno")
LOWERING = (
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)


class Program:
    """A function without undefined behaviour, which prints many of the values that it computes."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.count = 0
        self.values = {type: [f"%{type}"] for type in (*INTEGERS, *FLOATS)}

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text, type):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        self.values[type].append(name)
        return name

    def constant(self, type, number=None):
        if number is None and type in FLOATS:
            number = self.random.choice(["0.0", "-0.0", "1.0", "0.1", "-2.5", "3.0e38", "1.0e-30"])
        elif number is None:
            half = 1 << INTEGERS[type] - 1
            number = self.random.choice([0, 1, -1, 2, 7, -7, half - 1, -half])
            number = (number + half) % (2 * half) - half
        return self.emit(f"arith.constant {number} : {type}", type)

    def pick(self, type):
        if self.random.random() < 0.35:
            return self.constant(type)
        return self.random.choice(self.values[type][-4:])

    def integers(self):
        type = self.random.choice(list(INTEGERS))
        op = self.random.choice(TOTAL + TOTAL[:3])
        self.emit(f"arith.{op} {self.pick(type)}, {self.pick(type)} : {type}", type)

    def partial(self):
        type = self.random.choice(["i8", "i32", "index"])
        op = self.random.choice([*DIVISIONS, "shli", "shrsi", "shrui"])
        amounts = [0, 1, 7] if op.startswith("sh") else [1, 2, 7, -3]
        x, y = self.pick(type), self.constant(type, self.random.choice(amounts))
        self.emit(f"arith.{op} {x}, {y} : {type}", type)

    def floats(self):
        type, op = self.random.choice(FLOATS), self.random.choice(["add", "sub", "mul", "div", ""])
        x, y = self.pick(type), self.pick(type)
        self.emit(f"arith.{op}f {x}, {y} : {type}" if op else f"arith.negf {x} : {type}", type)

    def comparison(self):
        type = self.random.choice(list(self.values))
        op, names = ("cmpf", FLOAT_PREDICATES) if type in FLOATS else ("cmpi", PREDICATES)
        x, y = self.pick(type), self.pick(type)
        self.emit(f"arith.{op} {self.random.choice(names)}, {x}, {y} : {type}", "i1")

    def select(self):
        type = self.random.choice(list(self.values))
        operands = ", ".join(map(self.pick, ["i1", type, type]))
        self.emit(f"arith.select {operands} : {type}", type)

    def cast(self):
        source, target = self.random.sample(list(INTEGERS), 2)
        if "index" in (source, target):
            op = self.random.choice(["index_cast", "index_castui"])
        elif self.random.random() < 0.3:
            op, target = self.random.choice(["sitofp", "uitofp"]), self.random.choice(FLOATS)
        else:
            narrows = INTEGERS[target] < INTEGERS[source]
            op = "trunci" if narrows else self.random.choice(["extsi", "extui"])
        self.emit(f"arith.{op} {self.pick(source)} : {source} to {target}", target)

    def memory(self):
        if self.random.random() < 0.4:
            self.lines.append(f"memref.store {self.pick('i32')}, %cell[] : memref<i32>")
        self.emit("memref.load %cell[] : memref<i32>", "i32")

    def show(self):
        type = self.random.choice(list(self.values))
        value = self.values[type][-1]
        if type in FLOATS:
            # A NaN's sign is not defined.
            test = self.emit(f"arith.cmpf ord, {value}, {value} : {type}", "i1")
            value = self.emit(f"arith.select {test}, {value}, %{type} : {type}", type)
        self.lines.append(f"vector.print {value} : {type}")

    def body(self, depth, arguments=(), carried=()):
        """Answers with values to hand on, which may be the `carried` ones again."""
        outer = {type: list(names) for type, names in self.values.items()}
        for name, type in arguments:
            self.values[type].append(name)
        self.statements(self.random.choice([0, 0, 2, 6]), depth + 1)
        given = [self.random.choice([self.pick("i32"), *carried]) for _ in range(2)]
        self.values = outer
        return f"{', '.join(given)} : i32, i32"

    def results(self, name):
        self.values["i32"] += [f"{name}#0", f"{name}#1"]

    def branch(self, depth):
        name, condition = self.name(), self.pick("i1")
        self.lines.append(f"{name}:2 = scf.if {condition} -> (i32, i32) {{")
        for ending in ("} else {", "}"):
            self.lines.append(f"scf.yield {self.body(depth)} {ending}")
        self.results(name)

    def loop(self, depth):
        name, i, x, y = (self.name() for _ in range(4))
        first, end, step = (self.constant("index", self.random.randint(1, n)) for n in (2, 4, 2))
        self.lines.append(
            f"{name}:2 = scf.for {i} = {first} to {end} step {step} "
            f"iter_args({x} = {self.pick('i32')}, {y} = {self.pick('i32')}) -> (i32, i32) {{"
        )
        given = self.body(depth, [(i, "index"), (x, "i32"), (y, "i32")], [x, y])
        self.lines.append(f"scf.yield {given} }}")
        self.results(name)

    def statements(self, count, depth=0):
        plain = [self.integers] * 3 + [self.show] * 3
        plain += [self.partial, self.floats, self.comparison, self.select, self.cast, self.memory]
        for _ in range(count):
            if depth < 2 and self.random.random() < 0.1:
                self.random.choice([self.branch, self.loop])(depth)
            else:
                self.random.choice(plain)()


def module(seed):
    program = Program(seed)
    program.statements(250)
    types = list(program.values)
    arguments, signature = ", ".join(f"%{type}" for type in types), ", ".join(types)
    numbers = [
        f"{seed + 3}.5" if type in FLOATS else seed * 5 % 2 if type == "i1" else 3 - 9 * seed
        for type in types
    ]
    return "\n".join(
        [
            f"func.func @compute({', '.join(f'%{type}: {type}' for type in types)}) {{",
            "%cell = memref.alloca() : memref<i32>",
            "memref.store %i32, %cell[] : memref<i32>",
            *program.lines,
            "return }",
            "func.func @main() {",
            *(f"%{t} = arith.constant {n} : {t}" for t, n in zip(types, numbers, strict=True)),
            f"call @compute({arguments}) : ({signature}) -> ()",
            "return }",
        ]
    )


def output_of(text):
    lowered = run_tool("mlir-opt-22", *LOWERING, stdin=text)
    library = Path(shutil.which("mlir-opt-22")).resolve().parents[1] / "lib"
    helpers = next(library.glob("libmlir_c_runner_utils.so*"))
    flags = "-e", "main", "--entry-point-result=void", f"--shared-libs={helpers}"
    return run_tool("mlir-runner-22", *flags, stdin=lowered)


@pytest.mark.parametrize("seed", range(4))
def test_same_output(seed):
    text = module(seed)
    expected = output_of(text)
    assert expected.count("\n") > 30
    for form in (text, run_tool("mlir-opt-22", "--convert-scf-to-cf", stdin=text)):
        outcome = pragmacc("opt", "--cse", "--canonicalize", "--cse", stdin=form)
        assert outcome.status == 0, outcome.err
        assert outcome.out.count("\n") < form.count("\n")
        assert output_of(outcome.out) == expected
