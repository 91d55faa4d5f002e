"""Compiles one module for several devices, and runs the passes that they share only once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends.cpu import Cpu
from pragmacc.diagnostics import Diagnostic, Rejected, Report
from pragmacc.dialects import acc
from pragmacc.driver.compiler import Compilation
from pragmacc.ir.editing import find
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.select_device_type import SelectDeviceType
from pragmacc.passes.manager import run_passes
from pragmacc.passes.routines.bind_routine import BindRoutine
from pragmacc.passes.routines.implicit_routine import ImplicitRoutine


@dataclass(frozen=True)
class Settings:
    """What the flags of a file's compilation say about its device code."""

    devices: list[str]
    optional: list[str]
    """Those of the devices that nobody asked for. The file may do without them."""
    cpu: Cpu
    fma: bool
    shows_remarks: bool
    shows_warnings: bool

    def packed(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def unpacked(fields: dict[str, Any]) -> Settings:
        settings = Settings(**fields)
        return replace(settings, cpu=Cpu(**fields["cpu"]))

    def compilation(self, module: ModuleOp, device: str) -> Compilation:
        return Compilation(
            module,
            device,
            Report(),
            cpu=self.cpu,
            fma=self.fma,
            standalone=True,
            explains=self.shows_remarks,
        )


@dataclass
class Lowering:
    settings: Settings
    code: dict[str, str] = field(default_factory=dict[str, str])
    """LLVM's text, by device."""
    failures: dict[str, Rejected] = field(default_factory=dict[str, Rejected])
    """Why an optional device has none."""
    said: defaultdict[Diagnostic, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The warnings and remarks, each with the devices that it is about."""

    def run(self, module: ModuleOp) -> None:
        ops = find(module, acc.AccOp)
        names_devices = any(acc.named_devices(op) - {acc.DeviceType.NONE} for op in ops)
        plans = {
            device: [
                each if names_devices else _for_any_device(each)
                for each in self.settings.compilation(module, device).passes("llvm")
            ]
            for device in self.settings.devices
        }
        self._follow(module, plans)

    def _follow(self, module: ModuleOp, plans: dict[str, list[Pass]]) -> None:
        """Runs the passes with which all the plans begin, then each different rest on a copy."""
        shared = _common_start(list(plans.values()))
        report = Report()
        try:
            run_passes(module, shared, report)
            if len(plans) == 1:
                (device,) = plans
                self.code[device] = self.settings.compilation(module, device).code().llvm()
                return
        except Rejected as failure:
            if not set(plans) <= set(self.settings.optional):
                raise
            self.failures |= dict.fromkeys(plans, failure)
            return
        finally:
            for each in dict.fromkeys(report.diagnostics):
                self.said[each] += plans
        branches: defaultdict[Pass | str, dict[str, list[Pass]]] = defaultdict(dict)
        for device, passes in plans.items():
            rest = passes[len(shared) :]
            branches[rest[0] if rest else device][device] = rest
        *others, last = branches.values()
        for branch in others:
            self._follow(module.clone(), branch)
        self._follow(module, last)


def _for_any_device(step: Pass) -> Pass:
    reads_clauses = isinstance(step, SelectDeviceType | ImplicitRoutine | BindRoutine)
    return replace(step, device_type=acc.DeviceType.NONE) if reads_clauses else step


def _common_start(plans: Sequence[list[Pass]]) -> list[Pass]:
    first = plans[0]
    columns = enumerate(zip(*plans, strict=False))
    length = next((i for i, steps in columns if len(set(steps)) > 1), min(map(len, plans)))
    return first[:length]
