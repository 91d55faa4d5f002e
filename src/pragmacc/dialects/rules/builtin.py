"""The rules of `module`."""

from xdsl.ir import Operation

from pragmacc.diagnostics import note
from pragmacc.dialects.locations import position_of
from pragmacc.dialects.rules.checking import Check, anything, fail, symbol_name


def symbol_table(check: Check) -> None:
    block = check.block(check.op.regions[0])
    check.require(not block.args, "region should have no arguments")
    seen: dict[str, Operation] = {}
    for op in block.ops:
        if (name := symbol_name(op)) is not None and seen.setdefault(name, op) is not op:
            earlier = note("see existing symbol definition here", position_of(seen[name]))
            fail(op, f"redefinition of symbol named '{name}'", earlier)


def symbol(check: Check) -> None:
    visibility = check.property("sym_visibility")
    check.require(
        visibility is None or visibility.data in ("public", "private", "nested"),
        'visibility expected to be one of ["public", "private", "nested"]',
    )
    parent = check.op.parent_op()
    if parent and parent.name not in ("builtin.module", "gpu.module", "builtin.unregistered"):
        check.fail("symbol's parent must have the SymbolTable trait")


RULES = {"builtin.module": symbol_table, "builtin.unrealized_conversion_cast": anything}
