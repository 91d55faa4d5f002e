"""The data entry and exit ops: the clauses that each stands for, and what it touches."""

from typing import ClassVar

from xdsl.irdl import irdl_op_definition

from pragmacc.dialects.acc.data import CopyBackOp, DataEntryOp, ReleaseOp
from pragmacc.dialects.acc.effects import (
    COUNTS,
    CURRENT_DEVICE,
    RUNTIME_COUNTERS,
    Effects,
    reads,
    writes,
)
from pragmacc.dialects.acc.enums import DataClause, Modifier

Clauses = tuple[DataClause, ...]

_COPIES = reads(CURRENT_DEVICE, "var") + writes("acc_var")
_LOOKS_UP = reads(CURRENT_DEVICE, RUNTIME_COUNTERS)
_DECLARES = reads(CURRENT_DEVICE, "var") + writes(RUNTIME_COUNTERS)


class PrivatizingOp(DataEntryOp):
    """A `private`, `firstprivate` or `reduction` clause, which names a recipe."""


@irdl_op_definition
class PrivateOp(PrivatizingOp):
    """A copy of the variable, without a value, for each gang or iteration. Its recipe makes it."""

    name = "acc.private"
    CLAUSES: ClassVar[Clauses] = (DataClause.PRIVATE,)
    EFFECTS: ClassVar[Effects] = reads(CURRENT_DEVICE) + writes("acc_var")


@irdl_op_definition
class FirstprivateOp(PrivatizingOp):
    """A private copy that starts with the host's value. Its recipe makes and fills it."""

    name = "acc.firstprivate"
    CLAUSES: ClassVar[Clauses] = (DataClause.FIRSTPRIVATE,)
    EFFECTS: ClassVar[Effects] = _COPIES


@irdl_op_definition
class ReductionOp(PrivatizingOp):
    """A private copy that starts at an identity and is combined into the variable at the end."""

    name = "acc.reduction"
    CLAUSES: ClassVar[Clauses] = (DataClause.REDUCTION,)
    EFFECTS: ClassVar[Effects] = _COPIES


@irdl_op_definition
class FirstprivateMapInitialOp(DataEntryOp):
    """Brings a firstprivate variable's value to the device. It touches no reference counter."""

    name = "acc.firstprivate_map"
    CLAUSES: ClassVar[Clauses] = (DataClause.FIRSTPRIVATE,)
    EFFECTS: ClassVar[Effects] = _COPIES


@irdl_op_definition
class DevicePtrOp(DataEntryOp):
    """Says that the variable is in device memory already."""

    name = "acc.deviceptr"
    CLAUSES: ClassVar[Clauses] = (DataClause.DEVICEPTR,)
    EFFECTS: ClassVar[Effects] = _LOOKS_UP


@irdl_op_definition
class PresentOp(DataEntryOp):
    """Uses the device's copy of the variable. It is an error at run time if there is none."""

    name = "acc.present"
    CLAUSES: ClassVar[Clauses] = (DataClause.PRESENT,)
    EFFECTS: ClassVar[Effects] = COUNTS


@irdl_op_definition
class CopyinOp(DataEntryOp):
    """Uses the device's copy of the variable, first making and filling one if there is none."""

    name = "acc.copyin"
    CLAUSES: ClassVar[Clauses] = (
        DataClause.COPYIN,
        DataClause.COPYIN_READONLY,
        DataClause.COPY,
        DataClause.REDUCTION,
    )
    MODIFIERS: ClassVar[Modifier] = Modifier.READONLY | Modifier.ALWAYS | Modifier.CAPTURE
    EFFECTS: ClassVar[Effects] = COUNTS + reads("var") + writes("acc_var")


@irdl_op_definition
class CreateOp(DataEntryOp):
    """Uses the device's copy of the variable, first making one, unfilled, if there is none."""

    name = "acc.create"
    CLAUSES: ClassVar[Clauses] = (
        DataClause.CREATE,
        DataClause.CREATE_ZERO,
        DataClause.COPYOUT,
        DataClause.COPYOUT_ZERO,
    )
    MODIFIERS: ClassVar[Modifier] = Modifier.ZERO | Modifier.ALWAYS | Modifier.CAPTURE
    EFFECTS: ClassVar[Effects] = COUNTS + writes("acc_var")


@irdl_op_definition
class NoCreateOp(DataEntryOp):
    """Uses the device's copy of the variable if there is one, and else the host's."""

    name = "acc.nocreate"
    CLAUSES: ClassVar[Clauses] = (DataClause.NO_CREATE,)
    EFFECTS: ClassVar[Effects] = COUNTS


