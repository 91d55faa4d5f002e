"""The syntax of the `complex` dialect."""

from xdsl.dialects.builtin import i1

from pragmacc.dialects.syntax.arith import FASTMATH, binary
from pragmacc.dialects.text.forms import Form, same
from pragmacc.dialects.text.parts import ATTRS, element_of

UNARY = "conj cos exp expm1 log log1p neg rsqrt sign sin sqrt tan tanh"
BINARY = "add atan2 div mul pow sub"
TO_REAL = "abs angle im re"

_PART = element_of("complex", "complex")

FORMS: dict[str, Form] = {
    **same("complex", UNARY, Form(" %complex", FASTMATH, ATTRS, " : !complex", result="complex")),
    **same("complex", TO_REAL, Form(" %complex", FASTMATH, ATTRS, " : !complex", result=_PART)),
    **same("complex", BINARY, binary(FASTMATH)),
    **same("complex", "eq neq", Form(" %lhs, %rhs", ATTRS, " : !lhs", rhs="lhs", result=i1)),
    "complex.bitcast": Form(" %operand", ATTRS, " : !operand to !result"),
    "complex.constant": Form(" #value", ATTRS, " : !complex", names="cst"),
    "complex.create": Form(" %real, %imaginary", ATTRS, " : !complex", real=_PART, imaginary=_PART),
}
