"""The host's C: each directive becomes a call, and every other line stays where it is.

    #pragma acc parallel loop    =>    while (({ ...; region(&slots); }), 0)
    for (...) ...                      for (...) ...

So the host compiler still checks a construct's statement and sees its variables used, but never
runs it. A `data` construct becomes a block whose cleanup unmaps.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from xdsl.dialects.builtin import i64

from pragmacc.diagnostics import error, note
from pragmacc.frontends.c.depth import require_few_regions
from pragmacc.frontends.c.entry import Entry
from pragmacc.frontends.c.mappings import Action, Mappings, Named, completed, has_rows
from pragmacc.frontends.c.pragmas import Range, Reference, Written
from pragmacc.frontends.c.privates import path_of
from pragmacc.frontends.c.program import Program
from pragmacc.frontends.c.regions import ComputeRegion
from pragmacc.frontends.c.source import Edit, edited, tokens
from pragmacc.frontends.c.tree import LOOPS, Kind, Node, Path
from pragmacc.frontends.c.types import VOID, Pointer
from pragmacc.frontends.directives import COMPUTE, DATA_CLAUSES, Mapping

_DEVICE_ONLY = ("loop", "atomic", "cache", "routine")
_ENDS_WITH_A_STATEMENT = (Kind.IF, Kind.FOR, Kind.WHILE, Kind.SWITCH, Kind.CASE, Kind.LABEL)
_FAR_RIGHT = " " * 120
"""clang calls the indentation misleading if a loop's body starts to the right of its keyword."""


def is_compute(node: Node) -> bool:
    return node.pragma is not None and node.pragma.name.split()[0] in COMPUTE


@dataclass(frozen=True)
class _Scope:
    """What a `data`, `declare` or `host_data` says about the text up to `end`."""

    end: int
    named: tuple[Named, ...] = ()
    default: str | None = None
    renamed: dict[Path, str] = field(default_factory=dict[Path, str])


