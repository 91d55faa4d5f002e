"""Between Python's values and the words that a compiled function's entry takes."""

import numbers
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pragmacc.driver.signatures import Array, Scalar, Signature
from pragmacc.runtime.arrays import Block, Loan


class _Mismatch(Exception):
    def __init__(self, kind: type[Exception], problem: str) -> None:
        self.kind, self.problem = kind, problem


def to_words(signature: Signature, arguments: Sequence[object]) -> list[int]:
    """With room for the results."""
    if len(arguments) != len(signature.parameters):
        expected = len(signature.parameters)
        raise TypeError(
            f"{signature.name}() takes {expected} argument{'s' * (expected != 1)}, "
            f"but {len(arguments)} {'was' if len(arguments) == 1 else 'were'} given"
        )
    words: list[int] = []
    for number, ((name, kind), value) in enumerate(
        zip(signature.parameters, arguments, strict=True)
    ):
        try:
            words += (
                _array_words(kind, value) if isinstance(kind, Array) else _scalar_words(kind, value)
            )
        except _Mismatch as mismatch:
            raise mismatch.kind(
                f"{signature.place}: argument {number + 1} of {signature.name}(), "
                f"'{name}: {kind.text}', {mismatch.problem}"
            ) from None
    return words + [0] * sum(kind.words for kind in signature.results)


def _scalar_words(kind: Scalar, value: Any) -> list[int]:
    if kind.dtype == "pointer" and isinstance(value, np.ndarray):
        array = cast(NDArray[Any], value)
        if not array.flags.forc or not array.flags.writeable:
            raise _Mismatch(ValueError, "needs an array that is contiguous and writable")
        return [array.ctypes.data]
    dtype = np.dtype("uint64" if kind.dtype == "pointer" else kind.dtype)
    wanted = {"f": numbers.Real, "c": numbers.Complex}.get(dtype.kind, numbers.Integral)
    if not isinstance(value, wanted | np.bool_):
        noun = {"f": "a real number", "c": "a number", "b": "a bool"}.get(dtype.kind, "an integer")
        raise _Mismatch(TypeError, f"needs {noun}, not {type(value).__name__}")
    if dtype.kind in "fc":
        return np.frombuffer(dtype.type(value).tobytes().ljust(8, b"\0"), np.int64).tolist()
    whole, bits = int(cast(int, value)), 1 if dtype.kind == "b" else 8 * dtype.itemsize
    lowest = 0 if dtype.kind in "ub" else -(1 << bits - 1)
    if not lowest <= whole < 1 << bits:
        raise _Mismatch(OverflowError, f"cannot hold {whole}")
    return [whole]


def _array_words(kind: Array, value: object) -> list[int]:
    if not isinstance(value, np.ndarray):
        raise _Mismatch(TypeError, f"needs a NumPy array, not {type(value).__name__}")
    array = cast(NDArray[Any], value)
    # MLIR's integers have no sign, so either of NumPy's will do.
    accepted = (kind.dtype, f"u{kind.dtype}") if kind.dtype.startswith("int") else (kind.dtype,)
    if not array.dtype.isnative or array.dtype.name not in accepted:
        raise _Mismatch(TypeError, f"needs elements of {kind.dtype}, not {array.dtype}")
    if array.ndim != len(kind.shape):
        raise _Mismatch(TypeError, f"needs an array of rank {len(kind.shape)}, not {array.ndim}")
    if any(fixed not in (None, n) for fixed, n in zip(kind.shape, array.shape, strict=True)):
        raise _Mismatch(ValueError, f"cannot take an array of shape {array.shape}")
    if kind.is_freed:
        raise _Mismatch(ValueError, "may be deallocated, but the array's memory is NumPy's")
    if kind.is_written and not array.flags.writeable:
        raise _Mismatch(ValueError, "may be written, but the array is read-only")
    size, offset = array.itemsize, kind.offset or 0
    strides = [stride // size for stride in array.strides]
    if not array.flags.aligned:
        raise _Mismatch(ValueError, "cannot take an array whose elements are not aligned")
    if not _has_layout(kind, array):
        raise _Mismatch(
            ValueError,
            f"cannot take an array with strides {array.strides} in bytes"
            + "; np.ascontiguousarray makes one that fits" * (kind.strides is None),
        )
    return [array.ctypes.data - offset * size, offset, *array.shape, *strides]


def _has_layout(kind: Array, array: NDArray[Any]) -> bool:
    if kind.strides is None or array.size == 0:
        return array.flags.c_contiguous
    size = array.itemsize
    return all(
        extent == 1 or (stride % size == 0 if fixed is None else stride == fixed * size)
        for fixed, extent, stride in zip(kind.strides, array.shape, array.strides, strict=True)
    )


def from_words(signature: Signature, words: Sequence[int], arguments: Sequence[object]) -> object:
    """The results: None, one value, or a tuple."""
    start = sum(kind.words for _, kind in signature.parameters)
    results: list[object] = []
    for kind in signature.results:
        own = words[start : start + kind.words]
        start += kind.words
        if isinstance(kind, Array):
            results.append(_array(kind, own, arguments))
        else:
            dtype = "uint64" if kind.dtype == "pointer" else kind.dtype
            results.append(np.array(own, np.int64).view(dtype)[0].item())
    return tuple(results) if len(results) > 1 else results[0] if results else None


def _array(kind: Array, words: Sequence[int], arguments: Sequence[object]) -> NDArray[Any]:
    dtype, rank = np.dtype(kind.dtype), len(kind.shape)
    base, offset, *rest = words
    strides = None if kind.strides is None else [n * dtype.itemsize for n in rest[rank:]]
    owner, start = Block(base) if kind.is_new else arguments, base + offset * dtype.itemsize
    return np.asarray(Loan(owner, start, dtype, rest[:rank], strides, not kind.is_written))
