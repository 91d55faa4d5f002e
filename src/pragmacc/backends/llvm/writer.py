"""The text of a module and of a function while they are being written."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, SSAValue

from pragmacc.backends.llvm.syntax import Untranslatable, quoted, type_text
from pragmacc.diagnostics import error
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import Symbols
from pragmacc.ir.marks import Mark

_LOOP_HINTS = (
    '!0 = distinct !{!0, !{!"llvm.loop.unroll.runtime.disable"}}\n'
    '!1 = distinct !{!1, !{!"llvm.loop.unroll.full"}}'
)


@dataclass(frozen=True)
class Target:
    """What differs between machines in the text."""

    function_attributes: str = ""
    math_prefix: str = ""
    """Stands before the name of each function of the C math library."""
    math_functions: frozenset[str] = frozenset()
    """Those that the program itself declares, which get the prefix too."""
    cpu_features: frozenset[str] | None = None
    """By LLVM's names. With them, math on vectors is our own code instead of a call a lane."""
    kernel_convention: str = ""
    atomic_scope: str = ""
    """Stands before each ordering. Without one, an access is atomic for the whole system."""
    fuse_multiply_add: bool = True
    unrolls: bool = True
    """Whether LLVM may unroll loops of unknown length. SIMD loops are unrolled already."""
    owns_globals: bool = True
    """If not, code that was loaded earlier defines the module's mutable globals."""


def is_external(op: Operation) -> bool:
    """Whether a function or global is defined elsewhere. Inside, a global may lack a value."""
    if op.regions[0].blocks or op.get_attr_or_prop("value") is not None:
        return False
    return not isinstance(op, llvm.GlobalOp) or op.linkage.linkage.data == "external"


def linker_name(op: Operation, name: str) -> str:
    """What a program defines gets a prefix, so that its `exp` is not the C library's."""
    return name if is_external(op) or Mark.EXPORTED.on(op) else f"mlir.{name}"


class ModuleWriter:
    def __init__(self, module: ModuleOp, target: Target) -> None:
        self.target = target
        self.symbols = Symbols(module)
        self.definitions: list[str] = []
        self.declarations: dict[str, str] = {}

    def symbol(self, name: str) -> str:
        op = self.symbols.get(name)
        if op is None:
            raise Untranslatable(f"'@{name}' is not defined")
        prefix = self.target.math_prefix if name in self.target.math_functions else ""
        return "@" + quoted(prefix + linker_name(op, name))

    def declare(self, symbol: str, result: str, arguments: Sequence[str], attributes: str) -> None:
        text = f"declare {result} {symbol}({', '.join(arguments)}) {attributes}"
        self.declarations.setdefault(symbol, text)

    def text(self) -> str:
        parts = [*self.definitions, "\n".join(self.declarations.values()), _LOOP_HINTS]
        return "\n\n".join(part for part in parts if part) + "\n"


@dataclass
class Label:
    """A basic block. Its arguments become phi nodes, which each jump adds to."""

    name: str
    arguments: Sequence[SSAValue]
    incoming: list[tuple[str, list[str]]] = field(default_factory=list[tuple[str, list[str]]])
    lines: list[str] = field(default_factory=list[str])


Rule = Callable[["FunctionWriter", Operation], None]


class FunctionWriter:
    def __init__(self, module: ModuleWriter, rules: dict[str, Rule]) -> None:
        self.module = module
        self.rules = rules
        self._numbers = count()
        self._values: dict[SSAValue, str] = {}
        self._blocks: dict[Block, Label] = {}
        self.entry = self.current = Label("entry", ())
        self._labels = [self.entry]
        self.exits: dict[Operation | None, Label] = {}
        """For an op with regions, where their terminators go."""

    def fresh(self) -> str:
        return f"%v{next(self._numbers)}"

    def name(self, value: SSAValue) -> str:
        if value not in self._values:
            self._values[value] = self.fresh()
        return self._values[value]

    def typed(self, value: SSAValue) -> str:
        return f"{type_text(value.type)} {self.name(value)}"

    def line(self, text: str) -> None:
        self.current.lines.append(text)

    def temporary(self, text: str) -> str:
        name = self.fresh()
        self.line(f"{name} = {text}")
        return name

    def define(self, value: SSAValue, text: str) -> None:
        self.line(f"{self.name(value)} = {text}")

    def alias(self, value: SSAValue, text: str) -> None:
        """`value` is this constant or this other value, with no instruction of its own."""
        if value in self._values:
            type = type_text(value.type)
            self.define(value, f"select i1 true, {type} {text}, {type} {text}")
        else:
            self._values[value] = text

    def call(self, name: str, result: Attribute, *arguments: tuple[Attribute, str]) -> str:
        """The text of a call to an intrinsic or a math function, which touches no memory."""
        symbol, types = "@" + quoted(name), [type_text(type) for type, _ in arguments]
        self.module.declare(symbol, type_text(result), types, "")
        listed = ", ".join(f"{type_text(type)} {value}" for type, value in arguments)
        return f"call {type_text(result)} {symbol}({listed}) nounwind willreturn memory(none)"

    def arguments(self, op: Operation) -> list[tuple[Attribute, str]]:
        return [(operand.type, self.name(operand)) for operand in op.operands]

    def label(self, stem: str, arguments: Sequence[SSAValue] = ()) -> Label:
        return Label(f"{stem}{next(self._numbers)}", arguments)

    def label_of(self, block: Block) -> Label:
        if block not in self._blocks:
            self._blocks[block] = self.label("block", block.args)
        return self._blocks[block]

    def start(self, label: Label) -> None:
        self._labels.append(label)
        self.current = label

    def jump(self, label: Label, values: Sequence[SSAValue | str] = (), suffix: str = "") -> None:
        names = [value if isinstance(value, str) else self.name(value) for value in values]
        label.incoming.append((self.current.name, names))
        self.line(f"br label %{label.name}{suffix}")

    def edge(self, label: Label, values: Sequence[SSAValue] = ()) -> str:
        """A target for a conditional branch. It gets a block of its own if it carries values."""
        if not values:
            return f"label %{label.name}"
        source, middle = self.current, self.label("edge")
        self.start(middle)
        self.jump(label, values)
        self.current = source
        return f"label %{middle.name}"

    def write(self, op: Operation) -> None:
        try:
            rule = self.rules.get(op.name)
            if rule is None:
                raise Untranslatable(f"'{op.name}' is not supported")
            rule(self, op)
        except Untranslatable as problem:
            raise error(position_of(op), str(problem)) from None

    def body(self) -> str:
        lines: list[str] = []
        for label in self._labels:
            lines.append(f"{label.name}:")
            for index, argument in enumerate(label.arguments):
                type = type_text(argument.type)
                sources = ", ".join(f"[{values[index]}, %{at}]" for at, values in label.incoming)
                value = f"phi {type} {sources}" if sources else f"freeze {type} poison"
                lines.append(f"  {self.name(argument)} = {value}")
            lines.extend(f"  {line}" for line in label.lines)
        return "\n".join(lines)