@irdl_op_definition
class AttachOp(DataEntryOp):
    """Points the device's copy of a pointer at the device's copy of its target."""

    name = "acc.attach"
    CLAUSES: ClassVar[Clauses] = (DataClause.ATTACH,)
    EFFECTS: ClassVar[Effects] = COUNTS + reads("var")


@irdl_op_definition
class GetDevicePtrOp(DataEntryOp):
    """Finds the device's copy for an exit op whose entry op is elsewhere, as in `exit data`."""

    name = "acc.getdeviceptr"
    CLAUSES: ClassVar[Clauses] = (DataClause.GETDEVICEPTR, *DataClause)
    MODIFIERS: ClassVar[Modifier] = ~Modifier.NONE
    EFFECTS: ClassVar[Effects] = _LOOKS_UP


@irdl_op_definition
class UpdateDeviceOp(DataEntryOp):
    """Copies the host's value over the device's, for `update device`."""

    name = "acc.update_device"
    CLAUSES: ClassVar[Clauses] = (DataClause.UPDATE_DEVICE,)
    EFFECTS: ClassVar[Effects] = _COPIES


@irdl_op_definition
class UseDeviceOp(DataEntryOp):
    """The variable's address on the device, for the host code of a `host_data`."""

    name = "acc.use_device"
    CLAUSES: ClassVar[Clauses] = (DataClause.USE_DEVICE,)
    EFFECTS: ClassVar[Effects] = _LOOKS_UP


@irdl_op_definition
class DeclareDeviceResidentOp(DataEntryOp):
    """Keeps a declared variable in device memory alone."""

    name = "acc.declare_device_resident"
    CLAUSES: ClassVar[Clauses] = (DataClause.DECLARE_DEVICE_RESIDENT,)
    EFFECTS: ClassVar[Effects] = _DECLARES


@irdl_op_definition
class DeclareLinkOp(DataEntryOp):
    """Gives the device a link to a global, whose storage a later data clause provides."""

    name = "acc.declare_link"
    CLAUSES: ClassVar[Clauses] = (DataClause.DECLARE_LINK,)
    EFFECTS: ClassVar[Effects] = _DECLARES


@irdl_op_definition
class CacheOp(DataEntryOp):
    """Asks that a section stay in the fastest memory during a loop's iteration."""

    name = "acc.cache"
    CLAUSES: ClassVar[Clauses] = (DataClause.CACHE, DataClause.CACHE_READONLY)
    MODIFIERS: ClassVar[Modifier] = Modifier.READONLY
    EFFECTS: ClassVar[Effects] = ()


@irdl_op_definition
class CopyoutOp(CopyBackOp):
    """Gives up the device's copy; the last to do so copies it to the host and frees it."""

    name = "acc.copyout"
    CLAUSES: ClassVar[Clauses] = (
        DataClause.COPYOUT,
        DataClause.COPYOUT_ZERO,
        DataClause.COPY,
        DataClause.REDUCTION,
    )
    MODIFIERS: ClassVar[Modifier] = Modifier.ZERO | Modifier.ALWAYS | Modifier.CAPTURE


@irdl_op_definition
class UpdateHostOp(CopyBackOp):
    """Copies the device's value over the host's, for `update self`."""

    name = "acc.update_host"
    CLAUSES: ClassVar[Clauses] = (DataClause.UPDATE_HOST, DataClause.UPDATE_SELF)


@irdl_op_definition
class DeleteOp(ReleaseOp):
    """Gives up the device's copy; the last to do so frees it."""

    name = "acc.delete"
    CLAUSES: ClassVar[Clauses] = (
        DataClause.DELETE,
        DataClause.CREATE,
        DataClause.CREATE_ZERO,
        DataClause.COPYIN,
        DataClause.COPYIN_READONLY,
        DataClause.PRESENT,
        DataClause.NO_CREATE,
        DataClause.DECLARE_DEVICE_RESIDENT,
        DataClause.DECLARE_LINK,
    )
    MODIFIERS: ClassVar[Modifier] = (
        Modifier.ZERO | Modifier.READONLY | Modifier.ALWAYS | Modifier.CAPTURE
    )


@irdl_op_definition
class DetachOp(ReleaseOp):
    """Undoes an `acc.attach`: the device's copy of the pointer gets the host's value back."""

    name = "acc.detach"
    CLAUSES: ClassVar[Clauses] = (DataClause.DETACH, DataClause.ATTACH)
