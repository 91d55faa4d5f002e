"""The syntax of the `ub` dialect."""

from pragmacc.dialects.text.forms import Form, Optional
from pragmacc.dialects.text.parts import ATTRS

FORMS = {
    "ub.poison": Form(ATTRS, Optional(" <#value>"), " : !result"),
    "ub.unreachable": Form(ATTRS),
}