class Host:
    """Takes the directives in the order of the text."""

    def __init__(self, program: Program) -> None:
        self.program, self.source = program, program.unit.source
        self.entries: list[str] = []
        self._edits: dict[int, Edit] = {}
        self._closings: list[Edit] = []
        self._scopes: list[_Scope] = []

    def text(self) -> str:
        aliases = " ".join(
            f"extern __typeof__({symbol.name}) {name} "
            f'__attribute__((alias("{symbol.name}"), visibility("default")));'
            for name, symbol in self.program.aliases.items()
        )
        text = edited(self.source.text, [*self._edits.values(), *self._closings])
        return text + self.source.quietly(aliases, len(self.source.text))

    def replace(self, node: Node) -> None:
        assert node.pragma is not None
        start, name = node.facts.start, node.pragma.name
        self._scopes = [each for each in self._scopes if each.end > start]
        is_host_code = node.parent is not None and not any(map(is_compute, node.ancestors()))
        text = self._call(node) if is_host_code and name not in _DEVICE_ONLY else ""
        text = self.source.quietly(text, start) if text else ""
        self._edits[start] = Edit(start, start + len(node.pragma.stand_in), text)

    def _call(self, node: Node) -> str:
        assert node.pragma is not None and node.parent is not None
        name, directive = node.pragma.name, completed(node.pragma.directive)
        if node.pragma.has_body:
            what = f"a '{name.split()[0]}' construct"
            self.program.require_closed(node[-1], what, note("it begins here", node.position))
        elif node.parent.kind in (Kind.IF, Kind.SWITCH, *LOOPS):
            advice = note("put braces around it")
            raise node.error(f"'{name}' cannot be the body of another statement", advice)
        if is_compute(node):
            return f"{_FAR_RIGHT}while (__extension__ ({{ {self._compute(node)} }}), 0)"
        if name == "declare":
            return self._data(node, directive, node.parent.facts.end)
        if not node.pragma.has_body:
            return f"{{ {self._statement(node, directive)} }}"
        end = self._end_of(node[-1])
        self._closings.append(Edit(end, end, "}"))
        return "{ " + (self._data if name == "data" else self._host_data)(node, directive, end)

    def _entry(self, node: Node) -> Entry:
        renamed = {path: text for each in self._scopes for path, text in each.renamed.items()}
        entry = Entry(self.program, node, renamed)
        self.entries.append(entry.name)
        return entry

    def _finish(self, entry: Entry) -> Entry:
        entry.finish()
        for start in (x.register for x in entry.addressed if x.register is not None):
            word = next(x for x in tokens(self.source.text, start) if x.text == "register")
            self._edits[word.start] = Edit(word.start, word.end, " " * len(word.text))
        return entry

    def _compute(self, node: Node) -> str:
        require_few_regions(node)
        entry, visible = self._entry(node), [x for each in self._scopes for x in each.named]
        default = next((each.default for each in reversed(self._scopes) if each.default), None)
        ComputeRegion(entry, node, visible, default).build()
        return self._finish(entry).call()

    def _perform(
        self,
        node: Node,
        directive: Written,
        act: Action,
        *,
        leaving: bool,
        like: Entry | None = None,
    ) -> Entry:
        entry = self._entry(node)
        if like:
            entry.take_arguments_of(like)
        mappings = Mappings(entry, entry.address)
        evaluated = mappings.evaluated(directive)
        is_all_rows = directive.all(*DATA_CLAUSES) and not any(Mapping.each_of(evaluated))
        steps = [] if is_all_rows else [lambda: act(entry.b, evaluated)]
        steps.insert(
            0 if leaving else 1, lambda: mappings.rows(directive, evaluated, act, leaving=leaving)
        )
        for step in steps:
            step()
        return self._finish(entry)

    def _statement(self, node: Node, directive: Written) -> str:
        act = self.program.directives.statement
        return self._perform(node, directive, act, leaving=directive.name == "exit data").call()

    def _data(self, node: Node, directive: Written, end: int) -> str:
        for clause in directive.all("link"):
            raise error(clause.position, "'link' is only for a 'declare' outside any function")
        first = self._perform(node, directive, self.program.directives.begin, leaving=False)
        last = self._perform(node, directive, self.program.directives.end, leaving=True, like=first)
        named = (
            Named(clause.name, _saved(first, reference), False, bool(directive.get("if")))
            for clause in directive.all(*DATA_CLAUSES)
            for reference in clause.variables
        )
        default = next((each.words[0] for each in directive.all("default")), None)
        self._scopes.append(_Scope(end, tuple(named), default))
        return first.call(at_exit=last)

    def _host_data(self, node: Node, directive: Written, end: int) -> str:
        entry = self._entry(node)
        references = [each for clause in directive.all("use_device") for each in clause.variables]
        for reference in filter(has_rows, references):
            raise error(reference.base.position, "'use_device' takes no section of rows")
        b, found, renamed = entry.b, f"{entry.name}_found", dict[Path, str]()
        evaluated = Mappings(entry, entry.address).evaluated(directive)
        with self.program.directives.construct(b, evaluated):
            for index, mapping in enumerate(Mapping.each_of(evaluated)):
                slot = b.advance(entry.argument(found, Pointer(VOID)), index, i64)
                b.store(mapping.variable.reference, slot)
        for index, reference in enumerate(references):
            type = f"__typeof__({entry.text(reference.base.node)})"
            cast = f"({type})" if isinstance(reference.base.node.type, Pointer) else f"*({type} *)"
            renamed[path_of(reference)] = f"({cast}{found}[{index}])"
        for use in _uses(node[-1], renamed):
            assert use.path is not None
            self._edits[use.facts.start] = Edit(use.facts.start, use.facts.end, renamed[use.path])
        self._scopes.append(_Scope(end, renamed=renamed))
        return f"void *{found}[{len(references)}]; {self._finish(entry).call()}"

    def _end_of(self, statement: Node) -> int:
        """libclang leaves the semicolon out of most statements."""
        if statement.kind in _ENDS_WITH_A_STATEMENT or (
            statement.pragma and statement.pragma.has_body
        ):
            return self._end_of(statement[-1])
        if statement.kind in (Kind.BLOCK, Kind.NOTHING, Kind.DIRECTIVE):
            return statement.facts.end
        return next(x.end for x in tokens(self.source.text, statement.facts.end) if x.text == ";")


def _saved(entry: Entry, reference: Reference) -> Reference:
    ranges = (Range(entry.saved(each.first), entry.saved(each.length)) for each in reference.ranges)
    return replace(reference, ranges=tuple(ranges))


def _uses(node: Node, paths: dict[Path, str]) -> Iterator[Node]:
    """In host code."""
    if node.kind in (Kind.NAME, Kind.MEMBER) and node.path in paths:
        yield node
    elif not node.pragma:
        for child in node.children:
            yield from _uses(child, paths)
    elif node.pragma.has_body and not is_compute(node):
        yield from _uses(node[-1], paths)
