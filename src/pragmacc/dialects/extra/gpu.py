"""Ops and attributes of the `gpu` dialect that xDSL lacks."""

from collections.abc import Sequence
from enum import StrEnum

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, StringAttr, UnitAttr, i1, i8
from xdsl.ir import SpacedOpaqueSyntaxAttribute, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import IsolatedFromAbove, MemoryWriteEffect, Pure

from pragmacc.dialects.constraints import BOOL, I32, MEMREF
from pragmacc.dialects.keyword_attr import KeywordAttr

LAUNCH_ARGUMENTS = 12
"""A `gpu.launch` body takes the ids of its block and thread, then their counts, each in x, y, z."""
WORKGROUP_ATTRIBUTIONS = "workgroup_attributions"
"""The attribute that says how many of a kernel's further arguments are a block's buffers."""


class AddressSpace(StrEnum):
    """Who shares a piece of a GPU's memory: every thread, one block, or one thread."""

    GLOBAL = "global"
    WORKGROUP = "workgroup"
    PRIVATE = "private"


@irdl_attr_definition
class AddressSpaceAttr(KeywordAttr[AddressSpace]):
    """The memory space of a memref on a GPU: `#gpu.address_space<workgroup>`."""

    name = "gpu.address_space"
    MEMBERS = AddressSpace


class ShuffleMode(StrEnum):
    """How a shuffle's offset picks the lane to read from."""

    XOR = "xor"
    UP = "up"
    DOWN = "down"
    IDX = "idx"


@irdl_attr_definition
class ShuffleModeAttr(KeywordAttr[ShuffleMode], SpacedOpaqueSyntaxAttribute):
    """The mode of a `gpu.shuffle`: `#gpu<shuffle_mode down>`."""

    name = "gpu.shuffle_mode"
    MEMBERS = ShuffleMode


@irdl_op_definition
class ShuffleOp(IRDLOperation):
    """Reads `value` from another of the warp's first `width` lanes; `valid` says if it exists."""

    name = "gpu.shuffle"

    value = operand_def()
    offset = operand_def(I32)
    width = operand_def(I32)
    mode = prop_def(ShuffleModeAttr)
    shuffle_result = result_def()
    valid = result_def(BOOL)

    def __init__(
        self, value: SSAValue, offset: SSAValue, width: SSAValue, mode: ShuffleMode
    ) -> None:
        super().__init__(
            operands=[value, offset, width],
            properties={"mode": ShuffleModeAttr(mode)},
            result_types=[value.type, i1],
        )


class AllReduceOperation(StrEnum):
    """How a `gpu.all_reduce` without a body combines two values."""

    ADD = "add"
    MUL = "mul"
    MINUI = "minui"
    MINSI = "minsi"
    MINNUMF = "minnumf"
    MAXUI = "maxui"
    MAXSI = "maxsi"
    MAXNUMF = "maxnumf"
    AND = "and"
    OR = "or"
    XOR = "xor"
    MINIMUMF = "minimumf"
    MAXIMUMF = "maximumf"


@irdl_attr_definition
class AllReduceOperationAttr(KeywordAttr[AllReduceOperation], SpacedOpaqueSyntaxAttribute):
    """The operator of a `gpu.all_reduce`: `#gpu<all_reduce_op add>`."""

    name = "gpu.all_reduce_op"
    MEMBERS = AllReduceOperation


@irdl_op_definition
class AllReduceOp(IRDLOperation):
    """Gives each thread of a block the total of their values, by its operator or its body."""

    name = "gpu.all_reduce"

    value = operand_def()
    op = opt_prop_def(AllReduceOperationAttr)
    uniform = opt_prop_def(UnitAttr)
    result = result_def()
    body = region_def()

    traits = traits_def(IsolatedFromAbove())


@irdl_op_definition
class DynamicSharedMemoryOp(IRDLOperation):
    """The bytes of shared memory that the launch asked for."""

    name = "gpu.dynamic_shared_memory"

    result = result_def(MEMREF)

    traits = traits_def(Pure())

    def __init__(self) -> None:
        shared = AddressSpaceAttr(AddressSpace.WORKGROUP)
        super().__init__(result_types=[MemRefType(i8, [DYNAMIC_INDEX], memory_space=shared)])


@irdl_op_definition
class PrintfOp(IRDLOperation):
    """Prints from a kernel, with a format as C's `printf` takes."""

    name = "gpu.printf"

    format = prop_def(StringAttr)
    args = var_operand_def()

    traits = traits_def(MemoryWriteEffect())

    def __init__(self, format: str, args: Sequence[SSAValue] = ()) -> None:
        super().__init__(operands=[args], properties={"format": StringAttr(format)})
