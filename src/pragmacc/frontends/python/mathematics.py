"""The functions of numbers in `math`, `cmath` and NumPy.

Those of `math` and `cmath` compute in double precision and give Python's numbers. NumPy's keep the
precision of their arguments.
"""

import ast
import cmath
import math as python_math
from collections.abc import Callable
from functools import partial

import numpy as np
from xdsl.dialects import arith, complex, math, scf
from xdsl.dialects.builtin import i1
from xdsl.ir import Block, Region
from xdsl.irdl import IRDLOperation

from pragmacc.dialects import extra
from pragmacc.frontends.python import operators
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.numbers import (
    as_index,
    boolean,
    constant,
    convert,
    from_parts,
    imaginary,
    inexact,
    integer,
    ir_type,
    is_true,
    kind,
    part_of,
    promote,
    real,
    value_of,
)
from pragmacc.frontends.python.operators import binary, choose, compare
from pragmacc.frontends.python.types import BOOL, COMPLEX, FLOAT, INT, Number
from pragmacc.frontends.python.values import Scalar

Function = Callable[..., Scalar]
_Unary = Callable[[Code, Scalar], Scalar]
_Binary = Callable[[Code, Scalar, Scalar], Scalar]
_Op = type[IRDLOperation]
_BOOL = Number("bool")


def _floating(name: str, b: Code, *given: Scalar) -> Scalar:
    """One op, in the least floating-point type that holds the arguments."""
    type = inexact(promote(*(each.type for each in given)))
    op = _OPS[name][kind(type) == "c"]
    if op is None:
        raise b.error(f"{name}() does not take complex numbers")
    return Scalar(type, b.op(op, *(value_of(b, each, type) for each in given)))


# By NumPy's name, the op for real numbers and the op for complex ones.
_OPS: dict[str, tuple[_Op, _Op | None]] = {
    "sqrt": (math.SqrtOp, complex.SqrtOp),
    "exp": (math.ExpOp, complex.ExpOp),
    "expm1": (math.ExpM1Op, complex.Expm1Op),
    "log": (math.LogOp, complex.LogOp),
    "log1p": (math.Log1pOp, complex.Log1pOp),
    "sin": (math.SinOp, complex.SinOp),
    "cos": (math.CosOp, complex.CosOp),
    "tan": (math.TanOp, complex.TanOp),
    "tanh": (math.TanhOp, complex.TanhOp),
    "sinh": (math.SinhOp, None),
    "cosh": (math.CoshOp, None),
    "cbrt": (math.CbrtOp, None),
    "exp2": (math.Exp2Op, None),
    "log2": (math.Log2Op, None),
    "log10": (math.Log10Op, None),
    "asin": (math.AsinOp, None),
    "acos": (math.AcosOp, None),
    "atan": (math.AtanOp, None),
    "asinh": (math.AsinhOp, None),
    "acosh": (math.AcoshOp, None),
    "atanh": (math.AtanhOp, None),
    "fabs": (math.AbsFOp, None),
    "rint": (math.RoundEvenOp, None),
    "floor": (math.FloorOp, None),
    "ceil": (math.CeilOp, None),
    "trunc": (math.TruncOp, None),
    "erf": (math.ErfOp, None),
    "erfc": (extra.ErfcOp, None),
    "atan2": (math.Atan2Op, None),
    "copysign": (math.CopySignOp, None),
    "fmod": (extra.RemfOp, None),
}
_TWO = ("atan2", "copysign", "fmod")


def _one(name: str) -> _Unary:
    return lambda b, x: _floating(name, b, x)


def _two(name: str) -> _Binary:
    return lambda b, x, y: _floating(name, b, x, y)


square_root = _one("sqrt")


def limits(type: Number) -> tuple[int, int]:
    info = np.iinfo(type.dtype)
    return info.min, info.max


def absolute(b: Code, x: Scalar, /) -> Scalar:
    if x.type.weak and x.constant is not None:
        return constant(abs(x.constant))
    if kind(x.type) in "bu":
        return convert(b, x, INT) if x.type.weak else x
    op = {"i": math.AbsIOp, "f": math.AbsFOp, "c": complex.AbsOp}[kind(x.type)]
    return Scalar(part_of(x.type), b.op(op, value_of(b, x), type=ir_type(part_of(x.type))))


def conjugate(b: Code, x: Scalar, /) -> Scalar:
    return Scalar(x.type, b.op(complex.ConjOp, value_of(b, x))) if kind(x.type) == "c" else x


