"""What a pass is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects.builtin import ModuleOp

from pragmacc.diagnostics import Report


@dataclass(frozen=True)
class Pass(ABC):
    """A named rewrite of a module that verifies into a module that verifies.

    A subclass is a frozen dataclass in a file of its own. Its fields are its options (`bool`,
    `int` or `str`, each with a default and a docstring); `host_to_device` is spelt
    `host-to-device` on the command line. The file's docstring is its entry in the manual.
    """

    name: ClassVar[str]

    @abstractmethod
    def apply(self, module: ModuleOp, report: Report) -> None: ...


@dataclass(frozen=True)
class Pipeline(Pass):
    """A pass that is a run of others."""

    @abstractmethod
    def passes(self) -> list[Pass]: ...

    def apply(self, module: ModuleOp, report: Report) -> None:
        for each in self.passes():
            each.apply(module, report)
            report.raise_errors()
