"""What the toolchain needs to know of a source language."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from pragmacc.driver.toolchain.command import Command, Input, Mode
from pragmacc.driver.toolchain.host import Host

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from pragmacc.diagnostics import Report


class Lifted(Protocol):
    """A source file, split into what the host compiler gets and what we compile."""

    @property
    def host(self) -> bytes: ...

    @property
    def module(self) -> ModuleOp: ...

    @property
    def entries(self) -> Sequence[str]:
        """The module's functions that the host calls, each with the address of its arguments."""
        ...

    @property
    def routines(self) -> Sequence[str]:
        """The module's functions that the device code of other files may call."""
        ...


class Language(ABC):
    """One run of a language's driver."""

    def __init__(self, command: Command, host: Host) -> None:
        self.command, self.host = command, host

    @abstractmethod
    def flags(self) -> list[str]:
        """What the host compiler needs to see the source as an OpenACC compiler does."""

    @abstractmethod
    def read(self, source: Input) -> bytes | None:
        """What `lift` takes, or None for a file without directives. It imports no compiler."""

    def compile_in_turn(self, source: Input, mode: Mode, output: str) -> bool:
        """Compiles a file without directives, if it cannot wait for the others, and says so."""
        return False

    @abstractmethod
    def print_preprocessed(self) -> None:
        """Does what -E asks for."""

    @abstractmethod
    def lift(self, text: bytes, unit: str, report: Report) -> Lifted:
        """`unit` is an identifier that no other file has."""

    @abstractmethod
    def compile_host(self, text: bytes, mode: Mode, output: str) -> None:
        """Compiles the host's part of what `lift` made."""
