"""The syntax of `module` and of the cast that stands for a conversion yet to be made."""

from pragmacc.dialects.text.forms import Form, Optional
from pragmacc.dialects.text.parts import ATTRS, KEYWORD_ATTRS, Body

FORMS = {
    "builtin.module": Form(
        Optional(" @sym_name"),
        KEYWORD_ATTRS,
        " ",
        Body("body", single=True),
        inherent=["sym_visibility"],
    ),
    "builtin.unrealized_conversion_cast": Form(
        Optional(" %inputs : !inputs"), " to !outputs", ATTRS
    ),
}
