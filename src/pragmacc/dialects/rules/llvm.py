"""The rules of the `llvm` dialect, where xDSL has none or lets too much through."""

from __future__ import annotations

from typing import Any

from xdsl.dialects import builtin, llvm
from xdsl.ir import Attribute, TypeAttribute

from pragmacc.dialects.constraints import (
    FLOAT_LIKE,
    LLVM_POINTER,
    SIGNLESS,
    Kind,
    is_float,
    is_llvm_pointer,
    is_signless,
    is_unregistered,
    lane_type,
)
from pragmacc.dialects.extra.llvm import AtomicBinOp, AtomicCmpXchgOp, Ordering, member_type
from pragmacc.dialects.rules import arith, cf
from pragmacc.dialects.rules.builtin import symbol
from pragmacc.dialects.rules.checking import Check, Rule, choice, every, shown, typed, uniform
from pragmacc.dialects.rules.func import function, returns
from pragmacc.dialects.rules.structure import check_by_class
from pragmacc.dialects.segments import integers
from pragmacc.dialects.text.forms import same
from pragmacc.dialects.text.verbatim import VerbatimAttr


def _is_value(type: Attribute) -> bool:
    lane = lane_type(type) if type.name == "vector" else type
    aggregate = lane.name in ("llvm.ptr", "llvm.struct", "llvm.array")
    return aggregate or is_signless(lane) or is_float(lane) or is_unregistered(lane)


_VALUE = Kind("LLVM type with size", _is_value)
_INTEGERS = Kind("signless integer or a vector of them", lambda type: is_signless(lane_type(type)))
_POINTERS = Kind("LLVM pointer or a vector of them", lambda type: is_llvm_pointer(lane_type(type)))
_COMPARABLE = Kind(
    "integer or pointer", lambda type: _INTEGERS.holds(type) or _POINTERS.holds(type)
)


def _ordering(name: str, *refused: Ordering) -> Rule:
    return choice(name, set(Ordering) - set(refused))


def _element_type(check: Check) -> None:
    element = check.property("elem_type")
    if not isinstance(element, TypeAttribute) or not _is_value(element):
        check.fail(f"expected an element type with a size, but got {shown(element)}")


def _address(check: Check) -> None:
    typed(ptr=_POINTERS, ssa_indices=_INTEGERS, result=_POINTERS)(check)
    _element_type(check)
    raw = check.property("rawConstantIndices")
    check.require(
        raw.elt_type == builtin.i32
        and integers(raw).count(llvm.GEP_USE_SSA_VAL) == len(check.values["ssa_indices"]),
        "expected as many dynamic indices as specified in 'rawConstantIndices'",
    )
    type: Any = check.property("elem_type")
    for number, index in enumerate(integers(raw)[1:], 1):
        if isinstance(type, llvm.LLVMStructType):
            constant = index != llvm.GEP_USE_SSA_VAL
            check.require(constant, f"expected index {number} indexing a struct to be constant")
            type = member_type(type, [index])
            check.require(type is not None, f"index {number} indexing a struct is out of bounds")
        elif type.name in ("llvm.array", "vector"):
            type = type.type if type.name == "llvm.array" else type.element_type
        else:
            check.fail(f"type {shown(type)} cannot be indexed (index #{number})")


def _member(name: str) -> Rule:
    def rule(check: Check) -> None:
        position = check.property("position")
        check.require(position.elt_type == builtin.i64, "expects a position of type i64")
        member = member_type(check.type("container"), integers(position))
        if member is None:
            check.fail("position out of bounds")
        check.same(name, member, "has a value whose type is not the member's")

    return rule


def _atomic_rmw(check: Check) -> None:
    name, type = AtomicBinOp(check.property("bin_op").value.data).name, check.type("val")
    if name.startswith("F"):
        check.require(is_float(type), "expected LLVM IR floating point type")
    elif name != "XCHG":
        check.require(is_signless(type), "expected LLVM IR integer type")


def _compare_exchange(check: Check) -> None:
    typed(val=_VALUE, cmp="val")(check)
    outcome = AtomicCmpXchgOp.outcome_type(check.type("val"))
    check.same("res", outcome, "gives the old value and whether it was replaced")


def _outputs(type: Any) -> list[Attribute]:
    return [] if isinstance(type.output, llvm.LLVMVoidType) else [type.output]


def _func(check: Check) -> None:
    type = check.property("function_type")
    function(check, type.inputs.data, _outputs(type))


def _return(check: Check) -> None:
    parent = check.op.parent_op()
    if parent.name == "llvm.mlir.global":
        returns(check, [parent.global_type])
    else:
        check.require(parent.name == "llvm.func", "expects parent op 'llvm.func'")
        returns(check, _outputs(parent.function_type))


