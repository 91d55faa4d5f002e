"""Runs the pipes of RUN lines. `pragmacc opt`, `pragmacc emit` and `filecheck` stay in-process."""

import io
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from filecheck.matcher import Matcher
from filecheck.options import parse_argv_options

from pragmacc.cli.main import main

TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


def pragmacc(*argv, stdin=""):
    """The `pragmacc` command, in this process."""
    return _in_process(main, [str(each) for each in argv], stdin)


def execute(argv, stdin=""):
    """One command. `not` succeeds where the command after it exits with an error."""
    match argv:
        case ["not", *command]:
            inner = execute(command, stdin)
            return Outcome(int(inner.status <= 0), inner.out, inner.err)
        case ["pragmacc", "opt" | "emit", *_]:
            return pragmacc(*argv[1:], stdin=stdin)
        case ["pragmacc", *arguments]:
            return execute([sys.executable, "-m", "pragmacc", *arguments], stdin)
        case ["filecheck", *_]:
            return _in_process(_filecheck, list(argv), stdin)
    done = subprocess.run(
        argv, input=stdin, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def stages(line):
    """The words of each command in a pipe."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|")
    lexer.whitespace_split = True
    lexer.commenters = ""
    commands = [[]]
    for word in lexer:
        if word == "|":
            commands.append([])
        else:
            commands[-1].append(word)
    return commands


def run_pipe(line):
    """Runs a pipe that may use `<`, `>` and `2>&1`. Answers with why it failed, or None."""
    text = ""
    for words in stages(line):
        argv = [word for word in words if word != "2>&1"]
        source, target = _take_redirection(argv, "<"), _take_redirection(argv, ">")
        stdin = source.read_text() if source else text
        outcome = execute(argv, stdin)
        if outcome.status:
            shown = f"\nits input:\n{stdin}" if stdin else ""
            return f"$ {shlex.join(words)}\nexit status {outcome.status}\n{outcome.err}{shown}"
        text = outcome.err + outcome.out if "2>&1" in words else outcome.out
        if target:
            target.write_text(text)
    return None


def _take_redirection(argv, sign):
    if sign not in argv:
        return None
    at = argv.index(sign)
    path = Path(argv[at + 1])
    del argv[at : at + 2]
    return path


def _filecheck(argv):
    return Matcher.from_opts(parse_argv_options(argv)).run()


def _in_process(function, argv, stdin):
    out, err = io.StringIO(), io.StringIO()
    source = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    with mock.patch("sys.stdin", source), redirect_stdout(out), redirect_stderr(err):
        try:
            status = function(argv)
        except SystemExit as stop:
            status = stop.code or 0
    return Outcome(status, out.getvalue(), err.getvalue())
