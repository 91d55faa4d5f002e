"""The syntax of the `vector` dialect. Transfers and shuffles keep xDSL's."""

from __future__ import annotations

from xdsl.dialects import vector

from pragmacc.dialects.extra.vector import Punctuation, PunctuationAttr
from pragmacc.dialects.syntax.arith import FASTMATH
from pragmacc.dialects.text.forms import AnyOrder, Form, Optional
from pragmacc.dialects.text.parts import ATTRS, INDEX, Mixed, Short, element_of

_POSITION = Mixed("dynamic_position", "static_position")
_ALIGNED = ["alignment"]

FORMS = {
    "vector.print": Form(
        Optional(" %source : !source"),
        AnyOrder(
            " str #stringLiteral", Optional(" punctuation ", Short("punctuation", PunctuationAttr))
        ),
        ATTRS,
        inherent=["stringLiteral", "punctuation"],
        implied={"punctuation": PunctuationAttr(Punctuation.NEWLINE)},
    ),
    "vector.bitcast": Form(" %source", ATTRS, " : !source to !result"),
    "vector.broadcast": Form(" %source", ATTRS, " : !source to !vector"),
    "vector.create_mask": Form(" %mask_dim_sizes", ATTRS, " : !mask_vector", mask_dim_sizes=INDEX),
    "vector.step": Form(ATTRS, " : !result"),
    "vector.from_elements": Form(
        " %elements", ATTRS, " : !result", elements=element_of("result", "vector")
    ),
    "vector.extract": Form(
        " %vector", _POSITION, ATTRS, " : !result from !vector", dynamic_position=INDEX
    ),
    "vector.insert": Form(
        " %source, %dest ",
        _POSITION,
        ATTRS,
        " : !source into !dest",
        dynamic_position=INDEX,
        result="dest",
    ),
    "vector.fma": Form(" %lhs, %rhs, %acc", ATTRS, " : !lhs", rhs="lhs", acc="lhs", res="lhs"),
    "vector.reduction": Form(
        " ",
        Short("kind", vector.CombiningKindAttr),
        ", %vector",
        Optional(", %acc"),
        FASTMATH,
        ATTRS,
        " : !vector into !dest",
        acc="dest",
    ),
    "vector.load": Form(
        " %base[%indices]", ATTRS, " : !base, !result", indices=INDEX, inherent=_ALIGNED
    ),
    "vector.store": Form(
        " %vector, %base[%indices]", ATTRS, " : !base, !vector", indices=INDEX, inherent=_ALIGNED
    ),
    "vector.maskedload": Form(
        " %base[%indices], %mask, %pass_thru",
        ATTRS,
        " : !base, !mask, !pass_thru into !result",
        indices=INDEX,
        inherent=_ALIGNED,
    ),
    "vector.maskedstore": Form(
        " %base[%indices], %mask, %value_to_store",
        ATTRS,
        " : !base, !mask, !value_to_store",
        indices=INDEX,
        inherent=_ALIGNED,
    ),
    "vector.gather": Form(
        " %base[%offsets] [%indices], %mask, %pass_thru",
        ATTRS,
        " : !base, !indices, !mask, !pass_thru into !result",
        offsets=INDEX,
        inherent=_ALIGNED,
    ),
    "vector.scatter": Form(
        " %base[%offsets] [%indices], %mask, %value",
        ATTRS,
        " : !base, !indices, !mask, !value",
        offsets=INDEX,
        inherent=_ALIGNED,
    ),
}
