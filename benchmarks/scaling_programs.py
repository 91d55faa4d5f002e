"""Programs of any size for scaling.py. A unit of each has work for as many passes as it can."""

ARRAY = "memref<?xf64>"
ARGUMENTS = f"%a: {ARRAY}, %b: {ARRAY}, %total: memref<f64>, %n: index, %x: f64, %large: i1"
CONSTANTS = """\
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c8 = arith.constant 8 : index
%queue = arith.constant 1 : i32
"""
EVERY_DEVICE = "[#acc.device_type<none>]"

RECIPES = """\
acc.private.recipe @scratch : memref<f64> init {
^bb0(%original: memref<f64>):
  %0 = memref.alloca() : memref<f64>
  acc.yield %0 : memref<f64>
}
acc.reduction.recipe @sum : memref<f64> reduction_operator <add> init {
^bb0(%original: memref<f64>):
  %zero = arith.constant 0.0 : f64
  %0 = memref.alloca() : memref<f64>
  memref.store %zero, %0[] : memref<f64>
  acc.yield %0 : memref<f64>
} combiner {
^bb0(%into: memref<f64>, %from: memref<f64>):
  %0 = memref.load %into[] : memref<f64>
  %1 = memref.load %from[] : memref<f64>
  %2 = arith.addf %0, %1 : f64
  memref.store %2, %into[] : memref<f64>
  acc.yield %into : memref<f64>
}
"""

# In the templates below, `_N` becomes the number of the unit and `_M` that of the next.
SYMBOLS = """\
memref.global @gain_N : memref<f64> = dense<2.0>
acc.routine @directive_N func(@bound_N) bind(@helper_N) seq
func.func private @bound_N(f64) -> f64
  attributes {acc.routine_info = #acc.routine_info<[@directive_N]>}
func.func private @helper_N(%x: f64) -> f64 {
  %gain = memref.get_global @gain_N : memref<f64>
  %0 = memref.load %gain[] : memref<f64>
  %1 = arith.mulf %0, %x : f64
  return %1 : f64
}
"""

CONSTRUCTS = f"""\
%two_N = arith.addi %c1, %c1 : index
%t_N = memref.alloca() : memref<f64>
%d_N = acc.copyin varPtr(%a : {ARRAY}) -> {ARRAY}
acc.data dataOperands(%d_N : {ARRAY}) {{
  acc.parallel if(%large) {{
    %p = acc.private varPtr(%t_N : memref<f64>) recipe(@scratch) -> memref<f64>
    %r = acc.reduction varPtr(%total : memref<f64>) recipe(@sum) -> memref<f64>
    acc.loop gang vector private(%p : memref<f64>) reduction(%r : memref<f64>)
        control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {{
      %0 = memref.load %a[%i] : {ARRAY}
      %1 = func.call @bound_N(%0) : (f64) -> f64
      memref.store %1, %p[] : memref<f64>
      %2 = memref.load %p[] : memref<f64>
      %3 = memref.load %r[] : memref<f64>
      %4 = arith.addf %2, %3 : f64
      memref.store %4, %r[] : memref<f64>
      acc.yield
    }} attributes {{independent = {EVERY_DEVICE}}}
    acc.yield
  }}
  acc.kernels async(%queue : i32) {{
    acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%two_N : index) {{
      %0 = memref.load %a[%i] : {ARRAY}
      memref.store %0, %b[%i] : {ARRAY}
      acc.yield
    }} attributes {{auto_ = {EVERY_DEVICE}}}
    acc.terminator
  }}
  acc.wait
  acc.serial {{
    acc.loop tile({{%c8 : index}})
        control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {{
      memref.store %x, %b[%i] : {ARRAY}
      acc.yield
    }} attributes {{independent = {EVERY_DEVICE}}}
    acc.yield
  }}
  acc.terminator
}}
acc.delete accPtr(%d_N : {ARRAY}) {{dataClause = #acc<data_clause acc_copyin>}}
"""

STATEMENTS = (
    f"""\
%t_N = memref.alloca() : memref<f64>
%0_N = memref.load %a[%i] : {ARRAY}
%1_N = func.call @bound_N(%0_N) : (f64) -> f64
memref.store %1_N, %t_N[] : memref<f64>
%less_N = arith.cmpf olt, %1_N, %x : f64
scf.if %less_N {{
  memref.store %x, %t_N[] : memref<f64>
}}
acc.loop control(%j : index) = (%c0 : index) to (%c8 : index) step (%c1 : index) {{
  %old = memref.load %t_N[] : memref<f64>
  %new = arith.mulf %old, %x : f64
  memref.store %new, %t_N[] : memref<f64>
  acc.yield
}} attributes {{seq = {EVERY_DEVICE}}}
%2_N = memref.load %t_N[] : memref<f64>
memref.store %2_N, %a[%i] : {ARRAY}
""".replace("%0_", "%u_")
    .replace("%1_", "%v_")
    .replace("%2_", "%w_")
)

NESTS = f"""\
%start_N = memref.load %total[] : memref<f64>
scf.for %i = %c0 to %n step %c1 {{
  %0 = memref.load %a[%i] : {ARRAY}
  %1 = func.call @bound_N(%0) : (f64) -> f64
  %2 = arith.addf %1, %start_N : f64
  memref.store %2, %b[%i] : {ARRAY}
}}
%sum_N = scf.for %i = %c0 to %n step %c1 iter_args(%s = %x) -> f64 {{
  %0 = memref.load %b[%i] : {ARRAY}
  %1 = arith.addf %s, %0 : f64
  scf.yield %1 : f64
}}
memref.store %sum_N, %total[] : memref<f64>
"""

BRANCH = """\
cf.cond_br %large, ^work_N, ^step_M
^work_N:
UNIT
cf.br ^step_M
^step_M:
"""


def _units(template, count):
    return [template.replace("_N", f"_{n}").replace("_M", f"_{n + 1}") for n in range(count)]


def _module(count, bodies):
    functions = (
        f"func.func @f{n}({ARGUMENTS}) {{\n{CONSTANTS}{body}return\n}}\n"
        for n, body in enumerate(bodies)
    )
    return "".join([RECIPES, *_units(SYMBOLS, count), *functions])


def many_functions(count):
    return _module(count, _units(CONSTRUCTS, count))


def one_long_function(count):
    return _module(count, ["".join(_units(CONSTRUCTS, count))])


def many_blocks(count):
    return _module(count, ["".join(_units(BRANCH.replace("UNIT", CONSTRUCTS), count))])


def one_long_kernel(count):
    body = f"""\
acc.parallel {{
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {{
    {"".join(_units(STATEMENTS, count))}
    acc.yield
  }} attributes {{independent = {EVERY_DEVICE}}}
  acc.yield
}}
"""
    return _module(count, [body])


def many_nests(count):
    return _module(count, [f"acc.kernels {{\n{''.join(_units(NESTS, count))}acc.terminator\n}}\n"])


SHAPES = (many_functions, one_long_function, many_blocks, one_long_kernel, many_nests)
