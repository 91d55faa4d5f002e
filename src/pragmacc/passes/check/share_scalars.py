"""Puts a scalar that the program takes for shared, though it is not, where `check` can watch it.

A scalar in no clause is firstprivate (OpenACC 3.3, 2.6.2), which hides two faults from any device:
it carries a value from one iteration to the next, or the construct only writes it and the host
goes on to read it. The construct gets one copy of such a scalar in the device's memory, on which
the first fault is a race, and the second a race or a discarded result. The host's variable stays
as it is. The pass follows `acc-infer-scalars`, and undoes its `private` for these.

    acc.parallel {                        %copy = memref.alloca() : memref<index>
      acc.loop private(%p ...) {    =>    %d = acc.create varPtr(%copy ...) {name = "j"}
        memref.store %i, %p[]             acc.parallel dataOperands(%d) {
                                            acc.loop { memref.store %i, %d[]
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.levels import SHARES_SCALAR
from pragmacc.analysis.memory import is_allocated
from pragmacc.analysis.roles import Kind, Roles
from pragmacc.analysis.variables import is_store, name_of, scalar_type
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, captures, find, replace, substitute
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.parallelism.clauses import local_copy


@dataclass(frozen=True)
class ShareScalars(Pass):
    name = "check-share-scalars"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for function in list(module.ops):
            if constructs := find(function, acc.ParallelOp | acc.SerialOp):
                roles = Roles(function)
                found = [(each, _hidden(each, roles)) for each in constructs]
                for construct, variables in found:
                    for variable, is_read in variables.items():
                        _share(construct, variable, is_read)


def _hidden(construct: Operation, roles: Roles) -> dict[SSAValue, bool]:
    """The scalars, and whether the construct reads each."""
    carried = {
        role.variable
        for loop in find(construct, acc.LoopOp)
        if SHARES_SCALAR in loop.attributes
        for role in roles.of(loop, construct)
        if role.kind is Kind.CARRIED
    }

    def is_lost(variable: SSAValue) -> bool:
        """A caller may read what is not the function's own."""
        is_live = roles.live_after[construct] & roles.liveness.bit(variable)
        return bool(is_live or not is_allocated(variable)) and _only_writes(construct, variable)

    scalars = (each for each in captures(construct) if roles.is_firstprivate(each, construct))
    return {each: each in carried for each in scalars if each in carried or is_lost(each)}


def _users_in(construct: Operation, variable: SSAValue) -> list[Operation]:
    """Not from the variable's uses, which every construct of a long function would go through."""
    return [op for op in all_ops(construct) if variable in op.operands]


def _inferred_copies(construct: Operation, variable: SSAValue) -> list[acc.PrivateOp]:
    inside = _users_in(construct, variable)
    return [op for op in inside if isinstance(op, acc.PrivateOp) and op.implicit]


def _only_writes(construct: Operation, variable: SSAValue) -> bool:
    copies = _inferred_copies(construct, variable)
    return all(
        _only_writes(construct, op.acc_var)
        if isinstance(op, acc.PrivateOp) and op in copies
        else isinstance(op, acc.LoopOp) or (is_store(op) and op.operands[0] is not variable)
        for op in _users_in(construct, variable)
    )


def _share(construct: Operation, variable: SSAValue, is_read: bool) -> None:
    while not is_read and (copies := _inferred_copies(construct, variable)):
        for loop in users(copies[0].acc_var):
            if isinstance(loop, acc.LoopOp):
                acc.PRIVATE.remove(loop, copies[0].acc_var)
        replace(copies[0], [variable])
    b, type = Builder.before(construct), scalar_type(variable)
    copy = local_copy(b, variable, type)
    b.store(b.load(variable, type=type), copy)
    kind = acc.CopyinOp if is_read else acc.CreateOp
    entry = b.insert(kind(copy, name=name_of(variable), var_type=type))
    acc.ASYNC.copy(construct, entry)
    substitute(construct, {variable: entry.acc_var})
    acc.DATA.add(construct, entry.acc_var)
    Builder.after(construct).insert(acc.DeleteOp.ending(entry))
