"""Links a program with the runtime, and its device code with the routines of other files.

Which members of an archive a program holds is the linker's choice. So the program is linked once,
the result says which files still lack code, and only if some do is it linked again with that.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from pragmacc.driver.toolchain.command import Command
from pragmacc.driver.toolchain.host import Host
from pragmacc.driver.toolchain.records import Record, records_in

OPENACC_VERSION = 202211
RUNTIME = Path(__file__).parents[2] / "runtime"
LIBRARY = RUNTIME / "libpragmacc.so"


def link(command: Command, host: Host, words: list[str], folder: Path) -> None:
    if command.says("-r"):
        host.run(words)
        return
    runtime = ["-x", "none", *_runtime(command)]
    host.run([*words, *runtime])
    output = Path(command.output or "a.out")
    records = records_in(output)
    if not any(each.settings for each in records):
        return
    from pragmacc.driver.startup import lazy_definitions

    def in_libraries() -> Iterator[Record]:
        trace = host.ask([*words, *runtime, "-Wl,--trace", "-o", str(folder / "traced")]).stdout
        for name in dict.fromkeys(os.fsdecode(trace).splitlines()):
            if ".so" in Path(name).suffixes:
                yield from records_in(Path(name))

    output.unlink()
    with lazy_definitions():
        from pragmacc.driver.toolchain.objects import compile_records

        objects = compile_records(records, in_libraries, folder)
    host.ask([*words, "-x", "none", *objects, *runtime])


def _runtime(command: Command) -> list[str]:
    """An executable holds the runtime, and so needs no file of ours.

    It also takes the library's soname. The loader then gives it to each shared library that asks
    for the runtime, so the process has one present table. Under another program, those libraries
    share the libpragmacc.so beside them, or else the installed one.
    """
    if command.says("-nostdlib", "-nodefaultlibs", "-m32"):
        return []
    if command.says("-shared"):
        search = ["-Xlinker", "-rpath", "-Xlinker", f"$ORIGIN:{RUNTIME}"]
        return ["-Wl,--push-state,--as-needed", str(LIBRARY), "-lm", "-Wl,--pop-state", *search]
    words = [str(RUNTIME / "pragmacc.o"), "-lm", "-ldl", "-lpthread"]
    if not command.says("-static", "-static-pie"):
        words += [f"-Wl,--export-dynamic-symbol={prefix}_*" for prefix in ("acc", "pragmacc")]
        words.append(f"-Wl,-soname,{LIBRARY.name}")
    return words
