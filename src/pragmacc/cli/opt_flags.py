"""The command line of `pragmacc opt`, which is mlir-opt's: any flag takes one dash or two."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pragmacc.errors import Error
from pragmacc.passes.base import Pass
from pragmacc.passes.options import BOOLEANS, make_pass, parse_pipeline
from pragmacc.passes.registry import PASSES

SPLIT_MARKER = "// -----"


@dataclass(frozen=True)
class Flag:
    help: str
    value: str = ""
    """What to call its value in the help. A flag without one is a switch."""
    bare: str | None = None
    """The value that it has when none is given; None if one must be."""
    choices: tuple[str, ...] = ()


FLAGS = {
    "o": Flag("write to this file, not to standard output", "FILE"),
    "pass-pipeline": Flag("the passes to run, as in builtin.module(func.func(cse))", "TEXT"),
    "allow-unregistered-dialect": Flag("pass through the ops of dialects that we do not know"),
    "split-input-file": Flag("treat each part between markers on its own", "MARKER", SPLIT_MARKER),
    "output-split-marker": Flag("what to print between the parts", "MARKER"),
    "verify-diagnostics": Flag(
        "check diagnostics against expected-* lines", "WHICH", "all", ("all", "only-expected")
    ),
    "remarks": Flag("show what the passes decided"),
    "remarks-filter": Flag("show the remarks of the acc-emit-remarks passes that match", "REGEX"),
    "verify-each": Flag("verify the IR after each pass; on unless =false"),
    "verify-roundtrip": Flag("check that the input prints, in both forms, as text that reads back"),
    "acc-syntax": Flag("how to spell acc ops", "NAME", None, ("default", "llvm22", "strict")),
    "mlir-print-op-generic": Flag("print the generic form"),
    "mlir-print-debuginfo": Flag("print locations"),
    "mlir-print-local-scope": Flag("print without aliases, as we always do"),
    "mlir-print-ir-before-all": Flag("print the IR to standard error before each pass"),
    "mlir-print-ir-after-all": Flag("print the IR to standard error after each pass"),
    "mlir-print-ir-before": Flag("the same, before these passes", "PASS,..."),
    "mlir-print-ir-after": Flag("the same, after these passes", "PASS,..."),
    "mlir-timing": Flag("print the time of each step to standard error"),
    "list-passes": Flag("list the passes and exit"),
    "help": Flag("show this text and exit"),
}

# They change how mlir-opt works, and nothing of its result.
IGNORED = (
    "mlir-disable-threading",
    "mlir-print-assume-verified",
    "mlir-print-ir-module-scope",
    "mlir-print-op-on-diagnostic",
    "mlir-print-stacktrace-on-diagnostic",
    "mlir-timing-display",
)

_SHORT = {"h": "help", "p": "pass-pipeline"}


@dataclass
class Options:
    file: str = "-"
    passes: list[Pass] = field(default_factory=list[Pass])
    given: dict[str, str] = field(default_factory=lambda: {"verify-each": "true"})
    """The flags that are on, each with its value."""

    def __contains__(self, flag: str) -> bool:
        assert flag in FLAGS, flag
        return flag in self.given


def parse_flags(argv: Sequence[str]) -> Options:
    options, files, words = Options(), list[str](), iter(argv)
    for word in words:
        if word == "--":
            files += words
            continue
        if word == "-" or not word.startswith("-"):
            files.append(word)
            continue
        name, has_value, value = word.removeprefix("-").removeprefix("-").partition("=")
        name = _SHORT.get(name, name)
        if name in PASSES:
            options.passes.append(make_pass(name, value))
        elif flag := FLAGS.get(name):
            if flag.value and not has_value:
                value = next(words, None) if flag.bare is None else flag.bare
            _set(options.given, name, value)
        elif name not in IGNORED:
            near = difflib.get_close_matches(name, [*FLAGS, *PASSES], 1, 0.7)
            advice = f"did you mean '--{near[0]}'?" if near else "see 'pragmacc opt --help'"
            raise Error(f"unknown flag '{word}'; {advice}")
    if len(files) > 1:
        raise Error(f"expected one input file, not {len(files)}: {', '.join(files)}")
    options.file = files[0] if files else "-"
    if "pass-pipeline" in options:
        if options.passes:
            raise Error("'--pass-pipeline' cannot be used together with a pass's own flag")
        options.passes = parse_pipeline(options.given["pass-pipeline"])
    return options


def _set(given: dict[str, str], name: str, value: str | None) -> None:
    flag = FLAGS[name]
    if value is None:
        raise Error(f"'--{name}' needs a value")
    if flag.choices and value not in flag.choices:
        raise Error(f"'--{name}' is one of {', '.join(flag.choices)}, not '{value}'")
    if flag.value == "REGEX":
        try:
            re.compile(value)
        except re.error as problem:
            raise Error(f"'--{name}' is not a regular expression: {problem}") from None
    if not flag.value and value.lower() not in BOOLEANS:
        raise Error(f"'--{name}' is true or false, not '{value}'")
    if flag.value or BOOLEANS[value.lower()]:
        given[name] = value
    else:
        given.pop(name, None)


def spelling(name: str) -> str:
    flag = FLAGS[name]
    if name == "o":
        return f"-o {flag.value}"
    value = f"={'|'.join(flag.choices) or flag.value}" if flag.value else ""
    return f"--{name}{value if flag.bare is None else f'[{value}]'}"


def help_text() -> str:
    return "\n".join(
        [
            'usage: pragmacc opt [FILE] [--PASS[="OPTION=VALUE ..."]]... [FLAG]...',
            "",
            "Runs passes over MLIR text, from FILE or standard input, in the order given.",
            "Flags take one dash or two.",
            "",
            *(f"  {spelling(name):<42}{flag.help}" for name, flag in FLAGS.items()),
        ]
    )
