"""Gives each parallel loop that updates a reduction variable copies of its own.

OpenACC 3.3, section 2.5.15 wants a private copy for each thread. A scalar becomes a reduction of
the `scf.parallel`, with the recipe's combiner, which later passes keep in SIMD lanes or reduce by
shuffles. Any other variable gets a copy in memory for each thread, where there are several.
Afterwards a variable has one copy for the code around it, and `acc.reduction_init` is gone.

    %s = acc.reduction_init %var <add> : memref<f32> { ... }
    scf.parallel (%i) = ... { %old = memref.load %s[] ... memref.store %new, %s[] }

becomes

    %sum = scf.parallel (%i) = ... init (%zero) -> f32 { ... scf.reduce(%part : f32) { ... } }
"""

from dataclasses import dataclass

from xdsl.dialects import arith, llvm, memref, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, Region, SSAValue

from pragmacc.analysis.memory import final_uses, root_of
from pragmacc.analysis.storage import THREADS, bytes_of, dims_around, dims_of, is_thread_loop
from pragmacc.analysis.updates import updates_of
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.ir import attributes, reductions
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import (
    ancestors,
    clone_body,
    defined_in,
    enclosing,
    erase,
    find,
    inline_region,
    replace,
    substitute,
    terminator,
)
from pragmacc.ir.types import is_memref, is_number, layout_of
from pragmacc.ir.values import users
from pragmacc.passes.base import Pass
from pragmacc.passes.codegen.hoisting import sink_captures
from pragmacc.passes.codegen.regions import Launch, combiner, combiners, in_order


@dataclass(frozen=True)
class LiftReductions(Pass):
    name = "acc-lift-reductions"

    def apply(self, module: ModuleOp, report: Report) -> None:
        inits = find(module, acc.ReductionInitOp)
        for init in inits:
            _keep_on_stack(init)
        for init in reversed(inits):
            region = enclosing(init, acc.ComputeRegionOp)
            if region is not None:
                _Reduction(init, Launch(region)).lift(init.result)
            replace(init, inline_region(init.region, Builder.before(init)))


def _storage(init: acc.ReductionInitOp) -> Operation | None:
    end = terminator(init.region.blocks[-1])
    source = None if end is None or not end.operands else root_of(end.operands[0]).owner
    return source if isinstance(source, Operation) else None


def _keep_on_stack(init: acc.ReductionInitOp) -> None:
    """A copy that its recipe takes from the heap and frees again lives as long as an `alloca`,
    and then further copies need no `destroy`."""
    storage = _storage(init)
    frees = [
        u.operation for u in final_uses(init.result) if isinstance(u.operation, memref.DeallocOp)
    ]
    if isinstance(storage, memref.AllocOp) and frees:
        replace(
            storage, [Builder.before(storage).alloca(storage.memref.type, storage.dynamic_sizes)]
        )
        for free in frees:
            erase(free)