def _call(check: Check) -> None:
    if (name := check.property("callee")) is None:
        first = check.types("args")[:1]
        check.require(
            first and is_llvm_pointer(first[0]), "indirect call expects a pointer as callee"
        )
        return
    callee: Any = check.symbols.find(check.op, name)
    check.require(
        callee, f"'{name.string_value()}' does not reference a symbol in the current scope"
    )
    check.require(callee.name == "llvm.func", f"'{name}' does not reference a valid LLVM function")
    type, given = callee.function_type, check.types("args")
    fixed = given[: len(type.inputs)] if type.is_variadic else given
    check.match(fixed, type.inputs.data, "operand type mismatch")
    check.match(check.op.result_types, _outputs(type), "result type mismatch")


def _address_of(check: Check) -> None:
    check.kind("result", LLVM_POINTER)
    found = check.symbols.find(check.op, check.property("global_name"))
    check.require(
        found and found.name in ("llvm.mlir.global", "llvm.func"),
        "must reference a global defined by 'llvm.mlir.global' or 'llvm.func'",
    )


def _constant(check: Check) -> None:
    check.kind("result", _VALUE)
    value, type = check.property("value"), check.type("result")
    fits = {"integer": is_signless(type), "float": value.type == type}
    fits[VerbatimAttr.name] = fits["float"]
    check.require(
        fits.get(value.name, type.name in ("vector", "llvm.array")),
        "has the wrong type for its value",
    )


def _pointers(before: Attribute, after: Attribute) -> bool:
    return is_llvm_pointer(before) and is_llvm_pointer(after)


_WEAK = (Ordering.NOT_ATOMIC, Ordering.UNORDERED)
_LINKAGE = every(choice("visibility_", range(3)), choice("unnamed_addr", range(3)))

RULES: dict[str, Rule] = {
    "llvm.load": every(
        typed(ptr=LLVM_POINTER, dereferenced_value=_VALUE),
        _ordering("ordering", Ordering.RELEASE, Ordering.ACQ_REL),
    ),
    "llvm.store": every(
        typed(ptr=LLVM_POINTER, value=_VALUE),
        _ordering("ordering", Ordering.ACQUIRE, Ordering.ACQ_REL),
    ),
    "llvm.alloca": every(typed(size=SIGNLESS, res=LLVM_POINTER), _element_type),
    "llvm.getelementptr": _address,
    "llvm.atomicrmw": every(
        typed(val=_VALUE, res="val"),
        choice("bin_op", AtomicBinOp),
        _ordering("ordering", *_WEAK),
        _atomic_rmw,
    ),
    "llvm.cmpxchg": every(
        _compare_exchange,
        _ordering("success_ordering", *_WEAK),
        _ordering("failure_ordering", *_WEAK, Ordering.RELEASE, Ordering.ACQ_REL),
    ),
    "llvm.fence": _ordering("ordering", *_WEAK, Ordering.MONOTONIC),
    "llvm.extractvalue": _member("res"),
    "llvm.insertvalue": every(_member("value"), typed(res="container")),
    "llvm.icmp": arith.comparison(_COMPARABLE, 10, "res"),
    **same("llvm", "fadd fsub fmul fdiv frem fneg", uniform(FLOAT_LIKE)),
    "llvm.addrspacecast": arith.cast("arg", "res", _pointers),
    "llvm.uitofp": arith.cast("arg", "res", arith.to_float),
    "llvm.sitofp": arith.cast("arg", "result", arith.to_float),
    **same("llvm", "fptosi fptoui", arith.cast("arg", "res", arith.to_integer)),
    "llvm.fpext": arith.cast("arg", "result", arith.widens(is_float)),
    "llvm.fptrunc": arith.cast("arg", "result", arith.narrows(is_float)),
    "llvm.inttoptr": every(
        typed(input=_INTEGERS, output=_POINTERS), arith.same_shape("input", "output")
    ),
    "llvm.ptrtoint": every(
        typed(input=_POINTERS, output=_INTEGERS), arith.same_shape("input", "output")
    ),
    "llvm.bitcast": every(typed(arg=_VALUE, result=_VALUE), check_by_class),
    **same("llvm", "mlir.undef mlir.zero mlir.poison", typed(res=_VALUE)),
    "llvm.mlir.constant": _constant,
    "llvm.mlir.addressof": _address_of,
    "llvm.mlir.global": every(symbol, _LINKAGE),
    "llvm.func": every(_func, _LINKAGE),
    "llvm.call": _call,
    "llvm.return": _return,
    "llvm.br": cf.branch,
    "llvm.cond_br": cf.conditional_branch,
}
