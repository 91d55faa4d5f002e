"""PTX for NVIDIA's GPUs. The driver compiles it for the card that it finds."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false, reportUnknownArgumentType=false
# pyright: reportUnknownVariableType=false

from dataclasses import replace
from functools import cache
from importlib.resources import files

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends import optimizer, ptx_limits
from pragmacc.backends.llvm.module import translate
from pragmacc.backends.llvm.writer import Target, is_external
from pragmacc.ir.editing import Symbols
from pragmacc.runtime import cuda

_OLDEST_GPU = "sm_70"
"""The first whose threads run independently, which locks and a worker's barrier rely on."""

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

    def __init__(self, module: ModuleOp) -> None:
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
        target = binding.Target.from_triple("nvptx64-nvidia-cuda")
        version = ptx_limits.version_for(module)
        machine = target.create_target_machine(cpu=_OLDEST_GPU, features=f"+ptx{version}", opt=3)

        wanted = {name for name, op in Symbols(module).ops.items() if is_external(op)}
        wanted -= _functions_of_our_library() | _FROM_THE_DRIVER
        wanted = {name for name in wanted if not name.startswith("llvm.nvvm.read.ptx.sreg.")}
        math = wanted & _functions_of_libdevice() if wanted else set[str]()
        ptx_limits.check(module, missing=wanted - math)

        text = translate(module, replace(_TARGET, math_functions=frozenset(math)))
        self._module = optimizer.parse(text, machine)
        context = self._module._context  # pyright: ignore[reportPrivateUsage]
        self._link(binding.parse_assembly(_LIBRARY, context))
        if any(each.name.startswith(_TARGET.math_prefix) for each in self._module.functions):
            self._link(binding.parse_bitcode(cuda.libdevice().read_bytes(), context))
        optimizer.optimize(self._module, machine, vectorize=False)
        self._llvm, self._ptx = str(self._module), machine.emit_assembly(self._module)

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
        return self._llvm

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
