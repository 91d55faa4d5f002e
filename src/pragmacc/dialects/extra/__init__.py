"""Ops and attributes of the standard dialects that xDSL lacks.

Each file is imported when one of its names is first used, since it brings in xDSL's dialect too.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pragmacc.dialects.extra.arith import IndexCastUIOp, RemfOp
    from pragmacc.dialects.extra.func import CallIndirectOp, FunctionConstantOp
    from pragmacc.dialects.extra.gpu import (
        LAUNCH_ARGUMENTS,
        WORKGROUP_ATTRIBUTIONS,
        AddressSpace,
        AddressSpaceAttr,
        AllReduceOp,
        DynamicSharedMemoryOp,
        PrintfOp,
        ShuffleMode,
        ShuffleModeAttr,
        ShuffleOp,
    )
    from pragmacc.dialects.extra.llvm import (
        AddrSpaceCastOp,
        AtomicBinOp,
        AtomicCmpXchgOp,
        AtomicRMWOp,
        FenceOp,
        FPToSIOp,
        FPToUIOp,
        LLVMPoisonOp,
        MemcpyOp,
        MemmoveOp,
        MemsetOp,
        Ordering,
        UIToFPOp,
        member_type,
    )
    from pragmacc.dialects.extra.math import (
        ClampFOp,
        ErfcOp,
        FloatClassOp,
        IsFiniteOp,
        IsInfOp,
        IsNaNOp,
        IsNormalOp,
    )
    from pragmacc.dialects.extra.memref import (
        AtomicRMWKind,
        AtomicYieldOp,
        GenericAtomicRMWOp,
        TransposeOp,
    )
    from pragmacc.dialects.extra.vector import (
        FromElementsOp,
        GatherOp,
        Punctuation,
        PunctuationAttr,
        ScatterOp,
        StepOp,
    )

__all__ = [
    "LAUNCH_ARGUMENTS",
    "WORKGROUP_ATTRIBUTIONS",
    "AddrSpaceCastOp",
    "AddressSpace",
    "AddressSpaceAttr",
    "AllReduceOp",
    "AtomicBinOp",
    "AtomicCmpXchgOp",
    "AtomicRMWKind",
    "AtomicRMWOp",
    "AtomicYieldOp",
    "CallIndirectOp",
    "ClampFOp",
    "DynamicSharedMemoryOp",
    "ErfcOp",
    "FPToSIOp",
    "FPToUIOp",
    "FenceOp",
    "FloatClassOp",
    "FromElementsOp",
    "FunctionConstantOp",
    "GatherOp",
    "GenericAtomicRMWOp",
    "IndexCastUIOp",
    "IsFiniteOp",
    "IsInfOp",
    "IsNaNOp",
    "IsNormalOp",
    "LLVMPoisonOp",
    "MemcpyOp",
    "MemmoveOp",
    "MemsetOp",
    "Ordering",
    "PrintfOp",
    "Punctuation",
    "PunctuationAttr",
    "RemfOp",
    "ScatterOp",
    "ShuffleMode",
    "ShuffleModeAttr",
    "ShuffleOp",
    "StepOp",
    "TransposeOp",
    "UIToFPOp",
    "member_type",
]


def __getattr__(name: str) -> object:
    quickest_first = ("func", "memref", "vector", "arith", "math", "gpu", "llvm")
    for dialect in quickest_first if name in __all__ else ():
        if name in (names := vars(import_module(f"{__name__}.{dialect}"))):
            globals()[name] = names[name]
            return names[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
