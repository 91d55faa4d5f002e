"""A parsed translation unit: its directives, and the functions that they are in or apply to."""

from bisect import bisect_right
from collections.abc import Sequence

from pragmacc.diagnostics import Diagnostic, Rejected, Report, error
from pragmacc.frontends.c.clang import Declaration, Parser
from pragmacc.frontends.c.depth import require_shallow
from pragmacc.frontends.c.pragmas import LINE, Pragma, parse_pragma
from pragmacc.frontends.c.source import Edit, Source, edited, tokens
from pragmacc.frontends.c.tree import Kind, Node, Symbol


class Unit:
    """Of the C parser's complaints, those count that may bear on what we compile.

    The host compiler judges the rest, which may be in a dialect that only it knows.
    """

    def __init__(self, text: str, flags: Sequence[str]) -> None:
        self.flags = flags
        self.source, pragmas = _with_stand_ins(Source(text))
        require_shallow(self.source)
        self._parser = Parser(self.source, pragmas, flags)
        self._declarations = list(self._parser.declarations())
        self._definitions = {x.function: x for x in self._declarations if x.is_definition}
        self._errors = [x for x in self._parser.errors() if not self.source.is_system(x[0])]
        for offset, pragma in pragmas.items():
            self._check_place(offset, pragma)
        holders = dict.fromkeys(filter(None, map(self._around, pragmas)))
        self._raise([x for x in self._errors if self._is_outside_functions(x[0])], [*holders])
        self.trees = [self._parser.tree(each) for each in holders]
        """The functions that hold directives, and the directives outside any, in order."""
        self.directives = [node for tree in self.trees for node in tree.walk() if node.pragma]
        for node in self.directives:
            if node.pragma and node.pragma.has_body and node[-1].kind is Kind.DECLARATIONS:
                raise node.error(f"'{node.pragma.name}' must be followed by a statement")
        found = {node.pragma for node in self.directives}
        for pragma in pragmas.values():
            if pragma not in found:
                raise error(pragma.directive.position, f"'{pragma.name}' cannot stand here")

    def definition(self, function: Symbol) -> Node | None:
        if declaration := self._definitions.get(function.name):
            self._raise([], [declaration])
        return declaration and self._parser.tree(declaration)

    def declaration(self, name: str) -> Node | None:
        """The definition of a function, or else the last declaration at the top of the file."""
        found = (each for each in reversed(self._declarations) if each.function == name)
        declaration = self._definitions.get(name) or next(found, None)
        return declaration and self._parser.tree(declaration)

    def following(self, node: Node) -> Node | None:
        """The declaration after a directive."""
        if node.parent:
            after = node.parent.children[node.parent.children.index(node) + 1 :]
            return after[0][0] if after and after[0].kind is Kind.DECLARATIONS else None
        later = (each for each in self._declarations if each.start > node.facts.start)
        declaration = next(later, None)
        functions = (x for x in later if declaration and x.start <= declaration.start)
        declaration = next(functions, declaration)  # After a structure that its result declares.
        return declaration and self._parser.tree(declaration)

    def _check_place(self, offset: int, pragma: Pragma) -> None:
        """The parser's own words for these faults would be about the stand-in."""
        at, end = pragma.directive.position, offset + len(pragma.stand_in)
        is_first_fault = all(each[0] >= offset for each in self._errors)
        if (
            pragma.name not in ("declare", "routine")
            and is_first_fault
            and self._is_outside_functions(offset)
        ):
            raise error(at, f"'{pragma.name}' cannot stand outside a function")
        if pragma.has_body and next((x.text for x in tokens(self.source.text, end)), "}") == "}":
            raise error(at, f"'{pragma.name}' must be followed by a statement")

    def _around(self, offset: int) -> Declaration | None:
        index = bisect_right(self._declarations, offset, key=lambda each: each.end)
        found = self._declarations[index : index + 1]
        return found[0] if found and found[0].start <= offset else None

    def _is_outside_functions(self, offset: int) -> bool:
        around = self._around(offset)
        return around is None or not around.is_definition

    def _raise(self, errors: list[tuple[int, str]], inside: list[Declaration]) -> None:
        errors = errors + [each for each in self._errors if self._around(each[0]) in inside]
        if errors:
            found = sorted(set(errors))
            raise Rejected(*(Diagnostic("error", self.source.position(x), y) for x, y in found))


def _with_stand_ins(source: Source) -> tuple[Source, dict[int, Pragma]]:
    report, growth = Report(), 0
    edits: list[Edit] = []
    pragmas: dict[int, Pragma] = {}
    for line in LINE.finditer(source.text):
        try:
            pragma = pragmas[line.start() + growth] = parse_pragma(source, line)
        except Rejected as rejected:
            report.diagnostics += rejected.diagnostics
        else:
            edits.append(Edit(line.start(), line.end(), pragma.stand_in))
            growth += len(pragma.stand_in) - len(line[0])
    report.raise_errors()
    return Source(edited(source.text, edits)), pragmas
