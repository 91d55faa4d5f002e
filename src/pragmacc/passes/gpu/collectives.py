"""Code in which the threads of a warp or a block work together."""

from collections.abc import Callable, Sequence

from xdsl.dialects import gpu
from xdsl.dialects.builtin import i64
from xdsl.ir import Operation

from pragmacc.ir.bits import from_words, to_words
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.types import memref_of
from pragmacc.passes.codegen.allocations import mark_private
from pragmacc.passes.codegen.launch_shape import WARP
from pragmacc.passes.runtime_calls import Runtime

Combine = Callable[[Sequence[Value], Sequence[Value]], list[Value]]


class Threads:
    """The running thread's place in its block. Warps take threads in order, `x` fastest."""

    def __init__(self, runtime: Runtime, b: Builder) -> None:
        self.runtime, self.b = runtime, b
        x, y, z = (self._ask(gpu.ThreadIdOp, axis) for axis in "xyz")
        width, height, depth = (self._ask(gpu.BlockDimOp, axis) for axis in "xyz")
        self.x, self.y, self.width = x, y, width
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
        return self.lanes(self.lane - self.x, self.width)

    def own_warp(self) -> Value:
        return self.lanes(0, self.b.min(self.count - (self.number - self.lane), WARP))

    def shuffle(self, mask: Value, value: Value, lane: Value) -> Value:
        b, site = self.b, self.runtime.site(self.b)
        words = [self.runtime.ask(b, "shuffle", site, mask, w, lane) for w in to_words(b, value)]
        return from_words(b, words, value.type)

    def _reduce_lanes(
        self, mask: Value, values: Sequence[Value], count: Value, place: Value, combine: Combine
    ) -> list[Value]:
        """The first of a run of lanes gets the total of `count` of them. `place` is the running
        thread's in that run."""
        b = self.b
        with b.fold(0, WARP.bit_length() - 1, 1, values) as tree:
            distance = b(1) << tree.index
            has_partner = place + distance < count
            partner = b.select(has_partner, self.lane + distance, self.lane)
            theirs = [self.shuffle(mask, value, partner) for value in tree.values]
            tree.values = only_if(b, has_partner, tree.values, lambda: combine(tree.values, theirs))
        return tree.values

    def reduce_worker(
        self, start: Sequence[Value], values: Sequence[Value], count: Value, combine: Combine
    ) -> list[Value]:
        """`start`, combined with the values of the first `count` lanes of the running worker."""
        mask = self.own_worker()
        totals = self._reduce_lanes(mask, values, count, self.x, combine)
        totals = [self.shuffle(mask, total, self.lane - self.x) for total in totals]
        return only_if(self.b, count > 0, start, lambda: combine(start, totals))

    def reduce_block(
        self, start: Sequence[Value] | None, values: Sequence[Value], count: Value, combine: Combine
    ) -> list[Value]:
        """The same for the first `count` threads of the block: by shuffles, then by warps."""
        b, warp = self.b, self.number >> WARP.bit_length() - 1
        in_warp = b.min(count - (self.number - self.lane), WARP)
        totals = self._reduce_lanes(self.own_warp(), values, in_warp, self.lane, combine)
        warps = b.ceil_div(count, WARP)
        return self.gather(start, totals, WARP, self.lane.equals(0), warp, warps, combine)

    def gather(
        self,
        start: Sequence[Value] | None,
        values: Sequence[Value],
        room: Operand,
        speaks: Value,
        slot: Value,
        count: Value,
        combine: Combine,
    ) -> list[Value]:
        """Each thread that `speaks` puts its values in its slot of shared memory. Every thread
        then folds the first `count` slots into `start`, or else into the first of them."""
        b = self.b
        size = b(room)
        arrays = [
            b.alloca(memref_of(v.type, [size.known]), [] if size.known else [size]) for v in values
        ]
        for array in arrays:
            mark_private(array, frozenset())
        with b.when(speaks):
            for value, array in zip(values, arrays, strict=True):
                b.store(value, array, slot)
        b.insert(gpu.BarrierOp())
        initial = [b.load(each, 0) for each in arrays] if start is None else start
        with b.fold(int(start is None), count, 1, initial) as slots:
            slots.values = combine(slots.values, [b.load(each, slots.index) for each in arrays])
        b.insert(gpu.BarrierOp())
        return slots.values


def only_if(
    b: Builder, condition: Value, otherwise: Sequence[Value], build: Callable[[], list[Value]]
) -> list[Value]:
    branch = b.branch(condition, [value.type for value in otherwise])
    with branch.arm(True):
        branch.give(*build())
    with branch.arm(False):
        branch.give(*otherwise)
    return branch.results
