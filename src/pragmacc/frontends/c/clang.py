"""Parses C with libclang, which no other module knows of."""

from __future__ import annotations

import ctypes
import platform
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from pragmacc.diagnostics import Position
from pragmacc.errors import Error
from pragmacc.frontends.c import types
from pragmacc.frontends.c.pragmas import Pragma
from pragmacc.frontends.c.source import ENCODING, Source, tokens
from pragmacc.frontends.c.tree import Kind, Node, Symbol
from pragmacc.frontends.c.types import Array, Complex, Field, Float, Int, Pointer, Record, Type
from pragmacc.limits import MOST_SYNTAX_LEVELS, too_deep

_IS_X86 = platform.machine() == "x86_64"
_OPTIONS = (
    *("-xc", "-undef", "-nostdinc", "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking"),
    # What gcc's preprocessor leaves in the C library's headers, and clang does not know.
    *("-D_Float32=float", "-D_Float64=double", "-D_Float32x=double", "-D_Float64x=long double"),
    *(f"-D_Float128={'__float128' if _IS_X86 else 'long double'}", "-D__malloc__(...)=__malloc__"),
)
_BINARY = (
    "? .* ->* * / % + - << >> <=> < > <= >= == != & ^ | && || = *= /= %= += -= <<= >>= &= ^= |= ,"
)
_UNARY = "? x++ x-- ++x --x & * + - ~ ! __real__ __imag__ __extension__"
_KINDS = {
    **dict.fromkeys(("INTEGER_LITERAL", "FLOATING_LITERAL", "CHARACTER_LITERAL"), Kind.LITERAL),
    **dict.fromkeys(("CASE_STMT", "DEFAULT_STMT"), Kind.CASE),
    **dict.fromkeys(("NULL_STMT", "TYPEDEF_DECL", "STATIC_ASSERT"), Kind.NOTHING),
    **dict.fromkeys(("STRUCT_DECL", "UNION_DECL", "ENUM_DECL"), Kind.NOTHING),
    **{f"{name}_STMT": Kind[name] for name in ("IF", "WHILE", "DO", "SWITCH", "FOR")},
    **{f"{name}_STMT": Kind[name] for name in ("LABEL", "GOTO", "BREAK", "CONTINUE", "RETURN")},
    "IMAGINARY_LITERAL": Kind.IMAGINARY,
    "STRING_LITERAL": Kind.STRING,
    "DECL_REF_EXPR": Kind.NAME,
    "MEMBER_REF_EXPR": Kind.MEMBER,
    "MEMBER_REF": Kind.FIELD,
    "ARRAY_SUBSCRIPT_EXPR": Kind.SUBSCRIPT,
    "CALL_EXPR": Kind.CALL,
    "UNARY_OPERATOR": Kind.UNARY,
    "BINARY_OPERATOR": Kind.BINARY,
    "COMPOUND_ASSIGNMENT_OPERATOR": Kind.BINARY,
    "CONDITIONAL_OPERATOR": Kind.CHOICE,
    "CSTYLE_CAST_EXPR": Kind.CAST,
    "CXX_UNARY_EXPR": Kind.SIZEOF,
    "COMPOUND_LITERAL_EXPR": Kind.COMPOUND_LITERAL,
    "INIT_LIST_EXPR": Kind.LIST,
    "StmtExpr": Kind.STATEMENTS,
    "COMPOUND_STMT": Kind.BLOCK,
    "DECL_STMT": Kind.DECLARATIONS,
    "VAR_DECL": Kind.DECLARATION,
    "PARM_DECL": Kind.DECLARATION,
    "FUNCTION_DECL": Kind.FUNCTION,
}
_MARKERS = ("IF_STMT", "COMPOUND_STMT", "DECL_STMT", "ENUM_DECL")
_SIGNED = ("CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128")
_UNSIGNED = ("CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG", "UINT128")
_ATTRIBUTES = range(400, 500)
_TYPE_AND_LABEL_REFERENCES = (43, 48)
_ERROR = 3


@cache
def _cindex() -> Any:
    """The binding, with the functions that it lacks."""
    try:
        cindex: Any = import_module("clang.cindex")
    except ImportError:
        raise Error("compiling C needs libclang: pip install 'pragmacc[c]'") from None
    cursor, handle = cindex.Cursor, ctypes.c_void_p
    for name, argument, result in (
        ("getCursorBinaryOperatorKind", cursor, ctypes.c_int),
        ("getCursorUnaryOperatorKind", cursor, ctypes.c_int),
        ("Cursor_getVarDeclInitializer", cursor, cursor),
        ("Cursor_isNull", cursor, ctypes.c_int),
        ("Cursor_Evaluate", cursor, handle),
        ("EvalResult_getKind", handle, ctypes.c_int),
        ("EvalResult_getAsLongLong", handle, ctypes.c_longlong),
        ("EvalResult_getAsDouble", handle, ctypes.c_double),
        ("EvalResult_dispose", handle, None),
    ):
        function = getattr(cindex.conf.lib, f"clang_{name}")
        function.argtypes, function.restype = [argument], result
    return cindex


