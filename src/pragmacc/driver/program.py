"""An MLIR program whose functions Python can call, compiled for each device as it is used."""

from __future__ import annotations

import ctypes
import os
from typing import Any

import numpy as np

from pragmacc.driver import arguments, loader
from pragmacc.driver.signatures import Signature
from pragmacc.driver.source import Source
from pragmacc.driver.turns import turn
from pragmacc.runtime import devices, library
from pragmacc.runtime.arrays import in_use
from pragmacc.runtime.flags import START, STOP


def load(path: str | os.PathLike[str]) -> Program:
    """Compiles an MLIR file. Its public functions are attributes of the result.

    They take NumPy arrays for memrefs, of no dimensions for `memref<T>`, and Python's numbers.
    Each call runs on the device that is current then.
    """
    return _loaded(Source.read(path))


def loads(text: str) -> Program:
    """`load`, for a program in a string."""
    if not isinstance(text, str):  # pyright: ignore[reportUnnecessaryIsInstance]
        raise TypeError(f"loads() takes MLIR text, not {type(text).__name__}")
    return _loaded(Source(text, "<string>"))


def _loaded(source: Source) -> Program:
    versions = Versions(source)
    versions.current()
    return Program(versions)


class Versions:
    """A program's code for each device. They all share its globals."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.signatures = source.signatures()
        self._addresses: dict[str, dict[str, int]] = {}
        self._variables: dict[str, int] = {}

    def current(self) -> dict[str, int]:
        """The addresses of its functions for the calling thread's device."""
        device = devices.get_device_type()
        if device not in self._addresses:
            with turn():
                if device not in self._addresses:
                    self._addresses[device] = self._load(device)
        return self._addresses[device]

    def _load(self, device: str) -> dict[str, int]:
        object = self.source.build(device, owns_globals=not self._addresses)
        addresses = loader.link(object, self._variables)
        self._variables |= {name: addresses[name] for name in object.variables if name in addresses}
        if START in addresses:
            self._run(addresses[START], [])
        return addresses

    def _run(self, address: int, words: list[int]) -> list[int]:
        slots = (ctypes.c_int64 * len(words))(*words)
        library.call(address, slots, self.source.texts)
        return list(slots)

    def call(self, signature: Signature, values: tuple[object, ...]) -> object:
        if signature.entry is None:
            raise TypeError(f"{signature.place}: {signature.name}() has a type that Python lacks")
        words, address = arguments.to_words(signature, values), self.current()[signature.entry]
        try:
            words = self._run(address, words)
        finally:
            in_use.review(value for value in values if isinstance(value, np.ndarray))  # pyright: ignore
        return arguments.from_words(signature, words, values)

    def stop(self) -> None:
        """Ends the program: waits for its queues, and runs its destructors."""
        devices.wait_all()
        if STOP in self.current():
            self._run(self.current()[STOP], [])


class Function:
    """A public function of a `Program`."""

    def __init__(self, versions: Versions, signature: Signature) -> None:
        self._versions, self._signature = versions, signature
        self.__name__ = signature.name

    def __call__(self, *values: object) -> Any:
        return self._versions.call(self._signature, values)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}: {kind.text}" for name, kind in self._signature.parameters)
        return f"<compiled function {self.__name__}({listed})>"


class Program:
    """Has an attribute for each public function, and no others that could hide one."""

    def __init__(self, versions: Versions) -> None:
        for name, signature in versions.signatures.items():
            self.__dict__[name] = Function(versions, signature)

    def __getattr__(self, name: str) -> Function:
        known = ", ".join(self.__dict__) or "none"
        raise AttributeError(f"the program has no public function '{name}'; it has: {known}")
