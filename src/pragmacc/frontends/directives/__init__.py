"""What the front ends share: OpenACC's directives, their rules, and the IR that they become."""

from pragmacc.frontends.directives.atomics import (
    atomic_capture,
    atomic_read,
    atomic_update,
    atomic_write,
)
from pragmacc.frontends.directives.builder import Control, DirectiveBuilder, condition
from pragmacc.frontends.directives.checks import by_device, check, clause_rule, suggestion
from pragmacc.frontends.directives.data import DATA_CLAUSES, Mapping, at, data_clause
from pragmacc.frontends.directives.model import (
    STAR,
    Argument,
    Clause,
    Directive,
    Evaluated,
    EvaluatedClause,
    Number,
    Section,
    Variable,
)
from pragmacc.frontends.directives.table import (
    CLAUSES,
    COMPUTE,
    DIRECTIVES,
    REDUCTIONS,
    ClauseRule,
    Takes,
    canonical_name,
)

__all__ = [
    "CLAUSES",
    "COMPUTE",
    "DATA_CLAUSES",
    "DIRECTIVES",
    "REDUCTIONS",
    "STAR",
    "Argument",
    "Clause",
    "ClauseRule",
    "Control",
    "Directive",
    "DirectiveBuilder",
    "Evaluated",
    "EvaluatedClause",
    "Mapping",
    "Number",
    "Section",
    "Takes",
    "Variable",
    "at",
    "atomic_capture",
    "atomic_read",
    "atomic_update",
    "atomic_write",
    "by_device",
    "canonical_name",
    "check",
    "clause_rule",
    "condition",
    "data_clause",
    "suggestion",
]
