"""A loop's iteration space, in any integer type and direction, as `index` values that count up."""

from xdsl.dialects import arith
from xdsl.ir import SSAValue

from pragmacc.diagnostics import error
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.segments import set_operands
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.editing import erase, replace
from pragmacc.ir.types import INDEX, bit_width
from pragmacc.ir.values import users

_LARGEST = (1 << 63) - 1


def normalize(loop: acc.LoopOp, *, from_zero: bool = False) -> None:
    """Gives the loop `index` variables, steps of one and exclusive bounds.

    Its own variables are computed at the start of its body. One that already counts by one keeps
    its first value, unless `from_zero`; any other counts its iterations.
    """
    b, body = Builder.before(loop), loop.region.blocks[0]
    inside = Builder.at_start(body, loop)
    controls = zip(loop.lowerbound, loop.upperbound, loop.step, loop.inclusive, strict=True)
    spaces: list[tuple[Value, Value, Value]] = []
    renamed: list[SSAValue] = []
    for variable, (*given, inclusive) in zip(tuple(body.args), list(controls), strict=True):
        widths = [bit_width(each.type) for each in (variable, *given)]
        if max(widths) > 64:
            raise error(position_of(loop), "a loop's variable can have at most 64 bits")
        lower, upper, step = (b.cast(each, INDEX) for each in given)
        if step.known == 0:
            raise error(position_of(loop), "the step of this loop is zero")
        counter = inside(body.insert_arg(INDEX, variable.index))
        has_end = not inclusive or widths[2] < 64 or upper.known not in (None, _LARGEST)
        if step.known == 1 and has_end and not from_zero:
            spaces.append((lower, upper + 1 if inclusive else upper, step))
            renamed.append(_rename(inside, variable, counter))
        else:
            spaces.append((b(0), trip_count(b, lower, upper, step, inclusive), b(1)))
            if variable.first_use is not None:
                renamed.append(_rename(inside, variable, counter * step + lower))
        body.erase_arg(variable)
    for variable in renamed:
        _skip_narrowing(variable)
    groups = zip(*spaces, strict=True)
    for name, values in zip(("lowerbound", "upperbound", "step"), groups, strict=True):
        set_operands(loop, name, b.ssa(values))
    loop.set_inclusive(())


def trip_count(b: Builder, lower: Value, upper: Value, step: Value, inclusive: bool) -> Value:
    """The distance between the bounds is unsigned, so nothing here can overflow."""
    rises = step > 0
    low, high = b.select(rises, lower, upper), b.select(rises, upper, lower)
    stride = step if rises.known else b.select(rises, step, -step)
    runs = low <= high if inclusive else low < high
    if stride.known == 1:
        return b.select(runs, high - low + int(inclusive), 0)
    reach = high - low - int(not inclusive)
    if reach.known is not None and stride.known is not None:
        steps = b((reach.known % (1 << 64)) // abs(stride.known))
    else:
        steps = b.emit(arith.DivUIOp(reach.ssa, stride.ssa))
    return b.select(runs, steps + 1, 0)


def _rename(b: Builder, variable: SSAValue, value: Value) -> SSAValue:
    new = b.cast(value, variable.type).ssa
    new.name_hint = variable.name_hint
    variable.replace_all_uses_with(new)
    return new


def _skip_narrowing(variable: SSAValue) -> None:
    """No iteration's value wraps, so code that widens the variable can have the `index`."""
    if isinstance(narrowing := variable.owner, arith.IndexCastOp):
        for op in users(variable):
            if isinstance(op, arith.IndexCastOp | arith.ExtSIOp):
                replace(op, [Builder.before(op).cast(narrowing.input, op.result.type)])
        if variable.first_use is None:
            erase(narrowing)
