"""The syntax of the `func` dialect, and of the signature that every kind of function has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Attribute

from pragmacc.dialects.text.forms import Argument, Draft, Form, Optional, Part, View
from pragmacc.dialects.text.parts import ATTRS, KEYWORD_ATTRS, Body, Signature, Word, derived
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer


class FunctionSignature(Part):
    """`(%a: T {attrs}) -> (U {attrs})`, or for a declaration the same without names."""

    properties = ("function_type", "arg_attrs", "res_attrs")
    may_be_variadic = False

    def make_type(
        self, inputs: Sequence[Attribute], outputs: Sequence[Attribute], variadic: bool
    ) -> Attribute:
        return builtin.FunctionType.from_lists(inputs, outputs)

    def split_type(self, type: Any) -> tuple[Sequence[Attribute], Sequence[Attribute], bool]:
        return type.inputs.data, type.outputs.data, False

    def read(self, reader: Reader, draft: Draft) -> None:
        def described_type() -> tuple[Attribute, Attribute]:
            type = reader.parse_type()
            return type, builtin.DictionaryAttr(reader.parse_optional_dictionary_attr_dict())

        def parameter() -> tuple[Attribute, Attribute] | None:
            if self.may_be_variadic and reader.take("..."):
                return None
            name = reader.use() if reader.token.text[:1] == "%" else None
            if name:
                reader.need(":")
            type, attributes = described_type()
            location = reader.trailing_location()
            if name:
                draft.arguments.append(Argument(name, type, location))
            return type, attributes

        start, written = reader.pos, reader.enclosed("()", parameter)
        inputs, outputs = [each for each in written if each], []
        if len(draft.arguments) not in (0, len(inputs)):
            reader.raise_error("expected names for all the arguments or for none", start)
        if None in written[:-1]:
            reader.raise_error("variadic arguments must be in the end of the argument list", start)
        if reader.take("->"):
            if reader.token.text == "(":
                outputs = reader.enclosed("()", described_type)
            else:
                outputs = [(reader.parse_type(), builtin.DictionaryAttr({}))]
        types = [type for type, _ in inputs], [type for type, _ in outputs]
        draft.properties["function_type"] = reader.guarded(
            lambda: self.make_type(*types, None in written), "function type"
        )
        for name, described in (("arg_attrs", inputs), ("res_attrs", outputs)):
            if any(each != builtin.DictionaryAttr({}) for _, each in described):
                draft.properties[name] = builtin.ArrayAttr(each for _, each in described)

    def write(self, writer: Writer, view: View) -> None:
        inputs, outputs, variadic = self.split_type(view.op.properties["function_type"])
        entry = view.op.regions[0].first_block

        def attributes(name: str, index: int) -> str:
            array = view.property(name)
            entries = array.data[index].data if array else None
            return f" {writer.dictionary(entries)}" if entries else ""

        parameters = [
            writer.argument(entry.args[index], attributes("arg_attrs", index))
            if entry
            else writer.text(type) + attributes("arg_attrs", index)
            for index, type in enumerate(inputs)
        ]
        writer.write(f"({', '.join(parameters + ['...'] * variadic)})")
        described = [attributes("res_attrs", index) for index in range(len(outputs))]
        if any(described):
            texts = (
                writer.text(type) + text for type, text in zip(outputs, described, strict=True)
            )
            writer.write(f" -> ({', '.join(texts)})")
        elif outputs:
            writer.write(f" -> {writer.result_types(outputs)}")


class FunctionBody(Body):
    def __init__(self) -> None:
        super().__init__("body", named=True)

    def read(self, reader: Reader, draft: Draft) -> None:
        start = reader.pos
        super().read(reader, draft)
        if not draft.regions[0].blocks:
            reader.raise_error("expected non-empty function body", start)


FORMS = {
    "func.func": Form(
        Optional(" ", Word("sym_visibility", "public private nested")),
        " @sym_name",
        FunctionSignature(),
        KEYWORD_ATTRS,
        Optional(" ", FunctionBody()),
        inherent=["no_inline"],
    ),
    "func.call": Form(
        " #callee(%arguments)",
        ATTRS,
        " : ",
        Signature("arguments", "res"),
        inherent=["arg_attrs", "res_attrs", "no_inline"],
    ),
    "func.call_indirect": Form(
        " %callee(%arguments)",
        ATTRS,
        " : !callee",
        arguments=derived("callee", "fun", lambda type: type.inputs.data),
        res=derived("callee", "fun", lambda type: type.outputs.data),
    ),
    "func.constant": Form(ATTRS, " #value : !result", names="f"),
    "func.return": Form(ATTRS, Optional(" %arguments : !arguments")),
}
