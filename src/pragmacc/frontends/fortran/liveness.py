"""Whether the value of a scalar variable can matter across the edge of a compute construct."""

from collections.abc import Collection

from xdsl.dialects import func
from xdsl.ir import Block, Operation, SSAValue

from pragmacc.dialects import acc
from pragmacc.frontends.fortran import fir
from pragmacc.frontends.fortran.paths import final_uses, is_load, is_store
from pragmacc.ir.editing import ancestors

_RUNS_ONCE = {"fir.if", "acc.data", "acc.host_data"}


def is_read_by(construct: Operation, variable: SSAValue) -> bool:
    """Whether the construct may read the value that the variable has before it."""
    return _is_reached(construct, variable, inside=True)


def is_read_after(construct: Operation, variable: SSAValue) -> bool:
    """In the same procedure."""
    return _is_reached(construct, variable, inside=False)


def is_local(variable: SSAValue) -> bool:
    """Whether only its own procedure reaches it, and only by its name."""
    is_kept = any(
        fir.name_of(each.operation) == "fir.store" and not is_store(each)
        for each in final_uses(variable)
    )
    is_on_stack = fir.made_by(fir.views_of(variable)[-1], "fir.alloca") is not None
    return is_on_stack and not is_kept and "target" not in fir.attributes_of(variable)


def may_be_present(variable: SSAValue) -> bool:
    """Whether anything may have put it on the device."""
    uses = final_uses(variable)
    return not is_local(variable) or not all(is_load(x) or is_store(x) for x in uses)


def _is_reached(construct: Operation, variable: SSAValue, *, inside: bool) -> bool:
    uses = list(final_uses(variable))
    stores = {each.operation for each in uses if is_store(each)}
    reads = [each.operation for each in uses if not is_store(each)]
    search = _Search(construct, stores)
    return any(
        search.leads_back(op)
        for op in reads
        if construct.is_ancestor(op) == inside and not isinstance(op, acc.DataExitOp)
    )


class _Search:
    def __init__(self, construct: Operation, stores: Collection[Operation]) -> None:
        self._construct, self._stores = construct, stores
        self._around = {construct, *ancestors(construct)}
        self._seen: set[Operation | Block] = set()

    def leads_back(self, read: Operation) -> bool:
        """Whether some way from the construct to `read` passes no store."""
        pending = [read]
        while pending:
            op = pending.pop()
            if op in self._seen:
                continue
            self._seen.add(op)
            if (before := op.prev_op) is not None:
                if before in self._around:
                    return True
                pending += [before] * (before not in self._stores)
                continue
            assert op.parent is not None
            pending += [use.operation for use in op.parent.uses]
            parent = op.parent_op()
            if op.parent.prev_block is None and parent and not isinstance(parent, func.FuncOp):
                if parent in self._around and fir.name_of(parent) not in _RUNS_ONCE:
                    return True
                pending.append(parent)
        return False
