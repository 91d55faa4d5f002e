"""Rewrites of `cf` ops, and of the blocks that they join."""

from collections.abc import Sequence

from xdsl.dialects import cf
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, move_body
from pragmacc.ir.types import bit_width, is_number
from pragmacc.ir.values import integer_of, wrap
from pragmacc.passes.general.arithmetic import negation_of
from pragmacc.passes.structure.edges import reverse_postorder

_Edge = tuple[Block, Sequence[SSAValue]]


def _supersede(op: Operation, new: Operation) -> bool:
    new.attributes.update(op.attributes)
    Builder.before(op).insert(new)
    erase(op)
    return True


def _jump(op: Operation, edge: _Edge) -> bool:
    return _supersede(op, cf.BranchOp(edge[0], *edge[1]))


def _only_jump(block: Block) -> cf.BranchOp | None:
    op = block.first_op
    return op if isinstance(op, cf.BranchOp) and not op.attributes else None


def _onward(edge: _Edge) -> _Edge:
    """The edge that skips a block which only jumps on. A ring of such blocks stays."""
    block, values = edge
    jump = _only_jump(block)
    if jump is None or _only_jump(jump.successor) is not None:
        return edge
    if any(use.operation is not jump for argument in block.args for use in argument.uses):
        return edge
    given: dict[SSAValue, SSAValue] = dict(zip(block.args, values, strict=True))
    return jump.successor, [given.get(value, value) for value in jump.arguments]


def _simplify_jump(op: cf.BranchOp) -> bool:
    edge = _onward((op.successor, op.arguments))
    return edge[0] is not op.successor and _jump(op, edge)


def _simplify_branch(op: cf.ConditionalBranchOp) -> bool:
    then, otherwise = (op.then_block, op.then_arguments), (op.else_block, op.else_arguments)
    if (known := integer_of(op.cond)) is not None:
        return _jump(op, then if known else otherwise)
    if (opposite := negation_of(op.cond)) is not None:
        return _supersede(op, cf.ConditionalBranchOp(opposite, *otherwise, *then))
    first, second = _onward(then), _onward(otherwise)
    if first[0] is second[0]:
        pairs, b = list(zip(first[1], second[1], strict=True)), Builder.before(op)
        if not all(x is y or is_number(x.type) for x, y in pairs):
            return False
        return _jump(
            op, (first[0], [x if x is y else b.select(op.cond, x, y).ssa for x, y in pairs])
        )
    if first is then and second is otherwise:
        return False
    return _supersede(op, cf.ConditionalBranchOp(op.cond, *first, *second))


def _simplify_switch(op: cf.SwitchOp) -> bool:
    known = integer_of(op.flag)
    cases = op.case_values.get_values() if op.case_values else ()
    if cases and known is None:
        return False
    for case, block, values in zip(cases, op.case_blocks, op.case_operand, strict=False):
        if wrap(int(case), bit_width(op.flag.type)) == known:
            return _jump(op, (block, values))
    return _jump(op, (op.default_block, op.default_operands))


def _drop_true_assertion(op: cf.AssertOp) -> bool:
    if holds := bool(integer_of(op.arg)):
        erase(op)
    return holds


def join_blocks(region: Region) -> None:
    """Appends each block that has one way in, a jump, to the block that it comes from."""
    for block in reverse_postorder(region):
        while block.parent and isinstance(jump := block.last_op, cf.BranchOp):
            successor = jump.successor
            if successor is block or not successor.has_one_use() or jump.attributes:
                break
            move_body(successor, Builder.before(jump), jump.arguments)
            if successor.last_op is not None:
                Builder.before(jump).place(successor.last_op)
            erase(jump)
            region.detach_block(successor)


REWRITES = {
    "cf.br": _simplify_jump,
    "cf.cond_br": _simplify_branch,
    "cf.switch": _simplify_switch,
    "cf.assert": _drop_true_assertion,
}
