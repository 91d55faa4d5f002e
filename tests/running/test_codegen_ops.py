"""Kernels written directly in the codegen ops: storage, widths, results and streams."""

import numpy as np
import pytest
from kernels import CONSTANTS, dims, function, load, loop, region

VECTOR, MATRIX = "memref<?xindex>", "memref<?x?xindex>"
SCALAR = "memref<index>"


def handle(type):
    return f"!acc.private_type<{type}>"


def privatize(type, over, *sizes):
    given, types = f"({', '.join(sizes)})" * bool(sizes), ", ".join(["index"] * len(sizes))
    levels = f"[{dims(over)}]" * bool(over)
    return f"%h = acc.privatize{given} {levels} : ({types}) -> {handle(type)}\n"


def local(type, seen_as=None):
    return f"%mine = acc.private_local %h : ({handle(type)}) -> {seen_as or type}\n"


def count(variable):
    return f"""acc.atomic.update {variable} : {SCALAR} {{
    ^bb0(%old: index):
      %new = arith.addi %old, %c1 : index
      acc.yield %new : index
    }}"""


def compiled(parameters, body, **results):
    return load(function("f", parameters, body, **results)).f


OUT = {"%out": MATRIX, "%n": "index", "%m": "index"}
FILL = f"""%v = arith.addi %i, %j : index
  memref.store %v, %mine[%j] : {VECTOR}"""
REVERSE = f"""%last = arith.subi %m, %c1 : index
  %k = arith.subi %last, %j : index
  %w = memref.load %mine[%k] : {VECTOR}
  memref.store %w, %out[%i, %j] : {MATRIX}"""


def scratch_rows(outer, inner, over):
    """Each row is written into private storage by one loop, and read backwards by the next."""
    row = local(VECTOR) + loop("%j", "%m", inner, FILL) + loop("%j", "%m", inner, REVERSE)
    body = privatize(VECTOR, over, "%m") + loop("%i", "%n", outer, row)
    return function("f", OUT, region({"block_x": 3, "thread_y": 2, "thread_x": 8}, OUT, body))


SCRATCH = {
    "gang": scratch_rows("block_x", "thread_y, thread_x", "block_x"),
    "worker": scratch_rows("block_x, thread_y", "thread_x", "block_x, thread_y"),
    "lane": scratch_rows(
        "block_x, thread_y, thread_x", "sequential", "block_x, thread_y, thread_x"
    ),
    "implied": scratch_rows("block_x, thread_y", "thread_x", ""),
}


@pytest.mark.parametrize("level", SCRATCH)
def test_private_storage_of_a_size_known_at_run_time(level, device):
    for n, m in [(0, 3), (3, 0), (1, 1), (53, 37), (2, 7001)]:
        out = np.zeros((n, m), int)
        load(SCRATCH[level]).f(out, n, m)
        assert (out == np.add.outer(np.arange(n), np.arange(m)[::-1])).all()


EACH_WRITES = (
    local(SCALAR)
    + f"""%v = arith.muli %i, %i : index
  memref.store %v, %mine[] : {SCALAR}"""
)
UNWRAP = f"%all = acc.unwrap_private %h : {handle(SCALAR)} to {VECTOR}\n"
COPY = f"""%w = memref.load %all[%i] : {VECTOR}
  memref.store %w, %out[%i] : {VECTOR}"""
TAKES = {"%h": handle(SCALAR), "%out": VECTOR}


def writer(over, widths):
    return privatize(SCALAR, over) + region(widths, TAKES, loop("%i", "%c6", over, EACH_WRITES))


SLICES = {
    "inside": region(
        {"thread_x": 6},
        {"%out": VECTOR},
        privatize(SCALAR, "thread_x") + loop("%i", "%c6", "thread_x", EACH_WRITES) + UNWRAP
        + loop("%i", "%c6", "sequential", COPY),
    ),
    "in_a_second_region": writer("block_x", {"block_x": 6})
    + region({"thread_x": 4}, TAKES, UNWRAP + loop("%i", "%c6", "thread_x", COPY)),
    "on_the_host": writer("thread_x", {"thread_x": 6})
    + CONSTANTS + UNWRAP + loop("%i", "%c6", "sequential", COPY),
    "of_gangs_and_threads": writer("block_x, thread_x", {"block_x": 2, "thread_x": 3})
    + CONSTANTS + UNWRAP + loop("%i", "%c6", "sequential", COPY),
    "kept_between_regions": writer("thread_x", {"thread_x": 6}) + region(
        {"thread_x": 6},
        TAKES,
        loop("%i", "%c6", "thread_x", local(SCALAR)
            + COPY.replace(f"%all[%i] : {VECTOR}", f"%mine[] : {SCALAR}")),
    ),
}  # fmt: skip


