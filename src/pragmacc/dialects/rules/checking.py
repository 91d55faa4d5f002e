"""What rules are written with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr, UnregisteredOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.traits import SymbolTable

from pragmacc.diagnostics import Diagnostic, error, note
from pragmacc.dialects.constraints import Kind
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.text.attribute_writer import text_of

_LONGEST_TEXT = 200


def shown(attribute: Attribute) -> str:
    """A type or attribute in quotes, cut short if need be."""
    text = text_of(attribute)
    return f"'{text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + '...'}'"


def listed(types: Iterable[Attribute]) -> str:
    return f"({', '.join(map(shown, types))})"


def fail(op: Operation, message: str, *notes: Diagnostic) -> NoReturn:
    name = op.op_name.data if isinstance(op, UnregisteredOp) else op.name
    raise error(position_of(op), f"'{name}' op {message}", *notes)


def symbol_name(op: Operation) -> str | None:
    name = op.get_attr_or_prop("sym_name")
    return name.data if isinstance(name, StringAttr) else None


class Symbols:
    """Finds what symbol references name, reading each symbol table once."""

    def __init__(self) -> None:
        self._tables: dict[Operation, dict[str | None, Operation]] = {}

    def find(self, user: Operation, reference: SymbolRefAttr) -> Operation | None:
        found = user.parent_op()
        while found is not None and not _is_table(found):
            found = found.parent_op()
        for name in (reference.root_reference, *reference.nested_references):
            if found is None or not _is_table(found):
                return None
            if found not in self._tables:
                self._tables[found] = {symbol_name(op): op for op in found.regions[0].ops}
            found = self._tables[found].get(name.data)
        return found


def _is_table(op: Operation) -> bool:
    return op.has_trait(SymbolTable, value_if_unregistered=False)


class Check:
    """An op under examination, with its operands and results by name."""

    def __init__(
        self, op: Operation, values: dict[str, Sequence[SSAValue]], symbols: Symbols
    ) -> None:
        self.op: Any = op
        self.values, self.symbols = values, symbols

    def fail(self, message: str, *notes: Diagnostic) -> NoReturn:
        fail(self.op, message, *notes)

    def require(self, condition: object, message: str) -> None:
        if not condition:
            fail(self.op, message)

    def type(self, name: str) -> Any:
        return self.values[name][0].type

    def types(self, name: str) -> list[Attribute]:
        return [value.type for value in self.values[name]]

    def property(self, name: str) -> Any:
        return self.op.get_attr_or_prop(name)

    def kind(self, name: str, kind: Kind) -> None:
        for value in self.values[name]:
            if not kind.holds(value.type):
                operands, results = list(self.op.operands), self.op.results
                place = (
                    f"result #{results.index(value)}"
                    if value in results
                    else f"operand #{operands.index(value)}"
                )
                self.fail(f"{place} must be {kind.description}, but got {shown(value.type)}")

    def same(self, name: str, wanted: Attribute, message: str) -> None:
        for value in self.values[name]:
            if value.type is not wanted and value.type != wanted:
                self.fail(f"{message}: {shown(value.type)} is not {shown(wanted)}")

    def match(self, given: Sequence[Attribute], wanted: Sequence[Attribute], message: str) -> None:
        if tuple(given) != tuple(wanted):
            self.fail(f"{message}: {listed(given)} is not {listed(wanted)}")

    def block(self, region: Region) -> Block:
        """The one block that a region must have."""
        if region.first_block is None or region.first_block.next_block:
            index = self.op.regions.index(region)
            self.fail(f"region #{index} failed to verify constraint: region with 1 blocks")
        return region.first_block

    def ending(self, region: Region, name: str) -> Operation:
        """The terminator that a region of one block must have."""
        last = self.block(region).last_op
        if last is None or last.name != name:
            implied = f"in custom textual format, the absence of terminator implies '{name}'"
            message = f"expects regions to end with '{name}', found '{last and last.name}'"
            self.fail(message, note(implied, position_of(self.op)))
        return last


Rule = Callable[[Check], None]


def typed(**groups: Kind | str) -> Rule:
    """Each group's types are of a kind, or are the type of another group."""

    def rule(check: Check) -> None:
        for name, wanted in groups.items():
            if isinstance(wanted, Kind):
                check.kind(name, wanted)
            else:
                check.same(name, check.type(wanted), _SAME)

    return rule


_SAME = "requires the same type for all operands and results"


def uniform(kind: Kind) -> Rule:
    """All operands and results have one type, of this kind."""

    def rule(check: Check) -> None:
        first = next(iter(check.values))
        check.kind(first, kind)
        for name in check.values:
            check.same(name, check.type(first), _SAME)

    return rule


def every(*rules: Rule) -> Rule:
    def rule(check: Check) -> None:
        for each in rules:
            each(check)

    return rule


def inside(*parents: str) -> Rule:
    def rule(check: Check) -> None:
        parent = check.op.parent_op()
        if parent is None or parent.name not in parents:
            one_of = "to be one of " * (len(parents) > 1)
            check.fail(f"expects parent op {one_of}'{', '.join(parents)}'")

    return rule


def choice(name: str, numbers: Iterable[int]) -> Rule:
    """An integer property, if given, stands for a member of an enumeration."""
    allowed = set(numbers)

    def rule(check: Check) -> None:
        value = check.property(name)
        if value is not None and (value.name != "integer" or value.value.data not in allowed):
            check.fail(f"attribute '{name}' failed to satisfy constraint: one of {sorted(allowed)}")

    return rule


def anything(_: Check) -> None:
    """The op's class says all there is to say."""


def exits(region: Region, name: str) -> list[Operation]:
    """The ops of this name that end blocks of the region."""
    ends = (block.last_op for block in region.blocks)
    return [op for op in ends if op is not None and op.name == name]
