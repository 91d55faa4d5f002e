"""Speeds up a short loop that SIMD cannot help, such as a histogram's.

Its time goes to counting and to the checks of subscripts, so it takes several iterations a turn,
and a subscript that may count from the end is tested once, not twice.
"""

from xdsl.dialects import arith, cf, scf
from xdsl.ir import Operation

from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import all_ops, ancestors, clone_body, defined_in, erase, find, replace
from pragmacc.ir.values import defining_op, integer_of, predicate_of
from pragmacc.passes.codegen.regions import reduce
from pragmacc.passes.simd.nests import is_innermost, is_loop

_TURN = 4
_MOST_OPS = 30


def tighten(loop: scf.ParallelOp) -> None:
    """Not if its length changes from one time to the next: the rest would be mispredicted too."""
    for check in find(loop, cf.AssertOp):
        _wrap_aside(check)
    bounds = (loop.lowerBound[0], loop.upperBound[0])
    outer = next(filter(is_loop, ancestors(loop)), None)
    is_steady = outer is None or not any(defined_in(each, outer) for each in bounds)
    if not is_steady or not is_innermost(loop) or len(all_ops(loop)) > _MOST_OPS:
        return
    b = Builder.before(loop)
    lower, upper = map(b, bounds)
    whole = lower + (b.max(upper - lower, 0) & -_TURN)
    totals: list[Value] = [*map(b, loop.initVals)]
    for first, end, count in ((lower, whole, _TURN), (whole, upper, 1)):
        with b.fold(first, end, count, totals) as run:
            for offset in range(count):
                found = clone_body(loop.body, b, [run.index + offset])
                run.values = reduce(b, loop, run.values, found)
        totals = run.values
    replace(loop, totals)


def _is_test(op: Operation | None, predicate: str) -> bool:
    return isinstance(op, arith.CmpiOp) and predicate_of(op) == predicate


def _wrap_aside(check: cf.AssertOp) -> None:
    """`j = i < 0 ? i + n : i; assert j <u n` is only worked out unless `i <u n`."""
    test = defining_op(check.arg)
    choice = defining_op(test.operands[0]) if test and _is_test(test, "ult") else None
    if test is None or not isinstance(choice, arith.SelectOp) or test.prev_op is not choice:
        return
    sign, index, extent = defining_op(choice.cond), choice.rhs, test.operands[1]
    if sign is None or not _is_test(sign, "slt") or check.prev_op is not test:
        return
    if sign.operands[0] is not index or integer_of(sign.operands[1]) != 0:
        return
    if not test.results[0].has_one_use():
        return
    b = Builder.before(choice)
    branch = b.branch(b.test("ult", index, extent), [index.type])
    with branch.arm(True):
        branch.give(index)
    with branch.arm(False):
        wrapped = b.place(choice.clone()).result
        b.place(check.clone({check.arg: b.test("ult", wrapped, extent).ssa}))
        branch.give(wrapped)
    erase(check)
    erase(test)
    replace(choice, branch.results)
