"""Splits a loop with a `tile` clause into loops over tiles around loops over their elements.

By OpenACC 3.3, section 2.9.8, `gang` goes to the tile loops, `vector` to the element loops, and
`worker` to the element loops unless there is a `vector`. Private copies go to the innermost loop,
and each loop has the reductions. Tiles change the order of iterations of a nest, so one that is
not independent keeps its order and loses the clause, with a remark.

    acc.loop gang vector tile({%c8 : index})    acc.loop gang control(%t) = 0 to %n step 8 {
        control(%i) = 0 to %n step 1 {...}        acc.loop vector control(%i) = %t to
                                                      min(%t + 8, %n) step 1 {...}
                                                }
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region, SSAValue

from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, find, is_erased, move_region
from pragmacc.ir.types import INDEX, bit_width
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import bind_variables
from pragmacc.passes.constructs.collapse_loops import collapse
from pragmacc.passes.constructs.iteration import normalize
from pragmacc.passes.general.constants import gather_constants


@dataclass(frozen=True)
class _Axis:
    lower: Value
    upper: Value
    step: Value
    inclusive: bool


@dataclass(frozen=True)
class LoopTiling(Pass):
    name = "acc-loop-tiling"

    default_tile_size: int = 32
    """The size for `*`."""
    innermost_first: bool = False
    """The first size is for the innermost loop, as OpenACC has it. LLVM 22 has the reverse."""
    collapse_tiles: bool = False
    """Make one loop over tiles and one over elements, and not one of each for every variable."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        if self.default_tile_size < 1:
            raise error(None, "default-tile-size must be positive")
        loops = [loop for loop in find(module, acc.LoopOp) if acc.TILE.get(loop)]
        for loop in loops:
            if not is_erased(loop):
                self._apply_to(loop, report)
        if loops:
            gather_constants(module.body)

    def _apply_to(self, loop: acc.LoopOp, report: Report) -> None:
        collapse(loop)
        given = acc.TILE.get(loop) or ()
        acc.TILE.set(loop, None)
        if acc.TILE.entries(loop):
            raise error(position_of(loop), "select a device type before tiling this loop")
        if 0 in map(integer_of, given):
            raise error(position_of(loop), "a tile cannot have size 0")
        if loop.is_container or loop.results:
            report.remark(position_of(loop), "'tile' is not used: this is not a counted loop")
        elif len(loop.step) > 1 and loop.mode() is not acc.LoopMode.INDEPENDENT:
            report.remark(position_of(loop), "'tile' is not used: these loops keep their order")
        else:
            self._tile(loop, given[::-1] if self.innermost_first else given)

    def _tile(self, loop: acc.LoopOp, given: Sequence[SSAValue]) -> None:
        b = Builder.before(loop)
        sizes = [self._size(b, each) for each in given]
        if not all(map(_is_plain, _axes(b, loop), sizes, loop.region.blocks[0].args)):
            normalize(loop, from_zero=True)
        axes = _axes(b, loop)
        spans = [a.step * b.cast(n, a.step.type) for a, n in zip(axes, sizes, strict=False)]
        tiled = list(zip(axes, spans, strict=False))

        tiles = self._nest(b, loop, [_Axis(a.lower, a.upper, n, a.inclusive) for a, n in tiled])
        inside: list[_Axis] = []
        for start, (axis, span) in zip(map(b, _variables(tiles)), tiled, strict=True):
            end = b.min(axis.upper, start + (span - int(axis.inclusive)))
            inside.append(_Axis(start, end, axis.step, axis.inclusive))
        elements = self._nest(b, loop, [*inside, *axes[len(tiled) :]])
        move_region(loop.region, b, _variables(elements))

        has_vector = bool(acc.VECTOR.entries(loop))
        homes: list[tuple[acc.Clause[Any], acc.LoopOp]] = [
            (acc.GANG, tiles[0]),
            (acc.WORKER, tiles[0] if has_vector else elements[0]),
            (acc.VECTOR, elements[0]),
        ]
        for clause, home in homes:
            clause.copy(loop, home)
        tiles[0].combined = loop.combined
        for kind in (acc.PRIVATE, acc.FIRSTPRIVATE, acc.CACHE):
            kind.set(elements[-1], kind.get(loop))
        erase(loop)
        bind_variables(tiles[0])

    def _size(self, b: Builder, given: SSAValue) -> Value:
        size = b.cast(given, INDEX)
        if size.known is None:
            return b.select(size > 0, size, self.default_tile_size)
        return size if size.known > 0 else b(self.default_tile_size)

    def _nest(self, b: Builder, model: acc.LoopOp, axes: Sequence[_Axis]) -> list[acc.LoopOp]:
        """Builds loops over these axes, and leaves `b` in the innermost."""
        loops: list[acc.LoopOp] = []
        for group in [axes] if self.collapse_tiles else [[axis] for axis in axes]:
            body = Block(arg_types=[axis.lower.type for axis in group])
            flags = [axis.inclusive for axis in group]
            loop = acc.LoopOp(
                b.ssa(axis.lower for axis in group),
                b.ssa(axis.upper for axis in group),
                b.ssa(axis.step for axis in group),
                Region(body),
                inclusive=flags if any(flags) else (),
                collapse=len(group) if len(group) > 1 else None,
                reduction=model.reduction_operands,
            )
            acc.LOOP_MODE.copy(model, loop)
            loop.attributes.update(model.attributes)
            loops.append(b.insert(loop))
            b.block, b.next_op = body, Builder.at_end(body, model).insert(acc.YieldOp())
        return loops


def _axes(b: Builder, loop: acc.LoopOp) -> list[_Axis]:
    controls = zip(loop.lowerbound, loop.upperbound, loop.step, loop.inclusive, strict=True)
    return [_Axis(b(lower), b(upper), b(step), flag) for lower, upper, step, flag in controls]


def _variables(loops: Sequence[acc.LoopOp]) -> list[SSAValue]:
    return [variable for loop in loops for variable in loop.region.block.args]


def _is_plain(axis: _Axis, size: Value, variable: SSAValue) -> bool:
    """Whether the loop counts up, and the end of its last tile fits the type of its variable."""
    if {axis.lower.type, axis.upper.type, axis.step.type} != {variable.type}:
        return False
    if axis.step.known is None or axis.step.known < 0 or size.known is None:
        return False
    if axis.upper.known is None:
        return variable.type == INDEX and not axis.inclusive
    return (
        max(axis.upper.known, 0) + axis.step.known * size.known < 1 << bit_width(variable.type) - 1
    )
