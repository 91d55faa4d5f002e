"""Projects of several files and libraries, built as their users would build them.

The expected output is that of the host compiler's own build, which ignores the directives.
"""

import shutil
import sys
from pathlib import Path

import pytest
from building import output_of, run
from stand_in_driver import running_ptx
from upstream import require

from pragmacc.runtime import cuda

PROJECT = Path(__file__).with_name("harbour")
COMPILER = Path(sys.executable).with_name("pragmacc-cc")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    program = tmp_path_factory.mktemp("serial") / "harbour"
    output_of("cc", "-w", *PROJECT.glob("*.c"), "-o", program)
    return output_of(program)


@pytest.fixture
def folder(tmp_path):
    """A copy with Windows' line ends in its sources."""
    path = tmp_path / "port de Saint-Étienne à côté"
    path.mkdir()
    for each in PROJECT.iterdir():
        ending = "\r\n" if each.suffix in (".c", ".h") else "\n"
        (path / each.name).write_text(each.read_text(), newline=ending)
    return path


def test_make(folder, expected, stand_in):
    make = ("make", "-C", folder, f"CC={COMPILER}")
    output_of(*make, CFLAGS="-acc=multicore,sim,nvidia")
    for name in ("host", "multicore", "sim"):
        assert output_of(folder / "harbour", device=name) == expected
    on_gpu = running_ptx(stand_in, cuda.ptxas())
    assert output_of(folder / "harbour", device="nvidia", **on_gpu) == expected
    assert run(*make, "--question").status == 0
    assert run(*make, "--question", "--what-if=harbour.h").status == 1


def test_cmake(folder, expected):
    require("cmake")
    build = folder / "build é"
    settings = (f"-DCMAKE_C_COMPILER={COMPILER}", "-DCMAKE_C_FLAGS=-acc=sim")
    assert "Found OpenACC_C" in output_of("cmake", "-S", folder, "-B", build, *settings)
    output_of("cmake", "--build", build)
    assert output_of(build / "harbour") == expected


def test_fortran_modules_with_make(tmp_path):
    require("flang-22")

    def built(name, *settings):
        folder = shutil.copytree(PROJECT.with_name("channel"), tmp_path / name)
        output_of("make", "-C", folder, *settings)
        return folder / "channel"

    expected = output_of(built("serial", "FC=flang-22"))
    compiler = COMPILER.with_name("pragmacc-fc")
    program = built("écluse 2", f"FC={compiler}", "FFLAGS=-O2 -acc=multicore,sim,check")
    for name in ("host", "multicore", "sim", "check"):
        assert output_of(program, device=name) == expected