def _call(name: str, argument: object) -> Any:
    return getattr(_cindex().conf.lib, f"clang_{name}")(argument)


def _kind_name(cursor: Any) -> str:
    """The binding raises for the kinds that are newer than it is."""
    try:
        return cursor.kind.name
    except ValueError:
        return "UNKNOWN"


def _children(cursor: Any) -> list[Any]:
    return [
        each
        for each in cursor.get_children()
        if each._kind_id not in _ATTRIBUTES and each._kind_id not in _TYPE_AND_LABEL_REFERENCES
    ]


@dataclass
class _Facts:
    parser: Parser
    cursor: Any

    @cached_property
    def type(self) -> Type:
        return self.parser.type_of(self.cursor.type)

    @cached_property
    def start(self) -> int:
        return self.cursor.extent.start.offset

    @cached_property
    def end(self) -> int:
        return self.cursor.extent.end.offset

    @property
    def is_volatile(self) -> bool:
        return self.cursor.type.get_canonical().is_volatile_qualified()

    @property
    def text(self) -> str:
        return self.parser.source.text[self.start : self.end]

    @property
    def position(self) -> Position:
        is_declaration = self.cursor.kind.is_declaration()
        return self.parser.source.position(
            self.cursor.location.offset if is_declaration else self.start
        )

    def evaluate(self) -> int | float | None:
        if not (result := _call("Cursor_Evaluate", self.cursor)):
            return None
        getter = {1: "LongLong", 2: "Double"}.get(_call("EvalResult_getKind", result))
        value = _call(f"EvalResult_getAs{getter}", result) if getter else None
        _call("EvalResult_dispose", result)
        return value if (self.type.size or 0) <= 8 else None


@dataclass(frozen=True)
class Declaration:
    """One at the top of the file. Its tree is built only if something needs it."""

    start: int
    end: int
    function: str | None
    is_definition: bool
    cursor: Any


