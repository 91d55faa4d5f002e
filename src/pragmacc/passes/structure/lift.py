"""Rebuilds a reducible graph of blocks as one block of `scf.if`, `index_switch` and `while`.

Each block is placed once, inside the code of its dominator. A block with one way in goes into the
arm that leads to it. Any other block follows the branch or loop that dominates it, and jumps to it
store their values and its number in variables: it runs under a test of that number, unless it is
all that can be pending there. The variables are then promoted.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from xdsl.dialects import arith, cf, memref, scf
from xdsl.dialects.builtin import DenseArrayBase, i32, i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue, Use

from pragmacc.dialects.dominance import DominatorTree, PostDominance, successors
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import body_ops, erase
from pragmacc.ir.types import INDEX, bit_width, memref_of
from pragmacc.ir.values import wrap
from pragmacc.passes.structure.carried import placeholder
from pragmacc.passes.structure.edges import (
    Fork,
    Jump,
    edge_values,
    erase_unreachable,
    has_known_branches,
    last_of,
)

_DEEPEST = 48
"""A graph that would nest deeper than this stays as it is."""
_NEVER_RETURNS = ("llvm.unreachable", "ub.unreachable")

_Pending = set[Block]
"""The blocks that the code built so far may have jumped to."""


def lift(region: Region) -> dict[SSAValue, Attribute]:
    """Answers with the variables to promote; with none if the region has to stay a graph."""
    if not has_known_branches(region):
        return {}
    erase_unreachable(region)
    if not _join_exits(region):
        return {}
    shape = _Shape(region)
    if not shape.is_reducible or shape.depth(PostDominance().tree(region)) > _DEEPEST:
        return {}
    return _Lifter(region, shape).run()


def _join_exits(region: Region) -> bool:
    """Makes every way out of the region a jump to one last block, which holds only a terminator."""
    exits = [end for end in map(last_of, region.blocks) if not end.successors]
    model = next((end for end in exits if end.name not in _NEVER_RETURNS), None)
    if model is None or any(end.name not in (model.name, *_NEVER_RETURNS) for end in exits):
        return False
    region.add_block(last := Block(arg_types=model.operand_types))
    last.add_op(joint := model.clone())
    joint.operands = last.args
    for end in exits:
        b = Builder.before(end)
        values = end.operands or [placeholder(b, each.type) for each in last.args]
        b.insert(cf.BranchOp(last, *values))
        erase(end)
    return True


class _Shape:
    """The loops of a graph, and where each block is to be placed."""

    def __init__(self, region: Region) -> None:
        self.tree = tree = DominatorTree(region.blocks[0], successors)
        self.number = {block: index for index, block in enumerate(tree.order)}
        self.entries: dict[Block, int] = defaultdict(int)
        """How many edges lead to a block, other than those that repeat its loop."""
        self.latches: dict[Block, list[Block]] = defaultdict(list)
        self.is_reducible = True
        for block in tree.order:
            for target in successors(block):
                if self.number[target] > self.number[block]:
                    self.entries[target] += 1
                else:
                    self.latches[target].append(block)
                    self.is_reducible &= tree.dominates(target, block)
        self.exit = next(block for block in tree.order if not successors(block))
        self.bodies = {head: self._body(head) for head in self.latches if self.is_reducible}
        self.loops: dict[Block, list[Block]] = defaultdict(list)
        """The heads of the loops around each block, outermost first."""
        for head in sorted(self.bodies, key=self.number.__getitem__):
            for block in self.bodies[head]:
                self.loops[block].append(head)
        self.after_branch: dict[Block, list[Block]] = defaultdict(list)
        self.after_loop: dict[Block, list[Block]] = defaultdict(list)
        self.in_arm: set[Block] = set()
        for block in tree.order[1:]:
            self._place(block)

    def _body(self, head: Block) -> set[Block]:
        body, pending = {head}, list(self.latches[head])
        while pending:
            if (block := pending.pop()) not in body:
                body.add(block)
                pending += block.predecessors()
        return body

    def _place(self, block: Block) -> None:
        parent = self.tree.parent[block]
        if block is self.exit:
            return
        if left := self.loops_left(parent, block):
            self.after_loop[left[0]].append(block)
        elif self.entries[block] > 1:
            self.after_branch[parent].append(block)
        else:
            self.in_arm.add(block)

    def loops_left(self, source: Block, target: Block) -> list[Block]:
        return [head for head in self.loops[source] if target not in self.bodies[head]]

    def enters_arm(self, source: Block, target: Block) -> bool:
        return target in self.in_arm and self.number[source] < self.number[target]

    def way_out(self, head: Block) -> int | None:
        """Which edge of its head leaves a loop, if no other edge of the loop does."""
        body = self.bodies[head]
        leaving = [
            (block, index)
            for block in body
            for index, target in enumerate(successors(block))
            if target not in body
        ]
        is_test = len(leaving) == 1 and leaving[0][0] is head and isinstance(last_of(head), Fork)
        return leaving[0][1] if is_test else None

    def depth(self, later: DominatorTree[Block | None]) -> int:
        """About how deeply the result would nest, given the post-dominators."""
        depths = {self.tree.order[0]: 0}
        for block in self.tree.order[1:]:
            parent = next(iter(self.loops_left(self.tree.parent[block], block)), None)
            parent = parent or self.tree.parent[block]
            depths[block] = depths[parent] + (not later.dominates(block, parent))
        return max(depths.values())


class _Lifter:
    def __init__(self, region: Region, shape: _Shape) -> None:
        self.region = region
        self.shape = shape
        self.variables: dict[SSAValue, Attribute] = {}
        self.homes: dict[SSAValue, SSAValue] = {}
        """The variable of a block argument."""
        self.ways_out = {head: shape.way_out(head) for head in shape.bodies}
        self.leaving: dict[Block, list[SSAValue]] = defaultdict(list)
        """For each loop, the variables that take values out of it, or from its test to its body."""
        self.body = Block()
        self.b = Builder.at_end(self.body, last_of(region.blocks[0]))
        self.next = self._variable(i32)

    def run(self) -> dict[SSAValue, Attribute]:
        entry, *others = self.region.blocks
        for block in self.shape.tree.order:
            self._keep_leaving_values(block)
        self._allocate(self.next)
        self._declare([self.shape.exit])
        self._build({entry}, [entry])
        self._open(self.shape.exit)
        self.b.place(last_of(self.shape.exit))
        erase(last_of(entry))
        for block in others:
            self.region.detach_block(block).drop_all_references()
        b = Builder.at_end(entry, last_of(self.body))
        for op in list(self.body.ops):
            b.place(op)
        return self.variables

    # Variables

    def _variable(self, type: Attribute) -> SSAValue:
        variable = memref.AllocaOp.build(operands=[[], []], result_types=[memref_of(type)]).memref
        self.variables[variable] = type
        return variable

    def _allocate(self, variable: SSAValue) -> None:
        assert isinstance(variable.owner, Operation)
        self.b.insert(variable.owner)

    def _declare(self, blocks: Sequence[Block]) -> None:
        """Declared no further out than needed, a variable is not carried around outer loops."""
        for argument in [x for block in blocks for x in block.args if x not in self.homes]:
            self.homes[argument] = self._variable(argument.type)
            self.homes[argument].name_hint = argument.name_hint
            self._allocate(self.homes[argument])

    def _keep_leaving_values(self, block: Block) -> None:
        if not self.shape.loops[block]:
            return
        for value in [*block.args, *(result for op in block.ops for result in op.results)]:
            uses = [(use, self._left_by(block, use)) for use in value.uses]
            if heads := [head for _, head in uses if head is not None]:
                variable = self._variable(value.type)
                variable.name_hint = value.name_hint
                self.leaving[min(heads, key=self.shape.number.__getitem__)].append(variable)
                Builder.before(last_of(block)).store(value, variable)
                for use in (use for use, head in uses if head is not None):
                    loaded = Builder.before(use.operation).load(variable)
                    use.operation.operands[use.index] = loaded.ssa

    def _left_by(self, block: Block, use: Use) -> Block | None:
        """The outermost loop whose region hides a value of `block` from this use."""
        user = self._block_of(use.operation)
        if left := self.shape.loops_left(block, user):
            return left[0]
        return block if user is not block and self.ways_out.get(block) is not None else None

    def _block_of(self, op: Operation) -> Block:
        assert op.parent is not None
        block = self.region.find_ancestor_block_in_region(op.parent)
        assert block is not None
        return block

    # Control flow

    def _build(self, pending: _Pending, waiting: list[Block]) -> _Pending:
        """Builds the waiting blocks from last to first, each with all that is placed after it."""
        while waiting:
            block = waiting.pop()
            if pending != {block}:
                with self.b.when(self._goes_to(block)):
                    pending = pending - {block} | self._build({block}, [block])
            elif block in self.shape.bodies:
                pending = self._loop(block)
                waiting += reversed(self.shape.after_loop[block])
            else:
                self._open(block)
                pending = self._leave(block, waiting)
        return pending

    def _open(self, block: Block) -> None:
        self.b.location = last_of(block).location
        for argument in block.args:
            if argument in self.homes:
                argument.replace_all_uses_with(self.b.load(self.homes[argument]).ssa)
        for op in body_ops(block):
            self.b.place(op)

    def _leave(self, block: Block, waiting: list[Block]) -> _Pending:
        """Builds the block's branch, and adds to `waiting` what is to follow it."""
        branch = last_of(block)
        self._declare(self.shape.after_branch[block])
        waiting += reversed(self.shape.after_branch[block])
        if isinstance(branch, Jump):
            self._pass(block, 0)
            return self._go(block, 0, waiting)
        arms = [Block() for _ in branch.successors]
        first, *others = map(Region, arms)
        if isinstance(branch, cf.SwitchOp):
            self.b.insert(_switch(self.b, branch, first, others))
        else:
            self.b.insert(scf.IfOp(branch.operands[0], [], first, others[0]))
        pending: _Pending = set()
        for index, arm in enumerate(arms):
            with self.b.inside(arm):
                self._pass(block, index)
                inside: list[Block] = []
                pending |= self._build(self._go(block, index, inside), inside)
                self.b.insert(scf.YieldOp())
        return pending

    def _pass(self, source: Block, edge: int) -> None:
        """Gives the target of an edge its arguments."""
        target, values = successors(source)[edge], edge_values(last_of(source))[edge]
        if target in self.shape.bodies and self.shape.enters_arm(source, target):
            self._declare([target])
        for argument, value in zip(target.args, values, strict=True):
            if argument in self.homes:
                self.b.store(value, self.homes[argument])
            else:
                argument.replace_all_uses_with(value)

    def _go(self, source: Block, edge: int, waiting: list[Block]) -> _Pending:
        target = successors(source)[edge]
        if self.shape.enters_arm(source, target):
            waiting.append(target)
        else:
            self.b.store(self.shape.number[target], self.next)
        return {target}

    def _goes_to(self, block: Block) -> SSAValue:
        return self.b.load(self.next).equals(self.shape.number[block]).ssa

    def _loop(self, head: Block) -> _Pending:
        b, way_out = self.b, self.ways_out[head]
        b.location = last_of(head).location
        self._declare(self.shape.after_loop[head])
        for variable in self.leaving[head]:
            self._allocate(variable)
        if way_out is not None:
            return self._loop_with_test(head, way_out)
        before, after = Block(), Block()
        b.insert(scf.WhileOp([], [], Region(before), Region(after)))
        with b.inside(before):
            self._open(head)
            waiting: list[Block] = []
            pending = self._build(self._leave(head, waiting), waiting)
            b.insert(scf.ConditionOp(self._goes_to(head)))
        with b.inside(after):
            b.insert(scf.YieldOp())
        return pending - {head}

    def _loop_with_test(self, head: Block, way_out: int) -> _Pending:
        """The head is the test of the `scf.while`, and the rest of the loop its body."""
        b, branch, way_on = self.b, last_of(head), 1 - way_out
        first = branch.successors[way_on]
        if first is not head:
            self._declare([first])
        before, after = Block(), Block()
        b.insert(scf.WhileOp([], [], Region(before), Region(after)))
        with b.inside(before):
            self._open(head)
            self._pass(head, way_out)
            self._pass(head, way_on)
            test = b(branch.operands[0])
            b.insert(scf.ConditionOp((test if way_out else ~test).ssa))
        with b.inside(after):
            waiting: list[Block] = []
            self._build(self._go(head, way_on, waiting), waiting)
            b.insert(scf.YieldOp())
        return self._go(head, way_out, [])


def _switch(b: Builder, op: cf.SwitchOp, default: Region, cases: list[Region]) -> Operation:
    given = cast(Sequence[int], op.case_values.get_values() if op.case_values else ())
    values = DenseArrayBase.from_list(i64, [wrap(each, bit_width(op.flag.type)) for each in given])
    flag = op.flag if op.flag.type == INDEX else b.emit(arith.IndexCastOp(op.flag, INDEX)).ssa
    return scf.IndexSwitchOp(flag, values, default, cases, [])
