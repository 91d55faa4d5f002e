"""What a caller must know of a compiled function, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    text: str
    """The type as the source spells it."""
    dtype: str
    """NumPy's name for it; `pointer` for an address, and `opaque` if Python has no such thing."""
    words: int = 1


@dataclass(frozen=True)
class Array:
    """None stands for what is known only at run time. Strides count elements."""

    text: str
    dtype: str
    shape: tuple[int | None, ...]
    strides: tuple[int | None, ...] | None
    """None for rows without gaps, the last dimension fastest."""
    offset: int | None
    is_written: bool = False
    """For a result: the caller may write to it."""
    is_freed: bool = False
    """For a parameter: the function deallocates it."""
    is_new: bool = False
    """For a result: the function allocated it, and the caller frees it."""

    @property
    def words(self) -> int:
        return 2 + 2 * len(self.shape)


@dataclass(frozen=True)
class Signature:
    name: str
    place: str
    """Where the function is defined."""
    parameters: tuple[tuple[str, Scalar | Array], ...]
    results: tuple[Scalar | Array, ...]
    entry: str | None
    """The symbol to call; None if one of its types cannot be passed."""
