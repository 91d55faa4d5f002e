"""Reads the signatures of a module's public functions off its IR."""

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects import func, memref
from xdsl.dialects.builtin import IntegerType, ModuleOp, NoneAttr, Signedness, f16, f32, f64, i1
from xdsl.ir import Attribute, SSAValue, Use

from pragmacc.analysis.memory import is_accessed_by, root_of
from pragmacc.analysis.writes import is_constant, may_write, uses_anywhere
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.driver.signatures import Array, Scalar, Signature
from pragmacc.ir.editing import Symbols, find
from pragmacc.ir.types import bit_width, is_complex, is_integer, is_memref, is_pointer, shape_of
from pragmacc.passes.constructs.origins import lineage
from pragmacc.passes.lowering.entry_points import PREFIX, public_functions, words_of


def signatures(module: ModuleOp) -> dict[str, Signature]:
    symbols = Symbols(module)
    return {each.sym_name.data: _signature(each, symbols) for each in public_functions(module)}


def _signature(function: func.FuncOp, symbols: Symbols) -> Signature:
    name, arguments = function.sym_name.data, function.body.blocks[0].args
    parameters = tuple(
        (value.name_hint or f"arg{value.index}", _parameter(value, symbols)) for value in arguments
    )
    returns = find(function, func.ReturnOp)
    results = tuple(
        _result(type, [op.operands[index] for op in returns], symbols)
        for index, type in enumerate(function.function_type.outputs)
    )
    kinds = [*(kind for _, kind in parameters), *results]
    entry = None if any(kind.dtype == "opaque" for kind in kinds) else PREFIX + name
    return Signature(name, str(position_of(function) or ""), parameters, results, entry)


def _parameter(value: SSAValue, symbols: Symbols) -> Scalar | Array:
    if isinstance(kind := _kind(value.type), Scalar):
        return kind
    uses = uses_anywhere(value, symbols)
    is_freed = any(isinstance(use.operation, memref.DeallocOp) for use in uses)
    return replace(kind, is_written=may_write(value, symbols), is_freed=is_freed)


def _result(type: Attribute, returned: Sequence[SSAValue], symbols: Symbols) -> Scalar | Array:
    if isinstance(kind := _kind(type), Scalar):
        return kind
    roots = [root_of(value) for value in returned]
    return replace(
        kind,
        is_written=not any(is_constant(root, symbols) for root in roots),
        is_new=bool(returned) and all(_is_handed_over(value, symbols) for value in returned),
    )


def _is_handed_over(value: SSAValue, symbols: Symbols) -> bool:
    """Whether one result is the only way out for memory that the function allocated.

    A `memref.view` forgets where the block begins, so its memory cannot be freed.
    """
    *views, root = lineage(value)
    if any(isinstance(view.owner, memref.ViewOp) for view in views):
        return False
    others = [use.operation for use in uses_anywhere(root, symbols) if not _keeps_nothing(use)]
    returns = {op for op in others if isinstance(op, func.ReturnOp)}
    return isinstance(root.owner, memref.AllocOp) and len(returns) == len(others)


def _keeps_nothing(use: Use) -> bool:
    op = use.operation
    if isinstance(op, memref.DeallocOp | acc.EnterDataOp):
        return False
    return is_accessed_by(use) or op.name.startswith("acc.")


def _kind(type: Attribute) -> Scalar | Array:
    if not is_memref(type):
        return Scalar(str(type), "pointer" if is_pointer(type) else _dtype(type), words_of(type))
    dtype, strides = _dtype(type.element_type), type.get_strides()
    if isinstance(type.layout, NoneAttr):
        layout, offset = None, 0
    elif strides is None:
        layout, offset, dtype = None, 0, "opaque"
    else:
        layout, offset = tuple(strides), type.get_offset()
    return Array(str(type), dtype, tuple(shape_of(type)), layout, offset)


def _dtype(type: Attribute) -> str:
    if type == i1:
        return "bool"
    if is_integer(type) and bit_width(type) in (8, 16, 32, 64):
        signedness = type.signedness.data if isinstance(type, IntegerType) else Signedness.SIGNED
        return f"{'u' * (signedness == Signedness.UNSIGNED)}int{bit_width(type)}"
    if is_complex(type) and type.element_type in (f32, f64):
        return f"complex{2 * bit_width(type.element_type)}"
    return f"float{bit_width(type)}" if type in (f16, f32, f64) else "opaque"
