"""Reads types, attributes and locations: xDSL's parser, mended where it departs from MLIR's."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, NoReturn, TypeVar, cast

from xdsl.context import Context
from xdsl.dialects import builtin
from xdsl.ir import Attribute, TypeAttribute
from xdsl.parser import AttrParser, Parser, ParserState
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRTokenKind

from pragmacc.dialects import registry
from pragmacc.dialects.constraints import is_float
from pragmacc.dialects.text.attribute_writer import text_of
from pragmacc.dialects.text.lexer import STRING, Lexer, Word, string_bytes
from pragmacc.dialects.text.literals import Literal, LiteralError, dense_attribute, scalar_attribute
from pragmacc.dialects.text.verbatim import VerbatimAttr, is_too_wide
from pragmacc.limits import MOST_REGIONS

T = TypeVar("T")


_BRACKETS = r'<(?:[^<>"\n]++|<(?:[^<>"\n]++|<[^<>"\n]*+>)*+>)*+>'
_SIMPLE = re.compile(rf"[!#]?[\w.$-]++(?:{_BRACKETS})?+(?!\s*<)")
_ALIAS_DEFINITION = re.compile(r"^[ \t]*(#[\w.$-]+)[ \t]*=", re.MULTILINE)
_ALIAS_USE = re.compile(rf"{STRING}|[#!][\w$-]++(?![.<])")
_NUMBERS = (MLIRTokenKind.INTEGER_LIT, MLIRTokenKind.FLOAT_LIT, MLIRTokenKind.MINUS)
_OURS = ("acc", "builtin")
"""The dialects that we know whole. Of the others, what we do not know may pass through."""
_OPEN = "test"
"""Upstream's tests make up ops of this dialect, and mlir-opt takes them without a flag."""


@cache
def _context() -> Context:
    """One for the process, so that an unknown dialect's type is the same in every module."""
    context = Context(allow_unregistered=True)
    for name in registry.DIALECTS:
        context.register_dialect(name, lambda name=name: registry.dialect(name))
    return context


