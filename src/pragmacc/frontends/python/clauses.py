"""From a call of a directive's function, with its keywords, to a directive with its clauses."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import cast

from xdsl.ir import SSAValue

from pragmacc.diagnostics import error
from pragmacc.frontends import directives
from pragmacc.frontends.directives import Argument, Clause, Directive, Evaluated, Section, Takes
from pragmacc.frontends.python import views
from pragmacc.frontends.python.expressions import (
    condition,
    evaluate,
    evaluate_listed,
    global_named,
)
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.numbers import as_index, kind
from pragmacc.frontends.python.types import Number
from pragmacc.frontends.python.values import (
    Items,
    Known,
    Scalar,
    Thing,
    View,
    describe,
)

_Clause = Clause[directives.Variable, directives.Number]
_OPERATORS = {{"&&": "and", "||": "or"}.get(each, each): each for each in directives.REDUCTIONS}
_WRITING = ("copy", "copyout", "host", "reduction")


def directive_name(f: Frame, node: ast.expr) -> str | None:
    """If `node` calls a directive's function."""
    callee = global_named(f, node.func) if isinstance(node, ast.Call) else None
    if not inspect.isfunction(callee) or not str(callee.__module__).startswith("pragmacc."):
        return None
    own = "wait" if callee.__name__ == "wait_all" else callee.__name__
    return next((x for x in (own, own.replace("_", " ")) if x in directives.DIRECTIVES), None)


def read(f: Frame, name: str, call: ast.Call, first: Sequence[_Clause] = ()) -> Evaluated:
    """Evaluates its keywords, and checks them. A clause that is given False or None is left out."""
    callee = cast(Known, evaluate(f, call.func)).value
    parameters = inspect.signature(cast(Callable[..., object], callee)).parameters.values()
    allowed = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
    reader, clauses = _Reader(f, name, allowed), list(first)
    for keyword in sorted(call.keywords, key=lambda each: each.arg == "device_type"):
        if keyword.arg != "devnum" or name != "wait":
            with f.b.at(keyword):
                clauses += reader.clauses(keyword.arg, keyword.value)
    directive = Directive(name, f.b.position, tuple(clauses))
    directives.check(directive, lambda variable: variable.name)
    return directive


def read_wait(f: Frame, call: ast.Call) -> Evaluated:
    queues = [Argument(each) for node in call.args for each in _integers(f, evaluate(f, node))]
    for keyword in (each for each in call.keywords if each.arg == "devnum"):
        queues += [Argument(x, "devnum") for x in _integers(f, evaluate(f, keyword.value))]
    return read(f, "wait", call, [Clause("wait", f.b.position, (), tuple(queues))])


def of_routine(given: Mapping[str, object]) -> Evaluated:
    """From the keywords of `routine`."""

    def levels(keywords: Mapping[str, object]) -> Iterator[_Clause]:
        return (Clause(name) for name, value in keywords.items() if value and name != "device_type")

    clauses = list(levels(given)) or [Clause("seq")]
    by_device = cast(Mapping[str, Mapping[str, object]], given.get("device_type", {}))
    for device, own in by_device.items():
        clauses += [Clause("device_type", words=(device,)), *levels(own)]
    directives.check(directive := Directive("routine", None, tuple(clauses)))
    return directive


def _integers(f: Frame, thing: Thing) -> list[directives.Number]:
    if isinstance(thing, Items):
        return [number for item in thing.items for number in _integers(f, item)]
    if isinstance(thing, Known) and thing.value == "*":
        return [directives.STAR]
    value = as_index(f.b, thing, "this argument")
    return [value.ssa if value.known is None else value.known]


