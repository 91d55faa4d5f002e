"""Gives an `acc.loop` that was made of blocks its variable and its bounds."""

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation

from pragmacc.analysis.effects import is_allocation, is_removable
from pragmacc.analysis.variables import is_store, private_copies, scalar_type
from pragmacc.diagnostics import Report, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import body_ops, erase, find, move_body, substitute
from pragmacc.ir.types import is_integer, is_reference
from pragmacc.passes.parallelism.clauses import local_copy
from pragmacc.passes.parallelism.in_order import put_in_order
from pragmacc.passes.structure.edges import is_graph


def localize_counters(loop: acc.LoopOp) -> None:
    """The private variables of the loops that the blocks make become locals, to be promoted."""
    entry = loop.region.blocks[0]
    started = {op.operands[1] for op in entry.ops if is_store(op)}
    b = Builder.at_start(entry, loop)
    for clause in acc.PRIVATE.entry_ops(loop):
        names, type = (clause.var, clause.acc_var), scalar_type(clause.acc_var)
        is_counter = clause.implicit or not started.isdisjoint(names)
        if type and is_integer(type) and is_counter and is_reference(clause.var.type):
            substitute(loop, dict.fromkeys(names, local_copy(b, clause.acc_var, type)))
            acc.PRIVATE.remove(loop, clause.acc_var)
            if clause.acc_var.first_use is None:
                erase(clause)


def recover_control(loop: acc.LoopOp, report: Report) -> None:
    """The loop's region has been structured, as far as it can be."""
    inner = None if is_graph(loop.region) else _only_loop(loop)
    if inner is None:
        _run_in_order(loop, report)
        return
    body, outside = loop.region.block, Builder.before(loop)
    setup = body_ops(body)
    for op in setup[: setup.index(inner)]:
        if not is_allocation(op):
            outside.place(op)
    for op in reversed(setup[setup.index(inner) + 1 :]):
        erase(op)
    for name, value in zip(("lowerbound", "upperbound", "step"), inner.operands, strict=True):
        set_operands(loop, name, [value])
    move_body(inner.body.block, Builder.before(inner), [body.insert_arg(inner.lb.type, 0)])
    erase(inner)
    loop.set_inclusive(())
    loop.unstructured = None
    if (acc.COLLAPSE.get(loop) or 1) > 1 or acc.TILE.get(loop):
        report.remark(position_of(loop), "only the outermost loop of this nest is shared out")
    acc.COLLAPSE.remove(loop)
    acc.TILE.remove(loop)


def _only_loop(loop: acc.LoopOp) -> scf.ForOp | None:
    """The counted loop of the body, if the rest only works out its bounds."""
    ops = body_ops(loop.region.block)
    counted = [op for op in ops if isinstance(op, scf.ForOp)]
    if len(counted) != 1 or counted[0].results or loop.results:
        return None
    position = ops.index(counted[0])
    own = {clause.acc_var for clause in private_copies(loop)}
    own.update(op.results[0] for op in ops if is_allocation(op))

    def only_prepares(op: Operation) -> bool:
        return is_removable(op) and not op.regions and own.isdisjoint(op.operands)

    is_plain = all(map(only_prepares, ops[:position])) and all(
        map(is_removable, ops[position + 1 :])
    )
    return counted[0] if is_plain else None


def _run_in_order(loop: acc.LoopOp, report: Report) -> None:
    if loop.mode() is acc.LoopMode.INDEPENDENT:
        report.warning(
            position_of(loop),
            "this loop runs in order, since its iterations cannot be counted before it starts",
            note("a parallel loop cannot be left early"),
        )
    has_loop = find(loop, scf.ForOp | scf.WhileOp)
    loop.unstructured = None if has_loop and not is_graph(loop.region) else UnitAttr()
    acc.COLLAPSE.remove(loop)
    acc.TILE.remove(loop)
    put_in_order(loop)
