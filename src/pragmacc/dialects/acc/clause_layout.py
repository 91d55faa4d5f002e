"""How a clause that may follow a `device_type` is stored.

The IR spreads such a clause over an operand list and up to five arrays. This file alone knows how.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    UnitAttr,
    i32,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import IRDLOperation

from pragmacc.dialects.acc.attributes import DeviceTypeAttr, GangArgTypeAttr
from pragmacc.dialects.acc.enums import DeviceType, GangArgType
from pragmacc.dialects.segments import has_operands, operands_named, set_operands

T = TypeVar("T")


class Group(NamedTuple):
    """One appearance of a clause, as stored. A bare keyword has no operands."""

    device: DeviceType
    operands: tuple[SSAValue, ...] = ()
    has_devnum: bool = False
    """In a `wait`, the first operand is the device number."""
    roles: tuple[GangArgType, ...] = ()
    """In a `gang`, what each operand is."""


def _array(op: Operation, name: str | None) -> tuple[Any, ...]:
    array = op.properties.get(name or "")
    return cast(ArrayAttr, array).data if isinstance(array, ArrayAttr) else ()


def devices_in(op: Operation, name: str | None) -> list[DeviceType]:
    return [each.data for each in _array(op, name)]


def _store(op: Operation, name: str | None, elements: Iterable[Attribute]) -> None:
    """An empty array is left out."""
    if name is None:
        return
    if array := tuple(elements):
        op.properties[name] = ArrayAttr(array)
    else:
        op.properties.pop(name, None)


def _store_devices(op: Operation, name: str | None, devices: Iterable[DeviceType]) -> None:
    _store(op, name, (DeviceTypeAttr(device) for device in devices))


def named_devices(op: Operation) -> set[DeviceType]:
    """Every device type that some clause of `op` is for."""
    arrays = (_array(op, name) for name in op.properties)
    return {each.data for array in arrays for each in array if isinstance(each, DeviceTypeAttr)}


def applicable(op: Operation, device: DeviceType) -> tuple[DeviceType, ...]:
    """Whose clauses apply on `device`, the most particular first (OpenACC 3.3, section 2.4).

    `device_type(*)` stands only for devices that the directive does not name.
    """
    if device is DeviceType.NONE:
        return (device,)
    return (device if device in named_devices(op) else DeviceType.STAR, DeviceType.NONE)


class Clause(ABC, Generic[T]):
    """One clause, on whichever op has it. On an op that cannot have it, it reads as absent."""

    keyword: str

    @abstractmethod
    def entries(self, op: Operation) -> dict[DeviceType, T]:
        """The clause as written for each device type."""

    @abstractmethod
    def set_entries(self, op: Operation, entries: dict[DeviceType, T]) -> None: ...

    def get(self, op: Operation, device: DeviceType = DeviceType.NONE) -> T | None:
        """The clause that applies on `device`: its own, else that of `*`, else the default."""
        if entries := self.entries(op):
            for each in applicable(op, device):
                if each in entries:
                    return entries[each]
        return None

    def set(self, op: Operation, value: T | None, device: DeviceType = DeviceType.NONE) -> None:
        """Write the clause for one device type, or with `None` remove it there."""
        entries = self.entries(op)
        if value is not None:
            self.set_entries(op, entries | {device: value})
        elif entries.pop(device, None) is not None:
            self.set_entries(op, entries)

    def remove(self, op: Operation) -> None:
        """Remove the clause for every device type."""
        if self.entries(op):
            self.set_entries(op, {})

    def copy(self, source: Operation, target: Operation) -> None:
        """Give `target` the clause just as `source` has it."""
        if (entries := self.entries(source)) or self.entries(target):
            self.set_entries(target, entries)


@dataclass(frozen=True)
class OperandClause(Clause[T]):
    """A clause whose arguments are operands. The other strings name the op's properties."""

    keyword: str
    operands: str
    devices: str
    decode: Callable[[Group], T]
    encode: Callable[[DeviceType, T], Group]
    bare: str | None = None
    segments: str | None = None
    devnums: str | None = None
    roles: str | None = None

    def is_by_device(self, op: Operation) -> bool:
        """Whether `op` has the arrays for this clause."""
        return isinstance(op, IRDLOperation) and self.devices in op.get_irdl_definition().properties

    def groups(self, op: Operation) -> list[Group]:
        if not self.is_by_device(op):
            return _plain_groups(op, self.keyword)
        groups = [Group(device) for device in devices_in(op, self.bare)]
        values = operands_named(op, self.operands)
        devices = devices_in(op, self.devices)
        sizes = self.sizes(op) or [1] * len(devices)
        devnums = [bool(each) for each in _array(op, self.devnums)] or [False] * len(devices)
        roles = tuple(each.data for each in _array(op, self.roles))
        start = 0
        for device, size, devnum in zip(devices, sizes, devnums, strict=False):
            span = slice(start, start + size)
            groups.append(Group(device, values[span], devnum, roles[span]))
            start += size
        return groups

    def sizes(self, op: Operation) -> Sequence[int]:
        """How many operands each device type has, for a clause that takes several."""
        segments = op.properties.get(self.segments or "")
        return () if segments is None else cast("DenseArrayBase[Any]", segments).get_values()

    def layout(self, groups: Sequence[Group]) -> dict[str, Attribute]:
        """The properties that describe these groups."""
        given = [group for group in groups if group.operands]
        arrays: dict[str | None, list[Attribute]] = {
            self.bare: [DeviceTypeAttr(group.device) for group in groups if not group.operands],
            self.devices: [DeviceTypeAttr(group.device) for group in given],
            self.devnums: [BoolAttr.from_bool(group.has_devnum) for group in given],
            self.roles: [GangArgTypeAttr(role) for group in given for role in group.roles],
        }
        properties: dict[str, Attribute] = {
            name: ArrayAttr(array) for name, array in arrays.items() if name and array
        }
        if self.segments and given:
            sizes = [len(group.operands) for group in given]
            properties[self.segments] = DenseArrayBase.from_list(i32, sizes)
        return properties

    @property
    def properties(self) -> list[str]:
        names = (self.devices, self.bare, self.segments, self.devnums, self.roles)
        return [name for name in names if name]

    def entries(self, op: Operation) -> dict[DeviceType, T]:
        return {group.device: self.decode(group) for group in self.groups(op)}

    def set_entries(self, op: Operation, entries: dict[DeviceType, T]) -> None:
        groups = [self.encode(device, value) for device, value in entries.items()]
        if not self.is_by_device(op):
            return _set_plain(op, self.keyword, groups)
        for name in self.properties:
            op.properties.pop(name, None)
        op.properties.update(self.layout(groups))
        return set_operands(op, self.operands, [v for group in groups for v in group.operands])


