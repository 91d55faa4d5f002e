"""The dialect's types, and the kinds of type that its ops take."""

from typing import cast

from xdsl.dialects.builtin import ContainerType, MemRefType, UnrankedMemRefType
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition

from pragmacc.dialects.constraints import Kind, is_llvm_pointer, is_unregistered


@irdl_attr_definition
class DataBoundsType(ParametrizedAttribute, TypeAttribute):
    """The section of one dimension of an array, as `acc.bounds` makes it."""

    name = "acc.data_bounds_ty"


@irdl_attr_definition
class DeclareTokenType(ParametrizedAttribute, TypeAttribute):
    """Ties each `acc.declare_exit` to the `acc.declare_enter` whose mappings it ends."""

    name = "acc.declare_token"


@irdl_attr_definition
class PrivateType(ParametrizedAttribute, TypeAttribute):
    """A handle on one `T` for each gang, worker or lane: `!acc.private_type<memref<f32>>`."""

    name = "acc.private_type"

    base_type: Attribute


def is_pointer_like(type: Attribute) -> bool:
    """Whether a value of this type refers to a variable. An unknown dialect's type may."""
    return (
        isinstance(type, MemRefType | UnrankedMemRefType)
        or is_llvm_pointer(type)
        or is_unregistered(type)
    )


def pointee_type(type: Attribute) -> Attribute | None:
    """A memref's element type. Other pointers do not say what they point to."""
    if isinstance(type, MemRefType | UnrankedMemRefType):
        return cast(ContainerType, type).get_element_type()
    return None


POINTER = Kind("pointer-like type", is_pointer_like)
VARIABLE = Kind("any pointer or mappable", is_pointer_like)
BOUNDS = Kind(
    "Type for representing acc data clause bounds information",
    lambda type: isinstance(type, DataBoundsType),
)
