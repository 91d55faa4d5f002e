"""Where a reference comes from: the views that made it, and whether it is the host's."""

from collections.abc import Iterator

from xdsl.dialects import arith, memref, scf
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from pragmacc.analysis.memory import is_view, root_of
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder


def lineage(reference: SSAValue) -> list[SSAValue]:
    """`reference`, what it is a view of, what that is a view of, and so on."""
    chain = [reference]
    while isinstance(op := chain[-1].owner, Operation) and is_view(op):
        chain.append(op.operands[0])
    return chain


def without_casts(reference: SSAValue) -> SSAValue:
    while isinstance(op := reference.owner, memref.CastOp):
        reference = op.source
    return reference


def view_again(b: Builder, view: SSAValue, base: SSAValue, other: SSAValue) -> SSAValue:
    """What `view` is to `base`, built for `other`."""
    if view is base:
        return other
    assert isinstance(view, OpResult)
    source = view.op.operands[0]
    copy = view.op.clone({source: view_again(b, source, base, other)})
    return b.place(copy).results[view.index]


def is_on_device(reference: SSAValue) -> bool:
    """Whether data clauses gave it on every path, as they do for two swapped buffers."""
    seen: set[SSAValue] = set()
    pending = [reference]
    while pending:
        root = root_of(pending.pop())
        if root in seen or isinstance(root.owner, acc.DataEntryOp):
            continue
        seen.add(root)
        if not (sources := list(_sources(root))):
            return False
        pending += sources
    return True


def _sources(value: SSAValue) -> Iterator[SSAValue]:
    """The values that `value` may be, if it only passes one of them on."""
    assert isinstance(value, OpResult | BlockArgument)
    owner, index = value.owner, value.index
    op = owner.parent_op() if isinstance(owner, Block) else owner
    if isinstance(op, arith.SelectOp):
        yield from op.operands[1:]
    elif isinstance(op, scf.IfOp):
        yield from (_passed_on(region.block)[index] for region in op.regions)
    elif isinstance(op, scf.ForOp):
        index -= isinstance(owner, Block)
        yield from (op.iter_args[index], _passed_on(op.body.block)[index])
    elif isinstance(op, scf.WhileOp):
        before, after = (region.block for region in op.regions)
        if owner is before:
            yield from (op.operands[index], _passed_on(after)[index])
        else:
            yield _passed_on(before)[index + 1]


def _passed_on(block: Block) -> tuple[SSAValue, ...]:
    assert block.last_op is not None
    return tuple(block.last_op.operands)
