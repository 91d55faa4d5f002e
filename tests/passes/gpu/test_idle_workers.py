"""A vector loop outside every worker loop is the first worker's, but all get its result."""

import numpy as np
import pytest
from kernels import dims, function, load, loop, region

CELL, ROW = "memref<i64>", "memref<?xi64>"
INPUTS = {"%out": ROW, "%n": "index"}
ADD = f"""%x = arith.index_cast %i : index to i64
  %old = memref.load %part[] : {CELL}
  %new = arith.addi %old, %x : i64
  memref.store %new, %part[] : {CELL}"""
BODY = f"""%zero = arith.constant 0 : i64
  %total = memref.alloca() : {CELL}
  %part = memref.alloca() {{acc.par_dims = {dims("thread_x")}}} : {CELL}
  memref.store %zero, %total[] : {CELL}
  memref.store %zero, %part[] : {CELL}
  {loop("%i", "%n", "thread_x", ADD)}
  acc.reduction_combine %part into %total <add> : {CELL}
  %sum = memref.load %total[] : {CELL}
  {loop("%i", "%n", "thread_y, thread_x", f"memref.store %sum, %out[%i] : {ROW}")}"""


@pytest.mark.parametrize("lanes", [1, 3])
def test_every_worker_has_the_total(lanes, device):
    out = np.zeros(11, int)
    load(function("f", INPUTS, region({"thread_y": 5, "thread_x": lanes}, INPUTS, BODY))).f(out, 11)
    assert (out == 55).all()
