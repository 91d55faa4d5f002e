"""Turns data clauses into calls to the runtime (OpenACC 3.3, sections 2.6, 2.7 and 2.14.4).

An entry op acts at the directive that lists it, after that directive's `wait` and under its `if`.
Where one variable is in two clauses of a directive, the clauses that copy in go first and those
that copy out go last, so both copies happen. A `kernel_environment` keeps only its `async`. An
implicit `copy` of data that no kernel can write is not copied back, and neither is a constant.
With shared memory, a `data` or `exit data` directive that would copy back or free data waits for
the queues instead, since the host goes on to use what they may be working on.

    %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
    acc.data dataOperands(%d : memref<8xf32>) { ... }
    acc.delete accPtr(%d : memref<8xf32>)

becomes

    %start = func.call @pragmacc_map(%site, %section, %to_device, %queue)
    ...
    func.call @pragmacc_unmap(%site, %section, %no_flags, %queue)
"""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp, i8
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.memory import final_uses
from pragmacc.analysis.writes import needless_copies
from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.descriptor import address_of
from pragmacc.ir.editing import all_ops, erase, find, inline_region
from pragmacc.ir.types import POINTER, is_memref, is_pointer
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering.directives import lower_wait, wait_for_all
from pragmacc.passes.lowering.sections import Section, describe, has_known_size
from pragmacc.passes.runtime_calls import Data, Runtime, queue_of

_COUNTED: dict[type[Operation], Data] = {
    acc.CopyinOp: Data.TO_DEVICE,
    acc.CreateOp: Data.NONE,
    acc.DeclareDeviceResidentOp: Data.NONE,
    acc.PresentOp: Data.PRESENT,
    acc.NoCreateOp: Data.IF_PRESENT,
}
_ONLY_FINDING = (acc.DataClause.PRESENT, acc.DataClause.NO_CREATE, acc.DataClause.ATTACH)

_Regions = acc.DataOp | acc.HostDataOp | acc.DeclareOp
_Statements = acc.EnterDataOp | acc.ExitDataOp | acc.UpdateOp | acc.DeclareEnterOp
_Directives = _Regions | _Statements | acc.DeclareExitOp | acc.KernelEnvironmentOp


