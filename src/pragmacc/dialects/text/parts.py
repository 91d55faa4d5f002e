"""Pieces of syntax that several dialects use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import compress
from typing import TYPE_CHECKING, Any

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Block, Data, Operation, Region, SSAValue
from xdsl.traits import IsTerminator

from pragmacc.dialects.constraints import is_vector
from pragmacc.dialects.segments import SIZES, integers
from pragmacc.dialects.text.forms import Argument, Draft, Misspelt, Named, Part, Property, Use, View

if TYPE_CHECKING:
    from pragmacc.dialects.text.reader import Reader
    from pragmacc.dialects.text.writer import Writer

INDEX = builtin.IndexType()


class Dictionary(Part):
    """The attributes, and the properties that no other part prints. It reads both in any case."""

    def __init__(
        self,
        before: str = " ",
        after: str = "",
        *,
        properties: bool = True,
        attributes: bool = True,
    ) -> None:
        self.before, self.after, self.kinds = before, after, (properties, attributes)
        self.opening = before.strip()

    def read(self, reader: Reader, draft: Draft) -> None:
        if not self.is_next(reader):
            return
        if self.opening and reader.advance() and reader.token.text != "{":
            reader.missing("expected '{' in attribute dictionary")
        start = reader.pos
        for name, value in reader.parse_optional_dictionary_attr_dict().items():
            if name in draft.properties:
                message = f"attribute '{name}' occurs more than once in the attribute list"
                reader.raise_error(message, start)
            draft.properties[name] = value
        if self.after:
            reader.need(self.after)

    def write(self, writer: Writer, view: View) -> None:
        if entries := self._entries(view):
            writer.write(self.before + writer.dictionary(entries) + self.after)

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text == (self.opening or "{")

    def is_given(self, view: View) -> bool:
        return bool(self._entries(view))

    def _entries(self, view: View) -> dict[str, Attribute]:
        return {
            name: value
            for names in compress((view.properties, view.op.attributes), self.kinds)
            for name in names
            if name != SIZES and name not in view.form.properties
            if (value := view.property(name)) is not None
        }


ATTRS = Dictionary()
KEYWORD_ATTRS = Dictionary(" attributes ")


class Short(Property):
    """A dialect's attribute without its name, as `<add>`. It is read with its name too."""

    def __init__(self, name: str, kind: type[Data[Any]]) -> None:
        super().__init__(name)
        self.kind = kind

    def read(self, reader: Reader, draft: Draft) -> None:
        if reader.token.text[:1] == "#":
            return super().read(reader, draft)
        parameter = reader.guarded(lambda: self.kind.parse_parameter(reader), self.name)
        draft.properties[self.name] = self.kind.new(parameter)
        return None

    def write(self, writer: Writer, view: View) -> None:
        text, name = writer.text(self.value(view)), self.kind.name
        if text.startswith(f"#{name}"):
            writer.write(text[len(name) + 1 :])
        else:
            writer.write(text[len(name) + 1 : -1].lstrip())

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text == "<"


class Choice(Property):
    """A word that stands for an integer property."""

    def __init__(
        self,
        name: str,
        words: Mapping[str, int] | str,
        quote: str = "",
        type: builtin.IntegerType = builtin.i64,
    ) -> None:
        super().__init__(name)
        self.quote, self.type = quote, type
        self.numbers = (
            {word: number for number, word in enumerate(words.split())}
            if isinstance(words, str)
            else words
        )

    @staticmethod
    def spellings(members: Iterable[IntEnum]) -> dict[str, int]:
        return {member.name.lower(): int(member) for member in members}

    def read(self, reader: Reader, draft: Draft) -> None:
        if not self.is_next(reader):
            reader.raise_error(
                "expected string or keyword containing one of the following enum values for "
                f"attribute '{self.name}' [{', '.join(self.numbers)}]"
            )
        number = self.numbers[reader.advance().text.strip('"')]
        draft.properties[self.name] = builtin.IntegerAttr(number, self.type)

    def write(self, writer: Writer, view: View) -> None:
        given = self.value(view).value.data
        word = next(word for word, number in self.numbers.items() if number == given)
        writer.write(self.quote + word + self.quote)

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text.strip('"') in self.numbers


class Word(Property):
    """One of some words, which stands for a property that holds it as a string."""

    def __init__(
        self, name: str, words: str, kind: Callable[[str], Attribute] = builtin.StringAttr
    ) -> None:
        super().__init__(name)
        self.values = {word: kind(word) for word in words.split()}

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.properties[self.name] = self.values[reader.advance().text]

    def write(self, writer: Writer, view: View) -> None:
        given = self.value(view)
        writer.write(next(word for word, value in self.values.items() if value == given))

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text in self.values


class Signature(Part):
    """`(inputs) -> results`."""

    def __init__(self, operands: str, results: str) -> None:
        self.operands, self.results = operands, results

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.types[self.operands], draft.types[self.results] = reader.signature()

    def write(self, writer: Writer, view: View) -> None:
        writer.write(writer.signature(view.types(self.operands), view.types(self.results)))


