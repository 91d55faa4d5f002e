"""Adds the clauses that give a loop's iterations their own copies of a variable."""

from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.variables import name_of, scalar_type, unmapped
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import captures, substitute
from pragmacc.passes.constructs.binding import bind_variables, separate_clauses
from pragmacc.passes.constructs.collapse_loops import CollapseLoops
from pragmacc.passes.constructs.storage import storage_of

_SPELLINGS = {
    "add": "+",
    "mul": "*",
    "iand": "&",
    "ior": "|",
    "xor": "^",
    "land": "and",
    "lor": "or",
    **dict.fromkeys(("maximum", "maximumf", "maxnumf", "umax"), "max"),
    **dict.fromkeys(("minimum", "minimumf", "minnumf", "umin"), "min"),
}


def spelling_of(operator: str) -> str:
    """Of a reduction's operator, in a directive."""
    return _SPELLINGS.get(operator, operator)


def prepare_loops(module: ModuleOp, report: Report) -> None:
    """Gives each loop its variables, its own clauses beside it, and a body that uses them."""
    CollapseLoops().apply(module, report)
    separate_clauses(module, sink_private=True)
    bind_variables(module)


def names_in(loop: acc.LoopOp, variable: SSAValue) -> list[SSAValue]:
    """The values by which the body knows a variable: the host's, or those of its mappings."""
    return [value for value in captures(loop) if unmapped(value) is variable] or [variable]


def local_copy(b: Builder, scalar: SSAValue, type: Attribute | None) -> SSAValue:
    """Room for another variable like `scalar`, which holds a `type`."""
    storage = storage_of(scalar.type, type, 0)
    assert storage is not None
    copy = storage.allocate(b, scalar, ()).ssa
    copy.name_hint = scalar.name_hint
    return copy


def add_copy(
    loop: acc.LoopOp,
    kind: type[acc.PrivateOp | acc.ReductionOp],
    variable: SSAValue,
    bounds: Sequence[SSAValue] = (),
    type: Attribute | None = None,
) -> acc.DataEntryOp:
    """The body comes to use the copy, by whichever names it knew the variable. It has no recipe."""
    names = names_in(loop, variable)
    clause = Builder.before(loop).insert(
        kind(
            names[0],
            name=name_of(variable),
            bounds=bounds,
            implicit=True,
            var_type=type or scalar_type(variable),
        )
    )
    substitute(loop, dict.fromkeys(names, clause.acc_var))
    (acc.PRIVATE if kind is acc.PrivateOp else acc.REDUCTION).add(loop, clause.acc_var)
    return clause


def copy_in_and_out(construct: Operation, variable: SSAValue) -> None:
    """Adds an implicit `copy` clause for a scalar."""
    entry = acc.CopyinOp(
        variable,
        clause=acc.DataClause.COPY,
        name=name_of(variable),
        implicit=True,
        var_type=scalar_type(variable),
    )
    acc.ASYNC.copy(construct, Builder.before(construct).insert(entry))
    acc.DATA.add(construct, entry.acc_var)
    Builder.after(construct).insert(acc.CopyoutOp.ending(entry))


def move_into_data_region(construct: acc.ComputeConstruct) -> acc.DataOp | None:
    """Its data clauses go to a `data` construct around it, with its `if`, `async` and `wait`."""
    if not construct.data_clause_operands:
        return None
    data = Builder.before(construct).insert(acc.DataOp(data=construct.data_clause_operands))
    acc.DATA.clear(construct)
    acc.set_if_condition(data, construct.if_cond)
    acc.ASYNC.copy(construct, data)
    acc.WAIT.copy(construct, data)
    Builder.at_start(data.region.block, construct).place(construct)
    return data


def has_self_clause(construct: acc.ComputeConstruct) -> bool:
    return construct.self_cond is not None or construct.self_attr is not None
