"""Gathers constants at the start of the outermost region that they may move to, one of each."""

from collections.abc import Hashable

from xdsl.ir import Block, Operation, Region
from xdsl.traits import IsolatedFromAbove

from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import replace

_CONSTANTS = {"arith.constant", "complex.constant", "llvm.mlir.constant"}


def is_constant(op: Operation) -> bool:
    return op.name in _CONSTANTS


def shares_values(op: Operation) -> bool:
    """Whether code in its regions may be made to use values from outside.

    Not so for a `gpu.launch`, where each would become an argument of the kernel, nor for an op
    that we do not know.
    """
    return op.name.startswith(("scf.", "acc.", "memref.")) and not op.has_trait(IsolatedFromAbove)


def identity(op: Operation) -> Hashable:
    """Equal for ops without regions that differ at most in their operands."""
    return (
        op.name,
        op.result_types,
        frozenset(op.properties.items()),
        frozenset(op.attributes.items()),
    )


def gather_constants(scope: Region) -> None:
    if scope.first_block is not None:
        _gather(scope, scope.first_block, {})


def _gather(region: Region, entry: Block, known: dict[Hashable, Operation]) -> None:
    for block in region.blocks:
        leading = block is entry
        for op in list(block.ops):
            if is_constant(op):
                first = known.setdefault(identity(op), op)
                if first is not op:
                    replace(op, first.results)
                elif not leading:
                    Builder.at_start(entry, op).place(op)
                continue
            leading = False
            for inner in op.regions:
                if shares_values(op):
                    _gather(inner, entry, known)
                else:
                    gather_constants(inner)
