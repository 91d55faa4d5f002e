"""Links object code into this process. It needs no part of the compiler."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false

import ctypes
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count

from llvmlite import binding

from pragmacc.errors import Error
from pragmacc.runtime import library


@dataclass(frozen=True)
class Object:
    code: bytes
    functions: tuple[str, ...]
    """Those that the process may call."""
    variables: tuple[str, ...]
    """The program's mutable globals."""
    imports: tuple[str, ...]


_lock = threading.Lock()
_numbers = count()
_loaded: list[object] = []
"""Code stays for good: mappings, queues and the GPU's modules keep addresses inside it."""


@cache
def _process() -> ctypes.CDLL:
    """With the math library and the compiler's helpers, which LLVM may call unasked."""
    for name in ("libm.so.6", "libgcc_s.so.1"):
        ctypes.CDLL(name, ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(None)


@cache
def _linker() -> binding.LLJIT:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.create_lljit_compiler(use_jit_link=True, suppress_errors=True)


def is_available(symbol: str) -> bool:
    return symbol.startswith("pragmacc_") or hasattr(_process(), symbol)


def link(object: Object, variables: Mapping[str, int]) -> dict[str, int]:
    """Answers with the address of each function and variable. It takes these `variables` from
    code that was linked before."""
    _process()
    builder = binding.JITLibraryBuilder().add_object_img(object.code).add_current_process()
    for name in object.imports:
        if name.startswith("pragmacc_"):
            builder.import_symbol(name, library.address_of(name))
    for name, address in variables.items():
        builder.import_symbol(name, address)
    exports = [name for name in (*object.functions, *object.variables) if name not in variables]
    for name in exports:
        builder.export_symbol(name)
    with _lock:
        try:
            code = builder.link(_linker(), f"program{next(_numbers)}")
        except RuntimeError as failure:
            raise Error(f"the compiled code cannot be linked on this machine: {failure}") from None
        _loaded.append(code)
    return {name: code[name] for name in exports}