@pytest.mark.parametrize("where", SLICES)
def test_each_slice_keeps_what_its_thread_wrote(where, device):
    out = np.zeros(6, int)
    compiled({"%out": VECTOR}, SLICES[where])(out)
    assert out.tolist() == [0, 1, 4, 9, 16, 25]


OTHER_TYPE = region(
    {"block_x": 2, "thread_x": 8},
    {"%x": "memref<?xf32>", "%out": "memref<?xi32>", "%n": "index"},
    privatize("memref<f32>", "block_x, thread_x")
    + loop("%i", "%n", "block_x, thread_x", local("memref<f32>") + f"""
      %bits = acc.private_local %h : ({handle("memref<f32>")}) -> memref<1xi32>
      %v = memref.load %x[%i] : memref<?xf32>
      memref.store %v, %mine[] : memref<f32>
      %w = memref.load %bits[%c0] : memref<1xi32>
      memref.store %w, %out[%i] : memref<?xi32>"""),
)  # fmt: skip


def test_a_local_of_another_type_sees_the_same_bytes(device):
    x, out = np.linspace(-1, 1, 101, dtype="float32"), np.zeros(101, "int32")
    compiled({"%x": "memref<?xf32>", "%out": "memref<?xi32>", "%n": "index"}, OTHER_TYPE)(
        x, out, 101
    )
    assert (out == x.view("int32")).all()


COUNTERS = {"%gangs": SCALAR, "%rows": SCALAR, "%cells": SCALAR, "%n": "index", "%m": "index"}
BETWEEN = region(
    {"block_x": 5, "thread_x": 32},
    COUNTERS,
    f"acc.predicate_region {{ {count('%gangs')} }}\n"
    + loop("%i", "%n", "block_x", f"acc.predicate_region {{ {count('%rows')} }}\n"
    + loop("%j", "%m", "thread_x", count("%cells"))),
)  # fmt: skip


def test_code_between_loops_runs_once_for_each_gang_or_iteration(device):
    for n, m in [(0, 0), (1, 1), (3, 0), (13, 45)]:
        counters = [np.array(0) for _ in range(3)]
        compiled(COUNTERS, BETWEEN)(*counters, n, m)
        assert counters == [5, n, n * m]


CUBE = {"%out": "memref<?x?x?xindex>", "%l": "index", "%m": "index", "%n": "index"}
VISIT = """%old = memref.load %out[%i, %j, %k] : memref<?x?x?xindex>
  %new = arith.addi %old, %c1 : index
  memref.store %new, %out[%i, %j, %k] : memref<?x?x?xindex>"""
NEST = loop(
    "%i", "%l", "block_z", loop("%j", "%m", "block_y", loop("%k", "%n", "block_x, thread_x", VISIT))
)
ONE_LOOP = f"""scf.parallel (%i, %j, %k) = (%c0, %c0, %c0) to (%l, %m, %n) step (%c1, %c1, %c1) {{
  {VISIT}
  scf.reduce
}} {{acc.par_dims = {dims("block_y, block_x, thread_x")}}}"""
GRIDS = {
    "given": region({"block_x": 2, "block_y": 3, "block_z": 4, "thread_x": 5}, CUBE, NEST),
    "open": region(dict.fromkeys(["block_x", "block_y", "block_z", "thread_x"]), CUBE, NEST),
    "absent": region({}, CUBE, NEST),
    "one_loop": region({"block_x": 2, "block_y": 3, "thread_x": None}, CUBE, ONE_LOOP),
    "on_the_host": CONSTANTS + NEST,
}


@pytest.mark.parametrize("widths", GRIDS)
def test_each_iteration_runs_once(widths, device):
    for shape in [(0, 2, 2), (2, 2, 0), (1, 1, 1), (5, 7, 131)]:
        out = np.zeros(shape, int)
        compiled(CUBE, GRIDS[widths])(out, *shape)
        assert (out == 1).all()


RESULTS = region(
    {"block_x": 3, "thread_x": 7},
    {"%x": "f64"},
    """%both = arith.muli %block_x, %thread_x : index
    %twice = arith.addf %x, %x : f64
    acc.yield %both, %twice : index, f64""",
    results="-> (index, f64)",
).replace("%result =", "%result:2 =")


