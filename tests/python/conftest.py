import os
import subprocess
import sys
import textwrap

import pytest

import pragmacc as acc

PRELUDE = "import sys\nimport numpy as np\nimport pragmacc as acc\n"


@pytest.fixture(autouse=True)
def on_multicore(restore_device):
    acc.set_device_type("multicore")


@pytest.fixture
def sim():
    acc.set_device_type("sim")


class Folder:
    """Python files of one test, and a cache of their own."""

    def __init__(self, path):
        self.path, self.cache = path, path / "cache"

    def write(self, name, text):
        (self.path / name).write_text(PRELUDE + textwrap.dedent(text))

    def run(self, *argv, status=0, **settings):
        own = {"PRAGMACC_CACHE_DIR": str(self.cache), "ACC_DEVICE_TYPE": "multicore"}
        done = subprocess.run(
            [sys.executable, "-B", *argv],
            cwd=self.path,
            env=os.environ | own | settings,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done

    def output(self, text, **settings):
        self.write("main.py", text)
        return self.run("main.py", **settings).stdout


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
