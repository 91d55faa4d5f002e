"""Gives a loop one variable for each loop that its directive stands for.

`collapse(n)` and a `tile` of n sizes stand for n tightly nested loops (OpenACC 3.3, sections 2.9.1
and 2.9.8), and an `acc.loop` without variables for the loop in its body. The inner loops may be
`acc.loop`, `scf.for` or `scf.parallel`. Their bounds must not depend on the outer variables, and
code between them must be harmless to repeat. Anything else is an error.

    acc.loop control(%i ...) {           acc.loop control(%i, %j ...) {
      scf.for %j = ... {...}               ...
    } attributes {collapse = [2]}        } attributes {collapse = [2]}
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import accesses, is_allocation, is_removable, is_speculatable
from pragmacc.analysis.variables import is_load, is_store, private_copies, variable_of
from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import body_ops, erase, find, is_erased, move_region
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import PRIVATIZING, bind_variables
from pragmacc.passes.constructs.privatization import discard
from pragmacc.passes.recomputing import compute_before

_Inner = acc.LoopOp | scf.ForOp | scf.ParallelOp


@dataclass(frozen=True)
class CollapseLoops(Pass):
    name = "acc-collapse-loops"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for loop in find(module, acc.LoopOp):
            if not is_erased(loop):
                collapse(loop)


def collapse(loop: acc.LoopOp) -> None:
    """A container that holds no counted loop, and needs but one, stays as it is."""
    tiled, collapsed = len(acc.TILE.get(loop) or ()), acc.COLLAPSE.get(loop) or 1
    count = max(tiled, collapsed)
    while len(loop.step) < count and not loop.unstructured:
        if obstacle := _take_in(loop):
            if count == 1 and not tiled:
                return
            clause = f"tile with {tiled} size(s)" if count == tiled else f"collapse({count})"
            raise error(
                position_of(loop),
                f"{clause} needs {count} tightly nested loop(s), and finds {len(loop.step)}",
                note(obstacle.reason, position_of(obstacle.op)),
            )


@dataclass(frozen=True)
class _Obstacle:
    op: Operation
    reason: str


def _take_in(loop: acc.LoopOp) -> _Obstacle | None:
    if len(loop.region.blocks) != 1:
        return _Obstacle(loop, "its body has branches")
    body = loop.region.block
    inner = next((op for op in body.ops if isinstance(op, _Inner)), None)
    if inner is None:
        return _Obstacle(loop, "its body has no counted loop")
    if isinstance(inner, acc.LoopOp):
        if loop.is_container and inner.mode() is not loop.mode():
            return _Obstacle(inner, f"this loop is {inner.mode()}, and its container is not")
        collapse(inner)
        bind_variables(loop)
    if obstacle := _unfit(inner) or _code_between(loop, inner):
        return obstacle

    written = {
        variable_of(each.reference) for each in accesses(loop) if each.writes and each.reference
    }

    def may_repeat(op: Operation) -> bool:
        """OpenACC wants the trip counts invariant, so only a store in plain sight says no."""
        if is_load(op):
            variable = variable_of(op.operands[0])
            return variable not in written and not isinstance(variable.owner, acc.PrivatizingOp)
        return is_speculatable(op)

    groups = [[compute_before(loop, v, may_repeat) for v in group] for group in _controls(inner)]
    if any(None in group for group in groups):
        return _Obstacle(
            inner, "the bounds of this loop change from one outer iteration to the next"
        )
    if obstacle := _merge_clauses(loop, inner):
        return obstacle
    flags = inner.inclusive if isinstance(inner, acc.LoopOp) else [False] * len(groups[0])
    flags = [*loop.inclusive, *flags]
    names = ("lowerbound", "upperbound", "step")
    for name, own, group in zip(names, _controls(loop), groups, strict=True):
        set_operands(loop, name, [*own, *filter(None, group)])
    loop.set_inclusive(flags if any(flags) else ())
    variables: list[SSAValue] = []
    for old in inner.regions[0].blocks[0].args:
        variables.append(body.insert_arg(old.type, len(body.args)))
        variables[-1].name_hint = old.name_hint
    move_region(inner.regions[0], Builder.before(inner), variables)
    erase(inner)
    return None


def _controls(loop: _Inner) -> list[list[SSAValue]]:
    if isinstance(loop, scf.ForOp):
        return [[loop.lb], [loop.ub], [loop.step]]
    if isinstance(loop, scf.ParallelOp):
        return [list(loop.lowerBound), list(loop.upperBound), list(loop.step)]
    return [list(loop.lowerbound), list(loop.upperbound), list(loop.step)]


def _unfit(inner: _Inner) -> _Obstacle | None:
    if inner.results:
        return _Obstacle(inner, "this loop carries values from one iteration to the next")
    if not _controls(inner)[0] or inner.get_attr_or_prop("unsignedCmp") is not None:
        return _Obstacle(inner, "this loop does not count between signed bounds")
    if isinstance(inner, acc.LoopOp) and (inner.levels() or acc.TILE.get(inner)):
        return _Obstacle(inner, "this loop has a gang, worker, vector or tile clause of its own")
    return None


def _code_between(loop: acc.LoopOp, inner: _Inner) -> _Obstacle | None:
    """Code before `inner` will run in each of its iterations, which must not change what it reads.

    It may set a private variable, as Fortran does to keep the loop's variable in memory.
    """
    changed = {
        variable_of(each.reference) for each in accesses(inner) if each.writes and each.reference
    }
    private = {clause.acc_var for clause in acc.PRIVATE.entry_ops(loop)}
    clauses = private_copies(inner)
    for op in body_ops(loop.region.block):
        if op is inner or op in clauses:
            continue
        if is_store(op) and variable_of(op.operands[1]) in private - changed:
            continue
        read = {each.reference and variable_of(each.reference) for each in accesses(op)}
        if is_allocation(op) or not is_removable(op) or read & changed:
            return _Obstacle(op, "this stands between the loops")
    return None


def _merge_clauses(loop: acc.LoopOp, inner: _Inner) -> _Obstacle | None:
    """The inner loop's private variables become the outer's, unless they are already."""
    own: dict[SSAValue, type] = {each.acc_var: type(each) for each in private_copies(loop)}
    added = [each for each in private_copies(inner) if own.get(each.var) is not type(each)]
    b, hoisted = Builder.before(loop), dict[Operation, list[SSAValue | None]]()
    for clause in added:
        operands = [compute_before(loop, v) for v in clause.operands]
        if None in operands or clause.var in own:
            return _Obstacle(clause, "this clause names something of one outer iteration")
        hoisted[clause] = operands
    for kind in PRIVATIZING:
        for clause in kind.entry_ops(inner):
            if clause in hoisted:
                b.place(clause).operands = list(filter(None, hoisted[clause]))
                kind.add(loop, clause.acc_var)
            else:
                discard(clause)
    return None
