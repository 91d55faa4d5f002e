"""Builds the C runtime. Everything else about the package is in pyproject.toml."""

import os
import shutil
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCES = Path("src/pragmacc/runtime/c")
LIBRARY = "libpragmacc.so"


class BuildRuntime(build_ext):
    """Builds a plain shared library, which executables link too, not a Python extension."""

    def get_ext_filename(self, fullname):
        return str(Path(*fullname.split(".")).with_name(LIBRARY))

    def copy_file(self, infile, outfile, *args, **kwargs):
        """Replace the library in one step, since running programs may be loading it."""
        partial = Path(f"{outfile}.{os.getpid()}.so")
        shutil.copy(infile, partial)
        partial.replace(outfile)
        return outfile, True


setup(
    cmdclass={"build_ext": BuildRuntime},
    ext_modules=[
        Extension(
            "pragmacc.runtime.libpragmacc",
            sources=sorted(map(str, SOURCES.glob("*.c"))),
            depends=sorted(map(str, SOURCES.glob("*.h"))),
            define_macros=[("_GNU_SOURCE", None)],
            libraries=["dl", "pthread"],
            extra_compile_args=["-std=c11", "-O2", "-fvisibility=hidden"],
            # Its threads outlive any user of the library, so it is never unloaded.
            extra_link_args=[f"-Wl,-soname,{LIBRARY}", "-Wl,-z,nodelete", "-Wl,-Bsymbolic"],
        )
    ],
)
