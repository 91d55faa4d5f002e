"""Gives memrefs and pointers one form of address.

Every view becomes arithmetic on offsets, sizes and strides, and every access goes through a
pointer. A memref stays whole only where it is passed to a function, a block or memory.

    %x = memref.load %a[%i, %j] : memref<?x8xf32>

becomes

    %row = arith.muli %i, %c8 : index
    %position = arith.addi %row, %j : index
    %address = llvm.getelementptr %base[%position] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %x = llvm.load %address : !llvm.ptr -> f32
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import (
    BytesAttr,
    DenseIntOrFPElementsAttr,
    ModuleOp,
    UnrealizedConversionCastOp,
    i1,
    i8,
    i64,
)
from xdsl.ir import Block, Operation, SSAValue
from xdsl.utils.hints import isa

from pragmacc.diagnostics import Report, error
from pragmacc.ir import attributes
from pragmacc.ir.bits import slots
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import (
    Descriptor,
    address_of,
    base_of,
    convert,
    members_address,
    pack,
    read,
    size_of,
    unpack,
    view,
    write,
)
from pragmacc.ir.editing import all_ops, erase, find, replace
from pragmacc.ir.types import INDEX, POINTER, as_memref, is_memref
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering import views


@dataclass(frozen=True)
class FlattenMemrefs(Pass):
    name = "flatten-memrefs"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in all_ops(module):
            if op.name in _RULES:
                replace(op, _RULES[op.name](Builder.before(op), op))
            elif op.name in views.RULES:
                b = Builder.before(op)
                array = views.RULES[op.name](b, op, _source(b, op))
                replace(op, [pack(b, array, op.results[0].type)])
        _unpack_once(module)


def _source(b: Builder, op: Operation) -> Descriptor:
    """The first operand; of one without a rank, only its base address."""
    source = op.operands[0]
    if is_memref(source.type):
        return unpack(b, source)
    return Descriptor.dense(b, i8, base_of(b, source), [])


def _load(b: Builder, op: Operation) -> list[Value]:
    array, *indices = op.operands
    return [read(b, address_of(b, array, indices), op.results[0].type)]


def _store(b: Builder, op: Operation) -> list[Value]:
    value, array, *indices = op.operands
    write(b, value, address_of(b, array, indices))
    return []


def _copy(b: Builder, op: Operation) -> list[Value]:
    if not all(map(is_memref, op.operand_types)):
        raise error(b.position, "only memrefs with a rank can be copied")
    source, target = (unpack(b, array) for array in op.operands)
    for here, there in zip(source.sizes, target.sizes, strict=True):
        b.require(here.equals(there), "the two arrays of this copy differ in shape", "VALUE")
    with b.loops(source.sizes) as indices:
        write(b, read(b, source.address(b, indices), source.element), target.address(b, indices))
    return []


def _dim(b: Builder, op: Operation) -> list[Value]:
    array, axis = op.operands[0], b(op.operands[1])
    if not is_memref(array.type):
        return [read(b, b.advance(members_address(b, array), axis + 2, i64), INDEX)]
    size = b(0)
    for each, extent in enumerate(unpack(b, array).sizes):
        size = b.select(axis.equals(each), extent, size)
    return [size]


def _rank(b: Builder, op: Operation) -> list[Value]:
    array = op.operands[0]
    if is_memref(array.type):
        return [b(array.type.get_num_dims())]
    return [b.cast(convert(b, [array], [i64, POINTER])[0], INDEX)]


def _cast(b: Builder, op: Operation) -> list[Value]:
    source, type = op.operands[0], op.results[0].type
    if is_memref(source.type):
        array = unpack(b, source)
        if is_memref(type):
            return [pack(b, array, type)]
        return convert(b, [b(len(array.sizes), i64), slots(b, [*array.members])], [type])
    if not is_memref(type):
        return convert(b, [source], [type])
    rank, problem = type.get_num_dims(), f"this memref does not have the rank of '{type}'"
    b.require(_rank(b, op)[0].equals(rank), problem, "VALUE")
    return [read(b, members_address(b, source), type)]


def _metadata(b: Builder, op: Operation) -> list[Value]:
    array = unpack(b, op.operands[0])
    return [view(b, array.base, op.results[0].type), *array.members[1:]]


def _base_as_index(b: Builder, op: Operation) -> list[Value]:
    return [b.cast(b.emit(llvm.PtrToIntOp(base_of(b, op.operands[0]).ssa, i64)), INDEX)]


def _get_global(b: Builder, op: Operation) -> list[Value]:
    address = b.emit(llvm.AddressOfOp(attributes.referenced_symbol(op) or "", POINTER))
    return [view(b, address, op.results[0].type)]


def _global(b: Builder, op: Operation) -> list[Value]:
    """Its elements become bytes, which LLVM reads far faster than numbers."""
    assert isinstance(op, memref.GlobalOp)
    type, initial = as_memref(op.type), op.properties.get("initial_value")
    size = math.prod(type.get_shape()) * size_of(b, type.element_type)
    value = None
    if isa(initial, DenseIntOrFPElementsAttr) and any(data := initial.data.data):
        data *= size // len(data)
        value = BytesAttr(bytes(map(bool, data)) if type.element_type == i1 else data)
    variable = llvm.GlobalOp(
        llvm.LLVMArrayType(size, i8),
        op.sym_name,
        "external" if initial is None else "internal",
        constant=op.constant is not None,
        value=value,
        alignment=max(attributes.number(op, "alignment") or 0, 64),
    )
    b.insert(variable)
    return []


_RULES: dict[str, Callable[[Builder, Operation], Sequence[Operand]]] = {
    "memref.load": _load,
    "memref.store": _store,
    "memref.copy": _copy,
    "memref.dim": _dim,
    "memref.rank": _rank,
    "memref.cast": _cast,
    "memref.memory_space_cast": _cast,
    "memref.assume_alignment": lambda _, op: op.operands[: len(op.results)],
    "memref.extract_strided_metadata": _metadata,
    "memref.extract_aligned_pointer_as_index": _base_as_index,
    "memref.get_global": _get_global,
    "memref.global": _global,
    "vector.load": _load,
    "vector.store": _store,
}


def _unpack_once(module: ModuleOp) -> None:
    """Takes each memref apart where it is defined, so that kernels capture only its members."""
    members: dict[SSAValue, Sequence[SSAValue]] = {}
    casts = find(module, UnrealizedConversionCastOp)
    for op in casts:
        if len(op.inputs) != 1 or len(op.outputs) < 2:
            continue
        whole = op.inputs[0]
        source = whole.owner
        if isinstance(source, UnrealizedConversionCastOp) and len(source.inputs) == len(op.outputs):
            replace(op, source.inputs)
        elif whole in members:
            replace(op, members[whole])
        else:
            members[whole] = op.outputs
            is_argument = isinstance(source, Block)
            (Builder.at_start(source, op) if is_argument else Builder.after(source)).place(op)
    for op in casts:
        if op.parent is not None and all(result.first_use is None for result in op.results):
            erase(op)