def _angle(b: Code, z: Scalar, /) -> Scalar:
    return _floating("atan2", b, imaginary(b, z), real(b, z))


def _hypot(b: Code, x: Scalar, y: Scalar, /) -> Scalar:
    type = promote(inexact(promote(x.type, y.type)), COMPLEX)
    parts = (value_of(b, each, part_of(type)) for each in (x, y))
    return absolute(b, Scalar(type, from_parts(b, type, *parts)))


def _extreme(op: _Op, is_greatest: bool) -> _Binary:
    def extreme(b: Code, x: Scalar, y: Scalar, /) -> Scalar:
        type = Number(promote(x.type, y.type).dtype)
        x, y = convert(b, x, type), convert(b, y, type)
        if kind(type) == "f":
            return Scalar(type, b.op(op, value_of(b, x), value_of(b, y)))
        return operators.extreme(is_greatest, b, x, y)

    return extreme


maximum, minimum = _extreme(arith.MaximumfOp, True), _extreme(arith.MinimumfOp, False)


def _clip(b: Code, a: Scalar, a_min: Scalar, a_max: Scalar) -> Scalar:
    return minimum(b, maximum(b, a, a_min), a_max)


def _where(b: Code, condition: Scalar, x: Scalar, y: Scalar, /) -> Scalar:
    return choose(b, is_true(b, condition), x, y, promote(x.type, y.type))


def _sign(b: Code, x: Scalar, /) -> Scalar:
    result = x
    for test, value in ((ast.Gt, 1), (ast.Lt, -1), (ast.Eq, 0)):
        holds = is_true(b, compare(test, b, x, constant(0)))
        result = choose(b, holds, constant(value), result, x.type)
    return result


def _classify(op: type[extra.FloatClassOp], b: Code, x: Scalar, /) -> Scalar:
    is_finite = op is extra.IsFiniteOp
    if kind(x.type) == "c":
        parts = (_classify(op, b, part(b, x)) for part in (real, imaginary))
        return binary(ast.BitAnd if is_finite else ast.BitOr, b, *parts)
    return boolean(b.emit(op(value_of(b, x).ssa)) if kind(x.type) == "f" else b(is_finite, i1))


def _whole(name: str, b: Code, x: Scalar, /) -> Scalar:
    return _floating(name, b, x) if kind(x.type) in "fc" else x


def to_int(name: str, b: Code, x: Scalar, /) -> Scalar:
    return convert(b, _whole(name, b, x), INT, checked=True)


def rounded(b: Code, a: Scalar, decimals: Scalar | None = None) -> Scalar:
    """As NumPy rounds: it scales by a power of ten."""
    if decimals is None or decimals.constant == 0:
        return _whole("rint", b, a)
    digits = decimals.constant
    if not isinstance(digits, int) or abs(digits) > 300 or (kind(a.type) != "f" and digits < 0):
        raise b.error("the digits to round to must be a small constant")
    if kind(a.type) in "biu":
        return a
    scale, (there, back) = (
        constant(10.0 ** abs(digits)),
        (ast.Mult, ast.Div)[:: 1 if digits > 0 else -1],
    )
    return convert(
        b, binary(back, b, _floating("rint", b, binary(there, b, a, scale)), scale), a.type
    )


def _fmod(b: Code, x: Scalar, y: Scalar, /) -> Scalar:
    type = promote(x.type, y.type)
    if kind(type) == "i":
        return Scalar(type, value_of(b, x, type) % value_of(b, y, type))
    return _floating("fmod", b, x, y) if kind(type) in "fc" else binary(ast.Mod, b, x, y)


def _gcd(b: Code, x: Scalar, y: Scalar, /) -> Scalar:
    start = b.ssa(as_index(b, absolute(b, each), "an argument of gcd()") for each in (x, y))
    types = [each.type for each in start]
    test, step = Block(arg_types=types), Block(arg_types=types)
    loop = b.insert(scf.WhileOp(start, types, Region(test), Region(step)))
    with b.inside(test):
        b.insert(scf.ConditionOp(b(test.args[1]).differs(0).ssa, *test.args))
    with b.inside(step):
        b.insert(scf.YieldOp(step.args[1], b.op(arith.RemUIOp, *step.args).ssa))
    return integer(b(loop.results[0]))