@dataclass(frozen=True)
class LowerData(Pass):
    name = "acc-lower-data"

    separate_memory: bool = True
    """Whether the device has memory of its own. If not, only `firstprivate` copies anything."""
    warn_of_zero: bool = False
    """Warn that shared memory ignores the `zero` modifier (OpenACC 3.3, section 2.7.9)."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        for entry in find(module, acc.DataEntryOp) if self.warn_of_zero else ():
            if entry.has_modifier(acc.Modifier.ZERO) and not isinstance(entry, acc.GetDevicePtrOp):
                message = "'zero' has no effect where the device shares the host's memory"
                report.warning(position_of(entry), message, note("set the data to zero yourself"))
        lowering = _Lowering(module, self.separate_memory)
        directives = find(module, _Directives)
        for directive in directives:
            lowering.claim(directive)
        lowering.order_exits(module)
        for directive in directives:
            lowering.start(directive)
        for op in all_ops(module):
            if isinstance(op, acc.DataEntryOp) and op not in lowering.entered:
                lowering.enter(Builder.before(op), op)
            elif isinstance(op, acc.DataExitOp):
                lowering.exit(op)
        lowering.finish(module, directives)


class _Lowering:
    def __init__(self, module: ModuleOp, separate_memory: bool) -> None:
        self.runtime = Runtime(module)
        self.separate_memory = separate_memory
        self.directives: dict[Operation, Operation] = {}
        """The first directive that lists each entry op."""
        self.entered: dict[acc.DataEntryOp, Value] = {}
        """Each lowered entry op's variable on the device."""
        self.sections: dict[acc.DataEntryOp, Section] = {}
        """What each lowered entry op names. Its exits mostly name the same."""
        self.queues: dict[Operation, Operation] = {}
        """For a data op without an `async`, the directive whose `async` it takes."""
        self.awaited: set[Operation] = set()
        """The exit ops that a wait comes before."""
        self.unchanged = needless_copies(module, self.runtime.symbols) if separate_memory else ()

    def claim(self, directive: Operation) -> None:
        """Ties data ops to their directive, and completes its exit ops."""
        entries = [e for e in acc.DATA.entry_ops(directive) if e not in self.directives]
        for entry in entries:
            self.directives[entry] = self.queues[entry] = directive
            is_structured = isinstance(directive, _Regions | acc.KernelEnvironmentOp)
            if is_structured and type(entry) in _COUNTED and not _exits(entry):
                Builder.after(directive).place(acc.DeleteOp.ending(entry))
        self.queues.update(dict.fromkeys(_exits_from(directive.next_op), directive))

    def order_exits(self, module: ModuleOp) -> None:
        """Only the last exit from a mapping copies, and two variables may turn out to be one."""
        exits = find(module, acc.DataExitOp)
        for first in [op for op in exits if not isinstance(op.prev_op, acc.DataExitOp)]:
            b = Builder.before(first)
            for op in sorted(_exits_from(first), key=self._copies_back):
                b.place(op)

    def _copies_back(self, op: Operation) -> bool:
        return isinstance(op, acc.CopyBackOp) and op not in self.unchanged

    def start(self, directive: Operation) -> None:
        entries = [e for e in acc.DATA.entry_ops(directive) if self.directives[e] is directive]
        entries = sorted(dict.fromkeys(entries), key=_order_of_entry)
        b = Builder.before(directive)
        lower_wait(self.runtime, b, directive)
        early = _needed_before(directive, entries)
        for entry in entries:
            if entry in early and acc.if_condition(directive) is not None:
                raise error(
                    position_of(entry),
                    "this clause's device address is used before its directive's 'if' is known",
                    note("the directive is here", position_of(directive)),
                )
            self.enter(Builder.before(entry if entry in early else directive, entry), entry)

    def enter(self, b: Builder, entry: acc.DataEntryOp) -> None:
        directive = self.directives.get(entry)
        if isinstance(entry, acc.PrivatizingOp):
            raise error(position_of(entry), f"no construct or loop lists this '{entry.name}'")
        if isinstance(entry, acc.DevicePtrOp | acc.CacheOp | acc.DeclareLinkOp):
            self.entered[entry] = b(entry.var)
            return
        if not self.separate_memory and not isinstance(entry, acc.FirstprivateMapInitialOp):
            if not is_pointer(entry.var.type) and (entry.bounds or not is_memref(entry.var.type)):
                self._section(b, entry, entry)  # It must still be a part of an array.
            self.entered[entry] = b(entry.var)
            return
        if isinstance(entry, acc.AttachOp):
            with b.when(_condition(directive)):
                site, queue = self._site(b, entry), self._queue(b, entry)
                self.runtime.do(b, "attach", site, address_of(b, entry.var), queue)
                self._renew(b, entry, entry.var)
            self.entered[entry] = b(entry.var)
            return
        section = self.sections[entry] = self._section(b, entry, entry)
        if isinstance(entry, acc.GetDevicePtrOp) and _is_only_for_exits(entry):
            self.entered[entry] = b(entry.var)
            return
        start = _under(b, directive, section.start, lambda: self._enter(b, entry, section))
        self.entered[entry] = section.relocated(b, start)

    def _enter(self, b: Builder, entry: acc.DataEntryOp, section: Section) -> Value:
        """Answers with the device address of the section."""
        runtime, directive = self.runtime, self.directives.get(entry)
        site, queue = self._site(b, entry), self._queue(b, entry)
        if isinstance(entry, acc.FirstprivateMapInitialOp):
            start = runtime.ask(b, "snapshot", site, section.address, queue)
            last = _last_user(entry)
            after = Builder.after(last, entry)
            queue = queue_of(after, last if isinstance(last, acc.KernelEnvironmentOp) else None)
            runtime.do(after, "drop_snapshot", section.address, start, queue)
            return start
        if isinstance(entry, acc.UpdateDeviceOp):
            flags = Data.TO_DEVICE | _tolerance(directive)
            runtime.do(b, "update", site, section.address, flags, queue)
            return section.start
        if isinstance(entry, acc.GetDevicePtrOp | acc.UseDeviceOp):
            flags = _tolerance(directive) if isinstance(entry, acc.UseDeviceOp) else Data.IF_PRESENT
            return runtime.ask(b, "lookup", site, section.address, flags or Data.PRESENT)
        flags = _COUNTED[type(entry)] | self._counter(entry, entry)
        flags |= Data.IMPLICIT if entry.implicit else Data.NONE
        flags |= Data.ZERO if entry.has_modifier(acc.Modifier.ZERO) else Data.NONE
        flags |= Data.ALWAYS if entry.has_modifier(acc.Modifier.ALWAYSIN) else Data.NONE
        start = runtime.ask(b, "map", site, section.address, flags, queue)
        if entry.var_ptr_ptr is not None:
            holder = address_of(b, entry.var_ptr_ptr)
            runtime.do(b, "attach_section", site, holder, section.start, queue)
            self._renew(b, entry, entry.var_ptr_ptr)
        return start

    def _renew(self, b: Builder, entry: acc.DataEntryOp, pointer: SSAValue) -> None:
        """A memref of bytes is a descriptor that begins with the pointer. Its bounds go along."""
        if is_memref(pointer.type) and pointer.type.element_type == i8:
            whole, flags = describe(b, pointer, i8, ()), Data.TO_DEVICE | Data.IF_PRESENT
            site, queue = self._site(b, entry), self._queue(b, entry)
            self.runtime.do(b, "update", site, whole.address, flags, queue)

    def exit(self, op: acc.DataExitOp) -> None:
        entry = op.acc_var.owner
        if not isinstance(entry, acc.DataEntryOp):
            raise error(
                position_of(op), f"the operand of '{op.name}' must come from a data entry op"
            )
        if not self.separate_memory:
            if self._hands_back(op, entry) and op not in self.awaited:
                self.awaited.update(_exits_from(op))
                b = Builder.before(op)
                with b.when(_condition(self.directives.get(entry))):
                    wait_for_all(self.runtime, b)
            return
        b, runtime, directive = Builder.before(op), self.runtime, self.directives.get(entry)
        flags = self._counter(op, entry)
        with b.when(_condition(directive)):
            site, queue = self._site(b, op, entry), self._queue(b, op)
            pointer = entry.var if isinstance(op, acc.DetachOp) else entry.var_ptr_ptr
            if pointer is not None and not isinstance(op, acc.UpdateHostOp):
                runtime.do(b, "detach", site, address_of(b, pointer), flags & Data.FINALIZE, queue)
            if isinstance(op, acc.UpdateHostOp):
                flags = Data.TO_HOST | _tolerance(directive)
                runtime.do(b, "update", site, self._section(b, op, entry).address, flags, queue)
            elif not isinstance(op, acc.DetachOp):
                if isinstance(op, acc.CopyoutOp) and op not in self.unchanged:
                    flags |= Data.TO_HOST
                    flags |= Data.ALWAYS if op.has_modifier(acc.Modifier.ALWAYSOUT) else Data.NONE
                flags |= Data.IMPLICIT if entry.implicit else Data.NONE
                runtime.do(b, "unmap", site, self._section(b, op, entry).address, flags, queue)

    def _hands_back(self, op: acc.DataExitOp, entry: acc.DataEntryOp) -> bool:
        """Whether `data` or `exit data`, without `async`, leaves this data to the host here."""
        directive = self.directives.get(entry)
        ends = isinstance(directive, acc.DataOp | acc.ExitDataOp | None)
        is_queued = acc.ASYNC.get(op) or (directive and acc.ASYNC.get(directive))
        return ends and not (is_queued or entry.implicit or entry.clause in _ONLY_FINDING)

    def finish(self, module: ModuleOp, directives: list[Operation]) -> None:
        for op in find(module, acc.DataExitOp):
            erase(op)
        for directive in reversed(directives):
            if isinstance(directive, acc.KernelEnvironmentOp):
                acc.DATA.clear(directive)
                acc.WAIT.remove(directive)
            elif isinstance(directive, _Regions):
                inline_region(directive.regions[0], Builder.before(directive))
                erase(directive)
            elif not isinstance(directive, acc.DeclareEnterOp):
                erase(directive)
        for directive in find(module, acc.DeclareEnterOp):
            erase(directive)
        for entry, device in self.entered.items():
            entry.acc_var.replace_all_uses_with(self._resolved(device))
        for entry in self.entered:
            erase(entry)

    def _resolved(self, device: Value) -> SSAValue:
        value = device.ssa
        while isinstance(value.owner, acc.DataEntryOp):
            value = self.entered[value.owner].ssa
        return value

    def _section(self, b: Builder, op: acc.DataClauseOp, entry: acc.DataEntryOp) -> Section:
        bounds = op.bounds or entry.bounds
        if (
            bounds
            and self.separate_memory
            and not has_known_size(entry.var, entry.var_type, bounds)
        ):
            raise error(
                position_of(op),
                "the size of this pointer's elements is unknown, so they cannot be copied",
                note("give the element type with varType(...)"),
            )
        variable = op.var if isinstance(op, acc.CopyBackOp) else entry.var
        if entry in self.sections and variable is entry.var and [*bounds] == [*entry.bounds]:
            return self.sections[entry]
        return describe(b, variable, entry.var_type, bounds)

    def _site(self, b: Builder, *ops: acc.DataClauseOp) -> Value:
        names = [op.var_name.data for op in ops if op.var_name and op.var_name.data]
        entry = ops[-1]
        assert isinstance(entry, acc.DataEntryOp)
        hint = acc.variable_name(entry.var) or entry.var.name_hint
        return self.runtime.site(b, names[0] if names else hint)

    def _queue(self, b: Builder, op: acc.DataClauseOp) -> Value:
        return queue_of(b, op if acc.ASYNC.get(op) else self.queues.get(op))

    def _counter(self, op: acc.DataClauseOp, entry: acc.DataEntryOp) -> Data:
        directive = self.directives.get(entry)
        if isinstance(directive, acc.ExitDataOp) and directive.finalize is not None:
            return Data.DYNAMIC | Data.FINALIZE
        if isinstance(directive, acc.EnterDataOp | acc.ExitDataOp):
            return Data.DYNAMIC
        if isinstance(directive, acc.DeclareEnterOp | acc.DeclareExitOp):
            has_token = directive.token is not None and directive.token.first_use is not None
            return Data.NONE if has_token else Data.LASTING
        return Data.DYNAMIC if directive is None and not op.structured else Data.NONE


