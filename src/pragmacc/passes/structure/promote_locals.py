"""Turns scalar variables that are only loaded and stored into SSA values.

A variable is a `memref.alloca` of one element or an `llvm.alloca` of one value. Its value is
handed on through `scf.if`, `for`, `while`, `index_switch`, `execute_region` and branches between
blocks. It may be read inside ops that hand nothing on, such as `acc.loop` or `scf.parallel`. A
read before any store gives zero. A structure or array that is only accessed at fixed offsets is
first split into its parts.

A variable stays in memory if a clause names it, if it is written inside an op that hands nothing
on (so a store inside a compute construct keeps the meaning of OpenACC 3.3, 2.6.2), or if it is
read by a construct that is asynchronous or under `default(none)`.

    %s = memref.alloca() : memref<f32>
    memref.store %one, %s[] : memref<f32>
    scf.if %c {                                  %r = scf.if %c -> (f32) {
      memref.store %two, %s[] : memref<f32>  =>    scf.yield %two : f32
    }                                            } else {
    %r = memref.load %s[] : memref<f32>            scf.yield %one : f32
                                                 }
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from pragmacc.analysis.slots import Choice
from pragmacc.analysis.variables import (
    allocated_scalar,
    is_load,
    is_store,
    is_under_default_none,
    value_type,
)
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import all_ops, ancestors, erase
from pragmacc.ir.marks import Mark
from pragmacc.ir.types import is_memref, is_number, is_pointer
from pragmacc.passes.base import Pass
from pragmacc.passes.structure.carried import (
    add_arguments,
    add_operands,
    add_results,
    placeholder,
    prune_carried,
)
from pragmacc.passes.structure.edges import (
    edge_values,
    erase_unreachable,
    has_known_branches,
    is_graph,
    last_of,
    reverse_postorder,
    set_edge_values,
)
from pragmacc.passes.structure.split_locals import split_locals

_Carrier = Choice | scf.ForOp | scf.WhileOp
_Variables = dict[SSAValue, None]
"""A set that keeps its order."""


@dataclass(frozen=True)
class PromoteLocals(Pass):
    name: ClassVar[str] = "promote-locals"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for op in module.ops:
            promote_locals(op)


def promote_locals(root: Operation) -> None:
    """Promotes the variables that are allocated inside `root`, again while that frees others."""
    ops = all_ops(root)
    graphs = [region for op in ops for region in op.regions if is_graph(region)]
    if not all(map(has_known_branches, graphs)):
        return
    for region in graphs:
        erase_unreachable(region)
    split_locals(root)
    while variables := _promotable(root):
        promote(root, variables)
        if not any(map(is_pointer, variables.values())):
            break
        split_locals(root)


def promote(root: Operation, variables: Mapping[SSAValue, Attribute]) -> None:
    """Promotes these allocations, which hold values of these types and are known to allow it."""
    promoter = _Promoter(variables)
    for region in root.regions:
        promoter.region(region, [])
    for variable in variables:
        allocation = variable.owner
        assert isinstance(allocation, Operation)
        erase(allocation)
    prune_carried(root)


def _promotable(root: Operation) -> dict[SSAValue, Attribute]:
    return {
        op.results[0]: type
        for op in all_ops(root)[1:]
        if (type := allocated_scalar(op)) is not None
        and (is_number(type) or is_pointer(type) or is_memref(type))
        and not Mark.WATCHED.on(op)
        and _is_promotable(op.results[0], type)
    }


def _is_promotable(variable: SSAValue, type: Attribute) -> bool:
    allocation = variable.owner
    home = allocation.parent_region()
    for use in variable.uses:
        op = use.operation
        writes = is_store(op) and use.index == 1
        if not (writes or is_load(op)) or value_type(op) != type:
            return False
        while (region := op.parent_region()) is not home:
            assert region is not None and region.parent is not None
            op = region.parent
            if not isinstance(op, _Carrier) and (writes or not _reads_on_entry(op)):
                return False
    return True


def _reads_on_entry(op: Operation) -> bool:
    """Whether a variable that `op` does not write has, inside it, the value from before it."""
    if isinstance(op, acc.ComputeConstruct):
        return not (is_under_default_none(op) or acc.ASYNC.entries(op))
    if op.name.startswith("acc."):
        return not isinstance(op, acc.KernelEnvironmentOp)
    return op.name.startswith(("scf.", "memref."))


class _Promoter:
    """Walks the ops in the order that they run, knowing the value of each variable."""

    def __init__(self, variables: Mapping[SSAValue, Attribute]) -> None:
        self.types = variables
        self.current: dict[SSAValue, SSAValue] = {}
        self.touched: dict[Operation, _Variables] = defaultdict(dict)
        """The variables that an op or the ops inside it access or allocate."""
        self.written: dict[Operation | Region, _Variables] = defaultdict(dict)
        """For an op, the variables from outside that it writes; for a region, its own too."""
        self.relevant: set[Operation] = set()
        for variable in variables:
            self._record(variable)

    def _record(self, variable: SSAValue) -> None:
        allocation = variable.owner
        assert isinstance(allocation, Operation)
        home = allocation.parent_region()
        assert home is not None
        self.relevant.update([allocation], ancestors(allocation))
        self.written[home][variable] = None
        for use in variable.uses:
            op = use.operation
            writes = is_store(op)
            while True:
                self.relevant.add(op)
                self.touched[op][variable] = None
                if (region := op.parent_region()) is home:
                    break
                assert region is not None and region.parent is not None
                op = region.parent
                if writes:
                    self.written[region][variable] = self.written[op][variable] = None

    def region(self, region: Region, yielded: list[SSAValue]) -> None:
        """Each way out of the region also yields the values of these variables."""
        if (entry := region.first_block) is None:
            return
        if entry is region.last_block:
            self._block(entry, yielded)
            return
        blocks = reverse_postorder(region)
        live = self._live_in(blocks, self.written[region], yielded)
        passed = [edge_values(last_of(block)) for block in blocks]
        arguments = {block: self._arguments(block, live[block]) for block in blocks[1:]}
        for block, values in zip(blocks, passed, strict=True):
            self.current.update(arguments.get(block, {}))
            self._block(block, yielded)
            if (branch := last_of(block)).successors:
                operands = iter(branch.operands[len(branch.operands) - sum(map(len, values)) :])
                edges = [
                    [next(operands) for _ in old] + self._values(live[target])
                    for old, target in zip(values, branch.successors, strict=True)
                ]
                set_edge_values(branch, edges)

    def _live_in(
        self, blocks: list[Block], changing: _Variables, yielded: list[SSAValue]
    ) -> dict[Block, list[SSAValue]]:
        """For each block, those of the changing variables whose earlier value it may need."""
        needs: dict[SSAValue, list[Block]] = defaultdict(list)
        sets: dict[Block, set[SSAValue]] = {block: set() for block in blocks}
        for block in blocks:
            for op in block.ops:
                if is_store(op):
                    sets[block].add(op.operands[1])
                elif op.results and op.results[0] in self.types:
                    sets[block].add(op.results[0])
                leaves = op is block.last_op and not op.successors
                for variable in yielded if leaves else self.touched.get(op, ()):
                    if variable not in sets[block]:
                        needs[variable].append(block)
        live: dict[Block, _Variables] = {block: {} for block in blocks}
        for variable in changing:
            pending = needs[variable]
            while pending:
                if variable not in live[block := pending.pop()]:
                    live[block][variable] = None
                    pending += [each for each in block.predecessors() if variable not in sets[each]]
        return {block: list(variables) for block, variables in live.items()}

    def _block(self, block: Block, yielded: list[SSAValue]) -> None:
        for op in [op for op in block.ops if op in self.relevant]:
            if is_load(op):
                op.results[0].replace_all_uses_with(self.current[op.operands[0]])
                erase(op)
            elif is_store(op):
                self.current[op.operands[1]] = op.operands[0]
                erase(op)
            elif op.regions:
                self._nested(op, list(self.written.get(op, ())))
            else:
                self.current[op.results[0]] = placeholder(
                    Builder.before(op), self.types[op.results[0]]
                )
        if yielded and not (end := last_of(block)).successors:
            add_operands(end, self._values(yielded))

    def _nested(self, op: Operation, variables: list[SSAValue]) -> None:
        before = self._values(variables)
        is_loop = isinstance(op, scf.ForOp | scf.WhileOp)
        if is_loop:
            add_operands(op, before)
        if variables and isinstance(op, scf.IfOp) and op.false_region.first_block is None:
            op.false_region.add_block(block := Block())
            Builder.at_end(block, op).insert(scf.YieldOp())
        for region in op.regions:
            self.current.update(
                self._arguments(region.block, variables)
                if is_loop
                else zip(variables, before, strict=True)
            )
            self.region(region, variables)
        results = add_results(op, [self.types[variable] for variable in variables])
        self.current.update(zip(variables, results, strict=True))

    def _values(self, variables: list[SSAValue]) -> list[SSAValue]:
        return [self.current[variable] for variable in variables]

    def _arguments(self, block: Block, variables: list[SSAValue]) -> dict[SSAValue, SSAValue]:
        arguments = add_arguments(block, [self.types[variable] for variable in variables])
        for variable, argument in zip(variables, arguments, strict=True):
            argument.name_hint = variable.name_hint
        return dict(zip(variables, arguments, strict=True))
