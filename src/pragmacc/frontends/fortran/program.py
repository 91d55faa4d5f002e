"""The module that is being built for one file, and what its parts ask of flang's."""

import re
from collections import deque
from collections.abc import Sequence

from xdsl.dialects import func, llvm
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, ModuleOp, StringAttr, TensorType, i64
from xdsl.ir import Attribute, Region, SSAValue
from xdsl.utils.hints import isa

from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.frontends.directives import DirectiveBuilder
from pragmacc.frontends.fortran import fir, types
from pragmacc.frontends.fortran.code import Rules
from pragmacc.frontends.fortran.text import Source
from pragmacc.frontends.fortran.types import Untranslatable
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import Symbols
from pragmacc.ir.types import POINTER, is_complex

_ZEROS = "descriptor.none"
_WORDS = 3 + 3 * 15


class Program:
    def __init__(self, source: Source, unit: str, report: Report, rules: Rules) -> None:
        self.source, self.report, self.rules = source, report, rules
        self.prefix = f"acc_{unit}"
        self.module = ModuleOp([])
        self.symbols = Symbols(self.module)
        self.directives = DirectiveBuilder(self.symbols)
        self.entries: list[str] = []
        self.wanted: dict[str, None] = {}
        """The procedures that device code calls, by flang's symbols."""
        self.unbuilt = deque[str]()
        self._globals: dict[str, str] = {}

    def _header(self, symbol: str | None) -> str:
        item = self.source.items.get(symbol or "")
        return item.header if item else ""

    def is_users(self, symbol: str) -> bool:
        """Whether a procedure is the program's, and not one that flang calls for an intrinsic."""
        return "fir.runtime" not in self._header(symbol)

    def is_constant(self, symbol: str | None) -> bool:
        return re.search(r"[{ ]constant,", self._header(symbol)) is not None

    def is_declared(self, symbol: str | None) -> bool:
        """Whether a global is in a `declare` directive."""
        return "acc.declare = " in self._header(symbol)

    def operator_of(self, clause: acc.DataEntryOp) -> str:
        recipe = self._header(clause.recipe and clause.recipe.root_reference.data)
        return re.findall(r"reduction_operator<(\w+)>", recipe)[0]

    def routine(self, symbol: str) -> str:
        """The name of a procedure in our module. It will be translated if this file has it."""
        if symbol not in self.wanted:
            self.wanted[symbol] = None
            self.unbuilt.append(symbol)
        return fir.linker_name(symbol)

    def forget_unbuilt(self) -> None:
        """The construct that wanted them is gone."""
        while self.unbuilt:
            del self.wanted[self.unbuilt.pop()]

    def call(
        self, b: Builder, name: str, arguments: Sequence[SSAValue], results: Sequence[Attribute]
    ) -> list[Value]:
        type = [each.type for each in arguments], results
        callee = self.symbols.get(name)
        if callee is None:
            callee = self.symbols.add(func.FuncOp(name, type, Region(), "private"))
            callee.location = b.location
        assert isinstance(callee, func.FuncOp)
        if list(callee.function_type.inputs) != type[0]:
            raise Untranslatable(f"calls of '{name}' that disagree about its arguments")
        return [b(x) for x in b.insert(func.CallOp(name, arguments, results)).results]

    def address_of(self, b: Builder, symbol: str) -> Value:
        if symbol not in self._globals:
            self._globals[symbol] = self.symbols.add(self._global(b, symbol)).sym_name.data
        return b.emit(llvm.AddressOfOp(StringAttr(self._globals[symbol]), POINTER))

    def zeros(self, b: Builder) -> Value:
        """The address of as many as the largest descriptor has."""
        if self.symbols.get(_ZEROS) is None:
            values = DenseIntOrFPElementsAttr.from_list(TensorType(i64, [_WORDS]), [0] * _WORDS)
            self.symbols.add(self._table(_ZEROS, values, i64))
        return b.emit(llvm.AddressOfOp(StringAttr(_ZEROS), POINTER))

    def _global(self, b: Builder, symbol: str) -> llvm.GlobalOp:
        """The host's object owns it, unless it is a table of constants."""
        item = self.source.items[symbol]
        if item.kind != "fir.global":
            raise Untranslatable("a procedure as a value")
        source, unique = item.op, f"{self.prefix}_{symbol}"
        type, values = types.read(source.properties["type"]), source.properties.get("initVal")
        if self.is_constant(symbol) and isa(values, DenseIntOrFPElementsAttr):
            element = types.stored(types.element_of(type))
            if not is_complex(element):
                return self._table(unique, values, element)
        op = llvm.GlobalOp(types.stored(type), self.source.export(symbol, unique), "external")
        op.location = b.location
        if mark := source.attributes.get(acc.DeclareAttr.name):
            op.attributes[acc.DeclareAttr.name] = mark
        elif isinstance(type, types.Box):
            raise Untranslatable(
                f"'{fir.source_name(symbol)}' in a routine, unless it is in a 'declare create'"
            )
        return op

    def _table(
        self, name: str, values: DenseIntOrFPElementsAttr, element: Attribute
    ) -> llvm.GlobalOp:
        type = llvm.LLVMArrayType(len(values), element)
        flat = DenseIntOrFPElementsAttr(
            TensorType(values.get_element_type(), [len(values)]), values.data
        )
        return llvm.GlobalOp(type, name, "private", constant=True, value=flat)
