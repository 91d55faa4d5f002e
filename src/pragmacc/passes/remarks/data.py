"""Says which data clauses each directive has, once compute constructs are lowered.

Upstream's words list every clause that has a name. Plain words list those that the user did not
write, and say what they move.

    %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
        {dataClause = #acc<data_clause acc_copy>, implicit = true, name = "a"}

gives `Generating implicit copy(a) [if not already present]`, or in plain words
`implicit copy(a): to the device and back, unless already present`.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.variables import name_of, scalar_type, variable_of
from pragmacc.analysis.writes import needless_copies
from pragmacc.diagnostics import Position, Report
from pragmacc.dialects import acc
from pragmacc.dialects.acc import DataClause
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import Symbols, ancestors, defined_in, find
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.remarks.wording import Wording, remark_as_upstream

_Directive = (
    acc.DataOp
    | acc.KernelEnvironmentOp
    | acc.EnterDataOp
    | acc.ExitDataOp
    | acc.UpdateOp
    | acc.DeclareEnterOp
)
_TITLES: dict[type, str] = {acc.EnterDataOp: "enter data ", acc.ExitDataOp: "exit data "}
_ORDER = list(DataClause)
_UNLESS_PRESENT = ("copy", "copyin", "copyout", "create", "no_create")


@dataclass(frozen=True)
class EmitDataRemarks(Pass):
    name = "acc-emit-remarks-data"

    wording: Wording = "upstream"
    """Upstream's words, or plain ones for a kind of device."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        directives = find(module, _Directive)
        if self.wording != "upstream":
            self._explain(directives, needless_copies(module, Symbols(module)), report)
            return
        for directive in directives:
            if not isinstance(directive, acc.DeclareEnterOp) or users(directive.results[0]):
                self._list(directive, report)

    def _list(self, directive: Operation, report: Report) -> None:
        named = [
            (name, entry)
            for entry in acc.DATA.entry_ops(directive)
            if (name := acc.variable_name(entry.acc_var))
            and entry.clause is not DataClause.GETDEVICEPTR
        ]

        def kind(each: tuple[str, acc.DataEntryOp]) -> tuple[int, bool]:
            return _ORDER.index(each[1].clause), bool(each[1].implicit)

        for _, group in groupby(sorted(named, key=lambda each: (kind(each), each[0])), kind):
            names, (first, *_) = zip(*group, strict=True)
            keyword, modifier = _spelling(first)
            text = f"Generating {_TITLES.get(type(directive), '')}{_origin(first)}"
            text += f"{keyword}({modifier}{', '.join(names)})"
            suffix = " [if not already present]" * (keyword in _UNLESS_PRESENT)
            remark_as_upstream(report, self.name, first, text + suffix)

    def _explain(
        self, directives: list[Operation], needless: set[acc.CopyoutOp], report: Report
    ) -> None:
        """The copies of an inlined function's directive are told as one."""
        groups: defaultdict[tuple[Position | None, str, str], set[str]] = defaultdict(set)
        repeated: list[Operation] = []
        for directive in directives:
            for entry in _implicit_mappings(directive):
                variable = variable_of(entry.var)
                clause, effect = _origin(entry) + _spelling(entry)[0], self._effect(entry, needless)
                name = acc.variable_name(entry.acc_var) or name_of(variable) or "a temporary"
                groups[position_of(directive), clause, effect].add(name)
                is_array = isinstance(entry, acc.CopyinOp) and scalar_type(variable) is None
                if (
                    is_array
                    and self.wording == "gpu"
                    and _is_made_outside_loop(variable, directive)
                ):
                    repeated.append(directive)
        for (position, clause, effect), names in groups.items():
            report.remark(position, f"{clause}({', '.join(sorted(names))}): {effect}")
        for position in dict.fromkeys(map(position_of, repeated)):
            report.remark(position, "this is in a loop: a data region around that would copy once")

    def _effect(self, entry: acc.DataEntryOp, needless: set[acc.CopyoutOp]) -> str:
        if self.wording != "gpu":
            return "nothing to do, since memory is shared"
        if isinstance(entry, acc.PresentOp):
            return "must be on the device already"
        exits = [op for op in users(entry.acc_var) if isinstance(op, acc.CopyoutOp)]
        if needless.issuperset(exits):
            return "to the device, unless already present; only read, so not copied back"
        return "to the device and back, unless already present"


def _implicit_mappings(directive: Operation) -> list[acc.DataEntryOp]:
    """Without those that only look up what a clause here or further out has mapped."""
    entries = acc.DATA.entry_ops(directive)
    outer = {variable_of(x.var) for op in ancestors(directive) for x in acc.DATA.entry_ops(op)}
    own = {variable_of(x.var) for x in entries if not (x.implicit and isinstance(x, acc.PresentOp))}
    known: dict[type, set[SSAValue]] = {acc.CopyinOp: outer, acc.PresentOp: outer | own}
    return [
        each
        for each in entries
        if each.implicit and type(each) in known and variable_of(each.var) not in known[type(each)]
    ]


def _is_made_outside_loop(variable: SSAValue, directive: Operation) -> bool:
    loops = (op for op in ancestors(directive) if isinstance(op, scf.ForOp | scf.WhileOp))
    return any(not defined_in(variable, loop) for loop in loops)


def _origin(entry: acc.DataEntryOp) -> str:
    return (
        "default " if "acc.from_default" in entry.attributes else "implicit " * bool(entry.implicit)
    )


def _spelling(entry: acc.DataEntryOp) -> tuple[str, str]:
    """The clause's keyword, and the modifier that is part of it."""
    if entry.clause is DataClause.REDUCTION and isinstance(entry, acc.CopyinOp):
        return "copy", ""
    word = entry.clause.removeprefix("acc_").removeprefix("declare_")
    keyword, _, last = word.rpartition("_")
    return (keyword, f"{last}:") if last in ("readonly", "zero") else (word, "")
