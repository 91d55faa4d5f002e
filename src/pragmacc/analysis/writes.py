"""What a program does through a reference, wherever it is passed."""

from collections.abc import Iterator
from functools import cache

from xdsl.dialects import func, llvm, memref
from xdsl.ir import Operation, SSAValue, Use

from pragmacc.analysis.effects import own_accesses
from pragmacc.analysis.memory import final_uses, is_accessed_by, root_of
from pragmacc.analysis.variables import is_mapping
from pragmacc.dialects import acc
from pragmacc.ir.attributes import referenced_symbol
from pragmacc.ir.editing import Symbols, find
from pragmacc.ir.marks import Mark

_Reading = (
    acc.PrivateOp
    | acc.FirstprivateOp
    | acc.FirstprivateMapInitialOp
    | acc.ReleaseOp
    | acc.ReductionInitOp
    | acc.ReductionCombineRegionOp
)
"""These write nothing themselves, whatever the ops inside them do."""


def uses_anywhere(reference: SSAValue, symbols: Symbols) -> Iterator[Use]:
    """Its uses, followed through views, calls, data clauses and compute regions."""
    seen, pending = {reference}, [reference]
    while pending:
        for use in final_uses(pending.pop()):
            if (alias := _alias(use, symbols)) is None:
                yield use
            elif alias not in seen:
                seen.add(alias)
                pending.append(alias)


def may_write(reference: SSAValue, symbols: Symbols) -> bool:
    """A write to the device's copy counts. A copy back counts unless it is of an implicit `copy`,
    which the lowering leaves out for data that nothing writes."""
    return not all(map(_only_reads, uses_anywhere(reference, symbols)))


def is_constant(reference: SSAValue, symbols: Symbols) -> bool:
    """Whether it points into a constant global, which the machine lets nobody write."""
    source = root_of(reference).owner
    if not isinstance(source, memref.GetGlobalOp | llvm.AddressOfOp):
        return False
    variable = symbols.get(referenced_symbol(source) or "")
    return variable is not None and "constant" in variable.properties


def needless_copies(module: Operation, symbols: Symbols) -> set[acc.CopyoutOp]:
    """Those that end a constant, or an implicit `copy` of data that no kernel can write."""
    names_in = cache(_device_names)

    def is_needless(op: acc.CopyoutOp) -> bool:
        if is_constant(op.var, symbols) or Mark.UNCHANGED.on(op):
            return True
        if not op.implicit or not isinstance(op.acc_var.owner, acc.CopyinOp):
            return False
        root = root_of(op.var)
        others = (x for use in op.acc_var.uses for x in names_in(use.operation).get(root, ()))
        return not any(may_write(name, symbols) for name in {op.acc_var, *others})

    return set(filter(is_needless, find(module, acc.CopyoutOp)))


def _device_names(directive: Operation) -> dict[SSAValue, list[SSAValue]]:
    """Several clauses, on the directive or inside it, may reach one memory or views of it."""
    inside = filter(is_mapping, find(directive, acc.DataEntryOp))
    names: dict[SSAValue, list[SSAValue]] = {}
    for clause in (*acc.DATA.entry_ops(directive), *inside):
        names.setdefault(root_of(clause.var), []).append(clause.acc_var)
    return names


def _alias(use: Use, symbols: Symbols) -> SSAValue | None:
    """The other name that this use gives to the memory."""
    op = use.operation
    if isinstance(op, acc.DataEntryOp) and not isinstance(op, _Reading | acc.ReductionOp):
        return op.acc_var
    if isinstance(op, acc.ComputeRegionOp):
        return op.body.args[use.index]
    if isinstance(op, func.CallOp):
        callee = symbols.get(op.callee.root_reference.data)
        if isinstance(callee, func.FuncOp) and callee.body.blocks:
            return callee.body.blocks[0].args[use.index]
    return None


def _only_reads(use: Use) -> bool:
    op = use.operation
    reference = op.operands[use.index]
    if isinstance(op, acc.CopyBackOp):
        return isinstance(op, acc.CopyoutOp) and bool(op.implicit)
    if isinstance(op, func.CallOp):
        return op.callee.root_reference.data.startswith("printMemref")
    if isinstance(op, _Reading) or reference in acc.DATA.get(op):
        return True
    is_written = any(a.writes and a.reference is reference for a in own_accesses(op))
    return is_accessed_by(use) and not is_written
