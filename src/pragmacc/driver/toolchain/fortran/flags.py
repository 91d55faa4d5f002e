"""The flags of gfortran and nvfortran, in flang's words."""

import re
import sys
from collections.abc import Sequence

from pragmacc.driver.toolchain.command import Command

_SPELLINGS = {
    # gfortran's
    r"-ffixed-line-length-(\d+|none)": r"-ffixed-line-length=\1",
    r"-ggdb\d?": "-g",
    r"-isystem(.+)": r"-I\1",
    r"-Ofast": "-O3 -ffast-math -fstack-arrays",
    # nvfortran's
    r"-fast(sse)?": "-O3",
    r"-Mfree(form)?": "-ffree-form",
    r"-Mfixed|-Mnofree(form)?": "-ffixed-form",
    r"-Mextend": "-ffixed-line-length=132",
    r"-Mpreprocess": "-cpp",
    r"-Mdclchk": "-fimplicit-none",
    r"-Mnobackslash": "-fbackslash",
    r"-Mnofma": "-ffp-contract=off",
    r"-Msave": "-fno-automatic",
    r"-Mstack_arrays": "-fstack-arrays",
    r"-M?byteswapio": "-fconvert=swap",
    r"-M?r8": "-fdefault-real-8 -fdefault-double-8",
    r"-M?i8": "-fdefault-integer-8",
    r"-mp(=multicore)?": "-fopenmp",
    r"-ta=(host|multicore)": r"-acc=\1",
    r"-ta=(tesla|nvidia)([:,].*)?": "-acc=nvidia",
    r"-tp=(host|native)": "-march=native",
}

_WITHOUT_EFFECT = (
    # What flang does anyway.
    r"-ffree-line-length-\w+|-fno-range-check|-fallow-(argument-mismatch|invalid-boz)",
    r"-fno-second-underscore|-fcray-pointer|-fdollar-ok|-fall-intrinsics|-frecursive",
    r"-Mbackslash|-Mrecursive|-Mallocatable=03|-Mlarge_arrays|-Kieee|-Mfma|-M?[ir]4",
    # What changes only messages, or how the same result is reached.
    r"-f(no-)?backtrace|-traceback|-fmax-(errors|stack-var-size|array-constructor)=\d+|-pipe",
    r"-f(no-)?strict-aliasing|-f(function|data)-sections|-foffload(-options)?=.*|-Minform=\w+",
    r"-gpu=(cc\w+|cuda[\d.]+|lineinfo|fastmath|,)+",
    r"-W(no-)?(error=.*|all|extra|pedantic|aliasing|ampersand|argument-mismatch|array-temporaries"
    r"|character-truncation|compare-reals|conversion.*|do-subscript|function-elimination"
    r"|implicit-.*|integer-division|intrinsics?-.*|line-truncation|(maybe-)?uninitialized"
    r"|missing-include-dirs|realloc-lhs.*|surprising|tabs|underflow|unused.*|use-without-only)",
)

_CHECKS = (
    r"-fcheck[=-].*|-fbounds-check|-ffpe-(trap|summary)=.*|-finit-(real|integer|logical)=.*"
    r"|-fstack-protector.*|-Mbounds|-Mchk\w+|-Ktrap=.*"
)
"""Aids to debugging that flang lacks. A correct program does the same without them."""

_JOINED = {"-module": "-J", "-module-dir": "-J", "-J": "-J", "-I": "-I", "-isystem": "-I"}


class FortranCommand(Command):
    WITH_A_VALUE = (
        *Command.WITH_A_VALUE,
        *_JOINED,
        *("-Xflang", "-mmlir", "-fintrinsic-modules-path"),
    )

    def __init__(self, argv: Sequence[str]) -> None:
        self.serial_fallback = False
        self._ignored: list[str] = []
        super().__init__(argv)
        if self._ignored and not self.says("-w"):
            names = " ".join(self._ignored)
            print(f"pragmacc: warning: flang has no such checks: {names}", file=sys.stderr)

    def _take(self, word: str, *value: str) -> None:
        if word == "--serial-fallback":
            self.serial_fallback = True
        elif word in _JOINED:
            super()._take(_JOINED[word] + value[0])
        elif re.fullmatch(_CHECKS, word):
            self._ignored.append(word)
        elif not any(re.fullmatch(each, word) for each in _WITHOUT_EFFECT):
            for each in _respelled(word):
                super()._take(each, *value)


def _respelled(word: str) -> list[str]:
    for pattern, words in _SPELLINGS.items():
        if match := re.fullmatch(pattern, word):
            return [match.expand(each) for each in words.split()]
    return [word]
