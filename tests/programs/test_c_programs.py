"""Each C program prints on every device what gcc's build of it prints, directives ignored."""

from pathlib import Path

import pytest
from building import output_of

PROGRAMS = sorted(Path(__file__).with_name("c").glob("*.c"))
FLAGS = ["-ffp-contract=off", "-w", "-lm"]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path, cc):
    output_of("gcc", path, "-o", "serial", *FLAGS)
    expected = output_of("./serial")
    assert expected
    cc("-acc=multicore,sim", path, "-o", "ours", *FLAGS)
    for device in ("host", "multicore", "sim"):
        assert output_of("./ours", device=device) == expected, device
