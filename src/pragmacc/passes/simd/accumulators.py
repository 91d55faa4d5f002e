"""The reductions of a widened loop.

Where the combiner is one known operation, each lane has an accumulator of its own, and the lanes
are combined after the loop. Any other combiner takes the lanes' values one by one.
"""

import math
from collections.abc import Sequence

from xdsl.dialects import scf
from xdsl.ir import Operation, Region, SSAValue

from pragmacc.ir import reductions
from pragmacc.ir.builder import Value
from pragmacc.ir.editing import body_ops, clone_body
from pragmacc.ir.values import float_of
from pragmacc.passes.codegen.regions import combiners
from pragmacc.passes.simd.values import Wide

# An op, the `vector.reduction` that does the same, and OpenACC's operator with its identity.
_KNOWN = {
    "arith.addf": ("add", "add"),
    "arith.addi": ("add", "add"),
    "arith.mulf": ("mul", "mul"),
    "arith.muli": ("mul", "mul"),
    "arith.andi": ("and", "iand"),
    "arith.ori": ("or", "ior"),
    "arith.xori": ("xor", "xor"),
    "arith.maxsi": ("maxsi", "max"),
    "arith.minsi": ("minsi", "min"),
    "arith.maxui": ("maxui", "ior"),
    "arith.minui": ("minui", "iand"),
    "arith.maxnumf": ("maxnumf", "max"),
    "arith.minnumf": ("minnumf", "min"),
    "arith.maximumf": ("maximumf", "max"),
    "arith.minimumf": ("minimumf", "min"),
}
_SKIPS_NAN = {"arith.maxnumf": ">", "arith.minnumf": "<"}


def is_known(op: Operation) -> bool:
    return op.name in _KNOWN


def known_operation(combiner: Region) -> Operation | None:
    ops, end = body_ops(combiner.block), combiner.block.last_op
    if len(ops) != 1 or not is_known(ops[0]) or end is None:
        return None
    is_direct = {*ops[0].operands} == {*combiner.block.args} and end.operands[0].owner is ops[0]
    return ops[0] if is_direct else None


class Accumulators:
    def __init__(self, w: Wide, loop: scf.ParallelOp) -> None:
        self.w = w
        self.reductions = [(region, known_operation(region)) for region in combiners(loop)]

    def start(self, totals: Sequence[Value]) -> list[Value]:
        b = self.w.b
        return [
            total
            if op is None
            else self.w.splat(reductions.identity(b, _KNOWN[op.name][1], total.type))
            for (_, op), total in zip(self.reductions, totals, strict=True)
        ]

    def add(self, so_far: Sequence[Value], parts: Sequence[SSAValue]) -> list[Value]:
        """`parts` are values of the old body."""
        return [
            self._one_by_one(region, total, part) if op is None else self._in_lanes(op, total, part)
            for (region, op), total, part in zip(self.reductions, so_far, parts, strict=True)
        ]

    def finish(self, totals: Sequence[Value], accumulated: Sequence[Value]) -> list[Value]:
        w, results = self.w, list[Value]()
        for (region, op), total, lanes in zip(self.reductions, totals, accumulated, strict=True):
            if op is not None:
                part = w.reduce(_KNOWN[op.name][0], lanes, has_nans=op.name not in _SKIPS_NAN)
                lanes = w.b(clone_body(region, w.b, [total, part])[0])
            results.append(lanes)
        return results

    def _in_lanes(self, op: Operation, total: Value, part: SSAValue) -> Value:
        w, b = self.w, self.w.b
        values = w.vector(_without_identity(part, op))
        if op.name in _SKIPS_NAN:
            # No accumulator is ever NaN, so one comparison does it, which is one instruction.
            new = b.select(b.compare(_SKIPS_NAN[op.name], values, total), values, total)
        else:
            new = b.emit(op.create(operands=[total.ssa, values.ssa], result_types=[total.type]))
        return new if w.mask is None else b.select(w.mask, new, total)

    def _one_by_one(self, combiner: Region, total: Value, part: SSAValue) -> Value:
        w, b = self.w, self.w.b
        with w.each_lane([total]) as (number, state):
            state.values = [b(clone_body(combiner, b, [state.values[0], w.lane(part, number)])[0])]
        return state.values[0]


_IDENTITIES = {
    "arith.addf": 0.0,
    "arith.mulf": 1.0,
    "arith.maxnumf": -math.inf,
    "arith.minnumf": math.inf,
}


def _without_identity(value: SSAValue, combiner: Operation) -> SSAValue:
    """An iteration's own copy begins at the identity, and `identity + x` is `x`."""
    source = value.owner
    if (
        isinstance(source, Operation)
        and source.name == combiner.name
        and source.name in _IDENTITIES
    ):
        for one, other in (source.operands, source.operands[::-1]):
            if float_of(one) == _IDENTITIES[source.name]:
                return other
    return value
