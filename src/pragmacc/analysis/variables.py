"""Scalar variables in memory, and the variable that a reference stands for across data clauses."""

import math
from itertools import islice

from xdsl.dialects import func, llvm, memref
from xdsl.ir import Attribute, BlockArgument, Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.dialects import acc
from pragmacc.ir.editing import ancestors
from pragmacc.ir.types import as_memref, is_memref, is_number, is_pointer, shape_of
from pragmacc.ir.values import integer_of

_USES_TO_SEARCH = 64
"""For a clause that gives a variable's name. An argument may have thousands."""


def is_load(op: Operation) -> bool:
    """A plain load. The reference is its first operand."""
    return isinstance(op, memref.LoadOp | llvm.LoadOp) and _is_plain(op)


def is_store(op: Operation) -> bool:
    """A plain store of its first operand through its second."""
    return isinstance(op, memref.StoreOp | llvm.StoreOp) and _is_plain(op)


def _is_plain(op: Operation) -> bool:
    return op.get_attr_or_prop("volatile_") is None and not op.properties.get("ordering")


def value_type(op: Operation) -> Attribute:
    """Of what a load or a store moves."""
    return (op.results or op.operands)[0].type


def allocated_scalar(op: Operation) -> Attribute | None:
    """The type of the one value that `op` makes room for on the stack, if it is such an op."""
    if isinstance(op, memref.AllocaOp):
        type = as_memref(op.memref.type)
        extents = [extent or 0 for extent in shape_of(type)]
        return type.element_type if math.prod(extents) == 1 else None
    if isinstance(op, llvm.AllocaOp) and integer_of(op.size) == 1:
        return op.elem_type
    return None


def argument_attribute(value: SSAValue, name: str) -> Attribute | None:
    """What a function says of `value`, if that is one of its arguments."""
    if not isinstance(value, BlockArgument) or value.block.prev_block is not None:
        return None
    function = value.block.parent_op()
    if not isinstance(function, func.FuncOp | llvm.FuncOp) or function.arg_attrs is None:
        return None
    return function.arg_attrs.data[value.index].data.get(name)


def referent_type(pointer: SSAValue) -> Attribute | None:
    """An argument marked `llvm.byref = T` is the address of a whole variable of type `T`."""
    return argument_attribute(pointer, "llvm.byref")


def is_mapping(op: object) -> bool:
    """Whether `op` gives the device's view of a variable, rather than a private copy."""
    return isinstance(op, acc.DataEntryOp) and not isinstance(op, acc.PrivatizingOp)


def unmapped(reference: SSAValue) -> SSAValue:
    """`reference` as the host knows it. A private copy is a variable of its own."""
    while isinstance(op := reference.owner, Operation) and is_mapping(op):
        reference = op.operands[0]
    return reference


def variable_of(reference: SSAValue) -> SSAValue:
    """The variable that `reference` points into, through views and mappings."""
    while (root := unmapped(root_of(reference))) is not reference:
        reference = root
    return reference


def scalar_type(variable: SSAValue) -> Attribute | None:
    """What `variable` holds, if that is known to be one number or one pointer."""
    owner, type = variable.owner, None
    if is_memref(variable.type):
        type = None if variable.type.get_num_dims() else variable.type.element_type
    elif isinstance(owner, llvm.AllocaOp):
        type = allocated_scalar(owner)
    elif isinstance(owner, acc.DataEntryOp):
        type = None if owner.bounds else _clause_type(owner) or scalar_type(unmapped(owner.var))
    elif is_pointer(variable.type) and (type := referent_type(variable)) is None:
        clauses = [use.operation for use in variable.uses]
        types = [_clause_type(op) for op in clauses if isinstance(op, acc.DataEntryOp)]
        type = types[0] if types and all(types) else None
    return type if type is not None and (is_number(type) or is_pointer(type)) else None


def _clause_type(entry: acc.DataEntryOp) -> Attribute | None:
    return entry.var_type if is_number(entry.var_type) and not entry.bounds else None


def private_copies(op: Operation) -> list[acc.DataEntryOp]:
    """The `private`, `firstprivate` and `reduction` clauses of a construct or a loop."""
    kinds = (acc.PRIVATE, acc.FIRSTPRIVATE, acc.REDUCTION)
    return [entry for kind in kinds for entry in kind.entry_ops(op)]


def is_under_default_none(construct: Operation) -> bool:
    """The nearest `default` counts, on the construct or on a `data` construct around it."""
    around = (construct, *ancestors(construct))
    given = (op.default for op in around if isinstance(op, acc.ComputeConstruct | acc.DataOp))
    return next((each.data for each in given if each is not None), None) is acc.Default.NONE


def name_of(variable: SSAValue) -> str | None:
    """What to call a variable in a message."""
    while isinstance(op := variable.owner, acc.DataEntryOp) and not _name_in(op):
        variable = op.var
    clauses = (use.operation for use in islice(variable.uses, _USES_TO_SEARCH))
    named = filter(None, map(_name_in, clauses))
    return acc.variable_name(variable) or next(named, None) or variable.name_hint


def _name_in(op: Operation) -> str:
    return op.var_name.data if isinstance(op, acc.DataEntryOp) and op.var_name else ""


def quoted(variable: SSAValue) -> str:
    name = name_of(variable)
    return f"'{name}'" if name else "a variable"
