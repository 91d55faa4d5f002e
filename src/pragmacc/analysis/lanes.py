"""How each value of a loop's body differs from one iteration to the next.

When neighbouring iterations run side by side as SIMD lanes, a value is *uniform* (the same in every
lane), *strided* (each lane's is the one before plus a constant) or *varying*. Uniform values stay
scalars, an address whose stride is its element's size is a plain vector access, and only a varying
condition needs a mask.

The loop is an `scf.parallel` of one dimension and step 1, in which all memory is reached through
pointers. Each lane has its own copy of an `llvm.alloca` inside it, interleaved with the others.
"""

from collections.abc import Iterable, Iterator, Sequence

from xdsl.dialects import arith, cf, llvm, scf
from xdsl.ir import Attribute, Block, Operation, SSAValue

from pragmacc.analysis.effects import is_pure
from pragmacc.analysis.memory import final_uses
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.editing import body_ops
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import bit_width, is_float, is_integer, is_pointer, layout_of
from pragmacc.ir.values import integer_of

Stride = int | None
"""0 if uniform and None if varying. A pointer's counts bytes."""

_ELEMENTWISE = ("arith.", "math.")
_KINDS = {"llvm.ptr": "pointers", "complex": "complex numbers", "vector": "vectors"}
_ATOMICS = ("llvm.atomicrmw", "llvm.cmpxchg")


class CannotWiden(Exception):
    """Says why, as the end of a sentence about the loop."""


def _without_simd_form(op: Operation) -> CannotWiden:
    where = f"on line {position.line}" if (position := position_of(op)) else "in it"
    return CannotWiden(f"an operation {where} has no SIMD form")


def _in_words(type: Attribute) -> str:
    if is_integer(type) or is_float(type):
        return f"numbers of {bit_width(type)} bits"
    return _KINDS.get(type.name, "structures or arrays")


def fits_a_lane(type: Attribute) -> bool:
    return (is_integer(type) or is_float(type)) and bit_width(type) <= 64


def size_in_memory(type: Attribute) -> int:
    layout = layout_of(type)
    if layout is None:
        raise CannotWiden(f"it keeps {_in_words(type)} in memory")
    return layout[0]


def address_terms(op: llvm.GEPOp) -> Iterator[tuple[SSAValue | int, int]]:
    """What it adds to its pointer, as indices and the bytes that each counts."""
    dynamic, type = iter(op.ssa_indices), op.properties["elem_type"]
    for depth, raw in enumerate(attributes.numbers(op, "rawConstantIndices")):
        index = next(dynamic) if raw == llvm.GEP_USE_SSA_VAL else raw
        if depth and isinstance(type, llvm.LLVMStructType):
            members = type.types.data[: raw + 1]
            type = members[-1]
            yield 1, end_of_members(members) - size_in_memory(type)
            continue
        if depth:
            if not isinstance(type, llvm.LLVMArrayType):
                raise CannotWiden("it takes the address of a part of a vector")
            type = type.type
        yield index, size_in_memory(type)


def end_of_members(members: Iterable[Attribute]) -> int:
    end = 0
    for member in members:
        size, alignment = layout_of(member) or (0, 1)
        end += -end % alignment + size
    return end


def affine_terms(op: Operation) -> list[tuple[SSAValue, int]]:
    """If an op on integers gives a sum of constant multiples of its operands: these."""
    if isinstance(op, arith.AddiOp | arith.SubiOp):
        return [(op.lhs, 1), (op.rhs, 1 if isinstance(op, arith.AddiOp) else -1)]
    if isinstance(op, arith.MuliOp):
        pairs = (op.lhs, integer_of(op.rhs)), (op.rhs, integer_of(op.lhs))
        return [(value, factor) for value, factor in pairs if factor is not None][:1]
    if isinstance(op, arith.ShLIOp) and (bits := integer_of(op.rhs)) in range(32):
        return [(op.lhs, 1 << (bits or 0))]
    is_cast = isinstance(op, arith.IndexCastOp | arith.ExtSIOp | arith.TruncIOp)
    return [(op.operands[0], 1)] if is_cast else []


