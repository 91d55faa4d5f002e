"""How well a loop's iterations would fill vector lanes."""

from xdsl.ir import Operation

from pragmacc.analysis.indices import Indices, Place
from pragmacc.analysis.polynomial import Symbol
from pragmacc.ir.types import is_memref, shape_of

_FEW_ITERATIONS = 8


def vector_merit(indices: Indices, loop: Operation, within: Operation) -> tuple[bool, int]:
    """Greater is better, judging by the accesses inside `within`.

    First comes whether the loop may be long enough; then the number of accesses that its
    neighbouring iterations make side by side, less the number that they scatter.
    """
    counter = indices.counters[loop][-1]
    span = (counter.bounds[1] - counter.bounds[0]).constant if counter.bounds else None
    places = [access.place for access in indices.accesses(within) if access.place]
    is_long = span is None or span // counter.stride + 1 >= _FEW_ITERATIONS
    return is_long, sum(_merit(place, counter.symbol) for place in places)


def _merit(place: Place, counter: Symbol) -> int:
    subscripts = place.subscripts or ()
    moving = [axis for axis, each in enumerate(subscripts) if counter in each.symbols]
    if not moving:
        return 0
    line = subscripts[moving[0]].split(counter)
    is_unit = line is not None and abs(line[0].constant or 0) == place.size
    return 1 if is_unit and moving == [_fastest_axis(place)] else -1


def _fastest_axis(place: Place) -> int:
    """The last, unless the type gives another a stride of one."""
    type = place.base.value.type
    if not is_memref(type):
        return 0
    dimensions = list(enumerate(zip(type.get_strides() or (), shape_of(type), strict=False)))
    unit = [axis for axis, (stride, extent) in dimensions if stride == 1 and extent != 1]
    return unit[-1] if unit else type.get_num_dims() - 1
