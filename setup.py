"""Builds the C runtime and the extension for calls. The rest is in pyproject.toml."""

import os
import shutil
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCES = Path("src/pragmacc/runtime/c")
LIBRARY = "libpragmacc.so"
EMBEDDED = "pragmacc.o"
RUNTIME = "pragmacc.runtime.libpragmacc"


class BuildRuntime(build_ext):
    """The runtime is a plain shared library, not an extension, and an object for executables."""

    def get_ext_filename(self, fullname):
        if not fullname.endswith("libpragmacc"):
            return super().get_ext_filename(fullname)
        return str(Path(*fullname.split(".")).with_name(LIBRARY))

    def build_extension(self, ext):
        super().build_extension(ext)
        if ext.name != RUNTIME:
            return
        parts = self.compiler.object_filenames(ext.sources, output_dir=self.build_temp)
        whole = str(Path(self.get_ext_fullpath(ext.name)).with_name(EMBEDDED))
        self.spawn([self.compiler.compiler[0], "-r", "-nostdlib", *parts, "-o", whole])
        # The runtime's names must not clash with those of the program that it becomes part of.
        private = ["--localize-hidden", "--wildcard", "--weaken-symbol=acc_*"]
        self.spawn(["objcopy", *private, "--strip-debug", whole])

    def copy_extensions_to_source(self):
        super().copy_extensions_to_source()
        built = Path(self.build_lib, "pragmacc", "runtime", EMBEDDED)
        self.copy_file(built, SOURCES.with_name(EMBEDDED))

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
            RUNTIME,
            sources=sorted(map(str, SOURCES.glob("*.c"))),
            depends=sorted(map(str, SOURCES.parent.glob("*/*.h"))),
            define_macros=[("_GNU_SOURCE", None)],
            libraries=["dl", "pthread"],
            extra_compile_args=["-std=c11", "-O2", "-fvisibility=hidden", "-fno-lto"],
            # Its threads outlive any user of the library, so it is never unloaded.
            extra_link_args=[f"-Wl,-soname,{LIBRARY}", "-Wl,-z,nodelete", "-Wl,-Bsymbolic"],
        ),
        Extension(
            "pragmacc.python._calls",
            sources=["src/pragmacc/python/_calls.c"],
            depends=[str(SOURCES / "abi.h")],
            include_dirs=[numpy.get_include()],
            extra_compile_args=["-std=c11", "-O2", "-Wall", "-Wextra"],
            py_limited_api=True,
        ),
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
