"""An op's custom syntax, written once for both reading and printing.

A form is a sequence of parts. A string is a template that is printed as it stands, spaces
included, but for `%name` (a group of operands), `!name` (the types of a group of operands or
results), `#name` (a property), `@name` (a property that names a symbol) and `^name` (a successor).
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from xdsl.dialects.builtin import LocationAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation, VariadicDef

from pragmacc.dialects.segments import operand_groups, split
from pragmacc.dialects.text.attribute_writer import identifier

if TYPE_CHECKING:
    from pragmacc.dialects.text.reader import Reader
    from pragmacc.dialects.text.writer import Writer


class Use(NamedTuple):
    """An operand as written: `%name` or `%name#number`."""

    name: str
    number: int
    start: int


class Argument(NamedTuple):
    """A block argument as written."""

    name: Use
    type: Attribute
    location: LocationAttr | None = None


class Misspelt(Exception):
    """What was read makes no op. The reader reports it at the op's name."""


@dataclass
class Draft:
    """What has been read of an op. Groups go by their names in its definition."""

    op_class: type[IRDLOperation]
    start: int
    operands: dict[str, list[Use]] = field(default_factory=dict[str, Any])
    types: dict[str, Sequence[Attribute]] = field(default_factory=dict[str, Any])
    properties: dict[str, Attribute] = field(default_factory=dict[str, Any])
    """With the attribute dictionary: the op's class decides which is which."""
    regions: list[Region] = field(default_factory=list[Region])
    successors: list[Block] = field(default_factory=list[Block])
    arguments: list[Argument] = field(default_factory=list[Any])
    """Those of the next region, where the syntax names them ahead of it."""

    def add(self, name: str, use: Use, type: Attribute) -> None:
        self.operands.setdefault(name, []).append(use)
        cast(list[Attribute], self.types.setdefault(name, [])).append(type)

    def is_variadic(self, name: str) -> bool:
        definition = self.op_class.get_irdl_definition()
        groups = (*definition.operands, *definition.results)
        return any(each == name and isinstance(kind, VariadicDef) for each, kind in groups)


class View:
    """An op to print, with its operands and results by name."""

    def __init__(self, op: IRDLOperation, form: Form) -> None:
        self.op, self.form, self.definition = op, form, op.get_irdl_definition()
        self.properties = form.printed_properties(op)
        self.values: dict[str, Sequence[SSAValue]] = operand_groups(op)
        self.values.update(split(tuple(op.results), self.definition.results))

    def types(self, name: str) -> list[Attribute]:
        return [each.type for each in self.values[name]]

    def property(self, name: str) -> Any:
        """`None` if it is absent or has its default value."""
        value = self.properties.get(name, self.op.attributes.get(name))
        return None if value is None or value == self.form.default(self.op, name) else value


class Part:
    """A piece of syntax."""

    properties: Sequence[str] = ()
    """Those that it prints, which the attribute dictionary therefore leaves out."""

    def read(self, reader: Reader, draft: Draft) -> None:
        raise NotImplementedError

    def write(self, writer: Writer, view: View) -> None:
        raise NotImplementedError

    def is_next(self, reader: Reader) -> bool:
        """Whether the text goes on with this part. Asked of the first part of an `Optional`."""
        raise NotImplementedError

    def is_given(self, view: View) -> bool:
        """Whether the op has something for this part to print."""
        return any(view.property(name) is not None for name in self.properties)


class Text(Part):
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, re.findall(r"->|\w+|\S", text)

    def read(self, reader: Reader, draft: Draft) -> None:
        for token in self.tokens:
            reader.need(token)

    def write(self, writer: Writer, view: View) -> None:
        writer.write(self.text)

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text == self.tokens[0]


class Named(Part):
    def __init__(self, name: str) -> None:
        self.name = name


