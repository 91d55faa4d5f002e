"""Builds IR with Python's operators and `with` blocks.

    b = Builder.before(op)
    with b.loop(0, n) as i, b.when(i % 2 < 1):
        b.store(b.load(x, i) * 2.0, y, i)

Integers are signed. Python's numbers take the type of the value that they meet, or else `index`.
A scalar that meets a vector is broadcast.
Arithmetic on integer constants is folded, and a constant becomes an op only where it is used.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from xdsl.dialects import arith, cf, complex, llvm, memref, scf, vector
from xdsl.dialects.builtin import (
    ArrayAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    LocationAttr,
    MemRefType,
    f64,
    i1,
    i8,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from pragmacc.diagnostics import Position
from pragmacc.dialects.locations import position_in, position_of
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import (
    F80,
    INDEX,
    as_memref,
    bit_width,
    is_complex,
    is_float,
    is_integer,
    is_memref,
    is_vector,
    lane_type,
    shape_of,
    with_lanes_of,
)
from pragmacc.ir.values import integer_of, wrap

OpT = TypeVar("OpT", bound=Operation)


_integer_attribute = lru_cache(1024)(IntegerAttr)


def _integer(number: int, type: Any) -> arith.ConstantOp:
    """A third of all ops are these, so they skip the checks of xDSL's constructor."""
    properties = {"value": _integer_attribute(number, type)}
    return arith.ConstantOp.create(result_types=[type], properties=properties)


@dataclass(frozen=True, eq=False)
class Value:
    """An SSA value or an integer constant, with operators that build ops."""

    builder: Builder
    type: Attribute
    known: int | None
    """The value, if it is an integer constant."""
    _ssa: SSAValue | None = None

    @property
    def ssa(self) -> SSAValue:
        if self._ssa is not None:
            return self._ssa
        assert self.known is not None and is_integer(self.type)
        return self.builder.insert(_integer(self.known, self.type)).result

    def __add__(self, other: Operand) -> Value:
        return self.builder.apply("+", self, other)

    def __radd__(self, other: Operand) -> Value:
        return self.builder.apply("+", other, self)

    def __sub__(self, other: Operand) -> Value:
        return self.builder.apply("-", self, other)

    def __rsub__(self, other: Operand) -> Value:
        return self.builder.apply("-", other, self)

    def __mul__(self, other: Operand) -> Value:
        return self.builder.apply("*", self, other)

    def __rmul__(self, other: Operand) -> Value:
        return self.builder.apply("*", other, self)

    def __truediv__(self, other: Operand) -> Value:
        """Integers divide as in C, towards zero."""
        return self.builder.apply("/", self, other)

    def __mod__(self, other: Operand) -> Value:
        """The remainder of `/`, as in C."""
        return self.builder.apply("%", self, other)

    def __and__(self, other: Operand) -> Value:
        return self.builder.apply("&", self, other)

    def __or__(self, other: Operand) -> Value:
        return self.builder.apply("|", self, other)

    def __xor__(self, other: Operand) -> Value:
        return self.builder.apply("^", self, other)

    def __lshift__(self, other: Operand) -> Value:
        return self.builder.apply("<<", self, other)

    def __rshift__(self, other: Operand) -> Value:
        return self.builder.apply(">>", self, other)

    def __neg__(self) -> Value:
        return (
            self.builder.emit(arith.NegfOp(self.ssa))
            if is_float(lane_type(self.type))
            else 0 - self
        )

    def __invert__(self) -> Value:
        return self ^ -1

    def __lt__(self, other: Operand) -> Value:
        return self.builder.compare("<", self, other)

    def __le__(self, other: Operand) -> Value:
        return self.builder.compare("<=", self, other)

    def __gt__(self, other: Operand) -> Value:
        return self.builder.compare(">", self, other)

    def __ge__(self, other: Operand) -> Value:
        return self.builder.compare(">=", self, other)

    def equals(self, other: Operand) -> Value:
        return self.builder.compare("==", self, other)

    def differs(self, other: Operand) -> Value:
        return self.builder.compare("!=", self, other)


Operand = Value | SSAValue | int | float
_Make = Callable[[SSAValue, SSAValue], Operation]


