"""Ops of the `math` dialect that xDSL lacks."""

from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.dialects.builtin import VectorType, i1
from xdsl.ir import SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import Pure

from pragmacc.dialects.constraints import is_vector


class _MathOp(IRDLOperation):
    fastmath = prop_def(FastMathFlagsAttr, FastMathFlagsAttr("none"))

    traits = traits_def(Pure())


class FloatClassOp(_MathOp):
    """Tests which class of floating-point values its operand is in."""

    operand = operand_def()
    result = result_def()

    def __init__(self, operand: SSAValue) -> None:
        type = VectorType(i1, operand.type.get_shape()) if is_vector(operand.type) else i1
        super().__init__(operands=[operand], result_types=[type])


@irdl_op_definition
class IsNaNOp(FloatClassOp):
    """Whether the operand is not a number."""

    name = "math.isnan"


@irdl_op_definition
class IsInfOp(FloatClassOp):
    """Whether the operand is an infinity of either sign."""

    name = "math.isinf"


@irdl_op_definition
class IsFiniteOp(FloatClassOp):
    """Whether the operand is neither an infinity nor NaN."""

    name = "math.isfinite"


@irdl_op_definition
class IsNormalOp(FloatClassOp):
    """Whether the operand is finite and neither zero nor subnormal."""

    name = "math.isnormal"


@irdl_op_definition
class ErfcOp(_MathOp):
    """One minus the error function, without the loss of digits for large operands."""

    name = "math.erfc"

    operand = operand_def()
    result = result_def()

    def __init__(self, operand: SSAValue) -> None:
        super().__init__(operands=[operand], result_types=[operand.type])


@irdl_op_definition
class ClampFOp(_MathOp):
    """The nearest value to `value` between `min` and `max`."""

    name = "math.clampf"

    value = operand_def()
    min = operand_def()
    max = operand_def()
    result = result_def()

    def __init__(self, value: SSAValue, min: SSAValue, max: SSAValue) -> None:
        super().__init__(operands=[value, min, max], result_types=[value.type])
