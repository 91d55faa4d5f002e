import builtins
import ctypes
import re
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import pragmacc
from pragmacc.runtime import devices, library

ABI = (library.PATH.with_name("c") / "abi.h").read_text()
KINDS = re.findall(r"PRAGMACC_(\w+),", re.search(r"enum pragmacc_error_kind {.*?}", ABI, re.S)[0])
TO_DEVICE, DYNAMIC = 1, 64


@pytest.fixture(scope="module")
def entry(build):
    source = Path(__file__).with_name("entries.c")
    entries = ctypes.CDLL(build("entries.so", "-shared", "-fPIC", source, library.PATH))
    return lambda name: ctypes.cast(entries[name], ctypes.c_void_p).value


@pytest.fixture
def use_device():
    before = devices.get_device_type()
    yield devices.set_device_type
    devices.set_device_type(before)


def once_started(slots, action):
    def watch():
        while not slots[0]:
            time.sleep(0.001)
        action()

    threading.Thread(target=watch, daemon=True).start()


def test_every_function_of_the_interface_is_exported():
    symbols = re.findall(r"^PRAGMACC_EXPORT .*?(pragmacc_\w+)\(", ABI, re.MULTILINE)
    assert len({library.address_of(symbol) for symbol in symbols}) == len(symbols) > 30
    with pytest.raises(KeyError):
        library.address_of("pool_run")


@pytest.mark.parametrize("kind", KINDS[1:])
def test_each_kind_of_error_raises_its_namesake(kind):
    name = "KeyboardInterrupt" if kind == "INTERRUPTED" else kind.title().replace("_", "")
    with pytest.raises(getattr(pragmacc, name, None) or getattr(builtins, name), match=r"^oops$"):
        library.invoke("pragmacc_fault", b"\0oops", KINDS.index(kind))


def test_an_error_shows_its_lines_with_carets(tmp_path, use_device):
    source = tmp_path / "é: 1.py"
    source.write_text("enter(first)\nenter(second)\n")
    first, second = f"{source}:1:7\0first".encode(), f"{source}:2:7\0second".encode()
    array = np.zeros(48)
    part = devices.section_of(array[:32])
    use_device("sim")
    library.invoke("pragmacc_map", first, part, DYNAMIC, devices.ASYNC_SYNC)
    with pytest.raises(pragmacc.DataError) as caught:
        library.invoke("pragmacc_map", second, devices.section_of(array), 0, devices.ASYNC_SYNC)
    library.invoke("pragmacc_unmap", first, part, DYNAMIC, devices.ASYNC_SYNC)
    assert str(caught.value).splitlines() == [
        f"{source}:2:7: error: 'second' is partly present on the device: "
        "no one mapping holds all 48 of its elements",
        "enter(second)",
        "      ^~~~~~",
        f"{source}:1:7: note: a mapping of 32 elements of 'first' began here",
        "enter(first)",
        "      ^~~~~",
    ]


def test_views_are_present_and_hold_host_memory(use_device):
    matrix = np.zeros((4, 6))
    section = devices.section_of(matrix[::-1, 1:4])
    use_device("sim")
    assert not devices.is_present(b"text")
    library.invoke("pragmacc_map", None, section, TO_DEVICE | DYNAMIC, 1)
    assert devices.is_present(matrix[1:, 2:4].T)
    assert not devices.is_present(matrix[0])
    library.invoke("pragmacc_unmap", None, section, DYNAMIC, 1)
    assert library.holds_host_memory()
    assert not devices.async_test(1)
    devices.wait(1)
    assert devices.async_test_all()
    assert not library.holds_host_memory()


def test_a_call_releases_the_gil(entry):
    slots = (ctypes.c_int64 * 3)()
    once_started(slots, lambda: slots.__setitem__(2, 1))
    library.call(entry("hold_until_told"), slots)
    assert slots[2] == 1


@pytest.mark.parametrize("device", ["multicore", "sim"])
@pytest.mark.parametrize(
    ("name", "queue"),
    [("launch_forever", devices.ASYNC_SYNC), ("launch_forever", 1), ("wait_for_minutes", 1)],
)
def test_a_signal_handler_stops_a_call(entry, use_device, device, name, queue):
    use_device(device)
    slots = (ctypes.c_int64 * 3)(0, queue)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    once_started(slots, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        library.call(entry(name), slots)
    signal.signal(signal.SIGINT, before)
    assert not library.holds_host_memory()


def test_output_stays_in_order_with_pythons(python):
    script = """
        print("a", end="")
        library.invoke("pragmacc_print_signed", -1)
        print("b", end="", flush=True)
        library.invoke("pragmacc_print_unsigned", -1)
    """
    assert python(script) == f"a-1b{2**64 - 1}"


def print_memref(capfd, array):
    strides = [stride // array.itemsize for stride in array.strides]
    words = [array.ctypes.data, 0, *array.shape, *strides]
    descriptor = (ctypes.c_int64 * len(words))(*words)
    kind = ord(array.dtype.kind)
    library.invoke("pragmacc_print_memref", kind, array.itemsize, array.ndim, descriptor)
    return capfd.readouterr().out


def test_memrefs_print_by_their_element_type(capfd):
    assert print_memref(capfd, np.array([-1, 2], "i2")).endswith("\n[-1,  2]\n")
    assert print_memref(capfd, np.array([255, 2], "u1")).endswith("\n[255,  2]\n")
    assert print_memref(capfd, np.zeros((0, 3))).endswith("\n[]\n")


@pytest.mark.parametrize("shape", [(), (1,), (3,), (2, 1), (3, 2, 4)])
@pytest.mark.parametrize(
    ("suffix", "dtype"), [("I32", "i4"), ("I64", "i8"), ("F32", "f4"), ("F64", "f8"), ("C32", "c8")]
)
def test_memrefs_print_as_mlir_runner_does(capfd, shape, suffix, dtype):
    found = sorted(Path("/usr/lib/llvm-22/lib").glob("libmlir_runner_utils.so*"))
    if not found:
        pytest.skip("MLIR's runner library is not installed")
    array = (np.random.default_rng(0).normal(size=(*shape, 2)) * 1e6).astype(dtype)[..., 0].T
    strides = [stride // array.itemsize for stride in array.strides]
    words = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides]
    descriptor = (ctypes.c_int64 * len(words))(*words)
    ctypes.CDLL(found[0])[f"printMemref{suffix}"](ctypes.c_int64(array.ndim), descriptor)
    ctypes.CDLL(None).fflush(None)
    expected = capfd.readouterr().out
    assert print_memref(capfd, array) == expected
