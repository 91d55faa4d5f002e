"""What implicit data clauses need to know about the host's variables and the clauses they have."""

from collections import defaultdict
from dataclasses import dataclass, replace

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import DYNAMIC_INDEX
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.analysis.variables import referent_type
from pragmacc.dialects import acc
from pragmacc.ir.attributes import numbers, referenced_symbol
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import Symbols
from pragmacc.ir.types import INDEX, is_memref, is_pointer
from pragmacc.ir.values import defining_op, integer_of
from pragmacc.passes.constructs.origins import lineage, without_casts


@dataclass(frozen=True)
class Variable:
    is_scalar: bool = False
    is_sized: bool = True
    """Whether its type, with `pointee` and `count`, says how much memory it is."""
    pointee: Attribute | None = None
    count: SSAValue | None = None
    """How many times `pointee` it is, unless once."""
    is_data: bool = True
    """Not so a null pointer, or the address of a function."""
    is_declared: bool = False
    """A `declare` directive keeps it on the device."""
    is_device_memory: bool = False

    def bounds(self, b: Builder) -> list[SSAValue]:
        return [b.insert(acc.DataBoundsOp(extent=self.count)).result] if self.count else []


def describe(
    value: SSAValue, symbols: Symbols, pointee: Attribute | None = None, is_array: bool = False
) -> Variable:
    """`pointee` and `is_array` are what else is known, for a pointer that does not say."""
    chain = lineage(value)
    source = defining_op(chain[-1])
    symbol = _global_of(source, symbols)
    if is_pointer(value.type):
        variable = _describe_pointer(value, symbol, pointee, is_array)
        in_device_space = value.type.addr_space != llvm.LLVMPointerType().addr_space
    else:
        # One element of an array is not a scalar variable.
        is_scalar = all(is_memref(each.type) and not each.type.get_num_dims() for each in chain)
        variable = Variable(is_scalar)
        in_device_space = "gpu.address_space" in str(getattr(value.type, "memory_space", ""))

    marks = (op.attributes.get(acc.DeclareAttr.name) for op in (source, symbol) if op)
    clause = next((m.data_clause.data for m in marks if isinstance(m, acc.DeclareAttr)), None)
    return replace(
        variable,
        is_declared=symbol is not None and clause not in (None, acc.DataClause.DECLARE_LINK),
        is_device_memory=in_device_space
        or clause is acc.DataClause.DEVICEPTR
        or (source is not None and source.name == "gpu.alloc"),
    )


def _global_of(source: Operation | None, symbols: Symbols) -> Operation | None:
    if not isinstance(source, memref.GetGlobalOp | llvm.AddressOfOp):
        return None
    return symbols.get(referenced_symbol(source) or "")


def _describe_pointer(
    pointer: SSAValue, symbol: Operation | None, pointee: Attribute | None, is_array: bool
) -> Variable:
    op, count = defining_op(pointer), None
    if isinstance(op, llvm.AllocaOp):
        pointee, count = op.elem_type, None if integer_of(op.size) == 1 else op.size
    elif isinstance(op, llvm.AddressOfOp):
        if not isinstance(symbol, llvm.GlobalOp):
            return Variable(is_sized=False, is_data=False)
        pointee = symbol.global_type
    elif (declared := referent_type(pointer)) is not None:
        pointee = declared
    elif pointee is None or is_array:
        return Variable(is_sized=False, pointee=pointee, is_data=not isinstance(op, llvm.ZeroOp))
    is_aggregate = count or isinstance(pointee, llvm.LLVMArrayType | llvm.LLVMStructType)
    return Variable(not is_aggregate, pointee=pointee, count=count)


def is_entered(variable: SSAValue) -> bool:
    """Whether some `enter data` names it."""
    ops = (use.operation for use in variable.uses)
    return any(isinstance(op, acc.CopyinOp | acc.CreateOp) and not op.structured for op in ops)


class Clauses:
    """The data clauses of one directive that put variables on the device, by variable."""

    def __init__(self, directive: Operation) -> None:
        self.directive = directive
        self.named: dict[SSAValue, acc.DataEntryOp] = {}
        self.by_root: defaultdict[SSAValue, list[acc.DataEntryOp]] = defaultdict(list)
        for clause in acc.DATA.entry_ops(directive):
            if not isinstance(clause, acc.AttachOp | acc.DeclareLinkOp):
                self.named.setdefault(without_casts(clause.var), clause)
                self.by_root[root_of(clause.var)].append(clause)


def bounds_of_part(b: Builder, clause: acc.DataEntryOp, array: SSAValue) -> list[SSAValue]:
    """The section of `array` that a clause on a plain subview of it names; else nothing."""
    view = without_casts(clause.var).owner
    if not isinstance(view, memref.SubviewOp) or clause.bounds:
        return []
    if without_casts(view.source) is not without_casts(array):
        return []
    if any(each != 1 for each in numbers(view, "static_strides")):
        return []
    offsets = _numbers(b, numbers(view, "static_offsets"), list(view.offsets))
    sizes = _numbers(b, numbers(view, "static_sizes"), list(view.sizes))
    return [
        b.insert(acc.DataBoundsOp(lowerbound=offset.ssa, extent=size.ssa)).result
        for offset, size in zip(reversed(offsets), reversed(sizes), strict=True)
    ]


def _numbers(b: Builder, fixed: list[int], dynamic: list[SSAValue]) -> list[Value]:
    return [b(dynamic.pop(0) if n == DYNAMIC_INDEX else n, INDEX) for n in fixed]
