"""Reports, at the user's line, what is valid MLIR but has no machine code here.

That is a type outside the kernel language, a variable too large for memory, a name that belongs to
the runtime, a kernel that launches another, and host code that asks for its thread. Later passes
can then take these for granted. It changes nothing, and runs once calls have been inlined.

    %x = arith.constant 1.0 : f128

gives `error: values of type 'f128' are not supported`.
"""

import math
import platform
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from xdsl.dialects import func, gpu, llvm, memref
from xdsl.dialects.builtin import (
    FunctionType,
    IntegerType,
    ModuleOp,
    NoneAttr,
    UnrankedMemRefType,
    bf16,
    f16,
    f32,
    f64,
)
from xdsl.ir import Attribute, Operation

from pragmacc.diagnostics import Report, note
from pragmacc.dialects import acc, extra
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.text.verbatim import is_too_wide
from pragmacc.ir.editing import all_ops, ancestors, find, symbol_name
from pragmacc.ir.types import F80, INDEX, is_complex, is_memref, is_vector, layout_of, shape_of
from pragmacc.passes.base import Pass
from pragmacc.passes.lowering.entry_points import public_functions

_MOST_BITS = 128
_MOST_LANES = 1024
_MOST_BYTES = 1 << 62
_MOST_VALUE_BYTES = 1 << 16
"""LLVM takes an aggregate value apart member by member."""
_MOST_GLOBAL_BYTES = 2000 << 20
"""Code reaches its globals by offsets of 32 bits."""
_EXTENDED = [F80] if platform.machine() == "x86_64" else []

_Kernel = acc.ComputeConstruct | acc.ComputeRegionOp | gpu.LaunchOp
_Launching = acc.ComputeRegionOp | acc.KernelEnvironmentOp | gpu.LaunchOp | gpu.WaitOp
_Positions = gpu.BlockIdOp | gpu.ThreadIdOp | gpu.GridDimOp | gpu.BlockDimOp
_OfThreads = _Positions | gpu.BarrierOp | extra.ShuffleOp | extra.DynamicSharedMemoryOp


@dataclass(frozen=True)
class CheckSupported(Pass):
    name = "check-supported"

    def apply(self, module: ModuleOp, report: Report) -> None:
        said: set[str] = set()
        for op in all_ops(module)[1:]:
            for problem in _problems(op):
                if problem not in said:
                    said.add(problem)
                    report.error(position_of(op), problem)
            _check_nesting(op, report)
        for function in public_functions(module):
            _check_host_code(function, report)
        _check_globals(module, report)


def _problems(op: Operation) -> Iterator[str]:
    if isinstance(op, ModuleOp | gpu.ModuleOp):
        yield "a module inside another is not supported"
    if (name := symbol_name(op) or "").startswith(("pragmacc_", "pragmacc.")):
        yield f"the name '{name}' is reserved for the runtime"
    if isinstance(op, func.ReturnOp) and any(
        isinstance(type, UnrankedMemRefType) for type in op.operand_types
    ):
        yield "a function cannot return a memref without a rank"
    if "value" in op.properties and is_too_wide(op.properties.get("global_type", _made_by(op))):
        yield "a constant wider than 'f64' is not supported: extend one of that type"
    arguments = [each for region in op.regions for block in region.blocks for each in block.args]
    for type in (value.type for value in (*op.results, *arguments)):
        if not _is_supported(type):
            yield f"values of type '{type}' are not supported"
        elif _bytes_in(type) > (_MOST_BYTES if is_memref(type) else _MOST_VALUE_BYTES):
            yield f"'{type}' is too large"
    for type in filter(None, map(op.properties.get, ("elem_type", "global_type", "varType"))):
        if not _is_supported(type):
            yield f"values of type '{type}' are not supported"
        elif _bytes_in(type) > _MOST_BYTES:
            yield f"'{type}' is too large"


def _made_by(op: Operation) -> Attribute | None:
    return next(iter(op.result_types), None)


@cache
def _is_supported(type: Attribute) -> bool:
    if isinstance(type, IntegerType):
        return 0 < type.bitwidth <= _MOST_BITS
    if is_complex(type):
        return type.element_type in (f16, f32, f64, *_EXTENDED)
    if is_vector(type):
        is_flat = type.get_num_dims() == 1 and not type.get_num_scalable_dims()
        fits = type.get_shape()[0] <= _MOST_LANES if is_flat else False
        return fits and type.element_type != F80 and _is_supported(type.element_type)
    if is_memref(type):
        is_strided = isinstance(type.layout, NoneAttr) or type.get_strides() is not None
        return is_strided and _is_supported(type.element_type)
    if isinstance(type, llvm.LLVMArrayType):
        return _is_supported(type.type)
    if isinstance(type, llvm.LLVMStructType):
        return all(map(_is_supported, type.types))
    if isinstance(type, acc.PrivateType):
        return all(map(_is_supported, type.parameters))
    if isinstance(type, UnrankedMemRefType):
        return all(map(_is_supported, type.parameters[:1]))  # pyright: ignore[reportUnknownArgumentType]
    is_handle = isinstance(type, llvm.LLVMPointerType | FunctionType | gpu.AsyncTokenType)
    return (
        is_handle
        or type.name.startswith("acc.")
        or type in (INDEX, f16, bf16, f32, f64, *_EXTENDED)
    )


def _bytes_in(type: Attribute) -> int:
    """Of a value, or of the elements of a memref, with 1 for each open extent."""
    if is_memref(type):
        return _bytes_in(type.element_type) * math.prod(n or 1 for n in shape_of(type))
    return (layout_of(type) or (0, 0))[0]


def _check_nesting(op: Operation, report: Report) -> None:
    """OpenACC lets a construct stand inside another, where it runs as plain code."""
    if isinstance(op, _Launching):
        outer = next((each for each in ancestors(op) if isinstance(each, _Kernel)), None)
    elif isinstance(op, acc.ComputeConstruct | acc.DataEntryOp | acc.WaitOp):
        outer = next((each for each in ancestors(op) if isinstance(each, gpu.LaunchOp)), None)
    else:
        return
    if outer is not None:
        message = f"'{op.name}' is for the host, and cannot be inside a kernel"
        report.error(position_of(op), message, note("the kernel begins here", position_of(outer)))


def _check_host_code(function: func.FuncOp, report: Report) -> None:
    for op in find(function, _OfThreads):
        if not any(isinstance(each, _Kernel) for each in ancestors(op)):
            report.error(position_of(op), f"'{op.name}' can only be inside a kernel")


def _check_globals(module: ModuleOp, report: Report) -> None:
    total = 0
    for op in module.ops:
        if isinstance(op, memref.GlobalOp | llvm.GlobalOp):
            total += _bytes_in(op.type if isinstance(op, memref.GlobalOp) else op.global_type)
            if total > _MOST_GLOBAL_BYTES:
                message = f"the globals take more than {_MOST_GLOBAL_BYTES >> 20} MiB"
                report.error(position_of(op), message, note("allocate large arrays at run time"))
                return
