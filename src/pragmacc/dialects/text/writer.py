"""Prints ops, regions and blocks as `mlir-opt` lays them out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.irdl import IRDLOperation

from pragmacc.dialects import registry
from pragmacc.dialects.text.attribute_writer import AttributeWriter, quoted
from pragmacc.dialects.text.forms import View
from pragmacc.dialects.text.names import Names

_DEFAULT_DIALECT = {"builtin.module": "builtin.", "func.func": "func."}
"""The prefix that ops directly inside these go without, unless that would leave a dot."""
_ALIASED = {"affine_map": "map", "affine_set": "set"}


class Writer(AttributeWriter):
    def __init__(self, root: Operation, *, generic: bool, debuginfo: bool, spelling: str) -> None:
        super().__init__()
        self.generic, self.debuginfo, self.spelling = generic, debuginfo, spelling
        self.names = Names(root, generic=generic)
        self.aliases: dict[str, dict[str, str]] = {stem: {} for stem in _ALIASED.values()}
        """For each kind of attribute that is printed ahead of the module, its texts' names."""
        self.margin = "\n"
        self._prefix = "builtin."

    def text(self, attribute: Attribute) -> str:
        text = super().text(attribute)
        if stem := _ALIASED.get(attribute.name):
            aliases = self.aliases[stem]
            return aliases.setdefault(text, f"#{stem}{len(aliases) or ''}")
        return text

    def value(self, value: SSAValue) -> str:
        return self.names.values.get(value, "<<UNKNOWN SSA VALUE>>")

    def values(self, values: Iterable[SSAValue]) -> str:
        return ", ".join(map(self.value, values))

    def typed(self, value: SSAValue) -> str:
        return f"{self.value(value)} : {self.text(value.type)}"

    def listed(self, values: Sequence[SSAValue]) -> str:
        """`%a, %b : T, U`."""
        return f"{self.values(values)} : {self.types(each.type for each in values)}"

    def argument(self, argument: BlockArgument, attributes: str = "") -> str:
        text = f"{self.value(argument)}: {self.text(argument.type)}{attributes}"
        return f"{text} {self.text(argument.location)}" if self.debuginfo else text

    def block_name(self, block: Block) -> str:
        return self.names.blocks.get(block, "^INVALIDBLOCK")

    def print_ssa_value(self, value: SSAValue) -> str:
        self.write(self.value(value))
        return self.value(value)[1:]

    def operation(self, op: Operation) -> None:
        if op.results:
            self.write(f"{self.names.bindings[op]} = ")
        form = registry.form_of(op.name, self.spelling)
        outer = self._prefix
        if self.generic or not (form.suits(op) if form else type(op).print is not Operation.print):
            self._prefix = ""
            self._generic_op(op)
        else:
            self.write(op.name.removeprefix(outer) if op.name.count(".") == 1 else op.name)
            self._prefix = _DEFAULT_DIALECT.get(op.name, "")
            if form and isinstance(op, IRDLOperation):
                form.write(self, View(op, form))
            else:
                op.print(self)
        self._prefix = outer
        if self.debuginfo:
            self.write(f" {self.text(op.location)}")

    def _generic_op(self, op: Operation) -> None:
        name, properties, attributes = op.name, dict(op.properties), dict(op.attributes)
        if isinstance(op, builtin.UnregisteredOp):
            name = op.op_name.data
            del attributes["op_name__"]
        elif form := registry.form_of(op.name, self.spelling):
            properties, attributes = form.generic_properties(op), form.generic_attributes(op)
        self.write(f"{quoted(name)}({self.values(op.operands)})")
        if op.successors:
            self.write(f"[{', '.join(map(self.block_name, op.successors))}]")
        if properties:
            self.write(f" <{self.dictionary(properties)}>")
        for index, region in enumerate(op.regions):
            self.write(", " if index else " (")
            self.region(region, empty_block=True)
        self.write(")" * bool(op.regions))
        if attributes:
            self.write(f" {self.dictionary(attributes)}")
        self.write(f" : {self.signature(op.operand_types, op.result_types)}")

    def region(
        self,
        region: Region,
        *,
        arguments: bool = True,
        terminator: bool = True,
        empty_block: bool = False,
    ) -> None:
        """Without `terminator`, one that has no operands or attributes is left out."""
        self.write("{")
        margin, self.margin = self.margin, self.margin + "  "
        for block in region.blocks:
            entry = block is region.first_block
            if not entry or (arguments and block.args) or (empty_block and not block.first_op):
                self.write(margin + self._label(block, entry))
            for op in block.ops:
                if terminator or op.next_op or op.operands or op.attributes or op.regions:
                    self.write(self.margin)
                    self.operation(op)
        self.margin = margin
        self.write(margin + "}")

    def _label(self, block: Block, entry: bool) -> str:
        arguments = f"({', '.join(map(self.argument, block.args))})" if block.args else ""
        names = [
            self.block_name(use.operation.parent) for use in block.uses if use.operation.parent
        ]
        names.sort(key=lambda name: (len(name), name))
        if len(names) > 1:
            comment = f"  // {len(names)} preds: {', '.join(names)}"
        else:
            comment = f"  // pred: {names[0]}" if names else "" if entry else "  // no predecessors"
        return f"{self.block_name(block)}{arguments}:{comment}"