class Parser:
    """`pragmas` holds the directives by the offsets of the text that stands in for them."""

    def __init__(self, source: Source, pragmas: Mapping[int, Pragma], flags: Sequence[str]) -> None:
        self.source, self._pragmas = source, pragmas
        files = [("unit.c", source.text.encode(ENCODING))]
        self._unit = _cindex().Index.create().parse("unit.c", [*_OPTIONS, *flags], files)
        self._symbols: dict[int, Symbol] = {}
        self._types: dict[int, Type] = {}
        self._trees: dict[int, Node] = {}
        self._depth = 0

    def errors(self) -> list[tuple[int, str]]:
        found = (each for each in self._unit.diagnostics if each.severity >= _ERROR)
        return [(each.location.offset, each.spelling) for each in found]

    def declarations(self) -> Iterator[Declaration]:
        for cursor in self._unit.cursor.get_children():
            extent, is_function = cursor.extent, _kind_name(cursor) == "FUNCTION_DECL"
            name = cursor.spelling if is_function else None
            is_definition = is_function and cursor.is_definition()
            yield Declaration(extent.start.offset, extent.end.offset, name, is_definition, cursor)

    def tree(self, declaration: Declaration) -> Node:
        if declaration.end not in self._trees:
            self._trees[declaration.end] = self._node(declaration.cursor)
        return self._trees[declaration.end]

    # Nodes

    def _node(self, cursor: Any) -> Node:
        facts = _Facts(self, cursor)
        if self._depth == MOST_SYNTAX_LEVELS:
            raise too_deep(self.source.position(facts.start), MOST_SYNTAX_LEVELS)
        self._depth += 1
        try:
            return self._shaped(cursor, facts)
        finally:
            self._depth -= 1

    def _shaped(self, cursor: Any, facts: _Facts) -> Node:
        name = _kind_name(cursor)
        if name in _MARKERS and facts.start in self._pragmas:
            return self._directive(facts, self._pragmas[facts.start])
        kind = _KINDS.get(name, Kind.OTHER)
        if kind in (Kind.LITERAL, Kind.NOTHING):
            return Node(kind, facts)
        if kind is Kind.NAME:
            if _kind_name(target := cursor.referenced) == "ENUM_CONSTANT_DECL":
                return Node(Kind.LITERAL, facts)
            return Node(kind, facts, symbol=self._symbol(target))
        inner = _children(cursor)
        children = [self._node(each) for each in inner]
        if name in ("PAREN_EXPR", "UNEXPOSED_STMT") and len(children) == 1:
            return children[0]
        if name == "UNEXPOSED_EXPR":
            return _unexposed(facts, inner, children)
        if name == "GENERIC_SELECTION_EXPR":
            return _selection(facts, inner, children)
        match kind:
            case Kind.UNARY | Kind.BINARY:
                return _operator(kind, facts, children)
            case Kind.FOR:
                return Node(kind, facts, self._slots(facts, children))
            case Kind.DECLARATION:
                is_set = not _call("Cursor_isNull", _call("Cursor_getVarDeclInitializer", cursor))
                children = [x for x in children if x.kind not in (Kind.NOTHING, Kind.DECLARATION)]
                return Node(kind, facts, children, "=" * is_set, self._symbol(cursor))
            case Kind.FUNCTION:
                parameters = [self._node(each) for each in cursor.get_arguments()]
                result = Node(Kind.NOTHING, _Result(self, cursor))
                body = [each for each in children if each.kind is Kind.BLOCK]
                is_open = cursor.type.spelling.endswith("...)")
                return Node(
                    kind, facts, [result, *parameters, *body], "..." * is_open, self._symbol(cursor)
                )
            case Kind.GOTO:
                return Node(kind, facts, word=next(cursor.get_children()).spelling)
            case Kind.MEMBER if not cursor.spelling.isidentifier():
                return children[0]  # An anonymous member, which `Record.path_to` sees through.
            case Kind.MEMBER | Kind.FIELD | Kind.LABEL | Kind.STRING:
                return Node(kind, facts, children, cursor.spelling)
            case _:
                return Node(kind, facts, children)

    def _directive(self, facts: _Facts, pragma: Pragma) -> Node:
        wanted = {facts.start + offset: each for offset, each in pragma.expressions.items()}
        children: list[Node] = []
        pending = _children(facts.cursor)
        body = [self._node(pending.pop())] if pragma.has_body else []
        while pending:
            cursor = pending.pop()
            if _kind_name(cursor) == "CSTYLE_CAST_EXPR" and cursor.extent.start.offset in wanted:
                node = self._node(_children(cursor)[-1]).bare
                wanted[cursor.extent.start.offset].bind(node)
                children.insert(0, node)
            else:
                pending += _children(cursor)
        return Node(Kind.DIRECTIVE, facts, [*children, *body], pragma=pragma)

    def _slots(self, facts: _Facts, children: list[Node]) -> list[Node]:
        """libclang leaves out the empty parts of a `for`."""
        if len(children) == 4:
            return children
        depth, ends = 0, list[int]()
        for token in tokens(self.source.text, facts.start, children[-1].facts.start):
            depth += (token.text in "({") - (token.text in ")}")
            ends += [token.start] * (token.text == ";" and depth == 1)
        slots = {sum(end < each.facts.start for end in ends): each for each in children[:-1]}
        return [*(slots.get(n) or Node(Kind.NOTHING, facts) for n in range(3)), children[-1]]

    # Symbols and types

    def _symbol(self, cursor: Any) -> Symbol:
        first = cursor.canonical
        offset = first.location.offset
        if offset not in self._symbols or self._symbols[offset].name != first.spelling:
            self._symbols[offset] = self._new_symbol(cursor.get_definition() or cursor, offset)
        return self._symbols[offset]

    def _new_symbol(self, cursor: Any, offset: int) -> Symbol:
        kind, linkage, storage = _kind_name(cursor), cursor.linkage.name, cursor.storage_class.name
        canonical = cursor.type.get_canonical()
        symbol = Symbol(cursor.spelling, self.type_of(canonical), offset)
        symbol.is_external = linkage == "EXTERNAL"
        symbol.is_global = symbol.is_external or linkage == "INTERNAL"
        symbol.is_static = symbol.is_global or storage == "STATIC"
        symbol.is_thread_local = kind == "VAR_DECL" and cursor.tls_kind.name != "NONE"
        symbol.is_parameter = kind == "PARM_DECL"
        symbol.is_const = canonical.is_const_qualified()
        symbol.is_restrict = canonical.is_restrict_qualified()
        symbol.register = cursor.extent.start.offset if storage == "REGISTER" else None
        if symbol.is_parameter and isinstance(symbol.type, Array):
            length = _Facts(self, cursor).text.partition("[")[2].partition("]")[0]
            symbol.is_const, symbol.is_restrict = False, "restrict" in length
            symbol.extent = symbol.type.length
            if symbol.type.is_variable and (lengths := _children(cursor)):
                symbol.extent = _Facts(self, lengths[-1]).text
            symbol.type = Pointer(symbol.type.element)
        return symbol

    def type_of(self, written: Any) -> Type:
        type = written.get_canonical()
        if type.data[0] not in self._types:
            self._types[type.data[0]] = self._new_type(type)
        return self._types[type.data[0]]

    def _new_type(self, type: Any) -> Type:
        try:
            name = type.kind.name
        except ValueError:
            name = "UNKNOWN"
        if name in (*_SIGNED, *_UNSIGNED):
            return Int(8 * type.get_size(), name in _SIGNED)
        match name:
            case "VOID" | "INVALID":
                return types.VOID
            case "FUNCTIONPROTO" | "FUNCTIONNOPROTO":
                return types.Void(is_function=True)
            case "BOOL":
                return types.BOOL
            case "FLOAT" | "DOUBLE":
                return Float(8 * type.get_size())
            case "LONGDOUBLE" if _IS_X86:
                return types.LONG_DOUBLE
            case "ENUM":
                return self.type_of(type.get_declaration().enum_type)
            case "POINTER":
                return Pointer(self.type_of(type.get_pointee()))
            case "CONSTANTARRAY" | "VARIABLEARRAY" | "INCOMPLETEARRAY":
                length = type.get_array_size() if name == "CONSTANTARRAY" else None
                element = self.type_of(type.get_array_element_type())
                return Array(element, length, name == "VARIABLEARRAY")
            case "COMPLEX" if isinstance(part := self.type_of(type.element_type), Float):
                return Complex(part)
            case "RECORD":
                is_union = _kind_name(type.get_declaration()) == "UNION_DECL"
                layout = (
                    _size(type),
                    max(type.get_align(), 1),
                    type.get_declaration().location.offset,
                )
                return Record(type.spelling, is_union, *layout, lambda: self._fields(type))
            case _:
                return types.Unsupported(
                    type.spelling, _size(type) if name != "UNEXPOSED" else None
                )

    def _fields(self, record: Any) -> list[Field]:
        return [
            Field(
                each.spelling if each.spelling.isidentifier() else "",
                self.type_of(each.type),
                each.get_field_offsetof(),
                each.get_bitfield_width() if each.is_bitfield() else None,
            )
            for each in record.get_fields()
        ]


