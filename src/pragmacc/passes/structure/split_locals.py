"""Gives each part of a local structure or small array an allocation of its own.

That takes one whose every access is a plain load or store at a fixed offset, where two accesses
either are to the same part with the same type or do not overlap. The parts can then be promoted.
"""

from collections import defaultdict
from itertools import pairwise

from xdsl.dialects import llvm
from xdsl.dialects.builtin import i64
from xdsl.ir import Attribute, Operation, SSAValue, Use

from pragmacc.analysis.lanes import CannotWiden, address_terms
from pragmacc.analysis.storage import bytes_of
from pragmacc.analysis.variables import is_load, is_store, value_type
from pragmacc.dialects import acc
from pragmacc.ir.builder import Builder
from pragmacc.ir.editing import erase, find
from pragmacc.ir.types import is_number, is_pointer, layout_of
from pragmacc.ir.values import integer_of

_MOST_PARTS = 32


def split_locals(root: Operation) -> None:
    for op in find(root, llvm.AllocaOp):
        if isinstance(op.elem_type, llvm.LLVMStructType | llvm.LLVMArrayType):
            _split(op)


def _split(allocation: llvm.AllocaOp) -> None:
    parts: defaultdict[tuple[int, Attribute], list[Use]] = defaultdict(list)
    addresses: list[tuple[SSAValue, int]] = [(allocation.res, 0)]
    for address, offset in addresses:
        for use in address.uses:
            op = use.operation
            if isinstance(op, llvm.GEPOp) and (step := _fixed_step(op)) is not None:
                addresses.append((op.result, offset + step))
            elif is_load(op) or (is_store(op) and use.index == 1):
                parts[offset, value_type(op)].append(use)
            else:
                return
    if len(parts) > _MOST_PARTS or not all(is_number(x) or is_pointer(x) for _, x in parts):
        return
    spans = sorted((offset, offset + _layout(type)[0]) for offset, type in parts)
    size = bytes_of(allocation) or 0
    if any(end > start for (_, end), (start, _) in pairwise([(0, 0), *spans, (size, size)])):
        return
    b = Builder.before(allocation)
    for (_, type), uses in parts.items():
        part = b.insert(llvm.AllocaOp(b(1, i64).ssa, type, _layout(type)[1]))
        acc.set_variable_name(part, acc.variable_name(allocation.res))
        for use in uses:
            use.operation.operands[use.index] = part.res
    for address, _ in reversed(addresses):
        assert isinstance(address.owner, Operation)
        erase(address.owner)


def _layout(type: Attribute) -> tuple[int, int]:
    return layout_of(type) or (0, 1)


def _fixed_step(op: llvm.GEPOp) -> int | None:
    try:
        terms = [(x if isinstance(x, int) else integer_of(x), n) for x, n in address_terms(op)]
    except CannotWiden:
        return None
    known = [index * size for index, size in terms if index is not None]
    return sum(known) if len(known) == len(terms) else None