class Operands(Named):
    def read(self, reader: Reader, draft: Draft) -> None:
        variadic = draft.is_variadic(self.name)
        draft.operands[self.name] = reader.uses() if variadic else [reader.use()]

    def write(self, writer: Writer, view: View) -> None:
        writer.write(writer.values(view.values[self.name]))

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text[:1] == "%"

    def is_given(self, view: View) -> bool:
        return bool(view.values[self.name])


class Types(Named):
    def read(self, reader: Reader, draft: Draft) -> None:
        variadic = draft.is_variadic(self.name)
        draft.types[self.name] = reader.types() if variadic else [reader.parse_type()]

    def write(self, writer: Writer, view: View) -> None:
        writer.write(writer.types(view.types(self.name)))

    def is_given(self, view: View) -> bool:
        return bool(view.values[self.name])


class Property(Part):
    def __init__(self, name: str) -> None:
        self.name, self.properties = name, (name,)

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.properties[self.name] = reader.parse_attribute()

    def write(self, writer: Writer, view: View) -> None:
        writer.write(writer.text(self.value(view)))

    def value(self, view: View) -> Any:
        return view.op.get_attr_or_prop(self.name)


class Symbol(Property):
    def read(self, reader: Reader, draft: Draft) -> None:
        if not self.is_next(reader):
            reader.raise_error("expected valid '@'-identifier for symbol name")
        draft.properties[self.name] = reader.parse_symbol_name()

    def write(self, writer: Writer, view: View) -> None:
        name: StringAttr = self.value(view)
        writer.write(f"@{identifier(name.data)}")

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text[:1] == "@"


class Successor(Named):
    def read(self, reader: Reader, draft: Draft) -> None:
        draft.successors.append(reader.successor())

    def write(self, writer: Writer, view: View) -> None:
        writer.write(writer.block_name(getattr(view.op, self.name)))


_SIGILS = {"%": Operands, "!": Types, "#": Property, "@": Symbol, "^": Successor}


class Seq(Part):
    def __init__(self, *parts: Part | str) -> None:
        self._given = parts

    @cached_property
    def parts(self) -> list[Part]:
        parts: list[Part] = []
        for part in self._given:
            pieces = re.split(r"([%!#@^]\w+)", part) if isinstance(part, str) else [part]
            parts += (_part(each) for each in pieces if each)
        return parts

    @cached_property
    def properties(self) -> Sequence[str]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return [name for part in self.parts for name in part.properties]

    @cached_property
    def first(self) -> Part:
        return next(each for each in self.parts if not isinstance(each, Text) or each.tokens)

    def read(self, reader: Reader, draft: Draft) -> None:
        for part in self.parts:
            part.read(reader, draft)

    def write(self, writer: Writer, view: View) -> None:
        for part in self.parts:
            part.write(writer, view)

    def is_next(self, reader: Reader) -> bool:
        return self.first.is_next(reader)

    def is_given(self, view: View) -> bool:
        return any(part.is_given(view) for part in self.parts)


def _part(piece: Part | str) -> Part:
    if isinstance(piece, Part):
        return piece
    return _SIGILS[piece[0]](piece[1:]) if piece[0] in _SIGILS else Text(piece)


class Optional(Seq):
    """Read if its first token comes next; printed if the op has something to put in it."""

    def read(self, reader: Reader, draft: Draft) -> None:
        if self.is_next(reader):
            super().read(reader, draft)

    def write(self, writer: Writer, view: View) -> None:
        if self.is_given(view):
            super().write(writer, view)


