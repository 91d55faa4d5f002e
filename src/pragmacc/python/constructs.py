"""Compute constructs and loops. As plain Python they run their code once and in order."""

from contextlib import AbstractContextManager, nullcontext
from typing import SupportsIndex, Unpack

from pragmacc.python import clauses
from pragmacc.python.clauses import takes


@takes(clauses.Parallel)
def parallel(**clauses: Unpack[clauses.Parallel]) -> AbstractContextManager[None]:
    """A block that every gang of the device runs. Each `loop` in it is shared out among them."""
    return nullcontext()


@takes(clauses.Kernels)
def kernels(**clauses: Unpack[clauses.Kernels]) -> AbstractContextManager[None]:
    """A block for the device, whose loops and array expressions run in parallel where the
    compiler proves that safe."""
    return nullcontext()


@takes(clauses.Serial)
def serial(**clauses: Unpack[clauses.Serial]) -> AbstractContextManager[None]:
    """A block that one thread of the device runs."""
    return nullcontext()


@takes(clauses.Atomic)
def atomic(**clauses: Unpack[clauses.Atomic]) -> AbstractContextManager[None]:
    """A read, write, update or capture of one variable or element, that no thread can split."""
    return nullcontext()


@takes(clauses.Loop)
def loop(*bounds: SupportsIndex, **clauses: Unpack[clauses.Loop]) -> range:
    """`range`, for a loop inside a compute construct whose iterations may run at once."""
    return range(*bounds)


@takes(clauses.ParallelLoop)
def parallel_loop(*bounds: SupportsIndex, **clauses: Unpack[clauses.ParallelLoop]) -> range:
    """`range`, for a loop whose iterations are independent and run at once on the device."""
    return range(*bounds)


@takes(clauses.KernelsLoop)
def kernels_loop(*bounds: SupportsIndex, **clauses: Unpack[clauses.KernelsLoop]) -> range:
    """`range`, for a loop on the device that runs in parallel if the compiler proves that safe."""
    return range(*bounds)


@takes(clauses.SerialLoop)
def serial_loop(*bounds: SupportsIndex, **clauses: Unpack[clauses.SerialLoop]) -> range:
    """`range`, for a loop that one thread of the device runs."""
    return range(*bounds)
