"""Decides which `auto` loops, and which plain loops under `kernels`, may run in parallel.

A loop becomes `independent` if its subscripts show that no iteration touches what another writes,
and each scalar that it changes is private or a reduction (OpenACC 3.3, 2.5.3 and 2.9.7). An
`scf.for` becomes an `acc.loop`, and the values that it carries become reductions. Every other loop
runs in order, with a remark that says why.

Where the only doubt is that two arrays overlap, or that a row is longer than its stride, the host
tests that first and picks one of two versions of the construct. This needs the host's addresses,
so the pass runs before `acc-implicit-data`; `acc-infer-scalars` then adds the clauses.

    acc.kernels {                            scf.if %a_and_b_are_apart {
      scf.for %i = ... {                       acc.kernels { acc.loop independent ... }
        %x = memref.load %a[%i]        =>    } else {
        memref.store %x, %b[%i]                acc.kernels { scf.for ... }
    }}                                       }
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Operation

from pragmacc.analysis.dependence import Dependence, Verdict
from pragmacc.analysis.levels import PROVEN, is_parallel, loop_scopes
from pragmacc.analysis.partials import reduction_operator
from pragmacc.analysis.roles import Kind, Role, Roles
from pragmacc.analysis.slots import exits_of
from pragmacc.analysis.variables import quoted
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir import reductions
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import Symbols, all_ops, find, move_body, replace
from pragmacc.ir.types import memref_of
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.recipes import Recipes
from pragmacc.passes.parallelism.clauses import (
    add_copy,
    has_self_clause,
    prepare_loops,
)
from pragmacc.passes.parallelism.in_order import put_in_order
from pragmacc.passes.parallelism.overlap import assumptions_hold
from pragmacc.passes.parallelism.versions import version

_OBSTACLES = {
    Kind.CARRIED: "{} carries a value from one iteration to the next",
    Kind.UNORDERED: "{} is needed afterwards, and any iteration may write it last",
    Kind.ESCAPED: "it passes {} on by reference",
    Kind.FLAG: "several iterations may write {}",
}


@dataclass(frozen=True)
class ProveIndependence(Pass):
    name: ClassVar[str] = "acc-prove-independence"

    test_overlap: bool = True
    """If false, a loop that would need a test at run time runs in order."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        if not any(isinstance(op, acc.KernelsOp) or _is_auto(op) for op in all_ops(module)):
            return
        prepare_loops(module, report)
        recipes = Recipes(Symbols(module))
        for function in list(module.ops):
            if scopes := [each for each in loop_scopes(function) if _has_open_loops(each)]:
                roles = Roles(function)
                for proof in [_Proof(scope, roles, self.test_overlap) for scope in scopes]:
                    proof.explain(report)
                    proof.carry_out(recipes)


def _is_auto(op: Operation) -> bool:
    return isinstance(op, acc.LoopOp) and op.mode() is acc.LoopMode.AUTO


def _has_open_loops(scope: Operation) -> bool:
    return isinstance(scope, acc.KernelsOp) or any(map(_is_auto, find(scope, acc.LoopOp)))


