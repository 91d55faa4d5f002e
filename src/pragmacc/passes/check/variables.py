"""A variable as a `pragmacc_variable`, with which the runtime turns an address into `a[3, 4]`."""

from pathlib import PurePath

from xdsl.dialects import llvm
from xdsl.ir import Attribute, SSAValue

from pragmacc.analysis.variables import name_of, unmapped
from pragmacc.dialects import acc
from pragmacc.ir.bits import slots, to_bits
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import address_of, base_of, size_of, unpack
from pragmacc.ir.types import INDEX, is_memref, is_pointer, layout_of
from pragmacc.ir.values import integer_of
from pragmacc.passes.lowering.sections import has_known_size, pointer_strides
from pragmacc.passes.runtime_calls import Runtime

_PYTHON, _C, _FORTRAN = range(3)
_NOTATIONS = {
    **dict.fromkeys((".c", ".h", ".i"), _C),
    **dict.fromkeys((".f", ".for", ".f90", ".f95", ".f03", ".f08"), _FORTRAN),
}
_MOST_AXES = 16

_Shape = tuple[Operand, list[tuple[Operand, Operand]]]
"""The size of an element, and the extent and stride of each dimension, outermost first."""


def describe(runtime: Runtime, b: Builder, root: SSAValue) -> Value:
    """The address of a description on the stack."""
    suffix = PurePath(b.position.file if b.position else "").suffix
    notation = _NOTATIONS.get(suffix.lower(), _PYTHON)
    origin, host = _origin(b, root), unmapped(root)
    shift = 0 if host is root else to_bits(b, origin) - to_bits(b, _origin(b, host))
    element, dims = _shape(b, root)
    if len(dims) > _MOST_AXES:
        dims = []
    firsts = _first_indices(b, root, len(dims), int(notation == _FORTRAN))
    axes = [n for first, dim in zip(firsts, dims, strict=True) for n in (first, *dim)]
    name = runtime.text(b, name_of(root) or "")
    return slots(b, [name, notation, origin, shift, element, len(dims), *axes])


def _origin(b: Builder, root: SSAValue) -> Value:
    is_ranked = is_memref(root.type) or is_pointer(root.type)
    return address_of(b, root) if is_ranked else base_of(b, root)


def _first_indices(b: Builder, root: SSAValue, rank: int, usual: int) -> list[Operand]:
    clause = root.owner
    bounds = [each.owner for each in clause.bounds] if isinstance(clause, acc.DataEntryOp) else []
    given = [each.start_idx if isinstance(each, acc.DataBoundsOp) else None for each in bounds]
    padded = [*given, *[None] * rank][:rank]
    return [usual if each is None else b.cast(each, INDEX) for each in reversed(padded)]


def _shape(b: Builder, root: SSAValue) -> _Shape:
    source = root.owner
    if is_memref(root.type):
        array, size = unpack(b, root), size_of(b, root.type.element_type)
        return size, [(n, step * size) for n, step in zip(array.sizes, array.strides, strict=True)]
    if isinstance(source, llvm.AllocaOp):
        element, dims = _of_type(source.elem_type)
        whole = size_of(b, source.elem_type)
        return element, dims if integer_of(source.size) == 1 else [(1, whole), *dims]
    if not isinstance(source, acc.DataEntryOp) or not is_pointer(root.type):
        return 0, []
    type = source.var_type
    if not source.bounds:
        return (0, []) if is_pointer(type) else _of_type(type)
    if not has_known_size(root, type, source.bounds):
        return 0, []
    outer = pointer_strides(b, root, type, source.bounds)
    for _ in source.bounds:
        type = type.type if isinstance(type, llvm.LLVMArrayType) else type
    element, inner = (outer[-1][1], []) if is_pointer(type) else _of_type(type)
    return element, [*outer, *inner]


def _of_type(type: Attribute) -> _Shape:
    if not isinstance(type, llvm.LLVMArrayType):
        return (layout_of(type) or (0,))[0], []
    element, dims = _of_type(type.type)
    return element, [(type.size.data, (layout_of(type.type) or (0,))[0]), *dims]
