"""The routines of openacc.h, called from an executable."""

import re
from pathlib import Path

import pytest
from building import output_of, run

from pragmacc.cli.main import main
from pragmacc.runtime import library


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("openacc") / "program"
    source = Path(__file__).with_name("openacc.c")
    assert main(["cc", "-Wall", "-Wextra", "-Werror", str(source), "-o", str(path)]) == 0
    return path


@pytest.mark.parametrize("name", ["host", "multicore", "sim"])
def test_routines(program, name):
    assert output_of(program, device=name, PRAGMACC_SIM_DEVICES="2") == "done\n"


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("update", "the data of acc_update_self() is not present on the device"),
        ("free", "acc_free() needs an address from acc_malloc() that has not been freed"),
        ("copy", "the destination of acc_memcpy_to_device() is not 16 bytes of device memory"),
        ("map", "acc_map_data() was given data that is already present"),
        ("unmap", "acc_unmap_data() needs an address that acc_map_data() mapped"),
        ("type", "there is no device whose acc_device_t is 8"),
    ],
)
def test_misuse(program, how, message):
    outcome = run(program, how, device="sim")
    assert (outcome.status, outcome.err.splitlines()[0]) == (1, f"pragmacc: error: {message}")


def test_every_declared_routine_is_defined():
    header = (library.PATH.parent / "include" / "openacc.h").read_text()
    names = re.findall(r"\b(acc_\w+)\(", header)
    assert len(names) > 60
    assert all(map(library.address_of, names))
