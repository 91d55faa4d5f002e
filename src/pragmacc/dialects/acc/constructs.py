"""The compute constructs, `loop`, and the ops that end a region."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, cast

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, UnitAttr, i1
from xdsl.ir import Attribute, OpResult, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    opt_operand_def,
    opt_prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import IsTerminator, Pure, RecursiveMemoryEffect

from pragmacc.dialects.acc import clauses
from pragmacc.dialects.acc.attributes import CombinedAttr, DefaultAttr, GangArgTypeAttr
from pragmacc.dialects.acc.base import (
    SEGMENTED,
    AccOp,
    AsyncByDevice,
    DeviceTypes,
    WaitByDevice,
    body_or,
    flag,
)
from pragmacc.dialects.acc.clauses import Async, Gang, Level, Wait
from pragmacc.dialects.acc.effects import CONSTRUCT, DIRECTIVE, DeclaredEffects, Effects, writes
from pragmacc.dialects.acc.enums import Combined, Default, DeviceType, LoopMode, ParLevel
from pragmacc.dialects.acc.types import VARIABLE
from pragmacc.dialects.constraints import BOOL, INT_OR_INDEX

if TYPE_CHECKING:
    from xdsl.irdl import VarOperand


@irdl_op_definition
class YieldOp(AccOp):
    """Ends the body of a loop, `parallel`, `serial`, recipe, atomic update or codegen op."""

    name = "acc.yield"

    arguments = var_operand_def()

    traits = traits_def(IsTerminator(), Pure())

    def __init__(self, *values: SSAValue) -> None:
        self._build(arguments=values)


@irdl_op_definition
class TerminatorOp(AccOp):
    """Ends the body of `kernels`, a data construct, an atomic capture or a global constructor."""

    name = "acc.terminator"

    traits = traits_def(IsTerminator(), Pure())

    def __init__(self) -> None:
        self._build()


class ComputeConstruct(AsyncByDevice, WaitByDevice):
    """`parallel`, `kernels` or `serial`. Without a region, it gets one with only a terminator."""

    EFFECTS: ClassVar[Effects] = DIRECTIVE
    TERMINATOR: ClassVar[type[YieldOp | TerminatorOp]] = YieldOp
    COMBINED: ClassVar[Combined]
    LOOP_MODE: ClassVar[LoopMode]
    """The mode of the loops inside that give none."""

    self_attr = opt_prop_def(UnitAttr, prop_name="selfAttr")
    default = opt_prop_def(DefaultAttr, prop_name="defaultAttr")
    combined = opt_prop_def(UnitAttr)
    region = region_def()

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects(), RecursiveMemoryEffect())

    if TYPE_CHECKING:
        if_cond: SSAValue | None
        self_cond: SSAValue | None
        reduction_operands: VarOperand
        private_operands: VarOperand
        firstprivate_operands: VarOperand
        data_clause_operands: VarOperand

    def __init__(
        self,
        region: Region | None = None,
        *,
        data: Sequence[SSAValue] = (),
        private: Sequence[SSAValue] = (),
        firstprivate: Sequence[SSAValue] = (),
        reduction: Sequence[SSAValue] = (),
        async_: Async | None = None,
        wait: Wait | None = None,
        num_gangs: Sequence[SSAValue] = (),
        num_workers: SSAValue | None = None,
        vector_length: SSAValue | None = None,
        if_: SSAValue | None = None,
        self_: SSAValue | bool = False,
        default: Default | None = None,
        combined: bool = False,
    ) -> None:
        self._build(
            {
                "selfAttr": flag(self_ is True),
                "defaultAttr": DefaultAttr(default) if default else None,
                "combined": flag(combined),
            },
            regions=[body_or(region, self.TERMINATOR())],
            if_cond=if_,
            self_cond=None if isinstance(self_, bool) else self_,
            reduction_operands=reduction,
            private_operands=private,
            firstprivate_operands=firstprivate,
            data_clause_operands=data,
        )
        clauses.ASYNC.set(self, async_)
        clauses.WAIT.set(self, wait)
        clauses.NUM_GANGS.set(self, tuple(num_gangs) or None)
        clauses.NUM_WORKERS.set(self, num_workers)
        clauses.VECTOR_LENGTH.set(self, vector_length)


class _SizedConstruct(ComputeConstruct):
    """A compute construct that can say how many gangs, workers and lanes it wants."""

    async_operands = var_operand_def(INT_OR_INDEX)
    wait_operands = var_operand_def(INT_OR_INDEX)
    num_gangs = var_operand_def(INT_OR_INDEX)
    num_workers = var_operand_def(INT_OR_INDEX)
    vector_length = var_operand_def(INT_OR_INDEX)
    if_cond = opt_operand_def(BOOL)
    self_cond = opt_operand_def(BOOL)
    reduction_operands = var_operand_def(VARIABLE)
    private_operands = var_operand_def(VARIABLE)
    firstprivate_operands = var_operand_def(VARIABLE)
    data_clause_operands = var_operand_def(VARIABLE)
    num_gangs_segments = opt_prop_def(DenseArrayBase, prop_name="numGangsSegments")
    num_gangs_devices = opt_prop_def(DeviceTypes, prop_name="numGangsDeviceType")
    num_workers_devices = opt_prop_def(DeviceTypes, prop_name="numWorkersDeviceType")
    vector_length_devices = opt_prop_def(DeviceTypes, prop_name="vectorLengthDeviceType")


@irdl_op_definition
class ParallelOp(_SizedConstruct):
    """The `parallel` construct: every gang runs the body, and its loops share out their work."""

    name = "acc.parallel"
    COMBINED: ClassVar[Combined] = Combined.PARALLEL_LOOP
    LOOP_MODE: ClassVar[LoopMode] = LoopMode.INDEPENDENT


@irdl_op_definition
class KernelsOp(_SizedConstruct):
    """The `kernels` construct: the body runs as if in order, in parallel where that is safe."""

    name = "acc.kernels"
    TERMINATOR: ClassVar[type[YieldOp | TerminatorOp]] = TerminatorOp
    COMBINED: ClassVar[Combined] = Combined.KERNELS_LOOP
    LOOP_MODE: ClassVar[LoopMode] = LoopMode.AUTO


@irdl_op_definition
class SerialOp(ComputeConstruct):
    """The `serial` construct: one gang of one worker of one lane runs the body on the device."""

    name = "acc.serial"
    COMBINED: ClassVar[Combined] = Combined.SERIAL_LOOP
    LOOP_MODE: ClassVar[LoopMode] = LoopMode.SEQ

    async_operands = var_operand_def(INT_OR_INDEX)
    wait_operands = var_operand_def(INT_OR_INDEX)
    if_cond = opt_operand_def(BOOL)
    self_cond = opt_operand_def(BOOL)
    reduction_operands = var_operand_def(VARIABLE)
    private_operands = var_operand_def(VARIABLE)
    firstprivate_operands = var_operand_def(VARIABLE)
    data_clause_operands = var_operand_def(VARIABLE)


@irdl_op_definition
class LoopOp(AccOp):
    """The `loop` construct.

    With `control`, the op is itself a nest of counted loops, and the body's arguments are their
    variables. Without, it is a container: the loop is an op in its body or, if `unstructured`,
    is made of the body's blocks.
    """

    name = "acc.loop"
    EFFECTS: ClassVar[Effects] = writes(CONSTRUCT)

    lowerbound = var_operand_def(INT_OR_INDEX)
    upperbound = var_operand_def(INT_OR_INDEX)
    step = var_operand_def(INT_OR_INDEX)
    gang_operands = var_operand_def(INT_OR_INDEX)
    worker_num_operands = var_operand_def(INT_OR_INDEX)
    vector_operands = var_operand_def(INT_OR_INDEX)
    tile_operands = var_operand_def(INT_OR_INDEX)
    cache_operands = var_operand_def(VARIABLE)
    private_operands = var_operand_def(VARIABLE)
    firstprivate_operands = var_operand_def(VARIABLE)
    reduction_operands = var_operand_def()
    inclusive_upperbound = opt_prop_def(DenseArrayBase, prop_name="inclusiveUpperbound")
    collapse = opt_prop_def(ArrayAttr[IntegerAttr])
    collapse_devices = opt_prop_def(DeviceTypes, prop_name="collapseDeviceType")
    gang_roles = opt_prop_def(ArrayAttr[GangArgTypeAttr], prop_name="gangOperandsArgType")
    gang_segments = opt_prop_def(DenseArrayBase, prop_name="gangOperandsSegments")
    gang_devices = opt_prop_def(DeviceTypes, prop_name="gangOperandsDeviceType")
    worker_devices = opt_prop_def(DeviceTypes, prop_name="workerNumOperandsDeviceType")
    vector_devices = opt_prop_def(DeviceTypes, prop_name="vectorOperandsDeviceType")
    seq = opt_prop_def(DeviceTypes)
    independent = opt_prop_def(DeviceTypes)
    auto_ = opt_prop_def(DeviceTypes)
    gang = opt_prop_def(DeviceTypes)
    worker = opt_prop_def(DeviceTypes)
    vector = opt_prop_def(DeviceTypes)
    tile_segments = opt_prop_def(DenseArrayBase, prop_name="tileOperandsSegments")
    tile_devices = opt_prop_def(DeviceTypes, prop_name="tileOperandsDeviceType")
    combined = opt_prop_def(CombinedAttr)
    unstructured = opt_prop_def(UnitAttr)
    outputs = var_result_def()
    region = region_def()

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects(), RecursiveMemoryEffect())

    def __init__(
        self,
        lowerbound: Sequence[SSAValue] = (),
        upperbound: Sequence[SSAValue] = (),
        step: Sequence[SSAValue] = (),
        region: Region | None = None,
        *,
        inclusive: Sequence[bool] = (),
        mode: LoopMode | None = None,
        gang: Gang | None = None,
        worker: Level | None = None,
        vector: Level | None = None,
        collapse: int | None = None,
        tile: Sequence[SSAValue] = (),
        private: Sequence[SSAValue] = (),
        firstprivate: Sequence[SSAValue] = (),
        reduction: Sequence[SSAValue] = (),
        cache: Sequence[SSAValue] = (),
        combined: Combined | None = None,
        unstructured: bool = False,
        result_types: Sequence[Attribute] = (),
    ) -> None:
        """Without a region, it gets one with the loop variables and only a terminator."""
        self._build(
            {
                "combined": CombinedAttr(combined) if combined else None,
                "unstructured": flag(unstructured),
            },
            results=[result_types],
            regions=[body_or(region, YieldOp(), args=[each.type for each in lowerbound])],
            lowerbound=lowerbound,
            upperbound=upperbound,
            step=step,
            cache_operands=cache,
            private_operands=private,
            firstprivate_operands=firstprivate,
            reduction_operands=reduction,
        )
        self.set_inclusive(inclusive)
        clauses.LOOP_MODE.set(self, mode)
        clauses.GANG.set(self, gang)
        clauses.WORKER.set(self, worker)
        clauses.VECTOR.set(self, vector)
        clauses.COLLAPSE.set(self, collapse)
        clauses.TILE.set(self, tuple(tile) or None)

    @property
    def is_container(self) -> bool:
        return not self.lowerbound

    @property
    def inclusive(self) -> tuple[bool, ...]:
        """For each loop of the nest, whether it runs its upper bound too."""
        if self.inclusive_upperbound is None:
            return (False,) * len(self.upperbound)
        flags = cast("DenseArrayBase[Any]", self.inclusive_upperbound).get_values()
        return tuple(bool(each) for each in flags)

    def set_inclusive(self, inclusive: Sequence[bool]) -> None:
        flags = [int(each) for each in inclusive]
        self.inclusive_upperbound = DenseArrayBase.from_list(i1, flags) if flags else None

    def mode(self, device: DeviceType = DeviceType.NONE) -> LoopMode:
        """The mode on `device`. A loop that gives none takes that of its compute construct."""
        if written := clauses.LOOP_MODE.get(self, device):
            return written
        op = self.parent_op()
        while op is not None and not isinstance(op, ComputeConstruct):
            op = op.parent_op()
        return op.LOOP_MODE if op else LoopMode.INDEPENDENT

    def levels(self, device: DeviceType = DeviceType.NONE) -> tuple[ParLevel, ...]:
        """The levels that the loop names on `device`, outermost first; none if it is `seq`."""
        if clauses.LOOP_MODE.get(self, device) is LoopMode.SEQ:
            return ()
        levels: list[ParLevel] = []
        if gang := clauses.GANG.get(self, device):
            levels.append(ParLevel.gang(gang_dimension(gang) or 1))
        if clauses.WORKER.get(self, device):
            levels.append(ParLevel.WORKER)
        if clauses.VECTOR.get(self, device):
            levels.append(ParLevel.VECTOR)
        return tuple(levels)


def gang_dimension(gang: Gang) -> int | None:
    """The dimension that a `gang` clause names; `None` unless it is the constant 1, 2 or 3."""
    if gang.dim is None:
        return 1
    if isinstance(gang.dim, OpResult) and gang.dim.op.name.endswith(".constant"):
        value = gang.dim.op.properties.get("value")
        if isinstance(value, IntegerAttr) and 1 <= value.value.data <= 3:
            return value.value.data
    return None
