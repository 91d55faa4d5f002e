"""The rules of the `memref` dialect's allocations and accesses."""

from __future__ import annotations

from typing import Any

from xdsl.dialects import builtin
from xdsl.traits import is_side_effect_free

from pragmacc.dialects.constraints import INDEX, MEMREF, is_float, is_signless
from pragmacc.dialects.extra.memref import AtomicRMWKind
from pragmacc.dialects.rules.builtin import symbol
from pragmacc.dialects.rules.checking import Check, Rule, choice, every, fail, inside, shown, typed
from pragmacc.dialects.rules.memref_views import ANY_MEMREF, VIEW_RULES, compatible, sizes_of
from pragmacc.dialects.rules.scf import hands_over


def indexed(check: Check, memref: str = "memref", indices: str = "indices") -> None:
    check.kind(memref, MEMREF)
    check.kind(indices, INDEX)
    rank, count = check.type(memref).get_num_dims(), len(check.values[indices])
    if rank != count:
        check.fail(
            f"incorrect number of indices for {check.op.name.partition('.')[2]}, expected {rank} "
            f"but got {count}"
        )


def _access(*elements: str) -> Rule:
    def rule(check: Check) -> None:
        indexed(check)
        for name in elements:
            message = "failed to verify that the value's type matches element type of 'memref'"
            check.same(name, check.type("memref").element_type, message)

    return rule


def _aligned(check: Check) -> None:
    if (alignment := check.property("alignment")) is not None:
        size = alignment.value.data
        check.require(size >= 0 and not size & (size - 1), "alignment must be a power of 2")


def _allocation(check: Check) -> None:
    typed(memref=MEMREF, dynamic_sizes=INDEX, symbol_operands=INDEX)(check)
    type = check.type("memref")
    given, wanted = len(check.values["dynamic_sizes"]), sizes_of(type).count(None)
    if given != wanted:
        check.fail(f"incorrect number of dynamic sizes, has {given}, expected {wanted}")
    layout = type.layout
    if isinstance(layout, builtin.StridedLayoutAttr):
        symbols = [layout.get_offset(), *layout.get_strides()].count(None)
    else:
        symbols = 0 if isinstance(layout, builtin.NoneAttr) else layout.get_affine_map().num_symbols
    if len(check.values["symbol_operands"]) != symbols:
        check.fail(f"symbol operand count does not equal memref symbol count: expected {symbols}")
    _aligned(check)


def _atomic_kind(check: Check) -> None:
    kind = AtomicRMWKind(check.property("kind").value.data)
    type = check.type("value")
    if kind is AtomicRMWKind.ASSIGN:
        check.require(
            is_float(type) or is_signless(type), "expects an integer or floating-point type"
        )
    elif kind.name.endswith("F"):
        check.require(
            is_float(type), f"with kind '{kind.name.lower()}' expects a floating-point type"
        )
    else:
        check.require(is_signless(type), f"with kind '{kind.name.lower()}' expects an integer type")


def _generic_atomic(check: Check) -> None:
    block, type = check.block(check.op.body), check.type("result")
    check.require(len(block.args) == 1, "expected single number of entry block arguments")
    check.require(
        block.arg_types == (type,), "expected block argument of the same type result type"
    )
    end = check.ending(check.op.body, "memref.atomic_yield")
    hands_over(check, end, [type])
    for op in block.ops:
        if op.name.partition(".")[0] not in (
            "arith",
            "math",
            "complex",
        ) and not is_side_effect_free(op):
            fail(
                op, "is in a 'memref.generic_atomic_rmw', which takes only ops with no side effects"
            )


def _global(check: Check) -> None:
    symbol(check)
    type, value = check.property("type"), check.property("initial_value")
    if None in sizes_of(type):
        check.fail(f"type should be static shaped memref, but got {shown(type)}")
    if isinstance(value, builtin.DenseIntOrFPElementsAttr):
        given: Any = check.property("initial_value").type
        if given.element_type != type.element_type or given.get_shape() != type.get_shape():
            check.fail(f"initial value of type {shown(given)} does not fit {shown(type)}")
    _aligned(check)


def _get_global(check: Check) -> None:
    reference, type = check.property("name"), check.type("memref")
    found: Any = check.symbols.find(check.op, reference)
    name = reference.string_value()
    if found is None or found.name != "memref.global":
        check.fail(f"'{name}' does not reference a valid global memref")
    if found.type != type:
        check.fail(
            f"result type {shown(type)} does not match type {shown(found.type)} of the global "
            f"memref @{name}"
        )


def _copy(check: Check) -> None:
    typed(source=ANY_MEMREF, destination=ANY_MEMREF)(check)
    source, target = check.type("source"), check.type("destination")
    message = "requires the same element type for all operands"
    check.require(source.element_type == target.element_type, message)
    if MEMREF.holds(source) and MEMREF.holds(target):
        message = "requires the same shape for all operands"
        check.require(compatible(sizes_of(source), sizes_of(target)), message)


def _dim(check: Check) -> None:
    typed(source=ANY_MEMREF, index=INDEX, result=INDEX)(check)
    type = check.type("source")
    check.require(not MEMREF.holds(type) or sizes_of(type), "operand #0 must not have rank 0")


def _scope(check: Check) -> None:
    check.require(not check.block(check.op.scope).args, "region should have no arguments")
    end = check.ending(check.op.scope, "memref.alloca_scope.return")
    hands_over(check, end, check.op.result_types)


RULES: dict[str, Rule] = {
    "memref.load": _access("res"),
    "memref.store": _access("value"),
    "memref.alloc": _allocation,
    "memref.alloca": _allocation,
    "memref.dealloc": typed(memref=ANY_MEMREF),
    "memref.alloca_scope": _scope,
    "memref.alloca_scope.return": inside("memref.alloca_scope"),
    "memref.assume_alignment": every(typed(memref=MEMREF, result="memref"), _aligned),
    "memref.atomic_rmw": every(
        _access("value", "result"), choice("kind", AtomicRMWKind), _atomic_kind
    ),
    "memref.generic_atomic_rmw": every(_access("result"), _generic_atomic),
    "memref.atomic_yield": inside("memref.generic_atomic_rmw"),
    "memref.copy": _copy,
    "memref.global": _global,
    "memref.get_global": _get_global,
    "memref.dim": _dim,
    "memref.rank": typed(source=ANY_MEMREF, rank=INDEX),
    "memref.extract_aligned_pointer_as_index": typed(source=ANY_MEMREF, aligned_pointer=INDEX),
    **VIEW_RULES,
}
