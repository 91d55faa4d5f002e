"""What the passes on compute regions share: widths, positions and the parts of a loop."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager

from xdsl.dialects import gpu, math, scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from pragmacc.analysis.storage import GANGS, THREADS, VECTOR, WORKER, Dims, dims_around, dims_of
from pragmacc.dialects import acc
from pragmacc.dialects.acc import ParDim
from pragmacc.ir import reductions
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import body_ops, clone_body, move_body
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import integer_of

OUTERMOST_FIRST = (*reversed(GANGS), WORKER, VECTOR)


def in_order(dims: Iterable[ParDim]) -> list[ParDim]:
    given = set(dims)
    return [dim for dim in OUTERMOST_FIRST if dim in given]


class Launch:
    """The shape of a compute region, once `acc-launch-shape` has settled it."""

    def __init__(self, region: acc.ComputeRegionOp) -> None:
        self.region = region

    def outside(self, dim: ParDim) -> SSAValue | int:
        """The width, for the host."""
        width = self.region.widths.get(dim)
        return 1 if width is None or width.launch_arg is None else width.launch_arg

    def fixed(self, dim: ParDim) -> int | None:
        width = self.outside(dim)
        return width if isinstance(width, int) else integer_of(width)

    def wide(self, dims: Iterable[ParDim]) -> Dims:
        """Those of `dims` that may have more than one point."""
        return frozenset(dim for dim in dims if self.fixed(dim) != 1)

    def disagreeing(self, dims: Dims, op: Operation) -> Dims:
        """Those of `dims` across which `op` must reduce, for all threads to have the same total.
        Even a single lane counts where other workers stand idle beside it."""
        if VECTOR in dims and self.wide([WORKER]) - dims_around(op):
            return self.wide(dims) | {VECTOR}
        return self.wide(dims)

    @property
    def has_threads(self) -> bool:
        return bool(self.wide(THREADS))

    def size(self, b: Builder, dims: Iterable[ParDim]) -> Value:
        """How many points these dimensions have together, inside the region."""
        widths = (self.fixed(dim) or self.region.width_argument(dim) or 1 for dim in in_order(dims))
        return b.product(widths)

    def position(self, b: Builder, dims: Iterable[ParDim]) -> Value:
        """Which of those points runs the code at `b`."""
        position = b(0)
        for dim in in_order(self.wide(dims)):
            position = position * self.size(b, [dim]) + b.emit(position_op(dim))
        return position


def position_op(dim: ParDim) -> Operation:
    axis = gpu.DimensionAttr(gpu.DimensionEnum(dim[-1]))
    return gpu.BlockIdOp(axis) if dim.is_block else gpu.ThreadIdOp(axis)


def trip_count(b: Builder, lower: Operand, upper: Operand, step: Operand) -> Value:
    return b.ceil_div(b.max(b(upper) - lower, 0), b.max(step, 1))


def trip_counts(b: Builder, loop: scf.ParallelOp) -> list[Value]:
    bounds = zip(loop.lowerBound, loop.upperBound, loop.step, strict=True)
    return [trip_count(b, *each) for each in bounds]


def exponent_below(b: Builder, count: Value, most: int) -> Value:
    """That of the greatest power of two that exceeds neither, or 0."""
    bounded = b.max(b.min(count, most), 1)
    if bounded.known is not None:
        return b(bounded.known.bit_length() - 1)
    return b.cast(63 - b.emit(math.CountLeadingZerosOp(b.cast(bounded, i64).ssa)), INDEX)


def power_of_two_below(b: Builder, count: Value, most: int) -> Value:
    return b(1) << exponent_below(b, count, most)


def split_index(b: Builder, index: Value, counts: Sequence[Value]) -> list[Value]:
    """The place of the `index`th point in a space of these extents, the last one fastest."""
    places: list[Value] = []
    for count in reversed(counts[1:]):
        places.insert(0, index % b.max(count, 1))
        index /= b.max(count, 1)
    return [index, *places]


def iteration(b: Builder, loop: scf.ParallelOp, numbers: Sequence[Value]) -> list[SSAValue]:
    """Moves the loop's body to `b`, as the iteration of these numbers, counted from zero in each
    dimension. Answers with the values that it gives to the loop's reductions."""
    bounds = zip(numbers, loop.lowerBound, loop.step, strict=True)
    return move_body(loop.body.block, b, [b(n) * step + lower for n, lower, step in bounds])


def combiners(loop: scf.ParallelOp) -> Sequence[Region]:
    end = loop.body.block.last_op
    return () if end is None else end.regions


def reduce(
    b: Builder, loop: scf.ParallelOp, left: Sequence[Operand], right: Sequence[Operand]
) -> list[Value]:
    """Applies each of the loop's combiners."""
    pairs = zip(combiners(loop), left, right, strict=True)
    return [b(clone_body(combiner, b, [x, y])[0]) for combiner, x, y in pairs]


_OPERATORS = {
    **dict.fromkeys(("arith.addi", "arith.addf", "complex.add"), "add"),
    **dict.fromkeys(("arith.muli", "arith.mulf", "complex.mul"), "mul"),
    "arith.xori": "xor",
}


def start_values(b: Builder, launch: Launch, loop: scf.ParallelOp) -> list[Value]:
    """What a gang's part of each reduction starts from. Where counting the loop's initial value
    twice would show, only the first gang counts it."""
    gangs = launch.wide(dims_of(loop) - THREADS)
    values: list[Value] = []
    for start, region in zip(loop.initVals, combiners(loop), strict=True):
        ops = body_ops(region.block)
        if gangs and len(ops) == 1 and (operator := _OPERATORS.get(ops[0].name)):
            neutral = reductions.identity(b, operator, start.type)
            values.append(b.select(launch.position(b, gangs).equals(0), start, neutral))
        else:
            values.append(b(start))
    return values


@contextmanager
def combiner(b: Builder, type: Attribute) -> Generator[tuple[Region, Value, Value]]:
    """A region of `scf.reduce` and its two arguments. End it with `scf.ReduceReturnOp`."""
    block = Block(arg_types=[type, type])
    region = Region(block)
    with b.inside(block):
        yield region, b(block.args[0]), b(block.args[1])


def each_thread(
    b: Builder, launch: Launch, dims: Dims, start: Sequence[SSAValue] = ()
) -> scf.ParallelOp:
    """A loop of one iteration for each thread along `dims`. Its body still needs a terminator."""
    zero, size, one = b.ssa([0, launch.size(b, dims), 1])
    loop = b.insert(scf.ParallelOp([zero], [size], [one], Region(Block(arg_types=[INDEX])), start))
    acc.set_par_dims(loop, in_order(dims))
    return loop
