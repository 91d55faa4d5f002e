"""Atomics of each width, on memory that a thread owns, that a gang owns and that gangs share."""

import numpy as np
import pytest
from kernels import function, load, loop, region

TYPES = {
    "i8": "int8", "i16": "int16", "i64": "int64", "f16": "float16", "f32": "float32",
    "f64": "float64", "complex<f64>": "complex128",
}  # fmt: skip
GANGS, LANES = 3, 40


def update(type, variable, name, value):
    operation = {"i": f"arith.{name}i", "f": f"arith.{name}f", "c": f"complex.{name}"}[type[0]]
    return f"""acc.atomic.update {variable} : memref<{type}> {{
    ^bb0(%old: {type}):
      %new = {operation} %old, {value} : {type}
      acc.yield %new : {type}
    }}"""


def kernel(type):
    """Each thread squares the step, and adds that to its gang's copy of the step. Gangs add up."""
    cell = f"memref<{type}>"
    lane = f"""%own = memref.alloca() : {cell}
      memref.store %x, %own[] : {cell}
      {update(type, "%own", "mul", "%x")}
      %square = memref.load %own[] : {cell}
      {update(type, "%gang", "add", "%square")}"""
    body = f"""%x = memref.load %step[] : {cell}
      %gang = memref.alloca() : {cell}
      memref.store %x, %gang[] : {cell}
      {loop("%i", "%thread_x", "thread_x", lane)}
      %part = memref.load %gang[] : {cell}
      {update(type, "%sum", "add", "%part")}"""
    inputs = {"%step": cell, "%sum": cell}
    return function(
        TYPES[type], inputs, region({"block_x": GANGS, "thread_x": LANES}, inputs, body)
    )


PROGRAM = "".join(map(kernel, TYPES))


@pytest.mark.parametrize("dtype", TYPES.values())
def test_each_update_counts(dtype, device):
    total = np.array(5, dtype)
    getattr(load(PROGRAM), dtype)(np.array(-1, dtype), total)
    assert total == 5 + GANGS * (LANES - 1)
