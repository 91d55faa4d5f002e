"""The clauses of a loop, in device code, and `private` and `reduction` wherever they stand.

A private variable is simply declared again. Only a section behind a pointer needs the clause.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from xdsl.dialects.builtin import i64

from pragmacc.diagnostics import error, note
from pragmacc.frontends.c import types
from pragmacc.frontends.c.code import Code
from pragmacc.frontends.c.expressions import place, wide
from pragmacc.frontends.c.places import Place, fixed
from pragmacc.frontends.c.pragmas import Expression, Range, Reference, Written, WrittenClause
from pragmacc.frontends.c.sections import Extent, Numbers
from pragmacc.frontends.c.tree import Kind, Path, Symbol
from pragmacc.frontends.c.types import Array, Complex, Float, Int, Pointer, innermost
from pragmacc.frontends.directives import Evaluated, Variable
from pragmacc.ir.builder import Builder, Value

LOOP_CLAUSES = (
    *("collapse", "tile", "gang", "worker", "vector", "seq", "independent", "auto"),
    *("private", "reduction"),
)
_ON_TRUTHS = {"+": "||", "*": "&&"}


def is_declared_again(clause: WrittenClause, reference: Reference) -> bool:
    is_behind_pointer = bool(reference.ranges) and isinstance(reference.base.node.type, Pointer)
    return clause.name == "private" and not is_behind_pointer


def path_of(reference: Reference) -> Path:
    if (path := reference.base.node.path) is None:
        raise error(reference.base.position, f"'{reference}' is not a variable or a section of one")
    return path


def normalized(directive: Written) -> Written:
    """A private element is a section of one. Each variable of a reduction gets its own clause."""
    clauses: list[WrittenClause] = []
    for clause in directive.clauses:
        if clause.name not in ("private", "firstprivate", "reduction"):
            clauses.append(clause)
            continue
        for reference in map(_as_section, clause.variables):
            words = _operator(clause, reference) if clause.words else ()
            clauses.append(replace(clause, variables=(reference,), words=words))
    return directive.with_clauses(clauses)


def _as_section(reference: Reference) -> Reference:
    node = reference.base.node
    if node.kind is not Kind.SUBSCRIPT:
        return reference
    base, index = (Expression.of(each.bare) for each in node.children)
    return _as_section(Reference(base, (Range(index, Expression("1", known=1)), *reference.ranges)))


def _operator(clause: WrittenClause, reference: Reference) -> tuple[str]:
    type, (operator,) = reference.base.node.type, clause.words
    operator = "+" if operator == "-" else operator  # From OpenMP; other compilers take it too.
    type = innermost(type.element if reference.ranges and isinstance(type, Pointer) else type)
    kinds = Int if operator in "&|^" and len(operator) == 1 else Int | Float
    if not isinstance(type, kinds) and (
        not isinstance(type, Complex) or operator not in ("+", "*", "&&", "||")
    ):
        advice = [note(f"name a section: {reference}[0:n]")] if isinstance(type, Pointer) else []
        message = f"the reduction '{operator}' does not apply to the type of '{reference}'"
        raise error(reference.base.position, message, *advice)
    return (_ON_TRUTHS.get(operator, operator) if type == types.BOOL else operator,)


def copied(b: Builder, base: Place, reference: Reference, number: Numbers) -> Variable:
    """The variable of a clause that makes copies."""
    extent = Extent.of(b, base, reference, number)
    if extent.rest:
        raise error(reference.base.position, f"the rows of '{reference}' cannot be made private")
    variable = extent.variable(b, is_flat=True)
    if isinstance(base.type, Array) and not reference.ranges and base.type.size is not None:
        return replace(variable, sections=(), pointee=base.type.ir)
    return variable


def make_private(code: Code, directive: Written, counters: Collection[Symbol] = ()) -> None:
    for clause in normalized(directive).all("private"):
        for reference in clause.variables:
            path = path_of(reference)
            if is_declared_again(clause, reference) and not (path[0] in counters and not path[1:]):
                bound = code.bindings.get(path)
                type = bound.type if bound else code.outside.type_of(reference.base.node)
                code.bindings[path] = code.local(type, reference.base.text)


def device_number(code: Code, expression: Expression) -> Value:
    if expression.known is None and expression.integer_type:
        return wide(code, expression.node)
    return code.b(expression.known or 0, i64)


def device_clauses(code: Code, directive: Written) -> Evaluated:
    """The body must go on using the very value that a clause has, so that is bound here."""

    def variables(clause: WrittenClause, reference: Reference) -> Iterator[Variable]:
        if not is_declared_again(clause, reference):
            base = place(code, reference.base.node)
            base = fixed(base.load(code.b)) if isinstance(base.type, Pointer) else base
            code.bindings[path_of(reference)] = base
            yield copied(code.b, base, reference, lambda each: device_number(code, each))

    own = directive.with_clauses(directive.all("device_type", *LOOP_CLAUSES))
    return normalized(own).evaluated(variables, lambda _, each: device_number(code, each).ssa)
