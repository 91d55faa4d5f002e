"""Ops of the `func` dialect that xDSL lacks."""

from xdsl.dialects.builtin import FunctionType, SymbolRefAttr
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import Pure

from pragmacc.dialects.constraints import Kind

_FUNCTION = Kind("function type", lambda type: isinstance(type, FunctionType))


@irdl_op_definition
class FunctionConstantOp(IRDLOperation):
    """A function as a value."""

    name = "func.constant"

    value = prop_def(SymbolRefAttr)
    result = result_def(_FUNCTION)

    traits = traits_def(Pure())


@irdl_op_definition
class CallIndirectOp(IRDLOperation):
    """Calls a function that is given as a value."""

    name = "func.call_indirect"

    callee = operand_def(_FUNCTION)
    arguments = var_operand_def()
    res = var_result_def()