def _isqrt(b: Code, x: Scalar, /) -> Scalar:
    n = as_index(b, x, "the argument of isqrt()")
    b.require(n >= 0, "isqrt() argument must be nonnegative", "VALUE")
    root = value_of(b, square_root(b, integer(n)), INT)
    return integer(b.select(b.test("ugt", root * root, n), root - 1, root))


def _logarithm(b: Code, x: Scalar, base: Scalar | None = None, /) -> Scalar:
    logs = [_floating("log", b, each) for each in (x, base) if each]
    return logs[0] if base is None else binary(ast.Div, b, *logs)


def _scaled(factor: float) -> _Unary:
    return lambda b, x: binary(ast.Mult, b, convert(b, x, inexact(x.type)), constant(factor))


def _logical(op: type[ast.operator]) -> _Binary:
    return lambda b, x, y: binary(op, b, convert(b, x, _BOOL), convert(b, y, _BOOL))


def _logical_not(b: Code, x: Scalar, /) -> Scalar:
    return operators.invert(b, convert(b, x, _BOOL))


def _square(b: Code, x: Scalar, /) -> Scalar:
    return binary(ast.Pow, b, x, constant(2))


_OPERATORS = {
    **{"add": ast.Add, "subtract": ast.Sub, "multiply": ast.Mult, "divide": ast.Div},
    **{"floor_divide": ast.FloorDiv, "mod": ast.Mod, "power": ast.Pow},
    **{"bitwise_and": ast.BitAnd, "bitwise_or": ast.BitOr, "bitwise_xor": ast.BitXor},
    **{"left_shift": ast.LShift, "right_shift": ast.RShift},
}
_TESTS = {
    **{"less": ast.Lt, "less_equal": ast.LtE, "greater": ast.Gt, "greater_equal": ast.GtE},
    **{"equal": ast.Eq, "not_equal": ast.NotEq},
}

_SHARED: dict[str, Function] = {
    **{name: _two(name) if name in _TWO else _one(name) for name in _OPS},
    "isnan": partial(_classify, extra.IsNaNOp),
    "isinf": partial(_classify, extra.IsInfOp),
    "isfinite": partial(_classify, extra.IsFiniteOp),
    "hypot": _hypot,
    "degrees": _scaled(180 / python_math.pi),
    "radians": _scaled(python_math.pi / 180),
}
_NUMPY: dict[str, Function] = {
    **_SHARED,
    **{name: partial(binary, op) for name, op in _OPERATORS.items()},
    **{name: partial(compare, op) for name, op in _TESTS.items()},
    **{name: partial(_whole, name) for name in ("floor", "ceil", "trunc")},
    "logical_and": _logical(ast.BitAnd),
    "logical_or": _logical(ast.BitOr),
    "logical_xor": _logical(ast.BitXor),
    "logical_not": _logical_not,
    "rad2deg": _SHARED["degrees"],
    "deg2rad": _SHARED["radians"],
    "maximum": maximum,
    "minimum": minimum,
    "fmax": _extreme(arith.MaxnumfOp, True),
    "fmin": _extreme(arith.MinnumfOp, False),
    "negative": operators.negative,
    "invert": operators.invert,
    "abs": absolute,
    "conj": conjugate,
    "angle": _angle,
    "square": _square,
    "sign": _sign,
    "clip": _clip,
    "where": _where,
    "fmod": _fmod,
    "round": rounded,
    "around": rounded,
}
_DOUBLE: dict[str, Function] = {
    **_SHARED,
    "log": _logarithm,
    "pow": partial(binary, ast.Pow),
    "phase": _angle,
}
_INTEGRAL: dict[str, Function] = {
    **{name: partial(to_int, name) for name in ("floor", "ceil", "trunc")},
    "gcd": _gcd,
    "isqrt": _isqrt,
}

NUMPY = {getattr(np, name): function for name, function in _NUMPY.items() if hasattr(np, name)}
"""These also take arrays."""
PYTHON: dict[object, tuple[Function, Number | None]] = {
    **{
        getattr(module, name): (function, type)
        for module, type in ((python_math, FLOAT), (cmath, COMPLEX))
        for name, function in _DOUBLE.items()
        if hasattr(module, name)
    },
    **{getattr(python_math, name): (function, None) for name, function in _INTEGRAL.items()},
}
"""Each with the type that it converts its arguments to."""


def pythons(b: Code, x: Scalar) -> Scalar:
    """`x.item()`."""
    types = {"b": BOOL, "f": FLOAT, "c": COMPLEX}
    return convert(b, x, types.get(kind(x.type), INT))
