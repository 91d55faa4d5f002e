"""Turns an `scf.while` that counts towards a fixed bound into an `scf.for`."""

from dataclasses import dataclass

from xdsl.dialects import arith, scf
from xdsl.ir import Block, SSAValue

from pragmacc.analysis.effects import is_pure, is_speculatable
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import body_ops, clone_body, defined_in, move_body, replace
from pragmacc.ir.types import INDEX, bit_width, is_integer
from pragmacc.ir.values import defining_op, integer_of
from pragmacc.passes.structure.edges import last_of

_PREDICATES = ("==", "!=", "<", "<=", ">", ">=", "u<", "u<=", "u>", "u>=")
_MIRRORED = str.maketrans("<>", "><")
_OPPOSITES = [("==", "!="), ("<", ">="), ("<=", ">"), ("u<", "u>="), ("u<=", "u>")]
_NEGATED = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}


@dataclass(frozen=True)
class _Induction:
    """A value that each iteration changes by `sign * amount`."""

    amount: SSAValue
    sign: int
    cannot_wrap: bool


@dataclass(frozen=True)
class _Test:
    """The loop goes on while its argument at `position` stands in `relation` to `bound`."""

    position: int
    relation: str
    bound: SSAValue
    step: int

    @property
    def is_plain(self) -> bool:
        return self.step == 1 and self.relation == "<"


def count_loop(loop: scf.WhileOp) -> bool:
    """Other values that change by a fixed amount come to be computed from the counter."""
    if not all(is_pure(op) and not op.regions for op in body_ops(loop.before_region.block)):
        return False
    _hoist_invariants(loop)
    inductions = {
        position: induction
        for position in range(len(loop.operands))
        if (induction := _induction(loop, position))
    }
    if (test := _test(loop, inductions)) is None:
        return False
    _rebuild(loop, test, inductions)
    return True


def _hoist_invariants(loop: scf.WhileOp) -> None:
    for op in body_ops(loop.before_region.block):
        if not any(defined_in(each, loop) for each in op.operands):
            Builder.before(loop).place(op)


def _induction(loop: scf.WhileOp, position: int) -> _Induction | None:
    update = defining_op(_in_test(loop, last_of(loop.after_region.block).operands[position]))
    if not isinstance(update, arith.AddiOp | arith.SubiOp) or not is_integer(update.result.type):
        return None
    sides = [_in_test(loop, each) for each in update.operands]
    argument = loop.before_region.block.args[position]
    if isinstance(update, arith.AddiOp) and sides[1] is argument:
        sides.reverse()
    amount = defining_op(sides[1])
    if amount and not amount.operands and is_speculatable(amount) and defined_in(sides[1], loop):
        Builder.before(loop).place(amount)
    if sides[0] is not argument or defined_in(sides[1], loop):
        return None
    cannot_wrap = bit_width(argument.type) >= 64 or "nsw" in update.overflow_flags.data
    return _Induction(sides[1], 1 if isinstance(update, arith.AddiOp) else -1, cannot_wrap)


def _in_test(loop: scf.WhileOp, value: SSAValue) -> SSAValue:
    """An argument of the body by the name that it has in the test."""
    arguments = loop.after_region.block.args
    if value.owner is not loop.after_region.block:
        return value
    return last_of(loop.before_region.block).operands[1 + arguments.index(value)]


def _test(loop: scf.WhileOp, inductions: dict[int, _Induction]) -> _Test | None:
    before = loop.before_region.block
    compare, is_negated = defining_op(last_of(before).operands[0]), False
    if isinstance(compare, arith.XOrIOp) and integer_of(compare.rhs):
        compare, is_negated = defining_op(compare.lhs), True
    if not isinstance(compare, arith.CmpiOp):
        return None
    relation = _PREDICATES[compare.predicate.value.data]
    relation = _NEGATED[relation] if is_negated else relation
    counter, bound = compare.operands
    if bound.owner is before:
        counter, bound, relation = bound, counter, relation.translate(_MIRRORED)
    if (
        counter.owner is not before
        or defined_in(bound, loop)
        or not 1 < bit_width(bound.type) <= 64
    ):
        return None
    position = before.args.index(counter)
    if (induction := inductions.get(position)) is None:
        return None
    step = (integer_of(induction.amount) or 0) * induction.sign
    heads_for_bound = (step > 0 and "<" in relation) or (step < 0 and ">" in relation)
    if "u" in relation:
        is_exact = abs(step) == 1 and "=" not in relation
    else:
        is_exact = abs(step) == 1 or induction.cannot_wrap
    return _Test(position, relation, bound, step) if heads_for_bound and is_exact else None


def _rebuild(loop: scf.WhileOp, test: _Test, inductions: dict[int, _Induction]) -> None:
    b, starts = Builder.before(loop), list(loop.operands)
    lower, upper = _range(b, b(starts[test.position]), test)
    carried = [position for position in range(len(starts)) if position not in inductions]

    def state(count: Value, values: list[Value]) -> list[Value]:
        """The arguments of the test after `count` iterations."""
        given = dict(zip(carried, values, strict=True))
        for position, each in inductions.items():
            change = b.cast(count, each.amount.type) * each.amount
            given[position] = b.apply("+" if each.sign > 0 else "-", starts[position], change)
        return [given[position] for position in range(len(starts))]

    with b.fold(lower, upper, 1, [starts[position] for position in carried]) as fold:
        arguments = state(fold.index - lower, fold.values)
        if test.is_plain:
            arguments[test.position] = fold.index
        passed = clone_body(loop.before_region, b, arguments)[1:]
        following = move_body(loop.after_region.block, b, passed)
        fold.values = [b(following[position]) for position in carried]
        _keep_names(loop.before_region.block, carried, b.block)
    final = state(b.max(upper, lower) - lower, fold.values)
    replace(loop, clone_body(loop.before_region, b, final)[1:])


def _range(b: Builder, start: Value, test: _Test) -> tuple[Value, Value]:
    """A range with one value an iteration: the counter's own where it can be, or else from zero."""
    if test.is_plain:
        return start, b(test.bound)
    is_unsigned = "u" in test.relation
    low, high = (b.cast(each, INDEX, unsigned=is_unsigned) for each in (start, test.bound))
    if test.step < 0:
        low, high = high, low
    span = high - low + int("=" in test.relation)
    if is_unsigned and bit_width(start.type) == 64:
        span = b.select(b.emit(arith.CmpiOp(low.ssa, high.ssa, "ult")), span, 0)
    return b(0), (span + (abs(test.step) - 1)) / abs(test.step)


def _keep_names(test: Block, carried: list[int], body: Block) -> None:
    for position, argument in zip(carried, body.args[1:], strict=True):
        argument.name_hint = test.args[position].name_hint
