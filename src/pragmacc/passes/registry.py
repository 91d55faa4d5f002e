"""Every pass by name. A pass is imported only when it is asked for."""

from importlib import import_module

from pragmacc.passes.base import Pass

PASSES: dict[str, str] = {
    # One line a pass, "name": "folder.module:Class", under the comment for its folder.
    # general
    "canonicalize": "general.canonicalize:Canonicalize",
    "cse": "general.cse:CSE",
    # routines
    "acc-bind-routine": "routines.bind_routine:BindRoutine",
    "acc-fold-on-device": "routines.on_device:FoldOnDevice",
    "acc-globals-to-arguments": "routines.globals_to_arguments:GlobalsToArguments",
    "acc-implicit-declare": "routines.implicit_declare:ImplicitDeclare",
    "acc-implicit-routine": "routines.implicit_routine:ImplicitRoutine",
    "acc-routine-lowering": "routines.routine_lowering:RoutineLowering",
    # offload
    "offload-livein-value-canonicalization": "offload.livein_values:LiveInValueCanonicalization",
    "offload-target-verifier": "offload.target_verifier:TargetVerifier",
    # structure
    "check-depth": "structure.depth:CheckDepth",
    "inline": "structure.inline:Inline",
    "structure-branches": "structure.branches:StructureBranches",
    "promote-locals": "structure.promote_locals:PromoteLocals",
    # safety
    "check-subscripts": "safety.check_subscripts:CheckSubscripts",
    "collect-arrays": "safety.collect_arrays:CollectArrays",
    "scope-arrays": "safety.scope_arrays:ScopeArrays",
    # constructs
    "acc-collapse-loops": "constructs.collapse_loops:CollapseLoops",
    "acc-compute-lowering": "constructs.compute_lowering:ComputeLowering",
    "acc-if-clause-lowering": "constructs.if_clause_lowering:IfClauseLowering",
    "acc-implicit-data": "constructs.implicit_data:ImplicitData",
    "acc-legalize-serial": "constructs.legalize_serial:LegalizeSerial",
    "acc-loop-tiling": "constructs.loop_tiling:LoopTiling",
    "acc-recipe-materialization": "constructs.recipe_materialization:RecipeMaterialization",
    "acc-select-device-type": "constructs.select_device_type:SelectDeviceType",
    "acc-specialize-for-device": "constructs.specialize_for_device:SpecializeForDevice",
    "acc-specialize-for-host": "constructs.specialize_for_host:SpecializeForHost",
    "openacc-legalize-data-values": "constructs.legalize_data_values:LegalizeDataValues",
    # parallelism
    "acc-prove-independence": "parallelism.prove_independence:ProveIndependence",
    "acc-infer-scalars": "parallelism.infer_scalars:InferScalars",
    "acc-split-kernels": "parallelism.split_kernels:SplitKernels",
    "acc-assign-parallelism": "parallelism.assign_parallelism:AssignParallelism",
    # remarks
    "acc-emit-remarks-data": "remarks.data:EmitDataRemarks",
    "acc-emit-remarks-loop": "remarks.loops:EmitLoopRemarks",
    "acc-emit-remarks-private": "remarks.private:EmitPrivateRemarks",
    # codegen
    "acc-allocate-private": "codegen.private_storage:AllocatePrivate",
    "acc-combine-reductions": "codegen.combine_reductions:CombineReductions",
    "acc-expand-reductions": "codegen.expand_reductions:ExpandReductions",
    "acc-launch-shape": "codegen.launch_shape:LaunchShape",
    "acc-lift-reductions": "codegen.lift_reductions:LiftReductions",
    "acc-lower-sequential-loops": "codegen.sequential_loops:LowerSequentialLoops",
    "acc-lower-streams": "codegen.streams:LowerStreams",
    "acc-map-captures": "codegen.map_captures:MapCaptures",
    "acc-merge-threads": "codegen.merge_threads:MergeThreads",
    "acc-pass-scalars": "codegen.scalar_arguments:PassScalars",
    "acc-return-results": "codegen.results:ReturnResults",
    "acc-to-launch": "codegen.to_launch:ToLaunch",
    # cpu
    "acc-cg-to-cpu": "cpu.cg_to_cpu:CodegenToCpu",
    "acc-chunk-loops": "cpu.chunk_loops:ChunkLoops",
    "acc-order-reductions": "cpu.order_reductions:OrderReductions",
    # simd
    "band-loops": "simd.bands:BandLoops",
    "find-independence": "simd.independence:FindIndependence",
    "interchange-loops": "simd.interchange:InterchangeLoops",
    "promote-accumulations": "simd.accumulations:PromoteAccumulations",
    "simplify-exits": "simd.exits:SimplifyExits",
    "split-at-kinks": "simd.pieces:SplitAtKinks",
    "split-complex": "simd.complex_parts:SplitComplex",
    "vectorize-kernels": "simd.vectorize:Vectorize",
    "widen-loops": "simd.widen:WidenLoops",
    # gpu
    "acc-cg-to-gpu": "gpu.cg_to_gpu:CodegenToGpu",
    "acc-distribute-loops": "gpu.distribute_loops:DistributeLoops",
    "acc-insert-barriers": "gpu.barriers:InsertBarriers",
    "acc-keep-partials": "gpu.keep_partials:KeepPartials",
    "acc-predicate": "gpu.predicate:Predicate",
    "gpu-lower-collectives": "gpu.intrinsics:LowerCollectives",
    "gpu-merge-loads": "gpu.merge_loads:MergeLoads",
    "gpu-native-math": "gpu.native_math:NativeMath",
    "gpu-place-private": "gpu.place_private:PlacePrivate",
    # check
    "acc-cg-to-check": "check.cg_to_check:CodegenToCheck",
    "check-accesses": "check.accesses:CheckAccesses",
    "check-mark-iterations": "check.loops:MarkIterations",
    "check-note-loops": "check.note_loops:NoteLoops",
    "check-share-scalars": "check.share_scalars:ShareScalars",
    "check-watch-undefined": "check.undefined:WatchUndefined",
    # lowering
    "acc-lower-atomics": "lowering.atomics:LowerAtomics",
    "acc-lower-data": "lowering.data:LowerData",
    "acc-lower-directives": "lowering.directives:LowerDirectives",
    "add-entry-points": "lowering.entry_points:AddEntryPoints",
    "check-supported": "lowering.supported:CheckSupported",
    "expand-arithmetic": "lowering.arithmetic:ExpandArithmetic",
    "flatten-memrefs": "lowering.memrefs:FlattenMemrefs",
    "gpu-kernels-to-cpu": "lowering.cpu_kernels:KernelsToCpu",
    "gpu-kernels-to-nvidia": "lowering.nvidia_kernels:KernelsToNvidia",
    "gpu-outline-kernels": "lowering.outline:OutlineKernels",
    "guard-divisions": "lowering.divisions:GuardDivisions",
    "lower-allocations": "lowering.allocations:LowerAllocations",
    "lower-faults": "lowering.faults:LowerFaults",
    "lower-printing": "lowering.printing:LowerPrinting",
    "poll-interrupts": "lowering.interrupts:PollInterrupts",
    "remove-unused-symbols": "lowering.unused_symbols:RemoveUnusedSymbols",
}


def pass_class(name: str) -> type[Pass]:
    module, _, attribute = PASSES[name].partition(":")
    return getattr(import_module(f"pragmacc.passes.{module}"), attribute)
