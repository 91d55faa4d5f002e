"""Inlines the calls that device code makes, so that analyses and code generation see all of it.

Every `func.call` and `llvm.call` inside a compute construct or `acc.compute_region` is replaced
by the body of its callee, unless the callee is only declared, is recursive or is variadic. Several
blocks become an `scf.execute_region`. Ops keep their locations, and allocations stay at the call.

A loop of a `routine` may use only the level that the routine declares and those below it (OpenACC
3.3, 2.15.1): it is marked with `acc.routine_level`, and in a `seq` routine it runs in order.

    acc.parallel {                               acc.parallel {
      func.call @scale(%row) : ...         =>      acc.loop control(%j : index) = ... {
      acc.yield                                    } attributes {acc.routine_level = vector}
    }                                              acc.yield
                                                 }
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.levels import ROUTINE_LEVEL, callee_name, routine_levels
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.dominance import postorder
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import Symbols, all_ops, clone_body, find, replace
from pragmacc.passes.base import Pass
from pragmacc.passes.structure.edges import last_of

_Call = func.CallOp | llvm.CallOp


@dataclass(frozen=True)
class Inline(Pass):
    name: ClassVar[str] = "inline"

    def apply(self, module: ModuleOp, report: Report) -> None:
        regions = find(module, acc.ComputeConstruct | acc.ComputeRegionOp)
        pending = list(dict.fromkeys(call for each in regions for call in find(each, _Call)))
        functions, levels = _inlinable(module), routine_levels(module)
        while pending:
            call = pending.pop()
            name = callee_name(call) or ""
            if name in functions:
                copied = _inline(call, functions[name])
                pending += [op for op in copied if isinstance(op, _Call)]
                if level := levels.get(name):
                    _confine([op for op in copied if isinstance(op, acc.LoopOp)], level)


def _inlinable(module: ModuleOp) -> dict[str, Operation]:
    defined: dict[str, Operation] = {
        name: op for name, op in Symbols(module).ops.items() if _returns_plainly(op)
    }
    callees = {
        name: [callee for call in find(op, _Call) if (callee := callee_name(call) or "") in defined]
        for name, op in defined.items()
    }
    recursive = _on_cycles(callees)
    return {name: op for name, op in defined.items() if name not in recursive}


def _returns_plainly(op: Operation) -> bool:
    if not isinstance(op, func.FuncOp | llvm.FuncOp) or op.body.first_block is None:
        return False
    if isinstance(op, llvm.FuncOp) and (op.function_type.is_variadic or _copies_arguments(op)):
        return False
    ends = map(last_of, op.body.blocks)
    return all(end.successors or isinstance(end, func.ReturnOp | llvm.ReturnOp) for end in ends)


def _copies_arguments(function: llvm.FuncOp) -> bool:
    return any("llvm.byval" in each.data for each in function.arg_attrs or ())


def _on_cycles(callees: dict[str, list[str]]) -> set[str]:
    """Kosaraju's algorithm for the strongly connected components."""
    callers: dict[str, list[str]] = {name: [] for name in callees}
    for name, called in callees.items():
        for callee in called:
            callers[callee].append(name)
    seen: set[str] = set()
    cyclic: set[str] = set()
    for name in reversed(postorder("", lambda each: callees.get(each, callees))[:-1]):
        if name not in seen:
            component = postorder(name, lambda each: set(callers[each]) - seen)
            seen.update(component)
            if len(component) > 1 or name in callees[name]:
                cyclic.update(component)
    return cyclic


def _inline(call: Operation, function: Operation) -> list[Operation]:
    """Answers with every op of the copy."""
    before = call.prev_op
    results = clone_body(function.regions[0], Builder.before(call), list(call.operands))
    copied: list[Operation] = []
    op = call
    while (op := op.prev_op) is not before and op is not None:
        copied += all_ops(op)
    replace(call, results)
    return copied


def _confine(loops: list[acc.LoopOp], level: acc.ParLevel) -> None:
    for loop in loops:
        loop.attributes[ROUTINE_LEVEL] = acc.ParLevelAttr(level)
        if level is acc.ParLevel.SEQ and not loop.levels():
            acc.LOOP_MODE.set(loop, acc.LoopMode.SEQ)
