"""Private copies and reductions.

A private copy is an allocation at the start of its construct or iteration, so that a scalar can be
promoted to a value. flang's recipes are only read for their operators.
"""

from collections.abc import Callable
from dataclasses import replace

from xdsl.ir import Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.directives.data import insert_entry
from pragmacc.frontends.fortran import clauses, fir, memory, types
from pragmacc.frontends.fortran.code import Code
from pragmacc.frontends.fortran.paths import TARGET, Path, counter_of, is_store
from pragmacc.frontends.fortran.places import Fixed, Place, allocate
from pragmacc.frontends.fortran.types import Array, Box, Type, Untranslatable, target_of
from pragmacc.ir.editing import all_ops

_FIRSTPRIVATE = acc.FirstprivateOp, acc.FIRSTPRIVATE


def _original(code: Code, variable: SSAValue) -> tuple[Path, Type]:
    """A pointer is copied itself, and of an allocatable what it holds."""
    path, type = code.paths.of(variable), target_of(variable)
    if path is None:
        raise Untranslatable("a private copy of this part of a variable")
    if isinstance(type, Box) and type.kind == "heap" and code.paths.is_hosts(path):
        path, type = path.then(TARGET), type.target
    if types.holds_allocatable(type):
        raise Untranslatable("a private copy of this variable, which needs an 'allocate'")
    return path, type


def privatize(code: Code, variable: SSAValue, *, with_value: bool = False) -> None:
    """Makes the copy here. The variable names it until the scope ends."""
    b, (path, type) = code.b, _original(code, variable)
    source = code.named(variable, path) if with_value or isinstance(type, Array) else None
    dims = source.dims if isinstance(source, Place) else ()
    extents = [b(each.extent) for each in dims]
    if isinstance(type, Array) and not dims:
        extents = [b(each or 0) for each in type.extents]
    if any(each.known == -1 for each in extents):
        raise Untranslatable("a private copy of an assumed-size array")
    copy = allocate(b, type, extents, code.paths.name(path))
    if isinstance(source, Fixed):
        copy.store(b, source.value, type)
    elif with_value and source:
        memory.copy(code, source, copy, type)
    code.copies[path] = copy.from_bounds([each.lower for each in dims]) if dims else copy


def privatize_unnamed(
    code: Code,
    scope: Operation,
    *,
    with_temporaries: bool = False,
    is_shared: Callable[[SSAValue], bool] = lambda counter: False,
) -> None:
    """The variables of DO statements (OpenACC 3.3, 2.6.1), and pointers that only `scope` uses.

    flang gives a whole construct one set of temporaries, which iterations must not share.
    """
    counters = (each for op in all_ops(scope)[1:] if (each := counter_of(op)))
    found = {code.paths.of(each): each for each in counters if not is_shared(each)}
    for path, uses in code.paths.uses.items():
        variable = code.paths.values[path]
        is_own = with_temporaries and _is_temporary(code, path)
        is_pointer = isinstance(target_of(variable), Box) and any(map(is_store, uses))
        is_pointer &= not path.steps and not memory.is_runtime_argument(variable)
        if (is_own or is_pointer) and all(scope.is_ancestor(x.operation) for x in uses):
            found[path] = variable
    for path, variable in found.items():
        is_made_inside = path is not None and scope.is_ancestor(path.base.owner)
        if path not in code.copies.maps[0] and not is_made_inside:
            privatize(code, variable)


def _is_temporary(code: Code, path: Path) -> bool:
    op = fir.made_by(path.base, "fir.alloca")
    if op is None or path.steps or code.paths.is_hosts(path):
        return False
    is_named = "uniq_name" in op.properties
    return not is_named and not memory.is_runtime_argument(path.base)


def add_copy(
    code: Code,
    directive: Operation,
    variable: SSAValue,
    clause: acc.DataEntryOp | None,
    operator: str | None,
) -> tuple[Path, Place]:
    """Builds a `reduction` clause, or without an operator a `firstprivate`, for the directive."""
    b, (path, type) = code.b, _original(code, variable)
    if isinstance(type, Box) and operator and code.paths.is_hosts(path):
        path, type = path.then(TARGET), type.target
    place = code.named(variable, path)
    assert isinstance(place, Place)
    sections = clauses.sections_of(code, clause) if clause else []
    if place.is_in_memref:
        named = clauses.variable_at(b, place, type, sections)
    else:
        flat = place.shaped(b, [place.count(b)], types.element_of(type)) if place.dims else place
        named = clauses.variable_at(b, flat, type, sections if len(place.dims) == 1 else ())
    named = replace(named, name=code.paths.name(path) or "")
    kind, operands = (acc.ReductionOp, acc.REDUCTION) if operator else _FIRSTPRIVATE
    entry = insert_entry(b, kind, named)
    code.program.directives.recipes.generate(entry, operator)
    operands.add(directive, entry.acc_var)
    at = place.at if place.is_in_memref else (b(0),)
    return path, replace(place, root=b(entry.acc_var), at=at)


def add_reductions(code: Code, source: Operation, directive: Operation) -> dict[Path, Place]:
    """Before the directive is inserted. The answer is for the scope of its body."""
    return dict(
        add_copy(code, directive, each.var, each, code.program.operator_of(each))
        for each in acc.REDUCTION.entry_ops(source)
    )
