"""The edges between the blocks of a region, whichever branch op makes them."""

from collections.abc import Sequence

from xdsl.dialects import cf, llvm
from xdsl.dialects.builtin import DenseArrayBase, i32
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.dialects.dominance import postorder, successors

Jump = cf.BranchOp | llvm.BrOp
Fork = cf.ConditionalBranchOp | llvm.CondBrOp


def last_of(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


def is_graph(region: Region) -> bool:
    return region.first_block is not region.last_block


def has_known_branches(region: Region) -> bool:
    return all(
        (end := block.last_op) is not None
        and (not end.successors or isinstance(end, Jump | Fork | cf.SwitchOp))
        for block in region.blocks
    )


def edge_starts(branch: Operation) -> list[int]:
    """For each successor, the index of the first operand that goes to it."""
    starts = [0 if isinstance(branch, Jump) else 1]
    for target in branch.successors:
        starts.append(starts[-1] + len(target.args))
    return starts[:-1]


def edge_values(branch: Operation) -> list[list[SSAValue]]:
    """For each successor, the values of its arguments."""
    return [
        list(branch.operands[start : start + len(target.args)])
        for start, target in zip(edge_starts(branch), branch.successors, strict=True)
    ]


def set_edge_values(branch: Operation, values: Sequence[Sequence[SSAValue]]) -> None:
    passed = [value for edge in values for value in edge]
    if isinstance(branch, Jump):
        branch.operands = passed
        return
    branch.operands = [branch.operands[0], *passed]
    first, *others = map(len, values)
    branch.properties["operandSegmentSizes"] = DenseArrayBase.from_list(
        i32, [1, first, sum(others)]
    )
    if isinstance(branch, cf.SwitchOp):
        branch.properties["case_operand_segments"] = DenseArrayBase.from_list(i32, others)


def reverse_postorder(region: Region) -> list[Block]:
    """The blocks that can run, each before those that it dominates."""
    return postorder(region.blocks[0], successors)[::-1]


def erase_unreachable(region: Region) -> None:
    kept = set(reverse_postorder(region))
    for block in [block for block in region.blocks if block not in kept]:
        region.detach_block(block).drop_all_references()
