"""Compiles MLIR to PTX, and has NVIDIA's assembler judge it."""

import os
import subprocess

from pragmacc.driver.program import Source
from pragmacc.runtime import cuda


def to_ptx(text, file="<string>"):
    with Source(text, file).compiling("nvidia") as compilation:
        compilation.verify = False
        return compilation.emit("ptx")


def assemble(ptx, gpu, *flags):
    """What ptxas says, which must not be an error."""
    command = [cuda.ptxas(), f"-arch={gpu}", *flags, "-o", os.devnull, "-"]
    result = subprocess.run(command, input=ptx, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stderr
