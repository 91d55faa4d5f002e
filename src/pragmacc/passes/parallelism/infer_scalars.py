"""Decides what each scalar is that a parallel loop writes and has in no clause of its own.

| The scalar | Becomes |
| --- | --- |
| is written before it is read, in each iteration | `private` |
| the same, and its value is needed after the loop | a local; the last iteration stores it |
| is only combined with other values by one operator | a `reduction` |
| is in a `reduction` around the loop or inside it (arrays too) | the same `reduction` |
| is only set, to one value | stays shared |
| is passed to a call | stays shared, and the loop gets no lanes unasked |
| anything else | is reported |

A reduction may be written as `s = s + x`, `s = x + s`, `s = s - x`, with `min` and `max` or a
comparison that chooses, or with logical operators; several times, under conditions and in inner
loops. Its result reaches the host: this pass runs before `acc-implicit-data`, which would make the
scalar firstprivate (OpenACC 3.3, 2.6.2 and 2.9.11).

    acc.loop control(%i ...) {              %r = acc.reduction varPtr(%s) recipe(@reduction_add...)
      %x = memref.load %s[]           =>    acc.loop reduction(%r) control(%i ...) {
      %y = arith.addf %x, %a                  %x = memref.load %r[]
      memref.store %y, %s[]                   ...
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.levels import (
    PROVEN,
    SHARES_SCALAR,
    asks_for_gangs,
    is_parallel,
    loop_scopes,
)
from pragmacc.analysis.liveness import Touch
from pragmacc.analysis.roles import Kind, Role, Roles
from pragmacc.analysis.slots import exits_of
from pragmacc.analysis.variables import (
    is_store,
    is_under_default_none,
    quoted,
    scalar_type,
    unmapped,
    variable_of,
)
from pragmacc.diagnostics import Diagnostic, Report, Severity, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import Symbols, captures, defined_in, find, substitute
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.iteration import trip_count
from pragmacc.passes.constructs.recipes import Recipes
from pragmacc.passes.parallelism.clauses import (
    add_copy,
    copy_in_and_out,
    local_copy,
    names_in,
    prepare_loops,
    spelling_of,
)


@dataclass(frozen=True)
class InferScalars(Pass):
    name: ClassVar[str] = "acc-infer-scalars"

    warn_of_reductions: bool = False
    """Warn of a reduction that no clause names. Other compilers may not infer it."""
    carried: Literal["warning", "error"] = "warning"
    """How to report any other value that crosses iterations, or that is lost with a private copy.

    With `error`, a scalar that was private in a loop may not be read after it.
    """
    seq: str = "the seq clause"
    """How advice spells that clause."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        prepare_loops(module, report)
        recipes, reporter = Recipes(Symbols(module)), _Reporter(self, report)
        for function in list(module.ops):
            if not (scopes := loop_scopes(function)):
                continue
            roles = Roles(function)
            plans = [_Plan(scope, roles) for scope in scopes]
            for plan in plans:
                reporter.explain(plan)
            for plan in plans:
                plan.carry_out(recipes)


class _Plan:
    """For one construct or routine. All plans are made before the function changes."""

    def __init__(self, scope: Operation, roles: Roles) -> None:
        self.scope = scope
        must_name = is_under_default_none(scope)
        self.loops = [
            (loop, role)
            for loop in find(scope, acc.LoopOp)
            if is_parallel(loop) and not loop.is_container and not isinstance(scope, acc.SerialOp)
            for role in roles.of(loop, scope)
            if role.clause or not (must_name and roles.is_unnamed(role.variable, scope))
        ]
        self.copied: list[SSAValue] = []
        """Reduced scalars that the construct also uses otherwise, and that the host is to get."""
        self.lost: list[tuple[SSAValue, Operation]] = []
        """Scalars that the host goes on to read, with a store that it will not see."""
        if isinstance(scope, acc.ComputeConstruct) and not must_name:
            self._follow_to_host(roles)

    def _follow_to_host(self, roles: Roles) -> None:
        outermost = {role.variable: role for _, role in reversed(self.loops)}
        has_gangs = asks_for_gangs(self.scope)
        for variable, touches in roles.touches(self.scope).items():
            if not roles.is_firstprivate(variable, self.scope):
                continue
            role = outermost.get(variable)
            atomic = acc.AtomicUpdateOp | acc.AtomicWriteOp
            stores = [op for op, touch in touches if touch is Touch.WRITE or isinstance(op, atomic)]
            has_clause = any(touch is Touch.REDUCE for _, touch in touches)
            if role.kind is Kind.REDUCTION if role else has_clause:
                if not has_gangs:
                    self.copied.append(variable)
            elif stores and roles.live_after[self.scope] & roles.liveness.bit(variable):
                self.lost.append((variable, stores[-1]))

    def carry_out(self, recipes: Recipes) -> None:
        for loop, role in reversed(self.loops):
            if role.kind is Kind.REDUCTION:
                _reduce(loop, role, recipes)
            elif role.kind in (Kind.CARRIED, Kind.ESCAPED):
                loop.attributes[SHARES_SCALAR] = UnitAttr()
            elif role.kind is Kind.PRIVATE:
                recipes.generate(add_copy(loop, acc.PrivateOp, role.variable))
            elif role.kind is Kind.LAST or role.is_read:
                _privatize_and_keep(loop, role)
        for variable in self.copied:
            copy_in_and_out(self.scope, variable)


