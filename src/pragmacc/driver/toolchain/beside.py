"""Work in a copy of this process, since Python's threads take turns."""

import os
import pickle
import signal
import traceback
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import TypeVar

from pragmacc.errors import Error

T = TypeVar("T")


@contextmanager
def beside(work: Callable[[], T]) -> Generator[Callable[[], T]]:
    """Starts `work`, and gives a function that waits for its answer or raises its `Error`."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(_pickled(work))
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:

        def answer() -> T:
            if not (data := pipe.read()):
                raise Error("a process of the compiler ended before its work did")
            if isinstance(result := pickle.loads(data), Error):
                raise result
            return result

        try:
            yield answer
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _pickled(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps(work())
    except Error as failure:
        return pickle.dumps(failure)
