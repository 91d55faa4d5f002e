"""PTX for NVIDIA's GPUs. The driver compiles it for the card that it finds."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false, reportUnknownArgumentType=false
# pyright: reportUnknownVariableType=false

from importlib.resources import files

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends import optimizer
from pragmacc.backends.llvm.module import translate
from pragmacc.backends.llvm.writer import Target, is_external
from pragmacc.diagnostics import error, note
from pragmacc.dialects.locations import position_of
from pragmacc.ir import attributes
from pragmacc.ir.editing import Symbols, all_ops
from pragmacc.runtime import cuda

_OLDEST_GPU = "sm_70"
"""The first whose threads run independently, which locks and a worker's barrier rely on."""

_TARGET = Target(
    function_attributes="convergent", math_prefix="__nv_", kernel_convention="ptx_kernel"
)
_FROM_THE_DRIVER = {"malloc", "free", "vprintf"}


class GpuCode:
    """The module that `gpu-kernels-to-nvidia` makes, translated, linked and optimized."""

    def __init__(self, module: ModuleOp) -> None:
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
        target = binding.Target.from_triple("nvptx64-nvidia-cuda")
        self._machine = target.create_target_machine(cpu=_OLDEST_GPU, features="+ptx78", opt=3)
        self._module = optimizer.parse(translate(module, _TARGET), self._machine)
        context = self._module._context  # pyright: ignore[reportPrivateUsage]
        library = files("pragmacc.backends").joinpath("nvidia.ll").read_text(encoding="utf-8")
        self._link(binding.parse_assembly(library, context))
        if self._undefined():
            libdevice = binding.parse_bitcode(cuda.libdevice().read_bytes(), context)
            offered = {function.name for function in libdevice.functions}
            for name in self._undefined():
                if (prefixed := _TARGET.math_prefix + name) in offered:
                    self._module.get_function(name).name = prefixed
            self._link(libdevice)
        _refuse(module, self._undefined())
        optimizer.optimize(self._module, self._machine, vectorize=False)

    def _link(self, library: binding.ModuleRef) -> None:
        """Takes only the functions that are used."""
        library.triple, library.data_layout = self._module.triple, self._module.data_layout
        for function in library.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        self._module.link_in(library)

    def _undefined(self) -> set[str]:
        names = {each.name for each in self._module.functions if each.is_declaration}
        return {n for n in names if not n.startswith(("llvm.", "__nvvm_"))} - _FROM_THE_DRIVER

    def llvm(self) -> str:
        return str(self._module)

    def ptx(self) -> str:
        return self._machine.emit_assembly(self._module)


def _refuse(module: ModuleOp, undefined: set[str]) -> None:
    symbols = Symbols(module)
    for op in all_ops(module):
        name = attributes.referenced_symbol(op) or ""
        target = symbols.get(name)
        if target is None:
            continue
        if name in undefined or (target.name == "llvm.mlir.global" and is_external(target)):
            subject = "printing a memref" if name == "pragmacc_print_memref" else f"'{name}'"
            raise error(
                position_of(op),
                f"{subject} is not available on the GPU",
                note("a kernel can use this program's functions and the C math library"),
            )
