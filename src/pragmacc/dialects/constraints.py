"""Kinds of type that operands and results may be limited to, named as MLIR's messages name them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard, cast

from xdsl.dialects import builtin
from xdsl.ir import Attribute
from xdsl.irdl import AttrConstraint
from xdsl.utils.exceptions import VerifyException


@dataclass(frozen=True)
class Kind(AttrConstraint):
    """The types that pass a test, with the words for them in "operand #0 must be ..."."""

    description: str
    holds: Callable[[Attribute], bool]

    def verify(self, attr: Attribute, constraint_context: object) -> None:
        if not self.holds(attr):
            raise VerifyException(f"must be {self.description}, but got '{attr}'")

    def mapping_type_vars(self, type_var_mapping: Mapping[Any, Any]) -> Kind:
        return self


def is_memref(type: Attribute) -> TypeGuard[builtin.MemRefType]:
    return isinstance(type, builtin.MemRefType)


def is_vector(type: Attribute) -> TypeGuard[builtin.VectorType]:
    return isinstance(type, builtin.VectorType)


def is_float(type: Attribute) -> bool:
    return isinstance(type, builtin.AnyFloat)


def is_signless(type: Attribute) -> bool:
    """An integer type whose ops decide its sign."""
    return (
        isinstance(type, builtin.IntegerType)
        and type.signedness.data is builtin.Signedness.SIGNLESS  # pyright: ignore[reportUnknownMemberType]
    )


def is_unregistered(type: Attribute) -> TypeGuard[builtin.UnregisteredAttr]:
    return isinstance(type, builtin.UnregisteredAttr)


def is_llvm_pointer(type: Attribute) -> bool:
    """Asked by name, since importing the llvm dialect takes longer than most compilations."""
    return type.name == "llvm.ptr"


def lane_type(type: Attribute) -> Attribute:
    """The element of a vector or tensor, or else the type itself."""
    if isinstance(type, builtin.VectorType | builtin.TensorType | builtin.UnrankedTensorType):
        return cast("builtin.ContainerType", type).get_element_type()
    return type


def lanes(type: Attribute) -> tuple[int, ...] | None:
    """The shape of a vector or tensor; `None` for any other type."""
    shaped = isinstance(type, builtin.VectorType | builtin.TensorType)
    return cast(builtin.ShapedType, type).get_shape() if shaped else None


INDEX = Kind("index", lambda type: isinstance(type, builtin.IndexType))
BOOL = Kind("1-bit signless integer", lambda type: type == builtin.i1)
I32 = Kind("32-bit signless integer", lambda type: type == builtin.i32)
SIGNLESS = Kind("signless integer", is_signless)
INT_OR_INDEX = Kind(
    "integer or index", lambda type: isinstance(type, builtin.IntegerType | builtin.IndexType)
)
INTEGER_LIKE = Kind(
    "signless-integer-like",
    lambda type: is_signless(lane_type(type)) or INDEX.holds(lane_type(type)),
)
FLOAT_LIKE = Kind("floating-point-like", lambda type: is_float(lane_type(type)))
BOOL_LIKE = Kind("bool-like", lambda type: lane_type(type) == builtin.i1)
MEMREF = Kind("memref of any type values", is_memref)
VECTOR = Kind("vector of any type values", is_vector)
LLVM_POINTER = Kind("LLVM pointer type", is_llvm_pointer)
