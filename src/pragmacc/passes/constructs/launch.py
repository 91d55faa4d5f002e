"""The shape of a compute construct's launch: which dimensions it has, and how wide they are."""

from collections.abc import Iterable, Iterator

from xdsl.ir import Operation, SSAValue

from pragmacc.diagnostics import Report, error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.ir.editing import find
from pragmacc.ir.values import integer_of
from pragmacc.passes.recomputing import compute_before

Dim = acc.ParDim
_GANGS = (Dim.BLOCK_X, Dim.BLOCK_Y, Dim.BLOCK_Z)
LAUNCH_ORDER = (*_GANGS, Dim.THREAD_Z, Dim.THREAD_Y, Dim.THREAD_X)


def in_launch_order(dims: Iterable[Dim]) -> list[Dim]:
    wanted = set(dims)
    return [dim for dim in LAUNCH_ORDER if dim in wanted]


def construct_widths(construct: Operation) -> dict[Dim, SSAValue]:
    """What `num_gangs`, `num_workers` and `vector_length` say."""
    widths: dict[Dim, SSAValue | None] = dict(
        zip(_GANGS, acc.NUM_GANGS.get(construct) or (), strict=False)
    )
    widths[Dim.THREAD_Y] = acc.NUM_WORKERS.get(construct)
    widths[Dim.THREAD_X] = acc.VECTOR_LENGTH.get(construct)
    return {dim: width for dim, width in widths.items() if width is not None}


def is_serial(construct: Operation) -> bool:
    """Whether it is one gang of one worker of one lane."""
    widths = construct_widths(construct)
    is_complete = {Dim.BLOCK_X, Dim.THREAD_Y, Dim.THREAD_X} <= widths.keys()
    is_unit = is_complete and all(integer_of(each) == 1 for each in widths.values())
    return is_unit or isinstance(construct, acc.SerialOp)


def loop_dimensions(loop: acc.LoopOp) -> list[Dim]:
    if (gang := acc.GANG.get(loop)) and acc.gang_dimension(gang) is None:
        raise error(position_of(loop), "the dim of a gang clause must be the constant 1, 2 or 3")
    return [level.par_dim for level in loop.levels()]


def gang_dimensions(construct: acc.ComputeConstruct) -> list[Dim]:
    """The dimensions in which its gangs may differ, outermost first."""
    if is_serial(construct):
        return [Dim.SEQUENTIAL]
    used = {dim for loop in find(construct, acc.LoopOp) for dim in loop_dimensions(loop)}
    used |= {Dim.BLOCK_X, *construct_widths(construct)}
    return [dim for dim in reversed(_GANGS) if dim in used]


def given_widths(construct: acc.ComputeConstruct, report: Report) -> dict[Dim, SSAValue]:
    """The construct's own, and for other dimensions the first that one of its loops asks for."""
    widths = construct_widths(construct)
    for loop in find(construct, acc.LoopOp):
        for clause, dim, size in _loop_widths(loop):
            if dim not in widths and (early := compute_before(construct, size)):
                widths[dim] = early
            elif dim not in widths:
                reason = "it is not known before the launch"
                report.remark(position_of(loop), f"the size in '{clause}' is not used: {reason}")
            elif not _same(size, widths[dim]):
                reason = "the launch has another already"
                report.remark(position_of(loop), f"the size in '{clause}' is not used: {reason}")
    for width in widths.values():
        if (number := integer_of(width)) is not None and number < 1:
            message = f"a launch cannot have {number} gangs, workers or vector lanes"
            raise error(position_of(construct), message)
    return widths


def _loop_widths(loop: acc.LoopOp) -> Iterator[tuple[str, Dim, SSAValue]]:
    dims = loop_dimensions(loop)
    if dims and (gang := acc.GANG.get(loop)) and gang.num:
        yield "gang", dims[0], gang.num
    for clause, dim in ((acc.WORKER, Dim.THREAD_Y), (acc.VECTOR, Dim.THREAD_X)):
        if dims and (level := clause.get(loop)) and level.size:
            yield clause.keyword, dim, level.size


def _same(first: SSAValue, second: SSAValue) -> bool:
    return first is second or None is not integer_of(first) == integer_of(second)
