"""Splits each compute construct into its data environment and its kernel, and lowers the loops.

`acc.kernel_environment` takes the data operands, `async` and `wait`. The `acc.compute_region`
inside takes the body, with its own copy of each constant, and an `acc.par_width` for each width
that a clause gives. A `serial` construct, or one whose widths are all 1, is `sequential`.

| The loop | Becomes |
| --- | --- |
| independent | one `scf.parallel`, with its levels as `acc.par_dims` |
| `seq`, or in a serial construct or routine | one `scf.parallel` that is `sequential` |
| `auto` | one `scf.for` |
| outside any construct and device routine | a nest of `scf.for` |
| unstructured | an `scf.execute_region` |

Device types, `collapse` and recipes that are still there are dealt with first, as their own passes
would. An `if`, `self` or `tile` clause is an error. Data values should be legalized.

    acc.parallel num_gangs({%n : index}) {    acc.kernel_environment {
      acc.loop gang control(%i ...) {...}       %w = acc.par_width %n {par_dim = <block_x>}
    }                                           acc.compute_region launch(%gangs = %w) ... {
                                                  scf.parallel (%i) ... {acc.par_dims = [block_x]}
"""

from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.levels import ORIGIN, has_one_gang
from pragmacc.diagnostics import Report, error, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import ancestors, captures, erase, find, move_region, substitute
from pragmacc.ir.types import INDEX
from pragmacc.ir.values import defining_op
from pragmacc.passes.base import Pass
from pragmacc.passes.constructs import launch, scf_loops
from pragmacc.passes.constructs.collapse_loops import CollapseLoops
from pragmacc.passes.constructs.recipe_materialization import RecipeMaterialization
from pragmacc.passes.constructs.select_device_type import SelectDeviceType
from pragmacc.passes.general.constants import is_constant

_SEQUENTIAL = acc.ParDim.SEQUENTIAL
_HOST_DIRECTIVES = (
    acc.ComputeConstruct
    | acc.DataClauseOp
    | acc.DataOp
    | acc.HostDataOp
    | acc.KernelEnvironmentOp
    | acc.WaitOp
)


@dataclass(frozen=True)
class ComputeLowering(Pass):
    name = "acc-compute-lowering"

    device_type: str = "none"
    """Whose `device_type` clauses apply: `host`, `multicore`, `nvidia` or `radeon`."""
    open_widths: bool = False
    """Also launch each other dimension that a loop uses, with a width for the device to choose.

    Without this, such a dimension has width 1.
    """

    def apply(self, module: ModuleOp, report: Report) -> None:
        SelectDeviceType(self.device_type).apply(module, report)
        CollapseLoops().apply(module, report)
        if find(module, acc.PrivatizingOp | acc.CacheOp):
            RecipeMaterialization().apply(module, report)
        for construct in find(module, acc.ComputeConstruct):
            _lower_construct(construct, self.open_widths, report)
        for loop in reversed(find(module, acc.LoopOp)):
            _lower_loop(loop, _context_of(loop), report)


@dataclass(frozen=True)
class _Context:
    """What runs a loop."""

    on_device: bool = True
    is_serial: bool = False
    has_gangs: bool = True


def _context_of(loop: acc.LoopOp) -> _Context:
    for op in ancestors(loop):
        if isinstance(op, acc.ComputeRegionOp):
            return _Context(is_serial=list(op.widths) == [_SEQUENTIAL])
        routine = op.attributes.get(acc.SpecializedRoutineAttr.name)
        if isinstance(routine, acc.SpecializedRoutineAttr):
            return _Context(is_serial=routine.level.data is acc.ParLevel.SEQ)
    return _Context(on_device=False, has_gangs=False)


def _left_over(op: Operation, clause: str, lowering: str) -> Exception:
    message = f"the '{clause}' clause must be lowered before its construct"
    return error(position_of(op), message, note(f"run {lowering} first"))