class Lanes:
    """Raises `CannotWiden` for a loop that has no SIMD form."""

    def __init__(self, loop: scf.ParallelOp | scf.ForOp) -> None:
        self.loop = loop
        self._strides: dict[SSAValue, Stride] = {loop.body.block.args[0]: 1}
        self.private: dict[SSAValue, int] = {}
        """Pointers into per-lane storage, with the size of its elements."""
        self.serial: set[Operation] = set()
        """Ops that run for one lane after another."""
        self.divergent: set[Operation] = set()
        """Branches and loops that lanes may leave by different ways."""
        self._visit(loop.body.block)
        end = loop.body.block.last_op
        if end is not None and not all(map(fits_a_lane, end.operand_types)):
            raise CannotWiden("it reduces values that fit no lane")

    def stride(self, value: SSAValue | int) -> Stride:
        return 0 if isinstance(value, int) else self._strides.get(value, 0)

    def is_uniform(self, *values: SSAValue) -> bool:
        return all(self.stride(value) == 0 for value in values)

    def _set(self, values: Iterable[SSAValue], stride: Stride) -> None:
        for value in values:
            if stride != 0 and not fits_a_lane(value.type) and not _is_address(value):
                raise CannotWiden(f"its iterations have different {_in_words(value.type)}")
            self._strides[value] = stride

    def _visit(self, block: Block) -> Sequence[SSAValue]:
        """Answers with what the block yields."""
        for op in body_ops(block):
            is_swap = isinstance(op, scf.WhileOp) and _holds_a_swap(op)
            if is_swap or _is_atomic(op) or Mark.IN_TURN.on(op):
                self.serial.add(op)
                self._set(op.results, None)
            elif isinstance(op, scf.IfOp):
                self._branch(op)
            elif isinstance(op, scf.ForOp | scf.ParallelOp):
                self._counted_loop(op)
            elif isinstance(op, scf.WhileOp):
                self._while(op)
            elif isinstance(op, llvm.LoadOp | llvm.StoreOp):
                self._access(op)
            elif isinstance(op, llvm.AllocaOp):
                self._allocation(op)
            elif not isinstance(op, cf.AssertOp) and not Mark.TILE.on(op):
                self._set(op.results, self._computed(op))
        return block.last_op.operands if block.last_op else ()

    def _computed(self, op: Operation) -> Stride:
        if op.name.endswith(".call"):
            raise CannotWiden("it calls a function that is not inlined")
        if op.regions or not is_pure(op):
            if op.name.startswith("gpu.") and not op.operands:
                return 0
            raise _without_simd_form(op)
        if self.is_uniform(*op.operands):
            return 0
        if isinstance(op, llvm.GEPOp):
            return self._address(op)
        if not op.name.startswith(_ELEMENTWISE) or not all(map(fits_a_lane, op.operand_types)):
            raise _without_simd_form(op)
        return self._affine(op)

    def _affine(self, op: Operation) -> Stride:
        """A 32-bit index is taken not to overflow between two lanes that reach memory with it."""
        if not is_integer(op.results[0].type) or bit_width(op.results[0].type) < 32:
            return None
        terms = affine_terms(op)
        return weighted_sum((self.stride(x), factor) for x, factor in terms) if terms else None

    def _address(self, op: llvm.GEPOp) -> Stride:
        terms = [(self.stride(index), size) for index, size in address_terms(op)]
        if op.ptr not in self.private:
            return weighted_sum([(self.stride(op.ptr), 1), *terms])
        self.private[op.result] = self.private[op.ptr]
        return self.stride(op.ptr) if all(stride == 0 for stride, _ in terms) else None

    def _allocation(self, op: llvm.AllocaOp) -> None:
        sizes: set[int] = set()
        for use in final_uses(op.res):
            if Mark.TILE.on(user := use.operation):
                continue
            is_store = isinstance(user, llvm.StoreOp) and use.index == 1
            if not is_store and not isinstance(user, llvm.LoadOp):
                raise CannotWiden("the address of a private variable is passed on")
            sizes.add(size_in_memory((user.operands if is_store else user.results)[0].type))
        if len(sizes) > 1 or not self.is_uniform(op.size):
            raise CannotWiden("it has a private variable of mixed types or varying size")
        self.private[op.res] = self._strides[op.res] = max(sizes, default=1)

    def _access(self, op: llvm.LoadOp | llvm.StoreOp) -> None:
        value = op.value if isinstance(op, llvm.StoreOp) else op.dereferenced_value
        if "volatile_" in op.properties:
            raise CannotWiden("it has a volatile access")
        if not self.is_uniform(*op.operands):
            if not fits_a_lane(value.type):
                raise CannotWiden(f"its iterations move different {_in_words(value.type)}")
            size = size_in_memory(value.type)
            if any(bytes % size for _, bytes in self.varying_terms(op.ptr)):
                raise CannotWiden("it reaches memory in steps that are not whole elements")
        self._set(op.results, 0 if self.is_uniform(op.ptr) else None)

    def varying_terms(self, pointer: SSAValue) -> Iterator[tuple[SSAValue, int]]:
        """The indices that are not uniform on the way to `pointer`, and the bytes of each."""
        while not self.is_uniform(pointer) and isinstance(op := pointer.owner, llvm.GEPOp):
            for index, bytes in address_terms(op):
                if isinstance(index, SSAValue) and not self.is_uniform(index):
                    yield index, bytes
            pointer = op.ptr

    def _merge(self, targets: Sequence[SSAValue], sources: Sequence[SSAValue]) -> bool:
        """A value that comes by several ways is uniform or else varying. True if one changed."""
        pairs = zip(targets, sources, strict=True)
        changed = [to for to, source in pairs if self.is_uniform(to) and self.stride(source) != 0]
        self._set(changed, None)
        return bool(changed)

    def _branch(self, op: scf.IfOp) -> None:
        for region in op.regions:
            if region.blocks:
                self._merge(op.results, self._visit(region.block))
        if not self.is_uniform(op.cond):
            self.divergent.add(op)
            self._set(op.results, None)

    def _counted_loop(self, op: scf.ForOp | scf.ParallelOp) -> None:
        """An inner `scf.parallel` counts as the `scf.for` that it will become."""
        (lower, upper, step, *start), (index, *carried) = op.operands, op.body.block.args
        carried = carried or list(op.results)
        if not self.is_uniform(step) or "unsignedCmp" in op.properties:
            raise CannotWiden("an inner loop's step differs between iterations")
        if self.stride(lower) is not None and self.stride(lower) == self.stride(upper):
            self._set([index], self.stride(lower))
        else:
            # Lanes that share one end of the loop can count together, each sitting out a part.
            is_shared = self.is_uniform(lower) or (self.is_uniform(upper) and integer_of(step) == 1)
            self.divergent.add(op)
            self._set(carried, None)
            self._set([index], 0 if is_shared else None)
        self._merge(carried, start)
        while self._merge(carried, self._visit(op.body.block)):
            pass
        self._merge(op.results, carried)

    def _while(self, op: scf.WhileOp) -> None:
        before, after = (region.block for region in op.regions)
        self._merge(before.args, op.operands)
        while True:
            condition, *passed = self._visit(before)
            self._merge(after.args, passed)
            if not self._merge(before.args, self._visit(after)):
                break
        self._merge(op.results, passed)
        if not self.is_uniform(condition):
            self.divergent.add(op)
            self._set(op.results, None)


def _is_address(value: SSAValue) -> bool:
    return is_pointer(value.type) and isinstance(value.owner, llvm.GEPOp)


def _is_atomic(op: Operation) -> bool:
    is_access = isinstance(op, llvm.LoadOp | llvm.StoreOp)
    return op.name in _ATOMICS or (is_access and bool(attributes.number(op, "ordering")))


def _holds_a_swap(loop: scf.WhileOp) -> bool:
    return any(op.name == "llvm.cmpxchg" for op in loop.before_region.block.ops)


def weighted_sum(terms: Iterable[tuple[Stride, int]]) -> Stride:
    total = 0
    for stride, factor in terms:
        if stride is None:
            return None
        total += stride * factor
    return total
