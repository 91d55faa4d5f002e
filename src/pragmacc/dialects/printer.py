"""From a module to MLIR text."""

from functools import cached_property

from xdsl.ir import Operation

from pragmacc.diagnostics import Position
from pragmacc.dialects.locations import position_of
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
    return "".join([*_aliases(writer), *writer.pieces, "\n"])


def located_lines(module: Operation) -> list[tuple[str, Position | None]]:
    """The lines of `to_text`, each with the position of the op that it is part of."""
    writer = _LocatingWriter(module, generic=False, debuginfo=False, spelling="default")
    writer.operation(module)
    positions: list[Position | None] = [None] * (1 + len(aliases := _aliases(writer)))
    for index, piece in enumerate(writer.pieces):
        positions += [writer.owners.get(index, positions[-1])] * piece.count("\n")
        positions[-1] = writer.owners.get(index, positions[-1])
    return list(zip("".join([*aliases, *writer.pieces]).split("\n"), positions, strict=True))


class _LocatingWriter(Writer):
    @cached_property
    def owners(self) -> dict[int, Position | None]:
        """Whose text starts or goes on at a piece."""
        return {}

    def operation(self, op: Operation) -> None:
        self.owners[len(self.pieces)] = position_of(op)
        super().operation(op)
        self.owners[len(self.pieces)] = position_of(op.parent_op())


def _aliases(writer: Writer) -> list[str]:
    tables = writer.aliases.values()
    return [f"{name} = {text}\n" for names in tables for text, name in names.items()]
