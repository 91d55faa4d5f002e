"""Puts the reductions of a parallel loop in the form that LLVM keeps in SIMD accumulators."""

import math

from xdsl.dialects import arith, scf
from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Operation, SSAValue

from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import body_ops
from pragmacc.ir.values import float_of
from pragmacc.passes.codegen.regions import combiners

_REORDERED = FastMathFlagsAttr([FastMathFlag.REASSOC])
_NO_NAN = FastMathFlagsAttr([FastMathFlag.NO_NANS, FastMathFlag.NO_SIGNED_ZEROS])
_IDENTITIES: dict[type[Operation], float] = {
    arith.AddfOp: 0.0,
    arith.MulfOp: 1.0,
    arith.MaxnumfOp: -math.inf,
    arith.MinnumfOp: math.inf,
}


def loosen(loop: scf.ParallelOp) -> None:
    end = loop.body.block.last_op
    assert end is not None
    for index, region in enumerate(combiners(loop)):
        ops = body_ops(region.block)
        if (
            len(ops) != 1
            or type(ops[0]) not in _IDENTITIES
            or {*ops[0].operands} != {*region.block.args}
        ):
            continue
        (op,), start = ops, loop.initVals[index]
        end.operands[index] = _without_identity(end.operands[index], op)
        if isinstance(op, arith.AddfOp | arith.MulfOp):
            op.properties["fastmath"] = _REORDERED
        else:
            # With NaNs made harmless beforehand, one instruction does each of the two steps.
            end.operands[index] = _without_nan(Builder.before(end), end.operands[index], op)
            first = len(loop.operands) - len(loop.initVals)
            loop.operands[first + index] = _without_nan(Builder.before(loop), start, op)
            op.properties["fastmath"] = _NO_NAN


def _without_identity(value: SSAValue, combiner: Operation) -> SSAValue:
    """An iteration's own copy begins at the identity, and `identity + x` is `x`."""
    source = value.owner
    if isinstance(source, Operation) and source.name == combiner.name:
        for one, other in (source.operands, source.operands[::-1]):
            if float_of(one) == _IDENTITIES[type(combiner)]:
                return other
    return value


def _without_nan(b: Builder, value: SSAValue, combiner: Operation) -> SSAValue:
    identity = _IDENTITIES[type(combiner)]
    return b.select(b.compare(">" if identity < 0 else "<", value, identity), value, identity).ssa
