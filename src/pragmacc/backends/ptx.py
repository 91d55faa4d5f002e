"""PTX for NVIDIA's GPUs. The driver compiles it for the card that it finds."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false, reportUnknownArgumentType=false
# pyright: reportUnknownVariableType=false

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends import optimizer, ptx_limits, ptx_writer
from pragmacc.backends.llvm.module import translate
from pragmacc.backends.llvm.writer import Target, is_external
from pragmacc.diagnostics import Rejected, error, note
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import Symbols
from pragmacc.ir.marks import Mark
from pragmacc.runtime import cuda

_TARGET = Target(
    function_attributes="convergent",
    math_prefix="__nv_",
    kernel_convention="ptx_kernel",
    atomic_scope='syncscope("device") ',
)
_LIBRARY = files("pragmacc.backends").joinpath("nvidia.ll").read_text(encoding="utf-8")
_FROM_THE_DRIVER = {"malloc", "free", "vprintf"}


class GpuCode:
    """The module that `gpu-kernels-to-nvidia` makes, translated, linked and optimized."""

    def __init__(self, module: ModuleOp, *, fma: bool = True) -> None:
        self._version = ptx_limits.version_for(module)
        machine = ptx_writer.machine_for(self._version)

        wanted = {name for name, op in Symbols(module).ops.items() if is_external(op)}
        wanted -= _functions_of_our_library() | _FROM_THE_DRIVER
        wanted = {name for name in wanted if not name.startswith("llvm.nvvm.read.ptx.sreg.")}
        math = wanted & _functions_of_libdevice() if wanted else set[str]()
        ptx_limits.check(module, missing=wanted - math)

        target = replace(_TARGET, math_functions=frozenset(math), fuse_multiply_add=fma)
        text = translate(module, target)
        self._module = optimizer.parse(text, machine)
        context = self._module._context  # pyright: ignore[reportPrivateUsage]
        self._link(binding.parse_assembly(_LIBRARY, context))
        if any(each.name.startswith(_TARGET.math_prefix) for each in self._module.functions):
            self._link(binding.parse_bitcode(cuda.libdevice().read_bytes(), context))
        optimizer.optimize(self._module, machine, vectorize=False)
        written = self._write()
        if written.returncode:
            raise self._blame(module, written.stderr.decode(errors="replace"))
        self._ptx = written.stdout.decode()

    def _write(self, *omitted: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [sys.executable, "-S", "-P", ptx_writer.__file__, str(self._version), *omitted],
            input=self._module.as_bitcode(),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": str(Path(binding.__file__).parents[2])},
        )

    def _blame(self, module: ModuleOp, complaint: str) -> Rejected:
        """At the first kernel that fails alone."""
        kernels = {name: op for name, op in Symbols(module).ops.items() if Mark.KERNEL.on(op)}
        failing = (name for name in kernels if self._write(*kernels.keys() - {name}).returncode)
        return error(
            position_of(kernels[next(failing, next(iter(kernels)))]),
            "this kernel does something that a GPU has no instruction for",
            note(complaint.partition("\n")[0] or "LLVM stopped without a message"),
        )

    def _link(self, library: binding.ModuleRef) -> None:
        """Takes only the functions that are used."""
        library.triple, library.data_layout = self._module.triple, self._module.data_layout
        names = _defined_in(library)
        for name in names:
            library.get_function(name).linkage = "linkonce_odr"
        taken = _defined_in(self._module)
        self._module.link_in(library)
        for name in _defined_in(self._module) - taken:
            self._module.get_function(name).linkage = "internal"

    def llvm(self) -> str:
        return str(self._module)

    def ptx(self) -> str:
        return self._ptx


def _defined_in(module: binding.ModuleRef) -> set[str]:
    return {function.name for function in module.functions if not function.is_declaration}


@cache
def _functions_of_our_library() -> set[str]:
    return _defined_in(binding.parse_assembly(_LIBRARY, binding.create_context()))


@cache
def _functions_of_libdevice() -> set[str]:
    """By their names in C."""
    library = binding.parse_bitcode(cuda.libdevice().read_bytes(), binding.create_context())
    return {name.removeprefix(_TARGET.math_prefix) for name in _defined_in(library)}