def _divide(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


@dataclass(frozen=True)
class _Operator:
    fold: Callable[[int, int], int]
    on_integers: _Make
    on_floats: _Make | None = None
    on_complex: _Make | None = None
    neutral: int | None = None
    """On integers, `x op neutral` is `x`."""
    absorbing: int | None = None
    """On integers, `x op absorbing` is `absorbing`."""
    commutes: bool = True


_OPERATORS = {
    "+": _Operator(operator.add, arith.AddiOp, arith.AddfOp, complex.AddOp, 0),
    "-": _Operator(operator.sub, arith.SubiOp, arith.SubfOp, complex.SubOp, 0, commutes=False),
    "*": _Operator(operator.mul, arith.MuliOp, arith.MulfOp, complex.MulOp, 1, 0),
    "/": _Operator(_divide, arith.DivSIOp, arith.DivfOp, complex.DivOp, 1, commutes=False),
    "%": _Operator(lambda x, y: x - _divide(x, y) * y, arith.RemSIOp, commutes=False),
    "&": _Operator(int.__and__, arith.AndIOp, neutral=-1, absorbing=0),
    "|": _Operator(int.__or__, arith.OrIOp, neutral=0, absorbing=-1),
    "^": _Operator(int.__xor__, arith.XOrIOp, neutral=0),
    "<<": _Operator(int.__lshift__, arith.ShLIOp, neutral=0, commutes=False),
    ">>": _Operator(int.__rshift__, arith.ShRSIOp, neutral=0, commutes=False),
    "min": _Operator(min, arith.MinSIOp, arith.MinnumfOp),
    "max": _Operator(max, arith.MaxSIOp, arith.MaxnumfOp),
}

_COMPARISONS: dict[str, tuple[Callable[[int, int], bool], str, str]] = {
    "<": (operator.lt, "slt", "olt"),
    "<=": (operator.le, "sle", "ole"),
    ">": (operator.gt, "sgt", "ogt"),
    ">=": (operator.ge, "sge", "oge"),
    "==": (operator.eq, "eq", "oeq"),
    "!=": (operator.ne, "ne", "une"),
}


@dataclass
class Fold:
    """A loop that carries values. Its body sets `values` for the next iteration."""

    index: Value
    values: list[Value]
    """Inside the loop, what this iteration starts from; after it, the results."""


@dataclass
class Branch:
    """An `scf.if` that gives values. Each arm ends by calling `give`."""

    builder: Builder
    op: scf.IfOp
    results: list[Value] = field(default_factory=list[Value])

    @contextmanager
    def arm(self, condition: bool) -> Generator[None]:
        with self.builder.inside(self.op.regions[0 if condition else 1].block):
            yield

    def give(self, *values: Operand) -> None:
        typed = map(self.builder, values, self.op.result_types)
        self.builder.insert(scf.YieldOp(*(value.ssa for value in typed)))


class Builder:
    """Inserts ops at one place, each with the location of the op that it comes from."""

    def __init__(self, block: Block, before: Operation | None, location: LocationAttr) -> None:
        self.block = block
        self.next_op = before
        self.location = location

    @staticmethod
    def before(op: Operation, origin: Operation | None = None) -> Builder:
        assert op.parent is not None
        return Builder(op.parent, op, (origin or op).location)

    @staticmethod
    def after(op: Operation, origin: Operation | None = None) -> Builder:
        assert op.parent is not None
        return Builder(op.parent, op.next_op, (origin or op).location)

    @staticmethod
    def at_start(block: Block, origin: Operation) -> Builder:
        return Builder(block, block.first_op, origin.location)

    @staticmethod
    def at_end(block: Block, origin: Operation) -> Builder:
        return Builder(block, None, origin.location)

    @property
    def position(self) -> Position | None:
        return position_in(self.location) or position_of(self.block.parent_op())

    # Ops and values

    def place(self, op: OpT) -> OpT:
        """Moves `op` here from wherever it is. It keeps its location."""
        if op is self.next_op:
            self.next_op = op.next_op
            return op
        if op.parent is not None:
            op.detach()
        if self.next_op is None:
            self.block.add_op(op)
        else:
            self.block.insert_op_before(op, self.next_op)
        return op

    def insert(self, op: OpT) -> OpT:
        op.location = self.location
        return self.place(op)

    def emit(self, op: Operation) -> Value:
        """Inserts an op that has one result."""
        return self(self.insert(op).results[0])

    def __call__(self, value: Operand, type: Attribute = INDEX) -> Value:
        """`value` with operators that build here. `type` is for Python's numbers."""
        if isinstance(value, Value):
            return Value(self, value.type, value.known, value._ssa)  # pyright: ignore[reportPrivateUsage]
        if isinstance(value, SSAValue):
            return Value(self, value.type, integer_of(value), value)
        if is_vector(type):
            return self.emit(vector.BroadcastOp(self(value, type.element_type).ssa, type))
        if is_integer(type):
            return Value(self, type, wrap(int(value), bit_width(type)))
        if type == F80:
            return self.cast(self(value, f64), type)
        if is_complex(type):
            part = type.element_type
            if part == F80:
                return self.emit(complex.CreateOp(self(value, part).ssa, self(0, part).ssa, type))
            assert is_float(part)
            parts = ArrayAttr([FloatAttr(value, part), FloatAttr(0.0, part)])
            return self.emit(complex.ConstantOp(parts, type))
        assert is_float(type), type
        return self.emit(arith.ConstantOp(FloatAttr(float(value), type)))

    def ssa(self, values: Iterable[Operand]) -> list[SSAValue]:
        return [self(value).ssa for value in values]

    def _pair(self, left: Operand, right: Operand) -> tuple[Value, Value]:
        typed = [each.type for each in (left, right) if isinstance(each, Value | SSAValue)]
        type = next(filter(is_vector, typed), typed[0] if typed else INDEX)
        return self._as(left, type), self._as(right, type)

    def _as(self, operand: Operand, type: Attribute) -> Value:
        value = self(operand, type)
        if is_vector(type) and not is_vector(value.type):
            return self.emit(vector.BroadcastOp(value.ssa, type))
        return value

    # Arithmetic

    def apply(self, name: str, left: Operand, right: Operand) -> Value:
        rule = _OPERATORS[name]
        x, y = self._pair(left, right)
        if not is_integer(lane_type(x.type)):
            make = rule.on_complex if is_complex(x.type) else rule.on_floats
            assert make is not None, (name, x.type)
            return self.emit(make(x.ssa, y.ssa))
        if x.known is not None and rule.commutes:
            x, y = y, x
        if y.known is not None:
            if y.known == rule.neutral:
                return x
            if y.known == rule.absorbing:
                return y
            if x.known is not None and (rule.commutes or name == "-" or y.known > 0):
                return self(rule.fold(x.known, y.known), x.type)
        return self.emit(rule.on_integers(x.ssa, y.ssa))

    def compare(self, name: str, left: Operand, right: Operand) -> Value:
        fold, on_integers, on_floats = _COMPARISONS[name]
        x, y = self._pair(left, right)
        if x.known is not None and y.known is not None:
            return self(fold(x.known, y.known), i1)
        return self.test(on_integers if is_integer(lane_type(x.type)) else on_floats, x, y)

    def test(self, predicate: str, left: Operand, right: Operand) -> Value:
        """A comparison by its name in `arith`, such as `ult`."""
        x, y = self._pair(left, right)
        kind, names = arith.CmpfOp, arith.CMPF_COMPARISON_OPERATIONS
        if is_integer(lane_type(x.type)):
            kind, names = arith.CmpiOp, arith.CMPI_COMPARISON_OPERATIONS
        properties = {"predicate": IntegerAttr(names.index(predicate), i64)}
        types = [with_lanes_of(x.type, i1)]
        return self.emit(
            kind.build(operands=[x.ssa, y.ssa], result_types=types, properties=properties)
        )

    def min(self, left: Operand, right: Operand) -> Value:
        """On floats, `min` and `max` skip a NaN."""
        return self.apply("min", left, right)

    def max(self, left: Operand, right: Operand) -> Value:
        return self.apply("max", left, right)

    def ceil_div(self, count: Operand, size: Operand) -> Value:
        """For a count that is not negative and a positive size."""
        x, y = self._pair(count, size)
        return (x + (y - 1)) / y

    def product(self, factors: Iterable[Operand]) -> Value:
        result = self(1)
        for factor in factors:
            result *= factor
        return result

    def select(self, condition: Operand, if_true: Operand, if_false: Operand) -> Value:
        test, (x, y) = self(condition, i1), self._pair(if_true, if_false)
        if test.known is not None:
            return x if test.known else y
        if is_vector(test.type):
            x, y = (self._as(each, with_lanes_of(test.type, lane_type(x.type))) for each in (x, y))
        return self.emit(arith.SelectOp(test.ssa, x.ssa, y.ssa))

    def cast(self, value: Operand, type: Attribute, *, unsigned: bool = False) -> Value:
        """Converts between integers, `index` and floats as C does. `i1` counts as unsigned."""
        x = self(value, type)
        if x.type == type:
            return x
        before, after = lane_type(x.type), lane_type(type)
        unsigned = unsigned or before == i1
        if x.known is not None:
            return self(x.known % (1 << bit_width(before)) if unsigned else x.known, type)
        if isinstance(before, IndexType) or isinstance(after, IndexType):
            if i64 not in (before, after) and (unsigned or is_float(before) or is_float(after)):
                whole = self.cast(x, with_lanes_of(type, i64), unsigned=unsigned)
                return self.cast(whole, type, unsigned=unsigned)
            kind = arith.IndexCastOp
        elif is_float(before) != is_float(after):
            to_float = arith.UIToFPOp if unsigned else arith.SIToFPOp
            to_integer = arith.FPToUIOp if unsigned else arith.FPToSIOp
            kind = to_float if is_float(after) else to_integer
        elif bit_width(after) < bit_width(before):
            kind = arith.TruncFOp if is_float(after) else arith.TruncIOp
        else:
            kind = arith.ExtFOp if is_float(after) else arith.ExtUIOp if unsigned else arith.ExtSIOp
        return self.emit(kind.build(operands=[x.ssa], result_types=[type]))

    # Memory

    def alloca(self, type: MemRefType, sizes: Sequence[Operand] = ()) -> Value:
        return self.emit(memref.AllocaOp.build(operands=[self.ssa(sizes), []], result_types=[type]))

    def load(self, source: Operand, *indices: Operand, type: Attribute | None = None) -> Value:
        """From a memref, or from a pointer to `type`."""
        reference = self(source).ssa
        if is_memref(reference.type):
            return self.emit(memref.LoadOp.get(reference, self.ssa(indices)))
        assert type is not None and not indices
        return self.emit(llvm.LoadOp(reference, type))

    def store(self, value: Operand, target: Operand, *indices: Operand) -> None:
        reference = self(target).ssa
        if is_memref(reference.type):
            element = self(value, reference.type.element_type).ssa
            self.insert(memref.StoreOp.get(element, reference, self.ssa(indices)))
        else:
            assert not indices
            self.insert(llvm.StoreOp(self(value, i64).ssa, reference))

    def advance(self, pointer: Operand, count: Operand, type: Attribute = i8) -> Value:
        """`pointer + count` for a pointer to `type`. The result may lie outside the allocation."""
        base, steps = self(pointer), self.cast(count, i64)
        if steps.known == 0:
            return base
        return self.emit(
            llvm.GEPOp(base.ssa, [llvm.GEP_USE_SSA_VAL], type, [steps.ssa], base.type)  # pyright: ignore[reportArgumentType]
        )

    def shape(self, array: Operand) -> list[Value]:
        source = self(array).ssa
        return [
            self.emit(memref.DimOp(source, self(axis).ssa)) if extent is None else self(extent)
            for axis, extent in enumerate(shape_of(as_memref(source.type)))
        ]

    # Control flow

    @contextmanager
    def inside(self, block: Block, before: Operation | None = None) -> Generator[None]:
        """Builds in another block for a while: before an op of it, or at its end."""
        outer = self.block, self.next_op
        self.block, self.next_op = block, before
        yield
        self.block, self.next_op = outer

    @contextmanager
    def fold(
        self, lower: Operand, upper: Operand, step: Operand, start: Sequence[Operand]
    ) -> Generator[Fold]:
        first, end = self._pair(lower, upper)
        values = self.ssa(start)
        body = Block(arg_types=[first.type, *(value.type for value in values)])
        op = self.insert(scf.ForOp(first.ssa, end.ssa, self(step, first.type).ssa, values, body))
        state = Fold(self(body.args[0]), [self(value) for value in body.args[1:]])
        with self.inside(body):
            yield state
            self.insert(scf.YieldOp(*self.ssa(state.values)))
        state.values = [self(result) for result in op.results]

    @contextmanager
    def loop(self, lower: Operand, upper: Operand, step: Operand = 1) -> Generator[Value]:
        with self.fold(lower, upper, step, []) as state:
            yield state.index

    @contextmanager
    def loops(self, extents: Iterable[Operand]) -> Generator[list[Value]]:
        """A nest that visits each index of a shape, the last dimension fastest."""
        with ExitStack() as nest:
            yield [nest.enter_context(self.loop(0, extent)) for extent in extents]

    @contextmanager
    def when(self, condition: Operand) -> Generator[None]:
        test = self(condition, i1)
        if test.known:
            yield
            return
        op = self.insert(scf.IfOp(test.ssa, [], Region(Block())))
        with self.inside(op.true_region.block):
            yield
            self.insert(scf.YieldOp())

    def require(self, condition: Operand, message: str, fault: str = "ASSERTION") -> None:
        """Unless `condition` holds, the program fails here. `fault` names the kind of error."""
        test = self(condition, i1)
        if not test.known:
            Mark.FAULT.put(self.insert(cf.AssertOp(test.ssa, message)), fault)

    def branch(self, condition: Operand, types: Sequence[Attribute] = ()) -> Branch:
        test = self(condition, i1).ssa
        op = self.insert(scf.IfOp(test, types, Region(Block()), Region(Block())))
        return Branch(self, op, [self(result) for result in op.results])
