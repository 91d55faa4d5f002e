"""What has been compiled before, in this process or another. It needs no part of the compiler.

Each entry is a file named by the hash of its key, and begins with the hash of its contents. Nothing
that goes wrong with the folder is an error: the entry is just not there.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import TypeVar, cast

from pragmacc.runtime import cuda

T = TypeVar("T")

MOST_BYTES = 256 << 20
"""Beyond this, the entries that have gone unused longest are removed."""

_SUFFIX = ".entry"
_HASH_BYTES = 32
_CPU_FACTS = (
    "vendor_id",
    "cpu family",
    "model",
    "flags",
    "Features",
    "CPU implementer",
    "CPU part",
)

_in_memory: dict[str, object] = {}


def fetch(key: object) -> object | None:
    """Keys are told apart by their `repr`."""
    name = _name_of(key)
    if name not in _in_memory:
        try:
            path = folder() / name
            data = path.read_bytes()
        except OSError:
            return None
        if hashlib.sha256(data[_HASH_BYTES:]).digest() != data[:_HASH_BYTES]:
            return None
        _in_memory[name] = pickle.loads(data[_HASH_BYTES:])
        with contextlib.suppress(OSError):
            os.utime(path)
    return _in_memory[name]


def store(key: object, value: object, *, on_disk: bool = True) -> None:
    name = _name_of(key)
    _in_memory[name] = value
    if not on_disk:
        return
    data = pickle.dumps(value)
    partial = folder() / f"{os.urandom(8).hex()}.partial{_SUFFIX}"
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            partial.write_bytes(hashlib.sha256(data).digest() + data)
            partial.replace(folder() / name)
        finally:
            partial.unlink(missing_ok=True)
        if name.startswith("0"):
            trim()


def remembered(key: object, make: Callable[[], T]) -> T:
    if (value := fetch(key)) is None:
        store(key, value := make())
    return cast(T, value)


def trim() -> None:
    """It reads the whole folder, so only one `store` in sixteen does it."""
    entries = [(path.stat(), path) for path in folder().glob(f"*{_SUFFIX}")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)


def folder() -> Path:
    if chosen := os.environ.get("PRAGMACC_CACHE_DIR"):
        return Path(chosen)
    home = os.path.expanduser("~/.cache")  # noqa: PTH111 (Path's raises without a home)
    return Path(os.environ.get("XDG_CACHE_HOME") or home, "pragmacc")


def _name_of(key: object) -> str:
    whole = (_installation(), os.environ.get("PRAGMACC_CPU"), key)
    return hashlib.sha256(ascii(whole).encode()).hexdigest() + _SUFFIX


@cache
def _installation() -> str:
    """The CPU, and the files of the compiler, which change with its version or with any edit."""
    libraries = [spec.origin for name in ("xdsl", "llvmlite", "numpy") if (spec := find_spec(name))]
    files = [*_sources(str(Path(__file__).parents[1])), *filter(None, libraries)]
    files += [str(cuda.libdevice())] if cuda.is_installed() else []
    stamps = [(s.st_size, s.st_mtime_ns) for s in map(os.stat, sorted(files))]
    return hashlib.sha256(ascii((sys.version, _cpu(), libraries, stamps)).encode()).hexdigest()


def _sources(path: str) -> Iterator[str]:
    for entry in os.scandir(path):
        if entry.name.endswith((".py", ".ll", ".so")):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)


def _cpu() -> object:
    """Without /proc nothing is known of it, and no entry is shared with another process."""
    try:
        with Path("/proc/cpuinfo").open() as facts:
            first = takewhile(str.strip, facts)
            return [line for line in first if line.startswith(_CPU_FACTS)]
    except OSError:
        return os.urandom(8)
