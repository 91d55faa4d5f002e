"""The rules of the `math` dialect."""

from pragmacc.dialects.constraints import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE
from pragmacc.dialects.rules.arith import same_shape
from pragmacc.dialects.rules.checking import Rule, every, typed, uniform
from pragmacc.dialects.syntax.math import CLASSIFYING, UNARY, UNARY_ON_INTEGERS
from pragmacc.dialects.text.forms import same

RULES: dict[str, Rule] = {
    **same("math", f"{UNARY} atan2 copysign powf fma clampf", uniform(FLOAT_LIKE)),
    **same("math", f"{UNARY_ON_INTEGERS} ipowi", uniform(INTEGER_LIKE)),
    **same(
        "math",
        CLASSIFYING,
        every(typed(operand=FLOAT_LIKE, result=BOOL_LIKE), same_shape("operand", "result")),
    ),
    "math.fpowi": every(
        typed(lhs=FLOAT_LIKE, rhs=INTEGER_LIKE, result="lhs"), same_shape("lhs", "rhs")
    ),
}
