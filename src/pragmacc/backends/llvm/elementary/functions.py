"""Calls of the vector functions. A module defines each that it needs once, for LLVM to inline."""

from collections.abc import Callable
from functools import partial

from xdsl.dialects import arith, vector
from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, f32, f64
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from pragmacc.backends.llvm.elementary import exponentials, logarithms, powers, trigonometry
from pragmacc.backends.llvm.elementary.code import DOUBLE, FLOAT, Code, Vector
from pragmacc.backends.llvm.writer import FunctionWriter
from pragmacc.ir.types import is_vector
from pragmacc.ir.values import float_of

FUNCTIONS: dict[str, Callable[..., Vector]] = {
    name: getattr(module, name)
    for module, names in (
        (exponentials, "exp exp2 expm1 sinh cosh tanh erf erfc"),
        (logarithms, "log log2 log10 log1p asinh acosh atanh"),
        (powers, "pow cbrt"),
        (trigonometry, "sin cos tan asin acos atan atan2"),
    )
    for name in names.split()
}
_FORMATS = {f32: FLOAT, f64: DOUBLE}


def vector_call(w: FunctionWriter, name: str, op: Operation) -> str | None:
    """The text of a call that applies the C library's `name` to each lane, if we have one."""
    type, features = op.results[0].type, w.module.target.cpu_features
    if features is None or name not in FUNCTIONS or not is_vector(type):
        return None
    format = next((each for key, each in _FORMATS.items() if key == type.element_type), None)
    if format is None:
        return None
    function, operands = FUNCTIONS[name], list(op.operands)
    exponent = _constant(operands[-1]) if name == "pow" else None
    if exponent is not None and exponent in powers.SHORT_EXPONENTS:
        name, function = f"pow.{exponent}", partial(powers.short_pow, exponent=exponent)
        operands.pop()
    code = Code(format, type.get_shape()[0], features, w.module.declarations)
    symbol = code.define(name, function, lanes=code.lanes, arity=len(operands))
    return f"call <{code.lanes} x {format.name}> {symbol}({', '.join(map(w.typed, operands))})"


def _constant(value: SSAValue) -> float | None:
    """The number that all lanes are known to hold."""
    op = value.owner
    if isinstance(op, vector.BroadcastOp):
        return float_of(op.source)
    if isinstance(op, arith.ConstantOp) and isa(op.value, DenseIntOrFPElementsAttr):
        first = op.value.get_values()[0]
        return first if op.value.is_splat() and isinstance(first, float) else None
    return None
