"""Each op of the `complex` dialect as a formula on real and imaginary parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.dialects import complex, math
from xdsl.dialects.builtin import ComplexType
from xdsl.irdl import IRDLOperation

from pragmacc.ir.builder import Builder, Operand, Value
from pragmacc.ir.types import is_complex, is_float


def _real(kind: type[IRDLOperation], *arguments: Value) -> Value:
    b, type = arguments[0].builder, arguments[0].type
    return b.emit(kind.build(operands=b.ssa(arguments), result_types=[type]))


@dataclass(frozen=True)
class _Complex:
    re: Value
    im: Value

    @staticmethod
    def of(b: Builder, value: Value) -> _Complex:
        assert is_complex(value.type)
        return _Complex(b.emit(complex.ReOp(value.ssa)), b.emit(complex.ImOp(value.ssa)))

    @property
    def b(self) -> Builder:
        return self.re.builder

    def whole(self) -> Value:
        assert is_float(self.re.type)
        return self.b.emit(complex.CreateOp(self.re.ssa, self.im.ssa, ComplexType(self.re.type)))

    def constant(self, re: float) -> _Complex:
        return _Complex(self.b(re, self.re.type), self.b(0, self.re.type))

    def unless(self, condition: Operand, other: _Complex) -> _Complex:
        select = self.b.select
        return _Complex(select(condition, other.re, self.re), select(condition, other.im, self.im))

    def is_zero(self) -> Value:
        return self.re.equals(0) & self.im.equals(0)

    def __add__(self, other: _Complex) -> _Complex:
        return _Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: _Complex) -> _Complex:
        return _Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, z: _Complex) -> _Complex:
        return _Complex(self.re * z.re - self.im * z.im, self.re * z.im + self.im * z.re)

    def __truediv__(self, z: _Complex) -> _Complex:
        """Smith's method, which scales by the divisor's larger part so that nothing overflows."""
        upright = _real(math.AbsFOp, z.re) >= _real(math.AbsFOp, z.im)
        top, bottom = (_Complex(w.im, -w.re).unless(upright, w) for w in (self, z))
        ratio = bottom.im / bottom.re
        scale = bottom.re + bottom.im * ratio
        quotient = _Complex((top.re + top.im * ratio) / scale, (top.im - top.re * ratio) / scale)
        return quotient.unless(z.is_zero(), _Complex(self.re / z.re, self.im / z.re))

    def times_i(self) -> _Complex:
        return _Complex(-self.im, self.re)

    def over_i(self) -> _Complex:
        return _Complex(self.im, -self.re)


def _abs(z: _Complex) -> Value:
    """Scales by a power of two where a square would overflow or vanish, which rounds nothing."""
    b, type = z.b, z.re.type
    assert is_float(type)
    limit = 2.0 ** {16: 4, 32: 60, 64: 500}[type.bitwidth]
    largest = b.max(_real(math.AbsFOp, z.re), _real(math.AbsFOp, z.im))
    small = b.select(largest < 1 / limit, b(limit**1.25, type), 1)
    scale = b.select(largest > limit, 1 / limit**1.25, small)
    re, im = z.re * scale, z.im * scale
    length = _real(math.SqrtOp, re * re + im * im) / scale
    return b.select(largest.equals(float("inf")), largest, length)


def _angle(z: _Complex) -> Value:
    return _real(math.Atan2Op, z.im, z.re)


def _exp(z: _Complex) -> _Complex:
    size = _real(math.ExpOp, z.re)
    im = z.b.select(z.im.equals(0), z.im, size * _real(math.SinOp, z.im))
    return _Complex(size * _real(math.CosOp, z.im), im)


def _expm1(z: _Complex) -> _Complex:
    half = _real(math.SinOp, z.im * 0.5)
    re = _real(math.ExpM1Op, z.re) * _real(math.CosOp, z.im) - 2 * half * half
    return _Complex(re, _exp(z).im)


def _log(z: _Complex) -> _Complex:
    return _Complex(_real(math.LogOp, _abs(z)), _angle(z))


def _log1p(z: _Complex) -> _Complex:
    far = _log(_Complex(z.re + 1, z.im))
    near = _real(math.Log1pOp, z.re * (z.re + 2) + z.im * z.im) * 0.5
    return _Complex(z.b.select(_abs(z) < 0.5, near, far.re), far.im)


def _sqrt(z: _Complex) -> _Complex:
    large = _real(math.SqrtOp, _abs(z) * 0.5 + _real(math.AbsFOp, z.re) * 0.5)
    small = _real(math.AbsFOp, z.im) / (2 * large)
    root = _Complex(large, small).unless(z.re < 0, _Complex(small, large))
    root = root.unless(z.is_zero(), z.constant(0))
    return _Complex(root.re, _real(math.CopySignOp, root.im, z.im))


def _pow(z: _Complex, w: _Complex) -> _Complex:
    power = _exp(w * _log(z)).unless(z.is_zero() & (w.re > 0), z.constant(0))
    return power.unless(w.is_zero(), z.constant(1))


def _cos(z: _Complex) -> _Complex:
    re = _real(math.CosOp, z.re) * _real(math.CoshOp, z.im)
    return _Complex(re, -(_real(math.SinOp, z.re) * _real(math.SinhOp, z.im)))


def _sin(z: _Complex) -> _Complex:
    re = _real(math.SinOp, z.re) * _real(math.CoshOp, z.im)
    return _Complex(re, _real(math.CosOp, z.re) * _real(math.SinhOp, z.im))


def _tanh(z: _Complex) -> _Complex:
    tanh, tan, cosh = _real(math.TanhOp, z.re), _real(math.TanOp, z.im), _real(math.CoshOp, z.re)
    scale = 1 + tanh * tan * tanh * tan
    return _Complex(tanh * (1 + tan * tan) / scale, tan / scale / cosh / cosh)


def _sign(z: _Complex) -> _Complex:
    length = _abs(z)
    return _Complex(z.re / length, z.im / length).unless(z.is_zero(), z)


_UNARY: dict[str, Callable[[_Complex], _Complex | Value]] = {
    "abs": _abs,
    "angle": _angle,
    "conj": lambda z: _Complex(z.re, -z.im),
    "cos": _cos,
    "exp": _exp,
    "expm1": _expm1,
    "log": _log,
    "log1p": _log1p,
    "neg": lambda z: _Complex(-z.re, -z.im),
    "rsqrt": lambda z: z.constant(1) / _sqrt(z),
    "sign": _sign,
    "sin": _sin,
    "sqrt": _sqrt,
    "tan": lambda z: _tanh(z.times_i()).over_i(),
    "tanh": _tanh,
}
_BINARY: dict[str, Callable[[_Complex, _Complex], _Complex | Value]] = {
    "add": _Complex.__add__,
    "sub": _Complex.__sub__,
    "mul": _Complex.__mul__,
    "div": _Complex.__truediv__,
    "eq": lambda z, w: z.re.equals(w.re) & z.im.equals(w.im),
    "neq": lambda z, w: z.re.differs(w.re) | z.im.differs(w.im),
    "pow": _pow,
    "atan2": lambda y, x: _log((x + y.times_i()) / _sqrt(x * x + y * y)).over_i(),
}


def _rule(formula: Callable[..., _Complex | Value]) -> Callable[..., Value]:
    def expand(b: Builder, *operands: Value) -> Value:
        result = formula(*(_Complex.of(b, operand) for operand in operands))
        return result.whole() if isinstance(result, _Complex) else result

    return expand


RULES = {f"complex.{name}": _rule(formula) for name, formula in (_UNARY | _BINARY).items()}
