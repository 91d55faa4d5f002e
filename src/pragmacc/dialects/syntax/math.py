"""The syntax of the `math` dialect."""

from pragmacc.dialects.syntax.arith import FASTMATH, binary
from pragmacc.dialects.text.forms import Form, same
from pragmacc.dialects.text.parts import ATTRS, bools_for

UNARY = (
    "absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor log "
    "log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"
)
UNARY_ON_INTEGERS = "absi ctlz cttz ctpop"
CLASSIFYING = "isnan isinf isfinite isnormal"

FORMS: dict[str, Form] = {
    **same("math", UNARY, Form(" %operand", FASTMATH, ATTRS, " : !result", operand="result")),
    **same("math", UNARY_ON_INTEGERS, Form(" %operand", ATTRS, " : !result", operand="result")),
    **same(
        "math",
        CLASSIFYING,
        Form(" %operand", FASTMATH, ATTRS, " : !operand", result=bools_for("operand")),
    ),
    **same("math", "atan2 copysign powf", binary(FASTMATH)),
    "math.ipowi": binary(),
    "math.fpowi": Form(" %lhs, %rhs", FASTMATH, ATTRS, " : !lhs, !rhs", result="lhs"),
    "math.fma": Form(
        " %a, %b, %c", FASTMATH, ATTRS, " : !result", a="result", b="result", c="result"
    ),
    "math.clampf": Form(
        " %value to [%min, %max]",
        FASTMATH,
        ATTRS,
        " : !result",
        value="result",
        min="result",
        max="result",
    ),
}
