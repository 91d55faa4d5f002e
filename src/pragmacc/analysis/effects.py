"""What an op does to memory. An op that this file does not know may do anything."""

from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue
from xdsl.traits import MemoryEffect, NoMemoryEffect, RecursiveMemoryEffect

from pragmacc.ir.attributes import number
from pragmacc.ir.editing import all_ops
from pragmacc.ir.values import defining_op, integer_of


@dataclass(frozen=True)
class Access:
    op: Operation
    reference: SSAValue | None
    """The memref or pointer; None if it may be any memory, or the world outside."""
    writes: bool


_READ, _WRITE, _UPDATE = (False,), (True,), (False, True)

# For each op, what it does through which of its operands.
_ACCESSES: dict[str, dict[int, tuple[bool, ...]]] = {
    "memref.load": {0: _READ},
    "memref.store": {1: _WRITE},
    "memref.copy": {0: _READ, 1: _WRITE},
    "memref.dealloc": {0: _WRITE},
    "memref.atomic_rmw": {1: _UPDATE},
    "memref.generic_atomic_rmw": {0: _UPDATE},
    "vector.load": {0: _READ},
    "vector.store": {1: _WRITE},
    "llvm.load": {0: _READ},
    "llvm.store": {1: _WRITE},
    "llvm.atomicrmw": {0: _UPDATE},
    "llvm.cmpxchg": {0: _UPDATE},
    "llvm.intr.memcpy": {0: _WRITE, 1: _READ},
    "llvm.intr.memmove": {0: _WRITE, 1: _READ},
    "llvm.intr.memset": {0: _WRITE},
    "acc.atomic.read": {0: _READ, 1: _WRITE},
    "acc.atomic.write": {0: _WRITE},
    "acc.atomic.update": {0: _UPDATE},
    "acc.reduction_combine": {0: _UPDATE, 1: _READ},
    "acc.reduction_accumulate": {1: _UPDATE},
}

_ALLOCATIONS = {"memref.alloca", "memref.alloc", "llvm.alloca", "acc.privatize"}

# Their results depend on where they stand, or on which thread asks.
_POSITIONAL = {
    "acc.private_local",
    "gpu.block_dim",
    "gpu.block_id",
    "gpu.dynamic_shared_memory",
    "gpu.grid_dim",
    "gpu.thread_id",
}

_PURE_DIALECTS = ("arith.", "math.", "complex.", "scf.", "cf.br", "cf.cond_br", "cf.switch", "ub.")

_NO_ACCESS = {
    *_ALLOCATIONS,
    *_POSITIONAL,
    "acc.atomic.capture",
    "acc.predicate_region",
    "acc.reduction_combine_region",
    "acc.reduction_init",
    "acc.terminator",
    "acc.yield",
    "gpu.terminator",
    "llvm.br",
    "llvm.cond_br",
    "memref.alloca_scope.return",
    "memref.atomic_yield",
}

_DIVISIONS = {
    *(f"arith.{name}{sign}i" for name in ("div", "rem", "ceildiv", "floordiv") for sign in "su"),
    *(f"llvm.{sign}{name}" for name in ("div", "rem") for sign in "su"),
}


def own_accesses(op: Operation) -> list[Access]:
    """Without those of the ops inside it."""
    if op.name == "llvm.load" and ("volatile_" in op.properties or number(op, "ordering")):
        return [Access(op, op.operands[0], writes) for writes in _UPDATE]
    if (table := _ACCESSES.get(op.name)) is not None:
        return [
            Access(op, op.operands[index], writes)
            for index, modes in table.items()
            for writes in modes
        ]
    if _touches_nothing(op):
        return []
    return [Access(op, None, False), Access(op, None, True)]


def accesses(op: Operation) -> list[Access]:
    """With those of the ops inside it."""
    return [access for each in all_ops(op) for access in own_accesses(each)]


def _touches_nothing(op: Operation) -> bool:
    name = op.name
    if name.startswith(_PURE_DIALECTS) or name in _NO_ACCESS:
        return True
    effects = op.get_traits_of_type(MemoryEffect)
    harmless = NoMemoryEffect if name.startswith("acc.") else NoMemoryEffect | RecursiveMemoryEffect
    return bool(effects) and all(isinstance(effect, harmless) for effect in effects)


def is_allocation(op: Operation) -> bool:
    return op.name in _ALLOCATIONS


def is_pure(op: Operation) -> bool:
    """Its results depend on its operands alone: it may be repeated, merged or dropped."""
    return not any(
        each.name in _ALLOCATIONS or each.name in _POSITIONAL or own_accesses(each)
        for each in all_ops(op)
    )


def is_removable(op: Operation) -> bool:
    """Nothing but its results would be missed: it is pure, or only reads or allocates."""
    return not any(access.writes for access in accesses(op))


def is_division(op: Operation) -> bool:
    """Of integers; the second operand is the divisor."""
    return op.name in _DIVISIONS


def is_speculatable(op: Operation) -> bool:
    """It may also run where the program would not have run it."""
    if is_division(op):
        return integer_of(op.operands[1]) not in (None, 0, -1) or _is_positive(op.operands[1])
    return not op.regions and is_pure(op)


def _is_positive(value: SSAValue) -> bool:
    op = defining_op(value)
    if op is not None and op.name == "arith.maxsi":
        return any(map(_is_positive, op.operands))
    return (integer_of(value) or 0) > 0
