"""The slow path of sin, cos and tan: Payne and Hanek's reduction of huge angles, lane by lane.

An angle is M 2^e with a whole M, so only a window of the bits of 2/pi matters to its quadrant and
to what is left: the bits above give whole turns, and those below are too small. 192 bits are
enough, since no double is nearer than 2^-62 to a multiple of pi/2.
"""

from collections.abc import Callable

from pragmacc.backends.llvm.elementary.code import Vector, select
from pragmacc.backends.llvm.elementary.coefficients import HALF_PI, TWO_OVER_PI, TWO_OVER_PI_BITS

Finish = Callable[[Vector, Vector, Vector], Vector]
"""A function of x, given also the n and r of |x| = n pi/2 + r."""

_COLD = "optsize willreturn memory(none)"

_REDUCE = f"""\
@vector.two_over_pi = private constant i{TWO_OVER_PI_BITS + 128} {TWO_OVER_PI}

define internal {{i64, double}} @vector.far_angle(double %x) noinline nounwind {_COLD} {{
  %bits = bitcast double %x to i64
  %field = lshr i64 %bits, 52
  %exponent = call i64 @llvm.umax.i64(i64 %field, i64 1023)
  %fraction = and i64 %bits, {2**52 - 1}
  %whole = or i64 %fraction, {2**52}
  ; The window starts at a byte, and M makes up for the bits by which that is too high.
  %start = sub i64 {TWO_OVER_PI_BITS - 190 + 1075 + 7}, %exponent
  %byte = lshr i64 %start, 3
  %within = and i64 %start, 7
  %excess = sub i64 7, %within
  %shifted = shl i64 %whole, %excess
  %place = getelementptr i8, ptr @vector.two_over_pi, i64 %byte
  %window = load i192, ptr %place, align 1
  %factor = zext i64 %shifted to i192
  ; Two bits of quadrant stand before the point.
  %product = mul i192 %factor, %window
  %rounded = add i192 %product, {2**189}
  %top = lshr i192 %rounded, 190
  %quadrant = trunc i192 %top to i64
  %upper = lshr i192 %product, 62
  %rest = trunc i192 %upper to i128
  ; Its leading 64 bits are multiplied by pi/2 before anything is rounded.
  %size = call i128 @llvm.abs.i128(i128 %rest, i1 false)
  %odd = or i128 %size, 1
  %zeros = call i128 @llvm.ctlz.i128(i128 %odd, i1 true)
  %normal = shl i128 %odd, %zeros
  %leading = lshr i128 %normal, 64
  %radians = mul i128 %leading, {round(HALF_PI * 2**62)}
  %high = lshr i128 %radians, 64
  %digits = trunc i128 %high to i64
  %number = sitofp i64 %digits to double
  %is_negative = icmp slt i128 %rest, 0
  %sign_and_one = select i1 %is_negative, i64 {2048 + 1023 - 62}, i64 {1023 - 62}
  %count = trunc i128 %zeros to i64
  %unit_field = sub i64 %sign_and_one, %count
  %unit_bits = shl i64 %unit_field, 52
  %unit = bitcast i64 %unit_bits to double
  %r = fmul double %number, %unit
  %first = insertvalue {{i64, double}} poison, i64 %quadrant, 0
  %both = insertvalue {{i64, double}} %first, double %r, 1
  ret {{i64, double}} %both
}}"""

_EACH_LANE = """\
define internal {type} {symbol}({type} %x) cold noinline nounwind {cold} {{
entry:
  br label %loop
loop:
  %lane = phi i32 [0, %entry], [%next, %loop]
  %before = phi {type} [%x, %entry], [%after, %loop]
  %argument = extractelement {type} %x, i32 %lane
  %packed = bitcast {element} %argument to <1 x {element}>
  %result = call <1 x {element}> {one}(<1 x {element}> %packed)
  %unpacked = bitcast <1 x {element}> %result to {element}
  %after = insertelement {type} %before, {element} %unpacked, i32 %lane
  %next = add i32 %lane, 1
  %more = icmp ult i32 %next, {lanes}
  br i1 %more, label %loop, label %done
done:
  ret {type} %after
}}"""


def _reduce(x: Vector) -> tuple[Vector, Vector]:
    """n and r, for one lane."""
    code, integer = x.code, f"i{x.format.width}"
    code.needs["@vector.far_angle"] = _REDUCE
    is_double = x.element == "double"
    wider, narrower, shorter = ("bitcast",) * 3 if is_double else ("fpext", "fptrunc", "trunc")
    size = abs(x)
    code.lines += [
        f"%size = bitcast {size} to {x.element}",
        f"%wide = {wider} {x.element} %size to double",
        "%both = call {i64, double} @vector.far_angle(double %wide)",
        "%long_n = extractvalue {i64, double} %both, 0",
        "%long_r = extractvalue {i64, double} %both, 1",
        f"%n = {shorter} i64 %long_n to {integer}",
        f"%r = {narrower} double %long_r to {x.element}",
    ]
    n = code.emit(integer, f"bitcast {integer} %n to <1 x {integer}>")
    r = code.emit(x.element, f"bitcast {x.element} %r to {x.type}")
    return n, r + (x - x)  # NaN, for an infinite x


def with_far_lanes(name: str, finish: Finish, x: Vector, is_far: Vector, near: Vector) -> Vector:
    """`near`, mended in the lanes that are far. It branches, so it must end its function."""

    def one_lane(x: Vector) -> Vector:
        return finish(x, *_reduce(x))

    code = x.code
    one = code.define(f"far.{name}", one_lane, lanes=1)
    symbol = f"{one}.each.{x.lanes}"
    code.needs[symbol] = _EACH_LANE.format(
        symbol=symbol, one=one, type=x.type, element=x.element, lanes=x.lanes, cold=_COLD
    )
    code.lines += [
        f"%any = call i1 @llvm.vector.reduce.or.v{x.lanes}i1({is_far})",
        "br i1 %any, label %far, label %done",
        "far:",
    ]
    mended = select(is_far, code.emit(x.element, f"call {x.type} {symbol}({x})"), near)
    code.lines += ["br label %done", "done:"]
    return code.emit(x.element, f"phi {x.type} [{near.name}, %entry], [{mended.name}, %far]")
