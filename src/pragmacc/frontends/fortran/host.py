"""Replaces the directives of a procedure by calls of entries."""

from dataclasses import replace

from xdsl.ir import Operation

from pragmacc.diagnostics import Rejected, note
from pragmacc.dialects import acc
from pragmacc.frontends.fortran import directives, fir, sequential
from pragmacc.frontends.fortran.constructs import Construct
from pragmacc.frontends.fortran.program import Program
from pragmacc.frontends.fortran.routines import build_routine
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, enclosing, erase, find
from pragmacc.ir.values import users

_Statement = (
    acc.EnterDataOp
    | acc.ExitDataOp
    | acc.UpdateOp
    | acc.WaitOp
    | acc.InitOp
    | acc.ShutdownOp
    | acc.SetOp
)


def replace_directives(program: Program, function: Operation, *, serial_fallback: bool) -> None:
    """Compute constructs come before the data regions whose clauses they see."""
    for op in find(function, acc.HostDataOp):
        directives.host_data(program, op)
    for op in find(function, acc.ComputeConstruct):
        if enclosing(op, acc.ComputeConstruct) is None:
            _compute(program, op, serial_fallback)
    program.report.raise_errors()
    for op in all_ops(function):
        action = op.attributes.pop(acc.DeclareActionAttr.name, None)
        if isinstance(action, acc.DeclareActionAttr):
            directives.allocation(program, op, action)
    for op in find(function, _Statement):
        directives.statement(program, op)
    for op in find(function, acc.DataOp):
        directives.data_region(program, op, acc.DATA.entry_ops(op), [Builder.after(op)])
    for op in find(function, acc.DeclareEnterOp):
        directives.declare(program, op)
    sequential.strip(function)


def _compute(program: Program, op: acc.ComputeConstruct, serial_fallback: bool) -> None:
    _prepare(op)
    construct = Construct(program, op)
    try:
        construct.build()
        while program.unbuilt:
            build_routine(program, program.unbuilt[0])
            program.unbuilt.popleft()
    except Rejected as rejected:
        construct.entry.abandon()
        program.forget_unbuilt()
        if not serial_fallback:
            program.report.diagnostics += rejected.diagnostics
            return
        advice = note(
            "the host will run this region in order, and devices with their own memory not at all"
        )
        first = rejected.diagnostics[0]
        program.report.diagnostics.append(replace(first, severity="warning", notes=(advice,)))
        directives.require_shared_memory(program, op)
        return
    construct.entry.call_before(op)
    erase(op)


def _prepare(construct: Operation) -> None:
    """The host takes the addresses of globals. The construct gathers, for an internal procedure
    that it calls, the variables of the procedure around it."""
    for op in all_ops(construct):
        if fir.name_of(op) == "fir.address_of":
            Builder.before(construct).place(op)
    calls = (op for op in all_ops(construct) if fir.callee_of(op) and op.operands)
    for call in calls:
        shared = call.operands[-1]
        block = fir.made_by(shared, "fir.alloca")
        if block is None or construct.is_ancestor(block) or "tuple<" not in str(shared.type)[:20]:
            continue
        b = Builder.before(call)
        own = b.place(block.clone()).results[0]
        call.operands = [*call.operands[:-1], own]
        for field in (x for x in users(shared) if fir.name_of(x) == "fir.coordinate_of"):
            place = b.place(field.clone({shared: own})).results[0]
            for store in users(field.results[0]):
                b.place(store.clone({field.results[0]: place}))
