"""Builds programs with `pragmacc cc` and `fc`, in this process, and runs them."""

import os
import subprocess
from functools import partial
from pathlib import Path

import pytest
from shell import TIMEOUT_SECONDS, Outcome
from upstream import require

from pragmacc.cli.main import main


def run(*argv, device=None, **settings):
    """With none of the caller's settings for pragmacc."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ACC_", "PRAGMACC_"))}
    done = subprocess.run(
        argv,
        env=inherited | settings | ({"ACC_DEVICE_TYPE": device} if device else {}),
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def output_of(*argv, **settings):
    """Of a command that must succeed without a message."""
    outcome = run(*argv, **settings)
    assert (outcome.status, outcome.err) == (0, ""), outcome.out
    return outcome.out


def write(**sources):
    """`name=text` becomes name.c in the current folder."""
    for name, text in sources.items():
        Path(f"{name}.c").write_text(text)


@pytest.fixture
def try_compiler(tmp_path, monkeypatch, capfd):
    """Runs a command of pragmacc in an empty folder, which becomes the current one."""
    monkeypatch.chdir(tmp_path)
    return lambda *argv: Outcome(main([*map(str, argv)]), *capfd.readouterr())


def _quietly(compiler, *argv):
    outcome = compiler(*argv)
    assert (outcome.status, outcome.err) == (0, "")
    return outcome.out


@pytest.fixture
def try_cc(try_compiler):
    return partial(try_compiler, "cc")


@pytest.fixture
def try_fc(try_compiler):
    require("flang-22")
    return partial(try_compiler, "fc")


@pytest.fixture
def cc(try_cc):
    """It must succeed without a message. Answers with its output."""
    return partial(_quietly, try_cc)


@pytest.fixture
def fc(try_fc):
    return partial(_quietly, try_fc)
