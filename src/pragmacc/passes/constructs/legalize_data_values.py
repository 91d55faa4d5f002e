"""Makes code on the device use the results of data clauses, and not the host's variables.

Inside a compute construct, a variable means what its innermost clause gives: a private copy of a
loop or of the construct, or else the device's copy from the construct, from a `data` or `declare`
around it, or from a `declare_enter` that is live there on every path (OpenACC 3.3, section 2.6.2).
Inside `host_data`, the host's code gets the device's address.

    %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
    acc.parallel dataOperands(%d : memref<8xf32>) {
      %x = memref.load %a[%i] : memref<8xf32>    // becomes: memref.load %d[%i]
      acc.yield
    }
"""

from dataclasses import dataclass
from functools import cache

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from pragmacc.analysis.variables import private_copies
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.editing import find, substitute
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import (
    Names,
    Privatizer,
    bind_variables,
    separate_clauses,
)
from pragmacc.passes.constructs.visibility import Offloaded, Visibility


@dataclass(frozen=True)
class LegalizeDataValues(Pass):
    name = "openacc-legalize-data-values"

    host_to_device: bool = True
    """If false, do the reverse: replace the results of clauses by their variables."""
    apply_to_acc_data_construct: bool = True
    """Also apply the clauses of `data`, `declare` and `host_data` regions."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        visibility = Visibility(module)

        @cache
        def names_of(directive: Operation) -> Names:
            return self._names(acc.DATA.entry_ops(directive))

        def mappings(op: Operation) -> list[Names]:
            if isinstance(op, acc.HostDataOp) and self.apply_to_acc_data_construct:
                return [names_of(op)]
            if not isinstance(op, Offloaded):
                return []
            return [
                names_of(directive)
                for directive in (op, *visibility.directives(op))
                if self.apply_to_acc_data_construct
                or directive is op
                or isinstance(directive, acc.DeclareEnterOp)
            ]

        if self.host_to_device:
            bind_variables(module, mappings=mappings)
            return
        separate_clauses(module)
        for op in reversed(find(module, Privatizer | acc.KernelEnvironmentOp | acc.HostDataOp)):
            for names in (self._names(private_copies(op)), *mappings(op)):
                substitute(op, names)

    def _names(self, clauses: list[acc.DataEntryOp]) -> Names:
        """Of two clauses for one variable, the first counts."""
        pairs = [(each.var, each.acc_var) for each in clauses if each.var.type == each.acc_var.type]
        return dict(reversed(pairs)) if self.host_to_device else {new: old for old, new in pairs}
