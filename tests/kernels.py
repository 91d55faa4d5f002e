"""Pieces of MLIR text, from which tests put whole programs together."""

import re
from functools import cache
from itertools import count

import pragmacc

_numbers = count()

CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(8))

load = cache(pragmacc.loads)
"""One compilation for each device, however many tests use the program."""


def dims(names):
    return f"#acc<par_dims[{names}]>"


def loop(index, count, over, body):
    return f"""scf.parallel ({index}) = (%c0) to ({count}) step (%c1) {{
      {body}
      scf.reduce
    }} {{acc.par_dims = {dims(over)}}}"""


def region(widths, inputs, body, results="", attributes=""):
    """A compute region. A width of None is open. Each input keeps its name, and the width of a
    dimension is named after it."""
    lines, launch = [], []
    number = next(_numbers)
    for dim, width in widths.items():
        name = f"%{dim}.{number}"
        given = "" if width is None else f"{name}.n"
        lines += [f"{given} = arith.constant {width} : index"] * (width is not None)
        lines.append(f"{name} = acc.par_width {given} {{par_dim = #acc.par_dim<{dim}>}}")
        launch.append(f"%{dim} = {name}")
    names = ", ".join(f"%in.{name[1:]} = {name}" for name in inputs)
    for name in inputs:
        body = _rename(body, name)
    head = f"launch({', '.join(launch)})" if launch else ""
    result = "%result = " if results else ""
    return (
        "\n".join(lines)
        + f"""
    {result}acc.compute_region {head} ins({names}) : ({", ".join(inputs.values())}) {results} {{
      {CONSTANTS}
      {body}
      {"" if results else "acc.yield"}
    }} {{origin = "acc.parallel"{attributes}}}"""
    )


def _rename(body, name):
    return re.sub(rf"{name}(?![\w.])", f"%in.{name[1:]}", body)


def function(name, parameters, body, results="", returned=""):
    listed = ", ".join(f"{each}: {type}" for each, type in parameters.items())
    return f"""func.func @{name}({listed}) {f"-> ({results})" if results else ""} {{
      {body}
      return {f"{returned} : {results}" if results else ""}
    }}
    """


def acc_loop(index, count, clauses, body):
    control = f"control({index} : index) = (%c0 : index) to ({count} : index) step (%c1 : index)"
    return f"""acc.loop {clauses} {control} {{
      {body}
      acc.yield
    }} attributes {{independent = [#acc.device_type<none>]}}"""
