"""Takes a module through the passes and a backend, as far as one stage."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from xdsl.dialects import llvm
from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends.cpu import Cpu, CpuCode
from pragmacc.backends.llvm.writer import is_external, linker_name
from pragmacc.backends.ptx import GpuCode
from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects.locations import position_of
from pragmacc.driver import loader
from pragmacc.driver.loader import Object
from pragmacc.errors import Error
from pragmacc.ir import attributes
from pragmacc.ir.editing import Symbols, all_ops, erase
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import is_pointer, is_reference
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering.nvidia_kernels import DEVICE_MODULE, PTX
from pragmacc.passes.manager import run_passes
from pragmacc.passes.pipelines import Stages
from pragmacc.passes.runtime_calls import string_global
from pragmacc.passes.simd.vectorize import Vectorize

STAGES = ("acc", "codegen", "gpu", "llvm", "asm", "ptx")


@dataclass
class Compilation:
    """One module on its way to one device. The module is changed in place."""

    module: ModuleOp
    device: str
    report: Report
    verify: bool = False
    """Whether to verify what each pass leaves."""
    cpu: Cpu = field(default_factory=Cpu.chosen)
    fma: bool = True
    """Whether a multiply and an add may be fused."""
    standalone: bool = False
    python: bool = False
    explains: bool = False
    """All three as in `Stages`."""

    def emit(self, stage: str) -> str:
        if stage not in STAGES:
            raise ValueError(f"there is no stage '{stage}'; use {', '.join(STAGES)}")
        if stage in ("acc", "codegen", "gpu"):
            from pragmacc.dialects.printer import to_text

            self.lower(stage)
            return to_text(self.module)
        if stage == "ptx" and self.device != "nvidia":
            raise Error(f"only 'nvidia' runs PTX; '{self.device}' runs the code of stage 'asm'")
        self.lower("llvm")
        return self.translated(stage)

    def translated(self, stage: str) -> str:
        """Stage llvm, asm or ptx of a module that has been through all the passes."""
        kernels = self._embed_kernels()
        if stage == "ptx":
            return kernels.ptx() if kernels else ""
        host = self.code()
        if stage == "asm":
            return host.assembly()
        return host.llvm() + (kernels.llvm() if kernels else "")

    def build(self, *, owns_globals: bool = True) -> Object:
        self.lower("llvm")
        self._embed_kernels()
        self._check_externals()
        code = self.code(owns_globals=owns_globals)
        symbols = Symbols(self.module).ops
        variables = [
            linker_name(op, name)
            for name, op in symbols.items()
            if isinstance(op, llvm.GlobalOp) and op.constant is None and not is_external(op)
        ]
        functions = [name for name, op in symbols.items() if Mark.EXPORTED.on(op)]
        imports = [name for name, op in symbols.items() if is_external(op)]
        return Object(code.object(), tuple(functions), tuple(variables), tuple(imports))

    def warnings(self, texts: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(each.render(texts) for each in self.report.of("warning"))

    def lower(self, last: str) -> None:
        run_passes(self.module, self.passes(last), self.report, verify=self.verify)

    def passes(self, last: str) -> list[Pass]:
        """Those of each stage up to this one."""
        vectorize = Vectorize(
            self.cpu.register_bytes, self.cpu.registers, self.cpu.has_slow_gathers
        )
        stages = Stages(
            self.device,
            vectorize,
            standalone=self.standalone,
            python=self.python,
            explains=self.explains,
        )
        names = STAGES[: STAGES.index(last) + 1]
        return [each for name in names for each in getattr(stages, name)()]

    def code(self, *, owns_globals: bool = True) -> CpuCode:
        """Of a module that has been through all the passes."""
        self._embed_kernels()
        return CpuCode(self.module, self.cpu, owns_globals=owns_globals, fma=self.fma)

    def _embed_kernels(self) -> GpuCode | None:
        symbols = Symbols(self.module).ops
        kernels = symbols.get(DEVICE_MODULE)
        if not isinstance(kernels, ModuleOp):
            return None
        kernels.detach()
        code = GpuCode(kernels, fma=self.fma)
        erase(symbols[PTX])
        self.module.body.block.add_op(string_global(PTX, code.ptx().encode() + b"\0"))
        return code

    def _check_externals(self) -> None:
        symbols = Symbols(self.module)
        for op in all_ops(self.module):
            name = attributes.referenced_symbol(op) or ""
            target = symbols.get(name)
            if target is None or not is_external(target):
                continue
            types = (*op.operand_types, *op.result_types)
            if not loader.is_available(name) or any(
                is_reference(t) and not is_pointer(t) for t in types
            ):
                raise error(
                    position_of(op),
                    f"'{name}' is declared but not defined",
                    note("a program can call its own functions, the C library's and mlir-runner's"),
                )
