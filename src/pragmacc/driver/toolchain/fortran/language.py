"""Takes a Fortran file through flang: to HLFIR for the front end, and its host part to code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

from pragmacc.driver.toolchain.command import Command, Input, Mode, Step, naming
from pragmacc.driver.toolchain.fortran.flang import Flang
from pragmacc.driver.toolchain.host import show
from pragmacc.driver.toolchain.language import Language, Lifted
from pragmacc.driver.toolchain.link import OPENACC_VERSION
from pragmacc.errors import Error

if TYPE_CHECKING:
    from pragmacc.diagnostics import Report

_PRINTING = [
    word
    for each in ("op-generic", "debuginfo", "local-scope")
    for word in ("-mmlir", f"--mlir-print-{each}")
]
_PLAIN_DO_LOOPS = ["-mmlir", "--openacc-do-loop-to-acc-loop=false"]
"""Otherwise flang aborts on `exit` under `kernels`, and loses the last value of a `do` variable."""
_LARGE_ARRAYS_ON_THE_HEAP = ["-mmlir", f"-fstack-array-size={1 << 16}"]
"""Programs written for gfortran count on local arrays of more elements not being on the stack."""
_AS_THE_PARSER_SEES_IT = ["-E", "-fno-reformat", "-fpreprocess-include-lines"]

_SENTINEL = re.compile(rb"[$@]acc", re.IGNORECASE)
_SUBMODULE = re.compile(rb"^\s*submodule\s*\(", re.IGNORECASE | re.MULTILINE)
_USE = re.compile(rb"(?:^|;)[ \d]*use *(?:, *\w+ *)?(?:::)? *(\w+)", re.IGNORECASE | re.MULTILINE)


class Fortran(Language):
    def __init__(self, command: Command, *flags: str, serial_fallback: bool = False) -> None:
        """`flags` are for flang, beside those of the command."""
        self._flang = Flang()
        super().__init__(command, self._flang)
        self._extra_flags, self._serial_fallback = flags, serial_fallback
        self._with_directives: set[Input] = set()
        """Those that have some, but none that leaves code. Their module files record them."""
        for source in command.inputs:
            if (name := source.language_name) in ("c", "cpp-output", "c++"):
                advice = "" if name == "c++" else "; make an object of it with pragmacc cc -c"
                raise Error(f"{source.path}: pragmacc fc compiles only Fortran{advice}")

    def flags(self) -> list[str]:
        modules = str(self._flang.modules)
        return [
            *("-Qunused-arguments", f"-D_OPENACC={OPENACC_VERSION}", *self._extra_flags),
            *_LARGE_ARRAYS_ON_THE_HEAP,
            *("-I", modules, "-fintrinsic-modules-path", modules),
        ]

    def _all_flags(self) -> list[str]:
        return [*self.flags(), *self.command.flags(Step.PREPROCESS | Step.COMPILE)]

    @cached_property
    def _front_end(self) -> list[str]:
        return self._flang.front_end_flags(self._all_flags())

    def read(self, source: Input) -> bytes | None:
        if not _is_fortran(source):
            return None
        reading = [*self._front_end, "-fopenacc", "-o", "-", *naming(source)]
        text = self.host.standard_input if source.path == "-" else Path(source.path).read_bytes()
        if not _SENTINEL.search(text):
            text = self.host.ask([*reading, *_AS_THE_PARSER_SEES_IT]).stdout
        # A submodule may define a procedure whose interface has the `routine` directive.
        has_directives = bool(_SENTINEL.search(text) or _SUBMODULE.search(text))
        if not has_directives and not any(map(_declares_allocatables, self._modules_of(text))):
            return None
        result = self.host.ask([*reading, "-emit-hlfir", "-O2", *_PRINTING, *_PLAIN_DO_LOOPS])
        signs = (b'"acc.', b"acc.declare") if has_directives else (b"acc.declare_action",)
        if any(each in result.stdout for each in signs):
            show(result.stderr)
            return result.stdout
        if has_directives:
            self._with_directives.add(source)
        return None

    def _modules_of(self, text: bytes) -> Iterator[bytes]:
        """The module files that it may use, also through others."""
        flags = self._front_end
        options = ("-I", "-module-dir", "-fintrinsic-modules-path")
        folders = [".", *(flags[i + 1] for i, each in enumerate(flags) if each in options)]
        names = list(dict.fromkeys(_USE.findall(text.lower())))
        for name in names:
            for path in filter(Path.is_file, (Path(x, f"{name.decode()}.mod") for x in folders)):
                yield (module := path.read_bytes())
                names += set(_USE.findall(module)).difference(names)

    def compile_in_turn(self, source: Input, mode: Mode, output: str) -> bool:
        """Later files may use its modules."""
        if not _is_fortran(source):
            return False
        flags = self._all_flags() + ["-fopenacc"] * (source in self._with_directives)
        self.host.run([mode.value, *flags, "-o", output, *naming(source)])
        return True

    def print_preprocessed(self) -> None:
        self.host.run([*self.flags(), "-fopenacc", *self.command.words()])

    def lift(self, text: bytes, unit: str, report: Report) -> Lifted:
        from pragmacc.frontends.fortran import translate

        def lower(hlfir: bytes) -> bytes:
            """At -O2 flang turns array syntax into loops, not into calls of its runtime."""
            return self._on_mlir(hlfir, "-fopenacc", "-emit-fir", "-O2", *_PRINTING, "-o", "-")

        return translate(text, unit, report, lower, self._serial_fallback)

    def compile_host(self, text: bytes, mode: Mode, output: str) -> None:
        if mode is not Mode.CHECK:
            self._on_mlir(text, "-S" if mode is Mode.ASSEMBLY else "-emit-obj", "-o", output)

    def _on_mlir(self, text: bytes, *flags: str) -> bytes:
        with NamedTemporaryFile(prefix="pragmacc-", suffix=".mlir") as file:
            file.write(text)
            file.flush()
            return self.host.ask([*self._front_end, *flags, file.name]).stdout


def _is_fortran(source: Input) -> bool:
    return source.language_name.startswith("f95")


def _declares_allocatables(module: bytes) -> bool:
    """Allocating such a variable allocates it on the device too, in whichever file."""
    return b"!$acc declare" in module and (b"allocatable" in module or b"pointer" in module)
