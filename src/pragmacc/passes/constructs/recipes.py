"""Finds the recipe of a privatizing clause, and generates one where there is none.

recipes = Recipes(Symbols(module))
clause = b.insert(acc.ReductionOp(total, implicit=True))
recipes.generate(clause, acc.ReductionOperator.ADD)

A generated recipe for a clause with bounds takes a first index, a last index and a stride for
each, innermost dimension first, and copies or combines that section alone.
"""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Block, Operation, Region, SSAValue

from pragmacc.analysis.memory import final_uses
from pragmacc.analysis.variables import is_load, is_store, quoted
from pragmacc.diagnostics import error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir import reductions
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import Symbols
from pragmacc.ir.types import INDEX, is_memref, is_pointer
from pragmacc.passes.constructs.storage import Span, Storage, clause_storage, pointee_of

Operator = acc.ReductionOperator


class Recipes:
    """The recipes of a module. Clauses of one kind, type and operator share a generated one."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self._generated: dict[tuple[object, ...], acc.RecipeOp] = {}

    def of(self, clause: acc.DataEntryOp) -> acc.RecipeOp:
        if clause.recipe is None:
            is_reduction = isinstance(clause, acc.ReductionOp)
            return self.generate(clause, _operator_in_use(clause) if is_reduction else None)
        name = clause.recipe.root_reference.data
        recipe = self.symbols.get(name)
        if not isinstance(recipe, acc.RecipeOp):
            raise error(position_of(clause), f"there is no recipe named '{name}'")
        return recipe

    def generate(self, clause: acc.DataEntryOp, operator: str | None = None) -> acc.RecipeOp:
        """Gives `clause` the recipe for its type. A reduction needs its operator."""
        storage = require_storage(clause)
        if operator and not reductions.applies(operator, storage.element):
            raise error(
                position_of(clause),
                f"the reduction '{operator}' does not apply to {quoted(clause.var)}, "
                f"which holds {storage.element}",
            )
        key = (type(clause), operator, storage, len(clause.bounds))
        if key not in self._generated:
            name = self.symbols.fresh(_name(clause, operator))
            recipe = _Generator(clause, storage).recipe(name, operator)
            self._generated[key] = self.symbols.add(recipe, self.symbols.block.first_op)
        clause.recipe = SymbolRefAttr(self._generated[key].sym_name)
        return self._generated[key]


def require_storage(clause: acc.DataEntryOp) -> Storage:
    if storage := clause_storage(clause):
        return storage
    advice = "give it a recipe"
    if is_pointer(clause.var.type) and pointee_of(clause) is None:
        advice = "say with varType what it points at, or give it a recipe"
    elif clause.bounds:
        advice = "give bounds for each of its dimensions, or a recipe"
    message = f"cannot make a private copy of {quoted(clause.var)}: its size is not known"
    raise error(position_of(clause), message, note(advice))


@contextmanager
def each_element(b: Builder, section: Sequence[Span]) -> Generator[list[Value]]:
    with b.loops([span.count for span in section]) as offsets:
        yield [span.first + offset for span, offset in zip(section, offsets, strict=True)]


def _name(clause: acc.DataEntryOp, operator: str | None) -> str:
    """As MLIR names them: `firstprivatization_memref_Uxf32_` for a `memref<?xf32>`."""
    kind = "privatization" if isinstance(clause, acc.PrivateOp) else "firstprivatization"
    kind = f"reduction_{operator}" if operator else kind
    type = clause.var.type if is_memref(clause.var.type) else f"ptr_{pointee_of(clause)}"
    spelling = re.sub(r"\W", "_", re.sub("[! ]", "", str(type)).replace("?", "U"))
    return f"{kind}{'_section' * bool(clause.bounds)}_{spelling}"


_Body = Callable[[Builder, Sequence[SSAValue], Sequence[Span]], Operation]


@dataclass(frozen=True)
class _Generator:
    clause: acc.DataEntryOp
    storage: Storage

    def recipe(self, name: str, operator: str | None) -> acc.RecipeOp:
        storage, type = self.storage, self.clause.var.type

        def init(b: Builder, variables: Sequence[SSAValue], section: Sequence[Span]) -> Operation:
            private = storage.allocate(b, variables[0], section).ssa
            if operator:
                identity = reductions.identity(b, operator, storage.element)
                with each_element(b, storage.section(b, private, section)) as index:
                    storage.store(b, identity, private, index)
            return acc.YieldOp(private)

        def copy(b: Builder, variables: Sequence[SSAValue], section: Sequence[Span]) -> Operation:
            source, target = variables
            if is_memref(type) and not section:
                b.insert(memref.CopyOp(source, target))
            else:
                with each_element(b, storage.section(b, source, section)) as index:
                    storage.store(b, storage.load(b, source, index), target, index)
            return acc.TerminatorOp()

        def join(b: Builder, variables: Sequence[SSAValue], section: Sequence[Span]) -> Operation:
            assert operator is not None
            with each_element(b, storage.section(b, variables[0], section)) as index:
                parts = [storage.load(b, variable, index) for variable in variables]
                storage.store(b, reductions.combine(b, operator, *parts), variables[0], index)
            return acc.YieldOp(variables[0])

        first = self._region(1, init)
        if operator:
            named = next((each for each in Operator if each == operator), Operator.NONE)
            recipe = acc.ReductionRecipeOp(name, type, named, first, self._region(2, join))
        elif isinstance(self.clause, acc.FirstprivateOp):
            recipe = acc.FirstprivateRecipeOp(name, type, first, self._region(2, copy))
        else:
            recipe = acc.PrivateRecipeOp(name, type, first)
        recipe.location = self.clause.location
        return recipe

    def _region(self, variables: int, body: _Body) -> Region:
        bounds = 3 * len(self.clause.bounds)
        block = Block(arg_types=[self.clause.var.type] * variables + [INDEX] * bounds)
        b = Builder.at_end(block, self.clause)
        numbers = [b(each) for each in block.args[variables:]]
        section = [Span(*numbers[start : start + 2]) for start in reversed(range(0, bounds, 3))]
        b.insert(body(b, block.args[:variables], section))
        return Region(block)


_UPDATES = {
    Operator.ADD: ("arith.addi", "arith.addf", "complex.add", "arith.subi", "arith.subf"),
    Operator.MUL: ("arith.muli", "arith.mulf", "complex.mul"),
    Operator.MAX: ("arith.maxsi", "arith.maxnumf"),
    Operator.MIN: ("arith.minsi", "arith.minnumf"),
    Operator.IAND: ("arith.andi",),
    Operator.IOR: ("arith.ori",),
    Operator.XOR: ("arith.xori",),
}


def _operator_in_use(clause: acc.DataEntryOp) -> Operator:
    """Only a recipe names an operator. Without one, it is that of every `x = x op y`."""
    variable = clause.acc_var
    found: set[Operator | None] = set()
    for use in final_uses(variable):
        op = use.operation
        if is_store(op):
            found.add(_operator_of(op.operands[0], op.operands[1]))
        elif isinstance(op, acc.ReductionOp):
            found.add(_operator_in_use(op))
    if len(found) == 1 and (operator := found.pop()):
        return operator
    message = f"cannot tell the operator of the reduction on {quoted(variable)}"
    raise error(position_of(clause), message, note("give it a recipe"))


def _operator_of(stored: SSAValue, variable: SSAValue) -> Operator | None:
    update = stored.owner
    if not isinstance(update, Operation):
        return None
    sides = (side.owner for side in update.operands[: 1 if ".sub" in update.name else 2])
    loads = (side for side in sides if isinstance(side, Operation) and is_load(side))
    if not any(load.operands[0] is variable for load in loads):
        return None
    return next((operator for operator, names in _UPDATES.items() if update.name in names), None)
