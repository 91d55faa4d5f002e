"""Runs the vector math on arguments that are hard for it.

As a script, it prints the worst error of each function over many of them, beside the C library's
`long double` functions: `python tests/vector_math.py [ARGUMENTS OF EACH KIND]`.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np

import pragmacc
from pragmacc.backends.cpu import KNOWN_CPUS, Cpu

TYPES = {"f32": np.float32, "f64": np.float64}
BINARY = ("pow", "atan2")
NAMES = (
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "asin", "acos"),
    *("atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "cbrt", *BINARY),
)


def runnable_cpus():
    """This machine, and the lesser ones whose code it runs."""
    native = Cpu.chosen()
    lesser = [name for name in KNOWN_CPUS if KNOWN_CPUS[name].triple == native.triple]
    return ["native", *(n for n in lesser if KNOWN_CPUS[n].register_bytes < native.register_bytes)]


def statement(name):
    return f"math.{'powf' if name == 'pow' else name} {'%x, %y' if name in BINARY else '%x'}"


def function_text(symbol, body, element, lanes):
    """`body` ends in an op without its type, and may name that type as `!v`."""
    array, vector = f"memref<?x{element}>", f"vector<{lanes}x{element}>"
    access = f"{array}, vector<{lanes}xi1>, {vector}"
    *before, last = body.replace("!v", vector).split(";")
    return f"""
    func.func @{symbol}(%xs: {array}, %ys: {array}, %out: {array}) {{
      %c0 = arith.constant 0 : index
      %step = arith.constant {lanes} : index
      %all = arith.constant dense<true> : vector<{lanes}xi1>
      %zero = arith.constant dense<0.0> : {vector}
      %n = memref.dim %xs, %c0 : {array}
      scf.for %i = %c0 to %n step %step {{
        %x = vector.maskedload %xs[%i], %all, %zero : {access} into {vector}
        %y = vector.maskedload %ys[%i], %all, %zero : {access} into {vector}
        {" ".join(before)}
        %z = {last} : {vector}
        vector.maskedstore %out[%i], %all, %z : {access}
      }}
      return
    }}"""


def compile_all(bodies, cpu="native"):
    """Turns each (body, element, lanes) of a dict into a function of two arrays."""
    text = "".join(function_text(f"f{i}", *each) for i, each in enumerate(bodies.values()))
    with mock.patch.dict(os.environ, PRAGMACC_CPU=cpu):
        program = pragmacc.loads(text)

    def wrap(function, lanes):
        def run(x, y):
            padded = [np.pad(each, (0, -len(x) % lanes)) for each in (x, y)]
            out = np.empty_like(padded[0])
            function(*padded, out)
            return out[: len(x)]

        return run

    numbered = enumerate(bodies.items())
    return {key: wrap(getattr(program, f"f{i}"), lanes) for i, (key, (*_, lanes)) in numbered}


def arguments(name, dtype, count, seed=0):
    """Pairs from all binades, from ordinary ranges, and around each change of method."""
    random, info = np.random.default_rng(seed), np.finfo(dtype)
    least, greatest = np.log2(float(info.smallest_subnormal)), info.maxexp

    def binades(low, high):
        return random.choice([-1, 1], count) * np.exp2(random.uniform(low, high, count))

    def near(places):
        return random.choice(places, count) * (1 + binades(-info.nmant - 2, -3))

    def anywhere():
        edges = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 20, 2**28, np.log(2) / 2])
        ends = np.array([least, info.minexp, greatest, greatest + 1])
        ends = [*ends, *ends * np.log(2), *np.sqrt(-ends[:2] * np.log(2))]
        kinds = [binades(least, greatest), binades(-30, 45), near([*edges, *-edges]), near(ends)]
        return np.concatenate([*kinds, *(random.uniform(-n, n, count) for n in (1, 4, 30, 800))])

    with np.errstate(all="ignore"):
        x, y = anywhere(), random.permutation(anywhere())
        if name in ("sin", "cos", "tan"):
            turns = np.round(np.exp2(random.uniform(0, info.nmant - 4, 2 * count)))
            x[: count // 2] = binades(0, 42)[: count // 2]
            x[3 * count : 4 * count] = turns[:count] * (np.arccos(np.longdouble(-1)) / 2)
            x[2 * count : 3 * count] = (turns[count:] + 0.5) * (np.pi / 2)
        if name.startswith("log") and name != "log1p":
            x = abs(x)
        if name == "pow":  # Mostly results in range, to its very ends.
            x[::4], y[::4] = -abs(x[::4]), np.round(y[::4])
            x[1::2] = abs(x[1::2]).astype(dtype)
            y[1::2] = random.uniform(least - 1, greatest + 1, len(x) // 2) / np.log2(x[1::2])
        return x.astype(dtype), y.astype(dtype)


def ulps(found, exact):
    """`exact` is `long double`. Infinity counts as the number after the largest."""
    info = np.finfo(found.dtype)
    end = np.ldexp(np.longdouble(1), info.maxexp)
    found, exact = (np.clip(each.astype(np.longdouble), -end, end) for each in (found, exact))
    exponent = np.frexp(np.clip(abs(exact), info.tiny, info.max))[1]
    errors = abs(found - exact) / np.ldexp(np.longdouble(1), exponent - info.nmant - 1)
    return np.where(np.isnan(found) & np.isnan(exact), 0, np.nan_to_num(errors, nan=np.inf))


def long_library(folder):
    head = "(long double *x, long double *y, long n) { while (n--) x[n] ="
    source = "#include <math.h>\n" + "".join(
        f"void all_{name}{head} {name}l(x[n]{', y[n]' * (name in BINARY)}); }}\n" for name in NAMES
    )
    path = Path(folder, "long.so")
    command = ["gcc", "-O1", "-shared", "-fPIC", "-xc", "-", "-o", path, "-lm"]
    subprocess.run(command, input=source, text=True, check=True)
    library = ctypes.CDLL(path)

    def exact(name, x, y):
        x, y = x.astype(np.longdouble), y.astype(np.longdouble)
        library[f"all_{name}"](x.ctypes, y.ctypes, ctypes.c_long(len(x)))
        return x

    return exact


def sweep(count):
    bodies = {(name, element): (statement(name), element, 8) for name in NAMES for element in TYPES}
    compiled = {cpu: compile_all(bodies, cpu) for cpu in runnable_cpus()}
    print("| Function |", *(f"{element}, {cpu} |" for element in TYPES for cpu in compiled))
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        exact = long_library(folder)
        for name in NAMES:
            worst = []
            for element, dtype in TYPES.items():
                x, y = arguments(name, dtype, count, seed=1)
                wanted = exact(name, x, y)
                worst += [ulps(f[name, element](x, y), wanted).max() for f in compiled.values()]
            print(f"| `{name}` |", *(f"{each:.2f} |" for each in worst), flush=True)


if __name__ == "__main__":
    sweep(int(sys.argv[1]) if sys.argv[1:] else 500_000)