def _lower_construct(construct: acc.ComputeConstruct, open_widths: bool, report: Report) -> None:
    if construct.if_cond or construct.self_cond or construct.self_attr:
        raise _left_over(construct, "if" if construct.if_cond else "self", "acc-if-clause-lowering")
    for op in find(construct.region, _HOST_DIRECTIVES):
        raise error(
            position_of(op),
            f"'{op.name}' cannot stand inside a compute construct",
            note("acc-specialize-for-device removes such directives"),
        )
    is_serial = launch.is_serial(construct)
    widths = {} if is_serial else launch.given_widths(construct, report)
    loops = find(construct, acc.LoopOp)
    counted_gangs = any(acc.GANG.get(loop) and not loop.is_container for loop in loops)
    has_gangs = not has_one_gang(construct) and (counted_gangs or acc.ParDim.BLOCK_X in widths)
    for loop in reversed(loops):
        _lower_loop(loop, _Context(is_serial=is_serial, has_gangs=has_gangs), report)

    b = Builder.before(construct)
    sizes = {dim: b.cast(widths[dim], INDEX).ssa for dim in launch.in_launch_order(widths)}
    loops = find(construct, scf.ParallelOp) if open_widths else []
    used = [dim for loop in loops for dim in acc.par_dims(loop) or ()]
    dims = [_SEQUENTIAL] if is_serial else launch.in_launch_order([*sizes, *used])
    environment = b.insert(
        acc.KernelEnvironmentOp(
            data=construct.data_clause_operands,
            async_=acc.ASYNC.get(construct),
            wait=acc.WAIT.get(construct),
        )
    )
    environment.attributes.update(construct.attributes)
    with b.inside(environment.region.block):
        _outline(b, construct, [b.insert(acc.ParWidthOp(d, sizes.get(d))).output for d in dims])


def _outline(b: Builder, construct: acc.ComputeConstruct, widths: list[SSAValue]) -> None:
    used = captures(construct)
    constants = {each: op for each in used if (op := defining_op(each)) and is_constant(op)}
    ins = [each for each in used if each not in constants]
    origin = construct.attributes.get(ORIGIN)
    name = origin.data if isinstance(origin, StringAttr) else construct.name
    kernel = b.insert(acc.ComputeRegionOp(widths, ins, origin=name))
    names: dict[SSAValue, SSAValue] = dict(zip(ins, kernel.input_arguments, strict=True))
    for value in ins:
        names[value].name_hint = value.name_hint
    with b.inside(kernel.body, kernel.body.last_op):
        names |= {value: b.place(op.clone()).results[0] for value, op in constants.items()}
        substitute(construct, names)
        move_region(construct.region, b)
    erase(construct)
    for value, op in constants.items():
        if value.first_use is None:
            erase(op)


def _lower_loop(loop: acc.LoopOp, context: _Context, report: Report) -> None:
    if acc.TILE.get(loop):
        raise _left_over(loop, "tile", "acc-loop-tiling")
    in_order = context.is_serial or loop.mode() is acc.LoopMode.SEQ
    if (gang := acc.GANG.get(loop)) and gang.static and context.on_device and not in_order:
        report.remark(position_of(loop), "the chunk size in 'gang(static:)' is the device's choice")
    if loop.is_container:
        if context.on_device and not in_order:
            _report_uncounted(loop, context, report)
        scf_loops.to_plain_code(loop)
    elif not context.on_device:
        scf_loops.to_nest(loop)
    elif in_order:
        scf_loops.to_parallel(loop, [_SEQUENTIAL])
    elif loop.mode() is acc.LoopMode.AUTO:
        scf_loops.to_flat_loop(loop, launch.loop_dimensions(loop))
    else:
        scf_loops.to_parallel(loop, launch.loop_dimensions(loop))


def _report_uncounted(loop: acc.LoopOp, context: _Context, report: Report) -> None:
    """Iterations that cannot be counted cannot be shared out, and each gang would run them all."""
    position, problem = position_of(loop), "the iterations of this loop cannot be counted"
    if acc.GANG.get(loop) and context.has_gangs:
        report.error(position, f"{problem}, so gangs cannot share them")
    elif loop.levels():
        report.warning(position, f"{problem}, so it runs in order")
