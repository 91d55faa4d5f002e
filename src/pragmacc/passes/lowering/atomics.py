"""Turns atomic constructs into atomic instructions (OpenACC 3.3, section 2.12).

An update that the hardware has becomes that instruction; any other on an integer, float or pointer
becomes a compare-and-swap loop. Larger types, such as complex numbers, take the runtime's lock.
An atomic orders nothing but its own variable.

    acc.atomic.update %x : memref<i32> { ^bb0(%old: i32): %new = arith.addi %old, %v ... }

becomes

    llvm.atomicrmw add %address, %v monotonic : !llvm.ptr, i32
"""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects import arith, gpu, llvm, memref, scf
from xdsl.dialects.builtin import DenseArrayBase, IntegerType, ModuleOp, f32, f64, i1, i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc, extra
from pragmacc.dialects.extra import AtomicBinOp, Ordering
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.bits import fits_a_word, from_bits, to_bits
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import address_of, read, size_of, write
from pragmacc.ir.editing import (
    body_ops,
    clone_body,
    defined_in,
    enclosing,
    erase,
    find,
    is_erased,
    replace,
)
from pragmacc.ir.types import is_memref
from pragmacc.passes.base import Pass
from pragmacc.passes.runtime_calls import Runtime

_Kind = type[Operation]

_INSTRUCTIONS: dict[_Kind, AtomicBinOp] = {
    arith.AddiOp: AtomicBinOp.ADD,
    arith.SubiOp: AtomicBinOp.SUB,
    arith.AndIOp: AtomicBinOp.AND,
    arith.OrIOp: AtomicBinOp.OR,
    arith.XOrIOp: AtomicBinOp.XOR,
    arith.MaxSIOp: AtomicBinOp.MAX,
    arith.MinSIOp: AtomicBinOp.MIN,
    arith.MaxUIOp: AtomicBinOp.UMAX,
    arith.MinUIOp: AtomicBinOp.UMIN,
    arith.AddfOp: AtomicBinOp.FADD,
}

# By the number of `memref.atomic_rmw`'s kind; None is `assign`.
_KINDS: list[type[Operation] | None] = [
    *(arith.AddfOp, arith.AddiOp, arith.AndIOp, None, arith.MaximumfOp, arith.MaxnumfOp),
    *(arith.MaxSIOp, arith.MaxUIOp, arith.MinimumfOp, arith.MinnumfOp, arith.MinSIOp),
    *(arith.MinUIOp, arith.MulfOp, arith.MuliOp, arith.OrIOp, arith.XOrIOp),
]


@dataclass(frozen=True)
class _Update:
    """`x = apply(x)`. Where that is `x = x op operand`, it says so as well."""

    type: Attribute
    apply: Callable[[Builder, Value], Value]
    op: _Kind | None = None
    operand: SSAValue | None = None


