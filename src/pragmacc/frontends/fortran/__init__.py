"""The Fortran front end: from flang's IR to the host's FIR and a module of `acc` IR.

| Files | Job |
| --- | --- |
| `text`, `types`, `fir` | Read what flang prints |
| `paths`, `liveness` | Questions about variables |
| `code`, `places` | The translator, and what it has for a reference or a descriptor |
| `views`, `memory`, `numbers`, `control`, `loops`, `calls`, `intrinsics` | Its tables, op by op |
| `clauses`, `privates`, `variables` | Clauses, and the host's variables |
| `constructs`, `directives`, `routines`, `entry`, `program` | The module's functions |
| `host`, `slots`, `sequential`, `lifetimes` | The host's code |
"""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report
from pragmacc.frontends.fortran import calls, control, loops, memory, numbers, routines, views
from pragmacc.frontends.fortran.code import Rules
from pragmacc.frontends.fortran.host import replace_directives
from pragmacc.frontends.fortran.lifetimes import end_local_mappings
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.text import Source, without_reallocation

_RULES = Rules(
    calls.EAGER | control.EAGER | loops.EAGER | memory.EAGER | numbers.EAGER,
    memory.LAZY | numbers.LAZY | views.LAZY,
)


@dataclass(frozen=True)
class Translation:
    host: bytes
    """FIR, without directives."""
    module: ModuleOp
    entries: tuple[str, ...]
    """The module's public functions. `host` calls each with the address of its arguments."""
    routines: tuple[str, ...]
    """Those that the module defines and that other files may call."""


def translate(
    hlfir: bytes,
    unit: str,
    report: Report,
    lower: Callable[[bytes], bytes],
    serial_fallback: bool = False,
) -> Translation:
    """`lower` has flang turn HLFIR into FIR. `unit` is an identifier that no other file has."""
    source = Source(lower(without_reallocation(hlfir.decode()).encode()).decode())
    program = Program(source, unit, report, _RULES)
    routines.declare_globals(program)
    exported = routines.declare_routines(program)
    while program.unbuilt:
        routines.build_routine(program, program.unbuilt.popleft())
    for name, item in source.of_kind("func.func"):
        if "_acc_declare_" in name:
            del source.items[name]
        elif '"acc.' in item.text or "acc.declare_action" in item.text:
            item.is_edited = True
            if name != "_QQmain":
                end_local_mappings(program, item.op)
            replace_directives(program, item.op, serial_fallback=serial_fallback)
    routines.add_directives(program)
    host = source.printed().encode()
    return Translation(host, program.module, tuple(program.entries), tuple(exported))
