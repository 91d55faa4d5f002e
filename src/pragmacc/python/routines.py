"""OpenACC's runtime routines that stand for a directive (OpenACC 3.3, section 3.2).

Those that choose a device or ask about one are in `runtime.devices`.
"""

from typing import Any

from pragmacc.python.data import enter_data, exit_data, update, wait
from pragmacc.python.foreign import DeviceArray, as_array
from pragmacc.runtime import devices
from pragmacc.runtime.arrays import in_use
from pragmacc.runtime.flags import Data
from pragmacc.runtime.library import invoke


def copyin(array: Any) -> None:
    """`enter_data(copyin=array)`."""
    enter_data(copyin=array)


def copyin_async(array: Any, queue: int) -> None:
    """`enter_data(copyin=array, async_=queue)`."""
    enter_data(copyin=array, async_=queue)


def create(array: Any) -> None:
    """`enter_data(create=array)`."""
    enter_data(create=array)


def create_async(array: Any, queue: int) -> None:
    """`enter_data(create=array, async_=queue)`."""
    enter_data(create=array, async_=queue)


def copyout(array: Any) -> None:
    """`exit_data(copyout=array)`."""
    exit_data(copyout=array)


def copyout_async(array: Any, queue: int) -> None:
    """`exit_data(copyout=array, async_=queue)`."""
    exit_data(copyout=array, async_=queue)


def copyout_finalize(array: Any) -> None:
    """`exit_data(copyout=array, finalize=True)`."""
    exit_data(copyout=array, finalize=True)


def copyout_finalize_async(array: Any, queue: int) -> None:
    """`exit_data(copyout=array, finalize=True, async_=queue)`."""
    exit_data(copyout=array, finalize=True, async_=queue)


def delete(array: Any) -> None:
    """`exit_data(delete=array)`."""
    exit_data(delete=array)


def delete_async(array: Any, queue: int) -> None:
    """`exit_data(delete=array, async_=queue)`."""
    exit_data(delete=array, async_=queue)


def delete_finalize(array: Any) -> None:
    """`exit_data(delete=array, finalize=True)`."""
    exit_data(delete=array, finalize=True)


def delete_finalize_async(array: Any, queue: int) -> None:
    """`exit_data(delete=array, finalize=True, async_=queue)`."""
    exit_data(delete=array, finalize=True, async_=queue)


def update_device(array: Any) -> None:
    """`update(device=array)`."""
    update(device=array)


def update_device_async(array: Any, queue: int) -> None:
    """`update(device=array, async_=queue)`."""
    update(device=array, async_=queue)


def update_self(array: Any) -> None:
    """`update(self=array)`."""
    update(self=array)


def update_self_async(array: Any, queue: int) -> None:
    """`update(self=array, async_=queue)`."""
    update(self=array, async_=queue)


def wait_async(queue: int, waiter: int) -> None:
    """`wait(queue, async_=waiter)`."""
    wait(queue, async_=waiter)


def wait_all() -> None:
    """`wait()`."""
    wait()


def wait_all_async(waiter: int) -> None:
    """`wait(async_=waiter)`."""
    wait(async_=waiter)


def is_present(array: Any) -> bool:
    """Whether the current device has all of these elements. With shared memory it always does."""
    return isinstance(elements := as_array(array), DeviceArray) or devices.is_present(elements)


def deviceptr(array: Any) -> int:
    """The address of the array's first element on the device, or 0 if it is not there."""
    if not is_present(array):
        return 0
    section = devices.section_of(as_array(array))
    return invoke("pragmacc_lookup", None, section, Data.PRESENT)


def shutdown(name: str | None = None) -> None:
    """Waits for the devices of this type, or of the current one, and frees their memory."""
    try:
        devices.shutdown(name)
    finally:
        in_use.review()
