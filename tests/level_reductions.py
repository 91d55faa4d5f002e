"""The reductions of `level_nests`, each as MLIR and as Python. Their arithmetic is exact."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

INTEGERS = ["i8", "i16", "i32", "i64"]
FLOATS = ["f32", "f64"]
COMPLEX = ["complex<f32>", "complex<f64>"]

# The types, MLIR for %z = f(%x, %y), Python for the same, the identity, and the parts it is given.
OPERATORS = [
    ("add", INTEGERS, "%z = arith.addi %x, %y : T", "x + y", 0, "small"),
    ("add", FLOATS, "%z = arith.addf %x, %y : T", "x + y", 0, "small"),
    ("add", COMPLEX, "%z = complex.add %x, %y : T", "x + y", 0, "small"),
    ("mul", INTEGERS, "%z = arith.muli %x, %y : T", "x * y", 1, "odd"),
    ("mul", FLOATS, "%z = arith.mulf %x, %y : T", "x * y", 1, "sign"),
    ("mul", COMPLEX, "%z = complex.mul %x, %y : T", "x * y", 1, "sign"),
    ("max", INTEGERS, "%z = arith.maxsi %x, %y : T", "max(x, y)", -128, "small"),
    ("max", FLOATS, "%z = arith.maxnumf %x, %y : T", "max(x, y)", -128, "small"),
    ("min", INTEGERS, "%z = arith.minsi %x, %y : T", "min(x, y)", 127, "small"),
    ("min", FLOATS, "%z = arith.minnumf %x, %y : T", "min(x, y)", 127, "small"),
    ("iand", INTEGERS, "%z = arith.andi %x, %y : T", "x & y", -1, "odd"),
    ("ior", INTEGERS, "%z = arith.ori %x, %y : T", "x | y", 0, "small"),
    ("xor", INTEGERS, "%z = arith.xori %x, %y : T", "x ^ y", 0, "small"),
    ("land", ["i1"], "%z = arith.andi %x, %y : T", "x & y", 1, "odd"),
    ("lor", ["i1"], "%z = arith.ori %x, %y : T", "x | y", 0, "small"),
    ("eqv", ["i1"], "%z = arith.cmpi eq, %x, %y : T", "~(x ^ y)", 1, "small"),
    ("neqv", ["i1"], "%z = arith.cmpi ne, %x, %y : T", "x ^ y", 0, "small"),
]
# (1 + x)(1 + y) - 1, which no operator names.
_FORMULA = "%p = arith.muli %x, %y : T %s = arith.addi %x, %y : T %z = arith.addi %p, %s : T"
CUSTOM = ("none", INTEGERS, _FORMULA, "x * y + x + y", 0, "even")
PARTS = {
    "small": (("%", 101), 50),
    "odd": (("%", 50, "*", 2), 49),
    "even": (("%", 50, "*", 2), 48),
    "sign": (("%", 2, "*", 2), 1),
}


def random_reduction(nest):
    choose = nest.random.choice
    style = "recipe" if nest.as_constructs else choose(["recipe", "copies", "accumulate"])
    if style == "recipe" and nest.random.random() < 0.25:
        return Greatest("none", "i64", "", "", -128, "small", 2, "recipe")
    name, types, *rest = choose(OPERATORS + [CUSTOM] * 3 * (style == "recipe"))
    length = 0 if style == "accumulate" else choose([0, 0, 3])
    return Reduction(name, choose(types), *rest, length, style)


@dataclass
class Reduction:
    operator: str
    element: str
    mlir: str
    python: str
    identity: int
    parts: str
    length: int  # 0 for a scalar
    style: str  # how codegen ops spell it
    dims: tuple = ()
    recipe: str = ""

    @property
    def type(self):
        return f"memref<{self.length}x{self.element}>" if self.length else f"memref<{self.element}>"

    @property
    def takes_parts_anywhere(self):
        """Otherwise it is for each vector lane."""
        return self.style == "recipe"

    @property
    def indices(self):
        return [f"%k{n}" for n in range(self.length)] or [""]

    def text(self, nest, template):
        """MLIR in which T is the element type, R the variable's, and %name is new each time."""
        stem = nest.fresh()
        start = "".join(f"%k{n} = arith.constant {n} : index " for n in range(self.length))
        text = re.sub(r"%(?=[a-z])", f"%{stem}", start + template).replace("$", "%")
        return re.sub(r"\b[TR]\b", lambda m: self.element if m[0] == "T" else self.type, text)

    def convert(self, name, source):
        """From an i64."""
        if self.element in COMPLEX:
            part = self.element[8:-1]
            real = f"{name}r = arith.sitofp {source} : i64 to {part}"
            zero = f"{name}i = arith.constant 0.0 : {part}"
            return f"{real} {zero} {name} = complex.create {name}r, {name}i : T "
        if self.element == "i64":
            return f"{name} = arith.bitcast {source} : i64 to T "
        cast = "sitofp" if self.element in FLOATS else "trunci"
        return f"{name} = arith.{cast} {source} : i64 to T "

    def wrapped(self, python):
        if self.element == "i1":
            return f"({python}) & 1"
        half = 2 ** (int(self.element[1:]) - 1) if self.element in INTEGERS else 0
        return f"(({python}) + {half}) % {2 * half} - {half}" if half else python

    def part(self, nest, value):
        """MLIR that defines %y, and Python for it."""
        steps, less = PARTS[self.parts]
        value = nest.apply(value, *steps)
        mlir = f"%wide = arith.index_cast ${value} : index to i64 "
        mlir += f"%less = arith.constant {less} : i64 %part = arith.subi %wide, %less : i64 "
        return mlir + self.convert("%y", "%part"), self.wrapped(f"{value} - {less}")

    def filled(self, variable, value):
        return "".join(f"memref.store {value}, {variable}[{k}] : R " for k in self.indices)

    def start(self, variable):
        identity = f"%identity = arith.constant {self.identity} : i64 "
        return identity + self.convert("%y", "%identity") + self.filled(variable, "%y")

    def initializer(self):
        return f"%copy = memref.alloca() : R {self.start('%copy')} acc.yield %copy : R"

    def combiner(self, into, source):
        steps = []
        for n, k in enumerate(self.indices):
            step = f"%x = memref.load INTO[K] : R %y = memref.load FROM[K] : R {self.mlir} "
            step = (step + "memref.store %z, INTO[K] : R ").replace("%", f"%e{n}")
            steps.append(step.replace("INTO", into).replace("FROM", source).replace("K", k))
        return "".join(steps)

    def declare(self, nest, value):
        mlir, python = self.part(nest, value)
        variable = nest.define(f"memref.alloca() : {self.type}", f"[{python}] * {self.length or 1}")
        nest.write(self.text(nest, mlir + self.filled(f"${variable}", "%y")))
        return variable

    def clause(self, nest, variable):
        if not self.recipe:
            self.recipe = nest.fresh()
            init = self.text(nest, self.initializer())
            combiner = self.text(nest, self.combiner("$into", "$from"))
            nest.recipes.append(
                f"acc.reduction.recipe @{self.recipe} : {self.type} reduction_operator "
                f"<{self.operator}> init {{ ^bb0(%variable: {self.type}): {init} }} combiner {{ "
                f"^bb0(%into: {self.type}, %from: {self.type}): {combiner} "
                f"acc.yield %into : {self.type} }}"
            )
        mlir = f"acc.reduction varPtr(%{variable} : {self.type}) recipe(@{self.recipe})"
        return nest.define(f"{mlir} -> {self.type}", variable)

    @contextmanager
    def around(self, nest, variable, dims):
        """The codegen ops before and after a loop. Yields what its body contributes to."""
        type, operator = self.type, f"<{self.operator}>"
        if self.style == "recipe":
            body = self.text(nest, self.initializer())
            copy = nest.define(
                f"acc.reduction_init %{variable} {operator} : {type} {{ {body} }}", variable
            )
            yield self, copy
            body = self.text(nest, self.combiner(f"${variable}", f"${copy}"))
            nest.write(
                f"acc.reduction_combine_region %{copy} into %{variable} : {type} {{ {body} }}"
            )
            return
        self.dims = ["thread_x"] if dims == ["thread_x"] else ["thread_y", "thread_x"]
        marked = f"{{acc.par_dims = #acc<par_dims[{', '.join(self.dims)}]>}}"
        copy = nest.define(
            f"memref.alloca() {marked * (self.style != 'accumulate')} : {type}", variable
        )
        nest.write(self.text(nest, self.start(f"${copy}")))
        yield self, copy
        nest.write(f"acc.reduction_combine %{copy} into %{variable} {operator} : {type}")

    def contribute(self, nest, variable, value):
        mlir, python = self.part(nest, value)
        index = nest.apply(value, "%", self.length or 1)
        place = f"${variable}[{f'${index}' * bool(self.length)}] : R"
        if self.style == "accumulate":
            mlir += f"acc.reduction_accumulate %y to ${variable} <{self.operator}> : T -> R "
            mlir += f"{{par_dims = #acc<par_dims[{', '.join(self.dims or ['thread_x'])}]>}}"
        else:
            mlir += f"%x = memref.load {place} {self.mlir} memref.store %z, {place}"
        element = f"{variable}[{index}]"
        python = f"x, y = {element}, {python}; {element} = {self.wrapped(self.python)}"
        nest.write(self.text(nest, mlir), python)

    def results(self, nest, variable):
        """Each element, as a small index."""
        for n, k in enumerate(self.indices):
            name, type = nest.fresh(), self.element
            mlir = f"%x = memref.load ${variable}[{k}] : R "
            if type in COMPLEX:
                mlir, type = mlir.replace("%x", "%both") + "%x = complex.re %both : T ", type[8:-1]
            cast = (
                "fptosi" if type in FLOATS else {"i1": "extui", "i64": "bitcast"}.get(type, "extsi")
            )
            mlir += f"%wide = arith.{cast} %x : {type} to i64 "
            mlir += f"${name} = arith.index_cast %wide : i64 to index"
            nest.write(self.text(nest, mlir), f"{name} = {variable}[{n}] % 2**64")
            yield nest.apply(name, "%", 1009)


class Greatest(Reduction):
    """The greatest pair, in dictionary order. Its combiner does not work element by element."""

    _KEEP = (
        "%a = memref.load INTO[%k0] : R %b = memref.load INTO[%k1] : R "
        "%more = arith.cmpi sgt, %y, %a : T %same = arith.cmpi eq, %y, %a : T "
        "%later = arith.cmpi sgt, %w, %b : T %tie = arith.andi %same, %later : i1 "
        "%wins = arith.ori %more, %tie : i1 "
        "scf.if %wins { memref.store %y, INTO[%k0] : R memref.store %w, INTO[%k1] : R } "
    )

    def combiner(self, into, source):
        loads = f"%y = memref.load {source}[%k0] : R %w = memref.load {source}[%k1] : R "
        return loads + self._KEEP.replace("INTO", into)

    def contribute(self, nest, variable, value):
        mlir, python = self.part(nest, value)
        mlir += f"%w = arith.index_cast ${value} : index to i64 "
        python = f"{variable}[:] = max({variable}, [{python}, {value}])"
        nest.write(self.text(nest, mlir + self._KEEP.replace("INTO", f"${variable}")), python)
