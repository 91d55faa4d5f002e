"""Inlines the recipes of one construct's `private`, `firstprivate` and `reduction` clauses."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects import memref
from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue

from pragmacc.analysis.variables import private_copies, quoted
from pragmacc.diagnostics import Rejected, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.editing import (
    all_ops,
    defined_in,
    enclosing,
    erase,
    find,
    move_region,
    replace,
)
from pragmacc.ir.types import INDEX, as_memref, is_integer, is_memref
from pragmacc.ir.values import defining_op, integer_of, users
from pragmacc.passes.constructs.binding import PRIVATIZING
from pragmacc.passes.constructs.launch import gang_dimensions
from pragmacc.passes.constructs.origins import is_on_device
from pragmacc.passes.constructs.recipes import Recipes, each_element, require_storage
from pragmacc.passes.constructs.storage import Span, span_of
from pragmacc.passes.recomputing import compute_before


def materialize(op: Operation, recipes: Recipes, *, in_place: bool = False) -> None:
    """Expects the clauses bound, and those of the loops inside gone.

    `in_place` is for code that one thread runs where it stands: nothing is mapped, and a
    reduction's regions are plain code.
    """
    clauses = private_copies(op)
    acc.CACHE.clear(op)
    if not clauses:
        return
    region = op.regions[0]
    if region.first_block is None:
        region.add_block(Block())
    if region.blocks[0].last_op is None:
        end = op.TERMINATOR() if isinstance(op, acc.ComputeConstruct) else acc.YieldOp()
        Builder.at_end(region.blocks[0], op).insert(end)
    start = Builder.at_start(region.blocks[0], op)
    copies = [_Copy(op, clause, recipes.of(clause), in_place) for clause in clauses]
    around_loop = isinstance(op, acc.LoopOp)
    privates = [
        copy.begin(Builder.before(op) if around_loop and copy.is_reduction else start)
        for copy in copies
    ]
    ends = _exits(region, op)
    after = [Builder.after(op)]
    for kind in PRIVATIZING:
        kind.clear(op)
    for copy, private in reversed(list(zip(copies, privates, strict=True))):
        for b in after if around_loop and copy.is_reduction else ends:
            copy.end(b, private)
        for use in list(copy.clause.acc_var.uses):
            if region.is_ancestor(use.operation):
                use.operation.operands[use.index] = private
    for clause in dict.fromkeys(clauses):
        if clause.acc_var.first_use is None:
            discard(clause)


def discard(clause: acc.DataEntryOp) -> None:
    """Removes a clause, and bounds that only it had. What used it gets its variable."""
    bounds = dict.fromkeys(map(defining_op, clause.bounds))
    replace(clause, [clause.var])
    for op in bounds:
        if isinstance(op, acc.DataBoundsOp) and op.result.first_use is None:
            erase(op)


def _exits(region: Region, origin: Operation) -> list[Builder]:
    return [
        Builder.before(end, origin)
        for block in region.blocks
        if (end := block.last_op) and not end.successors
    ]


@dataclass
class _Copy:
    """One clause of `owner`."""

    owner: Operation
    clause: acc.DataEntryOp
    recipe: acc.RecipeOp
    in_place: bool

    def __post_init__(self) -> None:
        self.is_reduction = isinstance(self.recipe, acc.ReductionRecipeOp)
        self.by_value = not acc.is_pointer_like(self.recipe.type)
        """The recipe is for one element, and its regions take and give values."""
        expected = self.clause.var.type
        if self.by_value and self.is_reduction:
            expected = require_storage(self.clause).element
        if self.recipe.type != expected or self.clause.acc_var.type != self.clause.var.type:
            raise self._unfit(f"it is for {self.recipe.type}, and not for {expected}")
        self.construct = None
        if not self.in_place:
            is_construct = isinstance(self.owner, acc.ComputeConstruct)
            self.construct = (
                self.owner if is_construct else enclosing(self.owner, acc.ComputeConstruct)
            )
        self.original = self._original()

    def _unfit(self, reason: str) -> Rejected:
        return error(
            position_of(self.clause),
            f"the recipe for {quoted(self.clause.acc_var)} does not fit: {reason}",
            note("the recipe", position_of(self.recipe)),
        )

    def _original(self) -> SSAValue:
        """The variable as the recipe's code sees it. A value that it reads must be mapped."""
        clause, construct = self.clause, self.construct
        if construct is None or self.is_reduction or defined_in(clause.var, construct):
            return clause.var
        if is_on_device(clause.var):
            return clause.var
        readers = users(self.recipe.init_region.blocks[0].args[0])
        if isinstance(clause, acc.PrivateOp) and all(map(_asks_extent, readers)):
            return clause.var
        bounds = [compute_before(construct, each) for each in clause.bounds]
        mapped = acc.FirstprivateMapInitialOp(
            clause.var,
            name=clause.var_name.data if clause.var_name else None,
            bounds=[] if None in bounds else [each for each in bounds if each],
            implicit=bool(clause.implicit),
            var_type=clause.var_type,
        )
        acc.ASYNC.copy(construct, mapped)
        is_inside = construct.is_ancestor(clause)
        return Builder.before(construct if is_inside else clause, clause).insert(mapped).acc_var

    def begin(self, b: Builder) -> SSAValue:
        """Makes and fills the private copy."""
        b.location = self.clause.location
        if isinstance(self.recipe, acc.ReductionRecipeOp) and not self.in_place:
            init = b.insert(acc.ReductionInitOp(self.original, self.recipe.operator))
            with b.inside(init.region.block):
                b.insert(acc.YieldOp(self._initialize(b)))
            self._set_level(init)
            private = init.result
        else:
            private = self._initialize(b)
        if isinstance(self.recipe, acc.FirstprivateRecipeOp):
            self._inline(b, self.recipe.copy_region, self.original, private)
        if private is not self.original and (op := defining_op(private)):
            acc.set_variable_name(op, acc.variable_name(self.clause.acc_var))
        return private

    def end(self, b: Builder, private: SSAValue) -> None:
        b.location = self.clause.location
        if self.is_reduction and self.in_place:
            self._combine(b, private)
        elif self.is_reduction:
            combine = b.insert(acc.ReductionCombineRegionOp(src=private, dest=self.original))
            with b.inside(combine.region.block, combine.region.block.last_op):
                self._combine(b, private)
            self._set_level(combine)
        destroy = self.recipe.destroy_region
        if destroy.first_block is not None and not self.by_value:
            takes_both = len(destroy.first_block.args) > 1
            self._inline(b, destroy, *[self.original] * takes_both, private)

    def _set_level(self, op: Operation) -> None:
        if isinstance(self.owner, acc.ComputeConstruct):
            acc.set_par_dims(op, gang_dimensions(self.owner))

    def _initialize(self, b: Builder) -> SSAValue:
        if not self.by_value:
            return self._yielded(self._inline(b, self.recipe.init_region, self.original), "init")
        storage, section = require_storage(self.clause), self._section(b)
        private = storage.allocate(b, self.original, section).ssa
        is_read = self.recipe.init_region.blocks[0].args[0].first_use is not None
        with each_element(b, section) as index:
            start = storage.load(b, self.original, index) if is_read else 0
            value = self._yielded(self._inline(b, self.recipe.init_region, start), "init")
            storage.store(b, b(value), private, index)
        return private

    def _combine(self, b: Builder, private: SSAValue) -> None:
        assert isinstance(self.recipe, acc.ReductionRecipeOp)
        combiner, shared = self.recipe.combiner_region, self.original
        if self.by_value:
            storage = require_storage(self.clause)
            with each_element(b, self._section(b)) as index:
                parts = [storage.load(b, each, index) for each in (shared, private)]
                total = self._yielded(self._inline(b, combiner, *parts), "combiner")
                storage.store(b, b(total), shared, index)
            return
        results = self._inline(b, combiner, shared, private)
        if results and _yields_another(combiner):
            storage, total = require_storage(self.clause), self._yielded(results, "combiner")
            with each_element(b, self._section(b)) as index:
                storage.store(b, storage.load(b, total, index), shared, index)

    def _yielded(self, values: Sequence[SSAValue], region: str) -> SSAValue:
        if [each.type for each in values] != [self.recipe.type]:
            raise self._unfit(f"its {region} region must yield one {self.recipe.type}")
        return values[0]

    def _section(self, b: Builder) -> list[Span]:
        given = [span_of(b, each) for each in reversed(self.clause.bounds)]
        return require_storage(self.clause).section(b, self.original, given)

    def _inline(self, b: Builder, region: Region, *variables: Operand) -> list[SSAValue]:
        copy = region.clone()
        for op in all_ops(copy):
            op.location = self.clause.location
        arguments = copy.blocks[0].args
        values = [*variables, *self._bounds(b, arguments[len(variables) :])]
        for argument, variable in zip(arguments, variables, strict=False):
            if variable is self.original:
                self._ask_extents_early(argument)
        for op in find(copy, memref.CopyOp):
            if not as_memref(op.source.type).get_num_dims():
                scalar = Builder.before(op)
                scalar.store(scalar.load(op.source), op.destination)
                erase(op)
        results = move_region(copy, b, values)
        copy.drop_all_references()
        return results

    def _ask_extents_early(self, argument: SSAValue) -> None:
        """So that private storage has its size before the launch, and needs no host memref."""
        if self.construct is None or defined_in(self.original, self.construct):
            return
        host = Builder.before(self.construct, self.clause)
        for op in filter(_asks_extent, users(argument)):
            axis = host(integer_of(op.operands[1]) or 0)
            replace(op, [host.emit(memref.DimOp(self.original, axis.ssa))])

    def _bounds(self, b: Builder, arguments: Sequence[BlockArgument]) -> list[Operand]:
        """Each dimension is one `!acc.data_bounds_ty`, or a first index, last index and stride.

        The former are answered here, and stop being arguments.
        """
        if not arguments:
            return []
        spans = [span_of(b, each) for each in self.clause.bounds] or self._section(b)[::-1]
        given = [each.owner for each in self.clause.bounds] or [None] * len(spans)
        strides = [_stride(b, each) for each in given]
        if all(is_integer(each.type) for each in arguments) and len(arguments) == 3 * len(spans):
            numbers = (
                n for s, step in zip(spans, strides, strict=True) for n in (s.first, s.last, step)
            )
            return [b.cast(n, each.type) for n, each in zip(numbers, arguments, strict=True)]
        if [each.type for each in arguments] != [acc.DataBoundsType()] * len(spans):
            raise self._unfit(f"its arguments are not the bounds of {len(spans)} dimension(s)")
        for argument, span, stride in zip(arguments, spans, strides, strict=True):
            for op in users(argument):
                if not isinstance(op, acc.BoundsAccessorOp):
                    raise self._unfit("it may only pass its bounds to the acc.get_* ops")
                answers = {
                    acc.GetLowerboundOp.name: span.first,
                    acc.GetUpperboundOp.name: span.last,
                    acc.GetStrideOp.name: stride,
                }
                replace(op, [answers.get(op.name) or span.count])
            argument.block.erase_arg(argument)
        return []


def _stride(b: Builder, bounds: object) -> Value:
    return b.cast((isinstance(bounds, acc.DataBoundsOp) and bounds.stride) or 1, INDEX)


def _asks_extent(op: Operation) -> bool:
    if not isinstance(op, memref.DimOp):
        return False
    return is_memref(op.source.type) and integer_of(op.index) is not None


def _yields_another(combiner: Region) -> bool:
    """Whether the result is not, or not always, in the first argument."""
    first = combiner.blocks[0].args[0]
    ends = (block.last_op for block in combiner.blocks)
    return any(isinstance(end, acc.YieldOp) and first not in end.operands for end in ends)
