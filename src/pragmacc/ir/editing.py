"""Finding, replacing, moving and cloning ops."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import UnionType
from typing import Any, TypeVar, overload

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.traits import IsTerminator

from pragmacc.ir.builder import Builder, Operand

OpT = TypeVar("OpT", bound=Operation)


def all_ops(root: Operation | Region | Block) -> list[Operation]:
    """Every op under `root`, and `root` if it is one, outer and earlier first.

    It is a list, so the caller may edit while it reads; `is_erased` tells what has gone since.
    """
    found: list[Operation] = []

    def visit(block: Block) -> None:
        # A tenth of all the compiler's time goes here, so it skips xDSL's properties.
        op = block.first_op
        while op is not None:
            found.append(op)
            if op.regions:
                for region in op.regions:
                    for inner in region.blocks:
                        visit(inner)
            op = op._next_op  # pyright: ignore[reportPrivateUsage]

    if isinstance(root, Operation):
        found.append(root)
        blocks = [block for region in root.regions for block in region.blocks]
    else:
        blocks = [root] if isinstance(root, Block) else root.blocks
    for block in blocks:
        visit(block)
    return found


@overload
def find(root: Operation | Region | Block, kind: type[OpT]) -> list[OpT]: ...
@overload
def find(root: Operation | Region | Block, kind: UnionType) -> list[Operation]: ...
def find(root: Operation | Region | Block, kind: Any) -> list[Any]:
    """The ops of `all_ops` that are of this kind."""
    return [op for op in all_ops(root) if isinstance(op, kind)]


def is_erased(op: Operation) -> bool:
    return op.parent is None


def ancestors(op: Operation) -> Iterator[Operation]:
    """The ops around `op`, innermost first."""
    while (parent := op.parent_op()) is not None:
        yield parent
        op = parent


def enclosing(op: Operation, kind: type[OpT]) -> OpT | None:
    return next((each for each in ancestors(op) if isinstance(each, kind)), None)


def defined_in(value: SSAValue, scope: Operation | Region | Block) -> bool:
    """An op's own results are not inside it."""
    owner = value.owner
    return (owner is not scope or isinstance(scope, Block)) and scope.is_ancestor(owner)


def captures(root: Operation | Region | Block) -> list[SSAValue]:
    """The values that are used inside `root` but defined outside, in order of first use.

    An op's own operands do not count.
    """
    ops = all_ops(root)[isinstance(root, Operation) :]
    inside: set[Operation | Block | None] = {*ops, *(op.parent for op in ops)}
    return list(
        dict.fromkeys(value for op in ops for value in op.operands if value.owner not in inside)
    )


def terminator(block: Block) -> Operation | None:
    last = block.last_op
    return last if last is not None and last.has_trait(IsTerminator) else None


def body_ops(block: Block) -> list[Operation]:
    """The block's ops without its terminator."""
    end = terminator(block)
    return [op for op in block.ops if op is not end]


def erase(op: Operation) -> None:
    op.detach()
    op.erase()


def replace(op: Operation, values: Iterable[Operand]) -> None:
    """Gives the users of `op`'s results these values instead, and erases it."""
    for result, value in zip(op.results, values, strict=True):
        if result.first_use is not None:
            result.replace_all_uses_with(Builder.before(op)(value, result.type).ssa)
    erase(op)


def substitute(root: Operation | Region | Block, values: Mapping[SSAValue, SSAValue]) -> None:
    """Replaces uses inside `root`. An op's own operands stay."""
    for op in all_ops(root)[isinstance(root, Operation) :]:
        for index, operand in enumerate(op.operands):
            if operand in values:
                op.operands[index] = values[operand]


def move_body(block: Block, b: Builder, arguments: Sequence[Operand] = ()) -> list[SSAValue]:
    """Moves a block's ops to `b`, with these values for its arguments.

    The terminator stays behind, and the answer is its operands.
    """
    for argument, value in zip(block.args, arguments, strict=True):
        if argument.first_use is not None:
            argument.replace_all_uses_with(b(value, argument.type).ssa)
    for op in body_ops(block):
        b.place(op)
    end = terminator(block)
    return list(end.operands) if end else []


def clone_body(
    region: Region,
    b: Builder,
    arguments: Sequence[Operand] = (),
    values: Mapping[SSAValue, SSAValue] | None = None,
) -> list[SSAValue]:
    """Builds a copy of a region at `b`, and answers with what the copy yields.

    `values` stand in for captured values. Several blocks become an `scf.execute_region`.
    """
    copy = Region()
    region.clone_into(copy, value_mapper=dict(values or {}))
    results = move_region(copy, b, arguments)
    copy.drop_all_references()
    return results


def move_region(region: Region, b: Builder, arguments: Sequence[Operand] = ()) -> list[SSAValue]:
    """`move_body` for any number of blocks. Several become an `scf.execute_region`."""
    if (entry := region.first_block) is None:
        return []
    if entry is region.last_block:
        return move_body(entry, b, arguments)
    for argument, value in zip(entry.args, arguments, strict=True):
        argument.replace_all_uses_with(b(value, argument.type).ssa)
    while entry.args:
        entry.erase_arg(entry.args[-1])
    return list(wrap_blocks(region, b).results)


def inline_region(region: Region, b: Builder) -> list[SSAValue]:
    """Moves the ops of a region without arguments to `b`, and answers with what it yields."""
    if len(region.blocks) > 1:
        return list(wrap_blocks(region, b).results)
    return move_body(region.block, b) if region.blocks else []


def wrap_blocks(region: Region, b: Builder) -> scf.ExecuteRegionOp:
    """Moves a region's blocks into an `scf.execute_region`; each way out becomes a yield."""
    exits = [end for block in region.blocks if (end := terminator(block)) and not end.successors]
    types = exits[0].operand_types if exits else ()
    for end in exits:
        Builder.before(end).insert(scf.YieldOp(*end.operands))
        erase(end)
    body = Region()
    region.move_blocks(body)
    return b.insert(scf.ExecuteRegionOp(types, body))


class Symbols:
    """The named ops at the top of a module. Build it once a pass, and add through it."""

    def __init__(self, module: ModuleOp) -> None:
        self.block = module.body.block
        self.ops = {name: op for op in self.block.ops if (name := symbol_name(op)) is not None}
        self._suffixes: dict[str, int] = {}

    def get(self, name: str) -> Operation | None:
        return self.ops.get(name)

    def fresh(self, stem: str) -> str:
        """`stem`, with a number after it if that name is taken."""
        name = stem
        while name in self.ops:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = f"{stem}_{self._suffixes[stem]}"
        return name

    def add(self, op: OpT, before: Operation | None = None) -> OpT:
        name = symbol_name(op)
        assert name is not None and name not in self.ops, name
        self.ops[name] = op
        return Builder(self.block, before, op.location).place(op)


def symbol_name(op: Operation) -> str | None:
    name = op.get_attr_or_prop("sym_name")
    return name.data if isinstance(name, StringAttr) else None
