"""Loads that are merged give the same values, at any alignment."""

import numpy as np
from kernels import function, load, loop, region

POINTS, SUMS = "memref<?x4xf32>", "memref<?xf32>"
WHOLE = "memref<?xi8>"
INPUTS = {"%bytes": WHOLE, "%offset": "index", "%sums": SUMS, "%n": "index"}
VIEW = f"%points = memref.view %bytes[%offset][%n] : {WHOLE} to {POINTS}\n"
BODY = f"""%x = memref.load %points[%i, %c0] : {POINTS}
  %y = memref.load %points[%i, %c1] : {POINTS}
  %z = memref.load %points[%i, %c2] : {POINTS}
  %w = memref.load %points[%i, %c3] : {POINTS}
  memref.store %x, %points[%i, %c3] : {POINTS}
  %again = memref.load %points[%i, %c3] : {POINTS}
  %xy = arith.subf %x, %y : f32
  %zw = arith.mulf %z, %w : f32
  %both = arith.mulf %xy, %zw : f32
  %sum = arith.addf %both, %again : f32
  memref.store %sum, %sums[%i] : {SUMS}"""
ALL = region({"thread_x": 8}, INPUTS, VIEW + loop("%i", "%n", "thread_x", BODY))
PROGRAM = function("f", INPUTS, ALL)


def test_at_each_offset(device):
    for skipped in range(4):
        numbers, sums = np.arange(4 * 37 + skipped, dtype="float32") % 17, np.zeros(37, "float32")
        x, y, z, w = numbers[skipped:].reshape(37, 4).T.copy()
        load(PROGRAM).f(numbers.view("int8"), 4 * skipped, sums, 37)
        assert (sums == (x - y) * z * w + x).all()
