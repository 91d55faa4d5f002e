"""Reads the signatures of a module's public functions off its IR."""

from collections.abc import Sequence

from xdsl.dialects import func, memref
from xdsl.dialects.builtin import IntegerType, ModuleOp, NoneAttr, Signedness, f16, f32, f64, i1
from xdsl.ir import Attribute, SSAValue

from pragmacc.analysis.memory import final_uses, root_of
from pragmacc.analysis.writes import may_write
from pragmacc.dialects.locations import position_of
from pragmacc.driver.signatures import Array, Scalar, Signature
from pragmacc.ir.editing import Symbols, find
from pragmacc.ir.types import bit_width, is_complex, is_integer, is_memref, is_pointer, shape_of
from pragmacc.passes.lowering.entry_points import PREFIX, public_functions, words_of


def signatures(module: ModuleOp) -> dict[str, Signature]:
    symbols = Symbols(module)
    return {each.sym_name.data: _signature(each, symbols) for each in public_functions(module)}


def _signature(function: func.FuncOp, symbols: Symbols) -> Signature:
    name, arguments = function.sym_name.data, function.body.blocks[0].args
    parameters = tuple(
        (value.name_hint or f"arg{value.index}", _kind(value.type, may_write(value, symbols)))
        for value in arguments
    )
    returns = find(function, func.ReturnOp)
    results = tuple(
        _kind(type, is_new=bool(returns) and all(_is_new(op.operands, index) for op in returns))
        for index, type in enumerate(function.function_type.outputs)
    )
    kinds = [*(kind for _, kind in parameters), *results]
    entry = None if any(kind.dtype == "opaque" for kind in kinds) else PREFIX + name
    return Signature(name, str(position_of(function) or ""), parameters, results, entry)


def _is_new(returned: Sequence[SSAValue], index: int) -> bool:
    """Whether this result is the only way out for memory that the function allocated."""
    root = root_of(returned[index])
    is_alone = sum(root_of(value) is root for value in returned) == 1
    kept = any(use.index == 0 and "store" in use.operation.name for use in final_uses(root))
    return isinstance(root.owner, memref.AllocOp) and is_alone and not kept


def _kind(type: Attribute, is_written: bool = False, *, is_new: bool = False) -> Scalar | Array:
    if not is_memref(type):
        return Scalar(str(type), "pointer" if is_pointer(type) else _dtype(type), words_of(type))
    dtype, strides = _dtype(type.element_type), type.get_strides()
    if isinstance(type.layout, NoneAttr):
        layout, offset = None, 0
    elif strides is None:
        layout, offset, dtype = None, 0, "opaque"
    else:
        layout, offset = tuple(strides), type.get_offset()
    return Array(str(type), dtype, tuple(shape_of(type)), layout, offset, is_written, is_new)


def _dtype(type: Attribute) -> str:
    if type == i1:
        return "bool"
    if is_integer(type) and bit_width(type) in (8, 16, 32, 64):
        signedness = type.signedness.data if isinstance(type, IntegerType) else Signedness.SIGNED
        return f"{'u' * (signedness == Signedness.UNSIGNED)}int{bit_width(type)}"
    if is_complex(type) and type.element_type in (f32, f64):
        return f"complex{2 * bit_width(type.element_type)}"
    return f"float{bit_width(type)}" if type in (f16, f32, f64) else "opaque"
