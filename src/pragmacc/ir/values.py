"""Questions about single values that need no analysis."""

from xdsl.dialects import arith, llvm
from xdsl.dialects.builtin import FloatAttr, IntegerAttr
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from pragmacc.ir.types import bit_width

_Constant = arith.ConstantOp | llvm.ConstantOp
_Cast = arith.IndexCastOp | arith.ExtSIOp | arith.TruncIOp


def defining_op(value: SSAValue) -> Operation | None:
    return value.owner if isinstance(value.owner, Operation) else None


def users(value: SSAValue) -> list[Operation]:
    """Each op that uses `value`, once."""
    return list(dict.fromkeys(use.operation for use in value.uses))


def integer_of(value: SSAValue) -> int | None:
    """The signed value of an integer constant, also behind casts that keep it. True is -1."""
    op = value.owner
    if isinstance(op, _Constant) and isinstance(constant := op.properties["value"], IntegerAttr):
        return wrap(constant.value.data, bit_width(value.type))
    if isinstance(op, _Cast):
        number = integer_of(op.operands[0])
        return None if number is None else wrap(number, bit_width(value.type))
    return None


def float_of(value: SSAValue) -> float | None:
    op = value.owner
    is_constant = isinstance(op, arith.ConstantOp | llvm.ConstantOp)
    return op.value.value.data if is_constant and isa(op.value, FloatAttr) else None


def predicate_of(op: arith.CmpiOp) -> str:
    """Such as `slt`."""
    return arith.CMPI_COMPARISON_OPERATIONS[op.predicate.value.data]


def wrap(number: int, bits: int) -> int:
    """`number` as a two's-complement integer of that width."""
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half
