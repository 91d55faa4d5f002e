"""Each kind of atomic construct on each type, from many gangs and lanes at once."""

import numpy as np
import pytest
from kernels import function, load, loop, region

TYPES = {"i1": "bool", "i8": "int8", "i32": "int32", "i64": "int64", "f16": "float16",
         "f32": "float32", "f64": "float64", "complex<f64>": "complex128"}  # fmt: skip
SIZES = (0, 1, 1003)

INTEGERS = {
    "arith.addi": np.add, "arith.subi": np.subtract, "arith.muli": np.multiply,
    "arith.andi": np.bitwise_and, "arith.ori": np.bitwise_or, "arith.xori": np.bitwise_xor,
    "arith.maxsi": np.maximum, "arith.minsi": np.minimum,
}  # fmt: skip
FLOATS = {"arith.addf": np.add, "arith.mulf": np.multiply, "arith.maxnumf": np.fmax}
UPDATES = {
    "i1": {"arith.xori": np.bitwise_xor, "arith.andi": np.bitwise_and},
    "i8": INTEGERS,
    "i32": {"arith.addi": np.add, "arith.muli": np.multiply},
    "i64": {"arith.subi": np.subtract, "arith.minsi": np.minimum},
    "f16": {"arith.addf": np.add},
    "f32": FLOATS,
    "f64": {"arith.addf": np.add, "arith.subf": np.subtract},
    "complex<f64>": {"complex.add": np.add, "complex.mul": np.multiply},
}
CASES = [(type, op) for type in UPDATES for op in UPDATES[type]]


def update(variable, type, expression):
    return f"""acc.atomic.update {variable} : memref<{type}> {{
    ^bb0(%old: {type}):
      %new = {expression} : {type}
      acc.yield %new : {type}
    }}"""


def everywhere(name, parameters, body):
    kernel = loop("%i", "%n", "block_x, thread_x", body)
    parameters = {"%n": "index", **parameters}
    return function(name, parameters, region({"block_x": 7, "thread_x": 8}, parameters, kernel))


def every_update():
    parameters, body = {}, ""
    for k, (type, op) in enumerate(CASES):
        parameters |= {f"%x{k}": f"memref<?x{type}>", f"%s{k}": f"memref<{type}>"}
        body += f"%v{k} = memref.load %x{k}[%i] : memref<?x{type}>\n"
        body += update(f"%s{k}", type, f"{op} %old, %v{k}") + "\n"
    return everywhere("update", parameters, body)


@pytest.mark.bulky
def test_updates(device):
    program = load(EVERY_UPDATE)
    for n in SIZES:
        arguments, expected = [], []
        for type, op in CASES:
            pool = {"i1": [0, 1], "complex<f64>": [1j, -1]}.get(
                type, [-1, 1, 3][: 2 + ("i" in type)]
            )
            values = np.random.default_rng(n).choice(pool, n).astype(TYPES[type])
            total = np.ones((), TYPES[type])
            expected.append(UPDATES[type][op].reduce(values, initial=1, dtype=values.dtype))
            arguments += [values, total]
        program.update(n, *arguments)
        assert dict(zip(CASES, arguments[1::2], strict=True)) == dict(
            zip(CASES, expected, strict=True)
        )


EVERY_UPDATE = every_update()


def captures(type):
    """Tickets from before and after an update, a swap, and a write that a read follows."""
    cell, row = f"memref<{type}>", f"memref<?x?x{type}>"
    add = "complex.add" if "complex" in type else "arith.addf" if "f" in type else "arith.addi"

    def read(variable):
        return f"acc.atomic.read %seen = {variable} : {cell}, {cell}, {type}\n"

    def write(variable):
        return f"acc.atomic.write {variable} = %mine : {cell}, {type}\n"

    def keep(k):
        return f"""%kept{k} = memref.load %seen[] : {cell}
        memref.store %kept{k}, %out[%c{k}, %i] : {row}"""

    name = "".join(filter(str.isalnum, type))
    cells = dict.fromkeys(["%before", "%after", "%swapped", "%last"], cell)
    return everywhere(name, {"%one": type, "%out": row, **cells}, f"""
      %seen = memref.alloca() : {cell}
      %mine = memref.load %out[%c0, %i] : {row}
      acc.atomic.capture {{ {read("%before")} {update("%before", type, f"{add} %old, %one")} }}
      {keep(0)}
      acc.atomic.capture {{ {update("%after", type, f"{add} %one, %old")} {read("%after")} }}
      {keep(1)}
      acc.atomic.capture {{ {read("%swapped")} {write("%swapped")} }}
      {keep(2)}
      {write("%last")} {read("%last")}
      {keep(3)}""")  # fmt: skip


CAPTURED = ["i32", "f64", "complex<f64>"]
CAPTURES = "".join(map(captures, CAPTURED))


@pytest.mark.parametrize("type", CAPTURED)
def test_reads_writes_and_captures(type, device):
    run = getattr(load(CAPTURES), "".join(filter(str.isalnum, type)))
    one = 1 + 1j if "complex" in type else 1
    for n in SIZES:
        numbers = [one * k for k in range(n + 1)]
        out = np.array([numbers[1:]] * 4, TYPES[type])
        before, after, swapped, last = (np.zeros((), TYPES[type]) for _ in range(4))
        run(n, one, out, before, after, swapped, last)
        assert before == after == one * n
        assert np.sort(out[0]).tolist() == numbers[:-1]
        assert np.sort(out[1]).tolist() == numbers[1:]
        assert np.sort([*out[2], swapped]).tolist() == numbers
        assert {*out[3].tolist()} <= {*numbers[1:]} and last.item() in (numbers[1:] or [0])
