"""The C front end: from preprocessed C to the host's C and a module of `acc` IR.

| Files | Job |
| --- | --- |
| `source`, `pragmas`, `clang`, `unit`, `tree`, `types` | Text to a typed tree with directives |
| `effects`, `liveness`, `canonical` | Questions about the tree |
| `values`, `places`, `expressions`, `statements`, `loops`, `calls`, ... | Device code to IR |
| `sections`, `mappings`, `privates` | Clauses |
| `regions`, `routines`, `entry`, `program` | The module's functions |
| `host` | The host's text |
"""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Rejected, Report, note
from pragmacc.frontends.c.host import Host, is_compute
from pragmacc.frontends.c.program import Program
from pragmacc.frontends.c.routines import (
    build_routine,
    declare_globals,
    declare_routines,
    read_routine,
)
from pragmacc.frontends.c.source import ENCODING
from pragmacc.frontends.c.unit import Unit


@dataclass(frozen=True)
class Translation:
    host: bytes
    """Preprocessed C, without directives."""
    module: ModuleOp
    entries: tuple[str, ...]
    """The module's public functions. `host` calls each as `void NAME(void *slots)`."""
    routines: tuple[str, ...]
    """Those that the module defines and that other files may call."""


def translate(source: bytes, unit: str, report: Report, flags: Sequence[str] = ()) -> Translation:
    """`unit` is an identifier that no other file has. `flags` choose the dialect of C."""
    program = Program(Unit(source.decode(ENCODING), flags), unit, report)
    host, directives = Host(program), program.unit.directives
    for node in directives:
        with _collecting(report):
            if node.pragma and node.pragma.name == "routine":
                read_routine(program, node)
            elif node.parent is None:
                declare_globals(program, node)
    report.raise_errors()
    routines = declare_routines(program)
    for node in directives:
        with _collecting(report):
            host.replace(node)
    while program.unbuilt:
        with _collecting(report):
            build_routine(program, *program.unbuilt.popleft())
    _check_orphans(program)
    report.raise_errors()
    return Translation(host.text().encode(ENCODING), program.module, tuple(host.entries), routines)


@contextmanager
def _collecting(report: Report) -> Generator[None]:
    """So that one run finds an error in each construct."""
    try:
        yield
    except Rejected as rejected:
        report.diagnostics += rejected.diagnostics


def _check_orphans(program: Program) -> None:
    for node in program.unit.directives:
        if node.pragma and node.pragma.name in ("loop", "cache"):
            *around, function = node.ancestors()
            is_routine = function.symbol and program.symbols.get(function.symbol.name)
            if not is_routine and not any(map(is_compute, around)):
                message = (
                    f"this '{node.pragma.name}' is in no compute construct, so it has no effect"
                )
                advice = note("write 'parallel loop', or make its function a routine")
                program.report.warning(node.position, message, advice)
