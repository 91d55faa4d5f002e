"""The syntax of the `llvm` dialect's memory, casts and functions. Its arithmetic keeps xDSL's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import builtin, llvm
from xdsl.ir import Attribute

from pragmacc.dialects.extra.llvm import AtomicBinOp, AtomicCmpXchgOp, Ordering, member_type
from pragmacc.dialects.segments import integers
from pragmacc.dialects.syntax.cf import BRANCH, CONDITIONAL_BRANCH
from pragmacc.dialects.syntax.func import FunctionBody, FunctionSignature
from pragmacc.dialects.text.forms import (
    Custom,
    Draft,
    Flag,
    Form,
    Misspelt,
    Optional,
    Part,
    View,
    same,
)
from pragmacc.dialects.text.parts import (
    ATTRS,
    KEYWORD_ATTRS,
    Body,
    Choice,
    Mixed,
    Signature,
    Word,
    bools_for,
)
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

_ORDERINGS = Choice.spellings(Ordering)
_BIN_OPS = {
    "_" * (word in ("and", "or", "xor")) + word: number
    for word, number in Choice.spellings(AtomicBinOp).items()
}
_VOLATILE = Flag(" volatile", "volatile_")
_SCOPE = Optional(" syncscope(#syncscope)")
_ATOMIC = Optional(" atomic", _SCOPE, " ", Choice("ordering", _ORDERINGS))
_ACCESS = ["volatile_", "nontemporal", "syncscope"]
_ZERO = builtin.IntegerAttr(0, builtin.i64)
_EXTERNAL = llvm.LinkageAttr("external")
_LINKAGE = Word(
    "linkage",
    "private internal available_externally linkonce weak common appending extern_weak "
    "linkonce_odr weak_odr external",
    llvm.LinkageAttr,
)
_VISIBILITY = Optional(" ", Choice("visibility_", {"hidden": 1, "protected": 2}))
_UNNAMED = Optional(" ", Choice("unnamed_addr", {"local_unnamed_addr": 1, "unnamed_addr": 2}))
_NO_WRAP = {"inbounds": 3, "nusw": 2, "nuw": 4}


def _read_no_wrap(reader: Reader, draft: Draft) -> None:
    flags = 0
    while reader.token.text in _NO_WRAP:
        flags |= _NO_WRAP[reader.advance().text]
        reader.take("|")
    draft.properties["noWrapFlags"] = builtin.IntegerAttr(flags, builtin.i32)


def _write_no_wrap(_: Writer, view: View) -> str:
    flags = view.property("noWrapFlags").value.data | (3 if view.property("inbounds") else 0)
    words: list[str] = []
    for word, bits in _NO_WRAP.items():
        if flags & bits == bits:
            words.append(word)
            flags &= ~bits
    return f" {'|'.join(words)}" if words else ""


def _read_address_types(reader: Reader, draft: Draft) -> None:
    inputs, draft.types["result"] = reader.signature()
    draft.types.update(ptr=inputs[:1], ssa_indices=inputs[1:])


def _operation_type(writer: Writer, view: View) -> str:
    return writer.signature(view.op.operand_types, view.op.result_types)


def _member(draft: Draft) -> Attribute:
    member = member_type(draft.types["container"][0], integers(draft.properties["position"]))
    if member is None:
        raise Misspelt("expected LLVM IR structure/array type and a position within it")
    return member


class _Signature(FunctionSignature):
    may_be_variadic = True

    def make_type(
        self, inputs: Sequence[Attribute], outputs: Sequence[Attribute], variadic: bool
    ) -> Attribute:
        (output,) = outputs or [llvm.LLVMVoidType()]
        return llvm.LLVMFunctionType(inputs, output, variadic)

    def split_type(self, type: Any) -> tuple[Sequence[Attribute], Sequence[Attribute], bool]:
        void = isinstance(type.output, llvm.LLVMVoidType)
        return type.inputs.data, [] if void else [type.output], type.is_variadic


class _Initializer(Part):
    """`(value) {attributes} : type`, where a string's type goes without saying."""

    properties = ("value", "global_type")

    def read(self, reader: Reader, draft: Draft) -> None:
        for value in reader.enclosed("()", reader.parse_attribute):
            draft.properties["value"] = value
        ATTRS.read(reader, draft)
        if reader.take(":"):
            draft.properties["global_type"] = reader.parse_type()
        elif (size := _string_size(draft.properties.get("value"))) is not None:
            draft.properties["global_type"] = llvm.LLVMArrayType(builtin.IntAttr(size), builtin.i8)
        else:
            reader.raise_error("type can only be omitted for string globals", draft.start)

    def write(self, writer: Writer, view: View) -> None:
        value = view.property("value")
        writer.write("()" if value is None else f"({writer.text(value)})")
        ATTRS.write(writer, view)
        if _string_size(value) is None:
            writer.write(f" : {writer.text(view.property('global_type'))}")


