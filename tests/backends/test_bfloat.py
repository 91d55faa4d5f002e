import math
import platform

import numpy as np
from kernels import function

import pragmacc


def rounder(name, type):
    body = f"%short = arith.truncf %x : {type} to bf16\n%bits = arith.bitcast %short : bf16 to i16"
    return function(name, {"%x": type}, body, "i16", "%bits")


def test_rounds_once_to_the_nearest_even_without_an_instruction(monkeypatch):
    if platform.machine() == "x86_64":
        monkeypatch.setenv("PRAGMACC_CPU", "x86-64-v2")
    program = pragmacc.loads(rounder("single", "f32") + rounder("double", "f64"))
    step = 2.0**-7
    cases = {1 + step / 2: 1, 1 + 3 * step / 2: 1 + 2 * step, -1 - step * 0.51: -1 - step}
    cases |= {3.4e38: math.inf, -0.0: -0.0}
    close_to_a_tie = {1 + step / 2 + 1e-12: 1 + step, 1 + 3 * step / 2 - 1e-12: 1 + step}
    for convert, table in [(program.single, cases), (program.double, cases | close_to_a_tie)]:
        for x, wanted in table.items():
            assert convert(x) == np.float32(wanted).view("int32") >> 16
        assert convert(math.nan) & 0x7FC0 == 0x7FC0
