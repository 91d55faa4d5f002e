"""Makes objects: the host compiler's part of a file, merged with its device code and its IR."""

import atexit
import gc
import hashlib
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from pragmacc.backends.unit import Unit
from pragmacc.diagnostics import Diagnostic, Report, in_source_order, note
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.driver.toolchain import routines
from pragmacc.driver.toolchain.command import DEVICES, Input, Mode, Step
from pragmacc.driver.toolchain.language import Language, Lifted
from pragmacc.driver.toolchain.lowering import Settings, lower
from pragmacc.driver.toolchain.march import cpu_for, needs_of
from pragmacc.driver.toolchain.records import Record
from pragmacc.errors import Error
from pragmacc.runtime import cuda

_LOCAL_LABEL = re.compile(rb'("(?:[^"\\\n]|\\.)*")|\.L(?=\w|\.)')

# Python would spend a tenth of a compilation's time on collecting the IR as it exits.
atexit.register(gc.freeze)


def settings_of(language: Language) -> Settings:
    command = language.command
    if command.says("-m32", "-mx32"):
        raise Error("directives can be compiled only for 64-bit programs")
    if "nvidia" in (command.devices or ()) and not cuda.is_installed():
        raise Error(f"cannot compile for 'nvidia': {cuda.MISSING}")
    optional = ["nvidia"] if command.devices is None and cuda.is_installed() else []
    return Settings(
        list(dict.fromkeys(["host", *(command.devices or ["multicore"]), *optional])),
        optional,
        cpu_for(command),
        fma=command.setting("-ffp-contract") != "off",
        shows_remarks=command.shows_remarks,
        shows_warnings=not command.says("-w"),
    )


def identity_of(text: bytes) -> str:
    return "u" + hashlib.sha256(text).hexdigest()[:12]


def compile_source(
    language: Language, source: Input, text: bytes, output: str, folder: Path
) -> None:
    """`text` is what the language has read. Temporary files go into `folder`."""
    mode = Mode.OBJECT if language.command.mode is Mode.LINK else language.command.mode
    settings, identity, report = settings_of(language), identity_of(text), Report()
    lifted = language.lift(text, identity, report)
    report.raise_errors()
    _show(settings, dict.fromkeys(report.diagnostics, settings.devices))
    unit = _unit_of(lifted, source.path, identity, settings)

    # The host compiler names its other files, such as those of --coverage, after its output.
    is_special = output == "-" or (Path(output).exists() and not Path(output).is_file())
    host_part, our_part = folder / "host.o", folder / "device.o"
    language.compile_host(lifted.host, mode, str(host_part) if is_special else output)
    if mode is Mode.CHECK:
        return
    if not is_special:
        shutil.move(output, host_part)
    if mode is Mode.ASSEMBLY:
        ours = _LOCAL_LABEL.sub(lambda x: x[1] or b".Lpragmacc.", unit.assembly().encode())
        _write(output, host_part.read_bytes() + b"\t.text\n" + ours)
    else:
        our_part.write_bytes(unit.object())
        linker = [x for x in language.command.flags(Step.LINK) if x.startswith(("-B", "-fuse-ld"))]
        parts = [str(host_part), str(our_part)]
        language.host.run([*language.host.MERGING, *linker, *parts, "-o", output])


def _unit_of(lifted: Lifted, file: str, identity: str, settings: Settings) -> Unit:
    module, entries, exported = lifted.module, list(lifted.entries), list(lifted.routines)
    unit = Unit(file, identity, entries, settings.cpu)
    unit.add_dispatchers()
    routines.prune(module, [*entries, *exported], constructors=True)
    whole = module.clone() if exported else module
    routines.prune(module, entries, constructors=True)
    lacking = routines.lacking(module)
    if lacking or exported:
        routines.prune(whole, exported + entries * bool(lacking), constructors=bool(lacking))
        later = settings.packed() if lacking else None
        ir = to_text(whole, debuginfo=True)
        unit.add_record(Record(file, identity, ir, exported, entries, later).packed())
    unit.need(sorted({*lacking, *routines.lacking(whole)}))
    if lacking:
        unit.await_code()
    else:
        _add_code(unit, file, module, settings, {})
    return unit


def _write(output: str, data: bytes) -> None:
    if output == "-":
        sys.stdout.buffer.write(data)
    else:
        Path(output).write_bytes(data)


def compile_records(
    records: Sequence[Record], in_libraries: Callable[[], Iterable[Record]], folder: Path
) -> list[str]:
    """Answers with an object for each of a program's files that has awaited the link step."""
    index = routines.Index(records, in_libraries)
    objects: list[str] = []
    for record in records:
        if record.settings is None:
            continue
        module, settings = parse(record.module), Settings.unpacked(record.settings)
        sources = routines.complete(module, record, index)
        unit = Unit(record.file, record.identity, record.entries, settings.cpu)
        _add_code(unit, record.file, module, settings, sources)
        objects.append(str(folder / f"{record.identity}.o"))
        Path(objects[-1]).write_bytes(unit.object())
    return objects


def _add_code(
    unit: Unit, file: str, module: ModuleOp, settings: Settings, sources: dict[str, str]
) -> None:
    lowered = lower(module, settings)
    absences = {
        device: f"{file} was compiled without it\nnote: name it in -acc, as in -acc={device}"
        for device in DEVICES.values()
        if device not in lowered.code
    }
    for device, first in lowered.failures.items():
        absences[device] = f"{first.position or file}: {first.message}"
        advice = note(
            f"the program will not run on '{device}'; with -acc=multicore this is not tried"
        )
        lowered.said[Diagnostic("warning", first.position, first.message, (advice,))] = [device]
    _show(settings, lowered.said)
    unit.add_code(lowered.code, absences, needs_of(settings.cpu), sources)


def _show(settings: Settings, said: dict[Diagnostic, list[str]]) -> None:
    """In the order of the source. A remark takes one line, and names the devices that it is for."""
    for each in in_source_order(said):
        devices = [x for x in dict.fromkeys(said[each]) if x != "host" or settings.devices == [x]]
        if each.severity == "warning" and settings.shows_warnings:
            print(each.render(), file=sys.stderr)
        elif each.severity == "remark" and settings.shows_remarks and devices:
            where = f"{each.position}: " if each.position else ""
            print(f"{where}remark: {each.message} [{', '.join(devices)}]", file=sys.stderr)
