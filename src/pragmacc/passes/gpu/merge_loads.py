"""Reads neighbouring elements of a short row, such as a point's coordinates, with one load.

A GPU loads up to 16 bytes at once, but only from an address that is a multiple of as many. An
innermost loop that gains is therefore there twice, and the arrays' addresses choose between them.

    scf.for ... { %x = memref.load %p[%j, %c0] : memref<?x2xf64>  %y = memref.load %p[%j, %c1] ... }

becomes

    scf.if %aligned { scf.for ... { %xy = llvm.load ... -> vector<2xf64> ... } } else { ... }
"""

from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects import gpu, llvm, memref, scf, vector
from xdsl.dialects.builtin import ModuleOp, NoneAttr, VectorType, f32, f64, i1, i32, i64
from xdsl.ir import Operation, SSAValue

from pragmacc.analysis.effects import accesses
from pragmacc.diagnostics import Report
from pragmacc.ir.bits import to_bits
from pragmacc.ir.builder import Builder
from pragmacc.ir.descriptor import address_of
from pragmacc.ir.editing import all_ops, defined_in, find, replace
from pragmacc.ir.types import as_memref, bit_width, shape_of
from pragmacc.ir.values import integer_of
from pragmacc.passes.base import Pass

_WIDEST = 16


@dataclass(frozen=True)
class MergeLoads(Pass):
    name = "gpu-merge-loads"

    def apply(self, module: ModuleOp, report: Report) -> None:
        for loop in (op for launch in find(module, gpu.LaunchOp) for op in find(launch, scf.ForOp)):
            is_innermost = not any(
                isinstance(op, scf.ForOp | scf.WhileOp) for op in all_ops(loop)[1:]
            )
            # Barriers and calls may touch anything.
            is_plain = is_innermost and all(each.reference for each in accesses(loop))
            if is_plain and _runs(loop):
                _version(loop)


class _Run(NamedTuple):
    """So many elements of a row, from a multiple of that count on."""

    array: SSAValue
    row: tuple[SSAValue, ...]
    first: int
    length: int
    writes_before: int


def _column(load: Operation) -> int:
    return integer_of(load.operands[-1]) or 0


def _run_of(op: Operation, bytes: int, writes_before: int) -> _Run | None:
    if not isinstance(op, memref.LoadOp) or not op.indices or integer_of(op.indices[-1]) is None:
        return None
    type = as_memref(op.memref.type)
    if op.res.type not in (i32, i64, f32, f64) or not isinstance(type.layout, NoneAttr):
        return None
    length = 8 * bytes // bit_width(op.res.type)
    if length < 2 or (shape_of(type)[-1] or 1) % length:
        return None
    first = _column(op) - _column(op) % length
    return _Run(op.memref, tuple(op.indices[:-1]), first, length, writes_before)


def _runs(loop: scf.ForOp) -> dict[_Run, list[Operation]]:
    """Those of which the loop reads every element, with no write in between."""
    whole: dict[_Run, list[Operation]] = {}
    for bytes in (_WIDEST, _WIDEST // 2):
        found: dict[_Run, list[Operation]] = {}
        taken, writes = {load for loads in whole.values() for load in loads}, 0
        for op in loop.body.block.ops:
            writes += any(access.writes for access in accesses(op))
            run = None if op in taken else _run_of(op, bytes, writes)
            if run and not defined_in(run.array, loop):
                found.setdefault(run, []).append(op)
        whole |= {run: ops for run, ops in found.items() if len({*map(_column, ops)}) == run.length}
    return whole


def _version(loop: scf.ForOp) -> None:
    b, merged = Builder.before(loop), loop.clone()
    is_aligned = b(1, i1)
    for array in dict.fromkeys(run.array for run in _runs(loop)):
        is_aligned &= (to_bits(b, address_of(b, array)) & (_WIDEST - 1)).equals(0)
    choice = b.branch(is_aligned, loop.result_types)
    for result, chosen in zip(loop.results, choice.results, strict=True):
        result.replace_all_uses_with(chosen.ssa)
    for condition, version in ((True, merged), (False, loop)):
        with choice.arm(condition):
            choice.give(*b.place(version).results)
    for run, loads in _runs(merged).items():
        _merge(run, loads)


def _merge(run: _Run, loads: list[Operation]) -> None:
    b, element = Builder.before(loads[0]), loads[0].results[0].type
    address = address_of(b, run.array, [*run.row, run.first]).ssa
    alignment = run.length * bit_width(element) // 8
    whole = b.emit(llvm.LoadOp(address, VectorType(element, [run.length]), alignment)).ssa
    for load in loads:
        place = _column(load) - run.first
        replace(load, [Builder.before(load).emit(vector.ExtractOp(whole, [place], element))])
