"""The functions that device code reaches, and copies of them that the host does not share."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import Operation

from pragmacc.dialects import acc
from pragmacc.passes.routines.device_code import Function, Program


class CallGraph:
    """The functions that some regions reach, where `resolve` says what a reference stands for."""

    def __init__(
        self,
        program: Program,
        regions: Iterable[Operation],
        resolve: Callable[[Operation, Function], Function] = lambda _, callee: callee,
    ) -> None:
        self.callees: dict[Operation, list[tuple[Operation, Function]]] = {}
        """For each region and function reached, its references to functions."""
        self.callers: defaultdict[Operation, list[Operation]] = defaultdict(list)
        pending = list(regions)
        for caller in pending:
            if caller in self.callees:
                continue
            self.callees[caller] = [
                (op, resolve(op, target))
                for op, target in program.references(caller)
                if isinstance(target, Function)
            ]
            for _, callee in self.callees[caller]:
                self.callers[callee].append(caller)
                pending.append(callee)

    def reaching(self, targets: Iterable[Operation]) -> list[Function]:
        """The functions among `targets`, and those that lead to one of them."""
        pending = list(targets)
        found: dict[Operation, None] = {}
        for each in pending:
            if each not in found:
                found[each] = None
                pending += self.callers[each]
        return [each for each in found if isinstance(each, Function)]


def copy_for_device(function: Function, program: Program) -> Function:
    """A private function just before `function`, with its body and its level."""
    copy = function.clone()
    name = program.fresh(f"{function.sym_name.data}.device")
    copy.sym_name = StringAttr(name)
    if isinstance(copy, func.FuncOp):
        copy.sym_visibility = StringAttr("private")
    else:
        copy.linkage = llvm.LinkageAttr("internal")
    program.add(copy, before=function)
    routines = [each.clone() for each in program.routines_of(function)]
    for routine in routines:
        routine.sym_name = StringAttr(program.fresh(f"{routine.sym_name.data}.device"))
        routine.func_name = SymbolRefAttr(name)
        acc.BIND.remove(routine)
        program.add(routine, before=copy)
    if routines:
        info = acc.RoutineInfoAttr(each.sym_name.data for each in routines)
        copy.attributes[info.name] = info
    return copy
