"""The syntax of clauses that may follow a `device_type`.

A clause lists the device types that have it bare, then a group of operands for each other one:

    wait([#acc.device_type<host>], {devnum: %d : i32, %q : i32} [#acc.device_type<nvidia>])

A group without a device type, or the keyword alone, is for every device.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from xdsl.dialects import builtin
from xdsl.ir import Attribute, SSAValue

from pragmacc.dialects.acc import DeviceType, DeviceTypeAttr, GangArgType
from pragmacc.dialects.acc.clause_layout import Group, OperandClause, devices_in
from pragmacc.dialects.text.forms import Draft, Part, View
from pragmacc.dialects.text.reader import Reader
from pragmacc.dialects.text.writer import Writer

_ROLES = {role.lower(): role for role in GangArgType}
EVERY_DEVICE = builtin.ArrayAttr([DeviceTypeAttr(DeviceType.NONE)])


def _read_device(reader: Reader) -> DeviceType:
    start, device = reader.pos, reader.parse_attribute()
    if not isinstance(device, DeviceTypeAttr):
        reader.raise_error("expected a device type, such as #acc.device_type<nvidia>", start)
    return device.data


def _read_suffix(reader: Reader) -> DeviceType:
    if not reader.take("["):
        return DeviceType.NONE
    device = _read_device(reader)
    reader.need("]")
    return device


def _listed(devices: Iterable[DeviceType]) -> str:
    return f"[{', '.join(f'#acc.device_type<{device}>' for device in devices)}]"


def _suffix(device: DeviceType) -> str:
    return "" if device is DeviceType.NONE else f" {_listed([device])}"


def _array(devices: Iterable[DeviceType]) -> Attribute:
    return builtin.ArrayAttr(map(DeviceTypeAttr, devices))


class Keyword(Part):
    """A clause that starts with its own word."""

    keyword: str

    def is_next(self, reader: Reader) -> bool:
        return reader.token.text == self.keyword


class ByDevice(Keyword):
    def __init__(self, clause: OperandClause[Any]) -> None:
        self.clause, self.keyword, self.properties = clause, clause.keyword, clause.properties

    def read(self, reader: Reader, draft: Draft) -> None:
        draft.properties.update(self.clause.layout(self.read_groups(reader, draft)))

    def read_groups(self, reader: Reader, draft: Draft) -> list[Group]:
        """The operands go into the draft; a group gets a `None` in place of each."""
        reader.advance()
        if self.clause.bare and reader.token.text != "(":
            return [Group(DeviceType.NONE)]
        reader.need("(")
        groups: list[Group] = []
        if self.clause.bare and reader.token.text == "[":
            groups += map(Group, reader.enclosed("[]", lambda: _read_device(reader)))
        if not groups or reader.take(","):
            groups += reader.several(lambda: self._read_group(reader, draft))
        reader.need(")")
        return groups

    def _read_group(self, reader: Reader, draft: Draft) -> Group:
        roles: list[GangArgType] = []

        def operand() -> Any:
            if self.clause.roles:
                if reader.token.text not in _ROLES:
                    after = "new value expected after comma"
                    first = "expect at least one of num, dim or static values"
                    reader.raise_error(after if roles else first)
                roles.append(_ROLES[reader.advance().text])
                reader.need("=")
            reader.typed_use(draft, self.clause.operands)

        if not self.clause.segments:
            return Group(operands=(operand(),), device=_read_suffix(reader))
        reader.need("{")
        if has_devnum := bool(self.clause.devnums) and reader.take("devnum"):
            reader.need(":")
        operands = tuple(reader.several(operand))
        reader.need("}")
        return Group(_read_suffix(reader), operands, has_devnum, tuple(roles))

    def write(self, writer: Writer, view: View) -> None:
        groups = self.clause.groups(view.op)
        bare = [group.device for group in groups if not group.operands]
        texts = [self._group_text(writer, group) for group in groups if group.operands]
        if texts or bare not in ([], [DeviceType.NONE]):
            writer.write(f" {self.keyword}({', '.join([_listed(bare)] * bool(bare) + texts)})")
        elif bare:
            writer.write(f" {self.keyword}")

    def _group_text(self, writer: Writer, group: Group) -> str:
        labels = [f"{role.lower()}=" for role in group.roles] or [""] * len(group.operands)
        labelled = zip(labels, group.operands, strict=True)
        text = ", ".join(label + writer.typed(operand) for label, operand in labelled)
        if self.clause.segments:
            text = f"{{{'devnum: ' * group.has_devnum}{text}}}"
        return text + _suffix(group.device)


class Plain(Keyword):
    """`async` or `wait` on a directive that takes no `device_type`: bare, or with operands."""

    def __init__(self, keyword: str, operands: str, bare: str) -> None:
        self.keyword, self.operands, self.properties = keyword, operands, (bare,)

    def read(self, reader: Reader, draft: Draft) -> None:
        reader.advance()
        if reader.token.text == "(":
            reader.typed_uses(draft, self.operands)
        else:
            draft.properties[self.properties[0]] = builtin.UnitAttr()

    def write(self, writer: Writer, view: View) -> None:
        values: Sequence[SSAValue] = view.values[self.operands]
        if values:
            writer.write(f" {self.keyword}({writer.listed(values)})")
        elif self.is_given(view):
            writer.write(f" {self.keyword}")


class Devices(Keyword):
    """A clause without arguments: alone for every device, or with a list of them."""

    def __init__(self, keyword: str, name: str | None = None, gap: str = " ") -> None:
        self.keyword, self.gap, self.properties = keyword, gap, (name or keyword,)

    def read(self, reader: Reader, draft: Draft) -> None:
        reader.advance()
        devices = [DeviceType.NONE]
        if reader.take("("):
            devices = reader.enclosed("[]", lambda: _read_device(reader))
            reader.need(")")
        draft.properties[self.properties[0]] = _array(devices)

    def write(self, writer: Writer, view: View) -> None:
        devices = devices_in(view.op, self.properties[0])
        if devices == [DeviceType.NONE]:
            writer.write(f" {self.keyword}")
        elif devices:
            writer.write(f" {self.keyword}{self.gap}({_listed(devices)})")


def _add(draft: Draft, values: str, value: Attribute, device: DeviceType) -> None:
    for name, element in ((values, value), (f"{values}DeviceType", DeviceTypeAttr(device))):
        earlier: Any = draft.properties.get(name, ())
        draft.properties[name] = builtin.ArrayAttr([*earlier, element])


def _pairs(writer: Writer, view: View, values: str) -> list[str]:
    pairs = zip(
        view.property(values) or (), devices_in(view.op, f"{values}DeviceType"), strict=True
    )
    return [writer.text(value) + _suffix(device) for value, device in pairs]


class Bind(Keyword):
    """`bind(@function [device], "name" [device])` on a routine."""

    keyword = "bind"
    properties = ("bindIdName", "bindStrName", "bindIdNameDeviceType", "bindStrNameDeviceType")

    def read(self, reader: Reader, draft: Draft) -> None:
        def binding() -> None:
            start, name = reader.pos, reader.parse_attribute()
            if not isinstance(name, builtin.SymbolRefAttr | builtin.StringAttr):
                reader.raise_error("expected symbol reference or string attribute", start)
            values = self.properties[isinstance(name, builtin.StringAttr)]
            _add(draft, values, name, _read_suffix(reader))

        reader.advance()
        reader.enclosed("()", binding)

    def write(self, writer: Writer, view: View) -> None:
        if names := _pairs(writer, view, "bindIdName") + _pairs(writer, view, "bindStrName"):
            writer.write(f" bind({', '.join(names)})")


class RoutineGang(Keyword):
    """`gang([devices], dim: 2 [device])` on a routine."""

    keyword = "gang"
    properties = ("gang", "gangDim", "gangDimDeviceType")

    def read(self, reader: Reader, draft: Draft) -> None:
        def item() -> None:
            if reader.token.text == "[":
                draft.properties["gang"] = _array(
                    reader.enclosed("[]", lambda: _read_device(reader))
                )
            else:
                reader.need("dim")
                reader.need(":")
                _add(draft, "gangDim", reader.parse_attribute(), _read_suffix(reader))

        reader.advance()
        if reader.token.text == "(":
            reader.enclosed("()", item)
        else:
            draft.properties["gang"] = EVERY_DEVICE

    def write(self, writer: Writer, view: View) -> None:
        bare = devices_in(view.op, "gang")
        dims = [f"dim: {each}" for each in _pairs(writer, view, "gangDim")]
        if dims or bare not in ([], [DeviceType.NONE]):
            writer.write(f" gang({', '.join([_listed(bare)] * bool(bare) + dims)})")
        elif bare:
            writer.write(" gang")
