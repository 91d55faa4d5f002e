"""The memory accesses of device code, with subscripts as polynomials in the loops' counters.

Arithmetic on subscripts of 32 bits or more is taken not to wrap, and a subscript to stay inside
its dimension. A scalar in memory stands for the value that was last stored in it.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from xdsl.dialects import cf, llvm, memref, scf
from xdsl.dialects.builtin import DYNAMIC_INDEX, DenseArrayBase, IntegerType, StridedLayoutAttr
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.effects import is_pure, own_accesses
from pragmacc.analysis.polynomial import Polynomial, Symbol
from pragmacc.analysis.slots import Choice
from pragmacc.analysis.variables import (
    is_load,
    is_store,
    private_copies,
    scalar_type,
    unmapped,
    value_type,
    variable_of,
)
from pragmacc.dialects import acc
from pragmacc.ir.editing import all_ops, defined_in
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import (
    as_memref,
    bit_width,
    is_integer,
    is_memref,
    is_pointer,
    layout_of,
    round_up,
    shape_of,
)
from pragmacc.ir.values import defining_op, integer_of

_ARITHMETIC = {
    **dict.fromkeys(("arith.addi", "llvm.add"), Polynomial.__add__),
    **dict.fromkeys(("arith.subi", "llvm.sub"), Polynomial.__sub__),
    **dict.fromkeys(("arith.muli", "llvm.mul"), Polynomial.__mul__),
}
_SIGNED_CASTS = {"arith.index_cast", "arith.extsi", "arith.trunci", "llvm.sext", "llvm.trunc"}
_UNSIGNED_CASTS = {"arith.extui", "arith.index_castui", "llvm.zext"}
_SAME_ELEMENTS = {"memref.cast", "memref.assume_alignment", "memref.memory_space_cast"}
_MOST_SYMBOLS = 24
"""A polynomial that mentions symbols more often becomes a symbol itself."""
_HOST_STEPS = 6
"""How far into the host's code values are taken apart."""


@dataclass(frozen=True)
class Counter:
    """The variable of a counted loop. Its bounds are inclusive, and None if they are not known."""

    symbol: Symbol
    bounds: tuple[Polynomial, Polynomial] | None
    stride: int
    """Its values are multiples of this apart."""


@dataclass(frozen=True)
class Place:
    """Where an access goes: subscripts of a memref, or one offset in bytes from a pointer."""

    base: Symbol
    subscripts: tuple[Polynomial, ...] | None
    """None if it may be anywhere in the base."""
    size: int = 1
    rows: tuple[tuple[int, Polynomial], ...] = ()
    """The offset again, as a part for each dimension of an array, with the bytes that it spans."""


@dataclass(frozen=True)
class IndexedAccess:
    op: Operation
    writes: bool
    place: Place | None
    """None if it may be any memory."""
    counters: tuple[Counter, ...]
    """Of the loops around it, outermost first."""


