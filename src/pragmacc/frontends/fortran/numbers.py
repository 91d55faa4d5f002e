"""The ops that compute: conversions, complex numbers, and those that are ours already."""

from xdsl.dialects import arith, complex
from xdsl.dialects.builtin import ComplexType, UnregisteredOp, i1, i64
from xdsl.ir import Operation, OpResult

from pragmacc.frontends.fortran import fir, types
from pragmacc.frontends.fortran.code import Code, LazyRule, Rule
from pragmacc.frontends.fortran.places import Place, Thing, as_integer, flatten, unflatten
from pragmacc.frontends.fortran.types import Number, Untranslatable, type_of
from pragmacc.ir import attributes
from pragmacc.ir.bits import from_bits
from pragmacc.ir.builder import Builder, Value
from pragmacc.ir.types import POINTER, is_complex
from pragmacc.ir.values import integer_of

_EQUAL = arith.CMPF_COMPARISON_OPERATIONS.index("oeq")


def _as_it_is(code: Code, op: Operation) -> list[Thing]:
    """Without the flags that would let it ignore NaN, infinity or the sign of zero."""
    if isinstance(op, UnregisteredOp):
        raise Untranslatable(f"this operation, for which flang uses '{fir.name_of(op)}'")
    properties = {name: each for name, each in op.properties.items() if name != "fastmath"}
    copy = type(op).create(
        operands=[code.number(each).ssa for each in op.operands],
        result_types=[types.stored(type_of(each)) for each in op.results],
        properties=properties,
    )
    return [code.b(each) for each in code.b.insert(copy).results]


def _constant(code: Code, result: OpResult) -> Thing:
    known = integer_of(result)
    return _as_it_is(code, result.op)[0] if known is None else code.b(known, result.type)


def _select(code: Code, op: Operation) -> Thing:
    b, type, condition = code.b, type_of(op.results[0]), code.number(op.operands[0])
    first, second = (flatten(b, code.get(each), type) for each in op.operands[1:])
    return unflatten((b.select(condition, x, y) for x, y in zip(first, second, strict=True)), type)


def parts(b: Builder, z: Value) -> list[Value]:
    return [b.emit(complex.ReOp(z.ssa)), b.emit(complex.ImOp(z.ssa))]


def of_parts(b: Builder, real: Value, imaginary: Value) -> Value:
    type = ComplexType(real.type)  # pyright: ignore[reportArgumentType]
    return b.emit(complex.CreateOp(real.ssa, imaginary.ssa, type))


def _convert(code: Code, op: Operation) -> Thing:
    b, (source,), (result,) = code.b, op.operands, op.results
    if fir.viewed(result):
        return code.get(source)
    x, before, after = code.number(source), type_of(source), type_of(result)
    if types.is_address(result):
        return Place.of(from_bits(b, b.cast(x, i64), POINTER))
    if not isinstance(after, Number):
        raise Untranslatable(f"a conversion to '{types.text_of(result.type)}'")
    x = as_integer(b, x) if types.is_address(source) else x
    if is_complex(after.ir):
        return of_parts(b, *(b.cast(each, after.ir.element_type) for each in parts(b, x)))
    if x.type != i1 and (after.is_logical or (isinstance(before, Number) and before.is_logical)):
        x = x.differs(0)
    return b.cast(x, after.ir)


def _coordinate(op: Operation) -> int:
    if not isinstance(type_of(op.operands[0]), Number):
        raise Untranslatable("character operations, or a structure as a value")
    return attributes.numbers(op, "coor")[0]


def _extract(code: Code, op: Operation) -> Thing:
    part = (complex.ReOp, complex.ImOp)[_coordinate(op)]
    return code.b.emit(part(code.number(op.operands[0]).ssa))


def _insert(code: Code, op: Operation) -> Thing:
    index, both = _coordinate(op), parts(code.b, code.number(op.operands[0]))
    both[index] = code.number(op.operands[1])
    return of_parts(code.b, *both)


def _binary(operator: str) -> Rule:
    return lambda code, op: code.b.apply(operator, *map(code.number, op.operands))


def _negate(code: Code, op: Operation) -> Thing:
    return of_parts(code.b, *(-each for each in parts(code.b, code.number(op.operands[0]))))


def _compare(code: Code, op: Operation) -> Thing:
    (a, c), (x, y) = (parts(code.b, code.number(each)) for each in op.operands)
    equal = a.equals(x) & c.equals(y)
    return equal if attributes.number(op, "predicate") == _EQUAL else ~equal


def complex_power(b: Builder, z: Value, exponent: Value) -> Value:
    """To an integer, by squaring."""
    count, one = b.cast(exponent, i64), b(1, z.type)
    rest = b.max(count, -count)
    rounds = 32 if rest.known is None else rest.known.bit_length()
    with b.fold(0, rounds, 1, [one, z]) as state:
        total, square = state.values
        is_set = (rest >> b.cast(state.index, i64) & 1).differs(0)
        state.values = [b.select(is_set, total * square, total), square * square]
    return b.select(count < 0, one / state.values[0], state.values[0])


LAZY: dict[str, LazyRule] = {
    "arith.constant": _constant,
    "fir.convert": lambda code, result: _convert(code, result.op),
}
EAGER: dict[str, Rule] = {
    **dict.fromkeys(("arith", "math", "complex"), _as_it_is),
    "arith.select": _select,
    "complex.powi": lambda code, op: complex_power(code.b, *map(code.number, op.operands)),
    "fir.addc": _binary("+"),
    "fir.cmpc": _compare,
    "fir.convert": _convert,
    "fir.divc": _binary("/"),
    "fir.extract_value": _extract,
    "fir.insert_value": _insert,
    "fir.mulc": _binary("*"),
    "fir.negc": _negate,
    "fir.no_reassoc": lambda code, op: code.get(op.operands[0]),
    "fir.subc": _binary("-"),
}
