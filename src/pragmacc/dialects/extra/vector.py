"""Ops of the `vector` dialect that xDSL lacks."""

from collections.abc import Sequence
from enum import StrEnum

from xdsl.dialects.builtin import IndexType, VectorType
from xdsl.ir import SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from pragmacc.dialects.constraints import INDEX, MEMREF, VECTOR
from pragmacc.dialects.keyword_attr import KeywordAttr


class Punctuation(StrEnum):
    """What `vector.print` prints after its operand."""

    NONE = "no_punctuation"
    NEWLINE = "newline"
    COMMA = "comma"
    OPEN = "open"
    CLOSE = "close"


@irdl_attr_definition
class PunctuationAttr(KeywordAttr[Punctuation]):
    """The `punctuation` of a `vector.print`: `#vector.punctuation<comma>`.

    The op is xDSL's, but it may lack its operand, and may have a `stringLiteral` in its place.
    """

    name = "vector.punctuation"
    MEMBERS = Punctuation


@irdl_op_definition
class StepOp(IRDLOperation):
    """The indices of a vector's lanes: 0, 1, 2 and so on."""

    name = "vector.step"

    result = result_def(VECTOR)

    traits = traits_def(Pure())

    def __init__(self, lanes: int) -> None:
        super().__init__(result_types=[VectorType(IndexType(), [lanes])])


@irdl_op_definition
class FromElementsOp(IRDLOperation):
    """A vector of the given scalars."""

    name = "vector.from_elements"

    elements = var_operand_def()
    result = result_def(VECTOR)

    traits = traits_def(Pure())

    def __init__(self, elements: Sequence[SSAValue]) -> None:
        type = VectorType(elements[0].type, [len(elements)])
        super().__init__(operands=[elements], result_types=[type])


@irdl_op_definition
class GatherOp(IRDLOperation):
    """Loads each enabled lane from its own distance, in elements, past `base[offsets]`.

    The other lanes come from `pass_thru`.
    """

    name = "vector.gather"

    base = operand_def(MEMREF)
    offsets = var_operand_def(INDEX)
    indices = operand_def(VECTOR)
    mask = operand_def(VECTOR)
    pass_thru = operand_def(VECTOR)
    result = result_def(VECTOR)

    traits = traits_def(MemoryReadEffect())

    def __init__(
        self,
        base: SSAValue,
        offsets: Sequence[SSAValue],
        indices: SSAValue,
        mask: SSAValue,
        pass_thru: SSAValue,
    ) -> None:
        operands = [base, offsets, indices, mask, pass_thru]
        super().__init__(operands=operands, result_types=[pass_thru.type])


@irdl_op_definition
class ScatterOp(IRDLOperation):
    """Stores each enabled lane at its own distance, in elements, past `base[offsets]`."""

    name = "vector.scatter"

    base = operand_def(MEMREF)
    offsets = var_operand_def(INDEX)
    indices = operand_def(VECTOR)
    mask = operand_def(VECTOR)
    value = operand_def(VECTOR)

    traits = traits_def(MemoryWriteEffect())

    def __init__(
        self,
        base: SSAValue,
        offsets: Sequence[SSAValue],
        indices: SSAValue,
        mask: SSAValue,
        value: SSAValue,
    ) -> None:
        super().__init__(operands=[base, offsets, indices, mask, value])