class _Reader:
    def __init__(self, f: Frame, directive: str, allowed: Sequence[str]) -> None:
        self.f, self.b, self.directive, self.allowed = f, f.b, directive, allowed

    def clauses(self, keyword: str | None, node: ast.expr) -> Iterator[_Clause]:
        f, position = self.f, self.b.position
        if keyword is None:
            raise self.b.error("'**' is not supported in a directive", "name each clause")
        if keyword not in self.allowed:
            message = f"'{self.directive}' has no clause '{keyword}'"
            raise error(position, message, *directives.suggestion(keyword, self.allowed))
        name = directives.canonical_name(self.directive, keyword.rstrip("_"))
        takes = directives.CLAUSES[name].takes
        if name == "device_type":
            for device, own in self._entries(node):
                yield Clause(name, position, words=(device,))
                for each in self._entries(own):
                    yield from self.clauses(*each)
        elif name == "reduction":
            for operator, own in self._entries(node):
                if operator not in _OPERATORS:
                    known = f"the operators are {' '.join(_OPERATORS)}"
                    raise self.b.error(f"'{operator}' is not an operator of a reduction", known)
                variables = tuple(self._variables(name, own))
                yield Clause(name, position, variables, words=(_OPERATORS[operator],))
        elif takes is Takes.VARIABLES:
            if variables := tuple(self._variables(name, node)):
                yield Clause(name, position, variables)
        elif takes is Takes.CONDITION:
            yield Clause(name, position, arguments=(Argument(condition(f, node).ssa),))
        elif takes is Takes.WORDS:
            yield Clause(name, position, words=(self._word(node),))
        elif isinstance(node, ast.Dict):
            labelled = [(label, evaluate(f, own)) for label, own in self._entries(node)]
            arguments = (Argument(x, label) for label, own in labelled for x in _integers(f, own))
            yield Clause(name, position, arguments=tuple(arguments))
        else:
            yield from self._with_integers(name, evaluate_listed(f, node))

    def _with_integers(self, name: str, thing: Thing) -> Iterator[_Clause]:
        if isinstance(thing, Scalar) and kind(thing.type) == "b":
            if thing.constant is None:
                raise self.b.error(f"whether '{name}' is given must be a constant")
            if thing.constant:
                yield Clause(name, self.b.position)
        elif not (isinstance(thing, Known) and thing.value is None):
            arguments = tuple(map(Argument, _integers(self.f, thing)))
            yield Clause(name, self.b.position, arguments=arguments)

    def _word(self, node: ast.expr) -> str:
        thing = evaluate(self.f, node)
        if not isinstance(thing, Known) or not isinstance(thing.value, str):
            raise self.b.error(f"this needs a string, not {describe(thing)}")
        return thing.value

    def _entries(self, node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
        if not isinstance(node, ast.Dict) or None in node.keys:
            raise self.b.error("this needs a dict that is written out here, as {key: value}")
        return zip(map(self._word, filter(None, node.keys)), node.values, strict=True)

    def _variables(self, clause: str, node: ast.expr) -> Iterator[directives.Variable]:
        if isinstance(node, ast.Tuple | ast.List):
            for each in node.elts:
                yield from self._variables(clause, each)
            return
        with self.b.at(node):
            if isinstance(node, ast.Name) and (found := self.f.variables.cell_of(node)):
                yield self._variable(node, *found)
            else:
                yield from self._arrays(clause, node, evaluate(self.f, node))

    def _variable(
        self, node: ast.expr, reference: SSAValue, type: Number, *sections: Section
    ) -> directives.Variable:
        return directives.Variable(
            ast.unparse(node), reference, self.b.position, sections, unsigned=kind(type) == "u"
        )

    def _arrays(self, clause: str, node: ast.expr, thing: Thing) -> Iterator[directives.Variable]:
        if isinstance(thing, Items):
            for item in thing.items:
                if not isinstance(item, Scalar):
                    yield from self._arrays(clause, node, item)
        elif isinstance(thing, View):
            if clause in _WRITING:
                self.b.written |= thing.origins
            sections = _sections(thing)
            if sections is None and clause in ("private", "firstprivate", "reduction"):
                raise self.b.error(f"a section in '{clause}' must have steps of one")
            view = views.detached(self.b, thing) if sections is None else thing
            yield self._variable(node, view.memref, Number(view.dtype), *sections or ())
        elif not (isinstance(thing, Known) and thing.value is None) and not (
            isinstance(thing, Scalar) and isinstance(node, ast.Name) and clause not in _WRITING
        ):
            advice = "write one element as a slice, a[i : i + 1]" * isinstance(node, ast.Subscript)
            raise self.b.error(f"'{clause}' takes variables and slices, not this value", advice)


def _sections(view: View) -> list[Section] | None:
    """The box of its memref that a view is, if it is one."""
    if view.is_whole:
        return []
    if any(axis.step.known != 1 for axis in view.axes):
        return None
    lengths = (1 if x.follows is None else view.shape[x.follows].ssa for x in view.axes)
    return [
        Section(axis.start.ssa, length) for axis, length in zip(view.axes, lengths, strict=True)
    ]
