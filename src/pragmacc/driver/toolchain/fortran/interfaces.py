"""The text of `openacc_lib.h`, which is also the body of the `openacc` module.

It holds only interfaces to the C runtime, so there is no Fortran object to link. flang's
`ignore_tkr` lets one interface take data of any type and rank, and integers of any kind.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pragmacc.driver.toolchain.link import OPENACC_VERSION, RUNTIME


class _Argument(NamedTuple):
    declaration: str
    ignored: str = ""
    """What the caller's may differ in: type, kind, rank, contiguity, being a pointer."""


_INT = _Argument("integer(4), value :: {}", "k")
_SIZE = _Argument("integer(8), value :: {}", "k")
_DEVICE_ADDRESS = _Argument("type(c_ptr), value :: {}")
_HOST_ADDRESS = _Argument("integer(1), target :: {}(*)", "tkrc")
_DESCRIPTOR = _Argument("integer(1), target :: {}(..)", "tk")
# flang passes the pointer's own descriptor, and not a copy, only to an allocatable argument.
_POINTER = _Argument("logical(2), allocatable :: {}(..)", "tkpc")

_ARGUMENTS = {
    "bytes": _SIZE,
    **dict.fromkeys(("data_dev", "data_dev_dest", "data_dev_src"), _DEVICE_ADDRESS),
    **dict.fromkeys(("data_arg", "data_arg_dest", "data_arg_src"), _HOST_ADDRESS),
    **dict.fromkeys(("data_host_dest", "data_host_src"), _HOST_ADDRESS),
    "ptr_addr": _POINTER,
    "string": _Argument("character(*), intent(out) :: {}"),
}
"""By the specification's names. Any other is an `_INT`."""

_PLAIN = (
    "integer(4) get_num_devices(dev_type)",
    "set_device_type(dev_type)",
    "integer(4) get_device_type()",
    "set_device_num(dev_num, dev_type)",
    "integer(4) get_device_num(dev_type)",
    "integer(8) get_property(dev_num, dev_type, property)",
    "init(dev_type)",
    "init_device(dev_num, dev_type)",
    "shutdown(dev_type)",
    "shutdown_device(dev_num, dev_type)",
    "logical(4) on_device(dev_type)",
    "logical(4) async_test(wait_arg)",
    "logical(4) async_test_device(wait_arg, dev_num)",
    "logical(4) async_test_all()",
    "logical(4) async_test_all_device(dev_num)",
    "wait(wait_arg)",
    "wait_device(wait_arg, dev_num)",
    "wait_async(wait_arg, async_arg)",
    "wait_device_async(wait_arg, async_arg, dev_num)",
    "wait_all()",
    "wait_all_device(dev_num)",
    "wait_all_async(async_arg)",
    "wait_all_device_async(async_arg, dev_num)",
    "async_wait(wait_arg)",
    "async_wait_all()",
    "integer(4) get_default_async()",
    "set_default_async(async_arg)",
    "type(c_ptr) malloc(bytes)",
    "free(data_dev)",
    "map_data(data_arg, data_dev, bytes)",
    "unmap_data(data_arg)",
    "type(c_ptr) deviceptr(data_arg)",
    "type(c_ptr) hostptr(data_dev)",
)
"""Those that are the C routine of the same name."""

_QUEUED = (
    "memcpy_to_device(data_dev_dest, data_host_src, bytes)",
    "memcpy_from_device(data_host_dest, data_dev_src, bytes)",
    "memcpy_device(data_dev_dest, data_dev_src, bytes)",
    "memcpy_d2d(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src)",
    "detach(ptr_addr)",
    "detach_finalize(ptr_addr)",
)
"""The same, and each has an `_async` twin."""

_MAPPING = (
    *("copyin", "create", "copyout", "copyout_finalize", "delete", "delete_finalize"),
    *("update_device", "update_self"),
)
"""These take an array or section, or else its first element and a number of bytes."""

_OLDER_NAMES = {
    "pcopyin": "copyin",
    "present_or_copyin": "copyin",
    "pcreate": "create",
    "present_or_create": "create",
}

_OURS = "pragmacc_fortran_"
"""The prefix of the runtime's functions that only Fortran calls."""


def header() -> str:
    lines = [
        "! The runtime library of OpenACC 3.3, as pragmacc provides it.",
        "!dir$ free",
        *(f"integer(4), parameter :: {name} = {value}" for name, value in _constants()),
        *_interfaces(),
    ]
    return "\n".join([*lines, ""])


def _constants() -> Iterator[tuple[str, int]]:
    yield "openacc_version", OPENACC_VERSION
    for kind in ("device_kind", "device_property_kind", "device_property", "handle_kind"):
        yield f"acc_{kind}", 4
    for name, value in re.findall(
        r"(acc_\w+) = ([-\w]+)", (RUNTIME / "include" / "openacc.h").read_text()
    ):
        yield name, int(value, 0)


def _interfaces() -> Iterator[str]:
    yield "interface"
    for each in (*_PLAIN, *_QUEUED, *map(_with_queue, _QUEUED)):
        yield from _procedure(each)
    for each in ("attach(ptr_addr)", "attach_async(ptr_addr, async_arg)"):
        yield from _procedure(each, label=_OURS)
    yield from _procedure("get_property_string(dev_num, dev_type, property, string)", label=_OURS)
    queues = _Argument("integer(4), intent(in) :: {}(*)")
    for each in ("wait_any(count, wait_arg)", "wait_any_device(count, wait_arg, dev_num)"):
        yield from _procedure(f"integer(4) {each}", label=_OURS, wait_arg=queues)
    yield "end interface"
    for name in _MAPPING:
        yield from _both_forms(name)
        yield from _both_forms(f"{name}_async", ", async_arg")
    yield from _both_forms("is_present", result="logical(4) ")
    for older, name in _OLDER_NAMES.items():
        yield f"interface acc_{older}"
        yield f"procedure {_OURS}{name}, pragmacc_bytes_{name}"
        yield "end interface"


def _with_queue(signature: str) -> str:
    return signature.replace("(", "_async(").replace(")", ", async_arg)")


def _both_forms(name: str, queue: str = "", result: str = "") -> Iterator[str]:
    yield f"interface acc_{name}"
    yield from _procedure(f"{result}{name}(data_arg{queue})", _OURS, _OURS, data_arg=_DESCRIPTOR)
    yield from _procedure(f"{result}{name}(data_arg, bytes{queue})", "pragmacc_bytes_")
    yield "end interface"


def _procedure(
    signature: str, prefix: str = "acc_", label: str = "acc_", **special: _Argument
) -> Iterator[str]:
    """`prefix` comes before its name in Fortran, and `label` before its name in C."""
    head, _, arguments = signature[:-1].rpartition("(")
    result, _, name = head.rpartition(" ")
    kind = "function" if result else "subroutine"
    yield f"{kind} {prefix}{name}({arguments}) bind(c, name='{label}{name}')"
    lines = [f"{result} :: {prefix}{name}"] if result else []
    for each in re.findall(r"\w+", arguments):
        argument = special.get(each) or _ARGUMENTS.get(each, _INT)
        lines.append(argument.declaration.format(each))
        lines += [f"!dir$ ignore_tkr({argument.ignored}) {each}"] if argument.ignored else []
    if any("c_ptr" in line for line in lines):
        yield "  use, intrinsic :: iso_c_binding, only: c_ptr"
    yield from (f"  {line}" for line in lines)
    yield f"end {kind}"
