"""The ops that a compute construct is split into: launch, private storage and reductions.

The twelfth, `acc.firstprivate_map`, is with the other data entry ops.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import (
    ComplexType,
    IndexType,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from xdsl.ir import Attribute, Block, BlockArgument, Region, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import IsolatedFromAbove, NoTerminator, Pure, RecursiveMemoryEffect

from pragmacc.dialects.acc.attributes import ParDimAttr, ParDimsAttr, ReductionOperatorAttr
from pragmacc.dialects.acc.base import SEGMENTED, AccOp, body_or
from pragmacc.dialects.acc.clauses import ASYNC, WAIT, Async, Wait
from pragmacc.dialects.acc.constructs import YieldOp
from pragmacc.dialects.acc.effects import (
    DIRECTIVE,
    EXECUTION_CONTEXT,
    DeclaredEffects,
    Effects,
    allocates,
    reads,
    writes,
)
from pragmacc.dialects.acc.enums import ParDim, ReductionOperator
from pragmacc.dialects.acc.types import POINTER, VARIABLE, PrivateType
from pragmacc.dialects.constraints import INDEX, INT_OR_INDEX, Kind, is_float
from pragmacc.dialects.segments import set_operands

_NUMBER = Kind(
    "integer or floating-point or complex-type",
    lambda type: isinstance(type, IntegerType | ComplexType) or is_float(type),
)
_HANDLE = Kind(
    "Handle type for privatized storage across parallel dimensions",
    lambda type: isinstance(type, PrivateType),
)
_STREAM = Kind("GPU async token type", lambda type: type.name == "gpu.async.token")


@irdl_op_definition
class KernelEnvironmentOp(AccOp):
    """The host's side of a compute construct: its data, its queue and what it waits for.

    The body is one block without a terminator, which launches the kernel.
    """

    name = "acc.kernel_environment"
    EFFECTS: ClassVar[Effects] = DIRECTIVE

    data_clause_operands = var_operand_def()
    async_operand = opt_operand_def(INT_OR_INDEX)
    wait_devnum = opt_operand_def(INT_OR_INDEX)
    wait_operands = var_operand_def(INT_OR_INDEX)
    async_only = opt_prop_def(UnitAttr, prop_name="asyncOnly")
    wait_only = opt_prop_def(UnitAttr, prop_name="waitOnly")
    region = region_def("single_block")

    irdl_options = SEGMENTED
    traits = traits_def(DeclaredEffects(), RecursiveMemoryEffect(), NoTerminator())

    def __init__(
        self,
        region: Region | None = None,
        *,
        data: Sequence[SSAValue] = (),
        async_: Async | None = None,
        wait: Wait | None = None,
    ) -> None:
        self._build(data_clause_operands=data, regions=[body_or(region)])
        ASYNC.set(self, async_)
        WAIT.set(self, wait)


@irdl_op_definition
class ParWidthOp(AccOp):
    """How wide a launch is in one dimension. Without an operand, the device chooses."""

    name = "acc.par_width"

    launch_arg = opt_operand_def(INDEX)
    par_dim = prop_def(ParDimAttr)
    output = result_def(INDEX)

    traits = traits_def(Pure())

    def __init__(self, dim: ParDim, width: SSAValue | None = None) -> None:
        self._build({"par_dim": ParDimAttr(dim)}, launch_arg=width, results=[IndexType()])

    @property
    def dim(self) -> ParDim:
        return self.par_dim.data


@irdl_op_definition
class ComputeRegionOp(AccOp):
    """A kernel and its launch. The body sees nothing from outside but its arguments.

    Those are the width of each `launch` operand, an `acc.par_width`, and then each `ins` operand.
    A dimension that is not launched has width 1. The results are what the first thread of the
    first gang yields. `origin` tells which construct it came from.
    """

    name = "acc.compute_region"

    launch_args = var_operand_def(INDEX)
    input_args = var_operand_def()
    stream = opt_operand_def(_STREAM)
    origin = prop_def(StringAttr)
    kernel_func_name = opt_prop_def(SymbolRefAttr)
    kernel_module_name = opt_prop_def(SymbolRefAttr)
    outputs = var_result_def()
    region = region_def()

    irdl_options = SEGMENTED
    traits = traits_def(IsolatedFromAbove(), RecursiveMemoryEffect())

    def __init__(
        self,
        launch: Sequence[SSAValue] = (),
        ins: Sequence[SSAValue] = (),
        region: Region | None = None,
        *,
        origin: str,
        result_types: Sequence[Attribute] = (),
        stream: SSAValue | None = None,
    ) -> None:
        """Without a region, it gets one with the right arguments and only a terminator."""
        self._build(
            {"origin": StringAttr(origin)},
            results=[result_types],
            regions=[body_or(region, YieldOp(), args=[each.type for each in (*launch, *ins)])],
            launch_args=launch,
            input_args=ins,
            stream=stream,
        )

    @property
    def body(self) -> Block:
        return self.region.blocks[0]

    @property
    def widths(self) -> dict[ParDim, ParWidthOp]:
        ops = (each.owner for each in self.launch_args)
        return {op.dim: op for op in ops if isinstance(op, ParWidthOp)}

    def width_argument(self, dim: ParDim) -> BlockArgument | None:
        """The width of `dim` inside the body, if it is launched."""
        for launch, argument in zip(self.launch_args, self.body.args, strict=False):
            if isinstance(launch.owner, ParWidthOp) and launch.owner.dim is dim:
                return argument
        return None

    @property
    def input_arguments(self) -> tuple[BlockArgument, ...]:
        """The `ins` operands, as the body sees them."""
        return self.body.args[len(self.launch_args) :]

    def operand_for(self, argument: BlockArgument) -> SSAValue:
        return self.operands[argument.index]

    def add_launch(self, width: SSAValue) -> BlockArgument:
        set_operands(self, "launch_args", [*self.launch_args, width])
        return self.body.insert_arg(IndexType(), len(self.launch_args) - 1)

    def add_input(self, value: SSAValue) -> BlockArgument:
        set_operands(self, "input_args", [*self.input_args, value])
        return self.body.insert_arg(value.type, len(self.body.args))

    def remove_argument(self, argument: BlockArgument) -> None:
        """Drop an unused argument of the body, and its `launch` or `ins` operand."""
        launches = len(self.launch_args)
        name, first = ("launch_args", 0) if argument.index < launches else ("input_args", launches)
        values: list[SSAValue] = list(getattr(self, name))
        del values[argument.index - first]
        set_operands(self, name, values)
        self.body.erase_arg(argument)


@irdl_op_definition
class PredicateRegionOp(AccOp):
    """Code between the loops of a kernel, which one thread runs on behalf of those below it."""

    name = "acc.predicate_region"

    region = region_def()

    traits = traits_def(RecursiveMemoryEffect(), NoTerminator())

    def __init__(self, region: Region | None = None) -> None:
        self._build(regions=[body_or(region)])


@irdl_op_definition
class PrivatizeOp(AccOp):
    """Storage with one slice for each point of `par_dims`. Operands are a slice's dynamic sizes.

    Without `par_dims`, they are those of the loops around its `acc.private_local` uses.
    """

    name = "acc.privatize"
    EFFECTS: ClassVar[Effects] = allocates("result")

    dynamic_sizes = var_operand_def(INDEX)
    par_dims = opt_prop_def(ParDimsAttr)
    result = result_def(_HANDLE)

    traits = traits_def(DeclaredEffects())

    def __init__(
        self,
        base_type: Attribute,
        dynamic_sizes: Sequence[SSAValue] = (),
        par_dims: Iterable[ParDim] | None = None,
    ) -> None:
        self._build(
            {"par_dims": None if par_dims is None else ParDimsAttr(par_dims)},
            dynamic_sizes=dynamic_sizes,
            results=[PrivateType(base_type)],
        )

    @property
    def base_type(self) -> Attribute:
        return _base_type(self.result)


def _base_type(handle: SSAValue) -> Attribute:
    assert isinstance(handle.type, PrivateType)
    return handle.type.base_type


@irdl_op_definition
class PrivateLocalOp(AccOp):
    """The running thread's slice of private storage. Another result type views the same bytes.

    Which slice that is depends on the loops around the op, so it may not be moved out of them.
    """

    name = "acc.private_local"
    EFFECTS: ClassVar[Effects] = reads(EXECUTION_CONTEXT)

    privatized = operand_def(_HANDLE)
    output = result_def()

    traits = traits_def(DeclaredEffects())

    def __init__(self, privatized: SSAValue, type: Attribute | None = None) -> None:
        result = _base_type(privatized) if type is None else type
        self._build(privatized=privatized, results=[result])


@irdl_op_definition
class UnwrapPrivateOp(AccOp):
    """All the slices of private storage together, as one piece of memory."""

    name = "acc.unwrap_private"

    handle = operand_def(_HANDLE)
    result = result_def(POINTER)

    traits = traits_def(Pure())

    def __init__(self, handle: SSAValue, type: Attribute) -> None:
        self._build(handle=handle, results=[type])


class _ReducingOp(AccOp):
    reduction_operator = prop_def(ReductionOperatorAttr, prop_name="reductionOperator")

    @property
    def operator(self) -> ReductionOperator:
        return self.reduction_operator.data


@irdl_op_definition
class ReductionInitOp(_ReducingOp):
    """Makes the private copy of a reduction's variable. The body is its recipe's `init`."""

    name = "acc.reduction_init"

    var = operand_def(VARIABLE)
    result = result_def(VARIABLE)
    region = region_def()

    traits = traits_def(RecursiveMemoryEffect())

    def __init__(
        self, var: SSAValue, operator: ReductionOperator, region: Region | None = None
    ) -> None:
        """Without a region, it gets an empty block, which must come to yield the copy."""
        self._build(
            {"reductionOperator": ReductionOperatorAttr(operator)},
            var=var,
            results=[var.type],
            regions=[body_or(region)],
        )


@irdl_op_definition
class ReductionAccumulateOp(_ReducingOp):
    """Reduces a value across the threads of `par_dims` into the private variable."""

    name = "acc.reduction_accumulate"
    EFFECTS: ClassVar[Effects] = reads("memref") + writes("memref")

    value = operand_def(_NUMBER)
    memref = operand_def(POINTER)
    par_dims = prop_def(ParDimsAttr)

    traits = traits_def(DeclaredEffects())

    def __init__(
        self,
        value: SSAValue,
        memref: SSAValue,
        operator: ReductionOperator,
        par_dims: Iterable[ParDim],
    ) -> None:
        self._build(
            {
                "reductionOperator": ReductionOperatorAttr(operator),
                "par_dims": ParDimsAttr(par_dims),
            },
            value=value,
            memref=memref,
        )


@irdl_op_definition
class ReductionCombineOp(_ReducingOp):
    """Folds a private result into the shared variable, once a group, atomically if several run."""

    name = "acc.reduction_combine"
    EFFECTS: ClassVar[Effects] = reads("src_memref", "dest_memref") + writes("dest_memref")

    dest_memref = operand_def(VARIABLE)
    src_memref = operand_def(VARIABLE)

    traits = traits_def(DeclaredEffects())

    def __init__(self, *, src: SSAValue, dest: SSAValue, operator: ReductionOperator) -> None:
        properties = {"reductionOperator": ReductionOperatorAttr(operator)}
        self._build(properties, dest_memref=dest, src_memref=src)


@irdl_op_definition
class ReductionCombineRegionOp(AccOp):
    """Folds a private result into the shared variable. The body is its recipe's `combiner`."""

    name = "acc.reduction_combine_region"

    dest_var = operand_def(VARIABLE)
    src_var = operand_def(VARIABLE)
    region = region_def()

    traits = traits_def(RecursiveMemoryEffect())

    def __init__(self, *, src: SSAValue, dest: SSAValue, region: Region | None = None) -> None:
        self._build(dest_var=dest, src_var=src, regions=[body_or(region, YieldOp())])
