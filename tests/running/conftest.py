import pytest

from pragmacc.driver.program import Source


@pytest.fixture(autouse=True)
def _verified_where_it_tells(request, monkeypatch):
    """Verifying after each pass takes most of a compilation. `host` has no pass that `multicore`
    lacks, and a test marked `bulky` only repeats for many types what others verify for one."""
    is_host = "device" in request.fixturenames and request.getfixturevalue("device") == "host"
    if is_host or request.node.get_closest_marker("bulky"):
        monkeypatch.setattr(Source, "verifies_passes", False)


def pytest_configure(config):
    config.addinivalue_line("markers", "bulky: compiled without verifying each pass")