class Flag(Optional):
    """Words that stand for a unit property."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, _Unit(name))


class _Unit(Property):
    def read(self, reader: Reader, draft: Draft) -> None:
        draft.properties[self.name] = UnitAttr()

    def write(self, writer: Writer, view: View) -> None:
        pass


class AnyOrder(Seq):
    """Clauses that are each optional, read in any order and printed in this one."""

    def __init__(self, *clauses: Part | str) -> None:
        super().__init__(*(Optional(each) if isinstance(each, str) else each for each in clauses))

    def read(self, reader: Reader, draft: Draft) -> None:
        seen: set[str] = set()
        while clause := next((each for each in self.parts if each.is_next(reader)), None):
            if (word := reader.token.text) in seen:
                message = "clause can appear at most once in the expansion of the oilist directive"
                reader.raise_error(f"`{word}` {message}", draft.start)
            seen.add(word)
            clause.read(reader, draft)


class ReadOnly(Part):
    """Another spelling of something that is printed elsewhere."""

    def __init__(self, *parts: Part | str) -> None:
        self.inner = Optional(*parts)

    def read(self, reader: Reader, draft: Draft) -> None:
        self.inner.read(reader, draft)

    def write(self, writer: Writer, view: View) -> None:
        pass

    def is_next(self, reader: Reader) -> bool:
        return self.inner.is_next(reader)


class Custom(Part):
    """Syntax that takes code."""

    def __init__(
        self,
        read: Callable[[Reader, Draft], None],
        write: Callable[[Writer, View], str],
        *properties: str,
    ) -> None:
        self._read, self._write, self.properties = read, write, properties

    def read(self, reader: Reader, draft: Draft) -> None:
        self._read(reader, draft)

    def write(self, writer: Writer, view: View) -> None:
        writer.write(self._write(writer, view))


Inference = str | Attribute | Callable[[Draft], Attribute | Sequence[Attribute]]
"""The type of a group that the text gives none: another group's, a fixed one, or a function's."""


class Form(Seq):
    """The syntax of an op after its name. Keywords say how to infer the types of groups."""

    def __init__(
        self,
        *parts: Part | str,
        inherent: Sequence[str] = (),
        defaults: Mapping[str, Attribute] = {},
        implied: Mapping[str, Attribute] = {},
        filled: Mapping[str, Attribute] = {},
        renamed: Mapping[str, str] = {},
        names: str | Callable[[Any], str] = "",
        **inferred: Inference,
    ) -> None:
        super().__init__(*parts)
        self.inherent = inherent
        """Properties that MLIR's op has and xDSL's class lacks."""
        self.defaults = defaults
        """Properties that xDSL's class insists on and MLIR's op may leave out."""
        self.implied = implied
        """Default values that MLIR has and xDSL's class lacks."""
        self.filled = filled
        """Values that the text may leave out, but that are always printed."""
        self.renamed = renamed
        """Attributes of MLIR's op, and the properties that xDSL's class has for them."""
        self.names = names
        """What MLIR calls the results, with spaces between."""
        self.inferred = inferred

    def default(self, op: IRDLOperation, name: str) -> Attribute | None:
        definition = op.get_irdl_definition().properties.get(name)
        default = self.defaults.get(name, self.implied.get(name))
        return definition.default_value if default is None and definition else default

    def adopt(self, entries: Mapping[str, Attribute]) -> Mapping[str, Attribute]:
        """The properties and attributes that an op gets for those that its text has."""
        given = {self.renamed.get(name, name): value for name, value in entries.items()}
        return {**self.defaults, **self.implied, **self.filled, **given}

    def suits(self, op: Operation) -> bool:
        """An op that its form does not suit is printed in the generic form."""
        return True

    def printed_properties(self, op: Operation) -> dict[str, Attribute]:
        return op.properties

    def generic_properties(self, op: Operation) -> dict[str, Attribute]:
        """The properties as MLIR's generic form has them."""
        return {
            name: value
            for name, value in {**self.implied, **self.printed_properties(op)}.items()
            if value != self.defaults.get(name) and name not in self.renamed.values()
        }

    def generic_attributes(self, op: Operation) -> dict[str, Attribute]:
        renamed = self.renamed.items()
        return op.attributes | {
            new: op.properties[old] for new, old in renamed if old in op.properties
        }


def same(dialect: str, mnemonics: str, value: Any) -> dict[str, Any]:
    """Entries of a table for several ops of one dialect."""
    return {f"{dialect}.{each}": value for each in mnemonics.split()}
