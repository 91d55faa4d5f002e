"""The values of a loop's body while it is rebuilt for several lanes."""

from collections import ChainMap
from collections.abc import Generator, Sequence
from contextlib import contextmanager

from xdsl.dialects import arith, llvm, vector
from xdsl.dialects.builtin import VectorType, i1, i32
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.effects import is_division
from pragmacc.analysis.lanes import Lanes, address_terms
from pragmacc.dialects import extra
from pragmacc.ir.builder import Builder, Fold, Operand, Value
from pragmacc.ir.types import INDEX, is_vector
from pragmacc.ir.values import defining_op
from pragmacc.passes.simd.costs import Machine


class Wide:
    """A uniform or strided value has a scalar: the first lane's. Any value can have a vector,
    which is built where it is first needed, since most addresses never need one."""

    def __init__(self, b: Builder, lanes: Lanes, width: int, machine: Machine) -> None:
        self.b, self.lanes, self.width, self.machine = b, lanes, width, machine
        self.scalars: dict[SSAValue, SSAValue] = {}
        self.vectors = ChainMap[SSAValue, SSAValue]()
        self.mask: Value | None = None
        """The lanes that run, or None for all. At least one runs, except in a short branch."""
        self.iterations: Value | None = None
        """The mask of the whole body. A lane outside it has no iteration at all."""

    def type(self, element: Attribute) -> VectorType:
        return VectorType(element, [self.width])

    def splat(self, value: Operand, element: Attribute = INDEX) -> Value:
        scalar = self.b(value, element)
        return self.b.emit(vector.BroadcastOp(scalar.ssa, self.type(scalar.type)))

    def lane_numbers(self, element: Attribute = INDEX) -> Value:
        return self.b.cast(self.b.emit(extra.StepOp(self.width)), self.type(element))

    def scalar(self, value: SSAValue) -> SSAValue:
        return self.scalars.get(value, value)

    def vector(self, value: SSAValue) -> Value:
        if value not in self.vectors:
            stride, op = self.lanes.stride(value), defining_op(value)
            if stride == 0:
                self.vectors[value] = self.splat(self.scalar(value)).ssa
            elif op is None:
                assert stride is not None
                steps = self.lane_numbers(value.type) * stride
                self.vectors[value] = (steps + self.scalar(value)).ssa
            else:
                self.elementwise(op)
        return self.b(self.vectors[value])

    def elementwise(self, op: Operation) -> None:
        """Idle lanes hold anything, so nothing in them may trap or be assumed not to overflow."""
        operands = [self.vector(value) for value in op.operands]
        if is_division(op) and self.mask is not None and not self.lanes.is_uniform(op.operands[1]):
            operands[1] = self.b.select(self.mask, operands[1], 1)
        wide = op.create(
            operands=self.b.ssa(operands),
            result_types=[self.type(type) for type in op.result_types],
            properties={k: v for k, v in op.properties.items() if k != "overflowFlags"},
        )
        wide.location = op.location
        self.vectors.update(zip(op.results, self.b.place(wide).results, strict=True))

    def like(self, pattern: SSAValue, value: SSAValue) -> SSAValue:
        """`value`, as a scalar if `pattern` is uniform and else as a vector."""
        return self.scalar(value) if self.lanes.is_uniform(pattern) else self.vector(value).ssa

    def type_for(self, value: SSAValue) -> Attribute:
        return value.type if self.lanes.is_uniform(value) else self.type(value.type)

    def bind(self, old: Sequence[SSAValue], new: Sequence[Operand]) -> None:
        for before, after in zip(old, self.b.ssa(new), strict=True):
            (self.scalars if self.lanes.is_uniform(before) else self.vectors)[before] = after

    @contextmanager
    def scope(self, mask: Value | None) -> Generator[None]:
        """For a nested region, whose values cannot be used after it."""
        outer = self.vectors, self.mask
        self.vectors, self.mask = self.vectors.new_child(), mask
        yield
        self.vectors, self.mask = outer

    def running_and(self, condition: Value) -> Value:
        """A choice, since `and` would let through an idle lane's poison."""
        return condition if self.mask is None else self.b.select(self.mask, condition, False)

    def first_lanes(self, count: Value) -> Value:
        narrow = self.b.cast(self.b.min(count, self.width), i32)
        return self.lane_numbers(i32) < narrow

    def reduce(self, kind: str, values: Value, *, has_nans: bool = True) -> Value:
        assert is_vector(values.type)
        flags = [FastMathFlag.REASSOC] if has_nans else [FastMathFlag.REASSOC, FastMathFlag.NO_NANS]
        properties = {
            "kind": vector.CombiningKindAttr(vector.CombiningKindFlag(kind)),
            "fastmath": arith.FastMathFlagsAttr(flags),
        }
        types = [values.type.element_type]
        return self.b.emit(
            vector.ReductionOp.create(
                operands=[values.ssa], result_types=types, properties=properties
            )
        )

    @contextmanager
    def each_lane(self, start: Sequence[Value]) -> Generator[tuple[Value, Fold]]:
        """A loop over the lanes that run. Gives the lane's number, and the values it carries."""
        b = self.b
        with b.fold(0, self.width, 1, start) as lanes:
            mask, number = self.mask, lanes.index
            runs = True if mask is None else b.emit(vector.ExtractOp(mask.ssa, [number.ssa], i1))
            branch = b.branch(runs, [each.type for each in start])
            with branch.arm(False):
                branch.give(*lanes.values)
            with branch.arm(True), self.scope(mask):
                yield number, lanes
                branch.give(*lanes.values)
            lanes.values = branch.results

    def any(self, mask: Value) -> Value:
        return self.reduce("or", mask)

    def lane(self, value: SSAValue, number: Value) -> SSAValue:
        """One lane's value, or its address."""
        b = self.b
        if self.lanes.is_uniform(value):
            return self.scalar(value)
        if isinstance(value.type, llvm.LLVMPointerType):
            base, offsets = self.addresses(value, 1)
            return b.advance(base, b.emit(vector.ExtractOp(offsets.ssa, [number.ssa], INDEX))).ssa
        return b.emit(vector.ExtractOp(self.vector(value).ssa, [number.ssa], value.type)).ssa

    def addresses(self, pointer: SSAValue, size: int) -> tuple[Value, Value]:
        """One address, and how many elements of this size each lane's lies beyond it."""
        b, op = self.b, pointer.owner
        if self.lanes.is_uniform(pointer):
            return b(self.scalar(pointer)), self.splat(0)
        if not isinstance(op, llvm.GEPOp):
            return b(self.scalar(pointer)), self.lane_numbers() * (
                self.lanes.private[pointer] // size
            )
        base, offsets = self.addresses(op.ptr, size)
        spread = self.width if pointer in self.lanes.private else 1
        for index, bytes in address_terms(op):
            if isinstance(index, int) or self.lanes.is_uniform(index):
                count = index if isinstance(index, int) else self.scalar(index)
                base = b.advance(base, b.cast(count, INDEX) * (bytes * spread))
            else:
                offsets += b.cast(self.vector(index), self.type(INDEX)) * (bytes * spread // size)
        return base, offsets
