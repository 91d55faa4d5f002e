"""Gives a data clause to each variable that a compute construct uses and does not name.

By OpenACC 3.3, section 2.6.2:

| The variable | Its clause |
| --- | --- |
| is in a visible clause, or a view of one that is | `present`, for the same section |
| is in device memory, or in a `deviceptr` clause | `deviceptr` |
| is reduced by the construct or its combined loop | `copy` |
| is an aggregate | `copy`, or `present` under `default(present)` |
| is a scalar | `firstprivate`, or `copy` in `kernels` |
| is a pointer to something of unknown size | `present`, which only looks it up |

Several views of one array are mapped through what they are all views of, since they may overlap.
The new clauses join the construct's `async` queue.

    acc.parallel {                      %d = acc.copyin varPtr(%a : memref<8xf32>) ...
      memref.store %x, %a[%i] ...       acc.parallel dataOperands(%d : memref<8xf32>) {
    }                                     memref.store %x, %d[%i] ...
                                        }
                                        acc.copyout accPtr(%d : memref<8xf32>) to varPtr(%a ...
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xdsl.dialects import memref
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Attribute, Operation, SSAValue

from pragmacc.analysis.memory import root_of
from pragmacc.analysis.variables import quoted
from pragmacc.diagnostics import Report, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import Symbols, all_ops, captures, enclosing, find, substitute
from pragmacc.ir.types import is_pointer, is_reference
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs.binding import bind_variables
from pragmacc.passes.constructs.host_variables import (
    Clauses,
    Variable,
    bounds_of_part,
    describe,
    is_entered,
)
from pragmacc.passes.constructs.origins import (
    is_on_device,
    lineage,
    view_again,
    without_casts,
)
from pragmacc.passes.constructs.recipes import Recipes
from pragmacc.passes.constructs.storage import pointee_of
from pragmacc.passes.constructs.visibility import Visibility
from pragmacc.passes.recomputing import compute_before


@dataclass(frozen=True)
class ImplicitData(Pass):
    name = "acc-implicit-data"

    enable_implicit_reduction_copy: bool = True
    """A scalar that loops only reduce gets `copy`, also in a construct that is not combined."""
    ignore_default_none: bool = False
    """Add clauses under `default(none)` too."""
    enforce_default_none: bool = False
    """A variable in no clause under `default(none)` is an error, and not only left as it is."""

    def apply(self, module: ModuleOp, report: Report) -> None:
        visibility, recipes = Visibility(module), Recipes(Symbols(module))
        indexed: dict[Operation, Clauses] = {}
        for op in find(module, acc.ComputeConstruct):
            if enclosing(op, acc.ComputeConstruct) is None:
                bind_variables(op)
                directives = [op, *visibility.directives(op)]
                indexed |= {each: Clauses(each) for each in directives if each not in indexed}
                _Mapper(self, op, [indexed[each] for each in directives], recipes, report).run()


class _Mapper:
    """Adds the clauses of one construct."""

    def __init__(
        self,
        options: ImplicitData,
        construct: acc.ComputeConstruct,
        visible: Sequence[Clauses],
        recipes: Recipes,
        report: Report,
    ) -> None:
        self.options, self.construct, self.visible = options, construct, visible
        self.recipes, self.report = recipes, report
        self.b = Builder.before(construct)
        self.added: dict[SSAValue, acc.DataEntryOp] = {}
        self.users: defaultdict[SSAValue, list[Operation]] = defaultdict(list)
        for op in (*acc.REDUCTION.entry_ops(construct), *all_ops(construct.region)):
            for value in op.operands:
                if is_reference(value.type) and not isinstance(op, acc.PrivateOp):
                    self.users[value].append(op)
        defaults = (getattr(each.directive, "default", None) for each in visible)
        self.default = next((each.data for each in defaults if each), None)
        if self.default is acc.Default.NONE and options.ignore_default_none:
            self.default = None

    def run(self) -> None:
        reductions = acc.REDUCTION.entry_ops(self.construct)
        used = dict.fromkeys([*(each.var for each in reductions), *captures(self.construct)])
        variables = [each for each in used if each in self.users and not is_on_device(each)]
        bases = self._common_bases(variables)
        names: dict[SSAValue, SSAValue] = {}
        for variable in variables:
            if variable in bases:
                self._map(bases[variable])
            if value := self._device_value(variable):
                names[variable] = value
        substitute(self.construct, names)
        for clause in reductions:
            if clause.var in names:
                self.b.place(clause).operands[0] = names[clause.var]
        self._finish()

    def _finish(self) -> None:
        private = [each for each in self.added.values() if isinstance(each, acc.FirstprivateOp)]
        data = [each for each in self.added.values() if not isinstance(each, acc.FirstprivateOp)]
        acc.FIRSTPRIVATE.add(self.construct, *(each.acc_var for each in private))
        acc.DATA.add(self.construct, *(each.acc_var for each in data))
        # Two arguments may be one array, and only the last to give it up copies it back.
        after = Builder.after(self.construct)
        data.reverse()
        for entry in sorted(data, key=lambda each: each.clause != acc.DataClause.COPYIN):
            if entry.clause in (acc.DataClause.COPY, acc.DataClause.REDUCTION):
                exit = after.place(acc.CopyoutOp.ending(entry))
                exit.data_clause = acc.DataClauseAttr(acc.DataClause.COPY)
            elif not isinstance(entry, acc.DevicePtrOp):
                after.place(acc.DeleteOp.ending(entry))

    def _named(self, variable: SSAValue) -> tuple[Clauses, acc.DataEntryOp] | None:
        key = without_casts(variable)
        return next(((each, each.named[key]) for each in self.visible if key in each.named), None)

    def _parts(self, root: SSAValue) -> list[tuple[Clauses, acc.DataEntryOp]]:
        return [(each, clause) for each in self.visible for clause in each.by_root.get(root, ())]

    def _common_bases(self, variables: Sequence[SSAValue]) -> dict[SSAValue, SSAValue]:
        """For views that have no clause, what to map first so that they are found in it."""
        families: defaultdict[SSAValue, list[SSAValue]] = defaultdict(list)
        for variable in variables:
            families[root_of(variable)].append(variable)
        bases: dict[SSAValue, SSAValue] = {}
        for root, family in families.items():
            if self._parts(root) or self.default is acc.Default.NONE:
                continue
            chains = [lineage(each) for each in family]
            base = next(each for each in chains[0] if all(each in chain for chain in chains))
            if isinstance(base.owner, memref.ExtractStridedMetaDataOp):
                base = base.owner.source  # Its result only says where the array begins.
            if is_pointer(root.type):
                base = root if self._describe(root).is_sized else base if base in family else None
            elif base not in family and (self.default or any(map(is_entered, (base, *family)))):
                base = None
            bases |= {each: base for each in family if base and each is not base}
        return bases

    def _device_value(self, variable: SSAValue) -> SSAValue | None:
        """A view of a section is made again from the device's copy: it may reach beyond it."""
        named = self._named(variable)
        if all(isinstance(user, acc.ReductionOp) for user in self.users[variable]):
            own = self.visible[0].named.get(variable)
            if own and own.var is variable:
                return own.acc_var
        for base in () if named else lineage(variable)[1:]:
            found = self._named(base)
            clause = found[1] if found else self.added.get(base)
            if clause is None:
                continue
            is_whole = not clause.bounds and not is_pointer(base.type)
            if is_whole and not isinstance(clause, acc.FirstprivateOp):
                return self._add_like(clause, found and found[0], variable, ()).acc_var
            mapped = self._map(base)
            assert mapped is not None
            return view_again(self.b, variable, base, mapped.acc_var)
        mapped = self._map(variable)
        return mapped and mapped.acc_var

    def _map(self, value: SSAValue) -> acc.DataEntryOp | None:
        if value in self.added:
            return self.added[value]
        if found := self._named(value):
            return self._add_like(found[1], found[0], value, found[1].bounds)
        variable, parts = self._describe(value), self._parts(root_of(value))
        if variable.is_device_memory or any(isinstance(c, acc.DevicePtrOp) for _, c in parts):
            return self._add(acc.DevicePtrOp, value)
        if len(parts) == 1 and (bounds := bounds_of_part(self.b, parts[0][1], value)):
            return self._add_like(parts[0][1], parts[0][0], value, bounds)
        if variable.is_declared:
            return self._add(acc.PresentOp, value)
        return self._add_implied(value, variable) if variable.is_data else None

    def _add_implied(self, value: SSAValue, variable: Variable) -> acc.DataEntryOp | None:
        users = self.users[value]
        reductions = [user for user in users if isinstance(user, acc.ReductionOp)]
        is_only_reduced = bool(users) and len(reductions) == len(users)
        is_reduced = any(map(self._reduces_for_construct, reductions)) or (
            is_only_reduced and self.options.enable_implicit_reduction_copy
        )
        if self.default is acc.Default.NONE and not is_reduced:
            if self.options.enforce_default_none:
                self.report.error(
                    position_of(users[0] if users else self.construct),
                    f"{quoted(value)} is in no data clause, which default(none) requires",
                    note("the construct that uses it", position_of(self.construct)),
                )
            return None
        if variable.is_scalar and not is_reduced and not isinstance(self.construct, acc.KernelsOp):
            clause = self._add(acc.FirstprivateOp, value, pointee=variable.pointee)
            self.recipes.generate(clause)
            return clause
        bounds = self._section(value)
        if bounds and is_pointer(value.type) and isinstance(users[0], acc.DataEntryOp):
            variable = replace(variable, pointee=pointee_of(users[0]))
        bounds = bounds or variable.bounds(self.b)
        if not variable.is_sized and not bounds:
            return self._add(acc.PresentOp, value)
        if self.default is acc.Default.PRESENT and not variable.is_scalar and not is_reduced:
            clause = self._add(acc.PresentOp, value, bounds, variable.pointee)
            clause.attributes["acc.from_default"] = UnitAttr()
            return clause
        is_total = is_reduced and variable.is_scalar
        kind = acc.DataClause.REDUCTION if is_total else acc.DataClause.COPY
        return self._add(acc.CopyinOp, value, bounds, variable.pointee, kind)

    def _reduces_for_construct(self, clause: Operation) -> bool:
        owners = (use.operation for use in clause.results[0].uses)
        return any(
            op is self.construct or (isinstance(op, acc.LoopOp) and op.combined) for op in owners
        )

    def _describe(self, value: SSAValue) -> Variable:
        """A privatizing clause may say what a pointer points at."""
        clauses = [each for each in self.users[value] if isinstance(each, acc.DataEntryOp)]
        pointee = next(filter(None, map(pointee_of, clauses)), None)
        is_array = any(each.bounds for each in clauses)
        return describe(value, self.recipes.symbols, pointee, is_array)

    def _section(self, value: SSAValue) -> list[SSAValue]:
        """The section of the one clause through which the construct uses the variable, if so."""
        match self.users[value]:
            case [acc.PrivatizingOp() as clause]:
                bounds = [compute_before(self.construct, each) for each in clause.bounds]
                return [] if None in bounds else [each for each in bounds if each]
            case _:
                return []

    def _add_like(
        self,
        model: acc.DataEntryOp,
        scope: Clauses | None,
        value: SSAValue,
        bounds: Sequence[SSAValue],
    ) -> acc.DataEntryOp:
        pointee = model.var_type if is_pointer(value.type) else None
        name = acc.variable_name(model.acc_var)
        if isinstance(model, acc.DevicePtrOp | acc.UseDeviceOp):
            return self._add(acc.DevicePtrOp, value, bounds, pointee)
        if isinstance(model, acc.NoCreateOp):
            return self._add(acc.NoCreateOp, value, bounds, pointee)
        if scope and scope.directive is not self.construct and acc.if_condition(scope.directive):
            # With a false `if`, the data construct has mapped nothing.
            return self._add(acc.CopyinOp, value, bounds, pointee, acc.DataClause.COPY, name)
        return self._add(acc.PresentOp, value, bounds, pointee)

    def _add(
        self,
        kind: type[acc.DataEntryOp],
        value: SSAValue,
        bounds: Sequence[SSAValue] = (),
        pointee: Attribute | None = None,
        clause: acc.DataClause | None = None,
        name: str | None = None,
    ) -> acc.DataEntryOp:
        name = acc.variable_name(value) or name or ""
        op = kind(value, clause=clause, name=name, bounds=bounds, implicit=True, var_type=pointee)
        acc.ASYNC.copy(self.construct, op)
        self.added[value] = self.b.insert(op)
        return op
