"""Which variable, or which part of one, a reference names, and what a construct does with it.

The host follows a path as far as it is the same for the whole construct. So `grid%u(i)` is an
array of its own, whose descriptor no kernel reads, while `blocks(i)%u` is found on the device.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation, SSAValue, Use

from pragmacc.analysis.effects import is_speculatable
from pragmacc.dialects import acc
from pragmacc.frontends.fortran import fir
from pragmacc.frontends.fortran.types import Box, Record, is_address, target_of, type_of
from pragmacc.ir import attributes
from pragmacc.ir.editing import all_ops, defined_in
from pragmacc.ir.values import integer_of, users

TARGET = "target"
"""The step from a descriptor to what it describes."""


@dataclass(frozen=True)
class Path:
    base: SSAValue
    steps: tuple[Hashable, ...] = ()
    """Each is `TARGET`, the number of a field, or a tuple of subscripts."""

    def then(self, *steps: Hashable) -> Path:
        return Path(self.base, self.steps + steps)

    @property
    def parent(self) -> Path:
        return Path(self.base, self.steps[:-1])

    @property
    def is_target(self) -> bool:
        return self.steps[-1:] == (TARGET,)

    def prefixes(self) -> list[Path]:
        """The longest first, which is itself."""
        return [Path(self.base, self.steps[:n]) for n in range(len(self.steps), -1, -1)]

    def wholes(self) -> list[Path]:
        """The prefixes whose memory includes this one's."""
        found = self.prefixes()
        return found[: next((n + 1 for n, x in enumerate(found) if x.is_target), len(found))]


def final_uses(value: SSAValue) -> Iterator[Use]:
    """The uses of a variable under all its names, other than those of `private` copies."""
    for use in value.uses:
        results = use.operation.results
        if not results or fir.renamed(results[0]) is not value:
            yield use
        elif not isinstance(use.operation, acc.PrivateOp):
            yield from [use] * isinstance(use.operation, acc.DataEntryOp)
            yield from final_uses(results[0])


def is_load(use: Use) -> bool:
    return fir.name_of(use.operation) == "fir.load"


def is_store(use: Use) -> bool:
    return use.index == 1 and fir.name_of(use.operation) in ("fir.store", "acc.atomic.read")


def counter_of(loop: Operation) -> SSAValue | None:
    """The variable of a `fir.do_loop` that is a DO statement."""
    if fir.name_of(loop) != "fir.do_loop" or len(loop.results) != 1:
        return None
    body = loop.regions[0].block
    first, last = body.first_op, body.last_op
    if not first or not last or fir.name_of(first) != "fir.store":
        return None
    counts = first.operands[0] is body.args[1] and fir.made_by(last.operands[0], "arith.addi")
    return first.operands[1] if counts else None


def is_count(store: Operation) -> bool:
    """Whether a DO statement makes it, at the start of an iteration or after the last."""
    source = store.operands[0].owner
    loop = source if isinstance(source, Operation) else source.parent_op()
    return loop is not None and counter_of(loop) is not None


