"""Random control flow computes the same before and after promotion and structuring."""

import itertools
import random

import pytest
from evaluator import evaluate

from pragmacc.diagnostics import Report
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.dialects.verifier import verify
from pragmacc.passes.structure.branches import StructureBranches
from pragmacc.passes.structure.promote_locals import PromoteLocals

VARIABLES = ("%a", "%b", "%c")


class Graph:
    """A function of random blocks. An edge backwards uses up fuel, so that it ends."""

    def __init__(self, seed, reducible):
        self.random = random.Random(seed)
        self.size = self.random.randint(2, 9)
        self.forward = [self.targets(block) for block in range(self.size)]
        self.backward = {}
        for block in range(1, self.size):
            heads = self.dominators()[block] if reducible else range(block + 1)
            if self.forward[block] and self.random.random() < 0.4:
                self.backward[block] = self.random.choice([each for each in heads if each])
        self.arity = [0] + [self.random.randint(0, 2) for _ in range(1, self.size)]
        self.names = (f"%v{number}" for number in itertools.count())
        self.lines = []

    def targets(self, block):
        later = range(block + 1, self.size)
        if not later or (block and self.random.random() < 0.12):
            return []
        return self.random.choices(
            later, [0.6**n for n in later], k=self.random.choice([1, 2, 2, 4])
        )

    def dominators(self):
        """An unreachable block has only itself."""

        def reached(without):
            seen, pending = set(), [0]
            while pending:
                if (block := pending.pop()) not in seen and block != without:
                    seen.add(block)
                    pending += [*self.forward[block], self.backward.get(block, block)]
            return seen

        cut = [reached(None) - reached(block) | {block} for block in range(self.size)]
        return [[x for x in range(self.size) if block in cut[x]] for block in range(self.size)]

    def emit(self, text):
        self.lines.append(f"{(name := next(self.names))} = {text}")
        return name

    def test(self, values):
        x, y = self.random.choices(values, k=2)
        return self.emit(f"arith.cmpi {self.random.choice(['slt', 'sge'])}, {x}, {y} : i32")

    def statements(self, values, depth=0):
        for _ in range(self.random.randint(1, 4)):
            variable, (x, y) = self.random.choice(VARIABLES), self.random.choices(values, k=2)
            kind = self.random.choice(["load", "store", "step"] * 2 + ["if", "for"] * (depth < 2))
            if kind == "load":
                values.append(self.emit(f"memref.load {variable}[] : memref<i32>"))
            elif kind == "store":
                self.lines.append(f"memref.store {x}, {variable}[] : memref<i32>")
            elif kind == "step":
                scaled = self.emit(f"arith.muli {x}, %large : i32")
                values.append(self.emit(f"arith.addi {scaled}, {y} : i32"))
            else:
                counter = next(self.names)
                loop = f"scf.for {counter} = %zero to %three step %one : i32"
                self.lines.append((loop if kind == "for" else f"scf.if {self.test(values)}") + " {")
                self.statements(values + [counter] * (kind == "for"), depth + 1)
                self.lines.append("}")

    def edge(self, target, values):
        passed = self.random.choices(values, k=self.arity[target])
        types = ", ".join(["i32"] * len(passed))
        return f"^b{target}({', '.join(passed)} : {types})" if passed else f"^b{target}"

    def burn_fuel(self, predicate):
        fuel = self.emit("memref.load %fuel[] : memref<i32>")
        less = self.emit(f"arith.subi {fuel}, %one : i32")
        self.lines.append(f"memref.store {less}, %fuel[] : memref<i32>")
        return self.emit(f"arith.cmpi {predicate}, {fuel}, %zero : i32")

    def while_loop(self, values):
        """Its test is at the top, and its values stay in use after it."""
        carried = next(self.names)
        head, body, done = (f"^{part}{carried[1:]}" for part in ("head", "body", "done"))
        self.lines += [f"cf.br {head}({values[-1]} : i32)", f"{head}({carried}: i32):"]
        values.append(carried)
        self.statements(values, 1)
        predicate, targets = self.random.choice([("sgt", (body, done)), ("sle", (done, body))])
        self.lines += [f"cf.cond_br {self.burn_fuel(predicate)}, {', '.join(targets)}", f"{body}:"]
        inside = list(values)
        self.statements(inside, 1)
        if self.random.random() < 0.4:
            self.while_loop(inside)
        self.lines += [f"cf.br {head}({inside[-1]} : i32)", f"{done}:"]

    def leave(self, block, values):
        edges = [self.edge(target, values) for target in self.forward[block]]
        if block in self.backward:
            repeats = self.burn_fuel("sgt")
            repeats = self.emit(f"arith.andi {repeats}, {self.test(values)} : i1")
            self.lines.append(
                f"cf.cond_br {repeats}, {self.edge(self.backward[block], values)}, ^on{block}"
            )
            self.lines.append(f"^on{block}:")
        if not edges:
            results = [self.emit(f"memref.load {each}[] : memref<i32>") for each in VARIABLES]
            self.lines.append(f"return {', '.join(results)}, {values[-1]} : i32, i32, i32, i32")
        elif len(edges) == 1:
            self.lines.append(f"cf.br {edges[0]}")
        elif len(edges) == 2:
            self.lines.append(f"cf.cond_br {self.test(values)}, {edges[0]}, {edges[1]}")
        else:
            flag = self.emit(f"arith.remsi {self.random.choice(values)}, %three : i32")
            self.lines.append(
                "cf.switch {} : i32, [default: {}, -1: {}, 0: {}, 2: {}]".format(flag, *edges)
            )

    def text(self):
        for name, number in {"zero": 0, "one": 1, "three": 3, "large": 1103515245}.items():
            self.lines.append(f"%{name} = arith.constant {number} : i32")
        for variable, start in zip((*VARIABLES, "%fuel"), ("%x", "%y", "%one", "%n"), strict=True):
            self.lines.append(f"{variable} = memref.alloca() : memref<i32>")
            self.lines.append(f"memref.store {start}, {variable}[] : memref<i32>")
        defined, dominators = {}, self.dominators()
        for block in range(self.size):
            arguments = [next(self.names) for _ in range(self.arity[block])]
            if block:
                self.lines.append(f"^b{block}({', '.join(f'{each}: i32' for each in arguments)}):")
            inherited = [value for each in dominators[block] for value in defined.get(each, ())]
            values = ["%x", "%y", *inherited, *arguments]
            self.statements(values)
            if self.random.random() < 0.15:
                self.while_loop(values)
            defined[block] = values[2 + len(inherited) :]
            self.leave(block, values)
        head = "func.func @f(%x: i32, %y: i32, %n: i32) -> (i32, i32, i32, i32) {"
        return "\n".join([head, *self.lines, "}"])


