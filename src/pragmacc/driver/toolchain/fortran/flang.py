"""Finds flang, and gives it an `openacc` module."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from pragmacc.driver import cache
from pragmacc.driver.toolchain.fortran import interfaces
from pragmacc.driver.toolchain.host import Host
from pragmacc.errors import Error

VERSION = 22
"""FIR changes with each release, and this is the one whose FIR the front end reads."""

RUNTIME_LIBRARY = "libflang_rt.runtime.a"

_VARIABLE = "PRAGMACC_FLANG"
_NAMES = (f"flang-{VERSION}", f"flang-new-{VERSION}", "flang", "flang-new")
_ADVICE = (
    f"note: install it with 'apt install flang-{VERSION}' or "
    f"'conda install -c conda-forge flang={VERSION}', or name it in {_VARIABLE}"
)
_MODULE = "module openacc\nimplicit none\ninclude 'openacc_lib.h'\nend module\n"


class Flang(Host):
    MERGING = ("-Wl,-r", "-nostdlib", "-no-pie")

    def __init__(self) -> None:
        super().__init__(_VARIABLE, next(filter(shutil.which, _NAMES), _NAMES[0]))
        if not shutil.which(self._program[0]):
            raise Error(
                f"Fortran needs flang {VERSION}, and there is no '{self._program[0]}'\n{_ADVICE}"
            )

    @cached_property
    def modules(self) -> Path:
        """A folder with openacc.mod and openacc_lib.h, which is made once for each flang."""
        header = interfaces.header()
        files = map(os.stat, filter(None, map(shutil.which, self._program)))
        key = (self._program, [(each.st_size, each.st_mtime_ns) for each in files], header)
        kept = cache.folder() / f"flang-{hashlib.sha256(ascii(key).encode()).hexdigest()[:16]}"
        with suppress(OSError):
            if (kept / "openacc.mod").is_file():
                return kept
        self._check_version()
        self._scratch = TemporaryDirectory(prefix="pragmacc-")
        made = Path(self._scratch.name)
        (made / "openacc_lib.h").write_text(header)
        (made / "openacc.f90").write_text(_MODULE)
        self.ask(["-fsyntax-only", "-J", str(made), str(made / "openacc.f90")])
        try:
            kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            kept.mkdir(exist_ok=True)
            for name in ("openacc_lib.h", "openacc.mod"):
                Path(shutil.copy(made / name, kept / f"{made.name}.partial")).replace(kept / name)
        except OSError:
            return made
        return kept

    def _check_version(self) -> None:
        said = self.ask(["--version"]).stdout.decode(errors="replace").partition("\n")[0]
        if not re.search(rf"flang(-new)? version {VERSION}\.", said):
            raise Error(
                f"Fortran needs flang {VERSION}, but '{shlex.join(self._program)}' is {said!r}\n"
                + _ADVICE
            )

    def runtime_library(self) -> str:
        """Its bare name if it is not found, as gcc answers."""
        plan = os.fsdecode(self.ask(["-###", os.devnull]).stderr)
        paths = (Path(each, RUNTIME_LIBRARY) for each in re.findall(r'"-L([^"]+)"', plan))
        return str(next(filter(Path.is_file, paths), RUNTIME_LIBRARY))

    def front_end_flags(self, flags: Sequence[str]) -> list[str]:
        """What `flang -fc1` takes for these, without an action or files. Only it reads MLIR."""
        flags = [each for each in flags if not each.startswith(("-save-temps", "-flto"))]
        plan = self.ask(["-###", "-S", *flags, "-o", "-", "-x", "f95", os.devnull]).stderr
        words = shlex.split(os.fsdecode(plan[plan.index(b'"-fc1"') :]).replace("\\$", "$"))
        return [each for each in words[: words.index("-o")] if each != "-S"]