class _Proof:
    """The verdicts on the loops of one construct or routine, outer loops first."""

    def __init__(self, scope: Operation, roles: Roles, may_test: bool) -> None:
        self.scope = scope
        self.roles = roles
        self.may_test = (
            may_test and isinstance(scope, acc.ComputeConstruct) and not has_self_clause(scope)
        )
        self.dependence = Dependence(scope)
        self.verdicts = dict(self._judge_all(scope, isinstance(scope, acc.KernelsOp), False))

    def _judge_all(
        self, root: Operation, takes_plain: bool, in_reduction: bool
    ) -> Iterator[tuple[Operation, Verdict]]:
        """`in_reduction` says that an outer loop reduces a variable that has no clause yet."""
        for op in (x for region in root.regions for block in region.blocks for x in block.ops):
            is_open = _is_auto(op) or (takes_plain and isinstance(op, scf.ForOp))
            roles = self.roles.of(op, self.scope) if is_open or is_parallel(op) else []
            runs_at_once = is_parallel(op)
            if is_open:
                verdict = self._judge(op, roles, in_reduction)
                runs_at_once = verdict.obstacle is None
                yield op, verdict
            reduces = runs_at_once and any(role.kind is Kind.REDUCTION for role in roles)
            has_lanes = runs_at_once and acc.VECTOR.get(op) is not None
            yield from self._judge_all(op, takes_plain and not has_lanes, in_reduction or reduces)

    def _judge(self, loop: Operation, roles: list[Role], in_reduction: bool) -> Verdict:
        if isinstance(self.scope, acc.SerialOp):
            return Verdict("it is in a serial construct")
        if not self.dependence.indices.counters[loop] or loop.get_attr_or_prop("unsignedCmp"):
            return Verdict("it does not count between signed bounds")
        for role in roles:
            if role.kind in _OBSTACLES:
                return Verdict(_OBSTACLES[role.kind].format(quoted(role.variable)))
        if loop.results and (in_reduction or not isinstance(loop, scf.ForOp)):
            return Verdict("it carries values of a loop around it")
        for argument, operator in zip(
            loop.regions[0].blocks[0].args[1:], _operators(loop), strict=False
        ):
            if operator is None:
                return Verdict(_OBSTACLES[Kind.CARRIED].format(quoted(argument)))
        verdict = self.dependence.verdict(loop, {role.variable for role in roles})
        if not self.may_test:
            verdict.obstacle = verdict.obstacle or verdict.doubt
        return verdict

    def explain(self, report: Report) -> None:
        for loop, verdict in self.verdicts.items():
            if verdict.obstacle:
                message = f"this loop is not parallel: {verdict.obstacle}"
            elif verdict.doubt:
                message = (
                    f"this loop is parallel unless a test at run time finds that {verdict.doubt}"
                )
            else:
                message = "this loop is parallel: its iterations are independent"
            report.remark(position_of(loop), message)

    def carry_out(self, recipes: Recipes) -> None:
        tested = [each for each in self.verdicts.values() if each.doubt and not each.obstacle]
        if tested and isinstance(self.scope, acc.ComputeConstruct):
            holds = assumptions_hold(self.dependence, tested)
            twins = dict(
                zip(all_ops(self.scope), all_ops(version(self.scope, holds.ssa)), strict=True)
            )
            for loop, verdict in self.verdicts.items():
                _settle(twins[loop], not (verdict.obstacle or verdict.doubt), recipes)
        for loop, verdict in self.verdicts.items():
            _settle(loop, not verdict.obstacle, recipes)


def _operators(loop: Operation) -> list[str | None]:
    """For each value that an `scf.for` carries, its operator if it is a reduction."""
    found: list[str | None] = []
    for index in range(len(loop.results)):
        argument, (end,) = loop.regions[0].block.args[index + 1], exits_of(loop)
        operator = reduction_operator(argument.type, [argument], [(end, index)])
        found.append(operator if operator and reductions.applies(operator, argument.type) else None)
    return found


def _settle(loop: Operation, is_independent: bool, recipes: Recipes) -> None:
    if is_independent:
        loop = _to_acc_loop(loop, recipes) if isinstance(loop, scf.ForOp) else loop
        acc.LOOP_MODE.set(loop, acc.LoopMode.INDEPENDENT)
        loop.attributes[PROVEN] = UnitAttr()
    elif isinstance(loop, acc.LoopOp):
        put_in_order(loop)


def _to_acc_loop(plain: scf.ForOp, recipes: Recipes) -> acc.LoopOp:
    """The values that it carries come to live in variables, since `acc.loop` reduces those."""
    b, operators, body = Builder.before(plain), _operators(plain), plain.body.block
    variables = [b.alloca(memref_of(value.type)).ssa for value in plain.iter_args]
    for variable, start, argument in zip(variables, plain.iter_args, body.args[1:], strict=True):
        variable.name_hint = argument.name_hint
        b.store(start, variable)
    loop = b.insert(acc.LoopOp([plain.lb], [plain.ub], [plain.step]))
    (counter,) = loop.region.block.args
    counter.name_hint = body.args[0].name_hint
    inside = Builder.at_start(loop.region.block, plain)
    ends = move_body(body, inside, [counter, *map(inside.load, variables)])
    for variable, end, operator in zip(variables, ends, operators, strict=True):
        inside.store(end, variable)
        recipes.generate(add_copy(loop, acc.ReductionOp, variable), operator)
    replace(plain, [b.load(variable) for variable in variables])
    return loop
