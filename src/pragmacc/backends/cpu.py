"""Machine code for the CPU that the compiler runs on."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends import optimizer
from pragmacc.backends.llvm.module import translate
from pragmacc.backends.llvm.writer import Target


class CpuCode:
    """A module in the kernel language, translated and optimized."""

    def __init__(self, module: ModuleOp, *, owns_globals: bool = True) -> None:
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        features = binding.get_host_cpu_features()
        self._machine = binding.Target.from_default_triple().create_target_machine(
            cpu=binding.get_host_cpu_name(),
            features=features.flatten(),
            opt=3,
            reloc="pic",
            codemodel="small",
        )
        widest = '"prefer-vector-width"="512"' if features.get("avx512f") else ""
        text = translate(module, Target(function_attributes=widest, owns_globals=owns_globals))
        self._module = optimizer.parse(text, self._machine)
        optimizer.optimize(self._module, self._machine, vectorize=True)

    def llvm(self) -> str:
        return str(self._module)

    def assembly(self) -> str:
        return self._machine.emit_assembly(self._module)

    def object(self) -> bytes:
        return self._machine.emit_object(self._module)