def _order_of_entry(entry: acc.DataEntryOp) -> tuple[bool, bool, bool]:
    """What another clause maps must be there to be found, or to have its pointers attached."""
    finds = isinstance(entry, acc.PresentOp | acc.NoCreateOp)
    attaches = entry.var_ptr_ptr is not None or isinstance(entry, acc.AttachOp)
    return finds, attaches, not isinstance(entry, acc.CopyinOp)


def _exits(entry: acc.DataEntryOp) -> list[Operation]:
    return [op for op in users(entry.acc_var) if isinstance(op, acc.DataExitOp)]


def _exits_from(op: Operation | None) -> list[Operation]:
    """The run of exit ops that begins here."""
    run: list[Operation] = []
    while isinstance(op, acc.DataExitOp):
        run.append(op)
        op = op.next_op
    return run


def _is_only_for_exits(entry: acc.DataEntryOp) -> bool:
    endings = acc.DataExitOp | acc.ExitDataOp | acc.UpdateOp | acc.DeclareExitOp
    return all(isinstance(op, endings) for op in users(entry.acc_var))


def _condition(directive: Operation | None) -> SSAValue | int:
    return (directive and acc.if_condition(directive)) or 1


def _tolerance(directive: Operation | None) -> Data:
    is_tolerant = directive is not None and "ifPresent" in directive.properties
    return Data.IF_PRESENT if is_tolerant else Data.NONE


