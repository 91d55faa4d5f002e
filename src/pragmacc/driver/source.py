"""MLIR text, and what comes of compiling it. Only what the cache lacks imports the compiler."""

from __future__ import annotations

import os
import warnings
from collections.abc import Generator, Iterable, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pragmacc.diagnostics import Rejected, Report
from pragmacc.driver import cache
from pragmacc.driver.loader import Object
from pragmacc.driver.startup import lazy_definitions

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from pragmacc.driver.compiler import Compilation
    from pragmacc.driver.signatures import Signature


class Source:
    verifies_passes = False
    """Tests set it, to have the IR verified after every pass."""
    uses_cache = True
    """Tests clear it, since some compile one text under several changes to the compiler."""

    def __init__(self, text: str, file: str) -> None:
        self.texts = {file: text}

    @staticmethod
    def read(path: str | os.PathLike[str]) -> Source:
        return Source(Path(path).read_text(encoding="utf-8-sig", errors="replace"), os.fspath(path))

    @cached_property
    def module(self) -> ModuleOp:
        """It verifies."""
        with self.quoted(), lazy_definitions():
            from pragmacc.dialects.parser import parse
            from pragmacc.dialects.verifier import verify

            ((file, text),) = self.texts.items()
            verify(module := parse(text, file))
        return module

    def quoted(self) -> AbstractContextManager[None]:
        return quoted(self.texts)

    @contextmanager
    def compiling(self, device: str) -> Generator[Compilation]:
        with self.compiling_quietly(device) as compilation:
            yield compilation
        warn(compilation.warnings(self.texts))

    def signatures(self) -> dict[str, Signature]:
        def describe() -> dict[str, Signature]:
            with self.quoted(), lazy_definitions():
                from pragmacc.driver.describe import signatures

                return signatures(self.module)

        return cache.remembered(self.texts, describe) if self.uses_cache else describe()

    def build(self, device: str, *, owns_globals: bool) -> Object:
        def build() -> tuple[Object, tuple[str, ...]]:
            with self.compiling_quietly(device) as compilation:
                return compilation.build(owns_globals=owns_globals), compilation.warnings(
                    self.texts
                )

        key = self.texts, device, owns_globals
        object, texts = cache.remembered(key, build) if self.uses_cache else build()
        warn(texts)
        return object

    @contextmanager
    def compiling_quietly(self, device: str) -> Generator[Compilation]:
        """The warnings stay in the report."""
        with lazy_definitions():
            from pragmacc.driver.compiler import Compilation
        with self.quoted():
            yield Compilation(self.module.clone(), device, Report(), self.verifies_passes)


@contextmanager
def quoted(texts: Mapping[str, str]) -> Generator[None]:
    """An error in here shows its line of these texts, and none of the compiler's frames."""
    try:
        yield
    except Rejected as rejection:
        fresh = Rejected(*rejection.diagnostics)
        fresh.sources = {**rejection.sources, **texts}
        raise fresh from None


def warn(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, RuntimeWarning, stacklevel=1)
