"""From a Python function and the types of its arguments to a module of `acc` IR.

| Files | Translate |
| --- | --- |
| `functions`, `sharing`, `outside` | calls of Python functions; globals |
| `statements`, `assignments`, `expressions`, `selections` | the syntax |
| `constructs`, `clauses`, `atomics` | directives |
| `webs`, `variables`, `storage`, `escaping` | names, and the types that they settle on |
| `library`, `creation`, `reductions`, `iteration` | built-in functions and NumPy's |
| `arrays`, `views` | array expressions; elements and slices |
| `mathematics`, `operators`, `numbers` | numbers |
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from xdsl.ir import Operation

from pragmacc.diagnostics import Diagnostic, Rejected, note
from pragmacc.dialects import acc
from pragmacc.dialects.locations import position_of
from pragmacc.frontends.python.functions import Functions, Use
from pragmacc.frontends.python.interface import Interface, Options, Translation
from pragmacc.frontends.python.lookups import Path, fingerprint
from pragmacc.frontends.python.outside import Captured, Lookups
from pragmacc.frontends.python.types import Array, Static, Tuple, Type, leaves
from pragmacc.frontends.python.values import Origins
from pragmacc.ir.editing import ancestors, find


def translate(function: object, types: Sequence[Type], options: Options) -> Translation:
    """`types` has one for each parameter, in the order of the signature."""
    given = list(leaves(Tuple(tuple(types))))
    lookups = Lookups(len(given), options.overlaps, {(): fingerprint(function)})
    lookups.note(function, ())
    for number, type in enumerate(types):
        _note_statics(lookups, type, (("argument", number),))
    use, functions = _use(function, types, options, lookups), Functions(lookups)
    try:
        entry = functions.instance(use)
        functions.finish(use)
    except Rejected as rejection:
        rejection.sources = functions.texts()
        raise
    assert entry.summary is not None and entry.op is not None
    captured = tuple((path, lookups.captured[path]) for path in lookups.captured)
    parameters = [*given, *(type for _, type in captured)]
    tokens = (x.position if isinstance(x, Captured) else x for x in entry.summary.written)
    written = frozenset(each for each in tokens if isinstance(each, int))
    arrays = [n for n, type in enumerate(parameters) if isinstance(type, Array)]
    known = [{each.first, each.second} for each in options.overlaps]
    apart = tuple(x for x in combinations(arrays, 2) if written & set(x) and set(x) not in known)
    dependencies = tuple(lookups.dependencies.items())
    interface = Interface(entry.name, entry.summary.result, captured, written, apart, dependencies)
    warnings = () if hasattr(function, "clauses") else tuple(_orphans(entry.op))
    return Translation(functions.module, interface, functions.texts(), warnings)


def _orphans(entry: Operation) -> Iterator[Diagnostic]:
    for loop in find(entry, acc.LoopOp):
        if not any(isinstance(x, acc.ComputeConstruct | acc.LoopOp) for x in ancestors(loop)):
            message = "this loop is in no compute construct, so it runs in order on the host"
            yield Diagnostic("warning", position_of(loop), message, (note("use parallel_loop"),))


def _note_statics(lookups: Lookups, type: Type, path: Path) -> None:
    if isinstance(type, Static):
        lookups.note(type.value, path)
    for number, item in enumerate(type.items if isinstance(type, Tuple) else ()):
        _note_statics(lookups, item, (*path, ("item", number)))


def _use(function: object, types: Sequence[Type], options: Options, lookups: Lookups) -> Use:
    count = lookups.first_position
    first, pairs = list(range(count)), list[tuple[int, ...]]()
    for overlap in sorted(options.overlaps, key=lambda each: min(each.first, each.second)):
        low, high = pair = tuple(sorted((overlap.first, overlap.second)))
        if overlap.is_exact and high < count:
            first[high] = first[low]
        elif high < count:
            pairs.append(pair)
    sharing = (
        Origins([*(pair for pair in pairs if n in pair), *lookups.overlapping(n)])
        for n in range(count)
    )
    return Use(function, tuple(types), tuple(sharing), tuple(first), options.boundscheck)
