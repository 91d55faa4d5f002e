"""Replaces `private`, `firstprivate` and `reduction` clauses by the code of their recipes.

A private copy is whatever the recipe's `init` allocates, at the start of a construct (one a gang)
or of a loop's body (one an iteration), with `destroy` on each way out (OpenACC 3.3, sections
2.5.13 to 2.5.15, 2.9.10 and 2.9.11). A firstprivate copy is filled from an `acc.firstprivate_map`
of the host's variable. A reduction becomes an `acc.reduction_init` and an
`acc.reduction_combine_region`, inside a construct or around a loop, and takes over every use of
its variable there. A clause without a recipe gets one for its type. `acc.cache`, a hint, becomes
its variable, and the recipes are erased.

    %r = acc.reduction varPtr(%s ...       %r = acc.reduction_init %s <add> : memref<f32> {...}
    acc.loop reduction(%r ...) {...}       acc.loop {...}
                                           acc.reduction_combine_region %r into %s : ... {...}
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.editing import Symbols, erase, find
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import Privatizer, bind_variables
from pragmacc.passes.constructs.privatization import discard, materialize
from pragmacc.passes.constructs.recipes import Recipes


@dataclass(frozen=True)
class RecipeMaterialization(Pass):
    name = "acc-recipe-materialization"

    def apply(self, module: ModuleOp, report: Report) -> None:
        recipes = Recipes(Symbols(module))
        bind_variables(module)
        # A reduction without a recipe may learn its operator from the loops inside.
        for clause in find(module, acc.ReductionOp):
            if clause.acc_var.first_use is not None:
                recipes.of(clause)
        for op in reversed(find(module, Privatizer)):
            materialize(op, recipes)
        for op in reversed(find(module, acc.PrivatizingOp | acc.CacheOp | acc.RecipeOp)):
            if isinstance(op, acc.DataEntryOp):
                discard(op)
            else:
                erase(op)
