"""What the dialect's op classes share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, DenseArrayBase, UnitAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import AttrSizedOperandSegments, IRDLOperation, opt_prop_def

from pragmacc.dialects.acc.attributes import DeviceTypeAttr

SEGMENTED = (AttrSizedOperandSegments(as_property=True),)
DeviceTypes = ArrayAttr[DeviceTypeAttr]


def flag(value: bool) -> UnitAttr | None:
    return UnitAttr() if value else None


def body_or(region: Region | None, *ops: Operation, args: Sequence[Attribute] = ()) -> Region:
    """The caller's region, or a new one of one block."""
    return Region(Block(ops, arg_types=args)) if region is None else region


class AccOp(IRDLOperation):
    """An op of this dialect."""

    def _build(
        self,
        properties: Mapping[str, Attribute | None] = {},
        *,
        results: Sequence[Attribute | Sequence[Attribute]] = (),
        regions: Sequence[Region] = (),
        **operands: SSAValue | Sequence[SSAValue] | None,
    ) -> None:
        """Initialize from operands by name. Groups that are not named are empty."""
        groups = [operands.pop(name, None) for name, _ in self.get_irdl_definition().operands]
        assert not any(operands.values()), f"{self.name} has no {', '.join(operands)}"
        IRDLOperation.__init__(
            self, operands=groups, result_types=results, properties=properties, regions=regions
        )


class AsyncByDevice(AccOp):
    """The arrays that say which device each `async` is for. Read them through `ASYNC`."""

    async_devices = opt_prop_def(DeviceTypes, prop_name="asyncOperandsDeviceType")
    async_only = opt_prop_def(DeviceTypes, prop_name="asyncOnly")


class WaitByDevice(AccOp):
    """The arrays that say which device each `wait` is for. Read them through `WAIT`."""

    wait_segments = opt_prop_def(DenseArrayBase, prop_name="waitOperandsSegments")
    wait_devices = opt_prop_def(DeviceTypes, prop_name="waitOperandsDeviceType")
    has_wait_devnum = opt_prop_def(ArrayAttr[BoolAttr], prop_name="hasWaitDevnum")
    wait_only = opt_prop_def(DeviceTypes, prop_name="waitOnly")
