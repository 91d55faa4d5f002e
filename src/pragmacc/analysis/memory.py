"""Which memory a memref or pointer points into."""

from collections.abc import Iterator

from xdsl.ir import Operation, SSAValue, Use

from pragmacc.analysis.effects import is_allocation, own_accesses
from pragmacc.ir.types import is_memref

# Each of these gives another view of the memory of its first operand, as its first result.
_VIEWS = {
    "memref.assume_alignment",
    "memref.cast",
    "memref.collapse_shape",
    "memref.expand_shape",
    "memref.extract_strided_metadata",
    "memref.memory_space_cast",
    "memref.reinterpret_cast",
    "memref.subview",
    "memref.transpose",
    "memref.view",
    "llvm.addrspacecast",
    "llvm.getelementptr",
}

_SHAPE_QUERIES = {"memref.dim", "memref.rank"}


def is_view(op: Operation) -> bool:
    if op.name == "builtin.unrealized_conversion_cast":  # A memref's members start with its base.
        return len(op.results) > 1 and len(op.operands) == 1 and is_memref(op.operands[0].type)
    return op.name in _VIEWS


def root_of(reference: SSAValue) -> SSAValue:
    """The value that `reference` is a view of, through any number of views."""
    while isinstance(op := reference.owner, Operation) and is_view(op):
        reference = op.operands[0]
    return reference


def is_allocated(root: SSAValue) -> bool:
    """Whether `root` is fresh memory, which no other root that was there before can reach."""
    return isinstance(root.owner, Operation) and is_allocation(root.owner)


def final_uses(reference: SSAValue) -> Iterator[Use]:
    """The uses of `reference` and of its views, other than making views and asking for shapes."""
    for use in list(reference.uses):
        op = use.operation
        if is_view(op) and use.index == 0:
            yield from final_uses(op.results[0])
        elif op.name not in _SHAPE_QUERIES:
            yield use


def is_accessed_by(use: Use) -> bool:
    """Whether this use only reads or writes through the reference, and keeps no copy of it."""
    op = use.operation
    reference = op.operands[use.index]
    is_stored = op.name in ("memref.store", "llvm.store") and use.index == 0
    return not is_stored and any(access.reference is reference for access in own_accesses(op))


def escapes(reference: SSAValue) -> bool:
    """Whether its memory may be reached other than through `reference` and its views."""
    return not all(is_accessed_by(use) for use in final_uses(reference))
