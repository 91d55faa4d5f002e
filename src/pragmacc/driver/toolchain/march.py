"""The CPU that -march names, and what code for a CPU needs of the machine that runs it."""

import re
from dataclasses import replace

from pragmacc.backends.cpu import KNOWN_CPUS, Cpu
from pragmacc.driver.toolchain.command import Command, Step
from pragmacc.driver.toolchain.host import c_compiler

_V2 = frozenset({"sse3", "ssse3", "sse4.1", "sse4.2", "popcnt"})
_V3 = _V2 | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"}
_V4 = _V3 | {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}
_LEVELS = {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64-v2": _V2}
_USEFUL = _V4 | {"fma4", "avx512vbmi", "avx512vbmi2", "avx512vpopcntdq", "avx512fp16"}


def cpu_for(command: Command) -> Cpu:
    """The C compiler knows every name that -march takes, and its macros tell the features."""
    if command.setting("-march") in (None, "native"):
        return Cpu.chosen()
    flags = [each for each in command.flags(Step.COMPILE) if re.match("-m(?!llvm)", each)]
    macros = c_compiler().ask(["-E", "-dM", *flags, "-x", "c", "-"], b"").stdout.decode()
    names = {name.lower().replace("_", ".") for name in re.findall(r"#define __(\w+)__ ", macros)}
    if "aarch64" in names:
        return KNOWN_CPUS["armv8-a"]
    level = next((name for name, features in _LEVELS.items() if features <= names), None)
    base = KNOWN_CPUS[level] if level else replace(KNOWN_CPUS["x86-64-v2"], name="x86-64")
    return replace(base, features=",".join(f"+{name}" for name in sorted(names & _USEFUL)))


def needs_of(cpu: Cpu) -> list[str]:
    listed = {each[1:] for each in cpu.features.split(",") if each.startswith("+")}
    return sorted(listed.union(_LEVELS.get(cpu.name, ())))
