"""Telling when a function that has compute constructs runs as plain Python."""

import dis
import os
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType

from pragmacc.python import constructs
from pragmacc.runtime import devices

JIT_IS_DISABLED = os.environ.get("PRAGMACC_DISABLE_JIT", "") not in ("", "0")

_CONSTRUCTS = ("parallel", "kernels", "serial", "parallel_loop", "kernels_loop", "serial_loop")

if JIT_IS_DISABLED:
    devices.set_device_type("host")


def computes_on_host(caller: FrameType) -> bool:
    """If so, its data directives must do nothing: a copy back would undo the work."""

    def is_construct(variable: str, name: str) -> bool:
        value = caller.f_locals.get(variable, caller.f_globals.get(variable))
        construct = getattr(constructs, name)
        return value is construct or getattr(value, name, None) is construct

    return JIT_IS_DISABLED or any(is_construct(*each) for each in _mentions(caller.f_code))


@lru_cache(256)
def _mentions(code: CodeType) -> list[tuple[str, str]]:
    """Each name of a construct, after the variable that it is or is an attribute of."""
    if set(_CONSTRUCTS).isdisjoint(code.co_names):
        return []
    loads = [each for each in dis.get_instructions(code) if each.opname.startswith("LOAD_")]
    return [
        (str(before.argval if load.opname in ("LOAD_ATTR", "LOAD_METHOD") else name), name)
        for before, load in pairwise([loads[0], *loads])
        if (name := load.argval) in _CONSTRUCTS
    ]
