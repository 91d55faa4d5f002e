"""Names values and blocks as `mlir-opt` does, since CHECK lines rely on it.

A region's own values are named first, and then the regions inside it, which all start from the
same counts. In the generic form no value has a special name and the counts never go back.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.dialects import registry


@dataclass
class _Counts:
    value: int = 0
    argument: int = 0
    conflict: int = 0


class Names:
    def __init__(self, root: Operation, *, generic: bool) -> None:
        self.values: dict[SSAValue, str] = {}
        self.blocks: dict[Block, str] = {}
        self.bindings: dict[Operation, str] = {}
        """What stands before an op's `=`."""
        self._generic = generic
        self._taken: set[str] = set()
        counts = _Counts()
        self._name_results(root, counts, [])
        for region in reversed(root.regions):
            self._name_region(region, counts)

    def _name_region(self, region: Region, counts: _Counts) -> None:
        counts = counts if self._generic else replace(counts)
        taken: list[str] = []
        inner: list[Region] = []
        for number, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{number}"
            for argument in block.args:
                if number == 0:
                    self.values[argument] = f"%arg{counts.argument}"
                    counts.argument += 1
                else:
                    self.values[argument] = self._number(counts)
            for op in block.ops:
                self._name_results(op, counts, taken)
                inner += op.regions
        for each in reversed(inner):
            self._name_region(each, counts)
        self._taken.difference_update(taken)

    def _number(self, counts: _Counts) -> str:
        counts.value += 1
        return f"%{counts.value - 1}"

    def _name_results(self, op: Operation, counts: _Counts, taken: list[str]) -> None:
        if not op.results:
            return
        form = None if self._generic else registry.form_of(op.name)
        special = "" if form is None else form.names
        words = (special if isinstance(special, str) else special(op)).split()
        bindings: list[str] = []
        first = 0
        for word in words or [f":{len(op.results)}"]:
            stem, _, size = word.partition(":")
            group = op.results[first : first + int(size or 1)]
            if not group:
                continue
            first += len(group)
            name = self._unique(stem, counts, taken) if stem else self._number(counts)
            bindings.append(name if len(group) == 1 else f"{name}:{len(group)}")
            for index, result in enumerate(group):
                self.values[result] = name if len(group) == 1 else f"{name}#{index}"
        self.bindings[op] = ", ".join(bindings)

    def _unique(self, stem: str, counts: _Counts, taken: list[str]) -> str:
        name = stem
        while name in self._taken:
            name = f"{stem}_{counts.conflict}"
            counts.conflict += 1
        self._taken.add(name)
        taken.append(name)
        return f"%{name}"
