"""`pragmacc devices`: lists the devices, and why one cannot run."""

import argparse

from pragmacc.errors import DeviceError
from pragmacc.runtime import devices


def main(argv: list[str]) -> int:
    argparse.ArgumentParser(
        prog="pragmacc devices",
        description="Lists the devices, and why one cannot run. A star marks the one in use.",
    ).parse_args(argv)
    reasons = {name: devices.why_unavailable(name) for name in devices.DEVICES}
    try:
        current, problem = devices.get_device_type(), None
    except DeviceError as failure:
        current, problem = None, failure
    for name, reason in reasons.items():
        text = f"cannot run: {reason}" if reason else devices.describe(name)
        print(f"{'*' if name == current else ' '} {name:<10} {text}")
    if problem:
        raise problem
    return 0
