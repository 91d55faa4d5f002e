"""The ways in which a front end other than ours may put the codegen ops together."""

import numpy as np
import pytest
from kernels import CONSTANTS, dims, function, load, loop, region

ROW, CELL = "memref<?xindex>", "memref<index>"
TAKES = {"%x": ROW, "%out": ROW, "%total": "memref<i64>", "%n": "index"}
BOTH = "block_x, thread_x"
WIDTHS = {"block_x": 3, "thread_x": 8}
IDIOMS = {}
"""For each name a body, and what it leaves in %out and adds to %total, given %x."""


def kernel(body, widths=WIDTHS, **more):
    return region(widths, TAKES | {f"%{name}": type for name, type in more.items()}, body)


def idiom(name, body, out=lambda x: 0, total=lambda x: 0):
    IDIOMS[name] = function(name, TAKES, CONSTANTS + body), out, total


def add_to_total(value):
    return f"""{value}.wide = arith.index_cast {value} : index to i64
    acc.atomic.update %total : memref<i64> {{
    ^bb0(%old: i64):
      %new = arith.addi %old, {value}.wide : i64
      acc.yield %new : i64
    }}\n"""


def bump(variable, type, at, by):
    return f"""%was = memref.load {variable}[{at}] : {type}
    %is = arith.addi %was, {by} : index
    memref.store %is, {variable}[{at}] : {type}\n"""


X = f"%v = memref.load %x[%i] : {ROW}\n"
WIDE = X + "%w = arith.index_cast %v : index to i64\n"
ZERO = "%zero = arith.constant 0 : i64\n"

idiom("gang_redundant", kernel(add_to_total("%c1")), total=lambda x: 3)
idiom(
    "redundant_vector_loop",
    kernel(loop("%i", "%n", "thread_x", X + add_to_total("%v"))),
    total=lambda x: 3 * x.sum(),
)
idiom(
    "widths_out_of_range",
    kernel(loop("%i", "%n", BOTH, X + bump("%out", ROW, "%i", "%v")),
           {"block_x": 0, "thread_x": 5000, "thread_z": 2, "sequential": 1}),
    out=lambda x: x,
)  # fmt: skip
idiom(
    "from_below_zero_in_steps",
    kernel(f"""%low = arith.constant -5 : index
      scf.parallel (%i) = (%low) to (%n) step (%c3) {{ {add_to_total("%i")} }}
      {{acc.par_dims = {dims(BOTH)}}}"""),
    total=lambda x: sum(range(-5, len(x), 3)),
)

HISTOGRAM = "memref<4xindex>"
COUNT = X + "%bin = arith.andi %v, %c3 : index\n" + bump("%p", HISTOGRAM, "%bin", "%c1")
idiom(
    "init_and_combine_an_array",
    f"%bins = memref.alloca() : {HISTOGRAM}\n"
    + f"scf.for %k = %c0 to %c4 step %c1 {{ memref.store %c1, %bins[%k] : {HISTOGRAM} }}\n"
    + kernel(f"""%p = acc.reduction_init %bins <add> : {HISTOGRAM} {{
        %copy = memref.alloca() : {HISTOGRAM}
        scf.for %k = %c0 to %c4 step %c1 {{ memref.store %c0, %copy[%k] : {HISTOGRAM} }}
        acc.yield %copy : {HISTOGRAM}
      }}
      {loop("%i", "%n", BOTH, COUNT)}
      acc.reduction_combine %p into %bins <add> : {HISTOGRAM}""", bins=HISTOGRAM)
    + f"\n%odd = memref.load %bins[%c1] : {HISTOGRAM}\n" + add_to_total("%odd"),
    total=lambda x: 1 + (x % 4 == 1).sum(),
)  # fmt: skip

PARTIAL = "!acc.private_type<memref<i64>>"
for over in ("block_x", BOTH):
    idiom(
        f"accumulate_into_private_{len(over.split())}",
        kernel(f"""{ZERO}
          %h = acc.privatize [{dims(over)}] : () -> {PARTIAL}
          %p = acc.private_local %h : ({PARTIAL}) -> memref<i64>
          acc.predicate_region {{ memref.store %zero, %p[] : memref<i64> }}
          {loop("%i", "%n", BOTH, WIDE + f'''
            acc.reduction_accumulate %w to %p <add> : i64 -> memref<i64>
            {{par_dims = {dims("thread_x")}}}''')}
          acc.predicate_region {{
            acc.reduction_combine %p into %total <add> : memref<i64> {{acc.par_dims = {dims(BOTH)}}}
          }}"""),
        total=lambda x: x.sum(),
    )  # fmt: skip

idiom(
    "accumulate_through_a_pointer",
    kernel(f"""{ZERO}
      %one = arith.constant 1 : i64
      %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
      llvm.store %zero, %p : i64, !llvm.ptr
      {loop("%i", "%n", BOTH, WIDE + f'''acc.reduction_accumulate %w to %p <add> : i64 -> !llvm.ptr
        {{par_dims = {dims("thread_x")}}}''')}
      %sum = llvm.load %p : !llvm.ptr -> i64
      %narrow = arith.index_cast %sum : i64 to index
      {add_to_total("%narrow")}"""),
    total=lambda x: x.sum(),
)  # fmt: skip

