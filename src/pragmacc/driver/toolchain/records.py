"""The IR that objects carry to the link step. A linker copies it like any other constant."""

from __future__ import annotations

import json
import mmap
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from pragmacc.errors import Error

_MARK = b"\x7fpragmacc record\0"
_FORMAT = b"\x01"


class Record(NamedTuple):
    file: str
    identity: str
    module: str
    """MLIR text, with locations."""
    routines: list[str]
    """Those of the module that other files may call."""
    entries: list[str]
    settings: dict[str, Any] | None
    """How to compile it, if it calls routines of other files and so has no code yet."""

    def packed(self) -> bytes:
        data = zlib.compress(json.dumps(self).encode())
        return _MARK + _FORMAT + len(data).to_bytes(4) + data


def records_in(path: Path) -> list[Record]:
    """Those of an executable or a shared library."""
    if not path.is_file() or not path.stat().st_size:
        return []
    found: list[Record] = []
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        while (start := data.find(_MARK)) >= 0:
            data.seek(start + len(_MARK))
            if data.read(1) != _FORMAT:
                raise Error(f"{path} holds code from another version of pragmacc")
            size = int.from_bytes(data.read(4))
            found.append(Record(*json.loads(zlib.decompress(data.read(size)))))
    return found