class Indices:
    """For one compute construct or routine."""

    def __init__(self, scope: Operation) -> None:
        self.scope = scope
        self.counters: dict[Operation, list[Counter]] = {}
        self._accesses: list[IndexedAccess] = []
        self._spans: dict[Operation, slice] = {}
        self._numbers = count()
        self._values: dict[SSAValue, Polynomial] = {}
        self._by_form: dict[Hashable, Polynomial] = {}
        self._stored: dict[SSAValue, Polynomial] = {}
        self._changing: list[set[SSAValue]] = [_changed_by(scope)]
        """The variables that the scope writes, then those of each loop around the current op."""
        self._walk(scope, ())

    def accesses(self, op: Operation) -> list[IndexedAccess]:
        """Those inside an op that has regions."""
        return self._accesses[self._spans[op]]

    # The walk

    def _walk(self, owner: Operation, counters: tuple[Counter, ...]) -> None:
        start, changed = len(self._accesses), _changed_by(owner)
        blocks = [block for region in owner.regions for block in region.blocks]
        is_graph = len(blocks) > len(owner.regions)
        repeats = is_graph or not (owner is self.scope or isinstance(owner, Choice))
        entry = self._stored
        kept = {x: value for x, value in entry.items() if x not in changed}
        if repeats:
            entry = kept
            self._changing.append(changed)
            counters += tuple(self.counters.setdefault(owner, list(self._counters_of(owner))))
        for block in blocks:
            self._stored = dict(entry)
            for argument in block.args:
                if argument not in self._values:
                    self._values[argument] = self._symbol(argument, self._depth)
            for op in block.ops:
                self._visit(op, counters)
        del self._changing[len(self._changing) - repeats :]
        self._stored = kept
        self._spans[owner] = slice(start, len(self._accesses))

    @property
    def _depth(self) -> int:
        return len(self._changing) - 1

    def _visit(self, op: Operation, counters: tuple[Counter, ...]) -> None:
        if not _is_inert(op):
            for access in own_accesses(op):
                place = self._place(op, access.reference) if access.reference else None
                self._accesses.append(IndexedAccess(op, access.writes, place, counters))
        for clause in private_copies(op) if isinstance(op, acc.LoopOp) else ():
            if not isinstance(clause, acc.PrivateOp):
                place, writes = (
                    Place(self._base(clause.var), None),
                    isinstance(clause, acc.ReductionOp),
                )
                self._accesses.append(IndexedAccess(op, writes, place, counters))
        if op.regions:
            self._walk(op, counters)
        for variable in _own_changes(op):
            self._stored.pop(variable, None)
        if is_store(op) and (variable := _whole_scalar(op, 1)):
            self._stored[variable] = self.polynomial(op.operands[0])
        if is_load(op) and (variable := _whole_scalar(op, 0)):
            self._values[op.results[0]] = self._load(variable, op.results[0])
        else:
            for result in op.results:
                self._values[result] = self._compute(result, self._depth, _HOST_STEPS)

    def _load(self, variable: SSAValue, result: SSAValue) -> Polynomial:
        depth = self.polynomial(variable).depth
        if variable not in self._changing[0] and not depth:
            return self._by_form.setdefault(variable, self._symbol(result, 0))
        depths = [index for index, changed in enumerate(self._changing) if variable in changed]
        return self._stored.setdefault(variable, self._symbol(result, max([depth, *depths])))

    def _counters_of(self, loop: Operation) -> Iterator[Counter]:
        if isinstance(loop, scf.ForOp):
            controls = [(loop.lb, loop.ub, loop.step, False)]
        elif isinstance(loop, acc.LoopOp):
            controls = zip(loop.lowerbound, loop.upperbound, loop.step, loop.inclusive, strict=True)
        else:
            return
        for index, (start, end, step, inclusive) in enumerate(controls):
            variable = loop.regions[0].blocks[0].args[index]
            self._values[variable] = self._symbol(variable, self._depth)
            first, last = self.polynomial(start), self.polynomial(end)
            stride, bounds = self.polynomial(step).constant, None
            if loop.get_attr_or_prop("unsignedCmp") is None:
                if isinstance(loop, scf.ForOp) or (stride or 0) > 0:
                    bounds = first, last - int(not inclusive)
                elif stride:
                    bounds = last + int(not inclusive), first
            yield Counter(self._values[variable].symbols[0], bounds, abs(stride or 1))

    # Values

    def polynomial(self, value: SSAValue, steps: int = _HOST_STEPS) -> Polynomial:
        """Any value has one: all but integer arithmetic is a single symbol."""
        value = unmapped(value)
        if value not in self._values:
            # A block of a graph may stand before the one that defines the value.
            inside = defined_in(value, self.scope)
            self._values[value] = (
                self._symbol(value, 1 << 16) if inside else self._compute(value, 0, steps)
            )
        return self._values[value]

    def _symbol(self, value: SSAValue, depth: int) -> Polynomial:
        return Polynomial.of(Symbol(next(self._numbers), value, depth))

    def _compute(self, value: SSAValue, depth: int, steps: int) -> Polynomial:
        if is_integer(value.type) and (known := integer_of(value)) is not None:
            return Polynomial.of(known)
        op = defining_op(value)
        if op is None or op.regions or not steps or not is_pure(op):
            return self._symbol(value, depth)
        operands = [self.polynomial(each, steps - 1) for each in op.operands]
        if all(is_integer(x.type) and bit_width(x.type) >= 32 for x in (value, *op.operands)):
            result = _arithmetic(op.name, operands)
            if result is not None and sum(map(len, result.terms)) <= _MOST_SYMBOLS:
                return result
        types = (value.type, *op.operand_types, op.results.index(value))
        form = (op.name, types, *op.properties.items(), *op.attributes.items(), *operands)
        depth = max((each.depth for each in operands), default=0)
        return self._by_form.setdefault(form, self._symbol(value, depth))

    # Addresses

    def _place(self, op: Operation, reference: SSAValue) -> Place:
        if isinstance(op, memref.LoadOp | memref.StoreOp):
            return self._element(reference, [self.polynomial(each) for each in op.indices])
        if is_memref(reference.type) and not reference.type.get_num_dims():
            return self._element(reference, [])
        if is_pointer(reference.type):
            is_plain = isinstance(op, llvm.LoadOp | llvm.StoreOp)
            return self._bytes(reference, layout_of(value_type(op)) if is_plain else None)
        return Place(self._base(reference), None)

    def _base(self, reference: SSAValue) -> Symbol:
        return self.polynomial(reference).symbols[0]

    def _element(self, reference: SSAValue, subscripts: list[Polynomial]) -> Place:
        while (op := defining_op(reference := unmapped(reference))) is not None:
            if isinstance(op, memref.SubviewOp) and (whole := self._in_source(op, subscripts)):
                subscripts = whole
            elif op.name not in _SAME_ELEMENTS or not is_memref(op.operands[0].type):
                break
            reference = op.operands[0]
        overlaps = _overlaps_itself(reference.type)
        return Place(self._base(reference), None if overlaps else tuple(subscripts))

    def _in_source(self, view: memref.SubviewOp, subscripts: list[Polynomial]) -> list[Polynomial]:
        """Dimensions of one element may have been dropped, but their subscript is zero anyway."""
        shape = shape_of(as_memref(view.result.type))
        moving = [each for each, extent in zip(subscripts, shape, strict=True) if extent != 1]
        sizes = view.static_sizes.get_values()
        if len(moving) != sum(size != 1 for size in sizes):
            return []
        offsets = self._mixed(view.static_offsets, view.offsets, DYNAMIC_INDEX)
        strides = self._mixed(view.static_strides, view.strides, DYNAMIC_INDEX)
        return [
            offset if size == 1 else offset + stride * moving.pop(0)
            for offset, size, stride in zip(offsets, sizes, strides, strict=True)
        ]

    def _mixed(
        self, static: DenseArrayBase[IntegerType], dynamic: Sequence[SSAValue], mark: int
    ) -> list[Polynomial]:
        values = iter(dynamic)
        return [
            self.polynomial(next(values)) if each == mark else Polynomial.of(each)
            for each in static.get_values()
        ]

    def _bytes(self, pointer: SSAValue, layout: tuple[int, int] | None) -> Place:
        offset, part = Polynomial(), Polynomial()
        rows: list[tuple[int, Polynomial]] = []
        while isinstance(op := (base := self._base(pointer)).value.owner, llvm.GEPOp):
            indices = self._mixed(op.rawConstantIndices, op.ssa_indices, llvm.GEP_USE_SSA_VAL)
            if (step := _offset_in(op.elem_type, indices)) is None:
                break
            offset, part, pointer = offset + step, part + step, op.ptr
            if span := Mark.IN_ROW.text(op):
                rows.append((int(span), part))
                part = Polynomial()
        rows.append((0, part))
        # Rows are apart only if whatever chooses among them steps by whole ones.
        is_whole = all(
            factor % span == 0
            for (span, _), (_, x) in pairwise(rows)
            for factor in x.terms.values()
        )
        if layout is None:
            return Place(base, None)
        return Place(base, (offset,), layout[0], tuple(rows) if rows[1:] and is_whole else ())