def _reduce(loop: acc.LoopOp, role: Role, recipes: Recipes) -> None:
    model, variable = role.clause, role.variable
    bounds = model.bounds if model else ()
    views = (
        x for x in captures(loop) if variable_of(x) is variable and unmapped(x) is not variable
    )
    is_part = model and variable not in (model.acc_var, unmapped(model.var))
    if is_part or any(views) or any(defined_in(each, loop) for each in bounds):
        loop.attributes[SHARES_SCALAR] = UnitAttr()
        return
    clause = add_copy(loop, acc.ReductionOp, variable, bounds, model and model.var_type)
    if model and (model.recipe or not role.operator):
        clause.recipe = model.recipe
    else:
        recipes.generate(clause, role.operator)
        if model:
            model.recipe = clause.recipe


def _privatize_and_keep(loop: acc.LoopOp, role: Role) -> None:
    """A clause would hide the shared variable from the body, so the copy is a local of the body."""
    b, type = Builder.at_start(loop.region.blocks[0], loop), scalar_type(role.variable)
    names = names_in(loop, role.variable)
    shared, private = names[0], local_copy(b, names[0], type)
    substitute(loop, dict.fromkeys(names, private))
    if role.kind is Kind.UNORDERED:
        for op in users(private):
            if is_store(op):
                Builder.after(op).store(op.operands[0], shared)
            elif isinstance(op, acc.ReductionOp):
                b = Builder.after(next(x for x in users(op.acc_var) if isinstance(x, acc.LoopOp)))
                b.store(b.load(private, type=type), shared)
    else:
        is_last = _is_last_iteration(b, loop)
        if not role.is_assigned:
            with b.when(is_last):
                b.store(b.load(shared, type=type), private)
        for b in map(Builder.before, exits_of(loop)):
            with b.when(is_last):
                b.store(b.load(private, type=type), shared)


def _is_last_iteration(inside: Builder, loop: acc.LoopOp) -> Value:
    b, tests = Builder.before(loop), list[Value]()
    controls = zip(loop.lowerbound, loop.upperbound, loop.step, strict=True)
    for variable, given, inclusive in zip(inside.block.args, controls, loop.inclusive, strict=True):
        lower, upper, step = (b.cast(each, INDEX) for each in given)
        last = lower + (trip_count(b, lower, upper, step, inclusive) - 1) * step
        tests.append(inside.cast(variable, INDEX).equals(last))
    while len(tests) > 1:
        tests.append(tests.pop() & tests.pop())
    return tests[0]


class _Reporter:
    """Speaks of each variable once a construct, and once for all the copies of a routine."""

    def __init__(self, options: InferScalars, report: Report) -> None:
        self.options = options
        self.report = report
        self.said: set[Diagnostic] = set()

    def explain(self, plan: _Plan) -> None:
        told: set[tuple[SSAValue, Kind]] = set()
        faulty: set[SSAValue] = set()
        for loop, role in plan.loops:
            if (role.variable, role.kind) in told or role.variable in faulty:
                continue
            told.add((role.variable, role.kind))
            if problem := self._problem(loop, role):
                faulty.add(role.variable)
                advice = note(f"run it in order with {self.options.seq}")
                self._say(self.options.carried, role.at, problem, advice)
            else:
                self._describe(plan.scope, loop, role)
        for variable, store in plan.lost:
            if variable not in faulty:
                problem = f"{quoted(variable)} is read after this construct, which changes only "
                advice = note("name it in a copy clause")
                self._say(self.options.carried, store, problem + "a copy of it", advice)

    def _problem(self, loop: acc.LoopOp, role: Role) -> str | None:
        name = quoted(role.variable)
        if role.kind is Kind.CARRIED:
            return (
                f"{name} carries a value from one iteration to the next, "
                "so this loop cannot run in parallel"
            )
        is_private = role.kind in (Kind.PRIVATE, Kind.LAST) and PROVEN not in loop.attributes
        if is_private and role.is_read_later and self.options.carried == "error":
            return f"{name} is read after this parallel loop, in which each iteration has its own"
        if role.kind is Kind.UNORDERED:
            return f"the iterations of this parallel loop race to write {name}"
        return None

    def _describe(self, scope: Operation, loop: acc.LoopOp, role: Role) -> None:
        """The clauses that it adds are for `acc-emit-remarks-private` to tell."""
        name = quoted(role.variable)
        if role.kind is Kind.REDUCTION and role.operator and not role.clause:
            is_portable = PROVEN in loop.attributes or isinstance(scope, acc.KernelsOp)
            operator = spelling_of(role.operator)
            message = f"{name} is in no reduction clause, and is taken as a '{operator}' reduction"
            if self.options.warn_of_reductions and not is_portable:
                self._say("warning", role.at, message)
        elif role.kind is Kind.LAST:
            self._say(
                "remark", loop, f"{name} is private to each iteration, and keeps its last value"
            )

    def _say(self, severity: Severity, op: Operation, message: str, *notes: Diagnostic) -> None:
        diagnostic = Diagnostic(severity, position_of(op), message, notes)
        if diagnostic not in self.said:
            self.said.add(diagnostic)
            self.report.diagnostics.append(diagnostic)
