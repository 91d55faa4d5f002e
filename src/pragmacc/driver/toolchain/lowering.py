"""Compiles one module for several devices, and runs the passes that they share only once."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends.cpu import Cpu
from pragmacc.diagnostics import Diagnostic, Rejected, Report
from pragmacc.dialects import acc
from pragmacc.driver.compiler import Compilation
from pragmacc.driver.toolchain.beside import beside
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


_Plans = dict[str, list[Pass]]
"""By device, the passes that are still to run."""


@dataclass
class Lowered:
    code: dict[str, str] = field(default_factory=dict[str, str])
    """LLVM's text, by device."""
    failures: dict[str, Diagnostic] = field(default_factory=dict[str, Diagnostic])
    """Why an optional device has none."""
    said: dict[Diagnostic, list[str]] = field(default_factory=dict[Diagnostic, list[str]])
    """The warnings and remarks, each with the devices that it is about."""

    def add(self, other: Lowered) -> None:
        self.code |= other.code
        self.failures |= other.failures
        for each, devices in other.said.items():
            self.said.setdefault(each, []).extend(devices)


def lower(module: ModuleOp, settings: Settings) -> Lowered:
    ops = find(module, acc.AccOp)
    names_devices = any(acc.named_devices(op) - {acc.DeviceType.NONE} for op in ops)
    plans = {
        device: [
            each if names_devices else _for_any_device(each)
            for each in settings.compilation(module, device).passes("llvm")
        ]
        for device in settings.devices
    }
    return _follow(module, plans, settings, forks=len(os.sched_getaffinity(0)) > 1)


def _follow(module: ModuleOp, plans: _Plans, settings: Settings, *, forks: bool = False) -> Lowered:
    """Runs the passes with which all the plans begin, then each different rest on a copy.

    With `forks`, the last of those runs in a process of its own.
    """
    shared, report, result = _common_start(list(plans.values())), Report(), Lowered()
    try:
        run_passes(module, shared, report)
        if len(plans) == 1:
            (device,) = plans
            result.code[device] = settings.compilation(module, device).code().llvm()
    except Rejected as failure:
        if not set(plans) <= set(settings.optional):
            raise
        return Lowered(failures=dict.fromkeys(plans, failure.diagnostics[0]))
    result.said = {each: list(plans) for each in report.diagnostics}
    if result.code:
        return result
    branches: defaultdict[Pass | str, _Plans] = defaultdict(dict)
    for device, passes in plans.items():
        rest = passes[len(shared) :]
        branches[rest[0] if rest else device][device] = rest
    *others, last = branches.values()
    follow_last = partial(_follow, module, last, settings)
    with beside(follow_last) if forks else nullcontext(follow_last) as answer:
        for branch in others:
            result.add(_follow(module.clone(), branch, settings))
        result.add(answer())
    return result


def _for_any_device(step: Pass) -> Pass:
    reads_clauses = isinstance(step, SelectDeviceType | ImplicitRoutine | BindRoutine)
    return replace(step, device_type=acc.DeviceType.NONE) if reads_clauses else step


def _common_start(plans: Sequence[list[Pass]]) -> list[Pass]:
    first = plans[0]
    columns = enumerate(zip(*plans, strict=False))
    length = next((i for i, steps in columns if len(set(steps)) > 1), min(map(len, plans)))
    return first[:length]
