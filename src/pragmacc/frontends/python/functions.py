"""Makes a `func.func` of a Python function, once for each way that it is called."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from types import FunctionType
from typing import cast

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, ModuleOp, StringAttr
from xdsl.ir import Block, Region

from pragmacc.diagnostics import Rejected, note
from pragmacc.dialects import acc
from pragmacc.frontends.directives import DirectiveBuilder
from pragmacc.frontends.python import arrays, clauses, statements
from pragmacc.frontends.python.code import Code
from pragmacc.frontends.python.expressions import bind
from pragmacc.frontends.python.frame import Frame
from pragmacc.frontends.python.lookups import Path, plain_function
from pragmacc.frontends.python.outside import Captured, Lookups, Outside
from pragmacc.frontends.python.sharing import declare_sharing, sharing_of
from pragmacc.frontends.python.source import Source
from pragmacc.frontends.python.storage import (
    flattened,
    held_type,
    ir_types,
    origins_of,
    parts_of,
    rebuilt,
)
from pragmacc.frontends.python.types import NONE, Tuple, Type, leaves
from pragmacc.frontends.python.values import Items, Known, Origins, Thing, View
from pragmacc.frontends.python.variables import Facts, NotYetKnown, Variables, name_value
from pragmacc.ir.editing import Symbols

_MOST_TRANSLATIONS = 50


@dataclass(frozen=True)
class Use:
    """How a function is called. A position counts the `leaves` of the types."""

    callee: object
    types: tuple[Type, ...]
    sharing: tuple[Origins, ...]
    """For each position, something in common with each array that it may overlap."""
    first: tuple[int, ...]
    """For each position, the first that has the very same array."""
    boundscheck: bool


@dataclass(frozen=True)
class Summary:
    """What a caller must know. Its origins are positions, and what the whole program knows."""

    result: Type
    returned: Origins
    written: Origins
    captured: tuple[Path, ...]


@dataclass
class Instance:
    name: str
    summary: Summary | None = None
    op: func.FuncOp | None = None
    """None while it is being translated."""
    is_recursive: bool = False
    callees: dict[Use, None] = field(default_factory=dict[Use, None])


class Functions:
    """Those of one module."""

    def __init__(self, lookups: Lookups) -> None:
        self.module, self.lookups = ModuleOp([]), lookups
        self.symbols = Symbols(self.module)
        self.directives = DirectiveBuilder(self.symbols)
        self.instances: dict[Use, Instance] = {}
        self.sources: dict[FunctionType, Source] = {}
        self._calling: list[Instance] = []

    def instance(self, use: Use) -> Instance:
        if use in self.instances:
            found = self.instances[use]
            found.is_recursive |= found.op is None
            return found
        function = cast(FunctionType, plain_function(use.callee))
        source = self.sources[function] = self.sources.get(function) or Source(function)
        taken = {each.name for each in self.instances.values()}
        names = (f"py.{source.tree.name}{f'.{n}' if n else ''}" for n in count())
        instance = self.instances[use] = Instance(next(x for x in names if x not in taken))
        self._calling.append(instance)
        try:
            instance.op = self._settle(use, instance, Facts(source))
        except BaseException:
            del self.instances[use]
            raise
        finally:
            self._calling.pop()
        return instance

    def _settle(self, use: Use, instance: Instance, facts: Facts) -> func.FuncOp:
        """Translates until nothing more is learnt. An error counts only then."""
        earlier = set(self.instances)
        for _ in range(_MOST_TRANSLATIONS):
            facts.begin()
            instance.callees, assumed = {}, instance.summary
            try:
                op, skipped = self._translate(use, instance, facts)
            except Rejected:
                if not facts.is_stale:
                    raise
                continue
            has_changed = instance.is_recursive and instance.summary != assumed
            if not (facts.is_stale or has_changed or (skipped and facts.has_grown)):
                if skipped:
                    raise NotYetKnown(skipped[0]) if len(self._calling) > 1 else skipped[0]
                return op
            if instance.is_recursive:
                self.instances = {x: each for x, each in self.instances.items() if x in earlier}
        raise Code(facts.source, Block(), False).error("the types in this function do not settle")

    def _translate(
        self, use: Use, instance: Instance, facts: Facts
    ) -> tuple[func.FuncOp, list[Rejected]]:
        type = Tuple(use.types)
        b = Code(facts.source, Block(arg_types=ir_types(type)), use.boundscheck)
        f = Frame(b, Variables(b, facts), Outside(b, self.lookups), self.directives, self._call)
        names: list[str] = []
        for parameter, thing in zip(facts.source.parameters, _parameters(b, use), strict=True):
            names += [parameter.arg for _ in parts_of(thing)]
            with b.at(parameter):
                f.variables.assign(parameter, thing)
        if len(self._calling) == 1:
            for path in self.lookups.captured:
                f.outside.capture(path)
        result = statements.function_body(f)
        if result is not None or not f.skipped:
            result = result or Known(None)
            type, origins = held_type(b, result), origins_of(result)
            b.insert(func.ReturnOp(*b.ssa(flattened(b, result, type))))
            instance.summary = Summary(type, origins, Origins(b.written), tuple(f.outside.captured))
        facts.is_stale |= len(self._calling) == 1 and [*f.outside.captured] != [
            *self.lookups.captured
        ]
        outputs = ir_types(instance.summary.result if instance.summary else NONE)
        op = func.FuncOp(instance.name, (b.entry.arg_types, outputs), Region(b.entry))
        op.location = b.location
        names += (str(next(x for kind, x in p[::-1] if kind != "item")) for p in f.outside.captured)
        for argument, name in zip(op.args, names, strict=True):
            name_value(argument, name)
        named = ({acc.VarNameAttr.name: acc.VarNameAttr(name)} for name in names)
        op.arg_attrs = ArrayAttr(map(DictionaryAttr, named))
        return op, f.skipped

    def _call(
        self, f: Frame, callee: object, given: Sequence[Thing], named: Mapping[str, Thing]
    ) -> Thing:
        b, arguments = f.b, _arguments(f, callee, given, named)
        type = cast(Tuple, held_type(b, arguments))
        parts = [x if isinstance(x, View) else None for x in parts_of(arguments)]
        origins = [each.origins if each else Origins() for each in parts]
        wholes = [x.memref if x and x.is_whole else n for n, x in enumerate(parts)]
        first = tuple(map(wholes.index, wholes))
        checks = getattr(callee, "boundscheck", b.boundscheck)
        use = Use(callee, type.items, sharing_of(origins, first), first, checks)
        if len(self._calling) > 64:
            raise b.error("this recursion has arguments of ever new types")
        try:
            instance = self.instance(use)
        except Rejected as rejection:
            raise _called_from(b, rejection) from None
        self._calling[-1].callees[use] = None
        if (summary := instance.summary) is None:
            advice = "return a value on a path that does not recurse"
            raise NotYetKnown(b.error("the type of this call's result is not known", advice))

        def here(theirs: Origins) -> Iterator[Hashable]:
            for each in theirs:
                is_global = isinstance(each, Captured)
                yield from (
                    origins[each] if isinstance(each, int) else [each if is_global else b.location]
                )

        b.written.update(here(summary.written))
        passed = [*b.ssa(flattened(b, arguments, type))]
        passed += [f.outside.capture(path).memref for path in summary.captured]
        op = b.insert(func.CallOp(instance.name, passed, ir_types(summary.result)))
        return rebuilt(b, summary.result, map(b, op.results), Origins(here(summary.returned)))

    def texts(self) -> dict[str, str]:
        return {each.file: "".join(each.lines) for each in self.sources.values()}

    def finish(self, entry: Use) -> None:
        """Puts into the module the functions that the entry reaches."""
        reached = [entry]
        for use in reached:
            reached += [each for each in self.instances[use].callees if each not in reached]
        for use in reversed(reached):
            instance = self.instances[use]
            assert instance.op is not None and instance.summary is not None
            op = self.symbols.add(instance.op)
            if use is not entry:
                op.sym_visibility = StringAttr("private")
                if (given := getattr(use.callee, "clauses", None)) is not None:
                    self.directives.routine(clauses.of_routine(given), op)
            captured = map(self.lookups.origins_of, instance.summary.captured)
            first = [*use.first, *range(len(use.first), len(op.args))]
            declare_sharing(op, [*use.sharing, *captured], first, instance.summary.written)


def _parameters(b: Code, use: Use) -> Sequence[Thing]:
    positions = count()

    def make(type: Type) -> Thing:
        if isinstance(type, Tuple):
            return Items(tuple(map(make, type.items)), type.fields)
        if not list(leaves(type)):
            return rebuilt(b, type, iter(()), Origins())
        position = next(positions)
        twins = {n for n, first in enumerate(use.first) if first == use.first[position]}
        value = b(b.entry.args[use.first[position]])
        return rebuilt(b, type, iter([value]), use.sharing[position] | twins)

    return list(map(make, use.types))


def _arguments(
    f: Frame, callee: object, given: Sequence[Thing], named: Mapping[str, Thing]
) -> Items:
    """One for each parameter."""
    b, function = f.b, cast(FunctionType, plain_function(callee))
    given = [arrays.settled(b, each) for each in given]
    named = {name: arrays.settled(b, each) for name, each in named.items()}
    bound = bind(b, function.__name__, function, given, named)
    things: list[Thing] = []
    for name, parameter in bound.signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            raise b.error(f"{function.__name__}() takes **{name}, which is not supported")
        if parameter.kind is parameter.VAR_POSITIONAL:
            things.append(Items(bound.arguments.get(name, ())))
        else:
            things.append(
                bound.arguments.get(name) or f.outside.follow(function, ("default", name))
            )
    return Items(tuple(things))


def _called_from(b: Code, rejection: Rejected) -> Rejected:
    first, *others = rejection.diagnostics
    return Rejected(replace(first, notes=(*first.notes, note("called here", b.position))), *others)
