"""What each kind of memref view does to the offset, sizes and strides."""

from collections.abc import Callable
from dataclasses import replace

from xdsl.dialects import memref
from xdsl.dialects.builtin import DYNAMIC_INDEX, ArrayAttr
from xdsl.ir import Attribute, Operation
from xdsl.utils.hints import isa

from pragmacc.dialects import extra
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import Descriptor, dense_strides, extents
from pragmacc.ir.types import as_memref


def _mixed(b: Builder, op: Operation, name: str) -> list[Value]:
    """A list of which some members are constants in `static_<name>`, and the rest operands."""
    given = iter(getattr(op, name))
    listed = attributes.numbers(op, f"static_{name}")
    return [b(next(given) if each == DYNAMIC_INDEX else each) for each in listed]


def _groups(op: Operation) -> list[list[int]]:
    groups = op.properties["reassociation"]
    assert isa(groups, ArrayAttr[Attribute])
    return [attributes.numbers_in(group) for group in groups]


def _subview(b: Builder, op: Operation, source: Descriptor) -> Descriptor:
    offset = source.offset
    for start, stride in zip(_mixed(b, op, "offsets"), source.strides, strict=True):
        offset += start * stride
    sizes, steps = _mixed(b, op, "sizes"), _mixed(b, op, "strides")
    # A dimension of one element that the result type lacks is dropped.
    shape = as_memref(op.results[0].type).get_shape()
    kept: list[int] = []
    for axis, size in enumerate(attributes.numbers(op, "static_sizes")):
        if len(kept) < len(shape) and size == shape[len(kept)]:
            kept.append(axis)
    strides = [steps[axis] * source.strides[axis] for axis in kept]
    return replace(source, offset=offset, sizes=[sizes[axis] for axis in kept], strides=strides)


def _reinterpret(b: Builder, op: Operation, source: Descriptor) -> Descriptor:
    (offset,) = _mixed(b, op, "offsets")
    sizes, strides = _mixed(b, op, "sizes"), _mixed(b, op, "strides")
    return replace(source, offset=offset, sizes=sizes, strides=strides)


def _view(b: Builder, op: Operation, source: Descriptor) -> Descriptor:
    assert isinstance(op, memref.ViewOp)
    type = as_memref(op.result.type)
    start = source.address(b, [op.byte_shift])
    return Descriptor.dense(b, type.element_type, start, extents(b, type, op.sizes))


def _collapse(b: Builder, op: Operation, source: Descriptor) -> Descriptor:
    """A group steps as its last dimension that has more than one element."""
    sizes: list[Value] = []
    strides: list[Value] = []
    for group in _groups(op):
        sizes.append(b.product(source.sizes[axis] for axis in group))
        strides.append(source.strides[group[0]])
        for axis in group[1:]:
            strides[-1] = b.select(source.sizes[axis] > 1, source.strides[axis], strides[-1])
    return replace(source, sizes=sizes, strides=strides)


def _expand(b: Builder, op: Operation, source: Descriptor) -> Descriptor:
    sizes = _mixed(b, op, "output_shape")
    strides = [b(1)] * len(sizes)
    for group, stride in zip(_groups(op), source.strides, strict=True):
        within = dense_strides(b, [sizes[axis] for axis in group])
        for axis, step in zip(group, within, strict=True):
            strides[axis] = step * stride
    return replace(source, sizes=sizes, strides=strides)


def _transpose(b: Builder, op: Operation, source: Descriptor) -> Descriptor:
    assert isinstance(op, extra.TransposeOp)
    sizes, strides = ([each[axis] for axis in op.order] for each in (source.sizes, source.strides))
    return replace(source, sizes=sizes, strides=strides)


RULES: dict[str, Callable[[Builder, Operation, Descriptor], Descriptor]] = {
    "memref.subview": _subview,
    "memref.reinterpret_cast": _reinterpret,
    "memref.view": _view,
    "memref.collapse_shape": _collapse,
    "memref.expand_shape": _expand,
    "memref.transpose": _transpose,
}
