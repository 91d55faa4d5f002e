"""Loops of every form, tiled or not, run the iterations of Python's `range`."""

import random

import numpy as np
import pytest

import pragmacc

BITS = {"i8": 8, "i64": 64, "index": 64}
CAPACITY = 300


def visits(name, type, inclusive, clauses, constants=None):
    """A function that records each value of the loop's variable."""
    control = ("from", "to", "by")
    if constants:
        definitions = [
            f"%{n} = arith.constant {v} : {type}" for n, v in zip(control, constants, strict=True)
        ]
    else:
        cast = "arith.index_cast" if type == "index" else "arith.trunci"
        cast = "arith.bitcast" if type == "i64" else cast
        definitions = [f"%{n} = {cast} %wide_{n} : i64 to {type}" for n in control]
    widen = {"index": "arith.index_cast", "i64": "arith.bitcast"}.get(type, "arith.extsi")
    return f"""
func.func @{name}(%seen: memref<?xi64>, %count: memref<1xi64>,
                  %wide_from: i64, %wide_to: i64, %wide_by: i64) {{
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : i32
  %one = arith.constant 1 : i64
  {" ".join(definitions)}
  acc.parallel {{
    acc.loop {clauses} control(%i : {type}) = (%from : {type}) to (%to : {type})
        step (%by : {type}) {{
      %ticket = memref.atomic_rmw addi %one, %count[%c0] : (i64, memref<1xi64>) -> i64
      %place = arith.index_cast %ticket : i64 to index
      %value = {widen} %i : {type} to i64
      memref.store %value, %seen[%place] : memref<?xi64>
      acc.yield
    }} attributes {{inclusiveUpperbound = array<i1: {str(inclusive).lower()}>,
                   independent = [#acc.device_type<none>]}}
    acc.yield
  }}
  return
}}"""


def expected(first, last, step, inclusive):
    return range(first, last + inclusive * (1 if step > 0 else -1), step)


def controls(rng, bits, inclusive):
    """Short loops, most of which touch an end of their type."""
    low, high = -(1 << bits - 1), (1 << bits - 1) - 1
    while True:
        first, last = (
            min(max(rng.choice([low, 0, high]) + rng.randint(-9, 9) * rng.randint(0, 1), low), high)
            for _ in range(2)
        )
        step = rng.choice([1, 1, -1, 2, -3, 7, high, low, high // 3, low // 5])
        if not expected(first, last, step, inclusive)[CAPACITY:]:
            yield first, last, step


def run(function, control):
    seen, count = np.zeros(CAPACITY, np.int64), np.zeros(1, np.int64)
    function(seen, count, *control)
    return sorted(seen[: count[0]].tolist())


@pytest.mark.parametrize("clauses", ["gang", "gang tile({%c3 : i32})"], ids=["plain", "tiled"])
@pytest.mark.parametrize("type", BITS)
def test_loop_runs_the_iterations_of_range(type, clauses):
    rng = random.Random(type + clauses)
    cases, texts = [], []
    for inclusive in (False, True):
        source = controls(rng, BITS[type], inclusive)
        texts.append(visits(f"given_{inclusive}", type, inclusive, clauses))
        cases += [(f"given_{inclusive}", next(source), inclusive) for _ in range(150)]
        for _ in range(2):
            cases.append((f"fixed_{len(texts)}", next(source), inclusive))
            texts.append(visits(cases[-1][0], type, inclusive, clauses, cases[-1][1]))
    program = pragmacc.loads("\n".join(texts))
    for name, control, inclusive in cases:
        wanted = sorted(expected(*control, inclusive))
        assert run(getattr(program, name), control) == wanted, (name, control)
