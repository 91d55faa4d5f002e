"""One object for a source file, with its code for each device. `runtime/c/units.h` reads it."""

# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false, reportUnknownVariableType=false

from collections.abc import Mapping, Sequence

from llvmlite import binding

from pragmacc.backends import optimizer
from pragmacc.backends.cpu import Cpu
from pragmacc.backends.llvm.syntax import quoted
from pragmacc.passes.lowering.directives import START
from pragmacc.passes.lowering.entry_points import PREFIX

_FORMAT = 1
_BEFORE_THE_PROGRAMS_CONSTRUCTORS = ".init_array.00100"


class Unit:
    """Its parts are added one by one, since the link step may be the one to make the code."""

    def __init__(self, file: str, identity: str, entries: Sequence[str], cpu: Cpu) -> None:
        self._file, self._identity, self._entries = file, identity, entries
        self._machine = cpu.machine()
        self._context = binding.create_context()
        self._symbol = f"@pragmacc.unit.{identity}"
        self._lines: list[str] = []
        self._kept: list[str] = []
        self._versions: list[binding.ModuleRef] = []

    def add_dispatchers(self) -> None:
        """For each entry, a function of its name that calls the current device's version."""
        file = self._text(self._file)
        self._lines.append("declare ptr @pragmacc_entries(ptr, ptr)")
        self._lines += (
            f"""define hidden void @{quoted(name)}(ptr %slots) nounwind {{
                  %table = call ptr @pragmacc_entries(ptr {self._symbol}, ptr {file})
                  %place = getelementptr ptr, ptr %table, i64 {index}
                  %entry = load ptr, ptr %place
                  tail call void %entry(ptr %slots)
                  ret void
                }}"""
            for index, name in enumerate(self._entries)
        )

    def add_record(self, record: bytes) -> None:
        self._kept.append(self._constant(f"[{len(record)} x i8] c{quoted(record)}"))

    def await_code(self) -> None:
        self._lines.append(f"{self._symbol} = extern_weak hidden global i8")

    def need(self, routines: Sequence[str]) -> None:
        """Makes the linker take the files of routines that only device code calls."""
        self._lines += (f"declare void @{quoted(name)}()" for name in routines)
        self._kept.append(self._pointers([f"@{quoted(name)}" for name in routines]))

    def add_code(
        self,
        code: Mapping[str, str],
        absences: Mapping[str, str],
        features: Sequence[str],
        sources: Mapping[str, str],
    ) -> None:
        """By device, LLVM's text or else why there is none; what that needs of the CPU; and by
        identity, the files whose routines it has copied."""
        versions = [self._version(device, text) for device, text in code.items()]
        versions += (
            f"ptr {self._text(device)}, ptr {self._text(reason)}, ptr null, ptr null"
            for device, reason in absences.items()
        )
        copied = [
            self._text(text) for identity, file in sources.items() for text in (file, identity)
        ]
        fields = [
            f"i64 {_FORMAT}",
            f"ptr {self._text(self._file)}",
            f"ptr {self._text(self._identity)}",
            f"ptr {self._pointers([*copied, 'null'])}",
            f"ptr {self._text(''.join(f'{each} ' for each in features))}",
            f"i64 {len(versions)}",
            *versions,
        ]
        types = f"i64, ptr, ptr, ptr, ptr, i64{', ptr' * 4 * len(versions)}"
        self._lines.append(
            f"""{self._symbol} = hidden constant {{{types}}} {{{", ".join(fields)}}}
                declare void @pragmacc_register(ptr)
                define internal void @pragmacc.register() nounwind {{
                  tail call void @pragmacc_register(ptr {self._symbol})
                  ret void
                }}
                @pragmacc.constructor = internal global ptr @pragmacc.register,
                  section "{_BEFORE_THE_PROGRAMS_CONSTRUCTORS}", align 8"""
        )

    def _version(self, device: str, text: str) -> str:
        module = optimizer.parse(text, self._machine, self._context)
        self._versions.append(module)
        for variable in module.global_variables:
            if not variable.is_declaration and variable.linkage == binding.Linkage.external:
                variable.linkage = "internal"
        defined = {each.name: each for each in module.functions if not each.is_declaration}

        def renamed(name: str) -> str:
            if name not in defined:
                return "null"
            defined[name].name = f"{name}.{device}"
            self._lines.append(f"declare void @{quoted(f'{name}.{device}')}(ptr)")
            return f"@{quoted(f'{name}.{device}')}"

        table = self._pointers([renamed(PREFIX + name) for name in self._entries])
        return f"ptr {self._text(device)}, ptr null, ptr {renamed(START)}, ptr {table}"

    def _constant(self, value: str) -> str:
        name = f"@pragmacc.constant.{len(self._lines)}"
        self._lines.append(f"{name} = internal constant {value}")
        return name

    def _text(self, text: str) -> str:
        data = text.encode(errors="surrogateescape") + b"\0"
        return self._constant(f"[{len(data)} x i8] c{quoted(data)}")

    def _pointers(self, names: Sequence[str]) -> str:
        return self._constant(_array(names))

    def _module(self) -> binding.ModuleRef:
        kept = f'@llvm.used = appending global {_array(self._kept)}, section "llvm.metadata"'
        text = "\n".join([*self._lines, kept if self._kept else ""])
        module = optimizer.parse(text, self._machine, self._context)
        for version in self._versions:
            module.link_in(version)
        for function in module.functions:
            if not function.is_declaration and function.name not in self._entries:
                function.linkage = "internal"
        return module

    def object(self) -> bytes:
        return self._machine.emit_object(self._module())

    def assembly(self) -> str:
        return self._machine.emit_assembly(self._module())


def _array(pointers: Sequence[str]) -> str:
    return f"[{len(pointers)} x ptr] [{', '.join(f'ptr {each}' for each in pointers)}]"
