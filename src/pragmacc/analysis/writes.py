"""Whether a program may write through a reference, wherever it is passed."""

from xdsl.dialects import func
from xdsl.ir import SSAValue, Use

from pragmacc.analysis.effects import own_accesses
from pragmacc.analysis.memory import final_uses, is_accessed_by
from pragmacc.dialects import acc
from pragmacc.ir.editing import Symbols


def may_write(reference: SSAValue, symbols: Symbols) -> bool:
    """A write to the device's copy counts. A copy back counts unless it is of an implicit `copy`,
    which the lowering leaves out for data that nothing writes."""
    seen, pending = {reference}, [reference]
    while pending:
        for use in final_uses(pending.pop()):
            aliases = _aliases(use, symbols)
            if aliases is None:
                return True
            pending += [alias for alias in aliases if alias not in seen]
            seen.update(aliases)
    return False


def _aliases(use: Use, symbols: Symbols) -> list[SSAValue] | None:
    """The other names that this use gives to the memory; None if it may write."""
    op = use.operation
    if isinstance(op, acc.CopyBackOp):
        return [] if isinstance(op, acc.CopyoutOp) and op.implicit else None
    if isinstance(op, acc.PrivateOp | acc.FirstprivateOp | acc.FirstprivateMapInitialOp):
        return []
    if isinstance(op, acc.ReductionOp):
        return None
    if isinstance(op, acc.DataEntryOp):
        return [op.acc_var]
    if isinstance(op, acc.ComputeRegionOp):
        return [op.body.args[use.index]]
    if isinstance(op, acc.ReleaseOp | acc.ReductionInitOp) or op.operands[
        use.index
    ] in acc.DATA.get(op):
        return []
    if isinstance(op, acc.ReductionCombineRegionOp):
        return []
    if isinstance(op, func.CallOp):
        callee = symbols.get(op.callee.root_reference.data)
        if isinstance(callee, func.FuncOp) and callee.body.blocks:
            return [callee.body.blocks[0].args[use.index]]
        return [] if op.callee.root_reference.data.startswith("printMemref") else None
    reference = op.operands[use.index]
    is_written = any(a.writes and a.reference is reference for a in own_accesses(op))
    return [] if is_accessed_by(use) and not is_written else None
