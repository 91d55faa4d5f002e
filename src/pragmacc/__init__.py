"""An OpenACC compiler for CPU threads with SIMD, NVIDIA GPUs and a simulated GPU."""

from pragmacc.errors import CheckError, CompileError, DataError, DeviceError, Error

__all__ = ["CheckError", "CompileError", "DataError", "DeviceError", "Error"]
