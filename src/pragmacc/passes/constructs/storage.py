"""What a variable's reference points at: its shape, its elements, and how to make another.

A dialect with references of its own joins by a subclass of `Storage` and a line in `storage_of`.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import MemRefType, NoneAttr, StridedLayoutAttr, i64
from xdsl.ir import Attribute, SSAValue

from pragmacc.analysis.variables import referent_type
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import arrangement
from pragmacc.ir.types import INDEX, is_memref, is_pointer, layout_of, memref_of, shape_of


@dataclass(frozen=True)
class Span:
    """The part of one dimension that a clause names, counted from zero."""

    first: Value
    last: Value

    @property
    def count(self) -> Value:
        """An empty section has none, however its bounds cross."""
        return self.first.builder.max(self.last - self.first + 1, 0)


def span_of(b: Builder, bounds: SSAValue) -> Span:
    """An upper bound counts for more than an extent, which flang gives for the whole array."""
    op = bounds.owner
    if not isinstance(op, acc.DataBoundsOp):
        return Span(b.emit(acc.GetLowerboundOp(bounds)), b.emit(acc.GetUpperboundOp(bounds)))
    first = b.cast(op.lowerbound or 0, INDEX)
    if op.upperbound:
        return Span(first, b.cast(op.upperbound, INDEX))
    assert op.extent is not None
    return Span(first, first + b.cast(op.extent, INDEX) - 1)


@dataclass(frozen=True)
class Storage(ABC):
    """A scalar or an array. Sections and indices list the outermost dimension first."""

    element: Attribute
    extents: tuple[int | None, ...]

    @property
    def rank(self) -> int:
        return len(self.extents)

    def section(self, b: Builder, variable: SSAValue, given: Sequence[Span]) -> list[Span]:
        """Outer dimensions that have no bounds are whole."""
        missing = self.rank - len(given)
        return [*self.whole(b, variable)[:missing], *given] if missing else list(given)

    @abstractmethod
    def whole(self, b: Builder, variable: SSAValue) -> list[Span]:
        """The section that covers the variable."""

    @abstractmethod
    def allocate(self, b: Builder, variable: SSAValue, section: Sequence[Span]) -> Value:
        """New memory in which the section has the indices that it has in `variable`."""

    @abstractmethod
    def load(self, b: Builder, variable: SSAValue, indices: Sequence[Value]) -> Value: ...

    @abstractmethod
    def store(
        self, b: Builder, value: Value, variable: SSAValue, indices: Sequence[Value]
    ) -> None: ...


@dataclass(frozen=True)
class MemRefStorage(Storage):
    type: MemRefType

    def whole(self, b: Builder, variable: SSAValue) -> list[Span]:
        return [Span(b(0), extent - 1) for extent in b.shape(variable)]

    def allocate(self, b: Builder, variable: SSAValue, section: Sequence[Span]) -> Value:
        """A memref's type fixes where index zero is, so a section gets the whole shape."""
        shape, layout = b.shape(variable), self.type.layout
        dynamic = [n for n, fixed in zip(shape, self.extents, strict=True) if fixed is None]
        if not isinstance(layout, StridedLayoutAttr):
            return b.alloca(self.type, dynamic)
        array, size = arrangement(b, self.type, 0, dynamic)
        flat = memref_of(self.element, [size.known])
        flat = MemRefType(self.element, flat.shape, NoneAttr(), self.type.memory_space)

        def mixed(values: Sequence[Value], fixed: Sequence[int | None]) -> list[int | SSAValue]:
            return [x.ssa if n is None else n for x, n in zip(values, fixed, strict=True)]

        return b.emit(
            memref.ReinterpretCastOp.from_dynamic(
                b.alloca(flat, [size] if size.known is None else []).ssa,
                mixed([array.offset], [layout.get_offset()]),
                mixed(array.sizes, self.extents),
                mixed(array.strides, layout.get_strides()),
                self.type,
            )
        )

    def load(self, b: Builder, variable: SSAValue, indices: Sequence[Value]) -> Value:
        return b.load(variable, *indices)

    def store(self, b: Builder, value: Value, variable: SSAValue, indices: Sequence[Value]) -> None:
        b.store(value, variable, *indices)


@dataclass(frozen=True)
class PointerStorage(Storage):
    """What an `!llvm.ptr` points at. Only the first extent may be open, and then needs bounds."""

    pointee: Attribute

    def whole(self, b: Builder, variable: SSAValue) -> list[Span]:
        return [Span(b(0), b((extent or 0) - 1)) for extent in self.extents]

    def allocate(self, b: Builder, variable: SSAValue, section: Sequence[Span]) -> Value:
        rows = section[0] if None in self.extents else Span(b(0), b(0))
        count = b.cast(rows.count, i64)
        start = b.emit(
            llvm.AllocaOp(count.ssa, self.pointee, (layout_of(self.pointee) or (0, 8))[1])
        )
        return b.advance(start, -rows.first, self.pointee)

    def _address(self, b: Builder, variable: SSAValue, indices: Sequence[Value]) -> Value:
        offset = b(0)
        for axis, index in enumerate(indices):
            offset += index * math.prod(extent or 0 for extent in self.extents[axis + 1 :])
        return b.advance(variable, offset, self.element)

    def load(self, b: Builder, variable: SSAValue, indices: Sequence[Value]) -> Value:
        return b.load(self._address(b, variable, indices), type=self.element)

    def store(self, b: Builder, value: Value, variable: SSAValue, indices: Sequence[Value]) -> None:
        b.store(value, self._address(b, variable, indices))


def storage_of(type: Attribute, pointee: Attribute | None, bounds: int = 0) -> Storage | None:
    """For a reference of this type in a clause with that many bounds; None if they do not say.

    `pointee` is what a pointer points at, as a clause's `varType` gives it.
    """
    if is_memref(type) and bounds <= type.get_num_dims():
        return MemRefStorage(type.element_type, tuple(shape_of(type)), type)
    if is_pointer(type) and pointee is not None:
        element, extents = pointee, list[int | None]()
        while isinstance(element, llvm.LLVMArrayType):
            extents.append(element.size.data)
            element = element.type
        if bounds == len(extents) + 1:
            extents.insert(0, None)
        if bounds in (0, len(extents)):
            return PointerStorage(element, tuple(extents), pointee)
    return None


def pointee_of(clause: acc.DataEntryOp) -> Attribute | None:
    """A `varType` that only repeats the pointer's type says nothing; its origin may."""
    if clause.var_type != clause.var.type:
        return clause.var_type
    owner = clause.var.owner
    if isinstance(owner, acc.DataEntryOp):
        return pointee_of(owner)
    return owner.elem_type if isinstance(owner, llvm.AllocaOp) else referent_type(clause.var)


def clause_storage(clause: acc.DataEntryOp) -> Storage | None:
    return storage_of(clause.var.type, pointee_of(clause), len(clause.bounds))
