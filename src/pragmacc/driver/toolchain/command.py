"""A command line in gcc's style: which words are ours, and which step takes each of the others."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, Flag, auto
from pathlib import Path
from typing import NamedTuple

from pragmacc.errors import Error


class Mode(Enum):
    """Where the work stops. Of several on one command line, the earliest counts."""

    PREPROCESS = "-E"
    CHECK = "-fsyntax-only"
    ASSEMBLY = "-S"
    OBJECT = "-c"
    LINK = ""


class Step(Flag):
    PREPROCESS = auto()
    COMPILE = auto()
    LINK = auto()
    SHOW = auto()
    """Shapes the text that -E prints."""


class Option(NamedTuple):
    words: tuple[str, ...]
    steps: Step


_LANGUAGES = {
    ".c": "c",
    ".i": "cpp-output",
    **dict.fromkeys((".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii", ".mm"), "c++"),
    **dict.fromkeys((".hh", ".hpp", ".hxx", ".cu"), "c++"),
    **dict.fromkeys((".f", ".for", ".ftn", ".f77", ".f90", ".f95", ".f03", ".f08", ".f18"), "f95"),
    **dict.fromkeys((".F", ".FOR", ".FTN", ".fpp", ".F90", ".F95", ".F03", ".F08", ".F18"), "f95"),
}


class Input(NamedTuple):
    path: str
    language: str | None = None
    """What an -x before it says."""

    @property
    def language_name(self) -> str:
        """As -x would say it; empty for objects and libraries."""
        return self.language or _LANGUAGES.get(Path(self.path).suffix, "")


DEVICES = {name: name for name in ("host", "multicore", "nvidia", "sim", "check")} | {
    "gpu": "nvidia"
}

_EVERY_STEP = Step.PREPROCESS | Step.COMPILE | Step.LINK
_STEPS_BY_PREFIX = {
    Step.PREPROCESS: "-D -U -I -A -M -Wp, -Xpreprocessor -include -imacros -idirafter -iprefix "
    "-iquote -isystem -iwithprefix -nostdinc -undef",
    Step.LINK: "-l -L -Wl, -Xlinker -T -z -u -fuse-ld= -rtlib= -static -shared",
    Step.SHOW: "-dM -dD -dN -dI -dU -fdirectives-only",
}
_STEPS_BY_NAME = {
    Step.LINK: "-e -r -s -pie -no-pie -rdynamic -nostdlib -nostartfiles -nodefaultlibs",
    Step.SHOW: "-P -C -CC",
}
_WITH_A_VALUE = (
    "-o -x -D -U -I -A -L -l -T -z -u -e -B -MF -MT -MQ -MJ -include -include-pch -imacros "
    "-idirafter -iprefix -iquote -isystem -isysroot -iwithprefix -iwithprefixbefore -imultilib "
    "-Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target -aux-info -dumpbase -dumpdir "
    "-dumpbase-ext -specs -wrapper --param --sysroot"
)


class Command:
    WITH_A_VALUE: Sequence[str] = _WITH_A_VALUE.split()

    def __init__(self, argv: Sequence[str]) -> None:
        self.items: list[Option | Input] = []
        """For the host compiler, in order."""
        self.mode = Mode.LINK
        self.output: str | None = None
        self.devices: tuple[str, ...] | None = None
        """What -acc lists."""
        self.shows_remarks = False
        self._language: str | None = None
        words = _with_response_files(argv, ())
        for word in words:
            if word not in self.WITH_A_VALUE:
                self._take(word)
            elif (value := next(words, None)) is not None:
                self._take(word, value)
            else:
                raise Error(f"'{word}' needs a value after it")

    def _take(self, word: str, *value: str) -> None:
        name, _, setting = word.partition("=")
        modes = list(Mode)
        if word == "-" or not word.startswith("-"):
            self.items.append(Input(word, self._language))
        elif word.startswith("-o"):
            self.output = word[2:] or value[0]
        elif word.startswith("-x"):
            language = word[2:] or value[0]
            self._language = None if language == "none" else language
        elif word in (each.value for each in modes):
            self.mode = min(self.mode, Mode(word), key=modes.index)
        elif name == "-acc" and word != name:
            self.devices = (*(self.devices or ()), *map(_device, setting.split(",")))
        elif name == "-Minfo":
            self.shows_remarks = not setting or bool({"accel", "all"} & set(setting.split(",")))
        elif word not in ("-acc", "-fopenacc"):
            self.items.append(Option((word, *value), _steps_of(word)))

    @property
    def inputs(self) -> list[Input]:
        return [each for each in self.items if isinstance(each, Input)]

    def flags(self, step: Step) -> list[str]:
        options = (each for each in self.items if isinstance(each, Option))
        return [word for each in options if step & each.steps for word in each.words]

    def has(self, *prefixes: str) -> bool:
        return any(self._names(*prefixes))

    def says(self, *flags: str) -> bool:
        return any(name in flags for name in self._names(*flags))

    def setting(self, name: str) -> str | None:
        """The value of the last `name=value`."""
        return next((each.partition("=")[2] for each in reversed(self._names(f"{name}="))), None)

    def _names(self, *prefixes: str) -> list[str]:
        names = (each.words[0] for each in self.items if isinstance(each, Option))
        return [name for name in names if name.startswith(prefixes)]

    def words(self, replaced: Mapping[Input, Input | None] | None = None) -> list[str]:
        """The host compiler's arguments, with these inputs replaced or left out."""
        words = [self.mode.value] if self.mode.value else []
        language = None
        for each in self.items:
            if isinstance(each, Option):
                words += each.words
            elif source := (replaced or {}).get(each, each):
                words += ["-x", source.language or "none"] * (source.language != language)
                words.append(source.path)
                language = source.language
        return words + (["-o", self.output] if self.output else [])

    def output_for(self, source: Input) -> str:
        """The file that -c or -S writes, which is also the target in a dependency file."""
        suffix = ".s" if self.mode is Mode.ASSEMBLY else ".o"
        return self.output or Path(source.path).stem + suffix


def naming(source: Input) -> list[str]:
    return ["-x", source.language, source.path] if source.language else [source.path]


def _steps_of(word: str) -> Step:
    for steps, names in _STEPS_BY_NAME.items():
        if word in names.split():
            return steps
    for steps, prefixes in _STEPS_BY_PREFIX.items():
        if word.startswith(tuple(prefixes.split())):
            return steps
    return _EVERY_STEP


def _device(name: str) -> str:
    if name not in DEVICES:
        raise Error(f"unknown device '{name}' in -acc; the names are {', '.join(DEVICES)}")
    return DEVICES[name]


def _with_response_files(words: Sequence[str], open_files: tuple[str, ...]) -> Iterator[str]:
    for word in words:
        if not word.startswith("@") or not Path(word[1:]).is_file():
            yield word
            continue
        if word in open_files:
            raise Error(f"the response file '{word[1:]}' includes itself")
        try:
            inner = shlex.split(os.fsdecode(Path(word[1:]).read_bytes()))
        except ValueError as problem:
            raise Error(f"{word[1:]}: {str(problem).lower()}") from None
        yield from _with_response_files(inner, (*open_files, word))
