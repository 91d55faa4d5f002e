"""The elements that a data clause names, described as the runtime's `pragmacc_section`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, SSAValue

from pragmacc.diagnostics import error
from pragmacc.dialects import acc
from pragmacc.ir.bits import slots
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.descriptor import pack, size_of, unpack
from pragmacc.ir.types import INDEX, is_memref, is_pointer
from pragmacc.passes.constructs.storage import span_of


@dataclass(frozen=True)
class Section:
    variable: SSAValue
    start: Value
    """The host address of the first element."""
    address: Value
    """Of the description, for the runtime."""

    def relocated(self, b: Builder, device_start: Operand) -> Value:
        """The variable as the device sees it, where the section's copy starts at that address."""

        def moved(pointer: Operand) -> Value:
            distance = _as_integer(b, pointer) - _as_integer(b, self.start)
            return b.advance(device_start, distance)

        if not is_memref(self.variable.type):
            return moved(self.variable)
        host = unpack(b, self.variable)
        return pack(b, replace(host, base=moved(host.base)), self.variable.type)


def _as_integer(b: Builder, pointer: Operand) -> Value:
    return b.emit(llvm.PtrToIntOp(b(pointer).ssa, i64))


def has_known_size(variable: SSAValue, type: Attribute, bounds: Sequence[SSAValue]) -> bool:
    """A pointer tells nothing of its target: that takes a `varType`, or a stride in bytes."""
    if not is_pointer(variable.type) or not is_pointer(type):
        return True
    first = bounds[0].owner if bounds else None
    return isinstance(first, acc.DataBoundsOp) and bool(first.stride_in_bytes)


def describe(
    b: Builder, variable: SSAValue, type: Attribute, bounds: Sequence[SSAValue]
) -> Section:
    """`type` is the data op's `varType`. Bounds come innermost first."""
    ranges = [_bounds_op(b, each) for each in bounds]
    if is_memref(variable.type):
        start, element, dims = _of_memref(b, variable, ranges)
    elif not is_pointer(variable.type):
        raise error(b.position, f"a variable of type '{variable.type}' cannot be in a data clause")
    elif has_known_size(variable, type, bounds):
        start, element, dims = _of_pointer(b, variable, type, ranges)
    else:
        start, element, dims = b(variable), b(1), [(b(0), b(1))]
    members: list[Operand] = [start, element, len(dims), *(n for dim in dims for n in dim)]
    return Section(variable, start, slots(b, members))


_Elements = tuple[Value, Value, list[tuple[Value, Value]]]
"""The first address, an element's size, and each dimension's extent and stride in bytes."""


def pointer_strides(
    b: Builder, variable: SSAValue, type: Attribute, bounds: Sequence[SSAValue]
) -> list[tuple[Value, Value]]:
    """The extent and the stride in bytes of each dimension of a section, outermost first."""
    return _of_pointer(b, variable, type, [_bounds_op(b, each) for each in bounds])[2]


def _bounds_op(b: Builder, bounds: SSAValue) -> acc.DataBoundsOp:
    if not isinstance(bounds.owner, acc.DataBoundsOp):
        raise error(b.position, "the bounds of a data clause must come straight from 'acc.bounds'")
    return bounds.owner


def _of_memref(b: Builder, variable: SSAValue, bounds: list[acc.DataBoundsOp]) -> _Elements:
    array = unpack(b, variable)
    rank, element = len(array.sizes), size_of(b, array.element)
    if len(bounds) > rank:
        raise error(b.position, f"{len(bounds)} bounds are given for a variable of rank {rank}")
    whole = rank - len(bounds)
    firsts, counts = [b(0)] * whole, list(array.sizes[:whole])
    for each, size in zip(reversed(bounds), array.sizes[whole:], strict=True):
        span = span_of(b, each.result)
        firsts.append(span.first)
        counts.append(span.count)
        inside = (span.last < span.first) | ((span.first >= 0) & (span.last < size))
        b.require(inside, "this section reaches outside its array", "INDEX")
    dims = [(count, step * element) for count, step in zip(counts, array.strides, strict=True)]
    return array.address(b, firsts), b(element), dims


def _of_pointer(
    b: Builder, variable: SSAValue, type: Attribute, bounds: list[acc.DataBoundsOp]
) -> _Elements:
    """Rows are as long as an array type says, else as a stride says, else as the section."""
    lengths: list[int] = []
    while isinstance(type, llvm.LLVMArrayType) and len(lengths) < len(bounds):
        lengths.insert(0, type.size.data)
        type = type.type
    element = b.cast(bounds[0].stride or 1, INDEX) if is_pointer(type) else b(size_of(b, type))
    start, step = b(variable), element
    dims: list[tuple[Value, Value]] = []
    for axis, each in enumerate(bounds):
        span = span_of(b, each.result)
        if each.stride is not None:
            given = b.cast(each.stride, INDEX)
            step = given if each.stride_in_bytes else b.max(step, given * element)
        start = b.advance(start, span.first * step)
        dims.insert(0, (span.count, step))
        step *= lengths[axis] if axis < len(lengths) else span.last + 1
    return start, element, dims