class Paths:
    """For one directive, or for one routine, which has no host."""

    def __init__(self, scope: Operation) -> None:
        self.scope = scope
        self.values: dict[Path, SSAValue] = {}
        """A reference for each path."""
        self._paths: dict[SSAValue, Path | None] = {}
        self._is_routine = not isinstance(scope, acc.AccOp)

    def is_inside(self, value: SSAValue) -> bool:
        return self._is_routine or defined_in(value, self.scope)

    def is_hosts(self, path: Path) -> bool:
        return not self.is_inside(fir.views_of(path.base)[-1])

    def is_first_name(self, value: SSAValue) -> bool:
        """Whether it is not merely another name for what its operand is."""
        source = fir.renamed(value)
        if source is None or not fir.made_by(value, "fir.declare"):
            return source is None
        below = fir.views_of(source)
        is_declared = any(fir.made_by(x, "fir.declare") or _is_clause(x) for x in below)
        return not is_declared and not self.is_inside(below[-1])

    def of(self, value: SSAValue) -> Path | None:
        """None for a section, or an element that may differ from one time to the next."""
        if value not in self._paths:
            self._paths[value] = path = self._follow(value)
            if path is not None:
                self.values.setdefault(path, value)
        return self._paths[value]

    def named_by(self, clause: acc.DataEntryOp) -> Path | None:
        """A clause on an allocatable or a pointer is about its target."""
        path = self.of(clause.var)
        return path.then(TARGET) if path and isinstance(target_of(clause.var), Box) else path

    def _follow(self, value: SSAValue) -> Path | None:
        op, source = value.owner, fir.viewed(value)
        if not self.is_first_name(value):
            return source and self.of(source)
        if not isinstance(op, Operation) or fir.name_of(op) == "fir.declare":
            return Path(value)
        if source is not None:
            whole, steps = self.of(source), self._steps(op)
            return whole.then(*steps) if whole and steps else None
        if fir.name_of(op) == "fir.load" and isinstance(type_of(value), Box):
            holder = self.of(op.operands[0])
            if holder and self.is_hosts(holder) and self._is_steady(op):
                return holder.then(TARGET)
        return Path(value)

    def _steps(self, op: Operation) -> list[Hashable]:
        if fir.name_of(op) == "fir.coordinate_of" and len(op.operands) == 1:
            return list(attributes.numbers(op, "field_indices"))
        if fir.name_of(op) == "fir.array_coor" and isinstance(target_of(op.results[0]), Record):
            _, _, sliced, indices, _ = fir.groups(op)
            subscripts = tuple(map(self._subscript, indices))
            return [] if sliced or None in subscripts else [subscripts]
        return []

    def _subscript(self, value: SSAValue) -> Hashable | None:
        """What tells it from others, if the host can work it out."""
        value = fir.without_converts(value)
        if (known := integer_of(value)) is not None:
            return known
        op = value.owner
        if isinstance(op, Operation) and fir.name_of(op) == "fir.load":
            path = self.of(op.operands[0])
            if path and not path.steps and self.is_hosts(path) and self.is_only_read(path.base):
                return path
        if not self.is_inside(value):
            return value
        if isinstance(op, Operation) and op.name.startswith("arith.") and is_speculatable(op):
            operands = tuple(map(self._subscript, op.operands))
            return None if None in operands else (op.name, *op.properties.values(), *operands)
        return None

    def is_only_read(self, variable: SSAValue) -> bool:
        uses = final_uses(variable)
        is_private = any(isinstance(x, acc.PrivateOp) and self._has(x) for x in users(variable))
        return not is_private and all(is_load(x) for x in uses if self._has(x.operation))

    def _has(self, op: Operation) -> bool:
        return self.scope.is_ancestor(op) or any(x in self.scope.operands for x in op.results)

    def _is_steady(self, load: Operation) -> bool:
        """Whether the load gives what the descriptor holds when the directive starts."""
        if not self.is_inside(load.results[0]):
            return not _is_declared_again(load.results[0])
        holder = self.of(load.operands[0])
        assert holder is not None
        return self._reassigned.isdisjoint(map(_outline_of, holder.wholes()))

    @cached_property
    def _reassigned(self) -> set[Hashable]:
        """Descriptors and structures that the construct changes or has copies of.

        They are told by their fields alone, since their paths may depend on the answer.
        """
        found: set[Hashable] = set()
        clauses = (x.owner for x in self.scope.operands if isinstance(x.owner, acc.PrivatizingOp))
        for op in (*clauses, *all_ops(self.scope)):
            if isinstance(op, acc.PrivatizingOp):
                target = target_of(op.var)
                if not isinstance(target, Box) or target.kind == "ptr":
                    found.add(self._outline(op.var))
            elif fir.name_of(op) == "fir.store" and isinstance(type_of(op.operands[0]), Box):
                found.add(self._outline(op.operands[1]))
        return found

    def _outline(self, value: SSAValue) -> Hashable:
        """The base and the fields of a path."""
        fields: list[int] = []
        while not (self.is_first_name(value) and fir.made_by(value, "fir.declare")):
            op, source = value.owner, fir.viewed(value)
            if source is None and (load := fir.made_by(value, "fir.load")):
                source = load.operands[0]
            if source is None or not isinstance(op, Operation):
                break
            fields[:0] = attributes.numbers(op, "field_indices")
            value = source
        return value, *fields

    def is_described(self, op: Operation) -> bool:
        """Whether the op loads a descriptor that the host reads instead."""
        if fir.name_of(op) != "fir.load" or not is_address(op.results[0]):
            return False
        path = self.of(op.results[0])
        return path is not None and path.is_target and self.is_inside(op.results[0])

    @cached_property
    def uses(self) -> dict[Path, list[Use]]:
        """In the scope, other than giving another name or taking a field."""
        found: defaultdict[Path, list[Use]] = defaultdict(list)
        for op in all_ops(self.scope)[1:]:
            result = op.results[0] if op.results else None
            if result is not None and fir.renamed(result) and not _is_clause(result):
                continue
            is_field = fir.name_of(op) == "fir.coordinate_of" and len(op.operands) == 1
            if is_field or isinstance(op, acc.LoopOp):
                continue
            for index, operand in enumerate(op.operands):
                if is_address(operand) and (path := self.of(operand)):
                    found[path].append(Use(op, index))
        return dict(found)

    def name(self, path: Path) -> str | None:
        """As the source would write it, without subscripts."""
        name = fir.variable_name(path.base)
        for each in reversed(path.prefixes()[:-1]):
            op, field = self.values.get(each, path.base).owner, each.steps[-1]
            if isinstance(field, int) and isinstance(op, Operation) and op.operands:
                record = target_of(op.operands[0])
                if name and isinstance(record, Record) and field < len(record.names):
                    name += f"%{record.names[field]}"
        return name


def _is_clause(value: SSAValue) -> bool:
    return isinstance(value.owner, acc.DataEntryOp)


def _is_declared_again(value: SSAValue) -> bool:
    """As by `associate`, which goes on naming the same memory whatever becomes of a pointer."""
    views = [x for op in users(value) for x in op.results if fir.viewed(x) is value]
    views = [each for each in views if not _is_clause(each)]
    return any(fir.made_by(each, "fir.declare") or _is_declared_again(each) for each in views)


def _outline_of(path: Path) -> Hashable:
    return path.base, *(each for each in path.steps if isinstance(each, int))