def test_a_region_reads_its_widths_and_gives_results(device):
    f = compiled({"%x": "f64"}, RESULTS, results="index, f64", returned="%result#0, %result#1")
    assert f(1.25) == (21, 2.5)


ADD = loop("%i", "%n", "block_x, thread_x", f"""
  %a = memref.load %first[%i] : {VECTOR}
  %b = memref.load %d[%i] : {VECTOR}
  %sum = arith.addi %a, %b : index
  memref.store %sum, %d[%i] : {VECTOR}""")  # fmt: skip
ADDS = {"%first": VECTOR, "%d": VECTOR, "%n": "index"}
SNAPSHOT = f"""{CONSTANTS}
  %first = acc.firstprivate_map varPtr(%x : {VECTOR}) async(%c1 : index) -> {VECTOR}
  %d = acc.copyin varPtr(%out : {VECTOR}) async(%c1 : index) -> {VECTOR}
  acc.kernel_environment dataOperands(%d : {VECTOR}) async(%c1 : index) {{
    {region({"block_x": None, "thread_x": None}, ADDS, ADD)}
  }}
  acc.copyout accPtr(%d : {VECTOR}) async(%c1 : index) to varPtr(%out : {VECTOR})
  scf.for %i = %c0 to %n step %c1 {{ memref.store %c0, %x[%i] : {VECTOR} }}
  acc.wait(%c1 : index)"""


def test_firstprivate_map_takes_the_value_when_the_kernel_is_queued(device):
    for n in (0, 1, 1001):
        x, out = np.arange(n), np.ones(n, int)
        compiled({"%x": VECTOR, "%out": VECTOR, "%n": "index"}, SNAPSHOT)(x, out, n)
        assert (out == np.arange(n) + 1).all()


def on_stream(stream):
    kernel = region({"block_x": 2}, ADDS, ADD)
    return kernel.replace("compute_region", f"compute_region stream({stream} : !gpu.async.token)")


STREAMS = f"""%one = gpu.wait async
  {on_stream("%one")}
  %two = gpu.wait async [%one]
  {on_stream("%two")}
  gpu.wait [%two]"""


def test_kernels_on_streams_run_in_order(device):
    x, out = np.arange(301), np.ones(301, int)
    compiled(ADDS, STREAMS)(x, out, 301)
    assert (out == 2 * x + 1).all()


SQUARES = """
  %c1 = arith.constant 1 : index
  %lanes = arith.constant 40 : index
  %in = acc.copyin varPtr(%x : memref<40xf32>) -> memref<40xf32>
  %new = acc.create varPtr(%y : memref<40xf32>) -> memref<40xf32>
  acc.kernel_environment dataOperands(%in, %new : memref<40xf32>, memref<40xf32>) {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %lanes, %sy = %c1, %sz = %c1) {
      %v = memref.load %in[%tx] : memref<40xf32>
      %square = arith.mulf %v, %v : f32
      memref.store %square, %new[%tx] : memref<40xf32>
      gpu.terminator
    }
  }
  acc.copyout accPtr(%new : memref<40xf32>) to varPtr(%y : memref<40xf32>)
  acc.delete accPtr(%in : memref<40xf32>)"""


def test_an_environment_around_a_gpu_launch(device):
    x, y = np.arange(40, dtype="float32"), np.zeros(40, "float32")
    compiled({"%x": "memref<40xf32>", "%y": "memref<40xf32>"}, SQUARES)(x, y)
    assert (y == x * x).all()


EACH_THREAD = region(
    {"block_x": 3, "thread_x": 5},
    {"%s": "memref<i64>"},
    f"""{privatize(SCALAR, "thread_x")}
    {loop("%i", "%c5", "thread_x", EACH_WRITES)}
    {local(SCALAR)}
    %v = memref.load %mine[] : {SCALAR}
    %w = arith.index_cast %v : index to i64
    %wide = memref.alloca() {{acc.par_dims = {dims("thread_x")}}} : memref<i64>
    %zero = arith.constant 0 : i64
    memref.store %zero, %wide[] : memref<i64>
    acc.reduction_accumulate %w to %wide <add> : i64 -> memref<i64>
      {{par_dims = {dims("thread_x")}}}
    acc.reduction_combine %wide into %s <add> : memref<i64>""",
)


def test_each_thread_brings_a_value_of_its_own(device):
    total = np.array(1)
    compiled({"%s": "memref<i64>"}, EACH_THREAD)(total)
    assert total == 1 + 3 * (0 + 1 + 4 + 9 + 16)
