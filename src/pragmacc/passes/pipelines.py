"""The order of the passes, from what a front end builds to what a backend translates."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pragmacc.dialects.acc import DeviceType
from pragmacc.passes.base import Pass
from pragmacc.passes.check.cg_to_check import CodegenToCheck
from pragmacc.passes.check.note_loops import NoteLoops
from pragmacc.passes.check.share_scalars import ShareScalars
from pragmacc.passes.check.undefined import WatchUndefined
from pragmacc.passes.constructs.collapse_loops import CollapseLoops
from pragmacc.passes.constructs.compute_lowering import ComputeLowering
from pragmacc.passes.constructs.if_clause_lowering import IfClauseLowering
from pragmacc.passes.constructs.implicit_data import ImplicitData
from pragmacc.passes.constructs.legalize_data_values import LegalizeDataValues
from pragmacc.passes.constructs.loop_tiling import LoopTiling
from pragmacc.passes.constructs.recipe_materialization import RecipeMaterialization
from pragmacc.passes.constructs.select_device_type import SelectDeviceType
from pragmacc.passes.constructs.specialize_for_device import SpecializeForDevice
from pragmacc.passes.cpu.cg_to_cpu import CodegenToCpu
from pragmacc.passes.gpu.cg_to_gpu import CodegenToGpu
from pragmacc.passes.gpu.native_math import NativeMath
from pragmacc.passes.lowering.allocations import LowerAllocations
from pragmacc.passes.lowering.arithmetic import ExpandArithmetic
from pragmacc.passes.lowering.atomics import LowerAtomics
from pragmacc.passes.lowering.cpu_kernels import KernelsToCpu
from pragmacc.passes.lowering.data import LowerData
from pragmacc.passes.lowering.directives import LowerDirectives
from pragmacc.passes.lowering.divisions import GuardDivisions
from pragmacc.passes.lowering.entry_points import AddEntryPoints
from pragmacc.passes.lowering.faults import LowerFaults
from pragmacc.passes.lowering.interrupts import PollInterrupts
from pragmacc.passes.lowering.memrefs import FlattenMemrefs
from pragmacc.passes.lowering.nvidia_kernels import KernelsToNvidia
from pragmacc.passes.lowering.outline import OutlineKernels
from pragmacc.passes.lowering.printing import LowerPrinting
from pragmacc.passes.lowering.supported import CheckSupported
from pragmacc.passes.lowering.unused_symbols import RemoveUnusedSymbols
from pragmacc.passes.parallelism.assign_parallelism import AssignParallelism
from pragmacc.passes.parallelism.infer_scalars import InferScalars
from pragmacc.passes.parallelism.prove_independence import ProveIndependence
from pragmacc.passes.parallelism.split_kernels import SplitKernels
from pragmacc.passes.remarks.data import EmitDataRemarks
from pragmacc.passes.remarks.loops import EmitLoopRemarks
from pragmacc.passes.remarks.private import EmitPrivateRemarks
from pragmacc.passes.routines.bind_routine import BindRoutine
from pragmacc.passes.routines.globals_to_arguments import GlobalsToArguments
from pragmacc.passes.routines.implicit_declare import ImplicitDeclare
from pragmacc.passes.routines.implicit_routine import ImplicitRoutine
from pragmacc.passes.routines.on_device import FoldOnDevice
from pragmacc.passes.safety.check_subscripts import CheckSubscripts
from pragmacc.passes.safety.collect_arrays import CollectArrays
from pragmacc.passes.safety.scope_arrays import ScopeArrays
from pragmacc.passes.simd.pieces import SplitAtKinks
from pragmacc.passes.simd.vectorize import Vectorize
from pragmacc.passes.structure.branches import StructureBranches
from pragmacc.passes.structure.depth import CheckDepth
from pragmacc.passes.structure.inline import Inline

_DEVICE_TYPES = {"host": DeviceType.HOST, "multicore": DeviceType.MULTICORE}


@dataclass(frozen=True)
class Stages:
    """Each stage's passes for one device. A stage starts from what the one before it leaves."""

    device: str
    vectorize: Vectorize = field(default_factory=Vectorize)
    """With the registers of the CPU that the code is for."""
    standalone: bool = False
    """Whether the source is C or Fortran: other compilers must take it too, and each directive is
    a function of its own, which has code for every device."""
    python: bool = False
    """Whether the source is Python, whose plain meaning a parallel loop may not change."""
    explains: bool = False
    """Whether to run the passes that only make remarks."""

    @property
    def is_gpu(self) -> bool:
        return self.device not in _DEVICE_TYPES

    def _remarks(self, *kinds: Callable[..., Pass]) -> list[Pass]:
        wording = "gpu" if self.is_gpu else self.device
        return [kind(wording=wording) for kind in kinds] if self.explains else []

    def _for_check(self, *passes: Pass) -> list[Pass]:
        return list(passes) if self.device == "check" else []

    def acc(self) -> list[Pass]:
        """To constructs in which nothing is implicit, and each loop has its levels."""
        device_type = _DEVICE_TYPES.get(self.device, DeviceType.NVIDIA)
        return [
            CheckDepth(),
            SelectDeviceType(device_type),
            ImplicitRoutine(device_type),
            BindRoutine(device_type),
            Inline(),
            CheckSupported(),
            *self._for_check(WatchUndefined()),
            StructureBranches(),
            GlobalsToArguments(),
            ImplicitDeclare(map_globals=True),
            SpecializeForDevice(),
            CollapseLoops(),
            ScopeArrays(),
            CheckSubscripts(),
            ProveIndependence(),
            InferScalars(carried="error", seq="seq=True")
            if self.python
            else InferScalars(warn_of_reductions=self.standalone),
            *self._for_check(ShareScalars(), NoteLoops()),
            ImplicitData(enforce_default_none=True),
            *self._remarks(EmitPrivateRemarks),
            IfClauseLowering(),
            LegalizeDataValues(),
            SplitKernels(),
            LoopTiling(innermost_first=True, collapse_tiles=True),
            AssignParallelism(cpu=self.device == "multicore"),
        ]

    def codegen(self) -> list[Pass]:
        """To the codegen ops."""
        return [
            RecipeMaterialization(),
            ComputeLowering(open_widths=True),
            *self._remarks(EmitDataRemarks, EmitLoopRemarks),
        ]

    def gpu(self) -> list[Pass]:
        """To `gpu.launch`."""
        if self.device == "check":
            return [FoldOnDevice("nvidia"), CodegenToCheck()]
        if self.is_gpu:
            return [FoldOnDevice("nvidia"), CodegenToGpu()]
        if self.device == "host":
            return [FoldOnDevice("host"), CodegenToCpu(simd=False)]
        return [FoldOnDevice("multicore"), CodegenToCpu(simd=True)]

    def llvm(self) -> list[Pass]:
        """To functions, pointers and calls into the runtime."""
        return [
            LowerData(separate_memory=self.is_gpu, warn_of_zero=self.device == "multicore"),
            LowerDirectives(gpu=self.is_gpu, any_device=self.standalone),
            LowerPrinting(),
            LowerAtomics(gpu=self.is_gpu),
            *([SplitAtKinks()] if self.device == "multicore" else []),
            GuardDivisions(),
            *([NativeMath()] if self.device == "nvidia" else []),
            ExpandArithmetic(),
            CollectArrays(),
            LowerAllocations(),
            FlattenMemrefs(),
            *([self.vectorize] if self.device == "multicore" else []),
            *([] if self.standalone else [PollInterrupts()]),
            LowerFaults(),
            OutlineKernels(),
            AddEntryPoints(),
            KernelsToNvidia() if self.device == "nvidia" else KernelsToCpu(),
            RemoveUnusedSymbols(),
        ]
