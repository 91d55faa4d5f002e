import os
import tempfile

from pragmacc.driver.source import Source

pytest_plugins = ["building", "on_devices", "run_lines", "stand_in_driver"]

# Tests, and the programs that they start, compile afresh and leave the user's cache alone.
_cache = tempfile.TemporaryDirectory(prefix="pragmacc-cache-")
os.environ["PRAGMACC_CACHE_DIR"] = _cache.name
Source.uses_cache = False
