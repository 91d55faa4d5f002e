"""Code in which the threads of a warp or a block work together."""

from collections.abc import Callable, Sequence

from xdsl.dialects import gpu, scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Block, Operation

from pragmacc.dialects import acc
from pragmacc.ir.bits import from_words, to_words
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.types import memref_of
from pragmacc.passes.codegen.allocations import mark_private
from pragmacc.passes.codegen.launch_shape import BLOCK_LIMIT, WARP
from pragmacc.passes.runtime_calls import Runtime

Combine = Callable[[Sequence[Value], Sequence[Value]], list[Value]]


class Threads:
    """The running thread's place in its block. Warps take threads in order, `x` fastest."""

    def __init__(self, runtime: Runtime, b: Builder, shape: Sequence[int | None]) -> None:
        """`shape` has those of the block's three sizes that are fixed."""
        self.runtime, self.b = runtime, b
        axes = list(zip("xyz", shape, strict=True))
        x, y, z = (b(0) if n == 1 else self._ask(gpu.ThreadIdOp, axis) for axis, n in axes)
        width, height, depth = (b(n or self._ask(gpu.BlockDimOp, axis)) for axis, n in axes)
        self.x, self.width = x, width
        self.number = (z * height + y) * width + x
        self.count = width * height * depth
        self.lane = self.number & (WARP - 1)

    def _ask(self, kind: Callable[[gpu.DimensionAttr], Operation], axis: str) -> Value:
        return self.b.emit(kind(gpu.DimensionAttr(gpu.DimensionEnum(axis))))

    def lanes(self, first: Operand, count: Operand) -> Value:
        """The mask of a run of lanes."""
        b = self.b
        return ((b(1, i64) << b.cast(count, i64)) - 1) << b.cast(first, i64)

    def own_worker(self) -> Value:
        return self.lanes(0 if self.width.known == WARP else self.lane - self.x, self.width)

    def own_warp(self) -> Value:
        """The last warp of a block may lack some lanes."""
        if (self.count % WARP).known == 0:
            return self.lanes(0, WARP)
        return self.lanes(0, self.b.min(self.count - (self.number - self.lane), WARP))

    def shuffle(self, mask: Value, value: Value, lane: Value) -> Value:
        b, site = self.b, self.runtime.site(self.b)
        words = [self.runtime.ask(b, "shuffle", site, mask, w, lane) for w in to_words(b, value)]
        return from_words(b, words, value.type)

    def reduce_worker(
        self, values: Sequence[Value], count: Value, combine: Combine
    ) -> Sequence[Value]:
        """Gives each lane of the running worker the total of the first `count` of them."""
        mask, b = self.own_worker(), self.b
        totals = self._tree(mask, values, count - self.x, b(1), self.width, combine)
        return [self.shuffle(mask, total, self.lane - self.x) for total in totals]

    def reduce_block(
        self, values: Sequence[Value], count: Value, combine: Combine, apart: Operand = 1
    ) -> Sequence[Value]:
        """Gives each thread the total of `count` threads, which lie a power of two `apart`."""
        b, mask = self.b, self.own_warp()
        extent = count * apart
        reach = b.min(extent - self.number, WARP - self.lane)
        totals = self._tree(mask, values, reach, b(apart), self.count, combine)
        if (self.count <= WARP).known:
            return [self.shuffle(mask, total, b(0)) for total in totals]
        return self._across_warps(totals, b.ceil_div(extent, WARP), combine)

    def _tree(
        self,
        mask: Value,
        values: Sequence[Value],
        reach: Value,
        apart: Value,
        size: Value,
        combine: Combine,
    ) -> list[Value]:
        """The first of `size` lanes gets their total. Counting from the running lane, the next
        `reach` have values."""
        b = self.b
        first, last = ((n - 1).bit_length() for n in (apart.known or 1, size.known or WARP))
        with b.fold(first, min(last, WARP.bit_length() - 1), 1, values) as tree:
            distance = b(1) << tree.index
            has_partner = (distance >= apart) & (distance < reach)
            partner = b.select(has_partner, self.lane + distance, self.lane)
            theirs = [self.shuffle(mask, value, partner) for value in tree.values]
            tree.values = only_if(b, has_partner, tree.values, lambda: combine(tree.values, theirs))
        return tree.values

    def _across_warps(self, values: Sequence[Value], warps: Value, combine: Combine) -> list[Value]:
        """Each warp puts its values in shared memory, where every thread folds them."""
        b = self.b
        room = b.ceil_div(self.count.known or BLOCK_LIMIT, WARP).known
        arrays = [mark_private(b.alloca(memref_of(v.type, [room])), frozenset()) for v in values]
        with b.when(self.lane.equals(0)):
            for value, array in zip(values, arrays, strict=True):
                b.store(value, array, self.number / WARP)
        b.insert(gpu.BarrierOp())
        with b.fold(1, warps, 1, [b.load(each, 0) for each in arrays]) as slots:
            slots.values = combine(slots.values, [b.load(each, slots.index) for each in arrays])
        if _may_run_again(b.block):
            b.insert(gpu.BarrierOp())
        return slots.values


def _may_run_again(block: Block) -> bool:
    owner = block.parent_op()
    if isinstance(owner, scf.IfOp) and owner.parent is not None:
        return _may_run_again(owner.parent)
    is_kernel = isinstance(owner, acc.ComputeRegionOp | gpu.LaunchOp)
    return not is_kernel or block.prev_block is not None


def only_if(
    b: Builder, condition: Value, otherwise: Sequence[Value], build: Callable[[], list[Value]]
) -> list[Value]:
    branch = b.branch(condition, [value.type for value in otherwise])
    with branch.arm(True):
        branch.give(*build())
    with branch.arm(False):
        branch.give(*otherwise)
    return branch.results
