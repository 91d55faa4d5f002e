"""Turns `if` and `self` on a compute construct into a branch between the device and the host.

The construct and its own data clauses happen only if `if` holds and `self` does not (OpenACC 3.3,
sections 2.5.6 and 2.5.7). Otherwise the host runs the body once, in order, on its own variables,
after waiting for the queues that the construct would have followed. Private copies stay private.

    %d = acc.copyin varPtr(%a ...              scf.if %c {
    acc.parallel dataOperands(%d ...)            %d = acc.copyin varPtr(%a ...
        if(%c) {                                 acc.parallel dataOperands(%d ...) {...}
      acc.loop ...                               acc.copyout accPtr(%d ...
    }                                          } else {
    acc.copyout accPtr(%d ...                    scf.for ...
                                               }
"""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, i1
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_speculatable
from pragmacc.analysis.memory import root_of
from pragmacc.analysis.variables import is_mapping, private_copies, quoted
from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import Symbols, captures, enclosing, find, substitute
from pragmacc.ir.types import is_reference
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import bind_variables, separate_clauses
from pragmacc.passes.constructs.origins import is_on_device, view_again
from pragmacc.passes.constructs.recipes import Recipes
from pragmacc.passes.constructs.stripping import Directive, strip
from pragmacc.passes.recomputing import Recomputer


@dataclass(frozen=True)
class IfClauseLowering(Pass):
    name = "acc-if-clause-lowering"

    def apply(self, module: ModuleOp, report: Report) -> None:
        recipes = Recipes(Symbols(module))
        for op in reversed(find(module, acc.ComputeConstruct)):
            if op.if_cond or op.self_cond or op.self_attr:
                _lower(op, recipes)


def _lower(construct: acc.ComputeConstruct, recipes: Recipes) -> None:
    separate_clauses(construct, sink_private=True)
    entries, exits = _own_clauses(construct)
    b = Builder.before(construct)
    branch = b.branch(_offloads(b, construct))
    acc.set_if_condition(construct, None)
    acc.set_self_condition(construct, None)
    with branch.arm(False):
        _wait_as(b, construct)
        copies: dict[SSAValue, SSAValue] = {}
        for op in (*entries, construct):
            b.place(op.clone(copies))
        branch.give()
    with branch.arm(True):
        for op in (*entries, construct, *exits):
            b.place(op)
        branch.give()
    _run_on_host(branch.op, construct, recipes)


def _offloads(b: Builder, construct: acc.ComputeConstruct) -> Value:
    on_host = b(construct.self_cond or construct.self_attr is not None, i1)
    return b(construct.if_cond or True, i1) & ~on_host


def _wait_as(b: Builder, construct: acc.ComputeConstruct) -> None:
    """Which device the program runs on is not known here, so it waits as on each."""
    for wait in acc.WAIT.entries(construct).values():
        b.insert(acc.WaitOp(wait))
    for clause in acc.ASYNC.entries(construct).values():
        b.insert(acc.WaitOp(acc.Wait((clause.queue,) if clause.queue else ())))


def _own_clauses(construct: acc.ComputeConstruct) -> tuple[list[Operation], list[Operation]]:
    """The ops before and after the construct that are there for it alone, in order.

    A clause that another directive has too, or that stands in an outer block, is like one of a
    data region around it, and stays.
    """

    def is_own(clause: acc.DataEntryOp) -> bool:
        others = (op for op in users(clause.acc_var) if op is not construct)
        return clause.parent is construct.parent and not any(map(acc.DATA.get, others))

    pending: list[Operation] = [*filter(is_own, acc.DATA.entry_ops(construct))]
    pending += [each for each in private_copies(construct) if each.parent is construct.parent]
    found = set(pending)
    while pending:
        for result in pending.pop().results:
            for op in users(result):
                if op not in found and not construct.is_ancestor(op):
                    found.add(op)
                    pending.append(op)
    exits: set[Operation] = {op for op in found if isinstance(op, acc.DataExitOp)}
    before = _reach(construct, found - exits, lambda op: op.prev_op)[::-1]
    after = _reach(construct, exits, lambda op: op.next_op)
    movable = {op for op in before if is_speculatable(op) or _is_clause_of(construct, op)}
    for op in found - movable - (exits & set(after)):
        raise _entangled(construct, op, "this uses one of its clauses from outside it")
    late = set(after)
    sooner = Recomputer(Builder.before(construct), lambda v: None if v.owner in late else v)
    for op in (each for each in after if each in exits):
        for index, operand in enumerate(op.operands):
            early = sooner.get(operand)
            if early is None:
                raise _entangled(construct, op, "this needs a value computed after the construct")
            op.operands[index] = early
    return [op for op in before if op in found], [op for op in after if op in exits]


def _is_clause_of(construct: Operation, op: Operation) -> bool:
    return isinstance(op, acc.DataEntryOp) and construct in users(op.acc_var)


def _reach(
    start: Operation, targets: set[Operation], step: Callable[[Operation], Operation | None]
) -> list[Operation]:
    """The ops on the way from `start` to the farthest target."""
    passed, missing = list[Operation](), len(targets)
    while missing and (op := step(passed[-1] if passed else start)):
        passed.append(op)
        missing -= op in targets
    return passed


def _entangled(construct: Operation, op: Operation, reason: str) -> Exception:
    message = "the data clauses of this construct cannot be made to depend on its condition"
    return error(position_of(construct), message, note(reason, position_of(op)))


def _run_on_host(branch: scf.IfOp, construct: Operation, recipes: Recipes) -> None:
    arm = branch.false_region
    b = Builder.at_start(arm.block, construct)
    on_device = enclosing(branch, acc.ComputeConstruct) is not None
    used = [] if on_device else [each for each in captures(arm) if is_reference(each.type)]
    substitute(arm, {each: _on_host(b, each, construct) for each in used if is_on_device(each)})
    copy = next(op for op in arm.block.ops if isinstance(op, acc.ComputeConstruct))
    bind_variables(copy)
    waits = {op for op in arm.block.ops if isinstance(op, acc.WaitOp)}
    strip([op for op in find(arm, Directive) if op not in waits], recipes)


def _on_host(b: Builder, reference: SSAValue, construct: Operation) -> SSAValue:
    root = root_of(reference)
    if isinstance(root.owner, acc.DataEntryOp) and is_mapping(root.owner):
        return view_again(b, reference, root, _on_host(b, root.owner.var, construct))
    if is_on_device(root) and not isinstance(root.owner, acc.DataEntryOp):
        message = f"the host cannot run this construct: {quoted(reference)} is a device address"
        raise error(position_of(construct), message, note("let it use the host's variable"))
    return reference
