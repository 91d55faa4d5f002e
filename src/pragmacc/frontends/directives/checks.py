"""The rules of a directive that hold in every language, and what to say when one is broken."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import combinations
from typing import Any

from pragmacc.diagnostics import Diagnostic, Position, error, note
from pragmacc.dialects.acc import DeviceType
from pragmacc.frontends.directives.model import Clause, Directive, V, X
from pragmacc.frontends.directives.table import (
    CLAUSES,
    DEVICE_TYPES,
    DIRECTIVES,
    REDUCTIONS,
    ClauseRule,
    Takes,
)

_LEVELS = ("gang", "worker", "vector")
_CONFLICTS = {
    *map(frozenset, combinations(("seq", "independent", "auto"), 2)),
    *map(frozenset, combinations(("read", "write", "update", "capture"), 2)),
    *(frozenset(("seq", level)) for level in _LEVELS),
}
_PRIVATIZING = ("private", "firstprivate", "reduction")


def suggestion(word: str, known: Iterable[str]) -> list[Diagnostic]:
    return [note(f"did you mean '{each}'?") for each in get_close_matches(word, list(known), 1)]


def clause_rule(directive: str, clause: str, position: Position | None) -> ClauseRule:
    """Raises unless the directive takes that clause."""
    allowed = DIRECTIVES[directive].clauses
    if clause in allowed:
        return CLAUSES[clause]
    if clause not in CLAUSES:
        raise error(position, f"unknown clause '{clause}'", *suggestion(clause, allowed))
    message = f"'{clause}' is not a clause of '{directive}'"
    raise error(position, message, note(f"it takes {', '.join(sorted(allowed))}"))


def by_device(directive: Directive[V, X]) -> dict[DeviceType, list[Clause[V, X]]]:
    """The clauses for each device type that is named. Those before any are for `NONE`."""
    groups: dict[DeviceType, list[Clause[V, X]]] = {DeviceType.NONE: []}
    current = [DeviceType.NONE]
    for clause in directive.clauses:
        if clause.name == "device_type" and DIRECTIVES[directive.name].by_device:
            current = list(dict.fromkeys(DEVICE_TYPES[word] for word in clause.words))
        else:
            for device in current:
                groups.setdefault(device, []).append(clause)
    return groups


def check(directive: Directive[V, X], name_of: Callable[[V], str] = str) -> None:
    """Raises at the first fault. Two variables are the same if `name_of` says so."""
    rule = DIRECTIVES[directive.name]
    for clause in directive.clauses:
        _check_clause(clause, clause_rule(directive.name, clause.name, clause.position))
    if rule.needs and not directive.all(*rule.needs):
        message = f"'{directive.name}' needs one of these clauses: {', '.join(rule.needs)}"
        raise error(directive.position, message)
    for device, clauses in by_device(directive).items():
        for clause in clauses if device is not DeviceType.NONE else ():
            if clause.name not in rule.by_device:
                advice = note("put it before the first device_type")
                raise error(clause.position, f"'{clause.name}' cannot follow a device_type", advice)
        for first, second in combinations(clauses, 2):
            _check_pair(directive.name, first, second)
    owners: dict[str, Clause[V, X]] = {}
    for clause in directive.all(*_PRIVATIZING):
        for name in map(name_of, clause.variables):
            if name in owners:
                message = f"'{name}' is already in a '{owners[name].name}' clause of this directive"
                raise error(clause.position, message)
            owners[name] = clause


def _check_pair(directive: str, first: Clause[Any, Any], second: Clause[Any, Any]) -> None:
    names = frozenset((first.name, second.name))
    if len(names) == 1 and not CLAUSES[first.name].repeats:
        raise error(second.position, f"'{second.name}' is given twice")
    if names in _CONFLICTS or (directive == "routine" and len(names & {*_LEVELS}) == 2):
        raise error(second.position, f"'{second.name}' cannot go with '{first.name}'")


def _check_clause(clause: Clause[Any, Any], rule: ClauseRule) -> None:
    name, at = clause.name, clause.position
    items = {Takes.VARIABLES: clause.variables, Takes.WORDS: clause.words}
    given = items.get(rule.takes, clause.arguments)
    if rule.takes is Takes.NOTHING and given:
        raise error(at, f"'{name}' takes no argument")
    if rule.takes is not Takes.NOTHING and not given and not rule.optional:
        wanted = "a variable" if rule.takes is Takes.VARIABLES else "an argument"
        raise error(at, f"'{name}' needs {wanted}")
    if rule.takes is not Takes.VARIABLES and len(given) > (rule.most or len(given)):
        most = "one argument" if rule.most == 1 else f"at most {rule.most} arguments"
        raise error(at, f"'{name}' takes {most}")
    if name == "reduction" and len(clause.words) != 1:
        raise error(at, f"a reduction needs one of these operators: {' '.join(REDUCTIONS)}")
    known = {"default": ("none", "present"), "device_type": tuple(DEVICE_TYPES)}
    _check_words(clause, clause.words if name != "bind" else (), known.get(name, rule.modifiers))
    labels = [each.label for each in clause.arguments]
    _check_words(clause, filter(None, labels), rule.labels)
    if name == "gang" and len({label or "num" for label in labels}) < len(labels):
        raise error(at, "'gang' takes each of num, dim and static once")


def _check_words(clause: Clause[Any, Any], words: Iterable[str], known: tuple[str, ...]) -> None:
    for word in words:
        if word not in known:
            choices = [note(f"it takes {', '.join(known)}")] if known else []
            raise error(clause.position, f"'{clause.name}' does not take '{word}'", *choices)