class Results(Named):
    """` -> type` or ` -> (types)`, if there are any."""

    def __init__(self, name: str, *, parenthesized: bool = False) -> None:
        super().__init__(name)
        self.parenthesized = parenthesized

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.types[self.name] = reader.result_types() if reader.take("->") else []

    def write(self, writer: Writer, view: View) -> None:
        if types := view.types(self.name):
            text = f"({writer.types(types)})" if self.parenthesized else writer.result_types(types)
            writer.write(f" -> {text}")


class Body(Named):
    """A region. With `named`, the op's syntax has named its arguments already.

    An `implicit` terminator is added where the text leaves it out, and printed only if it says
    something or `shown` is set. A `single` region has one block even if its braces are empty.
    """

    def __init__(
        self,
        name: str,
        *,
        named: bool = False,
        implicit: Callable[[], Operation] | None = None,
        shown: bool = False,
        single: bool = False,
    ) -> None:
        super().__init__(name)
        self.named, self.implicit, self.shown = named, implicit, shown
        self.single = single or implicit is not None

    def read(self, reader: Reader, draft: Draft) -> None:
        region = reader.region(draft.arguments if self.named else ())
        draft.arguments = []
        if self.single and not region.blocks:
            region.add_block(Block())
        if self.implicit and (block := region.last_block):
            last = block.last_op
            if last is None or not last.has_trait(IsTerminator, value_if_unregistered=False):
                block.add_op(terminator := self.implicit())
                terminator.location = reader.location_at(draft.start)
        draft.regions.append(region)

    def write(self, writer: Writer, view: View) -> None:
        self.write_region(writer, getattr(view.op, self.name))

    def write_region(self, writer: Writer, region: Region) -> None:
        writer.region(
            region,
            arguments=not self.named,
            terminator=self.shown or not self.implicit,
            empty_block=not self.single and not self.named,
        )

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text == "{"

    def is_given(self, view: View) -> bool:
        return bool(getattr(view.op, self.name).blocks)


class Mixed(Part):
    """`[%a, 4, %b]`: integers in one property, with a marker wherever an operand stands."""

    def __init__(
        self,
        operands: str,
        static: str,
        *,
        type: builtin.IntegerType = builtin.i64,
        marker: int = builtin.DYNAMIC_INDEX,
    ) -> None:
        self.operands, self.properties, self.type, self.marker = operands, (static,), type, marker

    def read(self, reader: Reader, draft: Draft) -> None:
        uses = draft.operands[self.operands] = []

        def item() -> int:
            if reader.token.text[:1] != "%":
                return reader.integer(self.type, "expected SSA value or integer")
            uses.append(reader.use())
            return self.marker

        numbers = reader.enclosed("[]", item)
        draft.properties[self.properties[0]] = builtin.DenseArrayBase.from_list(self.type, numbers)

    def write(self, writer: Writer, view: View) -> None:
        values = iter(view.values.get(self.operands, ()))
        items = (
            writer.value(next(values)) if each == self.marker else str(each)
            for each in integers(view.op.properties[self.properties[0]])
        )
        writer.write(f"[{', '.join(items)}]")


def read_assignments(reader: Reader, draft: Draft, operands: str) -> list[Use]:
    """`(%argument = %operand, ...)`. The operands go into the draft; the names are returned."""

    def assignment() -> Use:
        name = reader.use()
        reader.need("=")
        draft.operands.setdefault(operands, []).append(reader.use())
        return name

    return reader.enclosed("()", assignment)


def write_assignments(writer: Writer, names: Sequence[SSAValue], values: Sequence[SSAValue]) -> str:
    pairs = zip(map(writer.value, names), map(writer.value, values), strict=True)
    return f"({', '.join(map(' = '.join, pairs))})"


def name_arguments(draft: Draft, names: Sequence[Use], types: Sequence[Attribute]) -> None:
    """Give the next region these arguments."""
    if len(names) != len(types):
        raise Misspelt(
            f"expected as many types as operands (expected {len(names)} got {len(types)})"
        )
    draft.arguments = list(map(Argument, names, types))


def derived(name: str, kind: str, get: Callable[[Any], Any]) -> Callable[[Draft], Any]:
    """Infers types from that of group `name`, which must be a `kind` such as "memref"."""

    def infer(draft: Draft) -> Attribute | Sequence[Attribute]:
        type = draft.types[name][0]
        if type.name != kind:
            raise Misspelt(f"'{name}' must be {kind} of any type values, but got '{type}'")
        return get(type)

    return infer


def element_of(name: str, kind: str = "memref") -> Callable[[Draft], Attribute]:
    return derived(name, kind, lambda type: type.element_type)


def bool_like(type: Attribute) -> Attribute:
    """`i1`, or as many of them as a vector has lanes."""
    if is_vector(type):
        return builtin.VectorType(builtin.i1, type.shape, type.scalable_dims)
    return builtin.i1


def bools_for(name: str) -> Callable[[Draft], Attribute]:
    return lambda draft: bool_like(draft.types[name][0])