@dataclass(frozen=True)
class LowerAtomics(Pass):
    name = "acc-lower-atomics"

    gpu: bool = False
    """A GPU has no atomics on a thread's stack, and needs none: no other thread can reach it."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        runtime = Runtime(module)
        constructs = acc.AtomicCaptureOp | acc.AtomicReadOp | acc.AtomicWriteOp | acc.AtomicUpdateOp
        for op in find(module, constructs):
            if not is_erased(op):
                _lower_construct(runtime, op, self._is_own)
        for op in find(module, memref.AtomicRMWOp | extra.GenericAtomicRMWOp):
            b, is_generic = Builder.before(op), isinstance(op, extra.GenericAtomicRMWOp)
            array, *indices = op.operands[not is_generic :]
            update = _of_region(op) if is_generic else _of_kind(op)
            address = address_of(b, array, indices)
            replace(op, _exchange(runtime, b, address, update, self._is_own(array))[:1])

    def _is_own(self, variable: SSAValue) -> bool:
        source = root_of(variable).owner
        if not isinstance(source, memref.AllocaOp | llvm.AllocaOp) or acc.par_dims(source):
            return False
        return self.gpu and enclosing(source, gpu.LaunchOp) is not None


def _lower_construct(runtime: Runtime, op: Operation, is_own: Callable[[SSAValue], bool]) -> None:
    """An `if` that is false only permits a plain access, so the atomic one serves for both."""
    b = Builder.before(op)
    steps = body_ops(op.regions[0].block) if isinstance(op, acc.AtomicCaptureOp) else [op]
    reading = next((step for step in steps if isinstance(step, acc.AtomicReadOp)), None)
    writing = next((step for step in steps if step is not reading), None)
    address, own = address_of(b, steps[0].operands[0]), is_own(steps[0].operands[0])
    if writing is None:
        assert reading is not None
        seen = _read(runtime, b, address, reading.element_type, own)
    else:
        is_write = isinstance(writing, acc.AtomicWriteOp)
        update = _assignment(writing.operands[1]) if is_write else _of_region(writing)
        old, new = _exchange(runtime, b, address, update, own)
        seen = old if steps[0] is reading else new
    if reading is not None:
        target = reading.v.type
        type = target.element_type if is_memref(target) else seen.type
        write(b, b.cast(seen, type), address_of(b, reading.v))
    erase(op)


def _assignment(value: SSAValue) -> _Update:
    return _Update(value.type, lambda b, _: b(value), None, value)


def _of_kind(op: Operation) -> _Update:
    value, number = op.operands[0], attributes.number(op, "kind") or 0
    if number >= len(_KINDS):
        raise error(position_of(op), "this kind of atomic update is not supported")
    kind = _KINDS[number]
    if kind is None:
        return _assignment(value)

    def apply(b: Builder, old: Value) -> Value:
        return b.emit(kind.create(operands=[old.ssa, value], result_types=[value.type]))

    return _Update(value.type, apply, kind, value)


def _of_region(op: Operation) -> _Update:
    region = op.regions[0]
    (old,), end = region.block.args, region.block.last_op
    assert end is not None

    def apply(b: Builder, value: Value) -> Value:
        return b(clone_body(region, b, [value])[0])

    last = end.operands[0].owner
    if isinstance(last, Operation) and type(last) in _INSTRUCTIONS and old.has_one_use():
        left, right = last.operands
        operand = right if left is old else left
        is_direct = left is old or (right is old and not isinstance(last, arith.SubiOp))
        others = [each for each in body_ops(region.block) if each is not last]
        if is_direct and all(isinstance(each, arith.ConstantOp) for each in others):
            for constant in others:
                Builder.before(_outermost(op)).place(constant)
            if not defined_in(operand, op):
                return _Update(old.type, apply, type(last), operand)
    return _Update(old.type, apply)


def _outermost(op: Operation) -> Operation:
    parent = op.parent_op()
    return parent if isinstance(parent, acc.AtomicCaptureOp) else op


def _load_word(b: Builder, address: Value, type: Attribute) -> Value:
    size = size_of(b, type)
    return b.emit(llvm.LoadOp(address.ssa, IntegerType(8 * size), size, Ordering.MONOTONIC))


def _read(runtime: Runtime, b: Builder, address: Value, type: Attribute, is_own: bool) -> Value:
    if fits_a_word(b, type) and not is_own:
        return from_bits(b, _load_word(b, address, type), type)
    return _exchange(runtime, b, address, _Update(type, lambda _, old: old), is_own)[0]


def _exchange(
    runtime: Runtime, b: Builder, address: Value, update: _Update, is_own: bool
) -> list[Value]:
    """Answers with the values before and after."""
    type = update.type
    if is_own:
        old = read(b, address, type)
        new = update.apply(b, old)
        write(b, new, address)
        return [old, new]
    if not fits_a_word(b, type):
        runtime.do(b, "lock")
        values = _exchange(runtime, b, address, update, is_own=True)
        runtime.do(b, "unlock")
        return values
    instruction = AtomicBinOp.XCHG if update.op is None else _INSTRUCTIONS.get(update.op)
    if update.operand is None or instruction is None or type == i1:
        old = _compare_and_swap(b, address, update)
    elif instruction is not AtomicBinOp.FADD:
        word = extra.AtomicRMWOp(instruction, address.ssa, to_bits(b, update.operand).ssa)
        old = from_bits(b, b.emit(word), type)
    elif type in (f32, f64):
        old = b.emit(extra.AtomicRMWOp(instruction, address.ssa, update.operand))
    else:
        old = _compare_and_swap(b, address, update)
    return [old, update.apply(b, old)]


def _compare_and_swap(b: Builder, address: Value, update: _Update) -> Value:
    first = _load_word(b, address, update.type)
    attempt, retry = Block(arg_types=[first.type]), Block(arg_types=[first.type])
    loop = b.insert(scf.WhileOp([first.ssa], [first.type], Region(attempt), Region(retry)))
    with b.inside(attempt):
        (expected,) = attempt.args
        wanted = to_bits(b, update.apply(b, from_bits(b, expected, update.type)))
        outcome = b.emit(extra.AtomicCmpXchgOp(address.ssa, expected, wanted.ssa)).ssa
        found, succeeded = (
            b.emit(llvm.ExtractValueOp(DenseArrayBase.from_list(i64, [index]), outcome, type))
            for index, type in enumerate([first.type, i1])
        )
        b.insert(scf.ConditionOp((~succeeded).ssa, found.ssa))
    with b.inside(retry):
        b.insert(scf.YieldOp(*retry.args))
    return from_bits(b, loop.results[0], update.type)
