"""All that the translation of one function's statements and expressions needs."""

from __future__ import annotations

import ast
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from xdsl.ir import Block

from pragmacc.diagnostics import Rejected
from pragmacc.frontends.directives import DirectiveBuilder
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.outside import Outside
from pragmacc.frontends.python.values import Thing
from pragmacc.frontends.python.variables import Variables

Jump = type[ast.Break | ast.Continue | ast.Return]
Call = Callable[["Frame", object, Sequence[Thing], Mapping[str, Thing]], Thing]


@dataclass
class Frame:
    b: Code
    variables: Variables
    outside: Outside
    directives: DirectiveBuilder
    call: Call
    """Translates a call of another Python function."""
    targets: Mapping[Jump, Block] = field(default_factory=dict[Jump, Block])
    """Where each kind of jump goes from here."""
    generated: Mapping[str, Thing] = field(default_factory=dict[str, Thing])
    """The targets of the generator expressions around here."""
    construct: str | None = None
    """The kind of compute construct around here."""
    default: str | None = None
    """What the nearest `default` clause says."""
    skipped: list[Rejected] = field(default_factory=list[Rejected])
    """For each statement that had to be left out, what to say if it must be again."""

    @contextmanager
    def changed(self, **fields: object) -> Generator[None]:
        before = {name: getattr(self, name) for name in fields}
        vars(self).update(fields)
        try:
            yield
        finally:
            vars(self).update(before)
