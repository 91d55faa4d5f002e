"""Loads, stores, addresses and atomics."""

from xdsl.dialects import llvm
from xdsl.ir import Attribute, Operation

from pragmacc.backends.llvm.syntax import type_text
from pragmacc.backends.llvm.writer import FunctionWriter, Rule
from pragmacc.dialects.extra import AtomicBinOp, Ordering
from pragmacc.ir import attributes
from pragmacc.ir.types import POINTER, lane_type, layout_of
from pragmacc.ir.values import integer_of


def _ordering(op: Operation, name: str = "ordering") -> str:
    number = attributes.number(op, name)
    return Ordering(number).name.lower() if number else ""


def _alignment(op: Operation, type: Attribute) -> str:
    layout = layout_of(lane_type(type))
    if not isinstance(op, llvm.AllocaOp) and "x86_fp80" in type_text(type):
        layout = layout_of(POINTER)  # Arguments travel in words, which are aligned no further.
    return f"align {attributes.number(op, 'alignment') or (layout[1] if layout else 1)}"


def _access(w: FunctionWriter, op: Operation, verb: str, operands: str, type: Attribute) -> str:
    ordering = _ordering(op) and w.module.target.atomic_scope + _ordering(op)
    volatile = "volatile" if op.get_attr_or_prop("volatile_") is not None else ""
    words = [verb, "atomic" if ordering else "", volatile, operands, ordering]
    return f"{' '.join(filter(None, words))}, {_alignment(op, type)}"


def _load(w: FunctionWriter, op: Operation) -> None:
    type = op.results[0].type
    operands = f"{type_text(type)}, {w.typed(op.operands[0])}"
    w.define(op.results[0], _access(w, op, "load", operands, type))


def _store(w: FunctionWriter, op: Operation) -> None:
    operands = ", ".join(map(w.typed, op.operands))
    w.line(_access(w, op, "store", operands, op.operands[0].type))


def _alloca(w: FunctionWriter, op: Operation) -> None:
    """Storage of a fixed size is part of the function's frame, wherever the op stands."""
    assert isinstance(op, llvm.AllocaOp)
    type = op.properties["elem_type"]
    count = integer_of(op.size)
    size = w.typed(op.size) if count is None else f"i64 {count}"
    text = f"{w.name(op.res)} = alloca {type_text(type)}, {size}, {_alignment(op, type)}"
    if count is None:
        w.line(text)
    else:
        w.entry.lines.append(text)


def _element_address(w: FunctionWriter, op: Operation) -> None:
    pointer, *dynamic = op.operands
    indices = [
        w.typed(dynamic.pop(0)) if index == llvm.GEP_USE_SSA_VAL else f"i32 {index}"
        for index in attributes.numbers(op, "rawConstantIndices")
    ]
    in_bounds = "inbounds" in op.properties or (attributes.number(op, "noWrapFlags") or 0) & 1
    operands = ", ".join([type_text(op.properties["elem_type"]), w.typed(pointer), *indices])
    w.define(op.results[0], f"getelementptr {'inbounds ' if in_bounds else ''}{operands}")


def _atomic_update(w: FunctionWriter, op: Operation) -> None:
    operation = AtomicBinOp(attributes.number(op, "bin_op")).name.lower()
    operands = ", ".join(map(w.typed, op.operands))
    scope = w.module.target.atomic_scope
    w.define(op.results[0], f"atomicrmw {operation} {operands} {scope}{_ordering(op)}")


def _compare_exchange(w: FunctionWriter, op: Operation) -> None:
    operands = ", ".join(map(w.typed, op.operands))
    orderings = f"{_ordering(op, 'success_ordering')} {_ordering(op, 'failure_ordering')}"
    w.define(op.results[0], f"cmpxchg {operands} {w.module.target.atomic_scope}{orderings}")


def _bulk(name: str) -> Rule:
    def write(w: FunctionWriter, op: Operation) -> None:
        types = [type_text(type) for type in op.operand_types]
        pointers = ".p0" * types.count("ptr")
        symbol = f"@llvm.{name}{pointers}.{types[2]}"
        w.module.declare(symbol, "void", [*types, "i1"], "")
        w.line(f"call void {symbol}({', '.join(map(w.typed, op.operands))}, i1 false)")

    return write


def _address_of(w: FunctionWriter, op: Operation) -> None:
    w.alias(op.results[0], w.module.symbol(attributes.referenced_symbol(op) or ""))


RULES: dict[str, Rule] = {
    "llvm.alloca": _alloca,
    "llvm.load": _load,
    "llvm.store": _store,
    "llvm.getelementptr": _element_address,
    "llvm.atomicrmw": _atomic_update,
    "llvm.cmpxchg": _compare_exchange,
    "llvm.fence": lambda w, op: w.line(f"fence {_ordering(op)}"),
    "llvm.intr.memcpy": _bulk("memcpy"),
    "llvm.intr.memmove": _bulk("memmove"),
    "llvm.intr.memset": _bulk("memset"),
    "llvm.mlir.addressof": _address_of,
    "func.constant": _address_of,
}