KEEP = f"%v = memref.load %mine[%i] : {ROW}\n" + bump("%out", ROW, "%i", "%v")
COPIES = f"!acc.private_type<{ROW}>"
idiom(
    "firstprivate_array",
    f"""%first = acc.firstprivate_map varPtr(%x : {ROW}) -> {ROW}
    %h = acc.privatize(%n) [{dims("block_x")}] : (index) -> {COPIES}\n"""
    + kernel(f"""%mine = acc.private_local %h : ({COPIES}) -> {ROW}
      acc.predicate_region {{ memref.copy %first, %mine : {ROW} to {ROW} }}
      {loop("%i", "%n", "thread_x", bump("%mine", ROW, "%i", "%c1"))}
      {loop("%i", "%n", BOTH, KEEP)}""",
      first=ROW, h=COPIES),
    out=lambda x: x + 1,
)  # fmt: skip

SQUARE = "memref<?x?xindex>"
idiom(
    "private_matrix_as_a_pointer",
    kernel(f"%h = acc.privatize(%c2, %n) : (index, index) -> !acc.private_type<{SQUARE}>\n"
      + loop("%i", "%n", BOTH, X + f"""
        %mine = acc.private_local %h : (!acc.private_type<{SQUARE}>) -> {SQUARE}
        %raw = acc.private_local %h : (!acc.private_type<{SQUARE}>) -> !llvm.ptr
        memref.store %v, %mine[%c1, %c0] : {SQUARE}
        %row = arith.index_cast %n : index to i64
        %at = llvm.getelementptr %raw[%row] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %seen = llvm.load %at : !llvm.ptr -> i64
        %u = arith.index_cast %seen : i64 to index
        memref.store %u, %out[%i] : {ROW}""")),
    out=lambda x: x,
)  # fmt: skip

GAPS = "memref<2x3xindex, strided<[?, -2], offset: ?>>"
TALLY = f"%v = memref.load %mine[%r, %k] : {GAPS}\n" + add_to_total("%v")
idiom(
    "private_storage_with_gaps",
    kernel(f"""%h = acc.privatize [{dims("block_x")}] : () -> !acc.private_type<{GAPS}>
      %mine = acc.private_local %h : (!acc.private_type<{GAPS}>) -> {GAPS}
      scf.for %r = %c0 to %c2 step %c1 {{
        {loop("%k", "%c3", "thread_x", f"memref.store %r, %mine[%r, %k] : {GAPS}")}
      }}
      scf.for %r = %c0 to %c2 step %c1 {{
        {loop("%k", "%c3", "thread_x", TALLY)}
      }}""", {"block_x": 50, "thread_x": 2}),
    total=lambda x: 50 * 3,
)  # fmt: skip

idiom(
    "branches_between_loops",
    kernel(f"""%few = arith.cmpi slt, %n, %c2 : index
      scf.execute_region {{
      cf.cond_br %few, ^end, ^many
    ^many:
      {loop("%i", "%n", BOTH, X + bump("%out", ROW, "%i", "%v"))}
      cf.br ^end
    ^end:
      scf.yield
      }}"""),
    out=lambda x: x * (len(x) > 1),
)

idiom(
    "results_of_a_reduction_in_a_loop",
    "%last = scf.for %t = %c0 to %c3 step %c1 iter_args(%carry = %c1) -> index {\n"
    + region({"thread_x": 8}, {"%x": ROW, "%n": "index", "%carry": "index"}, f"""
      %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%carry) -> index {{
        {X}
        scf.reduce(%v : index) {{
        ^bb0(%a: index, %b: index):
          %c = arith.addi %a, %b : index
          scf.reduce.return %c : index
        }}
      }} {{acc.par_dims = {dims("thread_x")}}}
      acc.yield %sum : index""", results="-> index")
    + "\nscf.yield %result : index }\n" + add_to_total("%last"),
    total=lambda x: 1 + 3 * x.sum(),
)  # fmt: skip

ADD = kernel(loop("%i", "%n", BOTH, X + bump("%out", ROW, "%i", "%v")))
idiom(
    "every_form_of_async_and_wait",
    f"""acc.kernel_environment async {{ {ADD} }}
    acc.kernel_environment async(%c2 : index) wait {{ {ADD} }}
    acc.kernel_environment wait_devnum(%c0 : index) wait(%c2 : index) {{ {ADD} }}""",
    out=lambda x: 3 * x,
)

PROGRAM = "".join(text for text, _, _ in IDIOMS.values())


@pytest.mark.parametrize("name", IDIOMS)
def test_idiom(name, device):
    _, wanted_out, wanted_total = IDIOMS[name]
    for n in (0, 1, 37, 301):
        x, out, total = np.arange(n) * 3 + 1, np.zeros(n, int), np.array(7)
        getattr(load(PROGRAM), name)(x, out, total, n)
        assert (out == wanted_out(x)).all()
        assert total == 7 + wanted_total(x)
        assert (x == np.arange(n) * 3 + 1).all()
