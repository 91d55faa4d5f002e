"""The data clauses of a directive, as the host evaluates them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import i8, i64

from pragmacc.diagnostics import error
from pragmacc.frontends.c import values
from pragmacc.frontends.c.entry import Entry
from pragmacc.frontends.c.places import Memory, Place, fixed
from pragmacc.frontends.c.pragmas import Expression, Range, Reference, Written, WrittenClause
from pragmacc.frontends.c.sections import Extent, is_deep
from pragmacc.frontends.c.tree import Kind, Node
from pragmacc.frontends.c.types import LONG, Pointer, Void
from pragmacc.frontends.directives import (
    CLAUSES,
    DATA_CLAUSES,
    Clause,
    Evaluated,
    Number,
    Section,
    Takes,
    Variable,
    condition,
)
from pragmacc.ir.builder import Builder

_LVALUES = (Kind.NAME, Kind.MEMBER, Kind.SUBSCRIPT, Kind.UNARY)
_LOOK_UP = ("present", "no_create", "use_device", "deviceptr")
_COPYING = ("copy", "copyin", "copyout", "create", "delete", "host", "device")

Action = Callable[[Builder, Evaluated], None]


@dataclass(frozen=True)
class Named:
    """A variable in a clause that a compute construct can see."""

    clause: str
    reference: Reference
    is_own: bool
    is_conditional: bool = False

    @property
    def is_target(self) -> bool:
        """Whether it names what a pointer points at, and not the pointer."""
        is_pointer = isinstance(self.reference.base.node.type, Pointer)
        return is_pointer and (bool(self.reference.ranges) or self.clause in _LOOK_UP)


def completed(directive: Written) -> Written:
    """A parameter that is declared as an array stands for that array. Constants only go in."""

    def whole(clause: WrittenClause, reference: Reference) -> Reference:
        node = reference.base.node
        if node.kind not in _LVALUES or isinstance(node.type, Void):
            raise error(reference.base.position, f"'{reference}' is not a variable")
        extent = node.symbol.extent if node.symbol else None
        ranges = reference.ranges or (Range(None, None),) * (clause.name in _COPYING)
        if extent is None or not ranges or ranges[0].length:
            return reference
        first = ranges[0].first
        text = f"({extent}) - ({first.text})" if first else str(extent)
        known = extent if isinstance(extent, int) and not first else None
        length = Expression(text, reference.base.position, known, LONG)
        return replace(reference, ranges=(Range(first, length), *ranges[1:]))

    def split(clause: WrittenClause) -> Iterator[WrittenClause]:
        for reference in clause.variables:
            symbol = reference.base.node.variable
            is_constant = symbol and symbol.is_const and not isinstance(symbol.type, Pointer)
            if is_constant and clause.name == "copy":
                yield replace(clause, name="copyin", variables=(reference,), words=())
            else:
                yield replace(clause, variables=(whole(clause, reference),))

    return directive.with_clauses(
        each
        for clause in directive.clauses
        for each in (split(clause) if clause.name in DATA_CLAUSES else [clause])
    )


class Mappings:
    """For one generated function. `address` gives the memory of a variable."""

    def __init__(self, entry: Entry, address: Callable[[Node], Memory]) -> None:
        self.entry, self.b, self.address = entry, entry.b, address

    def base(self, reference: Reference) -> Place:
        node = reference.base.node
        is_behind = bool(reference.ranges) and isinstance(node.type, Pointer)
        return fixed(self.entry.value(node)) if is_behind else self.address(node)

    def variable(self, clause: str, reference: Reference) -> Variable:
        """For a section with rows, that is the pointers to them."""
        b, node, base = self.b, reference.base.node, reference.base
        is_pointer = isinstance(node.type, Pointer)
        if clause in ("attach", "detach", "deviceptr") and not is_pointer:
            raise error(base.position, f"'{clause}' needs a pointer, which '{reference}' is not")
        if clause in ("attach", "detach"):
            return Variable(base.text, self.address(node).address.ssa, base.position, pointee=i64)
        if clause == "deviceptr":
            return Variable(base.text, self.entry.value(node).value.ssa, base.position)
        is_declared = self.entry.program.declared.get(node.variable) not in (None, "deviceptr")  # pyright: ignore[reportArgumentType]
        is_target = (
            is_pointer and clause in _LOOK_UP and (clause == "use_device" or not is_declared)
        )
        if not reference.ranges and (is_target or clause == "use_device"):
            start = self.entry.value(node).value if is_pointer else self.address(node).address
            byte = b.cast(values.truth_of(b, values.Typed(start, Pointer(Void()))), i64)
            return Variable(base.text, start.ssa, base.position, (Section(0, byte.ssa),), i8)
        variable = Extent.of(b, self.base(reference), reference, self.entry.number).variable(b)
        if (
            is_pointer
            and reference.ranges
            and clause not in ("host", "device")
            and self._is_held(node)
        ):
            return replace(variable, holder=self.address(node).address.ssa)
        return variable

    def _is_held(self, pointer: Node) -> bool:
        """Whether the pointer itself may be on the device."""
        symbol = pointer.variable
        return symbol is None or symbol.is_global or symbol in self.entry.program.mapped_whole

    def number(self, clause: WrittenClause, expression: Expression) -> Number:
        is_condition = CLAUSES[clause.name].takes is Takes.CONDITION
        return (self.entry.condition if is_condition else self.entry.number)(expression).ssa

    def evaluated(self, directive: Written) -> Evaluated:
        """Without the sections that have rows."""

        def variables(clause: WrittenClause, reference: Reference) -> list[Variable]:
            return [] if has_rows(reference) else [self.variable(clause.name, reference)]

        return directive.evaluated(variables, self.number)

    def rows(self, written: Written, evaluated: Evaluated, act: Action, *, leaving: bool) -> None:
        """Does for each row of `a[0:n][0:m]`, and for the pointers to them, what `act` does."""
        b = self.b
        deep = [(x, y) for x in written.all(*DATA_CLAUSES) for y in x.variables if has_rows(y)]
        others = evaluated.all("async", "finalize", "if_present", "device_type")

        def visit(clause: WrittenClause, extent: Extent, variable: Variable) -> None:
            name = _for_pointers(written.name, clause.name) if extent.rest else clause.name
            own = Clause(
                name, clause.position, (variable,), words=() if extent.rest else clause.words
            )
            steps = [lambda: act(b, evaluated.with_clauses([own, *others]))] if name else []
            if extent.rest and clause.name not in _LOOK_UP:
                steps.insert(0 if leaving else 1, lambda: visit_rows(clause, extent))
            for step in steps:
                step()

        def visit_rows(clause: WrittenClause, table: Extent) -> None:
            with table.each_pointer(b) as pointer:
                reference = replace(table.reference, ranges=table.rest)
                row = Extent.of(b, pointer, reference, self.entry.number)
                holder = None if written.name == "update" else pointer.address.ssa
                visit(clause, row, replace(row.variable(b), holder=holder))

        with b.when((condition(b, evaluated) if deep else None) or 1):
            if deep and (waits := evaluated.all("wait")) and not leaving:
                wait = replace(
                    evaluated, name="wait", clauses=(waits[0], *evaluated.all("async")[:1])
                )
                self.entry.program.directives.statement(b, wait)
            for clause, reference in deep:
                extent = Extent.of(b, self.base(reference), reference, self.entry.number)
                visit(clause, extent, self.variable(clause.name, reference))


def has_rows(reference: Reference) -> bool:
    return is_deep(reference.base.node.type, reference.ranges)


def _for_pointers(directive: str, clause: str) -> str:
    """The device's pointers to the rows never come back to the host."""
    if clause in _LOOK_UP:
        return clause
    return {"update": "", "exit data": "delete"}.get(directive, "copyin")
