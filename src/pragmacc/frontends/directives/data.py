"""The entry and exit ops that stand for each variable of a data clause."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import Any

from pragmacc.diagnostics import Position
from pragmacc.dialects import acc
from pragmacc.dialects.acc import DataClause, Modifier
from pragmacc.dialects.locations import location_at
from pragmacc.frontends.directives.model import Evaluated, EvaluatedClause, Variable
from pragmacc.ir.builder import Builder
from pragmacc.ir.types import INDEX


@dataclass(frozen=True)
class _Actions:
    clause: DataClause
    entry: type[acc.DataEntryOp]
    exit: type[acc.DataExitOp] | None = None


_ACTIONS = {
    "copy": _Actions(DataClause.COPY, acc.CopyinOp, acc.CopyoutOp),
    "copyin": _Actions(DataClause.COPYIN, acc.CopyinOp, acc.DeleteOp),
    "copyout": _Actions(DataClause.COPYOUT, acc.CreateOp, acc.CopyoutOp),
    "create": _Actions(DataClause.CREATE, acc.CreateOp, acc.DeleteOp),
    "present": _Actions(DataClause.PRESENT, acc.PresentOp, acc.DeleteOp),
    "no_create": _Actions(DataClause.NO_CREATE, acc.NoCreateOp, acc.DeleteOp),
    "attach": _Actions(DataClause.ATTACH, acc.AttachOp, acc.DetachOp),
    "deviceptr": _Actions(DataClause.DEVICEPTR, acc.DevicePtrOp),
    "use_device": _Actions(DataClause.USE_DEVICE, acc.UseDeviceOp),
    "delete": _Actions(DataClause.DELETE, acc.GetDevicePtrOp, acc.DeleteOp),
    "detach": _Actions(DataClause.DETACH, acc.GetDevicePtrOp, acc.DetachOp),
    "host": _Actions(DataClause.UPDATE_HOST, acc.GetDevicePtrOp, acc.UpdateHostOp),
    "device": _Actions(DataClause.UPDATE_DEVICE, acc.UpdateDeviceOp),
    "link": _Actions(DataClause.DECLARE_LINK, acc.DeclareLinkOp),
    "device_resident": _Actions(
        DataClause.DECLARE_DEVICE_RESIDENT, acc.DeclareDeviceResidentOp, acc.DeleteOp
    ),
}
DATA_CLAUSES = tuple(_ACTIONS)


def data_clause(name: str) -> DataClause:
    return _ACTIONS[name].clause


@contextmanager
def at(b: Builder, position: Position | None) -> Generator[None]:
    """The ops that are built inside come from that place in the source."""
    outer = b.location
    b.location = location_at(position) if position else outer
    yield
    b.location = outer


def insert_entry(
    b: Builder, kind: type[acc.DataEntryOp], variable: Variable, **options: Any
) -> acc.DataEntryOp:
    with at(b, variable.position):
        bounds = [
            acc.DataBoundsOp(
                lowerbound=b.cast(each.first, INDEX).ssa,
                extent=b.cast(each.length, INDEX).ssa,
                stride=None if each.stride is None else b.cast(each.stride, INDEX).ssa,
                stride_in_bytes=each.stride is not None,
            )
            for each in reversed(variable.sections)
        ]
        op = kind(
            variable.reference,
            name=variable.name,
            bounds=[b.insert(each).result for each in bounds],
            implicit=variable.implicit,
            var_type=variable.pointee,
            var_ptr_ptr=variable.holder,
            **options,
        )
        return b.insert(op)


@dataclass(frozen=True)
class Mapping:
    """One variable of one data clause."""

    clause: EvaluatedClause
    variable: Variable

    @staticmethod
    def each_of(directive: Evaluated) -> Iterator["Mapping"]:
        for clause in directive.all(*_ACTIONS):
            yield from (Mapping(clause, variable) for variable in clause.variables)

    @property
    def has_exit(self) -> bool:
        return _ACTIONS[self.clause.name].exit is not None

    def enter(self, b: Builder, *, structured: bool = True) -> acc.DataEntryOp:
        return self._entry(b, _ACTIONS[self.clause.name].entry, structured)

    def find(self, b: Builder, *, structured: bool = True) -> acc.DataEntryOp:
        """For an exit whose entry is elsewhere."""
        return self._entry(b, acc.GetDevicePtrOp, structured)

    def leave(self, b: Builder, entry: acc.DataEntryOp) -> None:
        if exit := _ACTIONS[self.clause.name].exit:
            b.place(exit.ending(entry))

    def _entry(self, b: Builder, kind: type[acc.DataEntryOp], structured: bool) -> acc.DataEntryOp:
        flags = (Modifier[word.upper()] for word in self.clause.words)
        modifiers = reduce(Modifier.__or__, flags, Modifier.NONE) & kind.MODIFIERS
        clause = data_clause(self.clause.name)
        return insert_entry(
            b, kind, self.variable, clause=clause, structured=structured, modifiers=modifiers
        )
