"""The bytes that an op reads or writes, and how, as `pragmacc_check_access` wants to know it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntFlag

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import f32, f64, i32
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.effects import is_pure, own_accesses
from pragmacc.analysis.levels import callee_name
from pragmacc.analysis.memory import root_of
from pragmacc.dialects import acc
from pragmacc.ir import attributes
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import is_memref
from pragmacc.ir.values import defining_op, users


class How(IntFlag):
    """`pragmacc_access` in `runtime/c/abi.h`."""

    NONE = 0
    READS = 1 << 0
    WRITES = 1 << 1
    ATOMIC = 1 << 2
    UPDATES = 1 << 3
    ACCUMULATES = 1 << 4
    MOVES = 1 << 5


@dataclass(frozen=True)
class Touch:
    reference: SSAValue
    indices: Sequence[SSAValue]
    how: How
    size: Attribute | SSAValue | None
    """A type, or a number of bytes; None for each element of a memref."""
    value: SSAValue | None = None
    """What a plain store writes."""


_RESULTS: dict[str, dict[int, Attribute | None]] = {
    "frexp": {1: i32},
    "modf": {1: None},
    "remquo": {2: i32},
    "sincos": {1: None, 2: None},
}
"""What C's math functions store through which argument. None is the function's float type."""

_LOADS = ("memref.load", "vector.load", "llvm.load")
_STORES = ("memref.store", "vector.store", "llvm.store")
_FORMULA_OPS = 64
"""How far a loaded value is followed in search of the store that ends its update."""


def touches(op: Operation) -> Iterator[Touch]:
    if (name := callee_name(op)) is not None:
        real = f64 if name in _RESULTS else f32
        stored = _RESULTS.get(name) or _RESULTS.get(name.removesuffix("f"), {})
        yield from (Touch(op.operands[n], (), How.WRITES, t or real) for n, t in stored.items())
    elif op.name in _LOADS or op.name in _STORES:
        yield _plain(op)
    elif isinstance(op, acc.AtomicReadOp):
        yield Touch(op.x, (), How.READS | How.ATOMIC, op.element_type)
        type = op.v.type.element_type if is_memref(op.v.type) else op.element_type
        yield Touch(op.v, (), How.WRITES, type)
    elif isinstance(op, acc.AtomicWriteOp):
        yield Touch(op.x, (), How.WRITES | How.ATOMIC, op.expr.type, op.expr)
    elif not isinstance(op, memref.DeallocOp):
        for access in own_accesses(op):
            if access.reference is None:
                continue
            if "atomic" not in op.name and op.name != "llvm.cmpxchg":
                yield _of_copy(op, access.reference, access.writes)
            elif access.writes:
                yield _of_atomic(op, access.reference)


def _of_copy(op: Operation, reference: SSAValue, writes: bool) -> Touch:
    if isinstance(op, memref.CopyOp):
        return Touch(reference, (), How.WRITES if writes else How.READS, None)
    return Touch(reference, (), How.WRITES if writes else How.READS | How.MOVES, op.operands[2])


def _of_atomic(op: Operation, reference: SSAValue) -> Touch:
    how = How.READS | How.WRITES | How.ATOMIC | How.UPDATES
    if not any(result.first_use for result in op.results):
        how |= How.ACCUMULATES
    if op.name.startswith("llvm."):
        return Touch(reference, (), how, op.operands[1].type)
    indices = op.operands[list(op.operands).index(reference) + 1 :]
    if isinstance(op, acc.AtomicUpdateOp):
        return Touch(reference, (), how, op.region.block.args[0].type)
    return Touch(reference, indices, how, op.results[0].type)


def _place(op: Operation) -> Sequence[SSAValue]:
    """The reference and the indices of a load or a store."""
    return op.operands[op.name in _STORES :]


def _plain(op: Operation) -> Touch:
    reference, *indices = _place(op)
    is_atomic = isinstance(op, llvm.LoadOp | llvm.StoreOp) and attributes.number(op, "ordering")
    how = How.ATOMIC if is_atomic else How.NONE
    if op.name in _STORES:
        value = op.operands[0]
        how |= How.UPDATES if _is_update(op) else How.NONE
        return Touch(reference, indices, how | How.WRITES, value.type, value)
    ends = _ends_of(op.results[0])
    stores = [end for end in ends if end.name in _STORES and _same_place(op, end)]
    how |= How.UPDATES if stores else How.NONE
    how |= How.ACCUMULATES if stores == ends else How.NONE
    how |= How.MOVES if Mark.MOVED.on(op) else How.NONE
    return Touch(reference, indices, how | How.READS, op.results[0].type)


def _ends_of(value: SSAValue) -> list[Operation]:
    """The ops that take a value, or what is computed from it, and do more than compute."""
    found, ends = list(users(value)), list[Operation]()
    for op in found:
        if op.results and not op.regions and is_pure(op) and len(found) < _FORMULA_OPS:
            found += [user for each in op.results for user in users(each) if user not in found]
        else:
            ends.append(op)
    return ends


def _is_update(store: Operation) -> bool:
    found = [op for op in [defining_op(store.operands[0])] if op]
    for op in found:
        if op.name in _LOADS and _same_place(op, store):
            return True
        if not op.regions and is_pure(op) and len(found) < _FORMULA_OPS:
            found += [each for each in map(defining_op, op.operands) if each and each not in found]
    return False


def _same_place(load: Operation, store: Operation) -> bool:
    here, there = _place(load), _place(store)
    return root_of(here[0]) is root_of(there[0]) and _are_alike(here, there, depth=12)


def _are_alike(these: Sequence[SSAValue], those: Sequence[SSAValue], depth: int) -> bool:
    """Whether they are written alike, as the two subscripts of `a[k[i]] = a[k[i]] + 1` are."""

    def alike(this: SSAValue, that: SSAValue) -> bool:
        x, y = defining_op(this), defining_op(that)
        if this is that or x is None or y is None or x is y or not depth:
            return this is that
        is_same_op = x.name == y.name and x.properties == y.properties and not x.regions
        return is_same_op and _are_alike(x.operands, y.operands, depth - 1)

    return len(these) == len(those) and all(map(alike, these, those))
