"""How many times slower than `host` the `check` device runs each example. The limit is 100."""

import contextlib
import io
import re
import runpy
import sys
import time
from pathlib import Path
from unittest import mock

from timing import machine

import pragmacc

EXAMPLES = {
    "heat.py": ["--tolerance", "0.05"],
    "nbody.py": ["--steps", "5"],
    "mandelbrot.py": ["--output", "/dev/null"],
    "conjugate_gradients.py": ["--side", "200"],
    "frames.py": [],
}


def seconds(name, device):
    """Of the processor, as the example times itself: without compiling."""
    pragmacc.set_device_type(device)
    path, output = Path(__file__).parents[1] / "examples" / name, io.StringIO()
    with (
        mock.patch.object(sys, "argv", [name, *EXAMPLES[name]]),
        mock.patch.object(time, "perf_counter", time.process_time),
        contextlib.redirect_stdout(output),
    ):
        runpy.run_path(str(path), run_name="__main__")
    return float(re.search(r"in ([\d.]+) s on", output.getvalue())[1])


def main():
    print(machine())
    for name in sys.argv[1:] or EXAMPLES:
        host, check = (seconds(name, device) for device in ("host", "check"))
        print(f"{name:24} host {host:7.3f} s   check {check:7.3f} s   {check / host:5.1f} x")


if __name__ == "__main__":
    main()
