"""The runs of passes that `acc-cg-to-cpu` and `acc-cg-to-gpu` both have."""

from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.expand_reductions import ExpandReductions
from pragmacc.passes.codegen.launch_shape import LaunchShape
from pragmacc.passes.codegen.lift_reductions import LiftReductions
from pragmacc.passes.codegen.merge_threads import MergeThreads
from pragmacc.passes.codegen.private_storage import AllocatePrivate
from pragmacc.passes.codegen.results import ReturnResults
from pragmacc.passes.codegen.scalar_arguments import PassScalars
from pragmacc.passes.codegen.sequential_loops import LowerSequentialLoops
from pragmacc.passes.codegen.streams import LowerStreams
from pragmacc.passes.codegen.to_launch import ToLaunch
from pragmacc.passes.general.canonicalize import Canonicalize
from pragmacc.passes.gpu.barriers import InsertBarriers
from pragmacc.passes.gpu.distribute_loops import DistributeLoops
from pragmacc.passes.gpu.keep_partials import KeepPartials
from pragmacc.passes.gpu.predicate import Predicate
from pragmacc.passes.structure.promote_locals import PromoteLocals


def shape_and_storage(*, gpu: bool) -> list[Pass]:
    """Afterwards widths are settled, storage is `alloca`s, and one kind of combine is left."""
    return [
        LowerStreams(),
        LowerSequentialLoops(),
        PassScalars(),
        PromoteLocals(),
        Canonicalize(),
        LaunchShape(gpu=gpu),
        AllocatePrivate(),
        ReturnResults(),
        ExpandReductions(),
        *([KeepPartials()] if gpu else []),
        LiftReductions(),
        MergeThreads(),
    ]


def threads() -> list[Pass]:
    """Afterwards every region is a `gpu.launch`."""
    return [Predicate(), InsertBarriers(), DistributeLoops(), ToLaunch()]
