"""Which data clauses are visible at a compute construct (OpenACC 3.3, section 2.6.2)."""

from collections import defaultdict
from collections.abc import Iterable

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region

from pragmacc.dialects import acc
from pragmacc.ir.editing import ancestors, find
from pragmacc.ir.values import users

Offloaded = acc.ComputeConstruct | acc.KernelEnvironmentOp
DataRegion = acc.DataOp | acc.DeclareOp | acc.HostDataOp

_Live = tuple[Operation, ...]
_RUNS_ONCE = DataRegion | scf.IfOp | scf.ExecuteRegionOp | scf.IndexSwitchOp


class Visibility:
    """A `declare_enter` is visible where every path has come through it and through no exit.

    One that has no exit at all belongs to a global's constructor, and is visible nowhere.
    """

    def __init__(self, module: ModuleOp) -> None:
        self._declares: dict[Operation, _Live] = {}
        self._enters: set[Operation] = set()
        self._ends: defaultdict[Operation, set[Operation]] = defaultdict(set)
        for enter in find(module, acc.DeclareEnterOp):
            for exit in users(enter.token):
                self._enters.add(enter)
                for op in (exit, *ancestors(exit)):
                    self._ends[op].add(enter)
        if self._enters:
            self._visit(module.body, ())

    def directives(self, construct: Operation) -> list[Operation]:
        """The directives around `construct` whose clauses it sees, innermost first."""
        regions = [op for op in ancestors(construct) if isinstance(op, DataRegion)]
        return [*regions, *self._declares.get(construct, ())]

    def _after(self, op: Operation, live: _Live) -> _Live:
        if op in self._enters and op not in live:
            return (op, *live)
        ended = self._ends.get(op)
        return tuple(each for each in live if each not in ended) if ended else live

    def _visit(self, region: Region, live: _Live) -> None:
        for block, before in self._at_blocks(region, live).items():
            for op in block.ops:
                after = self._after(op, before)
                if isinstance(op, Offloaded):
                    self._declares[op] = before
                else:
                    for inner in op.regions:
                        self._visit(inner, before if isinstance(op, _RUNS_ONCE) else after)
                before = after

    def _at_blocks(self, region: Region, live: _Live) -> dict[Block, _Live]:
        """What is live on entering each block that can be reached."""
        entry = region.first_block
        found = {} if entry is None else {entry: live}
        pending = list(found)
        while pending:
            block = pending.pop()
            successors: Iterable[Block] = block.last_op.successors if block.last_op else ()
            live = found[block]
            for op in block.ops:
                live = self._after(op, live)
            for successor in successors:
                common = tuple(each for each in found.get(successor, live) if each in live)
                if found.get(successor) != common:
                    found[successor] = common
                    pending.append(successor)
        return found
