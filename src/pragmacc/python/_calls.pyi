from collections.abc import Callable
from typing import Any

class Dispatcher:
    _arity: int
    _entries: dict[bytes, Any]
    _bind: Callable[..., tuple[object, ...]]
    def __call__(self, *values: Any, **keywords: Any) -> Any: ...
    def _key(self, values: tuple[object, ...], /) -> bytes: ...

def bind(call: int, device_type: int, device_array: type, constant: type, /) -> None: ...