class _Result(_Facts):
    """Stands for the type that a function returns."""

    @cached_property
    def type(self) -> Type:
        return self.parser.type_of(self.cursor.result_type)


def _size(type: Any) -> int | None:
    return None if (size := type.get_size()) < 0 else size


def _operator(kind: Kind, facts: _Facts, children: list[Node]) -> Node:
    words, arity = (_UNARY, "Unary") if kind is Kind.UNARY else (_BINARY, "Binary")
    word = words.split()[int(_call(f"getCursor{arity}OperatorKind", facts.cursor))]
    if word == "__extension__":
        return children[0]
    assigns = word.endswith("=") and word not in ("==", "!=", "<=", ">=")
    return Node(
        Kind.ASSIGN if assigns or "++" in word or "--" in word else kind, facts, children, word
    )


def _unexposed(facts: _Facts, inner: list[Any], children: list[Node]) -> Node:
    """libclang gives these no kind, so their shape has to tell."""
    if children and children[0].kind is Kind.FIELD and facts.type == types.VOID:
        return Node(Kind.DESIGNATED, facts, children)
    if inner and inner[0].extent.start.offset == facts.start:
        if len(children) == 1:
            return Node(Kind.CONVERT, facts, children)
        if len(children) == 4:
            return Node(Kind.CHOICE, facts, [children[0], children[3]])
    text = facts.text
    if text.startswith("["):
        is_range = "..." in text[: children[-1].facts.start - facts.start]
        return Node(Kind.DESIGNATED, facts, children, "..." * is_range)
    if text.startswith("__builtin_choose_expr"):
        return children[1 if children[0].constant() else 2]
    return Node(Kind.LITERAL, facts)


def _selection(facts: _Facts, inner: list[Any], children: list[Node]) -> Node:
    """Nor does it say what `_Generic` chose, but only one choice may have the result's type."""
    wanted = facts.cursor.type.get_canonical()
    fitting = [
        node
        for cursor, node in zip(inner[1:], children[1:], strict=True)
        if cursor.type.get_canonical() == wanted
    ]
    return fitting[0] if len(fitting) == 1 else Node(Kind.LITERAL, facts)
