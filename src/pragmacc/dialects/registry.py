"""Which dialects are known. Each is imported when a text first names it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from xdsl.ir import Attribute, Dialect, Operation

if TYPE_CHECKING:
    from pragmacc.dialects.rules.checking import Rule
    from pragmacc.dialects.text.forms import Form

_STOCK = ("builtin", "cf", "complex", "scf", "ub")
_EXTENDED = ("arith", "func", "gpu", "llvm", "math", "memref", "vector")
DIALECTS = ("acc", *_STOCK, *_EXTENDED)


@cache
def dialect(name: str) -> Dialect:
    """The ops, attributes and types of one of `DIALECTS`: xDSL's, and those that we add."""
    ops: list[type[Operation]] = []
    attributes: list[type[Attribute]] = []
    if name != "acc":
        stock = vars(import_module(f"xdsl.dialects.{name}")).values()
        found = next(each for each in stock if isinstance(each, Dialect) and each.name == name)
        ops, attributes = list(found.operations), list(found.attributes)
    if name not in _STOCK:
        ours = import_module(f"pragmacc.dialects.{name if name == 'acc' else f'extra.{name}'}")
        for each in vars(ours).values():
            if isinstance(each, type) and each.__module__.startswith(ours.__name__):
                if issubclass(each, Operation) and "name" in vars(each):
                    ops.append(each)
                elif issubclass(each, Attribute):
                    attributes.append(each)
    # Where both define a name, ours stands.
    ops = list({each.name: each for each in ops}.values())
    return Dialect(name, ops, list({each.name: each for each in attributes}.values()))


@cache
def _table(package: str, dialect: str, name: str) -> Mapping[str, Any]:
    known = dialect in DIALECTS
    return getattr(import_module(f"pragmacc.dialects.{package}.{dialect}"), name) if known else {}


@cache
def form_of(name: str, spelling: str = "default") -> Form | None:
    """Our syntax for an op. Without one, an op keeps the syntax that xDSL gives it, if any."""
    dialect = name.partition(".")[0]
    if dialect == "acc":
        return import_module("pragmacc.dialects.syntax.acc").forms(spelling).get(name)
    return _table("syntax", dialect, "FORMS").get(name)


@cache
def rule_of(name: str) -> Rule | None:
    """Our check of an op. Without one, an op of xDSL's is checked by its own class."""
    return _table("rules", name.partition(".")[0], "RULES").get(name)
