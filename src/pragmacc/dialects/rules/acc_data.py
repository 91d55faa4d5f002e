"""The rules of data clauses and recipes."""

from __future__ import annotations

from xdsl.ir import Region

from pragmacc.dialects import acc, registry
from pragmacc.dialects.constraints import is_memref
from pragmacc.dialects.rules.acc_clauses import check_clauses
from pragmacc.dialects.rules.builtin import symbol
from pragmacc.dialects.rules.checking import Check, Rule, anything, exits
from pragmacc.dialects.text.attribute_writer import text_of
from pragmacc.dialects.text.forms import same

_CALLED = {
    "nocreate": "no_create",
    "firstprivate_map": "firstprivate",
    "update_device": "device",
    "update_host": "host",
    "declare_device_resident": "device_resident",
    "declare_link": "link",
}
"""What MLIR's messages call some ops."""
_MAY_BE_A_SECTION = (acc.PrivatizingOp, acc.FirstprivateMapInitialOp)
"""The private copy of a section has the section's type, not the variable's."""
_RECIPES: dict[object, type[acc.RecipeOp]] = {
    acc.PrivateOp: acc.PrivateRecipeOp,
    acc.FirstprivateOp: acc.FirstprivateRecipeOp,
    acc.ReductionOp: acc.ReductionRecipeOp,
}


def _data_clause(check: Check) -> None:
    op: acc.DataClauseOp = check.op
    word = op.name.removeprefix("acc.")
    if op.clause not in op.CLAUSES and not (isinstance(op, acc.CopyinOp) and op.implicit):
        check.fail(
            f"data clause associated with {_CALLED.get(word, word)} operation must match its "
            "intent or specify original clause this operation was decomposed from"
        )
    if "var" in check.values:
        check.require(
            not is_memref(check.type("var")) or check.property("varType") != check.type("var"),
            "varType must capture the element type of var",
        )
        if not isinstance(op, _MAY_BE_A_SECTION):
            check.same("acc_var", check.type("var"), "input and output types must match")
    if invalid := op.modifiers.data & ~op.MODIFIERS:
        check.require(op.MODIFIERS, "no data clause modifiers are allowed")
        words = text_of(acc.ModifierAttr(invalid)).split()[-1].removesuffix(">")
        check.fail(f"invalid data clause modifiers: {words}")
    check_clauses(check)
    if recipe_class := _RECIPES.get(type(op)):
        _names_recipe(check, word, recipe_class)


def _names_recipe(check: Check, word: str, recipe_class: type[acc.RecipeOp]) -> None:
    reference, var = check.property("recipe"), check.type("var")
    if reference is None:
        mappable = check.property("varType") == var and var.name == "builtin.unregistered"
        check.require(mappable and word != "reduction", f"recipe expected for {word}")
    elif not isinstance(check.symbols.find(check.op, reference), recipe_class):
        check.fail(f"expected symbol reference {reference} to point to a {word} declaration")


def _takes(check: Check, region: Region, name: str, count: int, complaint: str) -> None:
    entry = region.first_block
    if entry is None:
        check.fail(f"expects non-empty {name} region")
    wanted = (check.op.type,) * count
    check.require(entry.arg_types[:count] == wanted, f"expects {name} region {complaint}")


def _recipe(check: Check) -> None:
    symbol(check)
    op: acc.RecipeOp = check.op
    kind = "reduction" if isinstance(op, acc.ReductionRecipeOp) else "privatization"
    _takes(check, op.init_region, "init", 1, f"first argument of the {kind} type")
    if isinstance(op, acc.FirstprivateRecipeOp):
        _takes(check, op.copy_region, "copy", 1, f"with two arguments of the {kind} type")
        two = len(op.copy_region.blocks[0].args) >= 2
        check.require(two, f"expects copy region with two arguments of the {kind} type")
    if isinstance(op, acc.ReductionRecipeOp):
        complaint = "with the first two arguments of the reduction type"
        _takes(check, op.combiner_region, "combiner", 2, complaint)
        check.require(
            all(end.operand_types == (op.type,) for end in exits(op.combiner_region, "acc.yield")),
            "expects combiner region to yield a value of the reduction type",
        )
    if op.destroy_region.blocks:
        _takes(check, op.destroy_region, "destroy", 1, f"first argument of the {kind} type")


def _bounds(check: Check) -> None:
    given = check.values["extent"] or check.values["upperbound"]
    check.require(given, "expected extent or upperbound.")


DATA_RULES: dict[str, Rule] = {
    **{
        op.name: _data_clause
        for op in registry.dialect("acc").operations
        if issubclass(op, acc.DataClauseOp)
    },
    **same("acc", "private.recipe firstprivate.recipe reduction.recipe", _recipe),
    **same("acc", "get_lowerbound get_upperbound get_stride get_extent", anything),
    "acc.bounds": _bounds,
}
