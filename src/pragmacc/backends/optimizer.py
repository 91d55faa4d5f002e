"""Runs LLVM's optimizer."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false

import weakref

from llvmlite import binding


def parse(
    text: str, machine: binding.TargetMachine, context: binding.ContextRef | None = None
) -> binding.ModuleRef:
    """Modules that are to be linked need the same `context`."""
    header = f'target datalayout = "{machine.target_data}"\ntarget triple = "{machine.triple}"\n'
    context = context or binding.create_context()
    module = binding.parse_assembly(header + text, context)
    # In a cycle the collector would free the context first, and the module a second time.
    weakref.finalize(module, id, context)
    module.verify()
    return module


def optimize(module: binding.ModuleRef, machine: binding.TargetMachine, *, vectorize: bool) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = vectorize
    builder = binding.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
