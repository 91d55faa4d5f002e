"""Loads the C runtime, and runs compiled code under it."""

from __future__ import annotations

import atexit
import ctypes
import os
import re
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pragmacc.diagnostics import Diagnostic, Position
from pragmacc.errors import CheckError, DataError, DeviceError
from pragmacc.runtime import cuda

PATH = Path(__file__).with_name("libpragmacc.so")

# By `pragmacc_error_kind`.
_EXCEPTIONS: dict[int, type[BaseException]] = {
    1: DeviceError,
    2: DataError,
    3: CheckError,
    4: AssertionError,
    5: IndexError,
    6: ZeroDivisionError,
    7: ValueError,
    8: MemoryError,
    9: KeyboardInterrupt,
    10: UnboundLocalError,
    11: RuntimeError,
    12: TypeError,
    13: OverflowError,
    14: NotImplementedError,
}

_FURTHER = re.compile(r"\n(?:([^\n]*:\d+:\d+): )?(note|error): ")


def diagnostic_in(where: str, text: str) -> Diagnostic:
    """An error as the runtime writes it. Its notes, and any further errors, are lines of text."""
    message, *parts = _FURTHER.split(text)
    further = tuple(
        Diagnostic("note" if severity == "note" else "error", Position.parse(place or ""), line)
        for place, severity, line in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    )
    return Diagnostic("error", Position.parse(where), message, further)


class _ErrorRecord(ctypes.Structure):
    _fields_ = (
        ("kind", ctypes.c_int64),
        ("where", ctypes.c_char * 1024),
        ("message", ctypes.c_char * 3072),
    )
    kind: int
    where: bytes
    message: bytes

    def exception(self, sources: Mapping[str, str] | None) -> BaseException:
        error = diagnostic_in(os.fsdecode(self.where), self.message.decode(errors="replace"))
        return _EXCEPTIONS[self.kind](error.render(sources).removeprefix("error: "))


# Its functions are entered with the GIL, and an exception that they leave set is raised.
_library = ctypes.PyDLL(str(PATH))
_library.pragmacc_chosen_device_type.restype = ctypes.c_char_p
_python_call = _library.pragmacc_python_call
_python_call.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.POINTER(_ErrorRecord))
_library.pragmacc_bind_python(
    ctypes.pythonapi.PyEval_SaveThread,
    ctypes.pythonapi.PyEval_RestoreThread,
    ctypes.pythonapi.PyErr_CheckSignals,
)

_NO_LIBDEVICE = cuda.MISSING.encode()
if not cuda.is_installed():
    _library.pragmacc_rule_out(b"nvidia", _NO_LIBDEVICE)


@cache
def address_of(symbol: str) -> int:
    """The address of a function of the runtime or the C library. `KeyError` if there is none."""
    try:
        return ctypes.cast(_library[symbol], ctypes.c_void_p).value or 0
    except AttributeError:
        raise KeyError(symbol) from None


def call(
    entry_address: int,
    slots: ctypes.Array[ctypes.c_int64],
    sources: Mapping[str, str] | None = None,
) -> None:
    """Run `entry(slots)` without the GIL, and raise its error if it fails.

    `sources` holds the text of files that are not on disk, for the error's excerpt.
    """
    flush_output()
    error = _ErrorRecord()
    if _python_call(entry_address, slots, error):
        raise error.exception(sources)


def flush_output() -> None:
    """Python and C buffer standard output apart. Each flushes before the other prints."""
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()


def exception_in(record: bytes, sources: Mapping[str, str]) -> BaseException:
    """For the bytes of a `pragmacc_error`."""
    return _ErrorRecord.from_buffer_copy(record).exception(sources)


def invoke(symbol: str, *arguments: int | bytes | ctypes.Array[Any] | None) -> int:
    """`call` one function of the runtime, with at most five arguments, and return its answer.

    Bytes and arrays are passed by address. The runtime keeps a site, so that must stay alive.
    """
    words = [
        each if isinstance(each, int) else ctypes.cast(each, ctypes.c_void_p).value or 0  # pyright: ignore[reportArgumentType]
        for each in arguments
    ]
    slots = (ctypes.c_int64 * 6)(address_of(symbol), *words)
    call(address_of("pragmacc_apply"), slots)
    return slots[0]


def chosen_device_type() -> bytes | None:
    """The calling thread's device type, at little cost; None before the first use of any."""
    return _library.pragmacc_chosen_device_type()


def holds_host_memory() -> bool:
    """Whether a mapping is live or a queue is busy, so that arrays must be kept alive."""
    return bool(_library.pragmacc_holds_host_memory())


# Queued work uses arrays and compiled code, which Python frees before C's exit handlers run.
atexit.register(invoke, "pragmacc_check_at_exit")
atexit.register(invoke, "pragmacc_drain")
