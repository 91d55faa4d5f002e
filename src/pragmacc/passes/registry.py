"""Every pass by name. A pass is imported only when it is asked for."""

from importlib import import_module

from pragmacc.passes.base import Pass

PASSES: dict[str, str] = {
    # One line a pass, "name": "folder.module:Class", under the comment for its folder.
    # general
    # routines
    # offload
    # structure
    # constructs
    # parallelism
    # codegen
    # cpu
    # gpu
    # lowering
}


def pass_class(name: str) -> type[Pass]:
    module, _, attribute = PASSES[name].partition(":")
    return getattr(import_module(f"pragmacc.passes.{module}"), attribute)