def plain_flag(op: Operation, keyword: str) -> str | None:
    """The unit property for a bare `async` or `wait`, on an op that takes no `device_type`."""
    known = op.get_irdl_definition().properties if isinstance(op, IRDLOperation) else {}
    return next((name for name in (keyword, f"{keyword}Only") if name in known), None)


_PLAIN_OPERANDS = {"async": "async_operand", "wait": "wait_operands"}


def _plain_groups(op: Operation, keyword: str) -> list[Group]:
    if not has_operands(op, _PLAIN_OPERANDS.get(keyword, "")):
        return []
    devnum = operands_named(op, "wait_devnum") if keyword == "wait" else ()
    values = devnum + operands_named(op, _PLAIN_OPERANDS[keyword])
    bare = plain_flag(op, keyword)
    present = values or bare is None or bare in op.properties  # acc.wait always waits.
    return [Group(DeviceType.NONE, values, bool(devnum))] if present else []


def _set_plain(op: Operation, keyword: str, groups: Sequence[Group]) -> None:
    assert all(g.device is DeviceType.NONE for g in groups), f"{op.name} takes no device_type"
    group = groups[0] if groups else Group(DeviceType.NONE)
    set_operands(op, _PLAIN_OPERANDS[keyword], group.operands[group.has_devnum :])
    if keyword == "wait":
        set_operands(op, "wait_devnum", group.operands[: group.has_devnum])
    if bare := plain_flag(op, keyword):
        op.properties.pop(bare, None)
        if groups and not group.operands:
            op.properties[bare] = UnitAttr()


@dataclass(frozen=True)
class Slot(Generic[T]):
    """Where an `AttributeClause` keeps some of its values: in one array, their devices in another.

    Without `values`, being listed in `devices` means `constant`.
    """

    devices: str
    values: str | None = None
    constant: T | None = None
    decode: Callable[[Any], T] | None = None
    encode: Callable[[T], Attribute | None] = lambda _: None


@dataclass(frozen=True)
class AttributeClause(Clause[T]):
    """A clause whose argument is known at compile time. A value goes in the first slot it fits."""

    keyword: str
    slots: tuple[Slot[T], ...]

    def entries(self, op: Operation) -> dict[DeviceType, T]:
        entries: dict[DeviceType, T] = {}
        for slot in self.slots:
            devices = devices_in(op, slot.devices)
            if slot.decode:
                entries.update(
                    zip(devices, map(slot.decode, _array(op, slot.values)), strict=False)
                )
            else:
                entries.update(dict.fromkeys(devices, cast(T, slot.constant)))
        return entries

    def set_entries(self, op: Operation, entries: dict[DeviceType, T]) -> None:
        left = dict(entries)
        for slot in self.slots:
            devices = [
                device
                for device, value in left.items()
                if (slot.encode(value) is not None if slot.values else value == slot.constant)
            ]
            values = [slot.encode(left.pop(device)) for device in devices]
            _store_devices(op, slot.devices, devices)
            _store(op, slot.values, (value for value in values if value is not None))
