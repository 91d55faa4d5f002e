"""A module as flang prints it. Only the ops that matter are parsed; the rest stay text.

The tables that flang makes for derived types are often fifty times the size of the code.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation

from pragmacc.diagnostics import Position, Rejected, error
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text

_START = re.compile(r'^(?=  "|\})', re.MULTILINE)
_SYMBOL = re.compile(r'sym_name = "([^"]*)"')
_LOCATION = re.compile(r'loc\("([^"]*)":(\d+):(\d+)\)')
_CONSTRUCT = re.compile(r'^( *)"acc\.(?:parallel|kernels|serial)"(?s:.*?)^\1\}', re.MULTILINE)
_REALLOCATION = re.compile(
    r'"hlfir\.assign"\((\S+), (\S+)\) <\{realloc\}> : \((.*), '
    r"!fir\.ref<(!fir\.box<!fir\.heap<.*)>\) -> \(\) (.*)"
)


@dataclass(eq=False)
class Item:
    """An op at the top of the module."""

    text: str
    is_edited: bool = False

    @property
    def kind(self) -> str:
        return self.text[3 : self.text.index('"', 3)]

    @cached_property
    def op(self) -> Operation:
        try:
            (op,) = parse(self.text, "<flang>", allow_unregistered=True).ops
        except Rejected as rejected:
            fault = rejected.diagnostics[0]
            above = self.text.split("\n")[: fault.position.line if fault.position else 0]
            places = _LOCATION.findall("".join(above))
            where = Position.parse(":".join(places[-1])) if places else None
            raise error(where, f"cannot read what flang makes of this: {fault.message}") from None
        return op

    @property
    def has_body(self) -> bool:
        return self.text.count("\n") > 2

    @property
    def header(self) -> str:
        """The op without its regions."""
        lines = self.text.rstrip()
        return lines.partition("\n")[0] + lines.rpartition("\n")[2]


class Source:
    def __init__(self, text: str) -> None:
        self._head, *items, self._tail = _START.split(text)
        self.items = {
            name[1] if (name := _SYMBOL.search(each)) else str(number): Item(each)
            for number, each in enumerate(items)
        }
        self._renamed: dict[str, str] = {}

    def of_kind(self, *kinds: str) -> Iterator[tuple[str, Item]]:
        return ((name, each) for name, each in list(self.items.items()) if each.kind in kinds)

    def declare(self, name: str, type: str) -> None:
        properties = f'function_type = {type}, sym_name = "{name}", sym_visibility = "private"'
        self.items[name] = Item(f'  "func.func"() <{{{properties}}}> ({{\n  }}) : () -> ()\n')

    def export(self, name: str, unique: str) -> str:
        """The name by which other objects reach a global, which is `unique` if it had none."""
        item = self.items[name]
        if 'linkName = "internal", ' in item.header:
            item.text = item.text.replace('linkName = "internal", ', "", 1)
            self._renamed[name] = unique
        return self._renamed.get(name, name)

    def printed(self) -> str:
        """Without the ops of OpenACC at the top."""
        kept = (each for each in self.items.values() if not each.kind.startswith("acc."))
        texts = (
            to_text(x.op, generic=True, debuginfo=True) if x.is_edited else x.text for x in kept
        )
        text = "".join([self._head, *texts, self._tail])
        for old, new in self._renamed.items():
            text = re.sub(rf'(@"?|sym_name = "){re.escape(old)}(?![\w.$])', rf"\g<1>{new}", text)
        return re.sub(r"acc\.(?:routine_info|declare) = #acc\.\w+<[^>]*>", "acc.done", text)


def without_reallocation(hlfir: str) -> str:
    """In a compute construct, assigning to an allocatable leaves it the storage that it has.

    flang can then write the assignment as loops, with no call of its runtime.
    """

    def in_place(match: re.Match[str]) -> str:
        source, target, type, box, place = match.groups()
        loaded = f"%kept{match.start()}"
        return (
            f'{loaded} = "fir.load"({target}) : (!fir.ref<{box}>) -> {box} {place}\n'
            f'"hlfir.assign"({source}, {loaded}) : ({type}, {box}) -> () {place}'
        )

    return _CONSTRUCT.sub(lambda each: _REALLOCATION.sub(in_place, each[0]), hlfir)
