"""From a module to MLIR text."""

from xdsl.ir import Operation

from pragmacc.dialects.text.writer import Writer

ACC_SYNTAXES = ("default", "llvm22", "strict")


def to_text(
    module: Operation,
    *,
    generic: bool = False,
    debuginfo: bool = False,
    acc_syntax: str = "default",
) -> str:
    """The text of a module, or of any other op, ending in a newline.

    Only the generic form can be relied on to print an op that does not verify.
    """
    if acc_syntax not in ACC_SYNTAXES:
        raise ValueError(f"acc_syntax must be one of {', '.join(ACC_SYNTAXES)}: {acc_syntax!r}")
    writer = Writer(module, generic=generic, debuginfo=debuginfo, spelling=acc_syntax)
    writer.operation(module)
    aliases = [
        f"{name} = {text}\n" for names in writer.aliases.values() for text, name in names.items()
    ]
    return "".join([*aliases, *writer.pieces, "\n"])
