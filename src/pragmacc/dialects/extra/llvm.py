"""Ops of the `llvm` dialect that xDSL lacks."""

from collections.abc import Sequence
from enum import IntEnum

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, IntegerAttr, StringAttr, UnitAttr, i1, i64
from xdsl.dialects.llvm import LLVMArrayType, LLVMStructType
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from pragmacc.dialects.constraints import LLVM_POINTER, SIGNLESS


class Ordering(IntEnum):
    """The memory order of an atomic access. The IR spells a member in lower case."""

    NOT_ATOMIC = 0
    UNORDERED = 1
    MONOTONIC = 2
    ACQUIRE = 4
    RELEASE = 5
    ACQ_REL = 6
    SEQ_CST = 7


class AtomicBinOp(IntEnum):
    """What `llvm.atomicrmw` computes. The IR spells `AND`, `OR` and `XOR` after an underscore."""

    XCHG = 0
    ADD = 1
    SUB = 2
    AND = 3
    NAND = 4
    OR = 5
    XOR = 6
    MAX = 7
    MIN = 8
    UMAX = 9
    UMIN = 10
    FADD = 11
    FSUB = 12
    FMAX = 13
    FMIN = 14
    UINC_WRAP = 15
    UDEC_WRAP = 16
    USUB_COND = 17
    USUB_SAT = 18
    FMAXIMUM = 19
    FMINIMUM = 20


def member_type(aggregate: Attribute, position: Sequence[int]) -> Attribute | None:
    """What is at a position in nested structs and arrays, if there is such a position."""
    for index in position:
        if isinstance(aggregate, LLVMStructType) and 0 <= index < len(aggregate.types):
            aggregate = aggregate.types.data[index]
        elif isinstance(aggregate, LLVMArrayType) and 0 <= index < aggregate.size.data:
            aggregate = aggregate.type
        else:
            return None
    return aggregate


def _number(member: IntEnum) -> IntegerAttr:
    return IntegerAttr(int(member), i64)


class _AtomicOp(IRDLOperation):
    syncscope = opt_prop_def(StringAttr)

    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())


@irdl_op_definition
class AtomicRMWOp(_AtomicOp):
    """Combines `val` into memory in one step, and gives the old value."""

    name = "llvm.atomicrmw"

    ptr = operand_def(LLVM_POINTER)
    val = operand_def()
    bin_op = prop_def(IntegerAttr)
    ordering = prop_def(IntegerAttr)
    alignment = opt_prop_def(IntegerAttr)
    volatile_ = opt_prop_def(UnitAttr)
    res = result_def()

    def __init__(
        self,
        bin_op: AtomicBinOp,
        ptr: SSAValue,
        val: SSAValue,
        ordering: Ordering = Ordering.MONOTONIC,
    ) -> None:
        super().__init__(
            operands=[ptr, val],
            properties={"bin_op": _number(bin_op), "ordering": _number(ordering)},
            result_types=[val.type],
        )


@irdl_op_definition
class AtomicCmpXchgOp(_AtomicOp):
    """Stores `val` if memory holds `cmp`. Gives a struct of the old value and whether it did."""

    name = "llvm.cmpxchg"

    ptr = operand_def(LLVM_POINTER)
    cmp = operand_def()
    val = operand_def()
    success_ordering = prop_def(IntegerAttr)
    failure_ordering = prop_def(IntegerAttr)
    alignment = opt_prop_def(IntegerAttr)
    weak = opt_prop_def(UnitAttr)
    volatile_ = opt_prop_def(UnitAttr)
    res = result_def()

    def __init__(
        self,
        ptr: SSAValue,
        cmp: SSAValue,
        val: SSAValue,
        success: Ordering = Ordering.MONOTONIC,
        failure: Ordering = Ordering.MONOTONIC,
    ) -> None:
        super().__init__(
            operands=[ptr, cmp, val],
            properties={"success_ordering": _number(success), "failure_ordering": _number(failure)},
            result_types=[self.outcome_type(val.type)],
        )

    @staticmethod
    def outcome_type(value: Attribute) -> Attribute:
        return LLVMStructType(StringAttr(""), ArrayAttr([value, i1]))


@irdl_op_definition
class FenceOp(_AtomicOp):
    """Orders the memory accesses before it and after it."""

    name = "llvm.fence"

    ordering = prop_def(IntegerAttr)

    def __init__(self, ordering: Ordering = Ordering.SEQ_CST) -> None:
        super().__init__(properties={"ordering": _number(ordering)})


class _CastOp(IRDLOperation):
    arg = operand_def()
    res = result_def()

    traits = traits_def(Pure())

    def __init__(self, arg: SSAValue, type: Attribute) -> None:
        super().__init__(operands=[arg], result_types=[type])


@irdl_op_definition
class AddrSpaceCastOp(_CastOp):
    """The same address as a pointer into another address space."""

    name = "llvm.addrspacecast"


@irdl_op_definition
class FPToSIOp(_CastOp):
    """A float as a signed integer, rounded towards zero."""

    name = "llvm.fptosi"


@irdl_op_definition
class FPToUIOp(_CastOp):
    """A float as an unsigned integer, rounded towards zero."""

    name = "llvm.fptoui"


@irdl_op_definition
class UIToFPOp(_CastOp):
    """An unsigned integer as the nearest float."""

    name = "llvm.uitofp"


@irdl_op_definition
class LLVMPoisonOp(IRDLOperation):
    """A value that must not be used, such as a struct whose fields are yet to be inserted."""

    name = "llvm.mlir.poison"

    res = result_def()

    traits = traits_def(Pure())

    def __init__(self, type: Attribute) -> None:
        super().__init__(result_types=[type])


class _TransferOp(IRDLOperation):
    dst = operand_def(LLVM_POINTER)
    src = operand_def(LLVM_POINTER)
    len = operand_def(SIGNLESS)
    is_volatile = prop_def(BoolAttr, prop_name="isVolatile")

    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())

    def __init__(self, dst: SSAValue, src: SSAValue, len: SSAValue) -> None:
        volatile = {"isVolatile": BoolAttr.from_bool(False)}
        super().__init__(operands=[dst, src, len], properties=volatile)


@irdl_op_definition
class MemcpyOp(_TransferOp):
    """Copies `len` bytes between places that do not overlap."""

    name = "llvm.intr.memcpy"


@irdl_op_definition
class MemmoveOp(_TransferOp):
    """Copies `len` bytes between places that may overlap."""

    name = "llvm.intr.memmove"


@irdl_op_definition
class MemsetOp(IRDLOperation):
    """Fills `len` bytes with the byte `val`."""

    name = "llvm.intr.memset"

    dst = operand_def(LLVM_POINTER)
    val = operand_def(SIGNLESS)
    len = operand_def(SIGNLESS)
    is_volatile = prop_def(BoolAttr, prop_name="isVolatile")

    traits = traits_def(MemoryWriteEffect())

    def __init__(self, dst: SSAValue, val: SSAValue, len: SSAValue) -> None:
        volatile = {"isVolatile": BoolAttr.from_bool(False)}
        super().__init__(operands=[dst, val, len], properties=volatile)
