"""Branches, and the loops that run in order."""

from xdsl.dialects import cf, scf
from xdsl.dialects.builtin import ArrayAttr, UnregisteredAttr, i1
from xdsl.ir import Attribute, Block, Operation, Region
from xdsl.utils.hints import isa

from pragmacc.frontends.fortran import fir
from pragmacc.frontends.fortran.code import Code, Rule, flat_types_of
from pragmacc.frontends.fortran.paths import counter_of
from pragmacc.frontends.fortran.types import Number, Untranslatable, type_of
from pragmacc.ir import attributes
from pragmacc.ir.builder import Builder, Value

_CASES = {
    "fir.point": ("==",),
    "fir.interval": (">=", "<="),
    "fir.lower": (">=",),
    "fir.upper": ("<=",),
}
"""How the selector compares with each value of a case."""


def _if(code: Code, op: Operation) -> None:
    types = flat_types_of(map(type_of, op.results))
    branch = code.b.branch(code.number(op.operands[0]), types)
    for condition, region in zip((True, False), op.regions, strict=True):
        with branch.arm(condition):
            branch.give(*(code.flat(code.body(region.block)) if region.blocks else ()))
    code.receive(op.results, branch.results)


def trip_count(b: Builder, first: Value, last: Value, step: Value) -> Value:
    return b.max((last - first + step) / step, 0)


def do_loop(code: Code, op: Operation) -> None:
    """flang carries a copy of a DO statement's variable, which becomes the counter again."""
    b, body = code.b, op.regions[0].block
    first, last, step = map(code.index, op.operands[:3])
    is_statement, has_final = counter_of(op) is not None, "finalValue" in op.properties
    carried = () if is_statement else body.args[1:]
    start = code.flat(op.operands[len(op.operands) - len(carried) :])
    is_plain, trips = step.known == 1, trip_count(b, first, last, step)
    with b.fold(first if is_plain else 0, last + 1 if is_plain else trips, 1, start) as state:
        code.values[body.args[0]] = index = state.index if is_plain else first + state.index * step
        code.receive(carried, state.values)
        if is_statement:
            code.values[body.args[1]] = b.cast(index, body.args[1].type)
        following = code.body(body)
        state.values = [b(x) for x in code.flat(following[len(following) - len(carried) :])]
    if is_statement or has_final:
        code.values[op.results[0]] = b.cast(first + trips * step, op.results[0].type)
    code.receive(op.results[len(op.results) - len(carried) :], state.values)


def _iterate_while(code: Code, op: Operation) -> None:
    b, body = code.b, op.regions[0].block
    first, last, step = map(code.index, op.operands[:3])
    start = [first.ssa, *code.flat(op.operands[3:])]
    test, rest = (Block(arg_types=[each.type for each in start]) for _ in range(2))
    loop = b.insert(scf.WhileOp(start, test.arg_types, Region(test), Region(rest)))
    with b.inside(test):
        index, goes_on = b(test.args[0]), b(test.args[1])
        goes_on &= b.select(step > 0, index <= last, index >= last)
        b.insert(scf.ConditionOp(goes_on.ssa, *test.args))
    with b.inside(rest):
        code.receive(body.args, rest.args)
        following = code.body(body)[-len(body.args) + 1 :]
        b.insert(scf.YieldOp((b(rest.args[0]) + step).ssa, *code.flat(following)))
    code.receive(op.results, loop.results[len(op.results) < len(body.args) :])


def _jump(code: Code, op: Operation) -> None:
    code.b.insert(cf.BranchOp(code.blocks[op.successors[0]], *code.flat(op.operands)))


def _fork(code: Code, op: Operation) -> None:
    (condition,), *given = fir.groups(op)
    (first, second), (x, y) = (code.blocks[each] for each in op.successors), map(code.flat, given)
    code.b.insert(cf.ConditionalBranchOp(code.number(condition).ssa, first, x, second, y))


def _select(code: Code, op: Operation) -> None:
    """`select case` and the computed `go to`, as a chain of tests."""
    b, ((selector,), compared, passed) = code.b, fir.groups(op)
    if not isinstance(type_of(selector), Number):
        raise Untranslatable("character operations")
    tags, region = op.get_attr_or_prop("case_tags"), b.block.parent
    assert isa(tags, ArrayAttr[Attribute]) and region is not None
    values, given = map(code.number, compared), list(passed)
    counts = attributes.numbers(op, "target_operand_offsets")
    edges = [[given.pop(0) for _ in range(count)] for count in counts]
    x = code.number(selector)
    for tag, target, edge in list(zip(tags, op.successors, edges, strict=True))[:-1]:
        test = b(True, i1)
        if isinstance(tag, UnregisteredAttr):
            for relation in _CASES[tag.attr_name.data]:
                test &= b.compare(relation, x, next(values))
        else:
            test = x.equals(attributes.numbers_in(ArrayAttr([tag]))[0])
        region.add_block(otherwise := Block())
        b.insert(
            cf.ConditionalBranchOp(test.ssa, code.blocks[target], code.flat(edge), otherwise, [])
        )
        b.block = otherwise
    b.insert(cf.BranchOp(code.blocks[op.successors[-1]], *code.flat(edges[-1])))


def _leave(code: Code, op: Operation) -> None:
    assert code.leave is not None
    code.b.insert(code.leave())


EAGER: dict[str, Rule] = {
    **dict.fromkeys(("acc.terminator", "acc.yield", "fir.unreachable"), _leave),
    **dict.fromkeys(("fir.select", "fir.select_case"), _select),
    "cf.br": _jump,
    "cf.cond_br": _fork,
    "fir.if": _if,
    "fir.iterate_while": _iterate_while,
}
