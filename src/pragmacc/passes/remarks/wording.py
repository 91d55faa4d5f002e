"""The two ways to word a remark: upstream's, and the plain one of `pragmacc explain`."""

from typing import Literal

from xdsl.ir import Operation

from pragmacc.diagnostics import Diagnostic, Report
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import ancestors, symbol_name

Wording = Literal["upstream", "host", "multicore", "gpu"]
"""Plain words depend on the kind of device."""


def remark_as_upstream(report: Report, category: str, op: Operation, text: str) -> None:
    function = next(filter(None, map(symbol_name, ancestors(op))), "")
    message = f'[Passed] openacc | Category:{category} | Function={function} | Remark="{text}"'
    report.diagnostics.append(Diagnostic("remark", position_of(op), message, category=category))
