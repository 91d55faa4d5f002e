"""The module that a translation unit becomes: its routines, globals and strings."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Region

from pragmacc.diagnostics import Diagnostic, Report, note
from pragmacc.dialects.locations import location_at
from pragmacc.frontends.c.effects import Effects, entries, exits
from pragmacc.frontends.c.liveness import Liveness
from pragmacc.frontends.c.pragmas import Written
from pragmacc.frontends.c.tree import Kind, Node, Symbol
from pragmacc.frontends.c.types import Record, Type, Void
from pragmacc.frontends.c.unit import Unit
from pragmacc.frontends.directives import DATA_CLAUSES, DirectiveBuilder
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import Symbols
from pragmacc.ir.types import POINTER
from pragmacc.passes.runtime_calls import string_global


@dataclass(frozen=True)
class Signature:
    """A structure is passed by its address, and returned through one that comes first."""

    parameters: tuple[Type, ...]
    result: Type

    @staticmethod
    def of(function: Node) -> "Signature":
        parameters = (each.type for each in function.children if each.kind is Kind.DECLARATION)
        return Signature(tuple(parameters), function[0].type)

    @property
    def ir(self) -> tuple[list[Attribute], list[Attribute]]:
        inputs = [POINTER if isinstance(each, Record) else each.ir for each in self.parameters]
        if isinstance(self.result, Record):
            return [POINTER, *inputs], []
        return inputs, [] if isinstance(self.result, Void) else [self.result.ir]


class Program:
    def __init__(self, unit: Unit, name: str, report: Report) -> None:
        self.unit, self.report = unit, report
        self.prefix = f"__pragmacc_{name}"
        self.module = ModuleOp([])
        self.symbols = Symbols(self.module)
        self.directives = DirectiveBuilder(self.symbols)
        self.effects = Effects(unit)
        self.wraps = "-fwrapv" in unit.flags
        self.routines: dict[str, tuple[Node, Written]] = {}
        """The declaration and the directive of each function that has one."""
        self.unbuilt: deque[tuple[Node, func.FuncOp]] = deque()
        self.declared: dict[Symbol, str] = {}
        """The clause of each global that a `declare` at the top of the file names."""
        self.aliases: dict[str, Symbol] = {}
        """The static globals that the host must give a name to."""
        self.mapped_whole = {
            reference.base.node.variable
            for node in unit.directives
            for clause in (node.pragma.directive.all(*DATA_CLAUSES) if node.pragma else ())
            for reference in clause.variables
            if not reference.ranges
        }
        """The variables that some data clause of the file names without a section."""
        self._strings: dict[bytes, str] = {}
        self._liveness: dict[Node, Liveness] = {}

    def liveness(self, node: Node) -> Liveness:
        """Of the function that `node` is in."""
        function = [node, *node.ancestors()][-1]
        if function not in self._liveness:
            self._liveness[function] = Liveness(function, self.effects.of_function(function))
        return self._liveness[function]

    def crossings(self, statement: Node) -> Iterator[Node]:
        """The jumps that leave a statement or enter it."""
        yield from exits(statement)
        yield from entries(statement, self.liveness(statement).gotos)

    def require_closed(self, statement: Node, what: str, *notes: Diagnostic) -> None:
        for jump in self.crossings(statement):
            enters = jump.kind is Kind.CASE or statement not in jump.ancestors()
            word = jump.kind.name.lower()
            raise jump.error(f"this '{word}' jumps {'into' if enters else 'out of'} {what}", *notes)

    def global_op(self, symbol: Symbol) -> llvm.GlobalOp:
        name = symbol.name if symbol.is_external else f"{self.prefix}_{symbol.name}"
        if not symbol.is_external:
            self.aliases[name] = symbol
        op = self.symbols.get(name) or self.symbols.add(
            llvm.GlobalOp(symbol.type.ir, name, "external")
        )
        assert isinstance(op, llvm.GlobalOp)
        return op

    def address_of(self, b: Builder, symbol: Symbol) -> Value:
        return b.emit(llvm.AddressOfOp(self.global_op(symbol).sym_name, POINTER))

    def string(self, b: Builder, data: bytes) -> Value:
        if data not in self._strings:
            self._strings[data] = self.symbols.fresh("literal.text")
            self.symbols.add(string_global(self._strings[data], data))
        return b.emit(llvm.AddressOfOp(self._strings[data], POINTER))

    def function(self, declaration: Node, *, with_body: bool = True) -> func.FuncOp:
        """Its body, if the file has one, is built later."""
        assert declaration.symbol is not None
        if isinstance(op := self.symbols.get(declaration.symbol.name), func.FuncOp):
            return op
        if declaration.word:
            raise declaration.error("device code cannot call a function with variable arguments")
        op = self.external(declaration.symbol.name, Signature.of(declaration))
        op.location = location_at(declaration.facts.position)
        if with_body and (definition := self.unit.definition(declaration.symbol)):
            self.unbuilt.append((definition, op))
        return op

    def external(self, name: str, signature: Signature) -> func.FuncOp:
        op = self.symbols.get(name) or self.symbols.add(
            func.FuncOp(name, signature.ir, Region(), "private")
        )
        assert isinstance(op, func.FuncOp)
        return op

    def callee(self, call: Node, symbol: Symbol) -> Node:
        if symbol.name in self.routines:
            return self.routines[symbol.name][0]
        if definition := self.unit.definition(symbol):
            return definition
        message = f"device code cannot call '{symbol.name}', which this file does not define"
        advice = (
            "if it is yours, put '#pragma acc routine seq' before its declaration and definition"
        )
        raise call.error(message, note(advice))