def _under(
    b: Builder, directive: Operation | None, otherwise: Value, address: Callable[[], Value]
) -> Value:
    """`address()` if the directive's `if` holds."""
    condition = None if directive is None else acc.if_condition(directive)
    if condition is None:
        return address()
    branch = b.branch(condition, [POINTER])
    with branch.arm(True):
        branch.give(address())
    with branch.arm(False):
        branch.give(otherwise)
    return branch.results[0]


def _needed_before(directive: Operation, entries: list[acc.DataEntryOp]) -> set[Operation]:
    """The entry ops that cannot wait for their directive, as their result is used sooner."""
    pending: set[Operation] = {entry for entry in entries if entry.parent is directive.parent}
    early: set[Operation] = {entry for entry in entries if entry not in pending}
    op = directive.prev_op
    while pending and op is not None:
        pending.discard(op)
        used = (value.owner for inner in all_ops(op) for value in inner.operands)
        early.update(owner for owner in used if isinstance(owner, Operation) and owner in pending)
        op = op.prev_op
    return early


def _last_user(entry: acc.DataEntryOp) -> Operation:
    """The op of the entry's own block that holds the last use of its result, or of a view."""
    assert entry.parent is not None
    pending = {
        entry.parent.find_ancestor_op_in_block(u.operation) for u in final_uses(entry.acc_var)
    }
    if None in pending:
        raise error(
            position_of(entry), "a firstprivate value must be used in the block that maps it"
        )
    op: Operation = entry
    while pending and op.next_op is not None:
        op = op.next_op
        pending.discard(op)
    return op
