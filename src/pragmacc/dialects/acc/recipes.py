"""Recipes: how to make, fill, combine and release the private copies of one type of variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Region, TypeAttribute
from xdsl.irdl import irdl_op_definition, prop_def, region_def, traits_def
from xdsl.traits import IsolatedFromAbove, SymbolOpInterface

from pragmacc.dialects.acc.attributes import ReductionOperatorAttr
from pragmacc.dialects.acc.base import AccOp, body_or
from pragmacc.dialects.acc.enums import ReductionOperator


class RecipeOp(AccOp):
    """A recipe. Each region's arguments are the variables below, then the clause's bounds.

    `init(original)` yields the private copy; `destroy(original, private)` may have no block.
    A constructor fills in a region that it is not given with an empty block of those arguments.
    """

    sym_name = prop_def(StringAttr)
    type = prop_def(TypeAttribute)

    traits = traits_def(IsolatedFromAbove(), SymbolOpInterface())

    if TYPE_CHECKING:
        init_region: Region
        destroy_region: Region


@irdl_op_definition
class PrivateRecipeOp(RecipeOp):
    """How to make a private copy: `init` yields it, and the optional `destroy` releases it."""

    name = "acc.private.recipe"

    init_region = region_def()
    destroy_region = region_def()

    def __init__(
        self, name: str, type: Attribute, init: Region | None = None, destroy: Region | None = None
    ) -> None:
        self._build(
            {"sym_name": StringAttr(name), "type": type},
            regions=[body_or(init, args=[type]), destroy or Region()],
        )


@irdl_op_definition
class FirstprivateRecipeOp(RecipeOp):
    """A private recipe with a `copy` region, which fills its second argument from its first."""

    name = "acc.firstprivate.recipe"

    init_region = region_def()
    copy_region = region_def()
    destroy_region = region_def()

    def __init__(
        self,
        name: str,
        type: Attribute,
        init: Region | None = None,
        copy: Region | None = None,
        destroy: Region | None = None,
    ) -> None:
        regions = [body_or(init, args=[type]), body_or(copy, args=[type, type])]
        self._build(
            {"sym_name": StringAttr(name), "type": type}, regions=[*regions, destroy or Region()]
        )


@irdl_op_definition
class ReductionRecipeOp(RecipeOp):
    """How to reduce: `init` yields a copy that holds the identity.

    `combiner` folds its second argument into its first, and yields the first.
    """

    name = "acc.reduction.recipe"

    reduction_operator = prop_def(ReductionOperatorAttr, prop_name="reductionOperator")
    init_region = region_def()
    combiner_region = region_def()
    destroy_region = region_def()

    def __init__(
        self,
        name: str,
        type: Attribute,
        operator: ReductionOperator,
        init: Region | None = None,
        combiner: Region | None = None,
        destroy: Region | None = None,
    ) -> None:
        regions = [body_or(init, args=[type]), body_or(combiner, args=[type, type])]
        self._build(
            {
                "sym_name": StringAttr(name),
                "type": type,
                "reductionOperator": ReductionOperatorAttr(operator),
            },
            regions=[*regions, destroy or Region()],
        )

    @property
    def operator(self) -> ReductionOperator:
        return self.reduction_operator.data