def _arithmetic(name: str, operands: list[Polynomial]) -> Polynomial | None:
    if name in _ARITHMETIC:
        return _ARITHMETIC[name](*operands)
    if name in _SIGNED_CASTS or (name in _UNSIGNED_CASTS and operands[0].depth):
        return operands[0]
    if name in ("arith.shli", "llvm.shl") and 0 < (bits := operands[1].constant or 0) < 16:
        return operands[0] * (1 << bits)
    return None


def _offset_in(type: Attribute, indices: list[Polynomial]) -> Polynomial | None:
    """The bytes that `llvm.getelementptr` adds."""
    offset = Polynomial()
    for position, index in enumerate(indices):
        if position and isinstance(type, llvm.LLVMStructType):
            if layout_of(type) is None or (field := index.constant) is None:
                return None
            start = size = 0
            for member in type.types.data[: field + 1]:
                member_size, alignment = layout_of(member) or (0, 1)
                start, size, type = round_up(start + size, alignment), member_size, member
            offset += start
            continue
        if position:
            if not isinstance(type, llvm.LLVMArrayType):
                return None
            type = type.type
        if (layout := layout_of(type)) is None:
            return None
        offset += index * layout[0]
    return offset


def _overlaps_itself(type: Attribute) -> bool:
    """Whether the type says that two subscripts may name one element, as a broadcast does."""
    if not is_memref(type) or not isinstance(type.layout, StridedLayoutAttr):
        return False
    dimensions = zip(type.layout.get_strides(), shape_of(type), strict=True)
    span = 1
    for stride, extent in sorted(
        (abs(x), n or 2) for x, n in dimensions if x is not None and n != 1
    ):
        if stride < span:
            return True
        span += stride * (extent - 1)
    return False


def _is_inert(op: Operation) -> bool:
    """Clauses and loops only stand for the ops inside them, and a failed assertion ends it all."""
    return isinstance(op, acc.DataEntryOp | acc.LoopOp | cf.AssertOp)


def _whole_scalar(op: Operation, index: int) -> SSAValue | None:
    variable = unmapped(op.operands[index])
    return variable if scalar_type(variable) == value_type(op) else None


def _own_changes(op: Operation) -> list[SSAValue]:
    if isinstance(op, acc.LoopOp):
        return [variable_of(entry.var) for entry in acc.REDUCTION.entry_ops(op)]
    if _is_inert(op) or not any(access.writes for access in own_accesses(op)):
        return []
    return [variable_of(each) for each in op.operands]


def _changed_by(root: Operation) -> set[SSAValue]:
    return {variable for op in all_ops(root) for variable in _own_changes(op)}
