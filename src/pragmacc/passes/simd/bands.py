"""Lets an independent loop around a walk down columns read memory along its rows.

A few lanes that walk down a large array use a few cache lines of each page, which no prefetcher
foresees. So the walk is cut into bands of a few rows, and all the columns of a long strip go
through one band before the next. Each column still takes its rows in order. What it carries from
band to band, and from the code before the walk to the code after, waits in a buffer.

    scf.parallel (%j) { %sum = scf.for %i ... iter_args(%s = %zero) { a[%i, %j] }  y[%j] = %sum }

becomes, for each strip,

    scf.parallel (%j) { buffer[%j] = %zero }
    scf.for %band ... step %c8 { scf.parallel (%j) { buffer[%j] = scf.for %i in %band ... } }
    scf.parallel (%j) { y[%j] = buffer[%j] }
"""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects import gpu, llvm, scf
from xdsl.dialects.builtin import ModuleOp, i64
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import is_speculatable
from pragmacc.analysis.lanes import Lanes, fits_a_lane
from pragmacc.diagnostics import Report
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import read, stored_type, write
from pragmacc.ir.editing import all_ops, body_ops, captures, defined_in, erase, find
from pragmacc.ir.values import defining_op
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.sequential_loops import run_in_order
from pragmacc.passes.recomputing import Recomputer
from pragmacc.passes.simd import costs
from pragmacc.passes.simd.nests import (
    Access,
    Counted,
    independent,
    index_of,
    is_contiguous,
    is_innermost,
    lanes_of,
    outside,
)

_STRIP = 2048
_ROW_BYTES = 1024
"""A step of a walk that is known to be shorter than this stays near what it has read."""
_STREAMS = 16
"""About as many as a prefetcher follows."""
_MOST_BUFFERS = 8


@dataclass(frozen=True)
class BandLoops(Pass):
    name = "band-loops"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for launch in find(module, gpu.LaunchOp):
            for loop in reversed(find(launch, scf.ParallelOp)):
                for walk in [op for op in _bands(loop) if isinstance(op, scf.ParallelOp)]:
                    run_in_order(walk)
                if (bands := _bands(loop)) and (split := _Split(loop, bands)).is_possible():
                    for walk, rows in bands.items():
                        report.remark(
                            position_of(walk), f"loop blocked for the cache, {rows} at a time"
                        )
                    split.build()