def transformed(text, each_pass):
    module = parse(text, "random.mlir")
    each_pass.apply(module, Report())
    verify(module)
    return module


@pytest.mark.parametrize("each_pass", [PromoteLocals(), StructureBranches()], ids=lambda x: x.name)
@pytest.mark.parametrize("reducible", [True, False])
def test_random_graphs(each_pass, reducible):
    for seed in range(20):
        text = Graph(seed, reducible).text()
        before, after = parse(text, "random.mlir"), transformed(text, each_pass)
        for arguments in [(1, 2, 9), (-5, 77, 30), (123456, -3, 4), (0, 0, 0)]:
            assert evaluate(after, "f", *arguments) == evaluate(before, "f", *arguments), seed
        result = to_text(after)
        assert "memref." not in result, seed
        assert not (reducible and isinstance(each_pass, StructureBranches) and " cf." in result), (
            seed
        )


COUNTING = """
func.func @f(%start: i32, %bound: i32) -> (i32, i32, i32) {{
  %step = arith.constant {step} : i32
  %five = arith.constant 5 : i32
  cf.br ^head(%start, %five, %five : i32, i32, i32)
^head(%i: i32, %hash: i32, %down: i32):
  %more = arith.cmpi {predicate}, %i, %bound : i32
  cf.cond_br %more, ^body, ^done
^body:
  %scaled = arith.muli %hash, %down : i32
  %mixed = arith.addi %scaled, %i : i32
  %less = arith.subi %down, %bound : i32
  %next = arith.addi %i, %step overflow<nsw> : i32
  cf.br ^head(%next, %mixed, %less : i32, i32, i32)
^done:
  return %i, %hash, %down : i32, i32, i32
}}
"""


@pytest.mark.parametrize(
    ("predicate", "step"),
    [
        *itertools.product(["slt", "sle"], [1, 3]),
        *itertools.product(["sgt", "sge"], [-1, -4]),
        ("ult", 1),
        ("ugt", -1),
    ],
)
def test_loops_that_count(predicate, step):
    text = COUNTING.format(predicate=predicate, step=step)
    before, after = parse(text, "counting.mlir"), transformed(text, StructureBranches())
    assert "scf.for" in to_text(after)
    near_the_sign = [(2**31 - 3, -(2**31) + 2), (-(2**31) + 2, 2**31 - 3)]
    unsigned = [*near_the_sign, *itertools.product([0, 3, 9], repeat=2)]
    signed = itertools.product([-7, -1, 0, 2, 9], repeat=2)
    for arguments in unsigned if predicate[0] == "u" else signed:
        assert evaluate(after, "f", *arguments) == evaluate(before, "f", *arguments)
