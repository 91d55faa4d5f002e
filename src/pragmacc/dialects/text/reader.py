"""Reads ops, regions and blocks, and keeps track of the names of values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar, cast

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import AttrSizedOperandSegments, IRDLOperation, VariadicDef
from xdsl.parser import ForwardDeclaredValue, UnresolvedOperand
from xdsl.traits import IsolatedFromAbove
from xdsl.utils.exceptions import ParseError
from xdsl.utils.mlir_lexer import MLIRTokenKind

from pragmacc.dialects import registry
from pragmacc.dialects.locations import location_at
from pragmacc.dialects.segments import SIZES, split
from pragmacc.dialects.text.attribute_reader import AttributeReader, unknown
from pragmacc.dialects.text.attribute_writer import text_of
from pragmacc.dialects.text.forms import Argument, Draft, Form, Misspelt, Use

A = TypeVar("A", bound=Attribute)


@dataclass
class _Scope:
    """What one region has named so far."""

    shadowed: dict[str, Sequence[SSAValue] | None] = field(
        default_factory=dict[str, "Sequence[SSAValue] | None"]
    )
    blocks: dict[str, Block] = field(default_factory=dict[str, Block])
    awaited_blocks: dict[str, int] = field(default_factory=dict[str, int])


@dataclass
class _Isolation:
    """The names inside one op that is isolated from above, which may hide those outside."""

    defined: set[str] = field(default_factory=set[str])
    awaited: dict[str, list[tuple[Use, SSAValue]]] = field(
        default_factory=dict[str, "list[tuple[Use, SSAValue]]"]
    )


class Reader(AttributeReader):
    def __init__(self, text: str, file: str, allow_unregistered: bool) -> None:
        super().__init__(text, file, allow_unregistered)
        self._values: dict[str, Sequence[SSAValue]] = {}
        self._scope = _Scope()
        self._isolation = _Isolation()
        self.custom_op: str | None = None
        """The op whose own syntax is being read, for messages."""

    def file(self) -> builtin.ModuleOp:
        ops: list[Operation] = []
        while self.token.kind is not MLIRTokenKind.EOF:
            if self.token.text[0] in "#!" and self.token.text != "#-}":
                self.alias_definition()
            else:
                ops.append(self.operation())
        self._close_scope(self._scope)
        self._close_isolation(self._isolation)
        if len(ops) == 1 and isinstance(ops[0], builtin.ModuleOp):
            return ops[0]
        module = builtin.ModuleOp(ops)
        module.location = self.location_at(0)
        return module

    def location_at(self, offset: int) -> builtin.LocationAttr:
        return location_at(self.source.position(offset))

    # Pieces that forms are made of

    def use(self) -> Use:
        if self.token.kind is not MLIRTokenKind.PERCENT_IDENT:
            self.missing("expected SSA operand")
        name, number = self.advance(), 0
        if self.token.text[:1] == "#" and self.token.text[1].isdigit():
            number = int(self.advance().text[1:12])
        return Use(name.text, number, name.start)

    def uses(self) -> list[Use]:
        return self.several(self.use) if self.token.kind is MLIRTokenKind.PERCENT_IDENT else []

    def types(self) -> list[Attribute]:
        first = self.parse_optional_type()
        if first is None:
            return []
        return [first, *(self.several(self.parse_type) if self.take(",") else ())]

    def typed_use(self, draft: Draft, operands: str) -> None:
        """`%a : T`."""
        use = self.use()
        self.need(":")
        draft.add(operands, use, self.parse_type())

    def typed_uses(self, draft: Draft, operands: str) -> int:
        """`(%a, %b : T, U)`. Says how many there were."""
        self.need("(")
        uses = self.several(self.use)
        self.need(":")
        types = self.several(self.parse_type)
        self.need(")")
        _check_counts(uses, types)
        for use, type in zip(uses, types, strict=True):
            draft.add(operands, use, type)
        return len(uses)

    def result_types(self) -> Sequence[Attribute]:
        if self.token.text == "(":
            return self.enclosed("()", self.parse_type)
        return [self.parse_type()]

    def signature(self) -> tuple[Sequence[Attribute], Sequence[Attribute]]:
        inputs = self.enclosed("()", self.parse_type)
        self.need("->", " in function type")
        return inputs, self.result_types()

    def integer(self, type: builtin.IntegerType, complaint: str = "expected integer value") -> int:
        if self.token.kind not in (MLIRTokenKind.INTEGER_LIT, MLIRTokenKind.MINUS):
            self.raise_error(complaint)
        return int(self._convert(self._literal().value, type))

    def argument(self) -> Argument:
        name = self.use()
        self.need(":", " and type for SSA operand")
        return Argument(name, self.parse_type(), self.trailing_location())

    def trailing_location(self) -> builtin.LocationAttr | None:
        if self.token.text != "loc":
            return None
        return self.guarded(self.parse_optional_location, "location")

    # Values

    def resolve(self, use: Use, type: Attribute) -> SSAValue:
        values = self._values.get(use.name)
        if values is None:
            value = ForwardDeclaredValue(type)
            self._isolation.awaited.setdefault(use.name, []).append((use, value))
            return value
        return self._select(values, use, type)

    def _select(self, values: Sequence[SSAValue], use: Use, type: Attribute) -> SSAValue:
        if use.number >= len(values):
            self._fail("reference to invalid result number", use.start)
        value = values[use.number]
        if value.type is not type and value.type != type:
            self._fail(
                f"use of value '{use.name}' expects different type than prior uses: "
                f"'{text_of(type)}' vs '{text_of(value.type)}'",
                use.start,
            )
        return value

    def _fail(self, message: str, start: int) -> None:
        """An error about names, which is no fault of an op's syntax."""
        self.custom_op = None
        self.raise_error(message, start)

    def _define(self, name: Use, values: Sequence[SSAValue]) -> None:
        if name.name in self._isolation.defined:
            self._fail(f"redefinition of SSA value '{name.name}'", name.start)
        self._isolation.defined.add(name.name)
        self._scope.shadowed[name.name] = self._values.get(name.name)
        self._values[name.name] = values
        if not name.name[1].isdigit():
            for value in values:
                value.name_hint = name.name[1:]
        for use, placeholder in self._isolation.awaited.pop(name.name, ()):
            placeholder.replace_all_uses_with(self._select(values, use, placeholder.type))

    def _close_scope(self, scope: _Scope) -> None:
        if scope.awaited_blocks:
            self._fail("reference to an undefined block", min(scope.awaited_blocks.values()))
        for name, outer in scope.shadowed.items():
            self._isolation.defined.remove(name)
            if outer is None:
                del self._values[name]
            else:
                self._values[name] = outer

    def _close_isolation(self, isolation: _Isolation) -> None:
        for name, uses in isolation.awaited.items():
            self._fail(f"use of undeclared SSA value name '{name}'", uses[0][0].start)

    # Regions and blocks

    def successor(self) -> Block:
        if self.token.kind is not MLIRTokenKind.CARET_IDENT:
            self.missing("expected block name")
        name = self.advance()
        if name.text not in self._scope.blocks:
            self._scope.blocks[name.text] = Block()
            self._scope.awaited_blocks[name.text] = name.start
        return self._scope.blocks[name.text]

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        self.need("{", " to begin a region")
        self.descend()
        outer = self._scope, self.custom_op
        self._scope, self.custom_op, region = _Scope(), None, Region()
        labelled = self.token.kind is MLIRTokenKind.CARET_IDENT
        if arguments and labelled:
            self.raise_error("invalid block name in region with named arguments")
        if arguments or not (labelled or self.token.text == "}"):
            region.add_block(self._block_body(Block(), arguments))
        while not self.take("}"):
            start, name, block = self.pos, self.token.text, self.successor()
            if self._scope.awaited_blocks.pop(name, None) is None:
                self.raise_error(f"redefinition of block '{name}'", start)
            arguments = self.enclosed("()", self.argument) if self.token.text == "(" else ()
            self.need(":", " after block name")
            region.add_block(self._block_body(block, arguments))
        self._close_scope(self._scope)
        self._scope, self.custom_op = outer
        self.depth -= 1
        return region

    def _block_body(self, block: Block, arguments: Sequence[Argument]) -> Block:
        for name, type, location in arguments:
            location = location or self.location_at(name.start)
            self._define(name, [block.insert_arg(type, len(block.args), location)])
        while self.token.text != "}" and self.token.kind is not MLIRTokenKind.CARET_IDENT:
            block.add_op(self.operation())
        return block

    # Operations

    def operation(self) -> Operation:
        start = self.pos
        names = self.several(self._result) if self.token.text[:1] == "%" else []
        if names:
            self.need("=", " after SSA name")
        where, generic = self.pos, self.token.kind is MLIRTokenKind.STRING_LIT
        op_class = self._op_class(generic)
        outer = self._isolation
        if _is_isolated(op_class):
            self._isolation = _Isolation()
        try:
            op = self._generic_op(op_class) if generic else self._custom_op(op_class, where)
        except Misspelt as fault:
            self.raise_error(str(fault), where)
        if self._isolation is not outer:
            self._leave(op, outer)
        op.location = self.trailing_location() or self.location_at(where)
        self._bind(names, op, start)
        return op

    def _leave(self, op: Operation, outer: _Isolation) -> None:
        """Of the names still awaited in an isolated op, only its own operands can yet come."""
        own = set(op.operands)
        for name, uses in list(self._isolation.awaited.items()):
            if all(placeholder in own for _, placeholder in uses):
                outer.awaited.setdefault(name, []).extend(self._isolation.awaited.pop(name))
        self._close_isolation(self._isolation)
        self._isolation = outer

    def _result(self) -> Use:
        """Here `number` is how many results the name stands for."""
        name = self.use()
        count = self.integer(builtin.i64) if self.take(":") else 1
        if count < 1:
            self.raise_error("expected named operation to have at least 1 result", name.start)
        return name._replace(number=count)

    def _bind(self, names: Sequence[Use], op: Operation, start: int) -> None:
        bound = sum(name.number for name in names)
        if names and not op.results:
            self.raise_error("cannot name an operation with no results", start)
        if names and bound != len(op.results):
            message = f"operation defines {len(op.results)} results but was provided {bound}"
            self.raise_error(f"{message} to bind", start)
        first = 0
        for name in names:
            self._define(name, op.results[first : first + name.number])
            first += name.number

    def _op_class(self, generic: bool) -> type[Operation]:
        start, name = self.pos, self.parse_optional_identifier_or_str_literal()
        if not name:
            self.raise_error("expected operation name in quotes", start)
        if not generic and "." not in name:
            name = f"{'builtin' if name in _BUILTIN else 'func'}.{name}"
        op_class = self.ctx.get_op(name)
        if issubclass(op_class, builtin.UnregisteredOp):
            if not generic:
                self.raise_error(f"custom op '{name}' is unknown", start)
            if not self.is_allowed(name):
                self.raise_error(unknown("", name), start)
        return op_class

    def _generic_op(self, op_class: type[Operation]) -> Operation:
        uses = self.enclosed("()", self.use)
        successors = self.enclosed("[]", self.successor) if self.token.text == "[" else []
        properties: dict[str, Attribute] = {}
        if self.take("<"):
            properties = self.parse_optional_dictionary_attr_dict()
            self.need(">", " to close properties")
        regions = self.enclosed("()", self.region) if self.token.text == "(" else []
        attributes = self.parse_optional_dictionary_attr_dict()
        self.need(":", " followed by operation type")
        start, type = self.pos, self.parse_type()
        if not isinstance(type, builtin.FunctionType):
            self.raise_error("expected function type", start)
        if len(uses) != len(type.inputs):
            plural = "s" * (len(uses) != 1)
            message = f"expected {len(uses)} operand type{plural} but had {len(type.inputs)}"
            self.raise_error(message, start)
        if issubclass(op_class, IRDLOperation):
            if "operand_segment_sizes" in attributes:
                attributes[SIZES] = attributes.pop("operand_segment_sizes")
            properties, attributes = _sort(op_class, attributes | properties)
            definition = op_class.get_irdl_definition()
            if SIZES in definition.attributes and SIZES not in attributes:  # MLIR's op has none.
                sizes = [len(group) for group in split(uses, definition.operands).values()]
                attributes[SIZES] = builtin.DenseArrayBase.from_list(builtin.i32, sizes)
        return op_class.create(
            operands=[self.resolve(*each) for each in zip(uses, type.inputs, strict=True)],
            result_types=type.outputs.data,
            properties=properties,
            attributes=attributes,
            successors=successors,
            regions=regions,
        )

    def _custom_op(self, op_class: type[Operation], where: int) -> Operation:
        self.custom_op = op_class.name
        if form := registry.form_of(op_class.name):
            draft = Draft(cast(type[IRDLOperation], op_class), where)
            form.read(self, draft)
            op = self._finish(form, draft)
        else:
            op = self.guarded(lambda: op_class.parse(self), "operation")
        self.custom_op = None
        return op

    def _finish(self, form: Form, draft: Draft) -> Operation:
        definition = draft.op_class.get_irdl_definition()
        operands: list[SSAValue] = []
        for name, _ in definition.operands:
            if uses := draft.operands.get(name, ()):
                types = self._types_of(name, form, draft, len(uses))
            else:
                types = draft.types.get(name, ())
            _check_counts(uses, types)
            operands += map(self.resolve, uses, types)
        if any(isinstance(each, AttrSizedOperandSegments) for each in definition.options):
            sizes = [len(draft.operands.get(name, ())) for name, _ in definition.operands]
            draft.properties[SIZES] = builtin.DenseArrayBase.from_list(builtin.i32, sizes)
        results = [
            type
            for name, kind in definition.results
            if name in draft.types or name in form.inferred or not isinstance(kind, VariadicDef)
            for type in self._types_of(name, form, draft, 1)
        ]
        draft.regions += (
            Region()
            for _, kind in definition.regions[len(draft.regions) :]
            if not isinstance(kind, VariadicDef)
        )
        properties, attributes = _sort(draft.op_class, draft.properties)
        return draft.op_class.create(
            operands=operands,
            result_types=results,
            properties=properties,
            attributes=attributes,
            successors=draft.successors,
            regions=draft.regions,
        )

    def _types_of(self, name: str, form: Form, draft: Draft, count: int) -> Sequence[Attribute]:
        if name in draft.types:
            return draft.types[name]
        source = form.inferred[name]
        if isinstance(source, str):
            return [draft.types[source][0]] * count
        type = source if isinstance(source, Attribute) else source(draft)
        return [type] * count if isinstance(type, Attribute) else type

    # What the syntax of xDSL's own classes calls

    def resolve_operand(self, operand: UnresolvedOperand, type: A) -> SSAValue[A]:
        use = Use(operand.span.text, operand.index, operand.span.start)
        return cast(SSAValue[A], self.resolve(use, type))

    def _parse_optional_operand_without_type(self) -> SSAValue | None:
        if self.token.kind is not MLIRTokenKind.PERCENT_IDENT:
            return None
        use = self.use()
        values = self._values.get(use.name, ())
        if use.number >= len(values):
            raise ParseError(self.token.span, f"use of undeclared SSA value name '{use.name}'")
        return values[use.number]


_BUILTIN = ("module", "unrealized_conversion_cast")


@cache
def _is_isolated(op_class: type[Operation]) -> bool:
    return op_class.has_trait(IsolatedFromAbove, value_if_unregistered=False)


def _check_counts(uses: Sequence[Use], types: Sequence[Attribute]) -> None:
    if len(uses) != len(types):
        counts = f"got {len(uses)} operands and {len(types)} types"
        raise Misspelt(f"number of operands and types do not match: {counts}")


def _sort(
    op_class: type[IRDLOperation], entries: Mapping[str, Attribute]
) -> tuple[dict[str, Attribute], dict[str, Attribute]]:
    """Tell an op's properties from its attributes, wherever the text had them."""
    known, form = op_class.get_irdl_definition().properties, registry.form_of(op_class.name)
    properties: dict[str, Attribute] = {}
    attributes: dict[str, Attribute] = {}
    for name, value in (form.adopt(entries) if form else entries).items():
        inherent = name in known or (form and name in form.inherent)
        (properties if inherent else attributes)[name] = value
    return properties, attributes
