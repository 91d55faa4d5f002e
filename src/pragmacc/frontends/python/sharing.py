"""Arrays that a function is passed, and that may share memory."""

from collections.abc import Sequence

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, UnitAttr

from pragmacc.dialects import acc
from pragmacc.frontends.python.outside import Captured
from pragmacc.frontends.python.values import Origins
from pragmacc.ir.editing import find
from pragmacc.ir.types import is_memref


def sharing_of(origins: Sequence[Origins], first: Sequence[int]) -> tuple[Origins, ...]:
    """What a callee must know of its arguments' origins: the pairs that meet, and the globals."""
    pairs = [
        (first[m], first[n])
        for n in range(len(origins))
        for m in range(n)
        if first[m] != first[n] and origins[m] & origins[n]
    ]
    known = [[each for each in own if isinstance(each, Captured)] for own in origins]
    return tuple(
        Origins([*(x for x in pairs if n in x), *own]) for n, own in zip(first, known, strict=True)
    )


def declare_sharing(
    op: func.FuncOp, sharing: Sequence[Origins], first: Sequence[int], written: Origins
) -> None:
    """Tells the passes which arrays overlap no other. If one that is written does, no loop is
    taken on trust: its author did not reckon with that."""
    attributes = [dict(each.data) for each in op.arg_attrs or ()]
    is_risky = False
    for n, own in enumerate(sharing):
        meets = any(own & other for m, other in enumerate(sharing) if first[m] != first[n])
        if is_memref(op.args[n].type) and not meets:
            attributes[n]["llvm.noalias"] = UnitAttr()
        is_risky |= (meets or first[n] != n) and bool(written & (own | {n}))
    op.arg_attrs = ArrayAttr(map(DictionaryAttr, attributes))
    for loop in find(op, acc.LoopOp) if is_risky else ():
        for device in (acc.DeviceType.NONE, *acc.LOOP_MODE.entries(loop)):
            if loop.mode(device) is acc.LoopMode.INDEPENDENT:
                acc.LOOP_MODE.set(loop, acc.LoopMode.AUTO, device)
