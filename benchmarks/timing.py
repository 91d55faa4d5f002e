"""Times rivals fairly on a noisy machine."""

import platform
import re
import statistics
import time
from pathlib import Path

PAUSE_SECONDS = 0.03
"""Long enough for a rival's idle threads to stop spinning."""


def side_by_side(rivals, rounds):
    """The median seconds of each callable. They take turns, so a slow spell hits them all."""
    seconds = [[] for _ in rivals]
    for _ in range(rounds):
        for times, rival in zip(seconds, rivals, strict=True):
            time.sleep(PAUSE_SECONDS)
            start = time.perf_counter()
            rival()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in seconds]


def machine():
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()
