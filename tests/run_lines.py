"""A pytest plugin: each `// RUN:` line of an .mlir file is run, as LLVM's lit would.

`%s` is the file, `%S` its folder and `%t` a scratch file. A line that ends in a backslash goes on
in the next. A file fails if it checks nothing, or if it has CHECK lines and no RUN line.
"""

import re
import shlex
import tempfile
from pathlib import Path

import pytest
from shell import run_pipe

_PROGRAMS = Path(__file__).parent / "programs"  # test_programs.py checks their output.
_RUN = re.compile(r"^\s*//\s*RUN:(.*)$", re.MULTILINE)
_CHECK = re.compile(r"//\s*CHECK[-\w]*:")
_CHECKS_OUTPUT = re.compile(r"\bfilecheck\b|\bdiff\b")
_EXPECTATION = re.compile(r"\bexpected-(error|warning|remark|note)")


def run_lines(text):
    joined = "\n".join(line.strip() for line in _RUN.findall(text))
    return joined.replace("\\\n", " ").splitlines()


def check_file(path):
    """Why the file fails, or None."""
    text = path.read_text()
    lines = run_lines(text)
    expects = _EXPECTATION.search(text)
    if not any(
        _CHECKS_OUTPUT.search(line) or (expects and "verify-diagnostics" in line) for line in lines
    ):
        return "no RUN line checks anything: use filecheck, or --verify-diagnostics and expected-*"
    with tempfile.TemporaryDirectory() as scratch:
        places = {"%s": path, "%S": path.parent, "%t": Path(scratch, "t")}
        for line in lines:
            command = re.sub("%[sSt]", lambda match: shlex.quote(str(places[match[0]])), line)
            if failure := run_pipe(command):
                return f"RUN: {line}\n{failure}"
    return None


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".mlir":
        text = file_path.read_text()
        is_program = file_path.is_relative_to(_PROGRAMS)
        if _RUN.search(text) or (_CHECK.search(text) and not is_program):
            return RunFile.from_parent(parent, path=file_path)
    return None


class RunFile(pytest.File):
    def collect(self):
        yield RunItem.from_parent(self, name="RUN")


class RunItem(pytest.Item):
    def runtest(self):
        if failure := check_file(self.path):
            pytest.fail(failure, pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.path.name
