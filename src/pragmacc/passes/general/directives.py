"""Rewrites of `acc` ops."""

from xdsl.ir import Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import clone_body, erase
from pragmacc.ir.values import integer_of, users


def _resolve_if(op: Operation) -> bool:
    condition = acc.if_condition(op)
    known = None if condition is None else integer_of(condition)
    if known is None:
        return False
    if known:
        acc.set_if_condition(op, None)
        return True
    return _run_on_host(op) if isinstance(op, acc.HostDataOp) else _drop_directive(op)


def _drop_directive(op: Operation) -> bool:
    """With its clauses, which would otherwise still move data. Shared clauses prevent it."""
    entries = list(dict.fromkeys(acc.DATA.entry_ops(op)))
    others = [user for entry in entries for user in users(entry.acc_var) if user is not op]
    if not all(isinstance(user, acc.DataExitOp) for user in others):
        return False
    for each in [op, *dict.fromkeys(others), *entries]:
        erase(each)
    return True


def _run_on_host(op: acc.HostDataOp) -> bool:
    if op.region.first_block is not None:
        variables: dict[SSAValue, SSAValue] = {x.acc_var: x.var for x in acc.DATA.entry_ops(op)}
        if any(device.type != host.type for device, host in variables.items()):
            return False
        clone_body(op.region, Builder.before(op), values=variables)
    erase(op)
    return True


def _simplify_atomic_update(op: acc.AtomicUpdateOp) -> bool:
    """An update that ignores the old value is a write, or nothing. A capture keeps its pair."""
    body = op.region.block
    end = body.first_op
    if not isinstance(end, acc.YieldOp) or isinstance(op.parent_op(), acc.AtomicCaptureOp):
        return False
    if end.operands[0] is not body.args[0]:
        Builder.before(op).insert(acc.AtomicWriteOp(op.x, end.operands[0], if_=op.if_cond))
    erase(op)
    return True


def _drop_empty_environment(op: acc.KernelEnvironmentOp) -> bool:
    if op.region.block.first_op is not None:
        return False
    if wait := acc.WAIT.get(op):
        Builder.before(op).insert(acc.WaitOp(wait, async_=acc.ASYNC.get(op)))
    erase(op)
    return True


def _merge_inputs(op: acc.ComputeRegionOp) -> bool:
    first: dict[SSAValue, SSAValue] = {}
    changed = False
    for value, argument in zip(op.input_args, op.input_arguments, strict=True):
        if first.setdefault(value, argument) is not argument and argument.first_use is not None:
            argument.replace_all_uses_with(first[value])
            changed = True
    return changed


REWRITES = {
    **dict.fromkeys(["acc.enter_data", "acc.exit_data", "acc.update"], _resolve_if),
    "acc.host_data": _resolve_if,
    "acc.atomic.update": _simplify_atomic_update,
    "acc.kernel_environment": _drop_empty_environment,
    "acc.compute_region": _merge_inputs,
}
