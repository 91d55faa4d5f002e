import subprocess

import pytest

from pragmacc import DeviceError
from pragmacc.runtime import cuda, devices

REPORT = """
    try:
        print(devices.get_device_type(), devices.get_device_num())
    except Exception as error:
        print(type(error).__name__, error)
"""
NO_GPU = {"STAND_IN_INIT": "100"}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "nvidia 0"),
        ({"ACC_DEVICE_NUM": "1"}, "nvidia 1"),
        (NO_GPU, "multicore 0"),
        ({"ACC_DEVICE_TYPE": "HoSt"}, "host 0"),
        ({"ACC_DEVICE_TYPE": "sim", "PRAGMACC_SIM_DEVICES": "3", "ACC_DEVICE_NUM": "2"}, "sim 2"),
    ],
)
def test_the_first_device(python, stand_in, settings, expected):
    assert python(REPORT, **stand_in, **settings) == expected + "\n"


@pytest.mark.parametrize(
    ("device", "settings", "expected"),
    [
        ("tpu", {}, "unknown device type 'tpu' in ACC_DEVICE_TYPE\nnote: the types are host,"),
        ("nvidia", NO_GPU, "device 'nvidia' cannot run: the NVIDIA driver finds no GPU"),
        ("nvidia", {"STAND_IN_INIT": "803"}, "the NVIDIA driver cannot start: error 803"),
        ("nvidia", {"ACC_DEVICE_NUM": "2"}, "is 2, but the last 'nvidia' device is number 1"),
        ("host", {"ACC_DEVICE_NUM": "1"}, "is 1, but the last 'host' device is number 0"),
        ("multicore", {"ACC_NUM_CORES": "0"}, "ACC_NUM_CORES is '0', but must be a whole number"),
        ("multicore", {"ACC_NUM_CORES": "2x"}, "ACC_NUM_CORES is '2x', but must be"),
        ("sim", {"PRAGMACC_SIM_MEMORY": "1GB"}, "is '1GB', but must be a size such as"),
        ("sim", {"PRAGMACC_SIM_ORDER": "random:"}, "is 'random:', but must be forward, reverse,"),
    ],
)
def test_a_bad_setting_is_an_error_that_says_why(python, stand_in, device, settings, expected):
    printed = python(REPORT, ACC_DEVICE_TYPE=device, **stand_in, **settings)
    assert printed.startswith("DeviceError ")
    assert expected in printed


def test_a_gpus_number_does_not_rule_out_the_cpu(python, stand_in):
    script = "devices.set_device_type('host'); print(devices.get_device_num('nvidia'))"
    assert python(script, **stand_in, ACC_DEVICE_NUM="1") == "1\n"


def test_an_old_driver_is_not_used(python, build, tmp_path):
    source = tmp_path / "old.c"
    source.write_text("int cuInit(void) { return 0; }")
    folder = build("libcuda.so.1", "-shared", "-fPIC", source).parent
    script = "print(devices.get_device_type(), devices.why_unavailable('nvidia'))"
    printed = python(script, LD_LIBRARY_PATH=str(folder))
    assert printed.startswith("multicore the NVIDIA driver is too old: it lacks cu")


def test_a_gpu_is_not_the_default_without_libdevice(python, stand_in):
    script = """
        import importlib, sys
        sys.path = [folder for folder in sys.path if "site-packages" not in folder]
        importlib.reload(library)
        print(devices.get_device_type(), devices.get_num_devices("nvidia"))
        print(devices.why_unavailable("nvidia"))
    """
    assert python(script, **stand_in) == f"multicore 0\n{cuda.MISSING}\n"


def test_each_gpu_describes_itself(python, stand_in):
    script = """
        for number in range(devices.get_num_devices("nvidia")):
            devices.set_device_num(number, "nvidia")
            print(devices.describe("nvidia"))
        print(devices.describe("multicore"))
    """
    assert python(script, **stand_in, ACC_NUM_CORES="3").splitlines() == [
        "Stand-in 0, sm_86, 1 MiB (GPU 0 of 2)",
        "Stand-in 1, sm_120, 1 MiB (GPU 1 of 2)",
        "3 threads, with SIMD",
    ]


def test_a_thread_follows_the_main_thread_until_it_chooses(python):
    script = """
        from concurrent.futures import ThreadPoolExecutor
        other = ThreadPoolExecutor(1)
        devices.set_device_type("sim")
        print(other.submit(devices.get_device_type).result())
        other.submit(devices.set_device_type, "host").result()
        print(devices.get_device_type())
        devices.set_device_type("multicore")
        print(other.submit(devices.get_device_type).result())
    """
    assert python(script).split() == ["sim", "sim", "host"]


def test_a_refused_choice_changes_nothing():
    before = devices.get_device_type()
    for name in "tpu", "host\0", "gpü":
        with pytest.raises(DeviceError):
            devices.set_device_type(name)
    for number in -1, 1:
        with pytest.raises(DeviceError, match=f"there is no .*device {number}"):
            devices.set_device_num(number, "host")
    assert devices.get_device_type() == before


def test_wrong_arguments_raise_pythons_errors():
    for function, argument in (devices.set_device_type, 3), (devices.is_present, [1]):
        with pytest.raises(TypeError):
            function(argument)
    for queue in -5, 2**64:
        with pytest.raises(ValueError, match=str(queue)):
            devices.wait(queue)


def test_the_cuda_extra_is_found():
    assert cuda.libdevice().read_bytes().startswith(b"BC")
    assert b"ptxas" in subprocess.check_output([cuda.ptxas(), "--version"])
