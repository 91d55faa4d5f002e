"""Carries out a command line. Files without directives go to the host compiler as they are."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pragmacc.driver.toolchain.command import Input, Mode
from pragmacc.driver.toolchain.host import HostFailed
from pragmacc.driver.toolchain.language import Language
from pragmacc.driver.toolchain.link import link
from pragmacc.errors import Error
from pragmacc.limits import require_small


def build(language: Language) -> int:
    """Answers with the exit status."""
    try:
        if not language.command.inputs:
            language.host.run(language.command.words())
        elif language.command.mode is Mode.PREPROCESS or language.command.says("-M", "-MM"):
            language.print_preprocessed()
        else:
            with TemporaryDirectory(prefix="pragmacc-") as folder:
                _build_in(Path(folder), language)
    except HostFailed as failure:
        return failure.status
    return 0


def _build_in(folder: Path, language: Language) -> None:
    command = language.command
    links = command.mode is Mode.LINK
    _check_output(language)
    replaced: dict[Input, Input | None] = {}
    for number, source in enumerate(command.inputs):
        output = str(folder / f"{number}.o") if links else command.output_for(source)
        if (text := language.read(source)) is not None:
            require_small(text, source.path)
            from pragmacc.driver.startup import lazy_definitions

            with lazy_definitions():
                from pragmacc.driver.toolchain.objects import compile_source

                compile_source(language, source, text, output, folder)
        elif not language.compile_in_turn(source, Mode.OBJECT if links else command.mode, output):
            continue
        replaced[source] = Input(output) if links else None
    words = [*language.flags(), *command.words(replaced)]
    if links:
        link(command, language.host, words, folder)
    elif any(source not in replaced for source in command.inputs):
        language.host.run(words)


def _check_output(language: Language) -> None:
    """The host compiler makes these checks too, but does not see the files that we compile."""
    command = language.command
    if not command.output:
        return
    if command.mode in (Mode.OBJECT, Mode.ASSEMBLY) and len(command.inputs) > 1:
        raise Error(f"'-o' with '{command.mode.value}' takes one source file, not several")
    output = Path(command.output).resolve()
    if output.is_file() and any(Path(each.path).resolve() == output for each in command.inputs):
        raise Error(f"'{command.output}' is an input, so it cannot be the output too")