def _bands(loop: scf.ParallelOp) -> dict[Operation, int]:
    """The walks of this loop, each with the rows of a band."""
    inner = [
        op
        for op in loop.body.block.ops
        if isinstance(op, Counted) and is_innermost(op) and not costs.is_short(op)
        if outside(loop).knows(*op.operands[:3])
    ]
    lanes = lanes_of(loop) if inner and not loop.results and not costs.is_short(loop) else None
    if lanes is None or lanes.private:
        return {}
    streams = {op: _streams(lanes, op) for op in inner}
    return {op: min(max(_STREAMS // count, 4), 8) for op, count in streams.items() if count}


def _streams(lanes: Lanes, walk: Counted) -> int:
    """How many of its accesses go down columns. None counts if another goes along rows."""
    varying = [
        op for op in all_ops(walk) if isinstance(op, Access) and not lanes.is_uniform(op.ptr)
    ]
    if not any(is_contiguous(lanes, op) for op in varying) or (down := lanes_of(walk)) is None:
        return 0
    moving = [op for op in varying if not down.is_uniform(op.ptr)]
    if not all(is_contiguous(lanes, op) for op in moving):
        return 0
    return sum(abs(down.stride(op.ptr) or _ROW_BYTES) >= _ROW_BYTES for op in moving)


class _Split:
    """The loop's body in parts: each walk is one, and so are the ops between two. An op that may be
    repeated belongs to none, and is built again wherever it is needed."""

    def __init__(self, loop: scf.ParallelOp, bands: dict[Operation, int]) -> None:
        self.loop, self.bands, self.b = loop, bands, Builder.before(loop)
        self.parts: list[list[Operation]] = [[]]
        for op in body_ops(loop.body.block):
            if op in bands:
                self.parts += [[op], []]
            elif not is_speculatable(op):
                self.parts[-1].append(op)
        self.kept: dict[SSAValue, None] = {x: None for walk in bands for x in walk.results}
        for part, following in zip(self.parts, [*self.parts[1:], []], strict=True):
            needed = [value for op in part for value in self._inputs(op)]
            self._keep(part, [*needed, *self._starts(following)], set())
        self.buffers: dict[SSAValue, Value] = {}

    def _inputs(self, op: Operation) -> list[SSAValue]:
        return [*(() if op in self.bands else op.operands), *captures(op)]

    def _starts(self, part: Sequence[Operation]) -> Sequence[SSAValue]:
        return part[0].operands[3:] if part and part[0] in self.bands else ()

    def _keep(
        self, part: list[Operation], needed: Sequence[SSAValue], seen: set[Operation]
    ) -> None:
        for value in needed:
            op = defining_op(value)
            if op is None or op in part or op in seen or not defined_in(value, self.loop):
                continue
            if is_speculatable(op):
                seen.add(op)
                self._keep(part, op.operands, seen)
            else:
                self.kept[value] = None

    def is_possible(self) -> bool:
        fit = all(fits_a_lane(value.type) for value in self.kept)
        return fit and len(self.kept) <= _MOST_BUFFERS

    def build(self) -> None:
        b, (lower, upper) = self.b, self.loop.operands[:2]
        for value in self.kept:
            buffer = llvm.AllocaOp(b(_STRIP, i64).ssa, stored_type(value.type), 64)
            self.buffers[value] = b.emit(buffer)
        with b.loop(lower, upper, _STRIP) as first:
            strip = first, b.min(first + _STRIP, upper)
            for part, following in zip(self.parts, [*self.parts[1:], []], strict=True):
                if part and part[0] in self.bands:
                    self._walk(strip, part[0])
                elif part or self._starts(following):
                    self._between(strip, part, following)
        erase(self.loop)

    def _between(
        self, strip: tuple[Value, Value], part: list[Operation], following: list[Operation]
    ) -> None:
        with self._columns(strip) as column:
            for op in part:
                copy = self.b.place(op.clone(column.names(self._inputs(op))))
                column.made.update(zip(op.results, copy.results, strict=True))
                for result in filter(self.kept.__contains__, op.results):
                    column.store(result, column.made[result])
            for number, start in enumerate(self._starts(following)):
                column.store(following[0].results[number], column.names([start])[start])

    def _walk(self, strip: tuple[Value, Value], walk: Operation) -> None:
        b, rows, bounds = self.b, self.bands[walk], outside(self.loop, self.b)
        lower, upper = (bounds[value] for value in walk.operands[:2])
        with b.loop(lower, upper, rows) as first:
            band = b.ssa([first, first + b.min(upper - first, rows), b(1, first.type)])
            with self._columns(strip) as column:
                starts = column.names(walk.results).values()
                copy = b.place(walk.clone(column.names(self._inputs(walk))))
                copy.operands = [*band, *starts]
                for result, value in zip(walk.results, copy.results, strict=True):
                    column.store(result, value)

    @contextmanager
    def _columns(self, strip: tuple[Value, Value]) -> Generator["_Column"]:
        with independent(self.b, *strip) as index:
            yield _Column(self, index, index - strip[0])


class _Column:
    """The old loop's values, for one iteration of a new one."""

    def __init__(self, split: _Split, index: Value, place: Value) -> None:
        self.split, self.place = split, place
        self.made: dict[SSAValue, SSAValue] = {index_of(split.loop): index.ssa}
        self._values = Recomputer(split.b, self._at_hand)

    def _address(self, value: SSAValue) -> Value:
        return self.split.b.advance(self.split.buffers[value], self.place, stored_type(value.type))

    def _at_hand(self, value: SSAValue) -> SSAValue | None:
        if value not in self.made and value in self.split.kept:
            self.made[value] = read(self.split.b, self._address(value), value.type).ssa
        return self.made.get(value) if defined_in(value, self.split.loop) else value

    def names(self, values: Sequence[SSAValue]) -> dict[SSAValue, SSAValue]:
        return {value: self._values[value].ssa for value in values}

    def store(self, kept: SSAValue, value: SSAValue) -> None:
        write(self.split.b, value, self._address(kept))
