"""Machine code for a CPU."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache

from llvmlite import binding
from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends import optimizer
from pragmacc.backends.llvm.module import translate
from pragmacc.backends.llvm.writer import Target
from pragmacc.errors import Error


@dataclass(frozen=True)
class Cpu:
    triple: str
    name: str
    features: str
    register_bytes: int
    registers: int

    @property
    def has_slow_gathers(self) -> bool:
        """AMD's cores load elements one by one faster than they gather them."""
        return self.name.startswith("znver")

    @staticmethod
    def chosen() -> Cpu:
        """This machine's, unless PRAGMACC_CPU names one of `KNOWN_CPUS`."""
        name = os.environ.get("PRAGMACC_CPU") or "native"
        if name != "native" and name not in KNOWN_CPUS:
            raise Error(f"PRAGMACC_CPU is '{name}'; it can be native, {', '.join(KNOWN_CPUS)}")
        return KNOWN_CPUS.get(name) or _native()

    def machine(self) -> binding.TargetMachine:
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
        return binding.Target.from_triple(self.triple).create_target_machine(
            cpu=self.name, features=self.features, opt=3, reloc="pic", codemodel="small"
        )


KNOWN_CPUS = {
    "x86-64-v2": Cpu("x86_64-unknown-linux-gnu", "x86-64-v2", "", 16, 16),
    "x86-64-v3": Cpu("x86_64-unknown-linux-gnu", "x86-64-v3", "+fma", 32, 16),
    "x86-64-v4": Cpu("x86_64-unknown-linux-gnu", "x86-64-v4", "+fma,+avx512f", 64, 32),
    "armv8-a": Cpu("aarch64-unknown-linux-gnu", "generic", "+neon", 16, 32),
}


@cache
def _native() -> Cpu:
    features, triple = binding.get_host_cpu_features(), binding.get_process_triple()
    kinds = {"avx512f": "x86-64-v4", "avx2": "x86-64-v3", "neon": "armv8-a"}
    like = KNOWN_CPUS[next((kinds[each] for each in kinds if features.get(each)), "x86-64-v2")]
    name = binding.get_host_cpu_name()
    return Cpu(triple, name, features.flatten(), like.register_bytes, like.registers)


class CpuCode:
    """A module in the kernel language, translated and optimized."""

    def __init__(
        self, module: ModuleOp, cpu: Cpu, *, owns_globals: bool = True, fma: bool = True
    ) -> None:
        self._machine = cpu.machine()
        widest = f'"prefer-vector-width"="{8 * cpu.register_bytes}"'
        features = frozenset(each[1:] for each in cpu.features.split(",") if each.startswith("+"))
        target = Target(
            function_attributes=widest,
            cpu_features=features,
            fuse_multiply_add=fma,
            unrolls=False,
            owns_globals=owns_globals,
        )
        text = translate(module, target)
        self._module = optimizer.parse(text, self._machine)
        optimizer.optimize(self._module, self._machine, vectorize=True)

    def llvm(self) -> str:
        return str(self._module)

    def assembly(self) -> str:
        return self._machine.emit_assembly(self._module)

    def object(self) -> bytes:
        return self._machine.emit_object(self._module)
