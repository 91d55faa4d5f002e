"""Fixtures that make each device the current one in turn."""

import os

import pytest

from pragmacc.driver.program import Source
from pragmacc.runtime import devices

Source.verifies_passes = True

SETTINGS = ["host", "multicore", "sim", "sim-reverse", "nvidia"]


def use(setting):
    name, _, order = setting.partition("-")
    devices.set_device_type(name)
    if name == "sim":
        devices.set_sim_order(order or "forward")
    return name


def chosen():
    """To take the place of those that the tests would use."""
    return os.environ.get("PRAGMACC_TEST_DEVICES", "").split()


def runnable():
    """With PRAGMACC_TEST_GPU set, a missing GPU is a failure and the only device is the GPU."""
    if os.environ.get("PRAGMACC_TEST_GPU"):
        return ["nvidia"]
    return chosen() or [x for x in SETTINGS if x != "nvidia" or not devices.why_unavailable(x)]


@pytest.fixture
def restore_device():
    before = devices.get_device_type()
    yield
    devices.set_device_type(before)
    devices.set_sim_order("forward")


@pytest.fixture(params=runnable())
def device(request, restore_device):
    """The name of the current device."""
    return use(request.param)


def pytest_configure(config):
    config.addinivalue_line("markers", "on_gpu: one of the tests that `make gpu-check` runs")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "device" in getattr(item, "fixturenames", ()):
            item.add_marker("on_gpu")
