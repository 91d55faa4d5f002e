"""The parts of NVIDIA's toolkit that the `cuda` extra installs."""

import sys
from pathlib import Path

from pragmacc.errors import DeviceError

MISSING = "the 'cuda' extra is not installed; run: pip install 'pragmacc[cuda]'"

_LIBDEVICE = "nvvm/libdevice/libdevice.10.bc"


def _find(name: str) -> Path | None:
    candidates = (Path(folder, "nvidia", "cuda_nvcc", name) for folder in sys.path)
    return next((path for path in candidates if path.is_file()), None)


def _require(name: str) -> Path:
    if path := _find(name):
        return path
    raise DeviceError(MISSING)


def is_installed() -> bool:
    return _find(_LIBDEVICE) is not None


def libdevice() -> Path:
    """The bitcode of the GPU's math functions."""
    return _require(_LIBDEVICE)


def ptxas() -> Path:
    """The assembler that turns PTX into machine code."""
    return _require("bin/ptxas")