def _string_size(value: Attribute | None) -> int | None:
    if isinstance(value, builtin.StringAttr):
        return len(value.data.encode())
    return len(value.data) if isinstance(value, builtin.BytesAttr) else None


def _cast(operand: str, result: str) -> Form:
    return Form(f" %{operand}", ATTRS, f" : !{operand} to !{result}")


_POSITION = Mixed("", "position")
_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"

FORMS: dict[str, Form] = {
    "llvm.load": Form(
        _VOLATILE,
        " %ptr",
        _ATOMIC,
        Flag(" invariant", "invariant"),
        ATTRS,
        " : !ptr -> !dereferenced_value",
        inherent=[*_ACCESS, "invariant"],
    ),
    "llvm.store": Form(
        _VOLATILE,
        " %value, %ptr",
        _ATOMIC,
        ATTRS,
        " : !value, !ptr",
        inherent=_ACCESS,
        implied={"ordering": _ZERO},
    ),
    "llvm.alloca": Form(" %size x #elem_type", ATTRS, " : ", Signature("size", "res")),
    "llvm.getelementptr": Form(
        Custom(_read_no_wrap, _write_no_wrap, "noWrapFlags", "inbounds"),
        " %ptr",
        Mixed("ssa_indices", "rawConstantIndices", type=builtin.i32, marker=llvm.GEP_USE_SSA_VAL),
        ATTRS,
        " : ",
        Custom(_read_address_types, _operation_type),
        ", #elem_type",
    ),
    "llvm.atomicrmw": Form(
        *(_VOLATILE, " ", Choice("bin_op", _BIN_OPS), " %ptr, %val"),
        *(_SCOPE, " ", Choice("ordering", _ORDERINGS), ATTRS, " : !ptr, !val"),
        res="val",
    ),
    "llvm.cmpxchg": Form(
        *(Flag(" weak", "weak"), _VOLATILE, " %ptr, %cmp, %val", _SCOPE),
        *(" ", Choice("success_ordering", _ORDERINGS), " ", Choice("failure_ordering", _ORDERINGS)),
        *(ATTRS, " : !ptr, !val"),
        cmp="val",
        res=lambda draft: AtomicCmpXchgOp.outcome_type(draft.types["val"][0]),
    ),
    "llvm.fence": Form(_SCOPE, " ", Choice("ordering", _ORDERINGS), ATTRS),
    "llvm.extractvalue": Form(" %container", _POSITION, ATTRS, " : !container ", res=_member),
    "llvm.insertvalue": Form(
        " %value, %container", _POSITION, ATTRS, " : !container ", value=_member, res="container"
    ),
    "llvm.icmp": Form(
        " ",
        Choice("predicate", _PREDICATES, quote='"'),
        " %lhs, %rhs",
        ATTRS,
        " : !lhs",
        rhs="lhs",
        res=bools_for("lhs"),
    ),
    **same("llvm", "addrspacecast fptosi fptoui uitofp sext", _cast("arg", "res")),
    **same("llvm", "bitcast fpext fptrunc sitofp", _cast("arg", "result")),
    **same("llvm", "inttoptr ptrtoint", _cast("input", "output")),
    **same("llvm", "mlir.undef mlir.zero mlir.poison", Form(ATTRS, " : !res")),
    "llvm.mlir.constant": Form("(#value)", ATTRS, " : !result"),
    "llvm.mlir.addressof": Form(" #global_name", ATTRS, " : !result"),
    "llvm.mlir.global": Form(
        Optional(" ", _LINKAGE),
        _VISIBILITY,
        _UNNAMED,
        Flag(" thread_local", "thread_local_"),
        Flag(" constant", "constant"),
        " @sym_name",
        _Initializer(),
        Optional(" ", Body("body")),
        filled={"linkage": _EXTERNAL, "addr_space": builtin.IntegerAttr(0, builtin.i32)},
        implied={"visibility_": _ZERO, "unnamed_addr": _ZERO},
    ),
    "llvm.func": Form(
        Optional(" ", _LINKAGE),
        _VISIBILITY,
        _UNNAMED,
        " @sym_name",
        _Signature(),
        KEYWORD_ATTRS,
        Optional(" ", FunctionBody()),
        implied={
            "linkage": _EXTERNAL,
            "CConv": llvm.CallingConventionAttr("ccc"),
            "unnamed_addr": _ZERO,
        },
    ),
    "llvm.return": Form(ATTRS, Optional(" %arg : !arg")),
    "llvm.unreachable": Form(ATTRS),
    "llvm.br": BRANCH,
    "llvm.cond_br": CONDITIONAL_BRANCH,
}
