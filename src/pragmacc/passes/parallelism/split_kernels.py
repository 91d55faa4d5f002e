"""Turns each `kernels` construct into `parallel` and `serial` constructs (OpenACC 3.3, 2.5.3).

Gangs cannot wait for each other, so each parallel loop nest needs a launch of its own, and the
code between nests runs in one thread. The pieces stand in a `data` construct that has the clauses,
use its queue and widths, and carry `acc.origin = "acc.kernels"`. A value that crosses pieces is
computed again if it is pure, and otherwise goes through a variable on the device; an asynchronous
construct that needs such variables is waited for, since they live in the caller's frame.

A sequential loop or a branch around nests stays on the host if host values steer it. If not, its
piece is one gang, whose loops have workers and lanes only. The pass expects loops to be proven
and data values legalized.

    acc.kernels dataOperands(%a) {         acc.data dataOperands(%a) {
      scf.for %step = ... {                  scf.for %step = ... {
        acc.loop independent ...      =>       acc.parallel { acc.loop ... }
        memref.store ...                       acc.serial { memref.store ... }
"""

from dataclasses import dataclass
from typing import ClassVar

from xdsl.dialects import llvm, memref
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.traits import IsolatedFromAbove

from pragmacc.analysis.levels import ORIGIN, is_parallel
from pragmacc.analysis.variables import name_of, private_copies
from pragmacc.diagnostics import Report
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import ancestors, erase, find, move_body, move_region, substitute
from pragmacc.ir.types import memref_of
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass
from pragmacc.passes.parallelism.clauses import has_self_clause, prepare_loops
from pragmacc.passes.parallelism.in_order import give_one_gang, put_in_order
from pragmacc.passes.parallelism.pieces import Piece, Plan

_Launch = acc.ParallelOp | acc.SerialOp


@dataclass(frozen=True)
class SplitKernels(Pass):
    name: ClassVar[str] = "acc-split-kernels"

    def apply(self, module: ModuleOp, report: Report) -> None:
        if constructs := find(module, acc.KernelsOp):
            prepare_loops(module, report)
        for construct in constructs:
            _spell_out_modes(construct)
            plan = Plan(construct) if len(construct.region.blocks) == 1 else None
            if plan is None or not any(piece.is_nest for piece in plan.pieces):
                _replace_whole(construct, report, is_nest=False)
            elif len(plan.pieces) == 1 and not (plan.has_host_control or plan.allocations):
                _replace_whole(construct, report, is_nest=True)
            elif not plan.is_feasible or private_copies(construct) or _may_run_on_host(construct):
                _replace_whole(construct, report, is_nest=False)
            else:
                _Splitter(plan, report).run()


def _may_run_on_host(construct: acc.KernelsOp) -> bool:
    return construct.if_cond is not None or has_self_clause(construct)


def _spell_out_modes(construct: acc.KernelsOp) -> None:
    """Under `parallel`, a loop that names no mode would count as independent."""
    for loop in find(construct, acc.LoopOp):
        loop.combined = None
        if loop.mode() is acc.LoopMode.AUTO:
            put_in_order(loop)


def _launch(b: Builder, model: acc.KernelsOp, piece: Piece, report: Report) -> _Launch:
    """An empty construct for the piece."""
    loops = [loop for op in piece.ops for loop in find(op, acc.LoopOp) if is_parallel(loop)]
    launch = b.insert(acc.ParallelOp() if loops else acc.SerialOp())
    launch.attributes.update(model.attributes, **{ORIGIN: StringAttr(model.name)})
    acc.ASYNC.copy(model, launch)
    if isinstance(launch, acc.ParallelOp):
        for clause in (acc.NUM_GANGS, acc.NUM_WORKERS, acc.VECTOR_LENGTH):
            clause.copy(model, launch)
        if not piece.is_nest:
            give_one_gang(launch)
            for loop in loops:
                acc.GANG.remove(loop)
            message = "this loop runs in one gang, since it cannot have a launch of its own"
            report.remark(position_of(loops[0]), message)
    return launch