class _Reduction:
    def __init__(self, init: acc.ReductionInitOp, launch: Launch) -> None:
        self.init, self.launch = init, launch
        combines = (u for u in users(init.result) if isinstance(u, acc.ReductionCombineRegionOp))
        self.combine = next((op for op in combines if op.src_var is init.result), None)
        if (combine := self.combine) is not None:
            sink_captures(combine, lambda value: value not in combine.operands)
        self.scalar = self._scalar_type()

    def _scalar_type(self) -> Attribute | None:
        storage, type = _storage(self.init), self.init.result.type
        # The copy of a section that does not begin at zero is a view, which points outside it.
        end = terminator(self.init.region.blocks[-1])
        if isinstance(storage, llvm.AllocaOp) and end and end.operands[0] is storage.res:
            element = storage.properties["elem_type"]
        elif (
            isinstance(storage, memref.AllocaOp) and is_memref(type) and storage.memref.type == type
        ):
            element = type.element_type
        else:
            return None
        layout = layout_of(element)
        return element if is_number(element) and layout and bytes_of(storage) == layout[0] else None

    def lift(self, variable: SSAValue, owner: Operation | None = None) -> None:
        """For the outermost parallel loops that use this copy, other than the one it is for."""
        if self.combine is None and not (
            self.scalar and reductions.applies(self.init.operator, self.scalar)
        ):
            return
        loops: dict[Operation, None] = {}
        for use in final_uses(variable):
            around = [op for op in ancestors(use.operation) if not defined_in(variable, op)]
            around = [op for op in around if op is not owner]
            if loop := next(filter(self._needs_copies, reversed(around)), None):
                loops[loop] = None
        if loops and variable is self.init.result and (storage := _storage(self.init)):
            acc.set_par_dims(storage, None)
        for loop in loops:
            assert isinstance(loop, scf.ParallelOp)
            sink_captures(loop, lambda value: value is not variable and root_of(value) is variable)
            if self.scalar is not None:
                self._as_value(variable, loop, self.scalar)
            else:
                self._in_memory(variable, loop)

    def _needs_copies(self, op: Operation) -> bool:
        """A gang loop needs none, but as a value a scalar lets that loop run in SIMD too."""
        return isinstance(op, scf.ParallelOp) if self.scalar else is_thread_loop(op)

    def _fresh(self, b: Builder) -> SSAValue:
        return clone_body(self.init.region, b)[0]

    def _read(self, b: Builder, copy: SSAValue) -> Value:
        return b.load(copy, *self._origin(copy), type=self.scalar)

    def _origin(self, copy: SSAValue) -> list[int]:
        return [0] * (copy.type.get_num_dims() if is_memref(copy.type) else 0)

    def _apply(self, b: Builder, left: Value, right: Value) -> Value:
        """The combiner, on values."""
        combine = self.combine
        if combine is None or self._is_comparison(combine):
            return reductions.combine(b, self.init.operator, left, right)
        dest, src = self._fresh(b), self._fresh(b)
        b.store(left, dest, *self._origin(dest))
        b.store(right, src, *self._origin(src))
        clone_body(combine.region, b, values={combine.dest_var: dest, combine.src_var: src})
        return self._read(b, dest)

    def _is_comparison(self, combine: acc.ReductionCombineRegionOp) -> bool:
        """Whether it is `max` or `min` written as a comparison and a choice, which SIMD lacks."""
        updates = updates_of(combine.dest_var, combine) or []
        if len(updates) != 1 or [type(op) for op in updates[0].formula] != [
            arith.CmpfOp,
            arith.SelectOp,
        ]:
            return False
        test, choice = updates[0].formula
        predicate = arith.CMPF_COMPARISON_OPERATIONS[attributes.number(test, "predicate") or 0][1:2]
        if predicate not in "gl" or {*test.operands} != {*choice.operands[1:]}:
            return False
        is_max = (predicate == "g") == (test.operands[0] is choice.operands[1])
        return self.init.operator == ("max" if is_max else "min")

    def _as_value(self, variable: SSAValue, loop: scf.ParallelOp, type: Attribute) -> None:
        body, before = loop.body.block, Builder.before(loop, self.init)
        start = self._read(before, self._fresh(before))
        copy = self._fresh(Builder.at_start(body, self.init))
        substitute(loop, {variable: copy})
        self.lift(copy)
        end = body.last_op
        assert end is not None
        b = Builder.before(end, self.init)
        with combiner(b, type) as (region, left, right):
            b.insert(scf.ReduceReturnOp(self._apply(b, left, right).ssa))
        total = _add_reduction(loop, start.ssa, self._read(b, copy).ssa, region)
        assert isinstance(total.owner, Operation)
        b = Builder.after(total.owner, self.init)
        b.store(
            self._apply(b, self._read(b, variable), b(total)), variable, *self._origin(variable)
        )

    def _in_memory(self, variable: SSAValue, loop: scf.ParallelOp) -> None:
        if not self.launch.has_threads:
            # The one copy is the one thread's, so the loop's iterations cannot be its lanes.
            acc.set_par_dims(_storage(self.init) or self.init, in_order(THREADS))
            return
        assert self.combine is not None
        b, last = Builder.before(loop, self.init), loop.prev_op
        copy = self._fresh(b)
        op = loop.prev_op
        while op is not None and op is not last:
            for storage in find(op, memref.AllocaOp | llvm.AllocaOp):
                acc.set_par_dims(storage, in_order((dims_of(loop) | dims_around(loop)) & THREADS))
            op = op.prev_op
        substitute(loop, {variable: copy})
        names = {self.combine.dest_var: variable, self.combine.src_var: copy}
        Builder.after(loop).place(self.combine.clone(names))
        self.lift(copy, loop)


def _add_reduction(
    loop: scf.ParallelOp, start: SSAValue, value: SSAValue, region: Region
) -> SSAValue:
    """Replaces the loop by one with a further result."""
    end = loop.body.block.last_op
    assert end is not None
    regions = [end.detach_region(each) for each in list(combiners(loop))]
    Builder.before(end).insert(scf.ReduceOp([*end.operands, value], [*regions, region]))
    erase(end)
    body = loop.detach_region(loop.body)
    wider = scf.ParallelOp(
        loop.lowerBound, loop.upperBound, loop.step, body, [*loop.initVals, start]
    )
    wider.attributes.update(loop.attributes)
    Builder.before(loop).insert(wider)
    replace(loop, wider.results[:-1])
    return wider.results[-1]
