"""Ops of the `memref` dialect that xDSL lacks."""

from collections.abc import Sequence
from enum import IntEnum

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import IsTerminator, MemoryReadEffect, MemoryWriteEffect, Pure

from pragmacc.dialects.constraints import INDEX, MEMREF, is_memref


class AtomicRMWKind(IntEnum):
    """What `memref.atomic_rmw` computes: the number that its `kind` holds."""

    ADDF = 0
    ADDI = 1
    ANDI = 2
    ASSIGN = 3
    MAXIMUMF = 4
    MAXNUMF = 5
    MAXS = 6
    MAXU = 7
    MINIMUMF = 8
    MINNUMF = 9
    MINS = 10
    MINU = 11
    MULF = 12
    MULI = 13
    ORI = 14
    XORI = 15


@irdl_op_definition
class GenericAtomicRMWOp(IRDLOperation):
    """Replaces an element, in one step, by what the body yields for its old value."""

    name = "memref.generic_atomic_rmw"

    memref = operand_def(MEMREF)
    indices = var_operand_def(INDEX)
    result = result_def()
    body = region_def("single_block")

    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())

    def __init__(
        self, memref: SSAValue, indices: Sequence[SSAValue], body: Region | None = None
    ) -> None:
        """Without a body, it gets an empty block that takes the old value."""
        assert is_memref(memref.type)
        element = memref.type.element_type
        super().__init__(
            operands=[memref, indices],
            result_types=[element],
            regions=[body or Region(Block(arg_types=[element]))],
        )


@irdl_op_definition
class AtomicYieldOp(IRDLOperation):
    """Ends the body of a `memref.generic_atomic_rmw` with the new value."""

    name = "memref.atomic_yield"

    value = operand_def()

    traits = traits_def(IsTerminator(), Pure())

    def __init__(self, value: SSAValue) -> None:
        super().__init__(operands=[value])


@irdl_op_definition
class TransposeOp(IRDLOperation):
    """A view of the same elements with the dimensions in another order."""

    name = "memref.transpose"

    source = operand_def(MEMREF)
    permutation = prop_def(AffineMapAttr)
    result = result_def(MEMREF)

    traits = traits_def(Pure())

    def __init__(self, source: SSAValue, order: Sequence[int], type: Attribute) -> None:
        permutation = AffineMap(len(order), 0, tuple(map(AffineExpr.dimension, order)))
        super().__init__(
            operands=[source],
            properties={"permutation": AffineMapAttr(permutation)},
            result_types=[type],
        )

    @property
    def order(self) -> tuple[int, ...]:
        """For each dimension of the result, the dimension of the source that it is."""
        permutation = self.permutation.data
        return tuple(permutation.eval(range(permutation.num_dims), ()))
