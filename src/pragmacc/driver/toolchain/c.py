"""What is particular to C: its files, its preprocessor and its front end."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pragmacc.driver.toolchain.command import Command, Input, Mode, Step, naming
from pragmacc.driver.toolchain.host import c_compiler, show
from pragmacc.driver.toolchain.language import Language, Lifted
from pragmacc.driver.toolchain.link import OPENACC_VERSION, RUNTIME
from pragmacc.errors import Error

if TYPE_CHECKING:
    from pragmacc.diagnostics import Report

_REFUSED = {"c++": "C++", "f77": "Fortran", "f95": "Fortran"}
"""By a part of the name. The host compiler would take them, and ignore their directives."""

_CHANGING_THE_LANGUAGE = (
    *("-std=", "-ansi", "-fwrapv", "-fshort-", "-fpack-struct", "-fms-extensions", "-fgnu89-"),
    *("-fsigned-char", "-funsigned-char", "-fno-signed-char", "-fno-unsigned-char"),
    *("-fstrict-aliasing", "-fno-strict-aliasing"),
)

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*pragma[ \t]+acc\b(.*)", re.MULTILINE)
_MACRO = re.compile(rb"^#(?:define|undef) (\w+).*", re.MULTILINE)
_NEITHER_MACRO_NOR_POSITION = re.compile(rb"^(?!#define |#undef |# \d|_Acc ).+", re.MULTILINE)


class C(Language):
    def __init__(self, command: Command) -> None:
        super().__init__(command, c_compiler())
        for source in command.inputs:
            for part, name in _REFUSED.items():
                if part in source.language_name:
                    raise Error(f"{source.path}: this is {name}, and pragmacc cc compiles only C")

    def flags(self) -> list[str]:
        """clang warns of these if all that it has to compile is assembly or preprocessed."""
        paths = [each.path for each in self.command.inputs if each.language_name != "cpp-output"]
        if all(path.endswith(".s") for path in paths):
            return []
        return [f"-D_OPENACC={OPENACC_VERSION}", "-isystem", str(RUNTIME / "include")]

    def read(self, source: Input) -> bytes | None:
        if source.language_name == "cpp-output":
            is_piped = source.path == "-"
            text = self.host.standard_input if is_piped else Path(source.path).read_bytes()
            return text if _DIRECTIVE.search(text) else None
        if source.language_name != "c":
            return None
        flags = [*self.flags(), *self.command.flags(Step.PREPROCESS), *self._dependencies(source)]
        result = self.host.ask(["-E", "-dD", *flags, *naming(source)])
        if not _DIRECTIVE.search(result.stdout):
            return None
        show(result.stderr)
        return _with_clauses(_MACRO.sub(b"", result.stdout), self._clauses(result.stdout))

    def _dependencies(self, source: Input) -> list[str]:
        """Under -E, the host compiler would not take these names from the object's."""
        if not self.command.says("-MD", "-MMD"):
            return []
        target = self.command.output_for(source)
        file = [] if self.command.has("-MF") else ["-MF", str(Path(target).with_suffix(".d"))]
        return file + ([] if self.command.has("-MT", "-MQ") else ["-MQ", target])

    def _clauses(self, text: bytes) -> list[bytes]:
        """What follows `acc` in each directive, with its macros expanded.

        clang expands none in a pragma, and gcc only in the directives that it knows. So they go
        through the preprocessor again as plain text, among the definitions that -dD has kept.
        """
        clauses: list[bytes] = _DIRECTIVE.findall(text)
        names = set(re.findall(rb"\w+", b" ".join(clauses)))
        if names.isdisjoint([*_MACRO.findall(text), b"__LINE__", b"__FILE__"]):
            return clauses
        plain = _NEITHER_MACRO_NOR_POSITION.sub(b"", _DIRECTIVE.sub(rb"_Acc \1", text))
        flags = ["-E", "-P", "-w", "-undef", "-nostdinc", "-x", "c", "-"]
        return self.host.ask(flags, plain).stdout.replace(b"\n", b" ").split(b"_Acc")[1:]

    def print_preprocessed(self) -> None:
        """With the macros in clauses expanded, since the text may be compiled later."""
        command = self.command
        texts = [self.read(each) for each in command.inputs if not command.says("-M", "-MM")]
        clauses = [each for text in texts if text for each in _DIRECTIVE.findall(text)]
        words = [*self.flags(), *command.words()]
        if not clauses:
            self.host.run(words)
        elif command.output in (None, "-"):
            sys.stdout.buffer.write(_with_clauses(self.host.ask(words).stdout, clauses))
        else:
            self.host.ask(words)
            output = Path(command.output)
            output.write_bytes(_with_clauses(output.read_bytes(), clauses))

    def lift(self, text: bytes, unit: str, report: Report) -> Lifted:
        from pragmacc.frontends.c import translate

        flags = self.command.flags(Step.COMPILE)
        return translate(
            text, unit, report, [each for each in flags if each.startswith(_CHANGING_THE_LANGUAGE)]
        )

    def compile_host(self, text: bytes, mode: Mode, output: str) -> None:
        """Without link-time optimization, whose objects cannot be merged with ours."""
        flags = [*self.command.flags(Step.COMPILE), "-fno-lto"]
        self.host.run([mode.value, *flags, "-o", output, "-x", "cpp-output", "-"], text)


def _with_clauses(text: bytes, clauses: list[bytes]) -> bytes:
    each = iter(clauses)
    return _DIRECTIVE.sub(lambda old: b"#pragma acc " + next(each, old[1]).strip(), text)
