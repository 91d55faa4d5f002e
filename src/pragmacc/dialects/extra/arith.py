"""Ops of the `arith` dialect that xDSL lacks."""

from xdsl.dialects.arith import FloatingPointLikeBinaryOperation
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Pure


@irdl_op_definition
class IndexCastUIOp(IRDLOperation):
    """Converts between `index` and an integer type, filling with zeros where it widens."""

    name = "arith.index_castui"

    input = operand_def()
    result = result_def()

    traits = traits_def(Pure())

    def __init__(self, input: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[input], result_types=[type])


@irdl_op_definition
class RemfOp(FloatingPointLikeBinaryOperation):
    """The remainder of a division, with the sign of the dividend, as C's `fmod`."""

    name = "arith.remf"

    traits = traits_def(Pure())
