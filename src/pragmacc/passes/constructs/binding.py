"""Makes the code in a construct name each variable by the result of its innermost clause."""

from collections import ChainMap
from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.variables import is_mapping, private_copies, unmapped
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find, substitute

Privatizer = acc.ComputeConstruct | acc.LoopOp
PRIVATIZING = (acc.FIRSTPRIVATE, acc.PRIVATE, acc.REDUCTION)

Names = dict[SSAValue, SSAValue]
_Scope = ChainMap[SSAValue, SSAValue]


def separate_clauses(root: Operation, *, sink_private: bool = False) -> None:
    """Gives each construct privatizing ops that no other has.

    Those of a loop come to stand beside it, where their variable is the one that the loop sees.
    A `private` does not read its variable, so it may stay where it is.
    """
    for op in find(root, Privatizer):
        copies: Names = {}
        for clause in private_copies(op):
            result = clause.acc_var
            others = (use.operation for use in result.uses if use.operation is not op)
            must_sink = isinstance(op, acc.LoopOp) and clause.parent is not op.parent
            must_sink &= sink_private or not isinstance(clause, acc.PrivateOp)
            if must_sink or any(isinstance(other, Privatizer) for other in others):
                copies[result] = Builder.before(op).place(clause.clone()).acc_var
        if copies:
            op.operands = [copies.get(each, each) for each in op.operands]
            substitute(op, copies)
        for result in copies:
            if result.first_use is None and isinstance(result.owner, Operation):
                erase(result.owner)


def bind_variables(
    root: Operation, mappings: Callable[[Operation], Sequence[Names]] | None = None
) -> None:
    """Binds the privatizing clauses in `root` and under it.

    `mappings` gives the replacements of data clauses for the inside of an op, those that count most
    first. Without it, code that names the device's copy is taken to mean it, unless it is reduced.
    """
    separate_clauses(root)
    written: dict[Operation, SSAValue] = {}

    def visit(op: Operation, names: _Scope) -> None:
        if isinstance(op, acc.PrivatizingOp):
            written[op] = op.var
        if len(names.maps) > 1:
            for index in _variable_operands(op):
                if (value := _resolve(op.operands[index], names)) is not op.operands[index]:
                    op.operands[index] = value
        if not op.regions:
            return
        own: Names = {}
        for clause in private_copies(op) if isinstance(op, Privatizer) else ():
            variable = written.get(clause, clause.var)
            if isinstance(clause, acc.ReductionOp):
                own[variable] = own[unmapped(clause.var)] = clause.acc_var
            elif mappings or not is_mapping(variable.owner):
                own[variable] = clause.acc_var
        own = {old: new for old, new in own.items() if old.type == new.type}
        if added := [each for each in (own, *(mappings(op) if mappings else ())) if each]:
            names = ChainMap(*added, *names.maps)
        for region in op.regions:
            for block in region.blocks:
                for inner in block.ops:
                    visit(inner, names)

    visit(root, ChainMap())


def _variable_operands(op: Operation) -> list[int]:
    """A directive's own operands stand for its clauses, and a mapping's initial value is host's."""
    if isinstance(op, Privatizer | acc.KernelEnvironmentOp | acc.FirstprivateMapInitialOp):
        return []
    return [index for index, each in enumerate(op.operands) if acc.is_pointer_like(each.type)]


def _resolve(value: SSAValue, names: _Scope) -> SSAValue:
    """A reduction also takes over the device's copy of its variable, under whatever name."""
    while True:
        bound = names.get(value)
        if bound is None and is_mapping(value.owner):
            reduced = names.get(unmapped(value))
            bound = reduced if reduced and isinstance(reduced.owner, acc.ReductionOp) else None
        if bound is None:
            return value
        value = bound
