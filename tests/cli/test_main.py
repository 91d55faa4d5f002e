import os
import subprocess
import sys
from importlib.metadata import version

from shell import pragmacc


def test_version():
    assert pragmacc("--version").out == f"pragmacc {version('pragmacc')}\n"


def test_help_lists_the_commands():
    outcome = pragmacc("--help")
    assert outcome.status == 0
    assert "run passes over MLIR text" in outcome.out


def test_no_command_or_an_unknown_one_is_a_usage_error():
    assert pragmacc().status == 2
    outcome = pragmacc("optimise")
    assert outcome.status == 2
    assert "optimise" in outcome.err


def test_unreadable_file_is_one_line(tmp_path):
    outcome = pragmacc("opt", tmp_path / "absent.mlir")
    assert outcome.status == 1
    assert outcome.err == f"pragmacc: error: {tmp_path}/absent.mlir: No such file or directory\n"


def test_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "pragmacc", "opt"]
    done = subprocess.run(command, input=b"", stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
