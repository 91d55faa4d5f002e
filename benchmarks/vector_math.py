"""Times each math function in a parallel loop on one core, beside glibc's libm and libmvec."""

import argparse
import ctypes
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import machine, side_by_side

ELEMENTS, REPEATS = 1024, 8000
TYPES = {"f32": (np.float32, "float", "f"), "f64": (np.float64, "double", "")}
RANGES = {
    **dict.fromkeys(("exp", "exp2", "expm1", "sinh", "cosh", "tanh"), (-20, 20)),
    **dict.fromkeys(("log", "log2", "log10", "log1p", "acosh", "cbrt", "pow"), (1, 100)),
    **dict.fromkeys(("sin", "cos", "sin+cos", "tan", "atan", "atan2", "asinh"), (-100, 100)),
    **dict.fromkeys(("asin", "acos", "atanh"), (-0.99, 0.99)),
    **dict.fromkeys(("erf", "erfc"), (-4, 4)),
}
BINARY = ("pow", "atan2")
# gcc would merge sin and cos into a call that it cannot vectorize.
PEERS = {"libm": [], "libmvec": ["-ffast-math", "-fdisable-tree-sincos"]}

OURS = """
func.func @run(%xs: memref<?xT>, %ys: memref<?xT>, %out: memref<?xT>, %repeats: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %xs, %c0 : memref<?xT>
  acc.parallel {
    scf.for %repeat = %c0 to %repeats step %c1 {
      acc.loop vector control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
        %x = memref.load %xs[%i] : memref<?xT>
        %y = memref.load %ys[%i] : memref<?xT>
        BODY
        memref.store %z, %out[%i] : memref<?xT>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
    }
    acc.yield
  }
  return
}"""
PEER = """
#include <math.h>
__attribute__((noipa)) static void once(T *restrict x, T *restrict y, T *restrict out) {
    for (int i = 0; i < ELEMENTS; i++) out[i] = BODY;
}
void run(T *x, T *y, T *out, int repeats) { while (repeats--) once(x, y, out); }
"""


def ours(name, element):
    import pragmacc  # After `main` has set the number of cores.

    if name == "sin+cos":
        body = "%s = math.sin %x : T  %c = math.cos %x : T  %z = arith.addf %s, %c : T"
    else:
        body = f"%z = math.{name.replace('pow', 'powf')} %x{', %y' * (name in BINARY)} : T"
    return pragmacc.loads(OURS.replace("BODY", body).replace("T", element)).run


def peer(name, element, kind, folder):
    _, type, suffix = TYPES[element]
    calls = (f"{each}{suffix}(x[i]{', y[i]' * (name in BINARY)})" for each in name.split("+"))
    macros = [f"-DT={type}", f"-DELEMENTS={ELEMENTS}", f"-DBODY={'+'.join(calls)}"]
    flags = ["-O3", f"-march={os.environ.get('PRAGMACC_CPU', 'native')}", "-fPIC", *PEERS[kind]]
    flags += ["-mprefer-vector-width=512"] * (os.uname().machine == "x86_64")
    code, library = (Path(folder, f"{name}{element}{kind}.{end}") for end in ("o", "so"))
    command = ["gcc", *flags, *macros, "-c", "-xc", "-", "-o", code]
    subprocess.run(command, input=PEER, text=True, check=True, capture_output=True)
    # Linked with -ffast-math, it would flush subnormal numbers in the whole process.
    subprocess.run(["gcc", "-shared", code, "-o", library, "-lm"], check=True)
    run = ctypes.CDLL(library).run
    return lambda x, y, out, repeats: run(x.ctypes, y.ctypes, out.ctypes, repeats)


def compare(name, element, folder, rounds):
    random, dtype = np.random.default_rng(0), TYPES[element][0]
    x, y = (random.uniform(*ends, ELEMENTS).astype(dtype) for ends in (RANGES[name], (-5, 5)))
    rivals = [ours(name, element), *(peer(name, element, kind, folder) for kind in PEERS)]
    results = [np.zeros_like(x) for _ in rivals]
    runs = [partial(run, x, y, out, REPEATS) for run, out in zip(rivals, results, strict=True)]
    own, *others = side_by_side(runs, rounds)
    slack = 16 * np.finfo(dtype).eps
    for result in results:
        np.testing.assert_allclose(result, results[1], rtol=slack, atol=slack * ("+" in name))
    return [f"{own / ELEMENTS / REPEATS * 1e9:.2f}", *(f"{each / own:.1f}x" for each in others)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*", default=list(RANGES))
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    os.environ.update(ACC_DEVICE_TYPE="multicore", ACC_NUM_CORES="1")
    print(f"{machine()}: our time for an element, and how many times as long each peer takes\n")
    columns = [f"{element} {each}" for element in TYPES for each in ("ns", *PEERS)]
    print("| Function |", " | ".join(columns), "|\n| --- |" + " ---: |" * len(columns))
    with tempfile.TemporaryDirectory() as folder:
        for name in options.functions:
            cells = [cell for each in TYPES for cell in compare(name, each, folder, options.rounds)]
            print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
