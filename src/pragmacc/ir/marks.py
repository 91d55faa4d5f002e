"""The attributes that our passes leave on ops of other dialects, for later passes to read."""

from enum import StrEnum

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import Operation


class Mark(StrEnum):
    KERNEL = "pragmacc.kernel"
    """On a function: each thread of a launch calls it."""
    THREADS = "pragmacc.threads"
    """On a kernel: the most threads that one of its blocks has."""
    EXPORTED = "pragmacc.exported"
    """On a function: the object file defines it under exactly this name."""
    NO_RETURN = "pragmacc.no_return"
    """On a function declaration."""
    FAULT = "pragmacc.fault"
    """On `cf.assert`: the name of the `Fault` that it raises, if not ASSERTION."""
    EARLY = "pragmacc.early"
    """On `cf.assert`: it may fail before the loops around it, if it would fail in them."""
    EXPLICIT = "pragmacc.explicit"
    """On `cf.assert`: the user wrote it, and no other check may overtake it."""
    SUBSCRIPT = "pragmacc.subscript"
    """On `i < 0 ? i + n : i`: it indexes `n` elements. With a text, that is checked."""
    COLLECTED = "pragmacc.collected"
    """On `memref.alloc`: it is freed once it can no longer be reached."""
    TILE = "pragmacc.tile"
    """On a `memcpy` of whole elements to or from a private array of a power of two of them."""
    IN_TURN = "pragmacc.in_turn"
    """On `scf.execute_region`: SIMD lanes run it one after another."""
    UNROLLED = "pragmacc.unrolled"
    """On an `scf.for` with constant bounds: LLVM writes out all its iterations."""
    IN_ROW = "pragmacc.in_row"
    """On `llvm.getelementptr`: it stays in the row that its pointer begins, of this many bytes."""
    INDEPENDENT = "pragmacc.independent"
    """On a loop: the user has promised that, even if it comes to run in order."""
    GANG_LOOP = "pragmacc.gang_loop"
    """On the call that tells `check` of a loop: gangs share that loop."""
    WATCHED = "pragmacc.watched"
    """On an allocation: `check` follows its accesses, so it stays in memory."""
    MOVED = "pragmacc.moved"
    """On a load: it may read what was never written, as padding or the operand not chosen."""
    UNCHANGED = "pragmacc.unchanged"
    """On `acc.copyout`: no kernel writes the data, whatever else is done with its address."""

    def on(self, op: Operation) -> bool:
        return self in op.attributes

    def text(self, op: Operation) -> str | None:
        value = op.attributes.get(self)
        return value.data if isinstance(value, StringAttr) else None

    def put(self, op: Operation, text: str | None = None) -> None:
        op.attributes[self.value] = UnitAttr() if text is None else StringAttr(text)
