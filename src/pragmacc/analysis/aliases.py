"""Which variables are known to be different memory without looking at their addresses."""

from xdsl.dialects import func, llvm, memref
from xdsl.ir import BlockArgument, Operation, SSAValue

from pragmacc.analysis.memory import is_allocated
from pragmacc.analysis.variables import argument_attribute, is_load, is_store, referent_type
from pragmacc.dialects import acc
from pragmacc.ir.attributes import referenced_symbol

_Global = memref.GetGlobalOp | llvm.AddressOfOp


def never_overlap(first: SSAValue, second: SSAValue) -> bool:
    """For two results of `variable_of`.

    An argument marked `llvm.noalias` overlaps no other, nor do two that are marked `llvm.byref`.
    """
    return first is not second and (_apart(first, second) or _apart(second, first))


def _apart(variable: SSAValue, other: SSAValue) -> bool:
    if isinstance(variable.owner, acc.PrivatizingOp):
        return True
    is_identified = is_allocated(other) or _function_of(other) or isinstance(other.owner, _Global)
    if is_allocated(variable):
        return bool(is_identified) or _stays_here(variable)
    if isinstance(variable.owner, _Global) and isinstance(other.owner, _Global):
        return referenced_symbol(variable.owner) != referenced_symbol(other.owner)
    if referent_type(variable) and (referent_type(other) or isinstance(other.owner, _Global)):
        return True
    return bool(is_identified) and argument_attribute(variable, "llvm.noalias") is not None


def _function_of(value: SSAValue) -> func.FuncOp | llvm.FuncOp | None:
    """The function that `value` is an argument of."""
    if isinstance(value, BlockArgument) and value.block.prev_block is None:
        function = value.block.parent_op()
        return function if isinstance(function, func.FuncOp | llvm.FuncOp) else None
    return None


def _stays_here(allocation: SSAValue) -> bool:
    def is_access(op: Operation, index: int) -> bool:
        return is_load(op) or (is_store(op) and index == 1) or isinstance(op, acc.PrivatizingOp)

    return all(is_access(use.operation, use.index) for use in allocation.uses)
