"""Says which variables each compute construct and loop has copies of.

Upstream's words cover `private` and `firstprivate`. Plain words cover reductions too, tell of each
variable at its outermost loop, and leave out the counters of loops.

    %p = acc.private varPtr(%t : memref<f32>) -> memref<f32> {implicit = true, name = "t"}
    acc.loop private(%p : memref<f32>) ...

gives `Generating implicit private(t)`, or in plain words
`implicit private(t): each iteration has its own`.
"""

from collections import defaultdict
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import BlockArgument, Operation

from pragmacc.analysis.variables import is_store, name_of, private_copies, variable_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import Symbols, find
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.parallelism.clauses import spelling_of
from pragmacc.passes.remarks.wording import Wording, remark_as_upstream


@dataclass(frozen=True)
class EmitPrivateRemarks(Pass):
    name = "acc-emit-remarks-private"

    wording: Wording = "upstream"
    """Upstream's words, or plain ones, which are the same for every kind of device."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        symbols = Symbols(module)
        for op in find(module, acc.ComputeConstruct | acc.LoopOp):
            if self.wording == "upstream":
                self._list(op, report)
            else:
                _explain(op, symbols, report)

    def _list(self, op: Operation, report: Report) -> None:
        for clause in (acc.FIRSTPRIVATE, acc.PRIVATE):
            for is_implicit in (True, False):
                entries = (x for x in clause.entry_ops(op) if bool(x.implicit) is is_implicit)
                if names := [acc.variable_name(each.acc_var) or "<unknown>" for each in entries]:
                    text = f"{'implicit ' * is_implicit}{clause.keyword}({','.join(names)})"
                    remark_as_upstream(report, self.name, op, f"Generating {text}")


def _explain(op: Operation, symbols: Symbols, report: Report) -> None:
    owner = "iteration" if isinstance(op, acc.LoopOp) else "gang"
    groups: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for entry in private_copies(op):
        name = name_of(entry.acc_var)
        if name is None or _is_told_further_out(entry) or _is_counter(entry, op):
            continue
        if isinstance(entry, acc.ReductionOp):
            opening = f"reduction({_operator(entry, symbols)}"
            effect = "partial results are combined at the end"
        elif isinstance(entry, acc.FirstprivateOp):
            opening, effect = "firstprivate(", f"each {owner} starts with a copy"
        else:
            opening, effect = "private(", f"each {owner} has its own"
        groups["implicit " * bool(entry.implicit) + opening, effect].add(name)
    for (opening, effect), names in groups.items():
        report.remark(position_of(op), f"{opening}{', '.join(sorted(names))}): {effect}")


def _operator(entry: acc.ReductionOp, symbols: Symbols) -> str:
    recipe = entry.recipe and symbols.get(entry.recipe.root_reference.data)
    if isinstance(recipe, acc.ReductionRecipeOp) and recipe.operator != acc.ReductionOperator.NONE:
        return f"{spelling_of(recipe.operator)}: "
    return ""


def _is_told_further_out(entry: acc.DataEntryOp) -> bool:
    goes_on = entry.implicit or isinstance(entry, acc.ReductionOp)
    return bool(goes_on) and type(variable_of(entry.var).owner) is type(entry)


def _is_counter(entry: acc.DataEntryOp, loop: Operation) -> bool:
    stored = (each.operands[0] for each in users(entry.acc_var) if is_store(each))
    return any(isinstance(x, BlockArgument) and x.block.parent_op() is loop for x in stored)
