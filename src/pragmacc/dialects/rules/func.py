"""The rules of the `func` dialect, and those that every kind of function shares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Attribute

from pragmacc.dialects.rules.builtin import symbol
from pragmacc.dialects.rules.checking import Check, Rule, inside, listed, shown, symbol_name


def function(
    check: Check, inputs: Sequence[Attribute], outputs: Sequence[Attribute], *, exact: bool = True
) -> None:
    """Unless `exact`, the body may take more arguments than the signature has."""
    symbol(check)
    for name, types in (("arg_attrs", inputs), ("res_attrs", outputs)):
        array: Any = check.property(name)
        if array is not None and not (
            isinstance(array, builtin.ArrayAttr)
            and len(check.property(name)) == len(types)
            and all(isinstance(each, builtin.DictionaryAttr) for each in check.property(name))
        ):
            check.fail(f"expects '{name}' to be an array of {len(types)} dictionaries")
    if (entry := check.op.regions[0].first_block) is None:
        return
    if len(entry.args) < len(inputs) or (exact and len(entry.args) > len(inputs)):
        check.fail(f"entry block must have {len(inputs)} arguments to match function signature")
    for index, (given, wanted) in enumerate(zip(entry.arg_types, inputs, strict=False)):
        if given != wanted:
            check.fail(
                f"type of entry block argument #{index}({shown(given)}) must match the type of "
                f"the corresponding argument in function signature({shown(wanted)})"
            )


def returns(check: Check, wanted: Sequence[Attribute]) -> None:
    given, name = check.op.operand_types, symbol_name(check.op.parent_op())
    if len(given) != len(wanted):
        check.fail(
            f"has {len(given)} operands, but enclosing function (@{name}) returns {len(wanted)}"
        )
    for index, (type, result) in enumerate(zip(given, wanted, strict=True)):
        if type != result:
            check.fail(
                f"type of return operand {index} ({shown(type)}) doesn't match function result "
                f"type ({shown(result)}) in function @{name}"
            )


def _func(check: Check) -> None:
    type, visibility = check.property("function_type"), check.property("sym_visibility")
    function(check, type.inputs.data, type.outputs.data)
    if not check.op.body.blocks and (visibility is None or visibility.data == "public"):
        check.fail("symbol declaration cannot have public visibility")


def _return(check: Check) -> None:
    inside("func.func")(check)
    returns(check, check.op.parent_op().function_type.outputs.data)


def _signature_of(check: Check, name: str, complaint: str) -> builtin.FunctionType:
    reference = check.property(name)
    callee: Any = check.symbols.find(check.op, reference)
    if callee is None or callee.name != "func.func" or reference.nested_references.data:
        check.fail(complaint.format(reference.string_value()))
    return callee.function_type


def _passes(check: Check, type: builtin.FunctionType) -> None:
    given, results = check.types("arguments"), check.types("res")
    check.require(len(given) == len(type.inputs), "incorrect number of operands for callee")
    for index, (argument, wanted) in enumerate(zip(given, type.inputs, strict=True)):
        if argument != wanted:
            check.fail(
                f"operand type mismatch: expected operand type {shown(wanted)}, but provided "
                f"{shown(argument)} for operand number {index}"
            )
    check.require(len(results) == len(type.outputs), "incorrect number of results for callee")
    for index, (result, wanted) in enumerate(zip(results, type.outputs, strict=True)):
        if result != wanted:
            check.fail(
                f"result type mismatch at index {index}: the call has {listed(results)} and the "
                f"function {listed(type.outputs)}"
            )


def _call(check: Check) -> None:
    _passes(check, _signature_of(check, "callee", "'{}' does not reference a valid function"))


def _call_indirect(check: Check) -> None:
    _passes(check, check.type("callee"))


def _constant(check: Check) -> None:
    type = _signature_of(check, "value", "reference to undefined function '{}'")
    check.same("result", type, "reference to function with mismatched type")


RULES: dict[str, Rule] = {
    "func.func": _func,
    "func.return": _return,
    "func.call": _call,
    "func.call_indirect": _call_indirect,
    "func.constant": _constant,
}