def _replace_whole(construct: acc.KernelsOp, report: Report, *, is_nest: bool) -> None:
    launch = _launch(Builder.before(construct), construct, Piece([construct], is_nest), report)
    for clause in (acc.DATA, acc.PRIVATE, acc.FIRSTPRIVATE, acc.REDUCTION):
        clause.set(launch, clause.get(construct))
    acc.WAIT.copy(construct, launch)
    acc.set_if_condition(launch, construct.if_cond)
    acc.set_self_condition(launch, construct.self_cond)
    launch.self_attr, launch.default = construct.self_attr, construct.default
    move_region(construct.region, Builder.at_start(launch.region.block, construct))
    erase(construct)


class _Splitter:
    def __init__(self, plan: Plan, report: Report) -> None:
        self.plan = plan
        self.report = report
        self.construct = plan.construct
        self.b = Builder.before(self.construct)
        self.temporaries: list[acc.CreateOp] = []

    def run(self) -> None:
        construct = self.construct
        for op in self.plan.allocations:
            self._share(op)
        homes = {value: self._home_for(value) for value in self.plan.handed_over}
        for piece in self.plan.pieces:
            self._outline(piece, homes)
        for op in reversed(self.plan.repeated):
            erase(op)
        self._enclose()
        erase(construct)

    def _share(self, allocation: Operation) -> None:
        variable = allocation.results[0]
        uses = list(variable.uses)
        allocation.operands = [
            self.plan.outside[each].ssa if integer_of(each) is None else each
            for each in allocation.operands
        ]
        on_device = self._create(allocation)
        for use in uses:
            use.operation.operands[use.index] = on_device

    def _home_for(self, value: SSAValue) -> SSAValue:
        allocation = self.b.alloca(memref_of(value.type)).ssa.owner
        assert isinstance(allocation, memref.AllocaOp)
        return self._create(allocation)

    def _create(self, allocation: Operation) -> SSAValue:
        """One of a fixed size goes to the start of the function, outside any loop of the host."""
        b, sizes = self.b, [integer_of(each) for each in allocation.operands]
        if None not in sizes:
            frame = next(op for op in ancestors(self.construct) if op.has_trait(IsolatedFromAbove))
            b = Builder.at_start(frame.regions[0].blocks[0], allocation)
        allocation.operands = b.ssa(
            each if size is None else b(size, each.type)
            for each, size in zip(allocation.operands, sizes, strict=True)
        )
        variable = b.place(allocation).results[0]
        entry = acc.CreateOp(variable, name=name_of(variable), implicit=True)
        if isinstance(allocation, llvm.AllocaOp):
            count = (
                None if sizes == [1] else self.b.insert(acc.DataBoundsOp(extent=allocation.size))
            )
            entry.properties["varType"] = allocation.elem_type
            set_operands(entry, "bounds", count.results if count else ())
        acc.ASYNC.copy(self.construct, entry)
        self.temporaries.append(self.b.insert(entry))
        return entry.acc_var

    def _outline(self, piece: Piece, homes: dict[SSAValue, SSAValue]) -> None:
        last = piece.ops[-1]
        launch = _launch(Builder.after(last), self.construct, piece, self.report)
        b = Builder.at_start(launch.region.block, last)
        known: dict[SSAValue, SSAValue] = {}
        for op in piece.ops:
            values, repeated = self.plan.inputs(op, known)
            known.update((value, b.load(homes[value]).ssa) for value in values)
            for each in repeated:
                b.place(each.clone(known))
            b.place(op)
            known.update((result, result) for result in op.results)
            for result in op.results:
                if result in homes:
                    b.store(result, homes[result])
        substitute(launch, known)

    def _enclose(self) -> None:
        construct, b = self.construct, self.b
        queue, wait = acc.ASYNC.get(construct), acc.WAIT.get(construct)
        mapped = [*construct.data_clause_operands, *(each.acc_var for each in self.temporaries)]
        if mapped:
            data = b.insert(acc.DataOp(data=mapped, async_=queue, wait=wait))
            move_body(construct.region.block, Builder.at_start(data.region.block, construct))
        else:
            if wait:
                b.insert(acc.WaitOp(wait=wait, async_=queue))
            move_body(construct.region.block, b)
        for entry in self.temporaries:
            b.place(acc.DeleteOp.ending(entry))
        if queue and self.temporaries:
            b.insert(acc.WaitOp(wait=acc.Wait((queue.queue,) if queue.queue else ())))