class AttributeReader(Parser):
    def __init__(self, text: str, file: str, allow_unregistered: bool) -> None:
        self.source = Lexer(Input(text, file))
        self.allow_unregistered = allow_unregistered
        self.depth = 0
        self._seen: dict[str, Attribute] = {}
        self._alias_ends: dict[int, int | None] = {}
        AttrParser.__init__(self, ParserState(self.source), _context())

    # Tokens

    @property
    def token(self) -> Word:
        return cast(Word, self._parser_state.current_token)

    @property
    def pos(self) -> int:
        return self.token.start

    def advance(self) -> Word:
        state = self._parser_state
        token, state.current_token = state.current_token, self.source.lex()
        return cast(Word, token)

    def take(self, text: str) -> bool:
        """Step over the next token if it is `text`."""
        state = self._parser_state
        if state.current_token.text != text:
            return False
        state.current_token = self.source.lex()
        return True

    def need(self, text: str, where: str = "") -> None:
        if not self.take(text):
            if text[0].isalpha():
                self.raise_error(f"expected '{text}'{where}")
            self.missing(f"expected '{text}'{where}")

    def missing(self, message: str) -> NoReturn:
        """Like MLIR, point at where the missing token would have stood."""
        self.raise_error(message, self.source.previous_end)

    def several(self, item: Callable[[], T]) -> list[T]:
        """One or more, with commas between."""
        items = [item()]
        while self.take(","):
            items.append(item())
        return items

    def enclosed(self, brackets: str, item: Callable[[], T]) -> list[T]:
        """Any number, with commas between, in a pair of brackets."""
        self.need(brackets[0])
        items = [] if self.token.text == brackets[1] else self.several(item)
        self.need(brackets[1])
        return items

    def is_ahead(self, pattern: str) -> bool:
        return re.compile(pattern).match(self.source.input.content, self.pos) is not None

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_REGIONS:
            self.raise_error(f"nested more than {MOST_REGIONS} levels deep")

    def guarded(self, read: Callable[[], T], what: str) -> T:
        """Run a parser of xDSL's, which may refuse its input with an exception of any class."""
        start = self.pos
        try:
            return read()
        except (ParseError, RecursionError):
            raise
        except Exception as refusal:
            reason = " ".join(str(refusal).split())
            self.raise_error(f"invalid {what}{': ' if reason else ''}{reason}", start)

    def is_allowed(self, unknown: str) -> bool:
        """Whether an op, attribute or type of this name may pass through unread."""
        dialect = unknown.partition(".")[0]
        return dialect == _OPEN or (self.allow_unregistered and dialect not in _OURS)

    # Types and attributes

    def _remembered(self, read: Callable[[], T | None], what: str) -> T | None:
        """A module spells few types many times, so each spelling is read once."""
        content = self.source.input.content
        match = _SIMPLE.match(content, self.pos)
        if match and (seen := self._seen.get(match[0])) is not None:
            self._resume_from(match.end())
            return cast(T, seen)
        self.descend()
        found = self.guarded(read, what)
        self.depth -= 1
        if match and isinstance(found, Attribute) and self.source.previous_end == match.end():
            self._seen[match[0]] = found
        return found

    def parse_optional_type(self) -> TypeAttribute | None:
        start = self.token
        type = self._remembered(super().parse_optional_type, "type")
        if type is not None and not isinstance(cast(object, type), TypeAttribute):
            self.raise_error("expected a type", start.start)
        return type

    def parse_type(self) -> TypeAttribute:
        type = self.parse_optional_type()
        return self.missing("expected non-function type") if type is None else type

    def type_in(self, text: str) -> Attribute | None:
        """The type that all of `text` spells, if it does."""
        try:
            inner = AttributeReader(text, "", self.allow_unregistered)
            type = inner.parse_type()
        except ParseError:
            return None
        return type if inner.token.kind is MLIRTokenKind.EOF else None

    def parse_optional_attribute(self) -> Attribute | None:
        token = self.token
        if token.kind is MLIRTokenKind.STRING_LIT:
            data = string_bytes(self.advance().text)
            try:
                return builtin.StringAttr(data.decode())
            except UnicodeDecodeError:
                return builtin.BytesAttr(data)
        if token.kind in _NUMBERS:
            return self._convert(scalar_attribute, self._literal(), self._optional_type())
        return self._remembered(super().parse_optional_attribute, "attribute")

    def parse_attribute(self) -> Attribute:
        attribute = self.parse_optional_attribute()
        return self.missing("expected attribute value") if attribute is None else attribute

    def parse_optional_str_literal(self) -> str | None:
        if self.token.kind is not MLIRTokenKind.STRING_LIT:
            return None
        return string_bytes(self.advance().text).decode(errors="surrogateescape")

    def parse_optional_symbol_name(self) -> builtin.StringAttr | None:
        if self.token.kind is not MLIRTokenKind.AT_IDENT:
            return None
        name = self.advance().text[1:]
        quoted = name[0] == '"'
        return builtin.StringAttr(
            string_bytes(name).decode(errors="surrogateescape") if quoted else name
        )

    def parse_optional_dictionary_attr_dict(self) -> dict[str, Attribute]:
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            start, key = self.pos, self.parse_optional_identifier_or_str_literal()
            if not key:
                self.raise_error("expected attribute name", start)
            if key in entries:
                self.raise_error(f"duplicate key '{key}' in dictionary attribute", start)
            entries[key] = self.parse_attribute() if self.take("=") else builtin.UnitAttr()

        if self.token.text == "{":
            self.enclosed("{}", entry)
        return entries

    def _parse_extended_type_or_attribute(self, attr_or_dialect_name: str, is_type: Any) -> Any:
        start, name = self.source.previous_end - len(attr_or_dialect_name) - 1, attr_or_dialect_name
        sigil = "!" if is_type else "#"
        if "." not in name and self.token.text != "<":
            if sigil + name not in self.attribute_aliases:
                self.raise_error(f"undefined symbol alias id '{name}'", start)
            return self.attribute_aliases[sigil + name]
        found: Attribute = super()._parse_extended_type_or_attribute(name, is_type)
        if not isinstance(found, builtin.UnregisteredAttr):
            return found
        if not self.is_allowed(name):
            self.raise_error(unknown(sigil, found.attr_name.data), start)
        body = _ALIAS_USE.sub(self._expand_alias, found.value.data)
        return type(found)(found.attr_name, found.is_type, found.is_opaque, body)

    def _expand_alias(self, use: re.Match[str]) -> str:
        alias = self.attribute_aliases.get(use[0])
        return use[0] if alias is None else text_of(alias)

    def _parse_builtin_dense_resource_attr(self) -> NoReturn:
        self.raise_error("dense_resource is not supported; write the elements with dense<...>")

    def _parse_memref_attrs(self) -> builtin.MemRefType | builtin.UnrankedMemRefType:
        start, type = self.pos, super()._parse_memref_attrs()
        element = type.element_type
        if isinstance(element, builtin.FunctionType | builtin.NoneType | builtin.TupleType) or (
            element.name in ("tensor", "unranked_tensor")
        ):
            self.raise_error("invalid memref element type", start)
        if isinstance(type, builtin.UnrankedMemRefType):
            return type
        layout, space, rank = type.layout, type.memory_space, type.get_num_dims()
        if isinstance(layout, builtin.StridedLayoutAttr) and len(layout.strides) != rank:
            self.raise_error("expected the number of strides to match the rank", start)
        if isinstance(layout, builtin.AffineMapAttr):
            if layout.data.num_dims != rank:
                self.raise_error("memref layout mismatch between rank and affine map", start)
            if layout.data == layout.data.identity(rank):
                layout = builtin.NoneAttr()
        if isinstance(space, builtin.IntegerAttr) and not space.value.data:
            space = builtin.NoneAttr()
        return builtin.MemRefType(element, type.shape, layout, cast(Attribute, space))

    def parse_shape_dimension(self, allow_dynamic: bool = True) -> int:
        start, size = self.pos, super().parse_shape_dimension(allow_dynamic)
        if size >= 2**63:
            self.raise_error("invalid dimension", start)
        if size == 0 and not allow_dynamic:
            self.raise_error("vector types must have positive constant sizes", start)
        return size

    # Numbers

    def _optional_type(self) -> Attribute | None:
        return self.parse_type() if self.take(":") else None

    def _literal(self) -> Literal:
        start, negative = self.pos, self.take("-")
        if self.token.kind not in _NUMBERS[:2] and self.token.text not in ("true", "false"):
            self.raise_error("expected constant integer or floating point value")
        return Literal(self.advance().text, negative, start)

    def _convert(self, make: Callable[..., T], *arguments: object) -> T:
        try:
            return make(*arguments)
        except LiteralError as error:
            self.raise_error(error.message, error.start)

    def _elements(self, into: list[Literal]) -> tuple[int, ...]:
        """Reads nested lists of numbers, or of pairs for complex ones, and gives their shape."""
        if self.token.text == "(":
            into += (pair := self.enclosed("()", self._literal))
            return () if len(pair) == 2 else self.missing("expected a real and an imaginary part")
        if self.token.text != "[":
            into.append(self._literal())
            return ()
        self.descend()
        start, shapes = self.pos, self.enclosed("[]", lambda: self._elements(into))
        self.depth -= 1
        if len(set(shapes)) > 1:
            self.raise_error("tensor literal is invalid; ranks are not consistent", start)
        return (len(shapes), *(shapes[0] if shapes else ()))

    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> Any:
        start, literals, shape = self.pos, list[Literal](), (0,)
        self.need("<")
        raw = self.parse_optional_str_literal()
        if raw is None and self.token.text != ">":
            shape = self._elements(literals)
        self.need(">")
        written = self.source.input.content[start : self.source.previous_end]
        if type is None:
            self.need(":")
            type = self._parse_dense_literal_type()
        wanted: Sequence[int] = type.get_shape()
        if literals and shape and shape != tuple(wanted):
            message = f"inferred shape of elements literal ({list(shape)}) does not match type"
            self.raise_error(f"{message} ({list(wanted)})", start)
        if shape and raw is None and not literals and math.prod(wanted):
            self.raise_error("parsed zero elements, but type expected at least 1", start)
        if is_too_wide(type):
            return VerbatimAttr(builtin.StringAttr(f"dense{written}"), type)
        return self._convert(dense_attribute, literals if raw is None else raw, type, start)

    def _parse_builtin_densearray_attr(self) -> builtin.DenseArrayBase:
        self.need("<")
        start, type = self.pos, self.parse_type()
        if type.name != "integer_type" and not is_float(type):
            self.raise_error("expected integer or float type", start)
        literals = self.several(self._literal) if self.take(":") else []
        self.need(">")
        values: Any = [self._convert(each.value, type) for each in literals]
        return builtin.DenseArrayBase.from_list(cast(builtin.IntegerType, type), values)

    # Aliases and locations

    def alias_definition(self) -> None:
        start = self.pos
        if (end := self._alias_ends.get(start)) is not None:
            return self._resume_from(end)
        self._alias_ends[start] = None
        name = self.advance().text
        if name in self.attribute_aliases:
            kind = "type" if name[0] == "!" else "attribute"
            self.raise_error(f"redefinition of {kind} alias id '{name[1:]}'", start)
        if "." in name:
            self.raise_error("names with a '.' are reserved for dialect-defined names", start)
        self.need("=", " in alias definition")
        value = self.parse_type() if name[0] == "!" else self.parse_attribute()
        self.attribute_aliases[name] = value
        self._alias_ends[start] = self.source.previous_end
        return None

    @cached_property
    def _alias_starts(self) -> dict[str, int]:
        definitions = _ALIAS_DEFINITION.finditer(self.source.input.content)
        return {each[1]: each.start(1) for each in definitions}

    def _location_alias(self) -> builtin.LocationAttr:
        """Only a location may use an alias before its definition, which is then read ahead."""
        use = self.token
        if use.text not in self.attribute_aliases:
            start = self._alias_starts.get(use.text)
            if start is None or start in self._alias_ends:
                self.raise_error("operation location alias was never defined")
            self._resume_from(start)
            self.alias_definition()
            self._resume_from(use.start)
        location = self.attribute_aliases[self.advance().text]
        if not isinstance(location, builtin.LocationAttr):
            self.raise_error(f"expected location, but found '{text_of(location)}'", use.start)
        return location

    def _parse_location(self) -> builtin.LocationAttr:
        if self.token.kind is MLIRTokenKind.HASH_IDENT:
            return self._location_alias()
        self.descend()
        if self.take("fused"):
            metadata = self.enclosed("<>", self.parse_attribute) if self.token.text == "<" else []
            parts = tuple(self.enclosed("[]", self._parse_location))
            location = builtin.FusedLoc(parts, metadata[0] if metadata else builtin.NoneAttr())
        else:
            location = super()._parse_location()
            if isinstance(location, builtin.FileLineColLoc) and self.take("to"):
                self.parse_optional_integer()  # A range stands for its start.
                self.need(":")
                self.parse_integer()
        self.depth -= 1
        return location


def unknown(sigil: str, name: str) -> str:
    """The complaint about an op (no sigil), attribute or type that we do not know."""
    dialect, _, rest = name.partition(".")
    kind = {"": "operation", "#": "attribute", "!": "type"}[sigil]
    if dialect in registry.DIALECTS:
        return f"unknown {kind} `{rest}` in dialect `{dialect}`"
    return (
        f"{kind} '{sigil}{name}' created with an unregistered dialect; "
        "if this is intended, use --allow-unregistered-dialect"
    )
