"""A generated function that host code calls, and the C that gathers its arguments.

    struct { double a0; const volatile void *a1; } slots = { x, &y };

Each argument begins at a word of `slots`, as `add-entry-points` reads them.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, FunctionType, UnitAttr, i64
from xdsl.ir import Attribute, SSAValue

from pragmacc.dialects.locations import location_at
from pragmacc.frontends.c import types, values
from pragmacc.frontends.c.code import Globals
from pragmacc.frontends.c.places import Memory
from pragmacc.frontends.c.pragmas import Expression
from pragmacc.frontends.c.program import Program
from pragmacc.frontends.c.tree import Kind, Node, Path, Symbol
from pragmacc.frontends.c.types import Array, Pointer, Record, Scalar, Type
from pragmacc.frontends.c.values import Typed
from pragmacc.ir.builder import Builder, Value

_LINE_BREAK = re.compile(r"\n(# \d.*)?")


@dataclass
class _Argument:
    ssa: SSAValue
    type: Scalar
    attributes: dict[str, Attribute] = field(default_factory=dict[str, Attribute])


class Entry:
    """`renamed` holds the C for the variables of each `host_data` around the directive."""

    def __init__(self, program: Program, directive: Node, renamed: Mapping[Path, str]) -> None:
        self.program, self._renamed, self._offset = program, renamed, directive.facts.start
        position = directive.position or directive.facts.position
        self.name = program.symbols.fresh(f"{program.prefix}_{position.line}")
        self.slots = f"{self.name}_slots"
        self._function = program.symbols.add(func.FuncOp(self.name, ([], [])))
        self._function.location = location_at(position)
        self._start = self._function.body.block
        self.b = Builder.at_end(self._start, self._function)
        self.globals = Globals(program, self.b, self._start)
        self.addressed: set[Symbol] = set()
        self._arguments: dict[str, _Argument] = {}
        self._sizes: dict[str, int] = {}
        """What the two compilers must agree on."""

    def text(self, node: Node) -> str:
        """An lvalue as the host would write it at the directive."""
        if (path := node.path) in self._renamed and path:
            return self._renamed[path]
        return f"({_LINE_BREAK.sub(' ', node.facts.text)})"

    def argument(self, text: str, type: Scalar, name: str | None = None) -> Value:
        if text not in self._arguments:
            ssa = self._start.insert_arg(type.ir, len(self._start.args))
            ssa.name_hint = name if name and SSAValue.is_valid_name(name) else None
            self._arguments[text] = _Argument(ssa, type)
        return self.b(self._arguments[text].ssa)

    def take_arguments_of(self, other: "Entry") -> None:
        """So that one `slots` serves both."""
        for text, each in other._arguments.items():
            self.argument(text, each.type, each.ssa.name_hint)

    def value(self, node: Node) -> Typed:
        """Of a scalar variable."""
        type = self.type_of(node)
        assert isinstance(type, Scalar)
        return Typed(self.argument(self.text(node), type, _name(node)), type)

    def address(self, node: Node) -> Memory:
        type, text = self.type_of(node), f"&{self.text(node)}"
        memory = Memory(type, self.argument(text, Pointer(type), _name(node)))
        if type.size is not None and node.variable:
            self._arguments[text].attributes["llvm.byref"] = type.ir
        self.addressed.update(filter(None, [node.variable]))
        return memory

    def restrict(self, memory: Value) -> None:
        """Says that no other argument leads to what this one does."""
        for each in self._arguments.values():
            if each.ssa is memory.ssa:
                each.attributes["llvm.noalias"] = UnitAttr()

    def type_of(self, node: Node) -> Type:
        return self._sized(node.type, self.text(node))

    def _sized(self, type: Type, text: str) -> Type:
        if isinstance(type, Record) and type.size is not None and type.offset < self._offset:
            self._sizes[text] = type.size
        if not isinstance(type, Array | Pointer):
            return type
        type = replace(type, element=self._sized(type.element, f"(*{text})"))
        if (
            isinstance(type, Pointer)
            or type.size is not None
            or not (type.is_variable or type.length)
        ):
            return type
        cells = f"sizeof {text} / {types.cell_of(type).size or 1}"
        return replace(type, cells=self.argument(cells, types.LONG).ssa)

    def number(self, expression: Expression) -> Value:
        if expression.known is not None:
            return self.b(expression.known, i64)
        type = expression.integer_type
        return values.widened(self.b, Typed(self.argument(f"({expression.text})", type), type))

    def condition(self, expression: Expression) -> Value:
        if expression.known is not None:
            return self.b(expression.known, i64).differs(0)
        return self.argument(f"!!({expression.text})", types.BOOL).differs(0)

    def saved(self, expression: Expression | None) -> Expression | None:
        """For code after the call: a number as it was at the directive."""
        if expression is None or expression.known is not None:
            return expression
        texts, text = list(self._arguments), f"({expression.text})"
        return (
            replace(expression, text=f"{self.slots}.a{texts.index(text)}")
            if text in texts
            else expression
        )

    def finish(self) -> None:
        self.b.insert(func.ReturnOp())
        self._function.function_type = FunctionType.from_lists(self._start.arg_types, [])
        if any(each.attributes for each in self._arguments.values()):
            given = (DictionaryAttr(each.attributes) for each in self._arguments.values())
            self._function.arg_attrs = ArrayAttr(given)

    @property
    def prototype(self) -> str:
        return f'extern void {self.name}(void *) __attribute__((visibility("hidden")));'

    def call(self, at_exit: "Entry | None" = None) -> str:
        """Declarations only, so that it may stand among others. `at_exit` runs when they end."""
        members = " ".join(
            f"{each.type.spelling} a{index} __attribute__((packed, aligned(8)));"
            for index, each in enumerate(self._arguments.values())
        )
        checks = " ".join(
            f'_Static_assert(sizeof {text} == {size}, "pragmacc gives it another layout");'
            for text, size in self._sizes.items()
        )
        cleanup = f"__attribute__((cleanup({at_exit.name})))" if at_exit else ""
        return (
            f"{checks} {self.prototype} {at_exit.prototype if at_exit else ''} "
            f"struct {{ {members} char end; }} {self.slots} {cleanup} = "
            f"{{ {', '.join([*self._arguments, '0'])} }}; "
            f"int {self.name}_done __attribute__((unused)) = ({self.name}(&{self.slots}), 0);"
        )


def _name(node: Node) -> str | None:
    return node.symbol.name if node.symbol else node.word if node.kind is Kind.MEMBER else None
