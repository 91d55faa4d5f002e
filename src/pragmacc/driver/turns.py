"""One thread at a time compiles or links, and a process forks only between their turns."""

import gc
import os
import threading
from collections.abc import Generator
from contextlib import contextmanager

from pragmacc.limits import room_to_recurse

_lock = threading.RLock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


@contextmanager
def turn() -> Generator[None]:
    """The collector rests meanwhile. Classes and IR are cycles, which it would walk in vain."""
    with _lock, room_to_recurse():
        collects = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if collects:
                gc.enable()
