"""The types that a function is compiled for, as plain data. It needs no part of the compiler."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

DTYPES = (
    "bool",
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    "float32",
    "float64",
    "complex64",
    "complex128",
)


@dataclass(frozen=True)
class Number:
    dtype: str
    """One of `DTYPES`."""
    weak: bool = False
    """Python's own bool, int, float or complex, which takes the type of what it meets."""

    def __str__(self) -> str:
        return self.dtype.rstrip("0123456789") if self.weak else self.dtype


BOOL = Number("bool", weak=True)
INT = Number("int64", weak=True)
FLOAT = Number("float64", weak=True)
COMPLEX = Number("complex128", weak=True)


class Layout(StrEnum):
    """What is known of an array's strides. They are whole elements, and may be negative."""

    DENSE = "dense"
    """C-contiguous."""
    ROWS = "rows"
    """The last axis has a stride of one element."""
    COLUMNS = "columns"
    """The first axis has, as in Fortran's order. For two dimensions or more."""
    STRIDED = "strided"


@dataclass(frozen=True)
class Array:
    """Aligned, and in the machine's byte order."""

    dtype: str
    rank: int
    layout: Layout = Layout.DENSE
    readonly: bool = False
    ones: tuple[int, ...] = ()
    """Axes that are known to have one element, and so broadcast."""

    def __str__(self) -> str:
        return f"{self.dtype}[{', '.join(':' * self.rank)}]"


@dataclass(frozen=True)
class Tuple:
    items: tuple[Type, ...]
    fields: tuple[str, ...] = ()
    """The names of the items, for a named tuple."""

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.items))})"


@dataclass(frozen=True)
class Static:
    """A value that the code is made for: None, a string, a dtype, a class or a function."""

    value: object

    def __str__(self) -> str:
        return getattr(self.value, "__name__", None) or repr(self.value)


NONE = Static(None)

Type = Number | Array | Tuple | Static


def leaves(type: Type) -> Iterator[Number | Array]:
    """What is passed at run time for a value of this type, in order."""
    if isinstance(type, Tuple):
        for item in type.items:
            yield from leaves(item)
    elif not isinstance(type, Static):
        yield type
