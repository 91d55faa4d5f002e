"""The present table stays fast as it grows, going by counts and not by the clock."""

import subprocess
from pathlib import Path

from pragmacc.runtime import library


def test_a_hundred_times_the_mappings_take_about_twice_the_steps(build, clean_environment):
    sources = library.PATH.with_name("c").glob("*.c")
    flags = "-shared", "-fPIC", "-w", "-fsanitize-coverage=trace-pc"
    runtime = build("libcounted.so", *flags, *sources)
    program = build("lookups", Path(__file__).with_name("lookups.c"), runtime, "-lm")
    environment = clean_environment | {"ACC_DEVICE_TYPE": "sim"}
    counts = subprocess.check_output([program, "1000", "100000"], env=environment, timeout=120)
    few, many = map(int, counts.split())
    assert few < many < 3 * few
